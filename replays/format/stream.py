"""A file as a stream of whole records, each checked against the hash chain."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from hashlib import blake2b
from io import BytesIO, TextIOBase
from typing import BinaryIO

import msgpack  # type: ignore[import-untyped]

from defilade.replays.format.compression import CHUNK, GZIP_MAGIC, Inflater
from defilade.replays.format.errors import MAX_BYTES, MAX_RECORD_BYTES, ReplayError

FORMAT = "defilade-replay"
VERSION = 2
LINK = 8
NO_LINK = bytes(LINK)

# The first item of each record after the header.
STEP_KINDS = ("orders", "end_turn", "referee", "seen")
SNAPSHOT, TYPES = 4, 5
END = msgpack.packb(["end", NO_LINK])

_MAGIC = b"".join(map(msgpack.packb, ("format", FORMAT, "version")))

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO


def next_link(link: bytes, body: bytes) -> bytes:
    """The last bytes of a record, from those of the record before and the rest of its own."""
    return blake2b(link + body, digest_size=LINK).digest()


def _name_of(source: Source) -> str:
    """What messages call a file."""
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "the replay"


def _opened(source: Source) -> AbstractContextManager[BinaryIO]:
    if isinstance(source, str | os.PathLike):
        return open(source, "rb")
    if isinstance(source, bytes | bytearray | memoryview):
        return BytesIO(source)
    if isinstance(source, TextIOBase) or not hasattr(source, "read"):
        kind = type(source).__name__
        raise TypeError(f"a replay is read from a path, bytes or a binary file, not a {kind}")
    return nullcontext(source)


class Stream:
    """The records of a file, the header first, in bounded memory.

    Once they have all been read, `complete` says whether the file has its end record.
    """

    def __init__(self, source: Source) -> None:
        self._source, self.name = source, _name_of(source)
        self.complete = self.compressed = False
        self._whole = True  # whether the gzip stream around the records is

    def __iter__(self) -> Iterator[bytes]:
        try:
            with _opened(self._source) as file:
                yield from self._records(self._chunks(file))
        except ReplayError as error:
            raise ReplayError(f"{self.name}: {error}") from None

    def _chunks(self, file: BinaryIO) -> Iterator[bytes]:
        if file.seekable():
            check_size(file.seek(0, os.SEEK_END))
            file.seek(0)
        first = file.read(CHUNK)
        self.compressed = first.startswith(GZIP_MAGIC)
        if self.compressed:
            inflater = Inflater(first, file)
            yield from inflater
            self._whole = inflater.whole
        else:
            yield first
            yield from iter(lambda: file.read(CHUNK), b"")

    def _records(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        # msgpack only finds where each record ends. Nothing is built until its link is checked.
        unpacker = msgpack.Unpacker(max_buffer_size=MAX_RECORD_BYTES + 2 * CHUNK)
        pending, start, link, ended = bytearray(), 0, b"", False
        for chunk in chunks:
            pending += chunk
            check_size(start + len(pending))
            if not start:
                _check_magic(pending)
            unpacker.feed(chunk)
            while not ended and (end := _skip(unpacker, start)):
                record = bytes(pending[: end - start])
                del pending[: end - start]
                body = record[:-LINK]
                link = next_link(link, body)
                if link != record[-LINK:]:
                    raise _damaged(start)
                check_record(len(record))
                start, ended = end, body == END[:-LINK]
                if not ended:
                    yield record
            if ended and pending:
                raise ReplayError(f"there is more after the end record, at byte {start}")
            check_record(len(pending))
        if not start:
            raise ReplayError("it is empty, or its header is cut off or damaged")
        # A changed length makes a record run on past the end of the file, just as a cut one does.
        if pending[:-LINK].endswith(END[:-LINK]) or pending.endswith(next_link(link, END[:-LINK])):
            raise _damaged(start)
        self.complete = ended and self._whole


def _skip(unpacker: msgpack.Unpacker, start: int) -> int:
    """Where the next record ends, or 0 if it has not all come yet."""
    try:
        unpacker.skip()
    except msgpack.OutOfData:
        return 0
    except msgpack.StackError:
        raise ReplayError(f"the record at byte {start} is nested too deeply") from None
    except ValueError:
        raise _damaged(start) from None
    return int(unpacker.tell())


def _damaged(start: int) -> ReplayError:
    return ReplayError(f"the record at byte {start} is damaged: it does not match the hash chain")


def _check_magic(opening: bytearray) -> None:
    magic, version = opening[1 : 1 + len(_MAGIC)], opening[1 + len(_MAGIC) :][:1]
    if not _MAGIC.startswith(magic):
        raise ReplayError("it is not a Defilade replay")
    if version and not 1 <= version[0] <= VERSION:
        raise ReplayError(f"it has format version {version[0]}; this release reads up to {VERSION}")


def check_size(size: int) -> None:
    """Refuse a replay that is too large."""
    if size > MAX_BYTES:
        raise ReplayError(f"the replay is past the limit of {MAX_BYTES >> 20} MiB")


def check_record(size: int) -> None:
    """Refuse a record that is too large."""
    if size > MAX_RECORD_BYTES:
        raise ReplayError(f"a record is past the limit of {MAX_RECORD_BYTES >> 20} MiB")
