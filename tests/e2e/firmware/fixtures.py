"""Fixtures that the firmware's test modules load as a plugin."""

from contextlib import ExitStack, closing
from typing import Any, Callable

import pytest

from standin import Endpoint, Standin

from .guest import MEASURED_BOARD, Guest
from .probe import Probe
from .services import HOST


@pytest.fixture
def board() -> str:
    return MEASURED_BOARD


@pytest.fixture
def service(standin: Standin) -> Endpoint:
    return standin.listen(standin.pki.leaf(host=HOST))


@pytest.fixture
def boot(board: str, service: Endpoint, standin: Standin,
         cleanup: ExitStack) -> Callable[..., Guest]:
    """boot(image, **options) starts a Guest, by default against `service` with the usual keys."""
    def start(image: str, **options: Any) -> Guest:
        options = {"server": service, "account": standin.account, **options}
        return cleanup.enter_context(closing(Guest(board, image, **options)))

    return start


@pytest.fixture
def probe(boot: Callable[..., Guest]) -> Probe:
    return Probe(boot("probe"))
