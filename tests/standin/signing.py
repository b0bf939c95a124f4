"""Request signatures."""

import hmac
import re
from dataclasses import dataclass

from .accounts import Account
from .errors import Refusal
from .record import Request
from .state import State

WINDOW_SECONDS = 300


@dataclass(frozen=True)
class Claim:
    public_key: str
    timestamp: str
    signature: str


def sign(secret_key: str, timestamp: int | str, method: str, path: str, body: bytes = b"") -> str:
    head = f"{timestamp}:{method}:{path}:".encode(errors="surrogateescape")
    mac = hmac.new(secret_key.encode(), head, "sha256")
    mac.update(body)
    return mac.hexdigest()


def claim_of(state: State, request: Request) -> Claim:
    if request.path.endswith("/shell") and "Upgrade" in request.headers:
        if not state.switches.shell_header_auth:
            return Claim(*(request.query.get(n, "") for n in ("auth", "timestamp", "signature")))
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    return Claim(key if scheme == "Bearer" else "", request.headers.get("X-Timestamp", ""),
                 request.headers.get("X-Signature", ""))


def authenticate(state: State, request: Request) -> Account:
    """Give the account that signed the request, or refuse with 401."""
    terse = state.switches.terse_errors

    def refuse(error: str, message: str) -> Refusal:
        refusal = Refusal(401, error.lstrip(":")) if terse else Refusal(401, error, message)
        if request.path == "/keys/validate":
            refusal.document["valid"] = False
        return refusal

    claim = claim_of(state, request)
    account = state.accounts.get(claim.public_key)
    if account is None:
        raise refuse("Invalid API key", "The public key is missing or unknown")
    now = state.now() if state.switches.window_at_end else request.server_time
    if (not re.fullmatch(r"[1-9][0-9]{0,17}", claim.timestamp)
            or abs(int(claim.timestamp) - now) > WINDOW_SECONDS):
        raise refuse("Timestamp out of range" if terse else "unauthorized",
                     "Request timestamp is missing or more than 5 minutes off")
    if claim.signature != sign(account.secret_key, claim.timestamp, request.method, request.path,
                               request.body):
        raise refuse(":invalid_signature", "Invalid HMAC signature")
    if account.status != "active":
        raise refuse(f":{account.status}", f"The key is {account.status}")
    return account
