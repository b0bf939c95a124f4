"""How values are spelled in a reply, on either side of the switches."""

import base64
import json
import mimetypes
import re
from datetime import datetime, timezone

from .fields import Document
from .settings import Switches

# Bytes that are not UTF-8 travel through str as lone surrogates, and are left alone here.
NON_ASCII = re.compile(r"[^\0-\x7f\udc80-\udcff]+")
DECOY = {"id": "decoy", "stdout": "decoy", "exit_code": 99, "status": "decoy",
         "nested": [[], {}, None, -1.5e-3, {"error": "decoy", "name": "decoy"}]}


def text(data: bytes) -> str:
    """A JSON string's worth of bytes; encode gives the same bytes back."""
    return data.decode(errors="surrogateescape")


def encode(switches: Switches, document: object) -> bytes:
    if switches.extra_members and isinstance(document, dict):
        document = {"annotations": DECOY, "error": None, **document, "trace": DECOY}
    spelled = json.dumps(document, ensure_ascii=False, sort_keys=switches.sorted_members,
                         indent=2 if switches.spaced else None,
                         separators=(",", " : " if switches.spaced else ":"))
    if switches.ascii_escapes and not spelled.isascii():
        spelled = NON_ASCII.sub(lambda run: json.dumps(run[0])[1:-1], spelled)
    return spelled.encode(errors="surrogateescape")


def moment(switches: Switches, seconds: float | None) -> int | str | None:
    if seconds is None:
        return None
    if switches.iso_times:
        return datetime.fromtimestamp(seconds, timezone.utc).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    return int(seconds)


def artifact(switches: Switches, name: str, content: bytes) -> Document:
    encoded = base64.b64encode(content).decode()
    if switches.artifact_data:
        return {"type": "base64", "filename": name, "data": encoded}
    return {"filename": name, "content_base64": encoded, "size": len(content),
            "mime_type": mimetypes.guess_type(name)[0] or "application/octet-stream"}


def artifacts(switches: Switches, files: dict[str, bytes]) -> list[Document]:
    return [artifact(switches, name, content) for name, content in files.items()]
