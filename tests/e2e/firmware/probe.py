"""The orders that programs/probe.c takes."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .guest import Guest


@dataclass(frozen=True)
class Outcome:
    """A microsecond on the guest's clock is a thousand instructions."""

    kind: str
    cause: str
    may_have_run: bool
    succeeded: bool
    size: int
    sum: int
    connect_us: int
    longest_step_us: int
    job_us: int

    def printed(self, expected: bytes) -> bool:
        total = 0
        for byte in expected:
            total = (total * 31 + byte) % 2**32
        return bool(self.succeeded) and (self.size, self.sum) == (len(expected), total)


class Probe:
    def __init__(self, guest: Guest) -> None:
        self.guest, self.wire = guest, guest.wire
        self._answer()

    def order(self, *words: object, then: bytes = b"") -> Any:
        self.guest.type(" ".join(map(str, words)).encode() + b"\n" + then)
        return self._answer()

    def trust(self, ca_file: Path) -> None:
        self.order("anchors", then=ca_file.read_bytes() + b"\0")

    def start_job(self, ttl: int = 0) -> None:
        self.guest.type(b"job %d\n" % ttl)

    def outcome(self) -> Outcome:
        return Outcome(**self._answer())

    def job(self, ttl: int = 0) -> Outcome:
        self.start_job(ttl)
        return self.outcome()

    def _answer(self) -> Any:
        return json.loads(self.guest.line())
