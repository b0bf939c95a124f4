"""The common part of the small loopback servers."""

import asyncio
import ssl
from abc import ABC, abstractmethod
from contextlib import suppress

from standin import loopback

READ_BYTES = 1 << 18


class TcpServer(ABC):
    def __init__(self, context: ssl.SSLContext | None = None) -> None:
        self.connections = 0
        self._writers: set[asyncio.StreamWriter] = set()
        self._background = loopback.Background()
        listeners = loopback.bind()
        self.port: int = listeners[0].getsockname()[1]
        self._servers = [self._background.run(asyncio.start_server(
            self._accept, sock=listener, ssl=context, limit=READ_BYTES,
            backlog=loopback.BACKLOG)) for listener in listeners]

    @abstractmethod
    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Talk to one client; the connection is closed afterwards."""

    def drop_connections(self) -> None:
        self._background.run(self._drop())

    def close(self) -> None:
        for server in self._servers:
            self._background.loop.call_soon_threadsafe(server.close)
        self.drop_connections()
        self._background.stop()

    async def _drop(self) -> None:
        for writer in self._writers:
            writer.transport.abort()

    async def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.connections += 1
        self._writers.add(writer)
        try:
            with suppress(OSError, EOFError, asyncio.CancelledError):
                await self.serve(reader, writer)
        finally:
            self._writers.discard(writer)
            writer.close()
