"""The WebSocket route to a session's or a service's terminal."""

from contextlib import closing, suppress
from dataclasses import dataclass

from aiohttp import web

from ..errors import Refusal, bad_request, not_found
from ..resources import Machine, Session
from ..routing import Call, Routes
from ..sandbox.box import find_program
from ..sandbox.terminal import Terminal
from ..shell_relay import ShellRelay
from . import common, machines

routes = Routes()
PATH = "/sessions/{id}/shell"
SUBPROTOCOL = "unsandbox-shell"


@dataclass(frozen=True)
class Multiplexer:
    attach: list[str]  # or start, with the shell that follows
    is_alive: str


MULTIPLEXERS = {
    # By default tmux takes keys that come as fast as a test types for a paste, the prefix too.
    "tmux": Multiplexer("tmux -u set -g assume-paste-time 0 ; new-session -A -s main".split(),
                        "tmux has-session"),
    "screen": Multiplexer("screen -U -q -d -RR -S main".split(), "screen -S main -X select ."),
}


def environment(machine: Machine) -> dict[str, str]:
    if machine.multiplexer == "screen":
        return {**machine.env, "SCREENDIR": machine.sandbox.path("tmp/.screen")}
    return machine.env


async def open_terminal(machine: Machine) -> Terminal:
    prefix = MULTIPLEXERS[machine.multiplexer].attach if machine.multiplexer else []
    for program in (*prefix[:1], machine.shell):
        if not find_program(program):
            raise bad_request(f"The stand-in cannot run {program} on this machine")
    try:
        return await Terminal.open(machine.sandbox, [*prefix, machine.shell], environment(machine))
    except OSError:
        raise not_found(machine.kind) from None


async def lives_on(machine: Machine) -> bool:
    if machine.multiplexer and machine.state in ("running", "frozen"):
        with suppress(OSError):
            return not await machine.sandbox.run(MULTIPLEXERS[machine.multiplexer].is_alive,
                                                 environment(machine), "root", len)
    return False


@routes.add("POST", PATH)
@routes.add("GET", PATH, query=("auth", "timestamp", "signature"))
async def shell(call: Call) -> object:
    socket = web.WebSocketResponse(
        protocols=() if call.switches.no_subprotocol else (SUBPROTOCOL,), autoclose=False,
        autoping=False, compress=False, max_msg_size=0)
    if call.request.method != "GET" or not socket.can_prepare(call.http):
        raise Refusal(426, "upgrade_required", "This path takes only a WebSocket upgrade")
    machine = common.owned(call, Machine)
    if machine.state == "terminated":
        raise not_found(machine.kind)
    machines.need_running(machine)
    client_is_there = False
    with closing(await open_terminal(machine)) as terminal:
        relay = ShellRelay(call, socket, machine, terminal)
        call.state.shells.append(relay.link)
        call.request.status = 101
        with suppress(ConnectionError):
            await socket.prepare(call.http)
            client_is_there = await relay.run()
    # After a lost link the multiplexer is not asked, since it may not have started yet.
    survives = await lives_on(machine) if client_is_there else bool(machine.multiplexer)
    if isinstance(machine, Session) and not survives and machine.state == "running":
        machine.state = "terminated"  # its files stay, for the DELETE that collects artifacts
        await machine.sandbox.stop()
    relay.link.open = False
    if client_is_there:
        await relay.close("detached" if survives else "exit")
    return socket
