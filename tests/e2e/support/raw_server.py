"""A server that plays a script of bytes, for replies that no real server would give."""

import asyncio
import enum
import re
from typing import Callable, Iterable, Sequence

from standin import Endpoint
from standin.delivery import reset_transport
from standin.pki import Leaf

from .tcp_server import READ_BYTES, TcpServer


class Action(enum.Enum):
    READ_REQUEST = enum.auto()  # a head and its Content-Length body
    READ_HEAD = enum.auto()
    HOLD = enum.auto()  # say nothing until the client leaves
    RESET = enum.auto()


READ_REQUEST, READ_HEAD = Action.READ_REQUEST, Action.READ_HEAD
HOLD, RESET = Action.HOLD, Action.RESET
# Bytes are sent, a number is a pause in seconds, and a function is given the last request and
# returns more steps, which may be endless.
Step = bytes | float | Action | Callable[[bytes], Iterable["Step"]]


class RawServer(TcpServer):
    """Connection N plays script N, or the last one. Bare bytes mean [READ_REQUEST, bytes]."""

    def __init__(self, scripts: Sequence[bytes | list[Step]], leaf: Leaf | None = None) -> None:
        self._scripts = scripts
        self.requests: list[bytes] = []
        super().__init__(leaf.server_context() if leaf else None)
        self.endpoint = Endpoint(self.port, leaf.ca_file if leaf else None)
        self.env = self.endpoint.env

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        script = self._scripts[min(self.connections, len(self._scripts)) - 1]
        await self._play([READ_REQUEST, script] if isinstance(script, bytes) else script,
                         reader, writer)

    async def _play(self, steps: Iterable[Step], reader: asyncio.StreamReader,
                    writer: asyncio.StreamWriter) -> None:
        for step in steps:
            if isinstance(step, bytes):
                writer.write(step)
                await asyncio.sleep(0)
                await writer.drain()
            elif isinstance(step, (int, float)):
                await asyncio.sleep(step)
            elif not isinstance(step, Action):
                await self._play(step(self.requests[-1] if self.requests else b""), reader, writer)
            elif step is HOLD:
                while await reader.read(READ_BYTES):
                    pass
            elif step is RESET:
                await reset_transport(writer.transport)
            else:
                request = await reader.readuntil(b"\r\n\r\n")
                length = re.search(rb"(?im)^content-length: *(\d+)", request)
                if length and step is READ_REQUEST:
                    request += await reader.readexactly(int(length[1]))
                self.requests.append(request)
