"""A TCP relay that adds distance, and counts what passes."""

import asyncio
from contextlib import closing, suppress
from typing import Callable

from standin import Endpoint

from .tcp_server import READ_BYTES, TcpServer

Stream = tuple[asyncio.StreamReader, asyncio.StreamWriter]
Counter = Callable[[int], object]
MAX_BYTES_IN_FLIGHT = 64 << 20


async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, delay: float,
                count: Counter) -> None:
    """Pass each piece on `delay` after it came, without holding up the next."""
    clock = asyncio.get_running_loop().time
    line: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()
    room = asyncio.Event()
    in_flight = 0

    async def take() -> None:
        nonlocal in_flight
        with suppress(OSError):
            while data := await reader.read(READ_BYTES):
                count(len(data))
                line.put_nowait((clock() + delay, data))
                in_flight += len(data)
                while in_flight > (MAX_BYTES_IN_FLIGHT if delay else READ_BYTES):
                    room.clear()
                    await room.wait()
        line.put_nowait((clock() + delay, b""))

    taking = asyncio.create_task(take())
    try:
        with suppress(OSError):
            while True:
                due, data = await line.get()
                if due > clock():
                    await asyncio.sleep(due - clock())
                if not data or writer.is_closing():
                    return writer.write_eof()
                writer.write(data)
                await writer.drain()
                in_flight -= len(data)
                room.set()
    finally:
        taking.cancel()


async def tunnel(client: Stream, port: int, round_trip: float = 0, count_up: Counter = int,
                 count_down: Counter = int) -> None:
    """Join a client to a port of 127.0.0.1, until the server's side ends."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=READ_BYTES)
    with closing(writer):
        up = asyncio.create_task(carry(client[0], writer, round_trip / 2, count_up))
        try:
            await carry(reader, client[1], round_trip / 2, count_down)
        finally:
            up.cancel()


class Relay(TcpServer):
    def __init__(self, target: Endpoint, round_trip: float = 0) -> None:
        self._target = target
        self.round_trip = round_trip  # seconds; a change applies to new connections
        self.bytes_up = self.bytes_down = 0
        super().__init__()
        self.endpoint = Endpoint(self.port, target.ca_file)
        self.env = self.endpoint.env

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        await asyncio.sleep(self.round_trip)  # what the TCP handshake would have cost
        await tunnel((reader, writer), self._target.port, self.round_trip, self._count_up,
                     self._count_down)

    def _count_up(self, size: int) -> None:
        self.bytes_up += size

    def _count_down(self, size: int) -> None:
        self.bytes_down += size
