"""The platform's own log, which partner keys read through the portal."""

import asyncio
from collections import deque
from dataclasses import dataclass

LEVELS = ("debug", "info", "notice", "warning", "err", "crit", "alert", "emerg")
KEPT_LINES = 100_000


@dataclass(frozen=True)
class LogLine:
    text: str
    source: str
    level: str
    time: float


class PlatformLog:
    def __init__(self) -> None:
        self.lines: deque[LogLine] = deque(maxlen=KEPT_LINES)
        self.followers: set[asyncio.Queue[LogLine | None]] = set()

    def add(self, line: LogLine) -> None:
        self.lines.append(line)
        for follower in self.followers:
            follower.put_nowait(line)

    def end_streams(self) -> None:
        for follower in self.followers:
            follower.put_nowait(None)
