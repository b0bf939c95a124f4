"""One board in QEMU: provisioned, booted, and read through its console."""

import os
import re
import select
import shlex
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Mapping

from standin import Endpoint
from standin.accounts import Account

from .services import HOST, TIME_SERVER, Services
from .wire import Wire

ROOT = Path(__file__).resolve().parents[3]
BUILT = Path(os.environ.get("UN_BOARDS_DIR", ROOT / "build/boards"))
BOARDS = sorted(path.parent.name for path in ROOT.glob("boards/*/board.mk"))
MEASURED_BOARD = "lm3s6965evb"
PATIENCE_SECONDS = 180


def board_variables(board: str) -> dict[str, str]:
    words = shlex.split((BUILT / board / "board.env").read_text())
    return {name: value for name, _, value in (word.partition("=") for word in words)}


def provision(board: str, output: Path, ca_file: Path | None,
              env: Mapping[str, str]) -> "subprocess.CompletedProcess[str]":
    command = [ROOT / "boards/provision.sh", BUILT / board, output, *filter(None, [ca_file])]
    usual = {"PATH": os.environ["PATH"], "DEVICE_HOST": HOST, "DEVICE_TIME_SERVER": TIME_SERVER}
    return subprocess.run(command, env={**usual, **env}, capture_output=True, text=True)


class Guest:
    """The guest's clock counts a nanosecond an instruction, and real time only while it sleeps.

    With `hurry` it skips the sleeping, which suits only a guest that waits for nothing. With no
    `account` it has no settings.
    """

    def __init__(self, board: str, image: str, server: Endpoint, account: Account | None,
                 services: Services | None = None, entropy: bool = True,
                 hurry: bool = False) -> None:
        variables = board_variables(board)
        self._scratch = tempfile.TemporaryDirectory(prefix="guest-")
        self._errors = Path(self._scratch.name, "errors")
        self._unread = self._seen = b""
        self.wire = Wire(services or Services())
        command = [*variables["QEMU"].split(), *variables["QEMU_ENTROPY"].split() * entropy,
                   "-display", "none", "-monitor", "none", "-serial", "stdio",
                   "-icount", f"shift=0,sleep={'off' if hurry else 'on'}",
                   "-kernel", str(BUILT / board / f"{image}.elf"),
                   "-netdev", f"socket,id=wire,fd={self.wire.guest_end.fileno()}",
                   *self.wire.network_arguments(server.port)]
        if account:
            page = Path(self._scratch.name, "settings.hex")
            made = provision(board, page, server.ca_file, account.env)
            if made.returncode:
                raise RuntimeError(made.stderr)
            command += ["-device", f"loader,file={page}"]
        with self._errors.open("wb") as errors:
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, bufsize=0,
                pass_fds=[self.wire.guest_end.fileno(), self.wire.network_end.fileno()])

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()
        self.wire.close()
        self._scratch.cleanup()

    def type(self, data: bytes) -> None:
        assert self._process.stdin
        self._process.stdin.write(data)

    def read(self, pattern: bytes) -> re.Match[bytes]:
        """Wait until what is unread on the console starts with a pattern, and take that."""
        assert self._process.stdout
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := re.match(pattern, self._unread, re.DOTALL)):
            left = max(0, deadline - time.monotonic())
            ready = select.select([self._process.stdout], [], [], left)[0]
            if not ready or not (data := self._process.stdout.read(4096)):
                raise RuntimeError(f"no {pattern!r} in {self._seen!r}\n{self._errors.read_text()}")
            self._unread += data
            self._seen += data
        self._unread = self._unread[found.end():]
        return found

    def line(self) -> str:
        return self.read(rb"(.*?)\r\n")[1].decode(errors="replace")

    def finish(self) -> tuple[int, list[str]]:
        """Wait for the program to stop. Gives its status and its lines, and sets `peak_stack`."""
        found = self.read(rb"(.*?)stopped: status (\d+), peak stack (\d+) bytes\r\n")
        self.peak_stack = int(found[3])
        return int(found[2]), found[1].decode(errors="replace").splitlines()
