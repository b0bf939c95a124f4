"""What a key may do, and the rotation of its secret."""

from ..accounts import new_secret
from ..errors import Refusal
from ..routing import Call, Routes
from .challenges import require_code

routes = Routes()
TIERS = {"free": -1, "demo": 0, "credit": 2}
VALID_SECONDS = 30 * 86400


def limits(call: Call) -> dict[str, object]:
    account = call.account
    return {"tier": TIERS[account.billing], "concurrency": account.concurrency,
            "rate_per_minute": account.rate_per_minute, "burst": account.burst}


@routes.add("POST", "/keys/validate")
async def validate(call: Call) -> object:
    call.no_body()
    credit = {"credit_balance_usd": "4.20"} if call.account.billing == "credit" else {}
    return {"valid": True, "status": "active", "billing": call.account.billing, **limits(call),
            **credit, "valid_through": int(call.state.now() + VALID_SECONDS) * 1000}


@routes.add("GET", "/keys/self")
async def describe(call: Call) -> object:
    return limits(call)


@routes.add("POST", "/keys/{report:stats|am-i-throttled}")
async def usage(call: Call) -> object:
    used = call.state.slots_used(call.account)
    return limits(call) | {"active_executions": used, "throttled": used >= call.account.concurrency}


@routes.add("POST", "/keys/self/rotate-secret")
async def rotate(call: Call) -> object:
    call.json()
    if not call.account.has_email:
        raise Refusal(403, "email_required", "Add an e-mail address to this key first")
    require_code(call)
    call.account.secret_key = new_secret()
    return {"public_key": call.account.public_key, "secret": call.account.secret_key}
