"""Everything that a reset throws away."""

import asyncio
import time
from pathlib import Path
from typing import Any, Coroutine, TypeVar

from .accounts import Account
from .errors import Refusal
from .faults import Script
from .jobs import Job
from .platform_log import LogLine, PlatformLog
from .record import Request
from .resources import Challenge, Machine, Resource, ShellLink
from .sandbox import Sandbox
from .settings import Settings, Switches

T = TypeVar("T")
R = TypeVar("R", bound=Resource)


class State:
    def __init__(self, scratch: Path, isolated: bool) -> None:
        self.scratch = scratch
        self.isolated = isolated
        self.switches = Switches()
        self.settings = Settings()
        self.script = Script()
        self.requests: list[Request] = []
        self.connections = 0
        self.crashes: list[str] = []  # tracebacks of the stand-in's own bugs
        self.accounts: dict[str, Account] = {}
        self.account = self.add_account()
        self.jobs: dict[str, Job] = {}
        self.active_jobs: set[Job] = set()
        self.runs = 0
        self.peak_jobs = 0
        self.resources: dict[str, Resource] = {}
        self.shells: list[ShellLink] = []
        self.challenges: dict[str, Challenge] = {}  # those not yet answered
        self.platform_log = PlatformLog()
        self._sandboxes: set[Sandbox] = set()
        self._tasks: set[asyncio.Task[Any]] = set()

    def now(self) -> float:
        return time.time() + self.settings.clock_skew

    def add_account(self) -> Account:
        account = Account()
        self.accounts[account.public_key] = account
        return account

    def all(self, kind: type[R]) -> list[R]:
        return [found for found in list(self.resources.values()) if isinstance(found, kind)]

    def log(self, text: str, source: str, level: str, age: float = 0) -> None:
        self.platform_log.add(LogLine(text, source, level, self.now() - age))

    def slots_used(self, account: Account) -> int:
        holders: list[Job | Machine] = [*self.active_jobs, *self.all(Machine)]
        return sum(holder.slots for holder in holders if holder.owner is account)

    def need_slots(self, account: Account, wanted: int) -> None:
        used = self.slots_used(account)
        if wanted > 0 and used + wanted > account.concurrency:
            raise Refusal(429, "concurrency_limit_reached", "All slots are busy", retry_after=1,
                          active_executions=used, concurrency_limit=account.concurrency)

    def new_sandbox(self) -> Sandbox:
        sandbox = Sandbox(self.scratch, self.isolated)
        self._sandboxes.add(sandbox)
        return sandbox

    async def discard(self, sandbox: Sandbox) -> None:
        await sandbox.destroy()
        self._sandboxes.discard(sandbox)

    def spawn(self, work: Coroutine[Any, Any, T]) -> "asyncio.Task[T]":
        """Run work that outlives its connection, but not this state."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def close(self) -> None:
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)
        await asyncio.gather(*map(self.discard, list(self._sandboxes)))
