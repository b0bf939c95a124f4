"""Assertions and arrangements that the tests of the command line share."""

import resource
from pathlib import Path
from typing import Callable

from .runner import Result

# What a terminal would act on: a new title, a cleared screen, a C1 introducer, and a forged line.
CONTROLS = "a\x1b]0;t\x07\x1b[2J\x9b1m\x7f\r\nb"


def assert_failed(result: Result, status: int, *words: str) -> None:
    """It printed one error that has all these words, and exited with `status`."""
    assert (result.code, result.err.count("Error: ")) == (status, 1), result
    assert [word for word in words if word not in result.err] == [], result.err
    # A sanitizer exits with 1, as un may.
    assert "Sanitizer" not in result.err and "runtime error" not in result.err, result.err


def output_of(result: Result) -> str:
    assert result.code == 0, result
    return result.out


def has_controls(output: bytes | bytearray) -> bool:
    return any(control.encode() in output for control in "\x1b\x07\x9b\x7f")


def files_in(directory: Path) -> dict[str, bytes]:
    """Every file below it, hidden ones too, by relative path."""
    return {str(path.relative_to(directory)): path.read_bytes()
            for path in directory.rglob("*") if path.is_file()}


def file_size_limit(size: int) -> Callable[[], None]:
    """A preexec_fn after which the disk seems full once a file has this size."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
