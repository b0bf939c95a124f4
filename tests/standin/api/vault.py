"""A service's environment vault: KEY=VALUE lines, each value taken literally."""

import re

from .. import dialect
from ..errors import bad_request, not_found
from ..fields import Document
from ..resources import Service
from ..routing import Call, Routes
from . import common

routes = Routes()
MAX_BYTES = 65536


def parse(text: str) -> dict[str, str]:
    env = {}
    for number, line in enumerate(text.split("\n"), 1):
        if pair := re.fullmatch(r"([A-Za-z_][A-Za-z0-9_]*)=([^\0\udc80-\udcff]*)", line):
            env[pair[1]] = pair[2]
        elif line and not line.startswith("#"):
            raise bad_request(f"Line {number} is not KEY=VALUE in UTF-8")
    return env


def count(call: Call, service: Service) -> Document:
    return {"env_count" if call.switches.vault_synonyms else "count": len(service.env)}


def with_vault(call: Call) -> Service:
    service = common.owned(call, Service)
    if service.vault is None:
        raise not_found("vault")
    return service


@routes.add("GET", "/services/{id}/env")
async def status(call: Call) -> object:
    service = common.owned(call, Service)
    return {"has_vault": service.vault is not None, **count(call, service),
            "updated_at": dialect.moment(call.switches, service.vault_updated_at)}


@routes.add("PUT", "/services/{id}/env")
async def store(call: Call) -> object:
    body, service = call.body("text/plain"), common.owned(call, Service)
    if not 0 < len(body) <= MAX_BYTES:
        raise bad_request(f"The vault takes 1 to {MAX_BYTES} bytes")
    service.env = parse(dialect.text(body))
    service.vault, service.vault_updated_at = dialect.text(body), call.state.now()
    return count(call, service) | {"message": "Vault updated"}


@routes.add("POST", "/services/{id}/env/export")
async def export(call: Call) -> object:
    call.no_body()
    return {"content" if call.switches.vault_synonyms else "env": with_vault(call).vault}


@routes.add("DELETE", "/services/{id}/env")
async def delete(call: Call) -> object:
    service = with_vault(call)
    service.vault, service.vault_updated_at, service.env = None, None, {}
    return {"message": "Vault deleted"}
