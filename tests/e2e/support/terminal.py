"""A pseudo-terminal with a program on it."""

import fcntl
import os
import re
import select
import subprocess
import termios
import time
from contextlib import suppress
from typing import Any, Callable

TIMEOUT_SECONDS = 30


class Terminal:
    def __init__(self, rows: int, cols: int,
                 start: Callable[[dict[str, Any]], "subprocess.Popen[bytes]"]) -> None:
        """`start` is given the Popen options that attach a program."""
        self._master, self._slave = os.openpty()
        os.set_blocking(self._master, False)
        self.resize(rows, cols)
        self.initial_modes = self.modes()
        self.output = bytearray()  # all that the program has shown so far
        self._matched = 0
        self.process = start({
            **dict.fromkeys(("stdin", "stdout", "stderr"), self._slave),
            "preexec_fn": lambda: fcntl.ioctl(self._slave, termios.TIOCSCTTY, 0)})

    def modes(self) -> list[Any]:
        return termios.tcgetattr(self._slave)

    def resize(self, rows: int, cols: int) -> None:
        termios.tcsetwinsize(self._master, (rows, cols))

    def send(self, keys: str | bytes, timeout: float = TIMEOUT_SECONDS) -> None:
        """Type, reading meanwhile, so that a large paste cannot deadlock on its echo."""
        rest = memoryview(keys.encode() if isinstance(keys, str) else keys)
        deadline = time.monotonic() + timeout
        while rest:
            self._pump(deadline, "room to type", [self._master])
            with suppress(BlockingIOError):
                rest = rest[os.write(self._master, rest):]

    def expect(self, pattern: str | bytes, timeout: float = TIMEOUT_SECONDS) -> re.Match[bytes]:
        """Wait for a regular expression to match, after the previous match."""
        regex = re.compile(pattern.encode() if isinstance(pattern, str) else pattern)
        deadline = time.monotonic() + timeout
        while not (match := regex.search(bytes(self.output), self._matched)):
            self._pump(deadline, repr(pattern), [])
        self._matched = match.end()
        return match

    def wait(self, timeout: float = TIMEOUT_SECONDS) -> int:
        """Wait for the program's exit status, and read the rest of its output."""
        deadline = time.monotonic() + timeout
        while self.process.poll() is None:
            self._pump(deadline, "the program to end", [])
        self._read()
        return self.process.returncode

    def close(self) -> None:
        """Hang up, as when a terminal's window is closed."""
        if self._master >= 0:
            os.close(self._master)
            os.close(self._slave)
            self._master = -1

    def _pump(self, deadline: float, wanted: str, writers: list[int]) -> None:
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited for {wanted}; the terminal shows {self.output[-2000:]!r}")
        select.select([self._master], writers, [], 0.01)
        self._read()

    def _read(self) -> None:
        with suppress(BlockingIOError):
            for _ in range(256):
                self.output += os.read(self._master, 65536)
