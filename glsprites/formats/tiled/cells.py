"""Decodes the global tile ids of a Tiled layer, never making more than the layer declares."""

import base64
import importlib
import sys
import zlib

import numpy as np

from glsprites.checks.values import Array
from glsprites.errors import LimitError
from glsprites.formats.entry import Entry
from glsprites.formats.faults import blaming
from glsprites.model.map import Block, Geometry

MAX_CELLS = 8192 * 8192
"""The most cells in all of a map's tile layers together."""

_GID = np.dtype("<u4")
_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32


class CellReader:
    """Reads the layers of one map, and keeps count of their cells."""

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        self._cells = 0

    def read(self, layer: Entry) -> Block:
        """Return a layer's ids. Rows and columns that no chunk touches are left out."""
        height, width = self._geometry.shape
        given = {key: value for key, value in layer.fields.items() if value not in (None, "")}
        layer = Entry({"width": width, "height": height} | given, layer.where)
        chunks = list(layer.children("chunks"))
        if not chunks and self._geometry.is_infinite and not _has_data(layer):
            return Block(np.zeros((0, 0), _GID), np.arange(0), np.arange(0))
        parts = chunks or [layer]
        rows = [(part.integer("y", 0), part.integer("height", minimum=0)) for part in parts]
        columns = [(part.integer("x", 0), part.integer("width", minimum=0)) for part in parts]
        row_spans, column_spans = _merged(rows), _merged(columns)
        height, width = sum(map(len, row_spans)), sum(map(len, column_spans))
        decoded = sum(row[1] * column[1] for row, column in zip(rows, columns, strict=True))
        self._cells += max(height * width, decoded, height, width)
        if self._cells > MAX_CELLS:
            raise LimitError(
                f"{layer.where}: its {width:,}x{height:,} cells take the map past the limit of "
                f"{MAX_CELLS:,}"
            )
        block = Block(np.zeros((height, width), _GID), _numbers(row_spans), _numbers(column_spans))
        for part, (y, tall), (x, wide) in zip(parts, rows, columns, strict=True):
            if not _has_data(part):
                continue
            top, left = block.rows.searchsorted(y), block.columns.searchsorted(x)
            ids = _decoded(layer, part, wide, tall)
            block.cells[top : top + tall, left : left + wide] = ids.reshape(tall, wide)
        return block


def _has_data(layer: Entry) -> bool:
    data = layer.fields.get("data")
    return bool(data.strip() if isinstance(data, str) else data)


def _merged(spans: list[tuple[int, int]]) -> list[range]:
    """Return the ascending, separate ranges that some starts and lengths cover."""
    merged: list[range] = []
    for start, length in sorted(set(spans)):
        stop = start + length
        if merged and start <= merged[-1].stop:
            last = merged.pop()
            start, stop = last.start, max(stop, last.stop)
        merged.append(range(start, stop))
    return merged


def _numbers(spans: list[range]) -> Array:
    return np.concatenate([np.arange(span.start, span.stop) for span in spans])


def _decoded(layer: Entry, part: Entry, width: int, height: int) -> Array:
    """Return the ids of a layer, or of one of its chunks."""
    count = width * height
    encoding = part.text("encoding", layer.text("encoding", "csv"))
    if encoding == "base64":
        data = _inflated(part, layer.text("compression", ""), count * _GID.itemsize)
        if len(data) == count * _GID.itemsize:
            return np.frombuffer(data, _GID)
        found = "more" if len(data) > count * _GID.itemsize else f"{len(data) // _GID.itemsize:,}"
    elif encoding in ("csv", "xml"):
        if len(ids := _listed(part)) == count:
            return ids
        if len(ids) < count and encoding == "xml":  # <tile> elements may stop early.
            return np.pad(ids, (0, count - len(ids)))
        found = f"{len(ids):,}"
    else:
        raise layer.error(f"the encoding must be 'csv' or 'base64', not {encoding!r}")
    raise part.error(f"{width}x{height} cells need {count:,} tile ids, but the data holds {found}")


def _listed(part: Entry) -> Array:
    data = part.fields.get("data", [])
    try:
        if isinstance(data, str):
            line = " ".join(data.splitlines()).strip().removesuffix(",")
            data = np.loadtxt([line], np.int64, None, ",", ndmin=1) if line else []
        ids = np.asarray(data)
    except ValueError as error:
        raise part.error(f"the data must list whole numbers ({error})") from None
    if ids.ndim != 1 or (ids.size and not _are_ids(ids)):
        raise part.error("the data must list whole numbers from 0 to 4,294,967,295")
    return ids


def _are_ids(numbers: Array) -> bool:
    if numbers.dtype.kind not in "if" or not 0 <= numbers.min() <= numbers.max() < 2**32:
        return False
    return numbers.dtype.kind == "i" or not (numbers % 1).any()


def _inflated(part: Entry, compression: str, size: int) -> bytes:
    """Return the data's bytes, stopping one past `size`, which shows that there are too many."""
    with blaming(part.where):
        data = base64.b64decode(part.text("data") + "==")  # Some tools leave the padding out.
    if not compression:
        return data
    if compression in ("zlib", "gzip"):
        inflater, failure = zlib.decompressobj(_ZLIB_OR_GZIP), zlib.error
    elif compression == "zstd":
        try:
            zstd = importlib.import_module(_ZSTD)
        except ImportError:
            raise part.error(
                "before Python 3.14, zstd data needs `pip install backports.zstd`; or save the "
                "map with another tile layer format"
            ) from None
        inflater, failure = zstd.ZstdDecompressor(), zstd.ZstdError
    else:
        raise part.error(f"the compression must be zlib, gzip or zstd, not {compression!r}")
    try:
        data = inflater.decompress(data, size + 1)
    except failure as error:
        raise part.error(f"the {compression} data is damaged ({error})") from None
    if len(data) <= size and not inflater.eof:
        raise part.error(f"the {compression} data is cut off")
    return data
