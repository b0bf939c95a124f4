"""A job's life: running, then completed, timed out or cancelled."""

import asyncio
import time
import uuid
from dataclasses import dataclass, field

from .accounts import Account

MAX_OUTPUT_BYTES = 1 << 30


class Capture(bytearray):
    def add(self, data: bytes) -> None:
        self.extend(data[:MAX_OUTPUT_BYTES - len(self)])


@dataclass(eq=False)
class Job:
    owner: Account
    language: str
    network_mode: str
    slots: int
    created_at: float
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    status: str = "running"
    stdout: Capture = field(default_factory=Capture, repr=False)
    stderr: Capture = field(default_factory=Capture, repr=False)
    exit_code: int | None = None
    error: str | None = None
    artifacts: dict[str, bytes] = field(default_factory=dict, repr=False)
    programs: dict[str, bytes] = field(default_factory=dict, repr=False)  # compiler output
    seconds: float = 0
    done: asyncio.Event = field(default_factory=asyncio.Event)
    cancel_asked: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def active(self) -> bool:
        return not self.done.is_set()

    async def supervise(self, program: "asyncio.Task[int]", limit: float | None) -> None:
        """Wait for the program's exit code, its time limit or a cancellation."""
        started = time.monotonic()
        cancel = asyncio.create_task(self.cancel_asked.wait())
        try:
            await asyncio.wait([program, cancel], timeout=limit,
                               return_when=asyncio.FIRST_COMPLETED)
            if program.done():
                self.exit_code = program.result()
        except OSError as error:
            self.status, self.error = "failed", str(error)
        else:
            if program.done():
                self.status = "completed"
            elif cancel.done():
                self.status, self.error = "cancelled", "The job was cancelled"
            else:
                self.status, self.error = "timeout", f"Execution timeout after {limit:g} s"
        finally:
            self.seconds = time.monotonic() - started
            cancel.cancel()
            program.cancel()
            await asyncio.wait([program])
