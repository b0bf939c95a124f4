"""Non-blocking descriptors on the event loop."""

import asyncio
import fcntl
import os
from contextlib import suppress
from typing import Callable

Sink = Callable[[bytes], object]
PIPE_BYTES = 1 << 18


async def ready(descriptor: int, writing: bool = False) -> None:
    loop = asyncio.get_running_loop()
    event = asyncio.Event()
    (loop.add_writer if writing else loop.add_reader)(descriptor, event.set)
    try:
        await event.wait()
    finally:
        (loop.remove_writer if writing else loop.remove_reader)(descriptor)


class Outlet:
    """A pipe whose bytes go to a sink. It closes itself when the last writer has gone."""

    def __init__(self, sink: Sink) -> None:
        self.sink = sink
        self._reader, self.writer = os.pipe()
        self._open = True
        os.set_blocking(self._reader, False)
        with suppress(PermissionError):
            fcntl.fcntl(self._reader, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
        asyncio.get_running_loop().add_reader(self._reader, self.drain)

    def drain(self) -> None:
        """Pass on all that the pipe holds now."""
        with suppress(BlockingIOError):
            if self._open and (data := os.read(self._reader, PIPE_BYTES)):
                self.sink(data)
            elif self._open:
                self._open = False
                asyncio.get_running_loop().remove_reader(self._reader)
                os.close(self._reader)
