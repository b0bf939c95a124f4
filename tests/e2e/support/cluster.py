"""Run a command beside a name server like a cluster's, in a network namespace of its own.

NAME has a dead address and then a live one, and fails with any suffix from the search list.
"""

import socket
import struct
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from socketserver import BaseRequestHandler, UDPServer
from threading import Thread

NAME = b"\x03api\x04test\x00"
DEAD, LIVE = "127.0.0.2", "127.0.0.3"
HEADER_SIZE, TYPE_A, SERVER_FAILURE, NO_SUCH_NAME = 12, b"\x00\x01", 2, 3


class NameServer(BaseRequestHandler):
    def handle(self) -> None:
        query, server = self.request
        question = query[HEADER_SIZE:query.index(0, HEADER_SIZE) + 5]
        addresses = [DEAD, LIVE] if question.startswith(NAME + TYPE_A) else []
        failure = SERVER_FAILURE if question.startswith(NAME[:-1]) else NO_SUCH_NAME
        flags = 0x8180 | (0 if question.startswith(NAME) else failure)
        answers = b"".join(struct.pack("!3HIH", 0xc000 | HEADER_SIZE, 1, 1, 60, 4)
                           + socket.inet_aton(address) for address in addresses)
        server.sendto(query[:2] + struct.pack("!5H", flags, 1, len(addresses), 0, 0) + question
                      + answers, self.client_address)


class Api(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.wfile.write(b'HTTP/1.1 200 OK\r\n\r\n{"jobs":[]}')


if __name__ == "__main__":
    for service in (UDPServer(("127.0.0.1", 53), NameServer), HTTPServer((LIVE, 80), Api)):
        Thread(target=service.serve_forever, daemon=True).start()
    sys.exit(subprocess.call(sys.argv[1:]))
