"""The code blocks of docs/containers.md, by the name that follows their language."""

import re

from support.runner import REPOSITORY

PAGE = (REPOSITORY / "docs/containers.md").read_text()
BLOCKS: dict[str, str] = dict(re.findall(r"^```\w+ ?(.*)\n((?:.*\n)*?)```$", PAGE, re.MULTILINE))


def snippet(name: str, places: dict[str, object] = {}) -> str:
    """The block, with each placeholder in `places` replaced."""
    text = BLOCKS[name]
    for placeholder, value in places.items():
        assert placeholder in text, f"{name} has no {placeholder}"
        text = text.replace(placeholder, str(value))
    return text
