"""Where records go: linked into the hash chain, and written plain or gzipped."""

import os
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from typing import Any, BinaryIO

import msgspec

from defilade.files import replacing
from defilade.replays.format.compression import Deflater
from defilade.replays.format.errors import MAX_BYTES, MAX_RECORD_BYTES
from defilade.replays.format.locking import locked
from defilade.replays.format.stream import END, LINK, check_record, check_size, next_link

Target = str | os.PathLike[str] | BinaryIO

encode = msgspec.msgpack.Encoder().encode


def _gzipped(path: str) -> bool:
    return path.lower().endswith(".gz")


class Sink:
    """A replay file being written. Get one from `begun` or `reopened`."""

    def __init__(self, target: Target) -> None:
        self._path = os.fspath(target) if isinstance(target, str | os.PathLike) else None
        if not isinstance(target, str | os.PathLike):
            self.file = target
        self._size, self._link = 0, b""
        self._gzip: Deflater | None = None
        self._held = ExitStack()  # the lock, and the file unless it is the caller's
        self._open = True

    @classmethod
    def begun(cls, target: Target, header: Any, staged: bool = False) -> "Sink":
        """A new file with its header, gzipped if the path ends in .gz.

        A file that is there gives way once the header is written or, if `staged`, at `close`.
        """
        packed = encode(header)
        check_record(len(packed))
        sink = cls(target)
        try:
            sink._begin(msgspec.Raw(packed), staged)
        except BaseException as error:
            raise sink.abandon(error) from error.__cause__
        return sink

    def _begin(self, header: msgspec.Raw, staged: bool) -> None:
        path, hold = self._path, self._held.enter_context
        if path is None:
            self.put(header)
            return
        if os.path.isfile(path) or not os.path.exists(path):
            hold(locked(path))
        if not os.path.isfile(path):  # a pipe, a device, or a new file on Windows
            self._start(hold(open(path, "wb")), path, header)  # noqa: SIM115
        elif not os.path.getsize(path):  # if it were truncated, ext4 would be slow to close it
            buffering = -1 if _gzipped(path) else 0  # a plain one is flushed after every write
            self._start(hold(open(path, "r+b", buffering)), path, header)  # noqa: SIM115
        elif staged:
            self._start(hold(replacing(path)), path, header)
        else:
            with replacing(path) as file:
                hold(locked(file.name))
                self._start(file, path, header)
            self.file = hold(open(path, "r+b"))  # noqa: SIM115
            self.file.seek(0, os.SEEK_END)
            if self._gzip is not None:
                self._gzip.file = self.file

    def _start(self, file: BinaryIO, path: str, header: msgspec.Raw) -> None:
        self.file = file
        if _gzipped(path):
            self._gzip = Deflater(file)
        self.put(header)

    @classmethod
    def reopened(cls, target: Target) -> "Sink":
        """An existing plain file, to be added to after `cut_back`."""
        sink = cls(target)
        if sink._path is not None:
            with ExitStack() as held:
                sink.file = held.enter_context(open(sink._path, "r+b"))
                held.enter_context(locked(sink._path))
                sink._held = held.pop_all()
        return sink

    def cut_back(self, records: list[bytes]) -> None:
        """Drop all that follows the file's first records."""
        self._size, self._link = sum(map(len, records)), records[-1][-LINK:]
        self.file.truncate(self.file.seek(self._size))

    def put(self, record: Any) -> int:
        """Write a record whose last item is room for its link. Gives its size."""
        body = encode(record)[:-LINK]
        size = len(body) + LINK
        self._size += size
        if size > MAX_RECORD_BYTES or self._size > MAX_BYTES:  # it could never be read back
            check_record(size)
            check_size(self._size)
        self._link = link = next_link(self._link, body)
        data = body + link
        try:
            if self._gzip is None:
                while 0 < (written := self.file.write(data) or 0) < len(data):  # if unbuffered
                    data = data[written:]
                self.file.flush()
            else:
                self._gzip.write(data)
        except OSError as error:
            raise self.abandon(error) from None
        return size

    def flush(self, sync: bool = False) -> None:
        """Make every record so far readable, as plain ones always are, or even durable."""
        try:
            if self._gzip is not None:
                self._gzip.flush()
            if sync:
                os.fsync(self.file.fileno())
        except OSError as error:
            raise self._named(error) from None

    def close(self, complete: bool) -> None:
        """Stop writing, with the end record or without. A caller's own file is left open."""
        if not self._open:
            return
        try:
            if complete:
                self.put(msgspec.Raw(END))
            if self._gzip is not None:
                self._gzip.finish()
                self.file.flush()
            self._held.close()
        except BaseException as error:
            raise self.abandon(error) from error.__cause__
        self._open = False

    def abandon(self, error: BaseException) -> BaseException:
        """Stop after an error. A staged file is dropped. Gives the error, naming the file."""
        self._open = False
        with suppress(OSError):  # closing tries the failed write again
            self._held.__exit__(type(error), error, error.__traceback__)
        return self._named(error)

    def _named(self, error: BaseException) -> BaseException:
        if isinstance(error, OSError) and error.errno and self._path and not error.filename:
            return OSError(error.errno, error.strerror, self._path)
        return error


def save(records: Iterable[bytes], target: Target) -> None:
    """Write a header and the records after it as a complete file."""
    header, *rest = map(msgspec.Raw, records)
    sink = Sink.begun(target, header, staged=True)
    for record in rest:
        sink.put(record)
    sink.close(complete=True)
