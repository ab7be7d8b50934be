"""The tile ids of a layer, unpacked no further than the layer's stated size."""

import base64
import sys
import zlib
from array import array
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from msgspec import Struct, convert

from defilade.extras import MissingExtra, imported
from defilade.scenarios.errors import refuse, shown
from defilade.scenarios.limits import oversize
from defilade.scenarios.maps.tiled.nodes import Node, parts, whole

TILE_BITS = 0x0FFFFFFF  # the four bits above these say how the picture is flipped


class Patch(Struct, frozen=True):
    """A rectangle of tiles, still packed: a whole layer, or one chunk of an infinite map's."""

    place: str
    x: int
    y: int
    width: int
    height: int
    holder: Node
    encoding: str | None
    compression: str | None

    def unpack(self) -> "array[int]":
        """The global ids in reading order, with their flip bits."""
        data = self.holder.text if isinstance(self.holder, Element) else self.holder["data"]
        count = self.width * self.height
        if isinstance(data, list):
            ids = array("I", convert(data, list[int], strict=False))  # a script may write 1.0
        elif self.encoding == "base64":
            ids = array("I", self._inflated(base64.b64decode(data or ""), 4 * count))
            if sys.byteorder == "big":
                ids.byteswap()
        elif self.encoding == "csv":
            lines = (line.strip().rstrip(",") for line in (data or "").split("\n"))
            ids = array("I", (int(tile) for line in lines if line for tile in line.split(",")))
        elif self.encoding is None:
            ids = array("I", (int(tile.get("gid", 0)) for tile in parts(self.holder, "tile")))
        else:
            refuse(self.place, f"the encoding {shown(self.encoding)} is not supported")
        if len(ids) != count:
            refuse(self.place, f"has {len(ids)} tiles, but is {self.width} x {self.height}")
        return ids

    def _inflated(self, packed: bytes, size: int) -> bytes:
        if not self.compression:
            data = packed
        elif self.compression in ("zlib", "gzip"):
            data = self._from_zlib(packed, size + 1)
        elif self.compression == "zstd":
            data = self._from_zstd(packed, size + 1)
        else:
            refuse(self.place, f"the compression {shown(self.compression)} is not supported")
        if len(data) > size:
            refuse(self.place, f"unpacks to more than its {self.width} x {self.height} tiles")
        return data

    def _from_zlib(self, packed: bytes, most: int) -> bytes:
        stream = zlib.decompressobj(zlib.MAX_WBITS | 32)  # 32: either kind of header
        try:
            data = stream.decompress(packed, most)
        except zlib.error as error:
            refuse(self.place, f"its data is damaged: {error}")
        if len(data) < most and not stream.eof:
            refuse(self.place, "its data is cut short")
        return data

    def _from_zstd(self, packed: bytes, most: int) -> bytes:
        try:
            zstandard = imported("maps", "zstandard")
        except MissingExtra as error:
            refuse(self.place, f"is compressed with zstd, and {error}")
        try:
            return bytes(zstandard.ZstdDecompressor().stream_reader(packed).read(most))
        except zstandard.ZstdError as error:
            refuse(self.place, f"its data is damaged: {error}")


def patches(layer: Node, place: str, size: tuple[int, int] | None) -> Iterator[Patch]:
    """The rectangles of a tile layer. `size` is the map's, or None if the map is infinite."""
    for data in parts(layer, "data") if isinstance(layer, Element) else [layer]:
        encoding, compression = data.get("encoding"), data.get("compression")
        if size is not None:
            stated = (int(layer.get("width", size[0])), int(layer.get("height", size[1])))
            if stated != size:
                refuse(place, "is {} x {}, but the map is {} x {}".format(*stated, *size))
            yield Patch(place, 0, 0, size[0], size[1], data, encoding, compression)
            continue
        for chunk in parts(data, "chunk"):
            x, y, width, height = (whole(chunk, key) for key in ("x", "y", "width", "height"))
            if fault := oversize(width, height):
                refuse(place, fault)
            yield Patch(place, x, y, width, height, chunk, encoding, compression)
