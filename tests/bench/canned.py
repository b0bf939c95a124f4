"""A TLS server that gives one ready-made reply to any request, at next to no cost of its own."""

import json
import re
import socket
import ssl
import threading
from contextlib import contextmanager, suppress
from typing import Iterator

from standin import Endpoint
from standin.pki import Leaf

PIECE_BYTES = 1 << 20


def result(stdout: str = "", ascii_only: bool = False, **more: object) -> bytes:
    fields = {"success": True, "stdout": stdout, "stderr": "", "exit_code": 0, **more}
    return json.dumps(fields, ensure_ascii=ascii_only).encode()


class CannedServer:
    def __init__(self, leaf: Leaf, listener: socket.socket) -> None:
        self.endpoint = Endpoint(listener.getsockname()[1], leaf.ca_file)
        self.last_body = b""
        self._context = leaf.server_context()
        self._listener = listener
        self.answer(result())

    def answer(self, body: bytes, chunk_bytes: int | None = None) -> None:
        framing = b"Content-Length: %d" % len(body)
        if chunk_bytes:
            chunks = (body[at:at + chunk_bytes] for at in range(0, len(body), chunk_bytes))
            framing = b"Transfer-Encoding: chunked"
            body = b"".join(b"%x\r\n%s\r\n" % (len(each), each) for each in chunks) + b"0\r\n\r\n"
        self._reply = (b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n%s\r\n\r\n%s"
                       % (framing, body))

    def serve(self) -> None:
        with suppress(OSError):
            while True:
                link, _ = self._listener.accept()
                link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                with suppress(OSError), self._context.wrap_socket(link, server_side=True) as secure:
                    self._talk(secure)

    def _talk(self, link: ssl.SSLSocket) -> None:
        with link.makefile("rb", PIECE_BYTES) as stream:
            while head := b"".join(iter(lambda: stream.readline().rstrip(b"\r\n"), b"")):
                length = re.search(rb"(?i)content-length: (\d+)", head)
                self.last_body = stream.read(int(length[1]) if length else 0)
                link.sendall(self._reply)


@contextmanager
def canned_server(leaf: Leaf) -> Iterator[CannedServer]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = CannedServer(leaf, listener)
        thread = threading.Thread(target=server.serve)
        thread.start()
        try:
            yield server
        finally:
            listener.shutdown(socket.SHUT_RDWR)
            thread.join()
