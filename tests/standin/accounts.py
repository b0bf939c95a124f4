"""Key pairs, their plans and their rate limits."""

import math
import secrets
import string
import time
from dataclasses import dataclass, field

from .errors import Refusal


def random_key(prefix: str, group_size: int) -> str:
    alphabet = string.ascii_lowercase + string.digits
    groups = ("".join(secrets.choice(alphabet) for _ in range(group_size)) for _ in range(4))
    return "-".join([prefix, *groups])


def new_secret() -> str:
    return random_key("unsb-sk", 5)


@dataclass(eq=False, slots=True)
class Account:
    public_key: str = field(default_factory=lambda: random_key("unsb-pk", 4))
    secret_key: str = field(default_factory=new_secret)
    status: str = "active"  # or expired, suspended
    billing: str = "credit"  # or free, demo
    concurrency: int = 32
    rate_per_minute: int = 600_000
    burst: int = 10_000
    has_email: bool = True  # needed to rotate the secret
    guarded: bool = False  # deletes and unlocks need a one-time code
    partner: bool = True  # may read the platform's logs
    _spent: float = field(default=0, init=False)
    _spent_at: float = field(default=0, init=False)

    @property
    def env(self) -> dict[str, str]:
        return {"UNSANDBOX_PUBLIC_KEY": self.public_key, "UNSANDBOX_SECRET_KEY": self.secret_key}

    def spend_request(self) -> None:
        """Take one request from a bucket that holds `burst` and refills at the key's rate."""
        now, per_second = time.monotonic(), self.rate_per_minute / 60
        self._spent = max(0, self._spent - (now - self._spent_at) * per_second)
        self._spent_at = now
        excess = self._spent + 1 - self.burst
        if excess > 0:
            raise Refusal(429, "rate_limit_exceeded", "Too many requests",
                          retry_after=math.ceil(excess / per_second))
        self._spent += 1
