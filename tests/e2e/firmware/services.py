"""DHCP, DNS and SNTP, as functions from a request's payload to its answer."""

import struct
import time
from dataclasses import dataclass, field
from socket import inet_aton

# QEMU's user network, which answers ARP for the router and the service.
GUEST, ROUTER, SERVICE = (inet_aton(f"10.0.2.{host}") for host in (15, 2, 100))
HOST, TIME_SERVER = "api.unsandbox.test", "time.test"

DHCP_PORT, DNS_PORT, SNTP_PORT = 67, 53, 123
DHCP_OPTIONS_AT, DHCP_DISCOVER, DHCP_OFFER, DHCP_ACK = 240, 1, 2, 5
SECONDS_FROM_1900_TO_1970 = 2_208_988_800


@dataclass
class Services:
    names: dict[str, bytes] = field(default_factory=lambda: {HOST: SERVICE, TIME_SERVER: ROUTER})
    clock_offset: float = 0
    silent_ports: set[int] = field(default_factory=set)
    ports_asked: list[int] = field(default_factory=list)
    names_asked: list[str] = field(default_factory=list)

    def answer(self, port: int, request: bytes) -> bytes | None:
        self.ports_asked.append(port)
        serve = {DHCP_PORT: self._lease, DNS_PORT: self._resolve, SNTP_PORT: self._tell_time}
        return serve[port](request) if port in serve and port not in self.silent_ports else None

    def _lease(self, request: bytes) -> bytes:
        discovering = request[DHCP_OPTIONS_AT:].startswith(bytes([53, 1, DHCP_DISCOVER]))
        options = {
            53: bytes([DHCP_OFFER if discovering else DHCP_ACK]),
            54: ROUTER,  # the server
            51: struct.pack(">I", 86400),  # the lease's length
            1: inet_aton("255.255.255.0"),
            3: ROUTER,  # the gateway
            6: ROUTER,  # the resolver
        }
        listed = b"".join(bytes([code, len(value)]) + value for code, value in options.items())
        return b"\x02" + request[1:16] + GUEST + request[20:DHCP_OPTIONS_AT] + listed + b"\xff"

    def _resolve(self, request: bytes) -> bytes:
        question, labels, at = request[12:], [], 0
        while size := question[at]:
            labels.append(question[at + 1:at + 1 + size].decode())
            at += 1 + size
        name = ".".join(labels)
        self.names_asked.append(name)
        if name not in self.names:
            return request[:2] + struct.pack(">HHH4x", 0x8183, 1, 0) + question
        record = struct.pack(">HHHIH", 0xC00C, 1, 1, 300, 4) + self.names[name]
        return request[:2] + struct.pack(">HHH4x", 0x8180, 1, 1) + question + record

    def _tell_time(self, request: bytes) -> bytes:
        seconds = time.time() + self.clock_offset + SECONDS_FROM_1900_TO_1970
        now = struct.pack(">Q", int(seconds * 2**32) % 2**64)
        return struct.pack(">BB14x", 4 << 3 | 4, 1) + now + request[40:48] + now + now
