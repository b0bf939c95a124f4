"""Runs commands in turn, and reports figures against their targets."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Sequence

from standin import Endpoint, Standin

BUILD = Path(os.environ.get("BUILD", "build")).resolve()
SYSTEM_BUNDLE = Path("/etc/ssl/certs/ca-certificates.crt")
MIB = 1 << 20
RESIDENT_LIMIT_KIB = 1024

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    wall_ms: float
    cpu_ms: float
    peak_kib: int


class Bench:
    def __init__(self, standin: Standin, directory: Path) -> None:
        self.standin = standin
        self.directory = directory  # the commands' HOME and working directory
        self.missed: list[str] = []
        self.bundle = self.write(
            "bundle.pem", SYSTEM_BUNDLE.read_bytes() + standin.pki.ca_file().read_bytes())

    def write(self, name: str, content: bytes) -> Path:
        path = self.directory / name
        path.write_bytes(content)
        return path

    def aimed_at(self, server: Endpoint, *command: str | Path) -> Command:
        """Any command, with the variables that point `un` at the server."""
        return [*(f"{name}={value}" for name, value in server.env.items()), *command]

    def un(self, server: Endpoint, *arguments: str | Path) -> Command:
        return self.aimed_at(server, BUILD / "un", "--cacert", self.bundle, *arguments)

    def curl(self, server: Endpoint, path: str, *arguments: str | Path) -> Command:
        return ["curl", "-sSf", "--cacert", self.bundle, "-H", "Expect:", *arguments,
                server.url + path]

    def run(self, command: Command, output: str | Path = os.devnull, what: str = "time") -> Cost:
        """Leading NAME=VALUE words are variables, as in a shell. The command must succeed."""
        environment = {**self.standin.env, "HOME": str(self.directory), "PATH": os.defpath}
        words = [str(word) for word in command]
        while "=" in words[0]:
            name, _, value = words.pop(0).partition("=")
            environment[name] = value
        done = subprocess.run([str(BUILD / "measure"), what, str(output), *words],
                              env=environment, cwd=self.directory, stdin=subprocess.DEVNULL,
                              capture_output=True)
        if done.returncode != 0:
            raise RuntimeError(f"{words[:8]} gave {done.returncode}: {done.stderr!r}")
        wall_us, cpu_us, peak_kib = map(int, done.stdout.split())
        return Cost(wall_us / 1000, cpu_us / 1000, peak_kib)

    def output(self, command: Command) -> bytes:
        self.run(command, self.directory / "output")
        return (self.directory / "output").read_bytes()

    def measure(self, *commands: Command, rounds: int = 7) -> list[Cost]:
        """One run for memory, then the median times. Commands take turns, to share any noise."""
        peaks = [self.run(command, what="memory").peak_kib for command in commands]
        table = [[self.run(command) for command in commands] for _ in range(rounds)]
        return [Cost(median(cost.wall_ms for cost in costs), median(cost.cpu_ms for cost in costs),
                     peak) for peak, costs in zip(peaks, zip(*table))]

    def report(self, work: str, value: float, unit: str, at_most: float | None = None,
               note: str = "") -> None:
        target = "" if at_most is None else f"at most {at_most:.4g}"
        if at_most is not None and value > at_most:
            self.missed.append(work)
            target += " MISSED"
        print(f"  {work:<44}{value:>8.4g} {unit:<16}{target:<22}{note}".rstrip(), flush=True)

    def compare_cpu(self, work: str, un: Command, curl: Command,
                    at_most: float | None = None) -> None:
        """Report the ratio of CPU times, and hold `un` to its limit of resident memory."""
        ours, theirs = self.measure(un, curl)
        self.report(work, round(ours.cpu_ms / theirs.cpu_ms, 2), "x curl's CPU", at_most,
                    f"{ours.cpu_ms:.0f} ms and {ours.peak_kib} KiB; "
                    f"curl {theirs.cpu_ms:.0f} ms and {theirs.peak_kib} KiB")
        if ours.peak_kib > RESIDENT_LIMIT_KIB:
            self.report(f"{work}, resident", ours.peak_kib, "KiB", RESIDENT_LIMIT_KIB)
