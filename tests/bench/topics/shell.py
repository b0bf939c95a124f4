"""Live shells: the commands API on an open shell, and whole runs of `un session -c`"""

import random
import subprocess
from contextlib import closing
from statistics import median

from standin import Endpoint
from support.client import Client
from support.relay import Relay

from ..harness import BUILD, MIB, RESIDENT_LIMIT_KIB, Bench

SIZE = 64 * MIB
ROUND_TRIP_MS = 50


def timed(bench: Bench, server: Endpoint, service: str, rounds: int, *words: object) -> float:
    """The median of shell_timer's rounds, in milliseconds."""
    command = bench.aimed_at(server, BUILD / "shell_timer", service, *map(str, (rounds, *words)))
    return median(map(int, bench.output(command).split())) / 1000


def report_rate(bench: Bench, work: str, size: int, ms: float, at_least: float,
                note: str = "") -> None:
    """The harness holds figures to a maximum, so the target is stated as a time."""
    bench.report(work, round(ms), "ms", round(size / at_least / 1000),
                 f"{size / ms / 1000:.1f} MB/s, of at least {at_least:g}{note}")


def stream(bench: Bench, work: str, command: str, stdin: str) -> None:
    """From the start of `un` to its exit, so with the session's creation and deletion."""
    def measure(what: str) -> list[int]:
        with open(stdin, "rb") as source:
            return list(map(int, subprocess.check_output(
                [BUILD / "measure", what, "/dev/null", BUILD / "un", "session", "-c", command],
                env={**bench.standin.env, "HOME": str(bench.directory)}, stdin=source).split()))

    wall_us, cpu_us, _ = sorted(measure("time") for _ in range(3))[1]
    report_rate(bench, work, SIZE, wall_us / 1000, 50, f"; {cpu_us // 1000} ms of CPU")
    bench.report(f"{work}, resident", measure("memory")[2], "KiB", RESIDENT_LIMIT_KIB)


def run(bench: Bench) -> None:
    standin = bench.standin
    Client(standin.plain, standin.account)("POST", "/services", {"name": "bench"})
    service = standin.services[0].id

    def near(rounds: int, *words: object) -> float:
        return timed(bench, standin.api, service, rounds, *words)

    bench.report("A tiny command", near(1000, "run", "echo hi"), "ms", 2)
    bench.report("A registered command", near(30, "run", "greet"), "ms")
    for text in "sleep 100", "yes":
        bench.report(f"Abort of `{text}`", near(11, "abort", text), "ms", 100)
    (whole,) = bench.measure(bench.un(standin.api, "session", "-c", "true"))
    bench.report("`un session -c true`, start to end", whole.wall_ms, "ms")
    noise = bench.write("noise", random.Random(4).randbytes(SIZE))
    stream(bench, "64 MiB out", f"head -c {SIZE} /dev/zero", "/dev/null")
    stream(bench, "64 MiB in", f"[ $(wc -c) = {SIZE} ]", str(noise))

    with closing(Relay(standin.api, ROUND_TRIP_MS / 1000)) as relay:
        def far(rounds: int, *words: object) -> float:
            return timed(bench, relay.endpoint, service, rounds, *words)

        bench.report("A tiny command, 50 ms away", far(11, "run", "echo hi") / ROUND_TRIP_MS,
                     "round trips", 1.5)
        for verb in "write", "read":
            report_rate(bench, f"50 ms away: {verb} 8 MiB", 8 * MIB,
                        far(1, verb, "large", 8 * MIB), 1)
            report_rate(bench, f"50 ms away: {verb} 1,000 files of 4 KiB", 4096000,
                        far(1, verb, "small", 4096, 1000), 1)
