"""The platform's logs."""

import json
import shlex
import signal
import time

import pytest

from standin import faults
from support.checks import assert_failed, output_of

CURSOR = "../home/.unsandbox/paas_log_cursor"


@pytest.fixture(autouse=True)
def lines(standin):
    standin.log("old", "api", age=1800)
    standin.log("a&b=é #1", "api")
    standin.log("slow", "portal", "warning")
    standin.log("up", "pool/n1")


@pytest.mark.parametrize("options, path, query, output", [
    ("", "all", {}, "api          a&b=é #1\nportal       slow\npool/n1      up\n"),
    ("--all -n 1", "all", {"lines": "1"}, "pool/n1      up\n"),
    ("-l warning", "all", {"level": "warning"}, "portal       slow\n"),
    ("--level WARNING", "all", {"level": "warning"}, "portal       slow\n"),
    ("--api --since 1h", "api", {"since": "1h"}, "old\na&b=é #1\n"),
    ("--api --grep '&b=é #'", "api", {"grep": "&b=é #"}, "a&b=é #1\n"),
    ("--portal --grep ''", "portal", {}, "slow\n"),
    ("--pool n1", "pool/n1", {}, "up\n"),
    ("--source pool/n2", "pool/n2", {}, ""),
])
def test_sources_and_filters(un, standin, either_dialect, options, path, query, output):
    assert output_of(un("paas", "logs", *shlex.split(options))) == output
    request, = standin.requests
    assert request.path == f"/logs/{path}"
    assert {"lines": "100", **request.query} == {"lines": "100", "since": "5m", **query}


def test_json_is_an_object_a_line_however_long(un, standin, either_dialect):
    standin.log("é😀" * 20_000, "portal")
    for source in ("--all", "--portal"):
        text = output_of(un("paas", "logs", source, "--json"))
        assert {"source": "portal", "line": "é😀" * 20_000} == json.loads(text.splitlines()[-1])


def test_the_cursor_moves_only_when_lines_were_printed(un, standin):
    cursor = un.write(CURSOR, before := f"{time.time() - 3600:.0f}\n")
    with open("/dev/full", "wb") as full:
        assert_failed(un("paas", "logs", stdout=full), 1)
    assert cursor.read_text() == before
    assert "old" in output_of(un("paas", "logs"))
    assert "old" not in output_of(un("paas", "logs"))
    assert int(cursor.read_text()) == pytest.approx(time.time(), abs=60)
    assert int(standin.requests[-1].query["since"].removesuffix("s")) >= 5


@pytest.mark.parametrize("options", [[], ["--follow"]])
def test_logs_are_for_partners(un, standin, options):
    standin.account.partner = False
    assert_failed(un("paas", "logs", *options), 4, "HTTP 403")
    assert len(standin.requests) == 1


@pytest.mark.parametrize("ending", ["end_log_streams", "drop_connections"])
def test_following_prints_at_once_and_misses_nothing_over_a_break(un, standin, ending):
    standin.switches.notices = True
    process = un.start("paas", "logs", "-f", "--grep", "new")
    standin.wait_until(lambda: standin.state.platform_log.followers)
    standin.log("new 1")
    assert process.stdout.readline() == b"api          new 1\n"
    getattr(standin, ending)()
    standin.log("new 2")
    assert b"api          new 2\n" in process.stdout
    assert int(standin.requests[1].query["since"].removesuffix("s")) >= 10
    process.send_signal(signal.SIGINT)
    assert (process.wait(30), process.stderr.read()) == (130, b"")


def test_following_shows_plain_data_and_ends_with_its_reader(un, standin):
    events = ': hi\n\ndata: :keepalive\n\ndata: plain\n\ndata: {"line":"x","source":"api"}\n\n'
    standin.script("GET", "*/stream", faults.reply(200, events))
    process = un.start("paas", "logs", "--follow", "--json", "--since", "1m")
    assert [json.loads(process.stdout.readline()) for _ in range(2)] == [
        {"source": "all", "line": "plain"}, {"source": "api", "line": "x"}]
    process.stdout.close()
    standin.log("unread")
    assert process.wait(30) == 141
