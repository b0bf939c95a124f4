"""Carry a terminal over a WebSocket, with back-pressure both ways."""

import asyncio
import json
import struct
from contextlib import suppress

from aiohttp import WSCloseCode, WSMsgType, web

from . import fields
from .delivery import end_connection, pieces
from .errors import Refusal
from .resources import Machine, ShellLink
from .routing import Call
from .sandbox.terminal import Terminal

RESIZE = {"type": fields.one_of("resize"), "cols": fields.integer(1, 65535),
          "rows": fields.integer(1, 65535)}
FRAGMENT_SIZES = (1, 0, 2, 125, 126, 5000)
TICK_SECONDS = 0.05
CLOSE_SECONDS = 10
LAST_READS = 16  # more than a terminal holds, but bounded: a background job may write for ever
SEVEN_BITS = bytes(byte & 0x7F for byte in range(256))


def frame(opcode: int, payload: bytes, final: bool = True) -> bytes:
    """aiohttp cannot send fragments, so outgoing frames are made here."""
    first, size = opcode | (0x80 if final else 0), len(payload)
    if size < 126:
        return struct.pack("!BB", first, size) + payload
    if size < 1 << 16:
        return struct.pack("!BBH", first, 126, size) + payload
    return struct.pack("!BBQ", first, 127, size) + payload


PING = frame(WSMsgType.PING, b"standin")


class ShellRelay:
    def __init__(self, call: Call, socket: web.WebSocketResponse, machine: Machine,
                 terminal: Terminal) -> None:
        self._call = call
        self._socket = socket
        self._machine = machine
        self._terminal = terminal
        self.link = ShellLink(machine.id)

    async def run(self) -> bool:
        """Relay until either side ends. True if the client is still there."""
        client_side = [asyncio.create_task(work)
                       for work in (self._carry_input(), self._carry_output(), self._tick())]
        server_side = [asyncio.create_task(self._terminal.ended()),
                       asyncio.create_task(self._hung_up())]
        try:
            done, _ = await asyncio.wait(client_side + server_side,
                                         return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in client_side + server_side:
                task.cancel()
            outcomes = await asyncio.gather(*client_side, *server_side, return_exceptions=True)
        for outcome in outcomes:
            if isinstance(outcome, Exception) and not isinstance(outcome, ConnectionError):
                raise outcome
        for _ in range(LAST_READS):
            self._show(self._terminal.read_now())
        return done.isdisjoint(client_side)

    async def close(self, last_word: str) -> None:
        """Close in good order: input left unread would reset the link and lose the last word."""
        self._say(type=last_word)
        self._write(frame(WSMsgType.CLOSE, struct.pack("!H", WSCloseCode.OK)))
        with suppress(TimeoutError):
            async with asyncio.timeout(CLOSE_SECONDS):
                async for _ in self._socket:
                    pass
        await end_connection(self._call.http, "close")

    def _say(self, **message: object) -> None:
        switches = self._call.switches
        self._send(WSMsgType.TEXT, json.dumps(
            message, sort_keys=switches.sorted_members,
            separators=None if switches.spaced else (",", ":")).encode())

    def _write(self, data: bytes) -> None:
        transport = self._call.http.transport
        if transport and not transport.is_closing() and not self._socket.closed:
            transport.write(data)

    def _send(self, opcode: int, payload: bytes) -> None:
        if not self._call.switches.fragments:
            return self._write(frame(opcode, payload))
        first, *rest = pieces(payload, FRAGMENT_SIZES)
        self._write(b"".join([
            frame(opcode, first, False), PING if self._call.switches.pings else b"",
            *(frame(WSMsgType.CONTINUATION, part, False) for part in rest),
            frame(WSMsgType.CONTINUATION, b"")]))

    def _show(self, data: bytes) -> None:
        if self._machine.recording is not None:
            self._machine.recording += data
        if data:
            self.link.bytes_out += len(data)
            clean = not self._call.state.settings.seven_bit_shell
            self._send(WSMsgType.BINARY, data if clean else data.translate(SEVEN_BITS))

    async def _hung_up(self) -> None:
        await self.link.hang_up.wait()

    async def _unstalled(self) -> None:
        while self._call.state.settings.stalled_shell:
            await asyncio.sleep(TICK_SECONDS)

    async def _tick(self) -> None:
        """Ping if asked to, and notice a lost link even while both directions are blocked."""
        while self._call.http.transport:
            if self._call.switches.pings and not self._call.state.settings.stalled_shell:
                self._write(PING)
            await asyncio.sleep(TICK_SECONDS)

    async def _carry_output(self) -> None:
        while True:
            data = await self._terminal.read()
            await self._unstalled()
            self._show(data)
            await self._call.http.writer.drain()

    async def _carry_input(self) -> None:
        async for message in self._socket:
            await self._unstalled()
            if message.type is WSMsgType.BINARY:
                self.link.bytes_in += len(message.data)
                await self._terminal.write(message.data)
            elif message.type is WSMsgType.TEXT:
                self._resize(message.data.encode())
            elif message.type is WSMsgType.PING:
                self.link.pings += 1
                self._write(frame(WSMsgType.PONG, bytes(message.data)))
            elif message.type is WSMsgType.PONG:
                self.link.pongs += 1

    def _resize(self, text: bytes) -> None:
        try:
            request = fields.check(fields.parse(text), RESIZE, {})
        except Refusal as refusal:
            return self._say(type="error", message=str(refusal))
        self._terminal.resize(request["cols"], request["rows"])
        self.link.sizes.append((request["cols"], request["rows"]))
        if self._call.switches.notices:
            self._say(previous={"type": "exit"}, type="resized", note="exit detached " * 40)
