"""What a client sent, kept for tests to inspect."""

import json
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, Mapping


@dataclass
class Request:
    method: str
    path: str  # as sent, up to the question mark
    query: dict[str, str]
    headers: Mapping[str, str]  # names match in any case
    connection: int  # counted from 1
    server_time: float  # the server's wall clock when the head arrived
    time: float = field(default_factory=monotonic)
    body: bytes = field(default=b"", repr=False)
    signed: bool = False  # the signature was good, even if a fault then answered
    status: int | None = None  # of the reply, once there is one

    @property
    def json(self) -> Any:
        return json.loads(self.body)

    @property
    def line(self) -> str:
        return f"{self.method} {self.path}"
