"""Scripted answers and broken connections, chosen by method and path."""

import json
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import chain, cycle, repeat
from typing import Iterator, Literal, Mapping

Ending = Literal["close", "reset", "stall"]


@dataclass(frozen=True)
class Fault:
    """What happens to one request. The defaults change nothing."""

    status: int | None = None  # answer with this and `body`, not with the real reply
    body: bytes = field(default=b"", repr=False)
    headers: Mapping[str, str] = field(default_factory=dict)
    run: bool = True  # the request takes effect first
    early: bool = False  # act on the request's head, without reading its body or running it
    delay: float = 0  # seconds to wait before answering
    ending: Ending | None = None  # how the connection ends
    after: int | float | None = None  # body bytes, or their share, sent first; None: no head


PASS = Fault()


def reply(status: int, body: object = b"", headers: Mapping[str, str] | None = None, *,
          run: bool = False, early: bool = False, delay: float = 0) -> Fault:
    """Any answer. A body that is not bytes or str is sent as JSON."""
    if not isinstance(body, bytes):
        body = (body if isinstance(body, str) else json.dumps(body)).encode()
    return Fault(status, body, headers or {}, run, early, delay)


def _too_many(document: dict[str, object], retry_after: int | None) -> Fault:
    return reply(429, document, {} if retry_after is None else {"Retry-After": str(retry_after)})


def rate_limited(retry_after: int | None = None) -> Fault:
    return _too_many({"error": "rate_limit_exceeded", "message": "Too many requests"}, retry_after)


def concurrency_limited(retry_after: int | None = None) -> Fault:
    return _too_many({"error": "concurrency_limit_reached", "message": "All slots are busy",
                      "active_executions": 1, "concurrency_limit": 1}, retry_after)


def challenge(challenge_id: str = "c-7f3a") -> Fault:
    """A bare 428. Account.guarded gives challenges whose codes are checked."""
    return reply(428, {"error": "sudo_required", "challenge_id": challenge_id})


def html_502(run: bool = False) -> Fault:
    page = "<html>\r\n<head><title>502 Bad Gateway</title></head>\r\n</html>\r\n"
    return reply(502, page, {"Content-Type": "text/html"}, run=run)


def not_found() -> Fault:
    return reply(404, {"error": "not_found", "message": "No such job"})


def early_reply(status: int = 413, body: object = b'{"error":"payload_too_large"}') -> Fault:
    return reply(status, body, early=True)


def cut_before_reply(run: bool = True) -> Fault:
    return Fault(run=run, ending="close")


def cut_mid_reply(after: int | float = 0.5) -> Fault:
    return Fault(ending="close", after=after)


def reset(after: int | float | None = None, run: bool = True) -> Fault:
    return Fault(run=run, ending="reset", after=after)


def stall(after: int | float | None = None, run: bool = True) -> Fault:
    return Fault(run=run, ending="stall", after=after)


class Script:
    def __init__(self) -> None:
        self._rules: list[tuple[str, str, Iterator[Fault]]] = []

    def add(self, method: str, path: str, faults: tuple[Fault, ...], times: int | None) -> None:
        turns = cycle(faults) if times is None else chain.from_iterable(repeat(faults, times))
        self._rules.append((method, path, turns))

    def next_for(self, method: str, path: str) -> Fault:
        for method_pattern, path_pattern, turns in self._rules:
            if fnmatchcase(method, method_pattern) and fnmatchcase(path, path_pattern):
                if fault := next(turns, None):
                    return fault
        return PASS
