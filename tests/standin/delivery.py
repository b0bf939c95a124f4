"""Put a reply on the wire: whole in one of three framings, or broken off."""

import asyncio
import socket
import struct
from dataclasses import dataclass, field
from email.utils import formatdate
from http.client import responses
from itertools import cycle
from typing import Iterator

from aiohttp import web

from .faults import Ending, Fault
from .state import State

PIECE_BYTES = 1 << 18
CHUNK_SIZES = (1, 7, 100, 4093, PIECE_BYTES)


@dataclass
class Answer:
    status: int
    body: bytes
    headers: dict[str, str] = field(default_factory=dict)


def pieces(body: bytes, sizes: tuple[int, ...]) -> Iterator[bytes]:
    offset = 0
    for size in cycle(sizes):
        if offset >= len(body):
            return
        yield body[offset:offset + size]
        offset += size


async def reset_transport(transport: asyncio.WriteTransport) -> None:
    """Send what was written, then a TCP reset."""
    while not transport.is_closing() and transport.get_write_buffer_size():
        await asyncio.sleep(0.005)
    if not transport.is_closing():
        transport.get_extra_info("socket").setsockopt(
            socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        transport.abort()


async def end_connection(http: web.BaseRequest, ending: Ending) -> None:
    transport = http.transport
    if transport is None:
        return
    if ending == "stall":
        await asyncio.Event().wait()
    elif ending == "reset":
        await reset_transport(transport)
    else:
        transport.close()


async def send_raw(http: web.BaseRequest, answer: Answer, body: bytes) -> None:
    lines = [f"HTTP/1.1 {answer.status} {responses.get(answer.status, '')}",
             *(f"{name}: {value}" for name, value in answer.headers.items()), "", ""]
    await http.writer.write("\r\n".join(lines).encode())
    for piece in pieces(body, (PIECE_BYTES,)):
        await http.writer.write(piece)


async def deliver(state: State, http: web.BaseRequest, answer: Answer,
                  fault: Fault) -> web.StreamResponse:
    answer.headers = {"Content-Type": "application/json",
                      "Date": formatdate(state.now(), usegmt=True),
                      **answer.headers, **fault.headers}
    body = b"" if http.method == "HEAD" else answer.body
    if fault.ending or state.settings.close_delimited:
        if state.settings.close_delimited:
            answer.headers["Connection"] = "close"
        else:
            answer.headers["Content-Length"] = str(len(answer.body))
        share = fault.after if fault.ending else 1.0
        if share is not None:
            count = int(len(body) * share) if isinstance(share, float) else share
            await send_raw(http, answer, body[:count])
        await end_connection(http, fault.ending or "close")
        return web.Response()  # aiohttp finds the connection closed and drops this

    response = web.StreamResponse(status=answer.status, headers=answer.headers)
    if fault.early or answer.headers.get("Connection") == "close":
        response.force_close()
    chunked = state.switches.chunked and bool(body)
    if chunked:
        response.enable_chunked_encoding()
    else:
        response.content_length = len(answer.body)
    await response.prepare(http)
    for piece in pieces(body, CHUNK_SIZES if chunked else (PIECE_BYTES,)):
        await response.write(piece)
    await response.write_eof()
    return response
