"""Sessions: machines that exist for a terminal."""

import gzip

from .. import dialect, fields
from ..errors import bad_request
from ..fields import Document
from ..resources import Copy, Session
from ..routing import Call, Routes
from ..sandbox.isolation import TTY_GROUP
from . import common, jobs, machines

routes = Routes()
SHELL = fields.one_of(*"""bash dash sh zsh fish ksh tcsh csh elvish xonsh ash python3 bpython
ipython node ruby irb lua php perl guile ghci erl iex sbcl clisp r julia clojure""".split())
OPTIONS = {**fields.MACHINE, "ttl": machines.SECONDS, "shell": SHELL,
           "multiplexer": fields.one_of("tmux", "screen")}
COMMAND_SECONDS = 300


def describe(call: Call, session: Session, long_id: bool = False) -> Document:
    ends = session.created_at + session.ttl if session.ttl else None
    return {**common.basics(call, session, long_id), "container_name": session.container_name,
            "status": session.state, "shell": session.shell, "vcpu": session.vcpu,
            "network_mode": session.network_mode, "websocket_url": f"/sessions/{session.id}/shell",
            "remaining_ttl": ends and max(0, round(ends - call.state.now())),
            "expires_at": dialect.moment(call.switches, ends)}


def is_audited(call: Call) -> bool:
    if call.request.query.get("audit", "1") != "1":
        raise bad_request("audit must be 1")
    return "audit" in call.request.query


async def create_session(call: Call, request: Document, source: Copy | None = None) -> Document:
    audited, vcpu = is_audited(call), request.get("vcpu", 1)
    session = Session(
        owner=call.account, sandbox=call.state.new_sandbox(), created_at=call.state.now(),
        network_mode=request.get("network_mode", "zerotrust"), vcpu=vcpu, usual_vcpu=vcpu,
        shell=request.get("shell", "bash"), multiplexer=request.get("multiplexer"),
        ttl=request.get("ttl", 3600), recording=bytearray() if audited else None,
        env={"PROMPT_COMMAND": "history -a"} if audited else {})
    if session.multiplexer == "screen":
        # screen gives its terminals to this group. The price is that ports below 1024 are closed.
        session.sandbox.group = TTY_GROUP
    await machines.install(call, session, request, source)
    common.expire(call.state, session, session.ttl)
    return describe(call, session, long_id=True)


common.add_shared_routes(routes, Session, describe)


@routes.add("POST", "/sessions", query=("audit",))
async def create(call: Call) -> object:
    return common.created(call, await create_session(call, call.json(optional=OPTIONS)))


@routes.add("GET", "/sessions")
async def list_sessions(call: Call) -> object:
    return common.listing("sessions", (
        describe(call, session) for session in common.all_owned(call, Session)
        if session.state != "terminated"))


@routes.add("DELETE", "/sessions/{id}", query=("audit",))
async def delete(call: Call) -> object:
    audited, session = is_audited(call), common.deletable(call, Session)
    session.state = "terminated"
    await session.sandbox.stop()
    files = session.sandbox.artifacts()
    if audited:
        files["bash_history"] = session.sandbox.read("root/.bash_history") or b""
    if session.recording is not None:
        files["session.log.gz"] = gzip.compress(session.recording, 1)
    await common.remove(call.state, session)
    return {"session_id": session.id, "status": session.state,
            "artifacts": dialect.artifacts(call.switches, files)}


@routes.add("POST", "/sessions/{id}/freeze")
async def freeze(call: Call) -> object:
    call.json()
    session = common.owned(call, Session)
    if not session.multiplexer:
        raise bad_request("Only a tmux or screen session can be frozen")
    machines.freeze(call, session)
    return describe(call, session, long_id=True)


@routes.add("POST", "/sessions/{id}/unfreeze")
async def unfreeze(call: Call) -> object:
    call.json()
    session = common.owned(call, Session)
    machines.need_thawing(call, session)
    session.state = "running"
    return describe(call, session, long_id=True) | {"unfreeze_time_ms": 0}


@routes.add("POST", "/sessions/{id}/{action:boost|unboost}")
async def boost(call: Call) -> object:
    request = call.json({"vcpu": fields.VCPU} if call.parts["action"] == "boost" else {})
    session = common.owned(call, Session)
    machines.resize(call, session, request.get("vcpu", session.usual_vcpu))
    return describe(call, session, long_id=True)


@routes.add("POST", "/sessions/{id}/execute")
async def execute(call: Call) -> object:
    request = call.json(machines.COMMAND)
    job = machines.start_command(call, common.owned(call, Session), request, COMMAND_SECONDS)
    return await jobs.usually_finished(call, job)
