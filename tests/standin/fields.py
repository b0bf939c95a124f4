"""Strict checks of JSON request bodies."""

import json
import re
from dataclasses import dataclass
from typing import Any, Callable, Mapping

from .errors import bad_request

Document = dict[str, Any]


@dataclass(frozen=True)
class Rule:
    wanted: str
    accepts: Callable[[Any], object]


Schema = Mapping[str, Rule]


def integer(low: int, high: int) -> Rule:
    return Rule(f"an integer from {low} to {high}", lambda v: type(v) is int and low <= v <= high)


def one_of(*choices: str) -> Rule:
    return Rule("one of " + ", ".join(choices), lambda v: v in choices)


def matching(wanted: str, pattern: str) -> Rule:
    return Rule(wanted, lambda v: isinstance(v, str) and re.fullmatch(pattern, v, re.DOTALL))


def array_of(item: Rule) -> Rule:
    return Rule(f"an array, each item {item.wanted}",
                lambda v: isinstance(v, list) and all(map(item.accepts, v)))


BOOLEAN = Rule("true or false", lambda v: isinstance(v, bool))
STRING = matching("a string of Unicode text", r"[^\ud800-\udfff]*")
TEXT = matching("a string with no NUL", r"[^\0\ud800-\udfff]*")
NAME = matching("a non-empty string with no NUL", r"[^\0\ud800-\udfff]+")
VCPU = integer(1, 8)
NETWORK_MODE = one_of("zerotrust", "semitrusted")
ENV = Rule("an object of at most 256 strings", lambda v: (
    isinstance(v, dict) and len(v) <= 256
    and all(NAME.accepts(name) and "=" not in name and TEXT.accepts(v[name]) for name in v)))
INPUT_FILES = array_of(Rule("an object of the strings filename and content", lambda v: (
    isinstance(v, dict) and v.keys() == {"filename", "content"}
    and NAME.accepts(v["filename"]) and isinstance(v["content"], str))))
# What a job, a session and a service all take.
MACHINE = {"network_mode": NETWORK_MODE, "vcpu": VCPU, "os": one_of("linux", "freebsd"),
           "input_files": INPUT_FILES}


def _without_duplicates(members: list[tuple[str, Any]]) -> Document:
    document = dict(members)
    if len(document) != len(members):
        raise ValueError("a member is repeated")
    return document


def parse(body: bytes) -> Any:
    try:
        return json.loads(body.decode(), object_pairs_hook=_without_duplicates)
    except (ValueError, RecursionError) as error:
        raise bad_request(f"Not JSON in UTF-8: {error}") from None


def check(document: Any, required: Schema, optional: Schema) -> Document:
    if not isinstance(document, dict):
        raise bad_request("The body must be a JSON object")
    for name in required:
        if name not in document:
            raise bad_request(f"{name} is required")
    for name, value in document.items():
        rule = required.get(name) or optional.get(name)
        if rule is None:
            raise bad_request(f"Unknown field {name!a}")
        if not rule.accepts(value):
            raise bad_request(f"{name} must be {rule.wanted}")
    return document
