"""A command on a pseudo-terminal inside a sandbox."""

import asyncio
import os
import socket
import termios
from contextlib import suppress
from typing import Mapping

from .box import Sandbox, exit_code
from .descriptors import ready

READ_BYTES = 1 << 16


class Terminal:
    def __init__(self, master: int, channel: socket.socket) -> None:
        self._master = master
        self._channel = channel
        self._has_writers = True
        os.set_blocking(master, False)
        self.resize(80, 24)

    @classmethod
    async def open(cls, sandbox: Sandbox, argv: list[str], env: Mapping[str, str]) -> "Terminal":
        channel = sandbox.launch(argv, {"TERM": "xterm-256color", **env}, "root", [])
        try:
            await ready(channel.fileno())
            if masters := socket.recv_fds(channel, 16, 1)[1]:
                return cls(masters[0], channel)
            raise OSError("The sandbox stopped")
        except BaseException:
            channel.close()
            raise

    def resize(self, cols: int, rows: int) -> None:
        termios.tcsetwinsize(self._master, (rows, cols))

    def read_now(self) -> bytes:
        """What is waiting, gathered up: the kernel gives at most 4 KiB a call."""
        data = bytearray()
        try:
            while len(data) < READ_BYTES and (piece := os.read(self._master, READ_BYTES)):
                data += piece
        except BlockingIOError:
            pass
        except OSError:
            self._has_writers = False
        return bytes(data)

    async def read(self) -> bytes:
        """The next output. It never reports the end, which is for `ended` to do."""
        while self._has_writers:
            await ready(self._master)
            if data := self.read_now():
                return data
        return await asyncio.Future[bytes]()

    async def write(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest and self._has_writers:
            try:
                rest = rest[os.write(self._master, rest):]
            except BlockingIOError:
                await ready(self._master, writing=True)
            except OSError:
                return

    async def ended(self) -> None:
        with suppress(OSError):
            await exit_code(self._channel)

    def close(self) -> None:
        """Hang up, which sends the command SIGHUP."""
        os.close(self._master)
        self._channel.close()
