"""Platform logs on the portal: a page of lines, or an event stream."""

import asyncio
import json
import re
from typing import Callable

from aiohttp import web

from ..errors import Refusal, bad_request
from ..platform_log import LEVELS, LogLine
from ..routing import Call, Routes

routes = Routes()
PATH = "/logs/{source:all|api|portal|pool/[^/]+}"
FILTERS = ("since", "grep", "level")
UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
KEEPALIVE = b": comment\n\ndata: :keepalive\n\n"
KEEPALIVE_SECONDS = 15


def selector(call: Call) -> Callable[[LogLine], bool]:
    if not call.account.partner:
        raise Refusal(403, "forbidden", "Platform logs are for partner keys")
    query, source = call.request.query, call.parts["source"]
    if "" in query.values():
        raise bad_request("An empty parameter must be left out")
    if (level := query.get("level", LEVELS[0])) not in LEVELS:
        raise bad_request("level must be one of " + ", ".join(LEVELS))
    oldest = 0.0
    if "since" in query:
        if not (span := re.fullmatch(r"([0-9]{1,12})([smhd])", query["since"])):
            raise bad_request("since must be like 30s, 5m, 1h or 1d")
        oldest = call.state.now() - int(span[1]) * UNIT_SECONDS[span[2]]
    return lambda line: (source in ("all", line.source) and line.time >= oldest
                         and line.level in LEVELS[LEVELS.index(level):]
                         and query.get("grep", "") in line.text)


def entry(line: LogLine) -> dict[str, str]:
    return {"source": line.source, "line": line.text}


@routes.add("GET", PATH, host="portal", query=("lines", *FILTERS))
async def page(call: Call) -> object:
    wanted, source = selector(call), call.parts["source"]
    limit = call.request.query.get("lines", "100")
    if not re.fullmatch(r"[1-9][0-9]{0,3}|10000", limit):
        raise bad_request("lines must be from 1 to 10000")
    lines = list(filter(wanted, call.state.platform_log.lines))[-int(limit):]
    if source == "all":
        return {"sources": sorted({line.source for line in lines}),
                "lines": list(map(entry, lines)), "count": len(lines)}
    return {"source": source, "host": "standin", "unit": source,
            "lines": [line.text for line in lines], "count": len(lines)}


@routes.add("GET", f"{PATH}/stream", host="portal", query=FILTERS)
async def stream(call: Call) -> object:
    wanted, log = selector(call), call.state.platform_log
    queue: asyncio.Queue[LogLine | None] = asyncio.Queue()
    for past in log.lines if "since" in call.request.query else ():
        queue.put_nowait(past)
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    call.request.status = 200
    log.followers.add(queue)
    try:
        await response.prepare(call.http)
        while True:
            try:
                line = await asyncio.wait_for(queue.get(), KEEPALIVE_SECONDS)
            except TimeoutError:
                await response.write(KEEPALIVE)
                continue
            if line is None:
                return response
            if wanted(line):
                data = json.dumps(entry(line), sort_keys=call.switches.sorted_members,
                                  ensure_ascii=call.switches.ascii_escapes)
                noise = KEEPALIVE if call.switches.notices else b""
                await response.write(noise + f"data: {data}\n\n".encode(errors="surrogateescape"))
    finally:
        log.followers.discard(queue)
