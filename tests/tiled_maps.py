"""Small Tiled maps, as XML and as JSON."""

import base64
import gzip
import json
import struct
import zlib

import zstandard

IDS = [1, 2, 0, 0, 1, 2 | 0xE0000000]
ROWS = [["wall", "woods", "open"], ["open", "wall", "woods"]]
TILES = '<tile id="0" type="wall"/><tile id="1" class="Woods"/><tile id="3" type="unit"/>'
TILESET = f'<tileset firstgid="1"><image source="lost.png"/>{TILES}</tileset>'
JSON_TILES = [{"id": 0, "type": "wall"}, {"id": 1, "class": "woods"}]
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
HEX = {"orientation": "hexagonal", "hexsidelength": 16, "staggeraxis": "y", "staggerindex": "odd"}


def packed(ids, compression):
    return base64.b64encode(PACKERS[compression](struct.pack(f"<{len(ids)}I", *ids))).decode()


def layer(ids=IDS, name="ground", more=""):
    data = f'<data encoding="csv">\n{",".join(map(str, ids))}\n</data>'
    return f'<layer name="{name}" {more}>{data}</layer>'


def tmx(body, tileset=TILESET, **attributes):
    usual = {"orientation": "orthogonal", "width": 3, "height": 2}
    attributes = usual | {"tilewidth": 32, "tileheight": 32} | attributes
    head = " ".join(f'{key}="{value}"' for key, value in attributes.items())
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<map {head}>{tileset}{body}</map>'


def tmj(*layers, **more):
    size = {"width": 3, "height": 2, "tilewidth": 32, "tileheight": 32}
    tilesets = [{"firstgid": 1, "tiles": JSON_TILES}]
    return json.dumps(
        {"orientation": "orthogonal", "tilesets": tilesets, "layers": layers} | size | more
    )


def thing(attributes, **properties):
    listed = "".join(f"<property name='{k}' value='{v}'/>" for k, v in properties.items())
    return f"<object {attributes}><properties>{listed}</properties></object>"


def forces(*objects, more=""):
    return layer([0] * 6) + f"<objectgroup name='forces' {more}>{''.join(objects)}</objectgroup>"


def data_layer(text, compression):
    return f'<layer><data encoding="base64" compression="{compression}">{text}</data></layer>'
