"""wall time from a cold start, with the system's bundle plus the test root"""

from contextlib import closing

from standin import Canned, Endpoint
from support.relay import Relay

from ..canned import canned_server, result
from ..harness import RESIDENT_LIMIT_KIB, Bench

ROUND_TRIP_SECONDS = 0.040
JOB = ("-s", "bash", "echo 42")


def small_job(bench: Bench, work: str, server: Endpoint, at_most: float | None = None) -> None:
    un = bench.un(server, *JOB)
    curl = bench.curl(server, "/execute", "-d", '{"language":"bash","code":"echo 42"}')
    assert bench.output(un) == b"42\n"
    ours, theirs = bench.measure(un, curl, rounds=41 if at_most else 9)
    bench.report(work, round(ours.wall_ms / theirs.wall_ms, 3), "x curl's time", at_most,
                 f"{ours.wall_ms:.1f} ms ({ours.cpu_ms:.1f} of CPU); "
                 f"curl {theirs.wall_ms:.1f} ms ({theirs.cpu_ms:.1f})")
    if at_most:
        bench.report(f"{work}, resident", ours.peak_kib, "KiB", RESIDENT_LIMIT_KIB,
                     f"curl {theirs.peak_kib} KiB")


def polled_job(bench: Bench, work: str, server: Endpoint, at_most: float | None = None) -> None:
    runs = 10
    standin = bench.standin
    connections, polls = standin.connections, len(standin.sent("GET"))
    [cost] = bench.measure(bench.un(server, "--ttl", "120", *JOB), rounds=runs - 1)
    bench.report(work, round(cost.wall_ms), "ms", at_most,
                 f"{(len(standin.sent('GET')) - polls) / runs:.1f} polls")
    bench.report(work, (standin.connections - connections) / runs, "connections", 1)


def run(bench: Bench) -> None:
    with canned_server(bench.standin.pki.leaf()) as server:
        server.answer(result("42\n"))
        small_job(bench, "small job", server.endpoint, at_most=1 / 3)
        with closing(Relay(server.endpoint, ROUND_TRIP_SECONDS)) as relay:
            small_job(bench, "small job, 40 ms away", relay.endpoint)

    bench.standin.settings.canned = Canned(b"42\n", seconds=0.1)
    polled_job(bench, "polled job of 100 ms", bench.standin.api, at_most=190)
    with closing(Relay(bench.standin.api, ROUND_TRIP_SECONDS)) as relay:
        polled_job(bench, "polled job of 100 ms, 40 ms away", relay.endpoint)
