"""Units, objectives, zones and edges, from a map's object layers."""

import json
from collections.abc import Sequence
from typing import Any

from defilade.rules.mission import Span, Zone
from defilade.scenarios.errors import Problems, closest, refuse, shown
from defilade.scenarios.maps.lattice import Lattice
from defilade.scenarios.maps.layout import MapLayout, TileLegend
from defilade.scenarios.maps.tiled.markers import Marker
from defilade.scenarios.maps.tiled.nodes import malformed_as_error
from defilade.scenarios.maps.tiled.properties import Properties
from defilade.scenarios.schema.keys import UNIT
from defilade.scenarios.schema.spellings import NAME, fold

JSON_OPENINGS = ("[", "{", '"')

_CLASSES = ("unit", "objective")
_LISTS = ("weapons", "traits")
_TABLES = (*_LISTS, "ammo", "shield", "blindness", "hull", "components")
_LINES = ("polyline", "polygon")


class Objects:
    """Adds a map's objects to its layout. Those of other classes belong to the host's game."""

    def __init__(
        self,
        layout: MapLayout,
        lattice: Lattice,
        key: TileLegend,
        properties: Properties,
        problems: Problems,
    ) -> None:
        self._layout, self._lattice, self._properties = layout, lattice, properties
        self._legend, self._catalogue, self._problems = key.legend, key.catalogue, problems
        self._spans: dict[str, list[Span]] = {}
        self._draws_edges = False

    @property
    def zones(self) -> dict[str, Zone]:
        """The zones so far. Shapes of one name make one zone."""
        return {name: Zone.covering(name, spans) for name, spans in self._spans.items()}

    def add_all(self, found: Sequence[tuple[Marker, str, bool]]) -> None:
        """Add objects, each with its place and whether it is on the layer of edges."""
        terrain = self._catalogue.terrain
        lines = {terrain.spelt(it.label) for it, _, _ in found if it.shape == "polyline"} - {None}
        # Lines count as edges only if one has a class of the first catalogue, such as `wall`:
        # in an older map, lines of the class `door` are its host's own.
        self._draws_edges = not lines <= terrain.yielding
        for marker, place, on_edge_layer in found:
            with malformed_as_error(place):
                self._add(marker, place, on_edge_layer)

    def _add(self, marker: Marker, place: str, on_edge_layer: bool) -> None:
        label, templates = fold(marker.label), self._catalogue.templates
        template = None if label in _CLASSES else templates.spelt(marker.label)
        terrain = self._catalogue.terrain.spelt(marker.label)
        # Tiles and points have no outline.
        drawn = marker.tile is None and marker.shape not in ("point", "text")
        if on_edge_layer and drawn and (kind := self._legend.get(marker.label) or terrain):
            self._edges(marker, kind, place)
        elif label == "objective":
            self._layout.objectives.append(self._lattice.cell(*marker.middle()))
        elif template in templates.yielding and "side" not in marker.properties:
            self._layout.warn(place, "has no property `side`, so it is not taken for a unit")
        elif label == "unit" or template:
            self._unit(marker, template, place)
        elif terrain:
            self._terrain(marker, terrain, place)
        elif label == "zone":
            self._zone(marker, place)
        elif label and self._is_slip(marker):
            cause = f"the class {shown(marker.label)} is not unit, objective or a template"
            self._problems.add(place, cause, closest(label, [*_CLASSES, *templates]))
        elif on_edge_layer:
            self._layout.warn(place, "is left out: an edge is a shape whose class is a terrain")

    def _is_slip(self, marker: Marker) -> bool:
        near = closest(fold(marker.label), _CLASSES, 0.85)
        return "side" in marker.properties or bool(
            near and not self._properties.declares(marker.label)
        )

    def _unit(self, marker: Marker, template: str | None, place: str) -> None:
        at = self._lattice.cell(*marker.middle())
        fields: dict[str, Any] = {"id": marker.name or None, "template": template, "at": at}
        # A class may have members for the host's game as well.
        defaults = self._properties.inherited(marker.label, "object").items()
        given = {k: v for k, v in defaults if k in (*UNIT.fields, "off_table") or k[:2] == "x_"}
        for key, value in (given | marker.properties).items():
            if value == {} and key in UNIT.fields:
                cause = "is left out: it has no member set, and no Tiled project gives it defaults"
                self._layout.warn(f"{place}.{key}", cause)
            # A property that was added and never filled in is an empty text.
            elif value != "" or key in _LISTS:
                fields[key] = _value(key, value, place)
        if fields.pop("off_table", False) in (True, "true") or "deploy" in fields:
            del fields["at"]
        if fields["id"] is None:
            self._problems.add(place, "a unit needs a name, which is its id")
        else:
            self._layout.units.append((place, fields))

    def _terrain(self, marker: Marker, kind: str, place: str) -> None:
        """An object whose class is a terrain, off the layer of edges."""
        cause = f"{shown(marker.label)} is terrain, which goes on a tile layer"
        cause += ", or as an outline on an object layer named `edges`"
        if marker.shape == "polyline" and self._draws_edges:
            self._edges(marker, kind, place)
        elif kind in self._catalogue.terrain.yielding:
            self._layout.warn(place, f"is left out: {cause}")
        else:
            self._problems.add(place, cause)

    def _edges(self, marker: Marker, kind: str, place: str) -> None:
        pairs = self._lattice.crossed(marker.outline(), self._layout, place)
        for pair in pairs:
            self._layout.lay(pair, kind)
        if not any(all(map(self._layout.contains, pair)) for pair in pairs):
            self._layout.warn(place, "is left out: it does not pass between any two cells")

    def _zone(self, marker: Marker, place: str) -> None:
        name = NAME.read(marker.name, place, Problems())
        spans = self._lattice.inside(marker.outline(), self._layout, place)
        x, y = self._lattice.cell(*marker.middle())
        if not spans and self._layout.contains((x, y)) and marker.shape not in _LINES:
            spans = [(y, x, x)]
        if name and spans:
            self._spans.setdefault(name, []).extend(spans)
        else:
            lack = "cell of the map" if name else "name that a zone can have"
            self._layout.warn(place, f"is left out: it has no {lack}")


def _value(key: str, value: object, place: str) -> object:
    """A property in the file's shape. Lists and tables may also come as text."""
    if not isinstance(value, str) or not (key in _TABLES or key.startswith("x_")):
        return value
    if value.lstrip().startswith(JSON_OPENINGS):
        try:
            return json.loads(value)
        except ValueError as error:
            if key in _TABLES:
                refuse(f"{place}.{key}", f"not valid JSON: {error}")
    return [item.strip() for item in value.split(",") if item.strip()] if key in _LISTS else value
