"""Instructions, RAM and bytes on the wire, measured on a guest and set beside their targets."""

import subprocess
import sys
import time
from contextlib import closing
from dataclasses import dataclass
from typing import Iterator

from standin import Endpoint, Standin
from standin.settings import Canned
from support import front_ends

from .guest import BUILT, MEASURED_BOARD, Guest, board_variables
from .probe import Outcome, Probe
from .services import HOST
from .wire import Wire

MILLION = 10**6
SMALL_RESULT = Canned(b"ok\n")


@dataclass(frozen=True)
class Figure:
    name: str
    value: int
    target: int | None = None

    @property
    def is_met(self) -> bool:
        return self.target is None or 0 < self.value <= self.target


def static_ram(image: str) -> int:
    command = [board_variables(MEASURED_BOARD)["TOOLS"] + "size", "-A",
               str(BUILT / MEASURED_BOARD / f"{image}.elf")]
    rows = (line.split() for line in subprocess.check_output(command, text=True).splitlines())
    return sum(int(row[1]) for row in rows if row and row[0] in (".data", ".bss", ".retained"))


def memory(standin: Standin, server: Endpoint, image: str, chain: str) -> Iterator[Figure]:
    with closing(Guest(MEASURED_BOARD, image, server, standin.account)) as guest:
        status, lines = guest.finish()
    if status:
        raise RuntimeError(lines)
    yield Figure(f"{image}.elf, {chain}: peak stack, bytes", guest.peak_stack)
    yield Figure(f"{image}.elf, {chain}: static RAM and peak stack, bytes",
                 static_ram(image) + guest.peak_stack, 38 * 1024)


def traffic(wire: Wire, name: str) -> Iterator[Figure]:
    """The IP bytes since the last call, once a delayed acknowledgement has had time to pass."""
    time.sleep(0.4)
    yield Figure(f"{name}: bytes sent", wire.bytes_up)
    yield Figure(f"{name}: bytes received", wire.bytes_down)
    wire.bytes_up = wire.bytes_down = 0


def succeed(probe: Probe) -> Outcome:
    outcome = probe.job()
    if not outcome.succeeded:
        raise RuntimeError(outcome)
    return outcome


def jobs(standin: Standin, server: Endpoint, image: str, chain: str,
         with_targets: bool) -> Iterator[Figure]:
    def instructions(name: str, microseconds: int, target: int) -> Figure:
        return Figure(f"{chain}: {name}, instructions", microseconds * 1000,
                      target * MILLION if with_targets else None)

    with closing(Guest(MEASURED_BOARD, image, server, standin.account)) as guest:
        probe = Probe(guest)
        yield from traffic(guest.wire, f"{chain}: DHCP and SNTP")
        first = succeed(probe)
        yield instructions("first handshake", first.connect_us, 180)
        yield instructions("longest step", first.longest_step_us, 75)
        yield from traffic(guest.wire, f"{chain}: first job")
        yield Figure(f"{chain}: later job, instructions", succeed(probe).job_us * 1000)
        yield from traffic(guest.wire, f"{chain}: later job")
        probe.order("disconnect")
        yield instructions("reconnect", succeed(probe).connect_us, 50)
        if with_targets:
            standin.settings.canned = Canned(b"a line of output, 32 bytes long\n" * 2048)
            yield Figure("64 KiB of output, instructions", succeed(probe).job_us * 1000)
            standin.settings.canned = SMALL_RESULT


def measure(standin: Standin) -> Iterator[Figure]:
    """Through Caddy, which resumes no session."""
    standin.settings.canned = SMALL_RESULT
    with front_ends.serve("caddy", standin.plain, standin.pki.leaf(host=HOST)) as server:
        yield from memory(standin, server, "firmware", "EC chain")
        yield from jobs(standin, server, "probe", "EC chain", with_targets=True)
        yield from memory(standin, server, "smallest", "EC chain")
        yield from jobs(standin, server, "probe_smallest", "smallest profile", with_targets=False)
    leaf = standin.pki.leaf("rsa", host=HOST, chain="rsa")
    with front_ends.serve("caddy", standin.plain, leaf) as server:
        yield from memory(standin, server, "firmware", "RSA chain")
        yield from jobs(standin, server, "probe", "RSA chain", with_targets=False)


def main() -> int:
    with Standin() as standin:
        figures = list(measure(standin))
    for figure in figures:
        target = f"of at most {figure.target:,}" if figure.target else ""
        print(f"{figure.name:<60}{figure.value:>12,} {target}{'' if figure.is_met else ' MISSED'}")
    return 0 if all(figure.is_met for figure in figures) else 1


if __name__ == "__main__":
    sys.exit(main())
