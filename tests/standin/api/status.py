"""Routes that need no key."""

from .. import languages
from ..routing import Call, Routes

routes = Routes()


@routes.add("GET", "/health", signed=False)
@routes.add("HEAD", "/health", signed=False)
async def health(call: Call) -> object:
    return {"status": "ok"}


@routes.add("GET", "/languages", signed=False)
async def list_languages(call: Call) -> object:
    if call.switches.bare_lists:
        return languages.NAMES
    return {"languages": languages.NAMES, "aliases": languages.ALIASES,
            "count": len(languages.NAMES)}
