"""On a terminal: colour, progress, questions, and text that a terminal would act on."""

import subprocess

import pytest

from standin import faults
from standin.settings import Canned
from support.checks import CONTROLS, has_controls, output_of
from support.raw_server import HOLD, READ_HEAD

HOSTILE = dict.fromkeys(
    "name status state language shell container_name network_mode source_type source_id "
    "visibility description url billing error source".split(), CONTROLS)
ITEM = {**HOSTILE, "id": "a", "job_id": "a"}


def test_the_spinner_is_erased_before_the_output(un, standin):
    standin.settings.canned = Canned(b"done\n", seconds=60)
    terminal = un.pty("-t", 61, "echo hi")
    terminal.expect("Waiting")
    standin.script("GET", "/jobs/*", faults.reply(200, {"stdout": "done\n", "exit_code": 0}))
    terminal.expect(r"\r\x1b\[Kdone\r\n\x1b\[2m---")
    assert terminal.wait() == 0


def test_an_upload_shows_a_bar_and_ctrl_c_ends_it(un, raw_server):
    un.write("big", bytes(30 << 20))
    terminal = un.pty("-f", "big", "echo hi", env=raw_server([READ_HEAD, 60, HOLD]).env)
    terminal.expect(r"Uploading \[#* +\] \d+%")
    terminal.send("\x03")
    terminal.expect(r"\x1b\[31mError: ")
    assert terminal.wait() == 130 and terminal.modes() == terminal.initial_modes
    assert b"may have run" not in terminal.output


@pytest.mark.parametrize("arguments, options", [
    ([], {"env": {"NO_COLOR": "1"}}), ([], {"env": {"TERM": "dumb"}}), (["-q"], {}),
    ([], {"stderr": subprocess.STDOUT, "stdout": subprocess.PIPE}),
], ids=["NO_COLOR", "dumb", "quiet", "pipe"])
def test_no_colour_or_progress(un, standin, arguments, options):
    standin.settings.canned = Canned(b"done\n", seconds=0.6)
    terminal = un.pty(*arguments, "echo hi", **options)
    assert terminal.wait() == 0
    shown = terminal.output or terminal.process.stdout.read()
    assert shown.startswith(b"done") and not has_controls(shown)


@pytest.mark.parametrize("action", ["service --destroy", "snapshot --delete", "image --delete",
                                    "service env delete"])
def test_deleting_asks_first(un, standin, action):
    standin.script("DELETE", "*", faults.reply(200, {}), times=None)
    for answer, status in [("\n", 1), ("no\n", 1), ("\x04", 1), ("\x03", 130), ("Y\n", 0)]:
        assert standin.requests == []
        terminal = un.pty(*action.split(), "web")
        terminal.expect(r"web.*\[y/N\] ")
        terminal.send(answer)
        assert terminal.wait() == status
    assert len(standin.requests) == 1


@pytest.mark.parametrize("arguments, options", [
    (["-y"], {}), ([], {"stdin": subprocess.PIPE}), ([], {"stderr": subprocess.PIPE})])
def test_deleting_does_not_ask_a_script(un, standin, api, arguments, options):
    api("POST", "/services", {"name": "web"})
    assert un.pty("service", "--destroy", "web", *arguments, **options).wait() == 0
    assert standin.services == []


@pytest.mark.parametrize("line, document", [
    *((f"{kind} --list", {f"{kind}s": [ITEM]})
      for kind in ("session", "service", "snapshot", "image")),
    *((f"{kind} --info a", ITEM) for kind in ("session", "service", "snapshot", "image")),
    ("jobs", {"jobs": [ITEM]}),
    ("jobs --get a", ITEM),
    ("key", {**HOSTILE, "valid": True, "status": "active"}),
    ("languages", {"languages": [CONTROLS]}),
    ("image --trusted a", {"trusted_keys": [CONTROLS]}),
    ("service --name a", ITEM),
    ("service --logs a", {"log": CONTROLS}),
    ("service env export a", {"env": CONTROLS}),
    ("service --add-domain a --domains b", {"custom_domains": [CONTROLS]}),
    ("paas logs", {"lines": [{"source": CONTROLS, "line": CONTROLS}]}),
], ids=lambda value: value if isinstance(value, str) else "")
def test_control_characters_from_the_server_never_reach_it_raw(un, standin, line, document):
    standin.script("*", "*", faults.reply(200, document), times=None)
    for options in ([], ["--json"]):
        terminal = un.pty(*line.split(), *options, env={"NO_COLOR": "1", "HOME": None})
        assert terminal.wait() == 0 and not has_controls(terminal.output), terminal.output


def test_a_log_keeps_its_colours_on_a_terminal_and_every_byte_in_a_pipe(un, standin):
    log = f"\x1b[1;31mré\x1b[0m\t{CONTROLS}\x1b["
    standin.script("GET", "*", faults.reply(200, {"log": log}), times=None)
    assert output_of(un("service", "--logs", "a")) == log
    terminal = un.pty("service", "--logs", "a")
    assert terminal.wait() == 0 and terminal.output.startswith("\x1b[1;31mré\x1b[0m\t".encode())
