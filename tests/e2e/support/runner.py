"""Run the program under test in a clean environment."""

import json
import os
import shlex
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Mapping

from .terminal import Terminal

REPOSITORY = Path(__file__).resolve().parents[3]
TIMEOUT_SECONDS = 60
Argument = str | bytes | int | Path
Overrides = Mapping[str, str | Path | None]


@dataclass(frozen=True)
class Result:
    code: int
    stdout: bytes
    stderr: bytes

    @property
    def out(self) -> str:
        return self.stdout.decode()

    @property
    def err(self) -> str:
        return self.stderr.decode()

    @property
    def json(self) -> Any:
        return json.loads(self.stdout)


class Un:
    """$UN_BINARY, behind the words of $UN_RUNNER, with a scratch HOME and working directory."""

    def __init__(self, env: Mapping[str, str], scratch: Path) -> None:
        self.binary = Path(os.environ.get("UN_BINARY") or REPOSITORY / "build/un").resolve()
        self.command = [*shlex.split(os.environ.get("UN_RUNNER", "")), str(self.binary)]
        self.home, self.cwd = scratch / "home", scratch / "cwd"
        self.home.mkdir()
        self.cwd.mkdir()
        # What sanitizers and coverage need to do their work is all that comes from outside.
        tooling = {name: value for name, value in os.environ.items()
                   if name.endswith("SAN_OPTIONS") or name.startswith(("GCOV_", "LLVM_PROFILE"))}
        self.env = {"PATH": "/usr/bin:/bin", "HOME": str(self.home), **tooling, **env}
        self._processes: list[subprocess.Popen[bytes]] = []
        self._terminals: list[Terminal] = []

    def environment(self, overrides: Overrides = {}) -> dict[str, str]:
        """The clean environment with overrides, of which None removes a variable."""
        merged: dict[str, str | Path | None] = {**self.env, **overrides}
        for name in ("UNSANDBOX_API_URL", "UNSANDBOX_PORTAL_URL"):
            assert merged.get(name), f"without {name}, the test would reach the live service"
        return {name: str(value) for name, value in merged.items() if value is not None}

    def write(self, name: str, content: str | bytes) -> Path:
        """Put a file in the working directory."""
        path = self.cwd / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def start(self, *arguments: Argument, env: Overrides = {},
              **options: Any) -> "subprocess.Popen[bytes]":
        """Start it with three pipes, or as Popen's options say. It is killed after the test."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        words = [str(word) if isinstance(word, int) else os.fsdecode(word) for word in arguments]
        settings: dict[str, Any] = {**pipes, "cwd": self.cwd, "start_new_session": True, **options}
        process: subprocess.Popen[bytes] = subprocess.Popen(
            [*self.command, *words], env=self.environment(env), **settings)
        self._processes.append(process)
        return process

    def finish(self, process: "subprocess.Popen[bytes]", stdin: bytes | None = None,
               timeout: float = TIMEOUT_SECONDS) -> Result:
        stdout, stderr = process.communicate(stdin, timeout)
        return Result(process.returncode, stdout or b"", stderr or b"")

    def run(self, *arguments: Argument, env: Overrides = {},
            stdin: str | bytes | int | IO[bytes] = subprocess.DEVNULL,
            timeout: float = TIMEOUT_SECONDS, **options: Any) -> Result:
        data = stdin.encode() if isinstance(stdin, str) else stdin
        if isinstance(data, bytes):
            return self.finish(self.start(*arguments, env=env, **options), data, timeout)
        return self.finish(self.start(*arguments, env=env, stdin=data, **options), None, timeout)

    __call__ = run

    def pty(self, *arguments: Argument, env: Overrides = {}, rows: int = 24, cols: int = 80,
            **options: Any) -> Terminal:
        """Start it on a controlling terminal. stdin=, stdout= or stderr= takes a stream off it."""
        terminal = Terminal(rows, cols, lambda attached: self.start(
            *arguments, env={"TERM": "xterm", **env}, **{**attached, **options}))
        self._terminals.append(terminal)
        return terminal

    def close(self) -> None:
        for process in self._processes:
            process.kill()
            process.wait()
            for stream in filter(None, (process.stdin, process.stdout, process.stderr)):
                with suppress(BrokenPipeError):
                    stream.close()
        for terminal in self._terminals:
            terminal.close()
