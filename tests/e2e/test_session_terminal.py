"""Interactive un session, in tmux as a user's terminal, on a bare terminal and on pipes."""

import hashlib
import random
import re
import shlex
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

PROMPT = r"(?m)[#$]( |$)"


class Pane:
    """A tmux server of its own, whose one pane runs `un` and then reports."""

    def __init__(self, un, directory, arguments):
        self._tmux = ["tmux", "-S", f"{directory}/socket", "-f", "/dev/null"]
        self._un = un
        script = (f"before=$(stty -g); {shlex.join([*un.command, 'session', *arguments])}; "
                  'code=$?; [ "$before" = "$(stty -g)" ] && echo "restored, status $code"; cat')
        self("new-session", "-d", "-x", "100", "-y", "30", "sh", "-c", script)

    def __call__(self, *arguments):
        return subprocess.check_output([*self._tmux, *arguments], env=self._un.environment(),
                                       cwd=self._un.cwd, text=True)

    def type(self, line):
        self("send-keys", "-l", line)
        self("send-keys", "Enter")

    def expect(self, pattern):
        deadline = time.monotonic() + 30
        while not (found := re.search(pattern, screen := self("capture-pane", "-pJ"), re.M)):
            assert time.monotonic() < deadline, f"no {pattern!r} in:\n{screen}"
            time.sleep(0.02)
        return found


@pytest.fixture
def pane(un, cleanup):
    def start(*arguments, prompt=PROMPT):
        started = Pane(un, cleanup.enter_context(tempfile.TemporaryDirectory()), arguments)
        cleanup.callback(started, "kill-server")
        started.expect(prompt)
        return started

    return start


def test_keys_size_and_exit(pane, standin, either_dialect):
    window = pane()
    window.type("stty size")
    window.expect("^30 100")
    window("resize-window", "-x", "90", "-y", "20")
    standin.wait_until(lambda: standin.shells[0].sizes == [(100, 30), (90, 20)])
    window.type("stty size; sh -c 'echo asleep; sleep 100'")
    window.expect("^20 90 *\nasleep")
    window("send-keys", "C-c")
    window.type("echo code $?")
    window.expect("^code 130")
    window.type("exit")
    window.expect("^restored, status 0")
    assert not standin.sessions
    assert standin.shells[0].pongs or not standin.switches.pings


def test_a_large_paste_loses_no_byte(pane, un):
    text = random.Random(2).randbytes(1 << 20).hex().encode()
    window = pane()
    window.type(f"stty raw -echo; echo rea''dy; sleep 0.3; head -c {len(text)} | sha1sum")
    window.expect("ready")
    window("load-buffer", un.write("paste", text))
    window("paste-buffer")
    window.expect(hashlib.sha1(text).hexdigest())


def test_another_shell(pane):
    window = pane("--shell", "python3", prompt=">>>")
    window.type("6 * 7")
    window.expect("^42")
    window("send-keys", "C-d")
    window.expect("^restored, status 0")


@pytest.mark.parametrize("option, detach", [("--tmux", "C-b"), ("--screen", "C-a")])
def test_a_multiplexer_survives_a_lost_link_and_a_detach(pane, standin, option, detach):
    window = pane(option)
    window.type("kept=yes; echo set $kept")
    window.expect("^set yes")
    window("send-keys", "-l", "echo half")
    window.expect("echo half")
    standin.drop_connections()
    standin.wait_until(lambda: len(standin.shells) == 2 and len(standin.shells[1].sizes) == 2)
    window.expect("echo half")
    window.type(" typed $kept")
    window.expect("^half typed yes")
    window("send-keys", detach, "d")
    (session,) = standin.sessions
    window.expect(f"un session --attach {session.id}.*\nrestored, status 0")

    window = pane("--attach", session.container_name, "-o", "out", prompt="half typed yes")
    window.type("exit")
    window.expect("^restored, status 0")
    assert not standin.sessions


def test_a_lost_link_restores_the_screen_and_deletes_a_plain_session(pane, standin):
    window = pane()
    window.type(r"printf '\e[?1049h\e[?25l\e[?1000h'; echo full''screen")
    window.expect("fullscreen")
    standin.drop_connections()
    window.expect("^restored, status 1")
    assert window("display", "-p", "#{alternate_on}#{cursor_flag}#{mouse_any_flag}") == "010\n"
    assert not standin.sessions


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT])
@pytest.mark.parametrize("options", [(), ("--tmux",)])
def test_a_signal_restores_the_terminal(un, standin, number, options):
    terminal = un.pty("session", *options)
    terminal.expect(PROMPT)
    assert terminal.modes() != terminal.initial_modes
    terminal.process.send_signal(number)
    assert (terminal.wait(), terminal.modes()) == (128 + number, terminal.initial_modes)
    assert len(standin.sessions) == len(options)
    assert all(session.id.encode() in terminal.output[-200:] for session in standin.sessions)


def test_closing_the_window_deletes_the_session(un, standin):
    terminal = un.pty("session")
    terminal.expect(PROMPT)
    terminal.close()
    assert (terminal.process.wait(30), standin.sessions) == (129, [])


def test_an_idle_session_is_never_woken(un):
    def wake_ups():
        return re.findall(r"ctxt_switches:\s+(\d+)",
                          Path(f"/proc/{terminal.process.pid}/status").read_text())

    def sleeps_a_second():
        before = wake_ups()
        time.sleep(1)
        return wake_ups() == before

    terminal = un.pty("session")
    terminal.expect(PROMPT)
    assert any(sleeps_a_second() for _ in range(5))


@pytest.mark.parametrize("options, script", [
    ((), "sleep 0.6; echo $((6 * 7))\n"),
    ((), "cat >/dev/null; echo $((6 * 7))\nread by cat"),
    (("--shell", "python3"), "print(6 * 7)"),
])
def test_piped_input_runs_to_its_end(un, standin, options, script):
    result = un("session", "-q", *options, stdin=script)
    assert (result.code, result.err, standin.sessions) == (0, "", []) and "42\r\n" in result.out


def test_the_end_of_piped_input_leaves_a_persistent_session_running(un, standin):
    result = un("session", "--tmux", stdin="touch done\n")
    (session,) = standin.sessions
    assert (result.code, session.state) == (0, "running") and session.id in result.err
    standin.wait_until((session.sandbox.root / "root/done").exists)


def test_an_audit_is_saved(un):
    assert un("session", "--audit", stdin="echo audited\nexit\n").code == 0
    saved = {path.name.split("-")[0]: path for path in un.cwd.iterdir()}
    assert set(saved) == {"bash_history", "session.log"}
    assert "echo audited" in saved["bash_history"].read_text()


def test_attaching_to_nothing_is_explained(un):
    result = un("session", "--attach", "unsb-session-none")
    assert result.code == 4 and "404" in result.err and "lives on" not in result.err
