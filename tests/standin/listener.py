"""One port that serves the stand-in's routes."""

import asyncio
import ssl
from typing import Callable

from aiohttp import web

from . import dispatch, loopback
from .state import State


class Listener:
    def __init__(self, current_state: Callable[[], State], hosts: tuple[str, ...]) -> None:
        self._current_state = current_state
        self._hosts = hosts
        self._numbers: dict[int, int] = {}  # connection numbers, by the id of their protocol
        self._acceptors: list[asyncio.Server] = []
        self._http = web.Server(self._handle, access_log=None, keepalive_timeout=3600,
                                read_bufsize=1 << 20)
        self.port = 0

    async def open(self, context: ssl.SSLContext | None) -> None:
        for listener in loopback.bind():
            self.port = listener.getsockname()[1]
            self._acceptors.append(await asyncio.get_running_loop().create_server(
                self._accept, sock=listener, ssl=context, backlog=loopback.BACKLOG))

    def drop_connections(self) -> None:
        for connection in self._http.connections:
            if connection.transport and not connection.transport.is_closing():
                connection.transport.abort()

    def close(self) -> None:
        for acceptor in self._acceptors:
            acceptor.close()
        self.drop_connections()

    def _accept(self) -> asyncio.BaseProtocol:
        state, protocol = self._current_state(), self._http()
        state.connections += 1
        self._numbers[id(protocol)] = state.connections
        return protocol

    async def _handle(self, http: web.BaseRequest) -> web.StreamResponse:
        return await dispatch.handle(self._current_state(), self._hosts,
                                     self._numbers[id(http.protocol)], http)
