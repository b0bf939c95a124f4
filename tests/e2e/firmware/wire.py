"""The cable between a guest and QEMU's user network.

The guest's UDP ends here, at the test's own DHCP, DNS and SNTP. Only ARP, and TCP to the service's
address, go on; and the user network is restricted to one forward, to a port of 127.0.0.1.
"""

import select
import socket
import threading
from contextlib import suppress
from typing import Callable

from .packets import ARP, TCP, UDP, Packet
from .services import DHCP_PORT, ROUTER, SERVICE, Services

ROUTER_MAC = b"\x52\x55" + ROUTER
EVERYONE = b"\xff" * 4

# Gives what arrives in a packet's place, or None to lose it.
Tamper = Callable[[Packet], Packet | None]


def untouched(packet: Packet) -> Packet:
    return packet


class Wire:
    def __init__(self, services: Services) -> None:
        self.services = services
        self.tamper_up: Tamper = untouched
        self.tamper_down: Tamper = untouched
        self.bytes_up = self.bytes_down = 0  # of IP packets, headers included
        self.strays: list[Packet] = []  # TCP for any address but the service's
        self._guest, self.guest_end = socket.socketpair(type=socket.SOCK_DGRAM)
        self._network, self.network_end = socket.socketpair(type=socket.SOCK_DGRAM)
        self._closing, self._close = socket.socketpair()
        self._thread = threading.Thread(target=self._carry, daemon=True)
        self._thread.start()

    def network_arguments(self, port: int) -> list[str]:
        """For QEMU: the far end, where port 443 of the service leads to a loopback port."""
        forward = f"tcp:{socket.inet_ntoa(SERVICE)}:443-cmd:socat - TCP:127.0.0.1:{port},,nodelay"
        netdevs = [f"socket,id=far,fd={self.network_end.fileno()}",
                   f"user,id=user,restrict=on,ipv6=off,guestfwd={forward}",
                   "hubport,id=hub-far,hubid=1,netdev=far",
                   "hubport,id=hub-user,hubid=1,netdev=user"]
        return [word for netdev in netdevs for word in ("-netdev", netdev)]

    def close(self) -> None:
        self._close.close()
        self._thread.join()
        for end in (self._guest, self.guest_end, self._network, self.network_end, self._closing):
            end.close()

    def _carry(self) -> None:
        handlers = {self._guest: self._from_guest, self._network: self._from_network}
        while self._closing not in (ready := select.select([*handlers, self._closing], [], [])[0]):
            for end in ready:
                # Like a switch, it loses what a full port cannot take.
                with suppress(BlockingIOError):
                    handlers[end](end.recv(2048))

    def _from_guest(self, frame: bytes) -> None:
        if frame[12:14] == ARP:
            self._network.send(frame, socket.MSG_DONTWAIT)
        elif sent := Packet.parse(frame):
            self.bytes_up += 20 + len(sent.body)
            if packet := self.tamper_up(sent):
                self._route(packet)

    def _route(self, packet: Packet) -> None:
        if packet.protocol == UDP:
            if answer := self.services.answer(packet.port, packet.payload):
                to = EVERYONE if packet.port == DHCP_PORT else packet.source
                self._deliver(packet.udp_reply(ROUTER_MAC, ROUTER, to, answer))
        elif (packet.protocol, packet.destination) == (TCP, SERVICE):
            self._network.send(packet.frame(), socket.MSG_DONTWAIT)
        else:
            self.strays.append(packet)

    def _from_network(self, frame: bytes) -> None:
        if packet := Packet.parse(frame):
            self._deliver(packet)
        else:
            self._guest.send(frame, socket.MSG_DONTWAIT)

    def _deliver(self, sent: Packet) -> None:
        if packet := self.tamper_down(sent):
            self.bytes_down += 20 + len(packet.body)
            self._guest.send(packet.frame(), socket.MSG_DONTWAIT)
