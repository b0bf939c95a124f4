"""Just enough Ethernet, IPv4, UDP and TCP to answer a guest and to spoil its traffic."""

import struct
from dataclasses import dataclass

IPV4, ARP = b"\x08\x00", b"\x08\x06"
TCP, UDP = 6, 17
RESET, ACK = 0x04, 0x10
ETHERNET_HEADER = 14


def checksum(data: bytes) -> bytes:
    remainder = int.from_bytes(data + bytes(len(data) % 2), "big") % 0xFFFF
    return (-remainder % 0xFFFF).to_bytes(2, "big")


@dataclass(frozen=True)
class Packet:
    """An IPv4 packet in its frame. `body` starts at the UDP or TCP header."""

    to_mac: bytes
    from_mac: bytes
    source: bytes
    destination: bytes
    protocol: int
    body: bytes

    @staticmethod
    def parse(frame: bytes) -> "Packet | None":
        if frame[12:14] != IPV4:
            return None
        ip = frame[ETHERNET_HEADER:]
        body = ip[(ip[0] & 15) * 4:int.from_bytes(ip[2:4], "big")]
        return Packet(frame[:6], frame[6:12], ip[12:16], ip[16:20], ip[9], body)

    @property
    def port(self) -> int:
        return int.from_bytes(self.body[2:4], "big")

    @property
    def payload(self) -> bytes:
        return self.body[(self.body[12] >> 4) * 4 if self.protocol == TCP else 8:]

    def frame(self) -> bytes:
        start = struct.pack(">BxH4xBB", 0x45, 20 + len(self.body), 64, self.protocol)
        addresses = self.source + self.destination
        return b"".join((self.to_mac, self.from_mac, IPV4, start, checksum(start + addresses),
                         addresses, self.body))

    def udp_reply(self, mac: bytes, source: bytes, destination: bytes, payload: bytes) -> "Packet":
        """An answer, with no checksum, which UDP allows."""
        header = self.body[2:4] + self.body[:2] + struct.pack(">H2x", 8 + len(payload))
        return Packet(self.from_mac, mac, source, destination, UDP, header + payload)

    def as_reset(self) -> "Packet":
        """The segment that a peer would have sent in this one's place, had it crashed."""
        start = self.body[:12] + struct.pack(">BB2x", 5 << 4, RESET | ACK)
        covered = self.source + self.destination + struct.pack(">HH", TCP, 20) + start
        body = start + checksum(covered) + bytes(2)
        return Packet(self.to_mac, self.from_mac, self.source, self.destination, TCP, body)
