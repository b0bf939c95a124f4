"""`un batch` beside a curl for each job, and `un sandbox exec`"""

import json
import math

from standin import faults

from ..canned import result
from ..harness import Bench, Command

JOBS = 200
JOB_SECONDS = 0.1
LANES = 16


def batch(bench: Bench) -> None:
    standin = bench.standin
    reply = faults.reply(200, json.loads(result("42\n")), delay=JOB_SECONDS)
    standin.script("POST", "/execute", reply, times=None)
    files = [bench.write(f"job{i}.py", b"print(6 * 7)\n").name for i in range(JOBS)]
    un = bench.un(standin.api, "batch", "-j", str(LANES), *files)
    names = bench.write("jobs", "\n".join(files).encode())
    curl: Command = ["xargs", "-a", names, f"-P{LANES}", "-I{}",
                     *bench.curl(standin.api, "/execute", "-d", "@{}")]

    assert bench.output(un).count(b"42\n") >= JOBS
    connections = standin.connections
    ours, theirs = bench.measure(un, curl, rounds=3)
    work = f"{JOBS} jobs of 100 ms, -j {LANES}"
    ideal_ms = math.ceil(JOBS / LANES) * JOB_SECONDS * 1000
    bench.report(work, round(ours.wall_ms / ideal_ms, 3), "x the ideal", 1.15,
                 f"{ours.wall_ms:.0f} ms; xargs and curl {theirs.wall_ms:.0f} ms")
    bench.report(work, connections, "connections", LANES)
    bench.report(work, ours.peak_kib, "KiB", 2048)
    bench.report(work, round(ours.cpu_ms / theirs.cpu_ms, 3), "x curl's CPU", 1 / 20,
                 f"{ours.cpu_ms:.0f} ms; xargs and curl {theirs.cpu_ms:.0f} ms")
    [widest] = bench.measure(bench.un(standin.api, "batch", "-j", "32", *files), rounds=1)
    bench.report(f"{JOBS} jobs of 100 ms, -j 32", widest.peak_kib, "KiB", 2048)


def sandbox_exec(bench: Bench) -> None:
    runs = 10
    standin = bench.standin
    box = bench.output(bench.un(standin.api, "sandbox", "new", "--wait")).decode().strip()
    connections = standin.connections
    [cost] = bench.measure(bench.un(standin.api, "sandbox", "exec", box, "--", "true"),
                           rounds=runs - 1)
    work = "sandbox exec ID -- true"
    bench.report(work, round(cost.wall_ms), "ms", 100)
    bench.report(work, (standin.connections - connections) / runs, "connections", 1)


def run(bench: Bench) -> None:
    batch(bench)
    sandbox_exec(bench)
