"""Fixtures of the end-to-end tests; tests/standin/README.md describes them.

Every server takes a free port and every worker has its own stand-in, so tests can run at once.
"""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Callable, Iterator

import pytest

from standin import Endpoint, Standin
from standin.pki import Leaf
from standin.sandbox import why_not_isolated
from support import front_ends
from support.client import Client
from support.proxy import ConnectProxy
from support.raw_server import RawServer, Step
from support.relay import Relay
from support.runner import Un


def pytest_runtest_setup(item: pytest.Item) -> None:
    if item.get_closest_marker("needs_isolation") and (reason := why_not_isolated()):
        pytest.skip(f"the stand-in has no isolation here: {reason}")


@pytest.fixture(scope="session")
def shared_standin() -> Iterator[Standin]:
    with Standin() as server:
        yield server


@pytest.fixture
def standin(shared_standin: Standin) -> Iterator[Standin]:
    yield shared_standin
    crashes = shared_standin.state.crashes
    shared_standin.reset()
    assert not crashes, crashes[0]


@pytest.fixture(params=["usual", "flipped"])
def either_dialect(request: pytest.FixtureRequest, standin: Standin) -> None:
    """Run the test twice, the second time with every switch flipped."""
    if request.param == "flipped":
        standin.switches.flip_all()


@pytest.fixture
def un(standin: Standin, tmp_path: Path) -> Iterator[Un]:
    with closing(Un(standin.env, tmp_path)) as runner:
        yield runner


@pytest.fixture
def api(standin: Standin) -> Client:
    return Client(standin.plain, standin.account)


@pytest.fixture
def cleanup() -> Iterator[ExitStack]:
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def front_end(standin: Standin, cleanup: ExitStack) -> Callable[..., Endpoint]:
    def start(name: str, leaf: Leaf | None = None) -> Endpoint:
        return cleanup.enter_context(front_ends.serve(name, standin.plain, leaf or standin.leaf))

    return start


@pytest.fixture
def tls13_server(front_end: Callable[..., Endpoint]) -> Endpoint:
    return front_end("tls13-only")


@pytest.fixture
def connect_proxy(standin: Standin, cleanup: ExitStack) -> Callable[..., ConnectProxy]:
    def start(user: str | None = None, password: str = "") -> ConnectProxy:
        proxy = cleanup.enter_context(closing(ConnectProxy(user, password)))
        for endpoint in (standin.api, standin.portal, standin.plain):
            proxy.allow(endpoint)
        return proxy

    return start


@pytest.fixture
def relay(standin: Standin, cleanup: ExitStack) -> Callable[..., Relay]:
    def start(round_trip: float = 0, to: Endpoint | None = None) -> Relay:
        return cleanup.enter_context(closing(Relay(to or standin.api, round_trip)))

    return start


@pytest.fixture
def raw_server(cleanup: ExitStack) -> Callable[..., RawServer]:
    def start(*scripts: bytes | list[Step], leaf: Leaf | None = None) -> RawServer:
        return cleanup.enter_context(closing(RawServer(scripts, leaf)))

    return start
