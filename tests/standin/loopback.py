"""Servers on the loopback addresses, and a thread to run them in."""

import asyncio
import errno
import socket
import threading
from typing import Any, Coroutine, TypeVar

T = TypeVar("T")
BACKLOG = 512


def has_ipv6() -> bool:
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


def _bind_both() -> list[socket.socket]:
    while True:
        ipv4 = socket.create_server(("127.0.0.1", 0), backlog=BACKLOG)
        if not has_ipv6():
            return [ipv4]
        try:
            address = ("::1", ipv4.getsockname()[1])
            return [ipv4, socket.create_server(address, family=socket.AF_INET6, backlog=BACKLOG)]
        except OSError as error:
            ipv4.close()
            if error.errno != errno.EADDRINUSE:
                raise


def bind() -> list[socket.socket]:
    """Listen on one free port of 127.0.0.1 and, where the machine has it, of ::1."""
    listeners = _bind_both()
    for listener in listeners:
        # Accepted sockets inherit this; asyncio sets it only on sockets that it made itself.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listeners


class Background:
    """An event loop in a thread of its own."""

    def __init__(self) -> None:
        self.loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self._thread.start()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self.loop).result()

    def stop(self) -> None:
        self.run(self._cancel_tasks())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join()
        self.loop.close()

    async def _cancel_tasks(self) -> None:
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
