"""Images: published files, which other keys may be allowed to start services from."""

import hashlib
import secrets

from .. import fields
from ..errors import bad_request, not_found
from ..fields import Document
from ..resources import Image, Resource, Service, Snapshot
from ..routing import Call, Routes
from . import common, services, snapshots

routes = Routes()
SOURCES: dict[str, type[Resource]] = {"service": Service, "snapshot": Snapshot}
LABELS = {"name": fields.NAME, "description": fields.TEXT}
PUBLIC_KEY = fields.matching("a public key", r"unsb-pk-[\w-]+")


def describe(call: Call, image: Image) -> Document:
    return {**snapshots.describe_copy(call, image), "description": image.description,
            "visibility": image.visibility, "owner_api_key": image.owner.public_key,
            "trusted_keys": image.trusted_keys, "node": "standin",
            "fingerprint": hashlib.sha256(image.id.encode()).hexdigest()}


def filters_matching(call: Call, image: Image) -> set[str]:
    tests = {"owned": image.owner is call.account, "public": image.visibility == "public",
             "shared": call.account.public_key in image.trusted_keys}
    return {name for name, passed in tests.items() if passed}


def usable(call: Call, kind: type[Image] = Image) -> Image:
    image = common.look_up(call, kind)
    if image.visibility == "unlisted" or filters_matching(call, image):
        return image
    return common.owned(call, kind)


async def publish(call: Call, source: Resource, request: Document) -> object:
    image = Image(owner=call.account, sandbox=call.state.new_sandbox(), created_at=call.state.now(),
                  name=request.get("name"), description=request.get("description"),
                  source_type=source.kind, source_id=source.id)
    await snapshots.fill(call, image, source)
    return common.created(call, describe(call, image))


# Added before /images/{id}, which would match the filters too.
@routes.add("GET", "/images", query=("filter",))
@routes.add("GET", "/images/{filter:owned|shared|public}")
async def list_images(call: Call) -> object:
    known = {"owned", "shared", "public"}
    chosen = call.parts.get("filter") or call.request.query.get("filter")
    if chosen is not None and chosen not in known:
        raise bad_request("filter must be owned, shared or public")
    wanted = {chosen} if chosen else known
    return common.listing("images", (describe(call, image) for image in call.state.all(Image)
                                     if filters_matching(call, image) & wanted))


common.add_shared_routes(routes, Image, describe, usable)


@routes.add("POST", "/images")
async def create(call: Call) -> object:
    request = call.json({"source_type": fields.one_of(*SOURCES), "source_id": fields.NAME}, LABELS)
    source = common.owned(call, SOURCES[request["source_type"]], request["source_id"])
    return await publish(call, source, request)


@routes.add("POST", "/images/{id}/clone")
async def clone(call: Call) -> object:
    return await publish(call, usable(call), call.json(optional=LABELS))


@routes.add("DELETE", "/images/{id}")
async def delete(call: Call) -> object:
    await common.remove(call.state, common.deletable(call, Image))
    return {"success": True, "message": "Image deleted"}


@routes.add("POST", "/images/{id}/visibility")
async def set_visibility(call: Call) -> object:
    request = call.json({"visibility": fields.one_of("private", "unlisted", "public")})
    image = common.owned(call, Image)
    image.visibility = request["visibility"]
    return describe(call, image)


@routes.add("POST", "/images/{id}/{action:grant|revoke}")
async def share(call: Call) -> object:
    field = "api_key" if call.switches.grant_api_key else "trusted_api_key"
    key = call.json({field: PUBLIC_KEY},
                    {"api_key": PUBLIC_KEY, "trusted_api_key": PUBLIC_KEY})[field]
    image = common.owned(call, Image)
    image.trusted_keys = [other for other in image.trusted_keys if other != key]
    if call.parts["action"] == "grant":
        image.trusted_keys.append(key)
    return describe(call, image)


@routes.add("GET", "/images/{id}/trusted")
async def trusted(call: Call) -> object:
    return {"trusted_keys": common.owned(call, Image).trusted_keys}


@routes.add("POST", "/images/{id}/transfer")
async def transfer(call: Call) -> object:
    key, image = call.json({"to_api_key": PUBLIC_KEY})["to_api_key"], common.owned(call, Image)
    if key not in call.state.accounts:
        raise not_found("key")
    image.owner = call.state.accounts[key]
    return describe(call, image)


@routes.add("POST", "/images/{id}/spawn")
async def spawn(call: Call) -> object:
    request = call.json(optional={"name": services.NAME, "ports": services.PORTS,
                                  "bootstrap": fields.NAME, "network_mode": fields.NETWORK_MODE})
    request.setdefault("name", f"spawn-{secrets.token_hex(4)}")
    image = usable(call)
    service = await services.create_service(call, request, image)
    return common.created(call, service | {"source_image": image.id})
