"""un session -c"""

import os
import random
import signal
import subprocess

import pytest

from standin import faults


def start_sleeper(un, **options):
    process = un.start("session", "-c", "echo up; sleep 100", **options)
    assert process.stdout.readline() == b"up\n"
    return process


def test_commands_share_a_shell_and_the_first_has_stdin(un, standin, either_dialect):
    result = un("session", "-c", "read a; cd /usr; echo e >&2", "-c", 'cat; echo "$a $PWD $K"',
                "-e", "K=v", stdin="one\ntwo\n")
    assert (result.code, result.out, result.err) == (0, "one /usr v\n", "e\n")
    assert not standin.sessions


@pytest.mark.parametrize("command, code", [("(exit 7)", 7), ("exit 3", 3), ("no_such", 127)])
def test_the_first_failure_stops_the_rest(un, standin, command, code):
    result = un("session", "-c", "echo one", "-c", command, "-c", "echo never")
    assert (result.code, result.out, standin.sessions) == (code, "one\n", [])


def test_exit_0_is_a_success_only_if_nothing_follows(un):
    assert un("session", "-c", "exit 0").code == 0
    result = un("session", "-c", "exit 0", "-c", "echo never")
    assert (result.code, result.out) == (1, "") and "the shell ended" in result.err


@pytest.mark.parametrize("command", ["sleep 100", "exec sleep 100"])
def test_a_timeout_gives_124(un, standin, command):
    result = un("session", "--timeout", 1, "-c", command)
    assert (result.code, standin.sessions) == (124, []) and "time limit" in result.err


def test_binary_data_flows_both_ways_at_once(un):
    data = random.Random(1).randbytes(8 << 20)
    assert un("session", "-c", "cat", stdin=data).stdout == data


def test_stdin_and_output_are_live(un):
    process = un.start("session", "-c", "while read line; do echo got $line; done", bufsize=0)
    for word in b"one", b"two":
        process.stdin.write(word + b"\n")
        assert process.stdout.readline() == b"got " + word + b"\n"
    assert un.finish(process).code == 0


def test_stdin_that_never_ends_does_not_hold_up_the_exit(un):
    assert un.start("session", "-c", "true").wait(30) == 0


def test_stdin_that_cannot_be_read_is_a_failure(un, cleanup):
    cleanup.callback(os.close, directory := os.open(un.cwd, os.O_RDONLY))
    result = un("session", "-c", "cat", stdin=directory)
    assert result.code == 1 and "could not be read" in result.err


def test_a_terminal_or_a_closed_stdin_is_empty(un):
    assert un.pty("session", "-c", "cat").wait() == 0
    assert un("session", "-c", "cat", preexec_fn=lambda: os.close(0)).code == 0


@pytest.mark.needs_isolation
def test_files_go_in_and_artifacts_come_out(un, standin):
    un.write("in.txt", "data")
    result = un("session", "-f", "in.txt", "-o", "out", "-n", "semitrusted", "--ttl", 90,
                "-c", "cp /tmp/input/in.txt /tmp/artifacts/made.txt")
    (saved,) = (un.cwd / "out").iterdir()
    assert (result.code, saved.read_text()) == (0, "data")
    assert saved.name.startswith("made-unsb-vm-")
    assert {"ttl": 90, "network_mode": "semitrusted"}.items() <= standin.requests[0].json.items()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT])
def test_a_signal_stops_the_command_and_deletes_the_session(un, standin, number):
    process = start_sleeper(un)
    process.send_signal(number)
    assert (un.finish(process).code, standin.sessions) == (128 + number, [])


@pytest.mark.needs_isolation
def test_the_same_as_pid_1(un, standin):
    un.command[:0] = ["bwrap", "--dev-bind", "/", "/", "--unshare-pid", "--as-pid-1",
                      "--die-with-parent"]
    process = start_sleeper(un)
    with open(f"/proc/{process.pid}/task/{process.pid}/children") as children:
        os.kill(int(children.read()), signal.SIGTERM)
    assert (un.finish(process).code, standin.sessions) == (143, [])


def test_a_signal_during_creation_leaves_no_session(un, standin):
    standin.script("POST", "/sessions", faults.Fault(delay=1))
    process = un.start("session", "-c", "true")
    standin.wait_until(lambda: standin.requests)
    process.terminate()
    assert (un.finish(process).code, standin.sessions, standin.shells) == (143, [], [])


def test_a_reader_that_leaves_ends_the_session(un, standin):
    process = un.start("session", "-c", "yes", stdin=subprocess.DEVNULL)
    process.stdout.read(10)
    process.stdout.close()
    assert (process.wait(30), standin.sessions) == (141, [])


def test_a_lost_link_is_a_failure_and_the_session_is_deleted(un, standin):
    process = start_sleeper(un)
    standin.drop_connections()
    result = un.finish(process)
    assert (result.code, standin.sessions) == (1, []) and "outcome unknown" in result.err


def test_a_session_that_cannot_be_deleted_is_named(un, standin):
    standin.script("DELETE", "/sessions/*", faults.html_502(), times=None)
    result = un("session", "-c", "true")
    assert result.code != 0 and f"un session --kill {standin.sessions[0].id}" in result.err


def test_a_second_signal_leaves_at_once_and_names_the_session(un, standin):
    standin.script("DELETE", "/sessions/*", faults.reply(200, {}, delay=30))
    process = start_sleeper(un)
    process.terminate()
    standin.wait_until(lambda: standin.sent("DELETE", "/sessions/*"))
    process.terminate()
    assert f"un session --kill {standin.sessions[0].id}" in un.finish(process).err


def test_a_link_that_is_not_8_bit_clean_is_named(un, standin):
    standin.settings.seven_bit_shell = True
    result = un("session", "-c", "true")
    assert result.code != 0 and "does not pass all bytes" in result.err and not standin.sessions


def test_a_refused_upgrade_is_explained(un, standin):
    standin.script("GET", "/sessions/*/shell", faults.reply(403, {"error": "not yours"}))
    result = un("session", "-c", "true")
    assert (result.code, standin.sessions) == (4, []) and "not yours" in result.err


def test_the_link_takes_the_proxy(un, connect_proxy):
    proxy = connect_proxy()
    assert un("session", "-c", "echo hi", env={"HTTPS_PROXY": proxy.url}).out == "hi\n"
    assert len(proxy.targets) == 2


@pytest.mark.parametrize("words", ["-c true --tmux", "-c true --shell zsh", "--tmux --screen",
                                   "--timeout 5", "-e A=b", "-c echo hi", "--attach x -c true",
                                   "-c true --json"])
def test_options_that_do_not_fit_are_refused(un, standin, words):
    assert (un("session", *words.split()).code, standin.requests) == (2, [])
