"""Fixtures that the packages' test modules load as a plugin."""

from pathlib import Path

import pytest

from support.runner import Un

from .user import User


@pytest.fixture
def user(un: Un) -> User:
    return User(un)


@pytest.fixture
def deb(user: User) -> Path:
    """Installs the .deb for the user, and gives their /usr."""
    user.run("sudo dpkg --install un_*.deb")
    return user.root / "usr"
