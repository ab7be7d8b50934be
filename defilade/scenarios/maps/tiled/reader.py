"""From a Tiled map, XML or JSON, to a MapLayout."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from defilade.scenarios.errors import Problems, ScenarioError, refuse, shown
from defilade.scenarios.limits import oversize
from defilade.scenarios.maps.lattice import Lattice
from defilade.scenarios.maps.layout import MapLayout, TileLegend
from defilade.scenarios.maps.tiled import nodes
from defilade.scenarios.maps.tiled.canvas import Box, Canvas
from defilade.scenarios.maps.tiled.markers import Marker, Markers
from defilade.scenarios.maps.tiled.nodes import LinkedFiles, Node, malformed_as_error, parts, whole
from defilade.scenarios.maps.tiled.objects import Objects
from defilade.scenarios.maps.tiled.palette import Palette
from defilade.scenarios.maps.tiled.properties import Properties
from defilade.scenarios.maps.tiled.tiles import Patch, patches
from defilade.scenarios.maps.tiled.tilesets import Tilesets
from defilade.scenarios.schema.spellings import fold
from defilade.scenarios.text import parse_data

_HEIGHT_LAYERS = ("height", "heights", "elevation")


class _Layer(Struct, frozen=True):
    """A layer out of its groups, with their offsets added to its own."""

    kind: str
    node: Node
    dx: float
    dy: float

    @property
    def place(self) -> str:
        return f"layer {shown(self.node.get('name') or '')}"

    def is_called(self, *names: str) -> bool:
        return any(fold(self.node.get(key) or "") in names for key in ("name", "class"))


def settings_of(text: str, path: Path) -> dict[str, Any]:
    """The rest of a scenario, which a map may carry as TOML in its property `scenario`."""
    root = nodes.parse_node(text)
    with malformed_as_error("properties"):
        properties = Properties(path)
        given = properties.inherited(root.get("class", ""), "map") | properties.own(root)
        settings = str(given.get("scenario", ""))
    try:
        return parse_data(settings)
    except ScenarioError as error:
        raise error.inside("property 'scenario'") from None


def read_tiled(text: str, path: Path, key: TileLegend, problems: Problems) -> MapLayout:
    """The map's terrain and heights, and what its objects stand for."""
    root = nodes.parse_node(text)
    with malformed_as_error(""):
        lattice, size = _lattice(root), _size(root)
        links, properties = LinkedFiles(), Properties(path)
        tilesets = Tilesets(root, path.parent, links, properties)
        layers = list(_flattened(root, 0, 0))
        layout, box = _ground(layers, lattice, size, Palette(tilesets, key, problems))
        layout.warnings += properties.warnings
        markers = Markers(tilesets, path.parent, links)
        found: list[tuple[Marker, str, bool]] = []
        for layer in layers:
            shift = (layer.dx - box[0] * lattice.width, layer.dy - box[1] * lattice.pitch)
            for node in parts(layer.node, "object"):
                place = f"{layer.place}, object {node.get('id', '')} {shown(node.get('name', ''))}"
                with malformed_as_error(place):
                    found.append((markers.read(node, shift), place, layer.is_called("edges")))
        objects = Objects(layout, lattice, key, properties, problems)
        objects.add_all(found)
    layout.zones = objects.zones
    return layout


def _lattice(root: Node) -> Lattice:
    orientation = root.get("orientation")
    if orientation is None:
        refuse("", "this is not a Tiled map: it has no orientation")
    if orientation not in ("orthogonal", "hexagonal"):
        cause = f"{shown(orientation)} maps are not supported, only orthogonal and hexagonal ones"
        refuse("orientation", cause)
    width, height = whole(root, "tilewidth"), whole(root, "tileheight")
    if min(width, height) < 1:
        refuse("tilewidth", "tiles must be at least one pixel each way")
    if orientation == "orthogonal":
        return Lattice(width, height)
    if root.get("staggeraxis", "y") != "y":
        refuse("staggeraxis", "flat-topped hexes are not supported; set Stagger Axis to Y")
    if root.get("staggerindex", "odd") != "odd":
        refuse("staggerindex", "shifted even rows are not supported; set Stagger Index to Odd")
    # Tiled halves a hex's sizes in whole pixels, so the grid that it draws may be a pixel smaller.
    side = int(root.get("hexsidelength", 0))
    return Lattice(max(2, width & ~1), height - (height - side) % 2, side)


def _size(root: Node) -> tuple[int, int] | None:
    if int(root.get("infinite", 0)):
        return None
    size = whole(root, "width"), whole(root, "height")
    if fault := oversize(*size):
        refuse("", fault)
    return size


def _flattened(group: Node, dx: float, dy: float) -> Iterator[_Layer]:
    for kind, node in nodes.layers(group):
        x, y = dx + float(node.get("offsetx", 0)), dy + float(node.get("offsety", 0))
        if kind == "group":
            yield from _flattened(node, x, y)
        else:
            yield _Layer(kind, node, x, y)


def _ground(
    layers: list[_Layer], lattice: Lattice, size: tuple[int, int] | None, palette: Palette
) -> tuple[MapLayout, Box]:
    """The terrain and heights, and the part of Tiled's plane that they cover."""
    terrain: list[Patch] = []
    relief: list[Patch] = []
    for layer in layers:
        if layer.kind != "tilelayer":
            continue
        # A slight offset only makes a layer look raised.
        if 2 * abs(layer.dx) > lattice.width or 2 * abs(layer.dy) > lattice.height:
            refuse(layer.place, "is offset by more than half a tile, so its cells are ambiguous")
        with malformed_as_error(layer.place):
            (relief if layer.is_called(*_HEIGHT_LAYERS) else terrain).extend(
                patches(layer.node, layer.place, size)
            )
    canvas = Canvas(terrain + relief)
    cells, heights = canvas.blank(), canvas.blank()
    if palette.default:  # it is 0 if it is the terrain of empty cells
        canvas.paint(cells, terrain, lambda gid, place: palette.default)
    canvas.paint(cells, terrain, palette.terrain)
    canvas.paint(heights, relief, palette.level)
    box = canvas.box if size else canvas.drawn(hexes=lattice.side is not None)
    layout = MapLayout(box[2] - box[0], box[3] - box[1], palette.names, canvas.crop(cells, box))
    if fault := oversize(layout.width, layout.height):
        refuse("", fault)
    layout.heights = canvas.crop(heights, box) if relief else None
    layout.grid = "square" if lattice.side is None else "hex"
    return layout, box
