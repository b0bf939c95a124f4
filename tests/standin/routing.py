"""What a handler is given, what it returns, and how it is found."""

import re
from dataclasses import dataclass, field
from typing import Awaitable, Callable

from aiohttp import web

from . import fields
from .accounts import Account
from .errors import Refusal, bad_request
from .record import Request
from .settings import Switches
from .state import State


@dataclass(frozen=True)
class Reply:
    document: object
    status: int = 200


@dataclass(frozen=True)
class Call:
    state: State
    request: Request
    http: web.BaseRequest
    account: Account
    parts: dict[str, str]  # the path's named parts

    @property
    def switches(self) -> Switches:
        return self.state.switches

    def body(self, content_type: str) -> bytes:
        if self.http.content_type != content_type:
            raise Refusal(415, "unsupported_media_type", f"Content-Type must be {content_type}")
        return self.request.body

    def json(self, required: fields.Schema = {}, optional: fields.Schema = {}) -> fields.Document:
        """The body, which may hold these members and no others."""
        return fields.check(fields.parse(self.body("application/json")), required, optional)

    def no_body(self) -> None:
        if self.request.body:
            raise bad_request("This request takes no body")


# A handler returns a Reply, a document to send with 200, or a response that it streamed itself.
Handler = Callable[[Call], Awaitable[object]]


@dataclass(frozen=True)
class Route:
    method: str
    pattern: re.Pattern[str]
    handler: Handler
    signed: bool
    host: str
    query: tuple[str, ...]  # the parameters it knows


@dataclass
class Routes:
    rows: list[Route] = field(default_factory=list)

    def add(self, method: str, path: str, *, signed: bool = True, host: str = "api",
            query: tuple[str, ...] = ()) -> Callable[[Handler], Handler]:
        """Register a handler. In `path`, {name} is one segment and {name:regex} a choice."""
        def group(part: re.Match[str]) -> str:
            return f"(?P<{part[1]}>{part[2] or '[^/]+'})"

        pattern = re.compile(re.sub(r"{(\w+)(?::(.*?))?}", group, path))

        def register(handler: Handler) -> Handler:
            self.rows.append(Route(method, pattern, handler, signed, host, query))
            return handler

        return register


def find(routes: list[Route], hosts: tuple[str, ...],
         request: Request) -> tuple[Route, dict[str, str]]:
    for route in routes:
        if route.method == request.method and route.host in hosts:
            if match := route.pattern.fullmatch(request.path):
                return route, match.groupdict("")
    raise Refusal(404, "not_found", "No such route")
