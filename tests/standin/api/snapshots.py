"""Snapshots: copies of a machine's files, to roll back to or to clone."""

from .. import fields
from ..errors import Refusal, bad_request
from ..fields import Document
from ..resources import Copy, Machine, Resource, Service, Session, Snapshot
from ..routing import Call, Routes
from . import common, machines, services, sessions

routes = Routes()
MACHINES: dict[str, type[Machine]] = {"session": Session, "service": Service}
MACHINE_TYPE = fields.one_of(*MACHINES)
HOT = {"hot": fields.BOOLEAN}
OPTIONS = {"name": fields.NAME, "ttl": machines.SECONDS}


def describe_copy(call: Call, copy: Copy) -> Document:
    return {**common.basics(call, copy), "name": copy.name, "source_type": copy.source_type,
            "source_id": copy.source_id, "size_bytes": copy.size_bytes}


def describe(call: Call, snapshot: Snapshot) -> Document:
    return {**describe_copy(call, snapshot), "container_name": snapshot.container_name,
            "status": "ready", "hot": snapshot.hot}


async def fill(call: Call, copy: Copy, source: Resource) -> None:
    await copy.sandbox.copy_from(source.sandbox)
    copy.size_bytes = copy.sandbox.size()
    call.state.resources[copy.id] = copy


async def take(call: Call, source: Machine, request: Document) -> object:
    if call.account.billing == "free":
        raise Refusal(403, "plan_required", "Snapshots are not part of the free plan")
    snapshot = Snapshot(
        owner=call.account, sandbox=call.state.new_sandbox(), created_at=call.state.now(),
        name=request.get("name"), source_type=source.kind, source_id=source.id,
        container_name=source.container_name, hot=request["hot"])
    await fill(call, snapshot, source)
    common.expire(call.state, snapshot, request.get("ttl", 0))
    return common.created(call, describe(call, snapshot))


async def roll_back(call: Call, machine: Machine, snapshot: Snapshot) -> object:
    """Processes end and files return; a service's bootstrap is not run again."""
    machine.state = "starting"
    await machine.sandbox.copy_from(snapshot.sandbox)
    if isinstance(machine, Service):
        services.boot(call.state, machine, "starting")
    else:
        machine.state = "running"
    return {"snapshot_id": snapshot.id, "status": "restored"}


common.add_shared_routes(routes, Snapshot, describe)


@routes.add("POST", "/{kind:session|service}s/{id}/snapshot")
async def create_from_path(call: Call) -> object:
    request = call.json(HOT, OPTIONS)
    return await take(call, common.owned(call, MACHINES[call.parts["kind"]]), request)


@routes.add("POST", "/snapshots")
async def create(call: Call) -> object:
    request = call.json({**HOT, "source_type": MACHINE_TYPE, "source_id": fields.NAME}, OPTIONS)
    source = common.owned(call, MACHINES[request["source_type"]], request["source_id"])
    return await take(call, source, request)


@routes.add("GET", "/snapshots")
async def list_snapshots(call: Call) -> object:
    return common.listing("snapshots",
                          (describe(call, s) for s in common.all_owned(call, Snapshot)))


@routes.add("DELETE", "/snapshots/{id}")
async def delete(call: Call) -> object:
    snapshot = common.deletable(call, Snapshot)
    await common.remove(call.state, snapshot)
    return {"snapshot_id": snapshot.id, "status": "deleted"}


@routes.add("POST", "/snapshots/{id}/restore")
async def restore(call: Call) -> object:
    if call.request.body:
        call.json()
    snapshot = common.owned(call, Snapshot)
    source = common.owned(call, MACHINES[snapshot.source_type], snapshot.source_id)
    return await roll_back(call, source, snapshot)


@routes.add("POST", "/sessions/{id}/restore")
async def restore_session(call: Call) -> object:
    snapshot = common.owned(call, Snapshot, call.json({"snapshot_id": fields.NAME})["snapshot_id"])
    return await roll_back(call, common.owned(call, Session), snapshot)


@routes.add("POST", "/snapshots/{id}/clone")
async def clone(call: Call) -> object:
    request = call.json({"type": MACHINE_TYPE},
                        {"name": services.NAME, "shell": sessions.SHELL, "ports": services.PORTS})
    snapshot = common.owned(call, Snapshot)
    if request["type"] == "session":
        return common.created(call, await sessions.create_session(call, request, snapshot))
    if "name" not in request:
        raise bad_request("name is required for a service")
    return common.created(call, await services.create_service(call, request, snapshot))
