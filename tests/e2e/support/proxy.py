"""An HTTP CONNECT proxy. It resolves no name, and reaches only the ports that it was given."""

import asyncio
import base64
import http.client
import io
from urllib.parse import quote

from standin import Endpoint

from .relay import tunnel
from .tcp_server import TcpServer


class ConnectProxy(TcpServer):
    def __init__(self, user: str | None = None, password: str = "") -> None:
        self.targets: list[str] = []  # the HOST:PORT of every request, refused ones too
        self.heads: list[bytes] = []
        self._ports: dict[str, int] = {}
        token = base64.b64encode(f"{user}:{password}".encode()).decode()
        self._authorization = None if user is None else f"Basic {token}"
        super().__init__()
        login = "" if user is None else f"{quote(user, safe='')}:{quote(password, safe='')}@"
        self.url = f"http://{login}localhost:{self.port}"

    def allow(self, endpoint: Endpoint, target: str | None = None) -> None:
        """Lead requests for a HOST:PORT, by default the endpoint's own, to that endpoint."""
        self._ports[target or f"localhost:{endpoint.port}"] = endpoint.port

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        head = await reader.readuntil(b"\r\n\r\n")
        line, _, rest = head.partition(b"\r\n")
        method, target, _ = line.decode().split(" ")
        self.heads.append(head)
        self.targets.append(target)
        authorization = http.client.parse_headers(io.BytesIO(rest))["Proxy-Authorization"]
        if method != "CONNECT":
            refusal = "405 Method Not Allowed"
        elif self._authorization and authorization != self._authorization:
            refusal = '407 Proxy Authentication Required\r\nProxy-Authenticate: Basic realm="test"'
        elif target not in self._ports:
            refusal = "403 Forbidden"
        else:
            writer.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            return await tunnel((reader, writer), self._ports[target])
        writer.write(f"HTTP/1.1 {refusal}\r\nContent-Length: 0\r\n\r\n".encode())
