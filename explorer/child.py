"""Runs one of the app's own modules in another process, out of reach of the interpreter's lock.

The module has a function `serve(link)`. The two ends exchange msgpack values and numpy arrays.
"""

import importlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, Queue
from typing import IO, Any, Self

FLAG = "--serve-parent"
# Each BLAS reads its variable when it loads, and numpy and SciPy bring one each.
ONE_BLAS_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_HEADER_BYTES = 8
_BACKLOG = 64  # messages; a child that is this far ahead of its parent waits


class Gone(Exception):
    """The other process has ended, or never started."""


class Link:
    """One end of two pipes. A thread waits on each, as Windows cannot poll a pipe."""

    def __init__(
        self, source: IO[bytes], sink: IO[bytes], backlog: int, on_end: Callable[[], None]
    ) -> None:
        self._received: Queue[bytes | None] = Queue(_BACKLOG)
        self._unsent: Queue[bytes | None] = Queue(backlog)
        self._ended = False
        self._writer = threading.Thread(target=self._write, args=(sink,), daemon=True)
        self._writer.start()
        threading.Thread(target=self._read, args=(source, on_end), daemon=True).start()

    def send(self, message: object) -> None:
        """Send any value but None. Dataclasses arrive as dicts, and tuples as lists."""
        from msgspec import msgpack

        self._unsent.put(msgpack.encode(message, enc_hook=_packed))

    def receive(self, timeout: float | None = None) -> Any:
        """The next message, or None if none came in time."""
        from msgspec import msgpack

        try:
            data = None if self._ended else self._received.get(timeout=timeout)
        except Empty:
            return None
        if data is None:
            self._ended = True
            raise Gone
        return msgpack.decode(data, ext_hook=_unpacked)

    def hang_up(self) -> None:
        """Close this end, once all is sent or the other end has gone."""
        self._unsent.put(None)
        self._writer.join()

    def _read(self, source: IO[bytes], on_end: Callable[[], None]) -> None:
        with suppress(OSError), source:
            while size := int.from_bytes(source.read(_HEADER_BYTES)):
                if len(data := source.read(size)) < size:
                    break
                self._received.put(data)
        on_end()
        self._received.put(None)

    def _write(self, sink: IO[bytes]) -> None:
        with suppress(OSError), sink:
            while (data := self._unsent.get()) is not None:
                sink.writelines([len(data).to_bytes(_HEADER_BYTES), data])
                sink.flush()


class Child(Link):
    """The parent's end. Sending never waits, and leaving the `with` block ends the process."""

    def __init__(self, module: str) -> None:
        # A bundle's executable is the app itself. -P keeps the user's folder off the import path.
        app = [] if getattr(sys, "frozen", False) else ["-P", "-m", "explorer"]
        paths = {"PYTHONPATH": os.pathsep.join(sys.path)}
        windows_flags = 0
        if sys.platform == "win32":
            windows_flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        try:
            self.process = subprocess.Popen(
                [sys.executable, *app, FLAG, module],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | ONE_BLAS_THREAD | paths,
                creationflags=windows_flags,
                start_new_session=True,  # so that Ctrl+C cannot reach it while it starts
            )
        except OSError as error:
            raise Gone from error
        assert self.process.stdout and self.process.stdin
        super().__init__(self.process.stdout, self.process.stdin, 0, lambda: None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.process.kill()
        self.hang_up()
        while not self._ended:  # the reader may be waiting for room
            self._ended = self._received.get() is None
        self.process.wait()


def work(module: str) -> int:
    """Serve the parent from `module`, until that is done or the parent closes the pipe."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A stray print must not enter the pipe. And on Windows, a BLAS that is loading inspects
    # descriptor 0, which would wait behind the thread that reads the pipe.
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    serve = importlib.import_module(module).serve
    link = Link(source, sink, _BACKLOG, on_end=lambda: os._exit(0))
    serve(link)
    link.hang_up()
    return 0


def _packed(value: Any) -> Any:
    """Encode a numpy array or number for msgpack."""
    from msgspec import msgpack

    if not value.ndim:
        return value.item()
    raw = value.ravel().view("u1").data  # each copy of a large one holds the interpreter's lock
    return msgpack.Ext(0, msgpack.encode((value.dtype.str, value.shape, raw)))


def _unpacked(code: int, data: memoryview) -> Any:
    import numpy as np
    from msgspec import msgpack

    dtype, shape, raw = msgpack.decode(data, type=tuple[str, list[int], bytearray])
    return np.frombuffer(raw, dtype).reshape(shape)
