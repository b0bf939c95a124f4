"""Files that travel into and out of a sandbox."""

import base64
import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path, PurePosixPath

from ..errors import bad_request
from ..fields import Document

MAX_FILES = 1000


def decode_inputs(request: Document) -> dict[str, bytes]:
    """A checked request's input_files, by their paths under the input directory."""
    items = request.get("input_files", [])
    if len(items) > MAX_FILES:
        raise bad_request(f"At most {MAX_FILES} input files")
    inputs: dict[str, bytes] = {}
    for item in items:
        path = PurePosixPath(item["filename"].lstrip("/"))
        if not path.parts or ".." in path.parts or str(path) in inputs:
            raise bad_request(f"The file name {item['filename']!a} is unsafe or repeated")
        try:
            inputs[str(path)] = base64.b64decode(item["content"], validate=True)
        except ValueError:
            raise bad_request(f"The content of {item['filename']!a} is not base64") from None
    return inputs


def inside(root: Path, name: str) -> Path:
    """The host's path to a sandbox file, which the sandbox's symlinks cannot lead outside."""
    path = Path(os.path.realpath(root / name))
    if not path.is_relative_to(root):
        raise PermissionError(f"/{name} leads out of the sandbox")
    return path


def regular_files(directory: Path) -> dict[str, bytes]:
    return {str(path.relative_to(directory)): path.read_bytes()
            for parent, _, names in sorted(os.walk(directory))
            for path in sorted(Path(parent, name) for name in names)
            if stat.S_ISREG(path.lstat().st_mode)}


def remove_tree(root: Path) -> None:
    """Remove a tree, read-only directories included."""
    for parent, directories, _ in os.walk(root):
        for path in (Path(parent, name) for name in directories):
            with suppress(FileNotFoundError):  # a delete and a reset may both be removing it
                if not path.is_symlink():
                    path.chmod(0o700)
    shutil.rmtree(root, ignore_errors=True)


def _copy_if_regular(source: str, target: str) -> None:
    with suppress(FileNotFoundError):  # a running program removed it
        if stat.S_ISREG(os.lstat(source).st_mode):
            shutil.copy2(source, target)


def replace_tree(target: Path, source: Path) -> None:
    remove_tree(target)
    shutil.copytree(source, target, symlinks=True, copy_function=_copy_if_regular)


def tree_size(root: Path) -> int:
    size = 0
    for parent, _, names in os.walk(root):
        for name in names:
            with suppress(FileNotFoundError):
                size += Path(parent, name).lstat().st_size
    return size
