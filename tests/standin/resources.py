"""What an account owns. Each resource keeps its files in a sandbox of its own."""

import asyncio
import secrets
from dataclasses import dataclass, field
from typing import ClassVar

from .accounts import Account
from .sandbox import Sandbox


@dataclass(eq=False, kw_only=True)
class Resource:
    kind: ClassVar[str]
    owner: Account
    sandbox: Sandbox
    created_at: float
    id: str = field(init=False)
    locked: bool = False

    def __post_init__(self) -> None:
        self.id = f"unsb-{self.kind}-{secrets.token_hex(4)}-{secrets.token_hex(4)}"


@dataclass(eq=False)
class ShellLink:
    """One WebSocket connection to a terminal, as the server saw it."""

    machine_id: str
    open: bool = True
    sizes: list[tuple[int, int]] = field(default_factory=list)  # (cols, rows) of each resize
    pings: int = 0  # received
    pongs: int = 0
    bytes_in: int = 0
    bytes_out: int = 0
    hang_up: asyncio.Event = field(default_factory=asyncio.Event, repr=False)


@dataclass(eq=False, kw_only=True)
class Machine(Resource):
    network_mode: str
    vcpu: int = 1
    state: str = "running"
    container_name: str = field(default_factory=lambda: f"unsb-vm-{secrets.token_hex(4)}")
    shell: str = "bash"
    multiplexer: str | None = None
    env: dict[str, str] = field(default_factory=dict)  # for every command
    recording: bytearray | None = None  # of the terminal, when audited

    @property
    def slots(self) -> int:
        return 0 if self.state in ("frozen", "terminated") else self.vcpu


@dataclass(eq=False, kw_only=True)
class Session(Machine):
    kind = "session"
    ttl: int
    usual_vcpu: int  # without a boost


@dataclass(eq=False, kw_only=True)
class Service(Machine):
    kind = "service"
    name: str
    ports: list[int]
    domains: list[str]
    service_type: str | None
    unfreeze_on_demand: bool
    show_freeze_page: bool = True
    bootstrap: str | None = None
    log: bytearray = field(default_factory=bytearray, repr=False)
    vault: str | None = field(default=None, repr=False)
    vault_updated_at: float | None = None
    booting: "asyncio.Task[None] | None" = None


@dataclass(eq=False, kw_only=True)
class Copy(Resource):
    """Files taken from another resource; nothing runs in its sandbox."""

    name: str | None
    source_type: str
    source_id: str
    size_bytes: int = 0


@dataclass(eq=False, kw_only=True)
class Snapshot(Copy):
    kind = "snapshot"
    container_name: str
    hot: bool


@dataclass(eq=False, kw_only=True)
class Image(Copy):
    kind = "image"
    description: str | None
    visibility: str = "private"
    trusted_keys: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Challenge:
    """A one-time code, good for one account's repeat of one request."""

    account: Account
    request_line: str
    id: str = field(default_factory=lambda: f"c-{secrets.token_hex(6)}")
    code: str = field(default_factory=lambda: f"{secrets.randbelow(10 ** 6):06}")
