"""What all resources share: look-up, spelling, locks and deletion."""

import asyncio
from typing import Callable, Iterable, TypeVar

from .. import dialect
from ..errors import Refusal, not_found
from ..fields import Document
from ..resources import Resource, Service
from ..routing import Call, Reply, Routes
from ..state import State
from .challenges import require_code_if_guarded

R = TypeVar("R", bound=Resource)


def look_up(call: Call, kind: type[R], key: str | None = None) -> R:
    """Anyone's resource, by id or by a service's name; by default the one in the path."""
    key = key or call.parts["id"]
    found = call.state.resources.get(key) or next(
        (service for service in call.state.all(Service) if service.name == key), None)
    if not isinstance(found, kind):
        raise not_found(getattr(kind, "kind", "session"))
    return found


def owned(call: Call, kind: type[R], key: str | None = None) -> R:
    found = look_up(call, kind, key)
    if found.owner is not call.account:
        raise Refusal(403, "forbidden", f"This {found.kind} belongs to another key")
    return found


def all_owned(call: Call, kind: type[R]) -> list[R]:
    return [resource for resource in call.state.all(kind) if resource.owner is call.account]


def basics(call: Call, resource: Resource, long_id: bool = False) -> Document:
    """The members of any resource. A long id is `session_id` or the like, not `id`."""
    is_long = long_id != call.switches.swapped_ids and resource.kind != "image"
    return {f"{resource.kind}_id" if is_long else "id": resource.id, "locked": resource.locked,
            "created_at": dialect.moment(call.switches, resource.created_at)}


def listing(name: str, items: Iterable[Document]) -> Document:
    documents = list(items)
    return {name: documents, "count": len(documents)}


def created(call: Call, document: Document) -> Reply:
    return Reply(document, 201 if call.switches.other_2xx else 200)


def deletable(call: Call, kind: type[R]) -> R:
    resource = owned(call, kind)
    if resource.locked:
        raise Refusal(409 if call.switches.locked_is_409 else 403, "locked",
                      f"The {resource.kind} is locked; unlock it first")
    require_code_if_guarded(call)
    return resource


async def remove(state: State, resource: Resource) -> None:
    if state.resources.pop(resource.id, None):
        await state.discard(resource.sandbox)


def expire(state: State, resource: Resource, seconds: int) -> None:
    """Remove a resource after its ttl, of which 0 is unlimited."""
    async def wait() -> None:
        await asyncio.sleep(seconds)
        await remove(state, resource)

    if seconds:
        state.spawn(wait())


def add_shared_routes(routes: Routes, kind: type[R], describe: Callable[[Call, R], Document],
                      readable: Callable[[Call, type[R]], R] = owned) -> None:
    @routes.add("GET", f"/{kind.kind}s/{{id}}")
    async def get(call: Call) -> object:
        return describe(call, readable(call, kind))

    @routes.add("POST", f"/{kind.kind}s/{{id}}/{{action:lock|unlock}}")
    async def lock(call: Call) -> object:
        call.json()
        resource = owned(call, kind)
        if call.parts["action"] == "unlock" and kind.kind != "session":
            require_code_if_guarded(call)
        resource.locked = call.parts["action"] == "lock"
        return describe(call, resource)
