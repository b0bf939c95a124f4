"""Without a mark, a test runs on the measured board alone."""

import pytest

from .guest import BOARDS

on_every_board = pytest.mark.parametrize("board", BOARDS)
