"""A directory and the processes that live in it."""

import asyncio
import marshal
import os
import re
import shutil
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Mapping

from . import files, isolation
from .descriptors import Outlet, Sink, ready

PATH = "/usr/local/bin:/usr/bin:/bin"
WELL_KNOWN_PATHS = re.compile(r"(?<![\w./])/tmp/(?:input|artifacts|bootstrap\.sh)\b")


def find_program(name: str) -> str | None:
    return shutil.which(name, path=PATH)


def packet_pair() -> tuple[socket.socket, socket.socket]:
    return socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)


async def exit_code(channel: socket.socket) -> int:
    await ready(channel.fileno())
    with suppress(ConnectionError):
        if code := channel.recv(16):
            return int(code)
    raise OSError("The sandbox stopped")


class Sandbox:
    """Files last until destroy, processes until stop. The first command starts the agent."""

    def __init__(self, scratch: Path, isolated: bool) -> None:
        self.root = Path(tempfile.mkdtemp(dir=scratch)).resolve()
        self.isolated = isolated
        self.group = 0  # the one group id that exists inside
        self._agent: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._destroyed = False
        isolation.furnish(self.root)

    def path(self, name: str) -> str:
        """How the sandbox's own processes name a file under its root."""
        return f"/{name}" if self.isolated else str(self.root / name)

    def localise(self, source: str) -> str:
        """Without a private /tmp, point the service's well-known paths at the scratch one."""
        if self.isolated:
            return source
        return WELL_KNOWN_PATHS.sub(lambda match: self.path(match[0][1:]), source)

    def write(self, directory: str, contents: Mapping[str, bytes]) -> None:
        for name, content in contents.items():
            path = files.inside(self.root, f"{directory}/{name}")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)
            path.write_bytes(content)

    def read(self, name: str) -> bytes | None:
        path = files.inside(self.root, name)
        return path.read_bytes() if path.is_file() else None

    def artifacts(self) -> dict[str, bytes]:
        return files.regular_files(files.inside(self.root, "tmp/artifacts"))

    def size(self) -> int:
        return files.tree_size(self.root)

    async def copy_from(self, source: "Sandbox") -> None:
        """End every process, and take another sandbox's files in place of these."""
        await self.stop()
        await asyncio.to_thread(files.replace_tree, self.root, source.root)

    def start(self) -> socket.socket:
        if self._destroyed:
            raise OSError("The sandbox is gone")
        if self._agent is None:
            ours, theirs = packet_pair()
            with theirs:
                self._agent = subprocess.Popen(
                    isolation.agent_command(self.root, self.isolated, self.group),
                    stdin=theirs.fileno(), stdout=subprocess.DEVNULL, env={"PATH": PATH},
                    start_new_session=True), ours
        return self._agent[1]

    def launch(self, argv: list[str], env: Mapping[str, str], cwd: str,
               outputs: list[int]) -> socket.socket:
        """Start a command, on a terminal if there are no outputs, and give its channel."""
        home, tmp = self.path("root"), self.path("tmp")
        base = {"PATH": f"{PATH}:{self.path('opt/bin')}", "HOME": home, "LANG": "C.UTF-8",
                "USER": "root"}
        if not self.isolated:
            base |= {"TMPDIR": tmp, "TMUX_TMPDIR": tmp}
        ours, theirs = packet_pair()
        with theirs, open(os.memfd_create("request"), "wb") as request:
            request.write(marshal.dumps((
                [os.fsencode(word) for word in (find_program(argv[0]) or argv[0], *argv[1:])],
                {os.fsencode(k): os.fsencode(v) for k, v in {**base, **env}.items()},
                self.path(cwd))))
            request.flush()
            socket.send_fds(self.start(), [b"!"], [theirs.fileno(), request.fileno(), *outputs])
        return ours

    async def run(self, script: str, env: Mapping[str, str], cwd: str, stdout: Sink,
                  stderr: Sink | None = None) -> int:
        """Run shell text to its end, or kill it if cancelled.

        With no `stderr` this is a log: both streams go to `stdout`, and so does what background
        processes write later. Otherwise their late output is dropped.
        """
        outlets = [Outlet(sink) for sink in (stdout, stderr) if sink]
        try:
            channel = self.launch(["bash", "-c", self.localise(script), "bash"], env, cwd,
                                  [outlets[0].writer, outlets[-1].writer])
        finally:
            for outlet in outlets:
                os.close(outlet.writer)
        try:
            return await exit_code(channel)
        except asyncio.CancelledError:
            with suppress(OSError):
                channel.send(b"!")
            raise
        finally:
            channel.close()
            for outlet in outlets:
                outlet.drain()
                if stderr:
                    outlet.sink = len

    async def stop(self) -> None:
        if agent := self._agent:
            process, control = agent
            control.close()
            await asyncio.to_thread(process.wait)
            if self._agent is agent:
                self._agent = None

    async def destroy(self) -> None:
        self._destroyed = True
        await self.stop()
        await asyncio.to_thread(files.remove_tree, self.root)
