"""A scenario as a Tiled map, with a picture of plain coloured tiles to paint it with."""

import json
import os
import struct
import zlib
from base64 import b64encode
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from defilade.files import write_files
from defilade.rules.mission import Span, Zone
from defilade.scenarios.catalogue import builtin_terrain
from defilade.scenarios.maps.lattice import Lattice
from defilade.scenarios.maps.layout import HEIGHT_DIGITS
from defilade.scenarios.maps.tiled.objects import JSON_OPENINGS
from defilade.scenarios.maps.tiled.pictures import TILE, colour, picture
from defilade.scenarios.scenario import Scenario
from defilade.scenarios.writing.export import edge_entries, without_map
from defilade.scenarios.writing.toml import to_toml

_TYPES = {bool: "bool", int: "int"}
_OFF_TABLE = {"off_table": True}


def export_tiled(scenario: Scenario, path: str | os.PathLike[str]) -> tuple[Path, ...]:
    """Write a .tmx file, and two small pictures beside it. Returns the paths, the map's first.

    What Tiled has no place for goes into the map's property `scenario`, so `load_scenario` gives
    the same scenario back from the map alone.
    """
    files = tiled_files(scenario, Path(path))
    write_files(files)
    return tuple(files)


def tiled_files(scenario: Scenario, path: Path) -> dict[Path, bytes]:
    """The contents of the files that `export_tiled` writes."""
    hexes = scenario.grid == "hex"
    lattice = Lattice(TILE, TILE, TILE // 2 if hexes else None)
    settings = without_map(scenario)
    units, objectives = settings.pop("units"), settings.pop("objectives", ())
    settings.pop("zones", None)
    if scenario.edges:  # a release that would ignore their layer refuses this key
        settings["map"] = {"edges": []}
    root = _root(scenario, lattice)
    _properties(root, {"scenario": to_toml(settings)})

    # The whole catalogue is on the palette, after the kinds that the scenario has.
    kinds = [*scenario.terrain, *(it for it in builtin_terrain() if it.name not in scenario.kinds)]
    levels = range(max(len(HEIGHT_DIGITS), max(scenario.heights) + 1))
    pictures = [path.with_name(f"{path.stem}.{name}.png") for name in ("terrain", "heights")]
    _tileset(root, 1, pictures[0], [kind.name for kind in kinds])
    _tileset(root, 1 + len(kinds), pictures[1], [str(level) for level in levels])
    _layer(root, 1, "terrain", scenario.cells, 1)
    _layer(root, 2, "heights", scenario.heights, 1 + len(kinds))
    _edges(_add(root, "objectgroup", id=3, name="edges"), lattice, scenario)
    zones = _add(root, "objectgroup", id=4, name="zones")
    for zone in scenario.zones:
        _zone(zones, lattice, zone)
    _forces(_add(root, "objectgroup", id=5, name="forces"), lattice, units, objectives)
    objects = root.findall("objectgroup/object")
    for number, node in enumerate(objects, 1):
        node.set("id", str(number))
    root.attrib |= {"nextlayerid": "6", "nextobjectid": str(len(objects) + 1)}
    indent(root, " ")
    return {
        path: tostring(root, "utf-8", xml_declaration=True) + b"\n",
        pictures[0]: picture([colour(kind) for kind in kinds], hexes),
        pictures[1]: picture([(70, 30, 0, min(200, 16 * level)) for level in levels], hexes),
    }


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {key: str(value) for key, value in attributes.items()})


def _root(scenario: Scenario, lattice: Lattice) -> Element:
    root = Element("map", version="1.10", tiledversion="1.10.0", renderorder="right-down")
    root.set("orientation", "orthogonal" if lattice.side is None else "hexagonal")
    numbers = {"width": scenario.width, "height": scenario.height, "infinite": 0}
    numbers |= {"tilewidth": lattice.width, "tileheight": lattice.height}
    root.attrib |= {key: str(number) for key, number in numbers.items()}
    if lattice.side is not None:
        root.attrib |= {"staggeraxis": "y", "staggerindex": "odd"}
        root.set("hexsidelength", str(lattice.side))
    return root


def _properties(parent: Element, values: Mapping[str, Any]) -> None:
    holder = _add(parent, "properties")
    for name, value in values.items():
        text = (
            value if _reads_back(name, value) else json.dumps(value, ensure_ascii=name[:2] == "x_")
        )
        _add(holder, "property", name=name, type=_TYPES.get(type(value), "string"), value=text)


def _reads_back(name: str, value: object) -> bool:
    """Whether a value is text that is read as itself. A house rule's could be taken for JSON."""
    if not isinstance(value, str) or not name.startswith("x_"):
        return isinstance(value, str)
    return bool(value) and value.isprintable() and not value.lstrip().startswith(JSON_OPENINGS)


def _tileset(root: Element, first: int, image: Path, classes: Sequence[str]) -> None:
    count = len(classes)
    sizes = {"tilewidth": TILE, "tileheight": TILE, "tilecount": count, "columns": count}
    tileset = _add(root, "tileset", firstgid=first, name=image.stem, **sizes)
    _add(tileset, "image", source=image.name, width=TILE * count, height=TILE)
    for number, label in enumerate(classes):
        _add(tileset, "tile", id=number, type=label)


def _layer(root: Element, number: int, name: str, cells: bytes, first: int) -> None:
    layer = _add(
        root, "layer", id=number, name=name, width=root.get("width"), height=root.get("height")
    )
    ids = [struct.pack("<I", first + value) for value in range(256)]
    packed = bytearray()
    for cell in cells:
        packed += ids[cell]
    data = _add(layer, "data", encoding="base64", compression="zlib")
    data.text = b64encode(zlib.compress(packed)).decode()


def _forces(
    group: Element, lattice: Lattice, units: list[dict[str, Any]], objectives: Sequence[Any]
) -> None:
    markers = [("objective", {"id": "", "at": at}) for at in objectives]
    for unit in units:
        markers.append(("unit", unit if unit.keys() & {"at", "deploy"} else unit | _OFF_TABLE))
    for label, fields in markers:
        x, y = lattice.centre(fields.pop("at", (-2, 0)))
        marker = _add(group, "object", name=fields.pop("id"), type=label, x=x, y=y)
        if fields:
            _properties(marker, fields)
        _add(marker, "point")


def _edges(group: Element, lattice: Lattice, scenario: Scenario) -> None:
    for entry in edge_entries(scenario):
        if "run" in entry:
            (x, y), end = ((i * TILE, j * TILE) for i, j in entry["run"])
        else:
            (x, y), end = lattice.side_between(*entry["between"])
        line = _add(group, "object", type=entry["kind"], x=x, y=y)
        _add(line, "polyline", points=f"0,0 {end[0] - x},{end[1] - y}")


def _zone(group: Element, lattice: Lattice, zone: Zone) -> None:
    """A rectangle for each run of rows that have the same span."""
    blocks: dict[Span, int] = {}  # by last row, the first
    for y, first, last in zone.spans:
        blocks[y, first, last] = blocks.pop((y - 1, first, last), y)
    # On hexes it lies midway between the even rows and the odd.
    lean = 0 if lattice.side is None else TILE / 4
    for (bottom, first, last), top in blocks.items():
        corner = {"x": first * TILE + lean, "y": lattice.centre((0, top))[1] - lattice.pitch / 2}
        size = {"width": (last - first + 1) * TILE, "height": (bottom - top + 1) * lattice.pitch}
        _add(group, "object", name=zone.name, type="zone", **corner, **size)
