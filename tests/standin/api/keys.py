"""What a key may do."""

from ..routing import Call, Routes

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
