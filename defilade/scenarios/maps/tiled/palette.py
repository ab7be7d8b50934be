"""What each tile of a map's tilesets means: its terrain, or its height."""

from defilade.scenarios.errors import Problems, closest, refuse, shown
from defilade.scenarios.limits import MAX_KINDS
from defilade.scenarios.maps.layout import TOO_MANY_KINDS, TileLegend
from defilade.scenarios.maps.tiled.tiles import TILE_BITS
from defilade.scenarios.maps.tiled.tilesets import Tilesets
from defilade.scenarios.schema.spellings import whole

_LEVEL = whole(0, 255)


class Palette:
    """Turns tiles into the bytes of a MapLayout.

    Empty cells are 0, and those whose tiles all lack a meaning are `default`.
    """

    def __init__(self, tilesets: Tilesets, key: TileLegend, problems: Problems) -> None:
        self._tilesets, self._key, self._problems = tilesets, key, problems
        self._numbers = {key.legend.get("0") or key.default or "open": 0}
        self.default = self._numbers.setdefault(key.default, 1) if key.default else 0
        self._blamed: set[int] = set()

    @property
    def names(self) -> list[str]:
        """The kinds of terrain met so far, by number."""
        return list(self._numbers)

    def terrain(self, gid: int, place: str) -> int | None:
        """The number of a tile's terrain, or None if it leaves the layer below showing."""
        legend, shelf = self._key.legend, self._key.catalogue.terrain
        # An id copied from the layer's data may have its flip bits.
        as_written, gid = legend.get(str(gid)), gid & TILE_BITS
        label = self._tilesets.describe(gid).label
        by_class = shelf.spelt(label)
        if self._key.default is not None and by_class in shelf.yielding:
            by_class = None
        name = as_written or legend.get(str(gid)) or legend.get(label) or by_class
        if name is None:
            if self._key.default is None and gid not in self._blamed:
                self._blamed.add(gid)
                what = f"has the class {shown(label)}, which is no terrain" if label else None
                cause = f"tile {gid} {what or 'has no class'}; add it to map.legend"
                self._problems.add(place, f"{cause} or set map.default", closest(label, shelf))
            return None
        if self._numbers.setdefault(name, len(self._numbers)) >= MAX_KINDS:
            refuse(place, TOO_MANY_KINDS)
        return self._numbers[name]

    def level(self, gid: int, place: str) -> int | None:
        """A tile's ground height: its `height` property, its class, or else its number."""
        tile = self._tilesets.describe(gid)
        properties = self._tilesets.properties.inherited(tile.label, "tile") | tile.properties
        value = properties.get("height", tile.label if tile.label.isdigit() else tile.number)
        level: int | None = _LEVEL.read(
            value, f"{place}, height of tile {gid & TILE_BITS}", self._problems
        )
        return level
