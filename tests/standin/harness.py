"""The stand-in as tests and benchmarks hold it: serving from a background thread."""

import tempfile
import time
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Callable, TypeVar

from . import sandbox
from .accounts import Account
from .faults import Fault
from .listener import Listener
from .loopback import Background
from .pki import Leaf, Pki
from .record import Request
from .resources import Image, Service, Session, ShellLink, Snapshot
from .settings import Settings, Switches
from .state import State

T = TypeVar("T")
BOTH_HOSTS = ("api", "portal")


@dataclass(frozen=True)
class Endpoint:
    """A loopback port that leads to the stand-in, with TLS if it has a CA file."""

    port: int
    ca_file: Path | None

    @property
    def url(self) -> str:
        return f"{'https' if self.ca_file else 'http'}://localhost:{self.port}"

    @property
    def env(self) -> dict[str, str]:
        """The variables that point a client here."""
        trust = {"SSL_CERT_FILE": str(self.ca_file)} if self.ca_file else {}
        return {"UNSANDBOX_API_URL": self.url, "UNSANDBOX_PORTAL_URL": self.url, **trust}


class Standin:
    def __init__(self, isolate: bool = True) -> None:
        self.why_not_isolated = sandbox.why_not_isolated() if isolate else "turned off"
        self._scratch = tempfile.TemporaryDirectory(prefix="standin-")
        self._background = Background()
        self._listeners: list[Listener] = []
        self.state = self._new_state()
        self.pki = Pki(Path(self._scratch.name, "pki"))
        self.leaf = self.pki.leaf()
        self.api = self.listen(self.leaf, hosts=("api",))
        self.portal = self.listen(self.leaf, hosts=("portal",))
        self.plain = self.listen(None)
        self._lasting_listeners = len(self._listeners)

    def __enter__(self) -> "Standin":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._background.run(self._clear(keep_listeners=0))
        self._background.stop()
        self._scratch.cleanup()

    def reset(self) -> None:
        """End every process and connection, and start again with new keys on the same ports."""
        self._background.run(self._clear(keep_listeners=self._lasting_listeners))

    def listen(self, leaf: Leaf | None, hosts: tuple[str, ...] = BOTH_HOSTS) -> Endpoint:
        """Serve on one more port until the next reset; with no leaf, as plain HTTP."""
        listener = self.call(lambda: Listener(lambda: self.state, hosts))
        self._background.run(listener.open(leaf.server_context() if leaf else None))
        self._listeners.append(listener)
        return Endpoint(listener.port, leaf.ca_file if leaf else None)

    def call(self, action: Callable[[], T]) -> T:
        """Run an action in the server's thread, between two steps of its work."""
        async def act() -> T:
            return action()

        return self._background.run(act())

    @property
    def env(self) -> dict[str, str]:
        return {**self.api.env, "UNSANDBOX_PORTAL_URL": self.portal.url, **self.account.env}

    @property
    def account(self) -> Account:
        return self.state.account

    @property
    def switches(self) -> Switches:
        return self.state.switches

    @property
    def settings(self) -> Settings:
        return self.state.settings

    @property
    def requests(self) -> list[Request]:
        return self.state.requests

    @property
    def runs(self) -> int:
        """How many jobs and commands were really started."""
        return self.state.runs

    @property
    def connections(self) -> int:
        return self.state.connections

    @property
    def sessions(self) -> list[Session]:
        """Those not yet deleted, even if their shell has ended."""
        return self.state.all(Session)

    @property
    def services(self) -> list[Service]:
        return self.state.all(Service)

    @property
    def snapshots(self) -> list[Snapshot]:
        return self.state.all(Snapshot)

    @property
    def images(self) -> list[Image]:
        return self.state.all(Image)

    @property
    def shells(self) -> list[ShellLink]:
        return self.state.shells

    def one_time_code(self) -> str:
        """The code of the newest open challenge, once there is one."""
        return self.wait_until(lambda: list(self.state.challenges.values()))[-1].code

    def log(self, text: str, source: str = "api", level: str = "info", age: float = 0) -> None:
        """Add a line to the platform log, as if written `age` seconds ago."""
        self.call(lambda: self.state.log(text, source, level, age))

    def end_log_streams(self) -> None:
        self.call(self.state.platform_log.end_streams)

    def script(self, method: str, path: str, *faults: Fault, times: int | None = 1) -> None:
        """Give matching requests these faults in turn, `times` over (None: for ever)."""
        self.state.script.add(method, path, faults, times)

    def sent(self, method: str = "*", path: str = "*") -> list[Request]:
        return [request for request in self.requests
                if fnmatchcase(request.method, method) and fnmatchcase(request.path, path)]

    def wait_until(self, condition: Callable[[], T], timeout: float = 20) -> T:
        """Poll a condition on the server's state, and give its first true value."""
        deadline = time.monotonic() + timeout
        while not (value := self.call(condition)):
            if time.monotonic() > deadline:
                raise TimeoutError(f"still false; requests: {[r.line for r in self.requests]}")
            time.sleep(0.005)
        return value

    def drop_connections(self) -> None:
        """Cut every open connection, shells and event streams included."""
        for listener in self._listeners:
            self.call(listener.drop_connections)

    def _new_state(self) -> State:
        return State(Path(self._scratch.name), isolated=self.why_not_isolated is None)

    async def _clear(self, keep_listeners: int) -> None:
        while len(self._listeners) > keep_listeners:
            self._listeners.pop().close()
        for listener in self._listeners:
            listener.drop_connections()
        await self.state.close()
        self.state = self._new_state()
