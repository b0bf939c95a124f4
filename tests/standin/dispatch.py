"""The path of every request: record, scripted fault, signature, rate limit, handler, reply."""

import asyncio
import traceback

from aiohttp import web

from . import dialect, routing
from .accounts import Account
from .api import ROUTES
from .delivery import Answer, deliver
from .errors import Refusal, bad_request
from .record import Request
from .routing import Call, Reply
from .signing import authenticate
from .state import State


async def read_body(http: web.BaseRequest) -> bytes:
    if http.headers.get("Expect", "").lower() == "100-continue":
        await http.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    return await http.content.read()


def identify(state: State, request: Request) -> Account | Refusal:
    try:
        account = authenticate(state, request)
    except Refusal as refusal:
        return refusal
    request.signed = True
    return account


async def call_handler(state: State, hosts: tuple[str, ...], http: web.BaseRequest,
                       request: Request, caller: Account | Refusal) -> object:
    if "Host" not in request.headers:
        raise bad_request("Host is required")
    if "Transfer-Encoding" in request.headers:
        raise Refusal(411, "length_required", "Content-Length is required")
    route, parts = routing.find(ROUTES, hosts, request)
    if isinstance(caller, Account):
        caller.spend_request()
    elif route.signed or "Authorization" in request.headers:
        raise caller
    else:
        caller = Account()
    if unknown := sorted(request.query.keys() - route.query):
        raise bad_request(f"Unknown query parameter {unknown[0]!a}")
    call = Call(state, request, http, caller, parts)
    if request.method in ("GET", "HEAD", "DELETE"):
        call.no_body()
    return await route.handler(call)


async def real_answer(state: State, hosts: tuple[str, ...], http: web.BaseRequest,
                      request: Request, caller: Account | Refusal) -> Answer | web.StreamResponse:
    headers = {}
    try:
        result = await call_handler(state, hosts, http, request, caller)
    except Refusal as refusal:
        result = Reply(refusal.document, refusal.status)
        if refusal.retry_after is not None and state.switches.retry_after:
            headers["Retry-After"] = str(refusal.retry_after)
    if isinstance(result, web.StreamResponse):
        return result
    reply = result if isinstance(result, Reply) else Reply(result)
    body = b"" if reply.status == 204 else dialect.encode(state.switches, reply.document)
    return Answer(reply.status, body, headers)


async def exchange(state: State, hosts: tuple[str, ...], http: web.BaseRequest,
                   request: Request) -> web.StreamResponse:
    fault = state.script.next_for(request.method, request.path)
    answer = Answer(503, b"")
    if not fault.early:
        request.body = await read_body(http)
    if state.settings.record:
        state.requests.append(request)
    if not fault.early:
        caller = identify(state, request)
        if fault.run:
            real = await real_answer(state, hosts, http, request, caller)
            if isinstance(real, web.StreamResponse):
                return real
            answer = real
    if fault.status is not None:
        answer = Answer(fault.status, fault.body)
    if fault.delay:
        await asyncio.sleep(fault.delay)
    request.status = answer.status
    if state.settings.log_requests:
        state.log(f"{request.line} {answer.status}", "api", "info")
    return await deliver(state, http, answer, fault)


async def handle(state: State, hosts: tuple[str, ...], connection: int,
                 http: web.BaseRequest) -> web.StreamResponse:
    request = Request(http.method, http.raw_path.partition("?")[0], dict(http.query),
                      http.headers, connection, state.now())
    try:
        # Shielded, because a request that has arrived takes effect even if its client leaves.
        return await asyncio.shield(state.spawn(exchange(state, hosts, http, request)))
    except (ConnectionError, web.RequestPayloadError):
        return web.Response(status=400)
    except Exception:
        state.crashes.append(traceback.format_exc())
        raise
