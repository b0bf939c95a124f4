"""Running code: what is sent, what is printed, and the exit status."""

import base64
import os
import re
import subprocess

import pytest

from standin import Standin, faults
from standin.settings import Canned
from support.checks import assert_failed, output_of
from support.runner import REPOSITORY

ALL_BYTES = bytes(range(256))


def inputs_of(request):
    return {item["filename"]: base64.b64decode(item["content"])
            for item in request.json["input_files"]}


@pytest.mark.parametrize("name, code, language", [
    ("a.py", "print(6 * 7)", "python"),
    ("a.sh", "echo $((6 * 7))", "bash"),
    ("a.c", 'int puts(const char *);\nint main(void) { puts("42"); }', "c"),
    ("with space.py", "print(42)", "python"),
    ("tool", "#!/usr/bin/env python3\nprint(42)", "python"),
])
def test_a_file_runs(un, standin, name, code, language):
    un.write(name, code)
    result = un(name)
    assert (result.code, result.out) == (0, "42\n")
    assert re.fullmatch(r"---\nExit code: 0\nExecution time: \d+ms\n", result.err)
    assert [request.json for request in standin.requests] == [{"language": language, "code": code}]


@pytest.mark.parametrize("arguments, members", [
    ("-e A=1 --env B=x=y -eC=", {"env": {"A": "1", "B": "x=y", "C": ""}}),
    ("-e A=2 --env-file vars", {"env": {"A": "2", "Z": "z"}}),
    ("-n semitrusted", {"network_mode": "semitrusted"}),
    ("--network=zerotrust", {"network_mode": "zerotrust"}),
    ("-v 8", {"vcpu": 8}),
    ("--vcpu 2 --yes", {"vcpu": 2}),
    ("-t 60 -y", {"ttl": 60}),
    ("--ttl 900", {"ttl": 900}),
    ("--os=FreeBSD", {"os": "freebsd"}),
    ("-a", {"return_artifact": True}),
    ("--artifacts", {"return_artifact": True}),
    ("--output out", {"return_artifact": True}),
    ("--lang ruby", {"language": "ruby"}),
    ("--shell perl", {"language": "perl", "code": "a.py"}),
    ("--file d/in", {"input_files": [{"filename": "in", "content": "aGk="}]}),
    ("-F d/in", {"input_files": [{"filename": "d/in", "content": "aGk="}]}),
    ("--file-path ./d/in", {"input_files": [{"filename": "d/in", "content": "aGk="}]}),
])
def test_options_stand_before_or_after_the_file(un, standin, arguments, members):
    standin.settings.canned = Canned()
    for name, content in {"a.py": "pass", "d/in": "hi", "vars": "A=1\nZ=z\n"}.items():
        un.write(name, content)
    output_of(un(*arguments.split(), "a.py"))
    output_of(un("a.py", *arguments.split()))
    wanted = {"language": "python", "code": "pass", **members}
    assert [request.json for request in standin.sent("POST")] == [wanted] * 2


@pytest.mark.parametrize("arguments, stdin, language, code", [
    (["-s", "python", "-"], "print('é')\n", "python", "print('é')\n"),
    (["-"], "#!/bin/sh\nls\n", "bash", "#!/bin/sh\nls\n"),
    (["echo hi"], "", "bash", "echo hi"),
    (["-s", "bash", "key"], "", "bash", "key"),
    (["-s", "lua", "-- a comment\nx = 1"], "", "lua", "-- a comment\nx = 1"),
    (["-s", "python", "--", "-1"], "", "python", "-1"),
    (["-s", "bash", 'a\\"\t\x01\x7f😀'], "", "bash", 'a\\"\t\x01\x7f😀'),
    (["-s", "python", "-"], "a\0b\r\n", "python", "a\0b\r\n"),
    (["-s", "python", "-"], "\ufeffpass\r\n", "python", "pass\r\n"),
    (["-s", "bash", "-"], "\ufeffls\r\nid\npwd\r\n", "bash", "ls\nid\npwd\n"),
    (["-s", "bash", "-"], "cat <<E\nGET /\r\nE\n", "bash", "cat <<E\nGET /\r\nE\n"),
    pytest.param(["-s", "bash", "-"], "#é😀\r\n" * 30000, "bash", "#é😀\n" * 30000, id="long"),
])
def test_code_from_an_argument_or_stdin(un, standin, arguments, stdin, language, code):
    standin.settings.canned = Canned()
    output_of(un(*arguments, stdin=stdin))
    assert standin.requests[0].json == {"language": language, "code": code}


def test_variables_and_files_reach_the_program(un):
    un.write("d/bytes", ALL_BYTES)
    result = un("-q", "-e", 'V=é "$x"', "-f", "d/bytes", "-F", "d/bytes", "-s", "bash",
                'echo "$V"; cat /tmp/input/bytes /tmp/input/d/bytes')
    assert result.stdout == 'é "$x"\n'.encode() + ALL_BYTES * 2


def test_a_pipe_is_sent_again_whole_after_a_refusal(un, standin):
    standin.script("POST", "/execute", faults.rate_limited(retry_after=0))
    un.write("data", ALL_BYTES * 1000)
    un.write("empty", "")
    un.command = ["bash", "-c", '"$@" -f <(cat data)', "-", *un.command]
    output_of(un("-f", "-", "-f", "empty", "-s", "bash", ":", stdin="piped"))
    assert [list(inputs_of(request).values()) for request in standin.requests] == [
        [b"piped", b"", ALL_BYTES * 1000]] * 2


def test_a_file_that_changes_between_readings_is_not_sent(un, standin):
    standin.script("POST", "/execute", faults.rate_limited(retry_after=1))
    un.write("data", "old")
    process = un.start("-f", "data", "-s", "bash", ":")
    standin.wait_until(lambda: standin.requests)
    un.write("data", "longer")
    assert_failed(un.finish(process), 1, "data", "changed")
    assert standin.runs == 0


@pytest.mark.parametrize("stdout", [b"", b"no newline", ALL_BYTES, "é€😀\r\n\0".encode() * 200_000],
                         ids=["empty", "unended", "binary", "long"])
@pytest.mark.parametrize("ttl", [60, 61], ids=["direct", "polled"])
def test_output_is_byte_for_byte(un, standin, either_dialect, stdout, ttl):
    standin.settings.canned = Canned(stdout, stdout[::-1][:999])
    result = un("-q", "-t", ttl, "-s", "bash", ":")
    assert (result.code, result.stdout, result.stderr) == (0, stdout, stdout[::-1][:999])


def test_a_reply_that_ends_with_its_connection(un, standin):
    standin.settings.close_delimited = True
    assert output_of(un("-t", 61, "echo hi")) == "hi\n"


@pytest.mark.parametrize("code", [1, 2, 5, 137, 255])
def test_the_program_s_code_is_ours_and_is_told_from_our_own(un, code):
    result = un(f"printf out; printf err >&2; exit {code}")
    assert (result.code, result.out) == (code, "out")
    assert re.fullmatch(rf"err\n---\nExit code: {code}\nExecution time: \d+ms\n", result.err)


def test_the_footer_starts_a_line_where_both_streams_are_one(un):
    assert un("printf out", stderr=subprocess.STDOUT).out.startswith("out\n---\n")


@pytest.mark.parametrize("members, status, words", [
    ({}, 1, "without an exit code"),
    ({"exit_code": None, "success": True}, 1, "without an exit code"),
    ({"exit_code": -1}, 1, "without an exit code"),
    ({"exit_code": 0, "signal": "SIGKILL"}, 1, "killed by signal SIGKILL"),
    ({"exit_code": 0, "error": "no container"}, 1, "no container"),
    ({"exit_code": 0, "status": "failed"}, 1, "without an exit code"),
    ({"status": "cancelled"}, 1, "cancelled"),
    ({"status": "timeout", "exit_code": 124}, 5, "time limit"),
    ({"error": "Execution timed out"}, 5, "-t SECONDS"),
])
def test_a_result_without_a_good_exit_code_is_no_success(un, standin, members, status, words):
    standin.script("POST", "/execute", faults.reply(200, {"stdout": "so far", **members}), times=2)
    result = un("echo hi")
    assert_failed(result, status, words)
    assert result.out == "so far"
    result = un("--json", "echo hi")
    assert (result.code, result.json["success"], result.json["stdout"]) == (status, False, "so far")
    assert words in result.err and result.json["error"] in result.err


def test_a_code_that_no_status_can_hold_is_not_zero(un, standin):
    standin.script("POST", "/execute", faults.reply(200, {"exit_code": 256}))
    result = un("echo hi")
    assert (result.code, result.err) == (1, "---\nExit code: 256\n")


def test_a_job_that_hits_its_time_limit(un, standin, either_dialect):
    assert_failed(un("-t", 1, "sleep 60"), 5, "-t SECONDS")
    assert standin.runs == 1


def test_json_is_one_object(un, standin, either_dialect):
    standin.settings.canned = Canned("é\x1b\x9b\n".encode(), b"\xff\0", 3, artifacts={"a": b"xy"})
    result = un("--json", "-o", "out", "echo hi")
    assert (result.code, result.err, result.out.count("\n")) == (3, "", 1)
    assert result.json | {"total_time_ms": 0} == {
        "job_id": next(iter(standin.state.jobs)), "status": "completed", "success": False,
        "exit_code": 3, "signal": None, "total_time_ms": 0, "error": None, "stdout": "é\x1b\x9b\n",
        "stderr": "\ufffd\0", "stderr_base64": "/wA=",
        "artifacts": [{"filename": "a", "path": "out/a", "size": 2}]}


def test_json_cuts_no_character_of_a_long_output(un, standin):
    standin.settings.canned = Canned("é€😀\x9b".encode() * 50_000)
    document = un("--json", "echo hi").json
    assert document["stdout"] == "é€😀\x9b" * 50_000 and "stdout_base64" not in document


def test_a_slow_reader_of_a_non_blocking_pipe_gets_everything(un, standin):
    standin.settings.canned = Canned(b"0123456789" * 100_000)
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    process = un.start("echo hi", stdout=writer)
    os.close(writer)
    with open(reader, "rb", buffering=0) as pipe:
        received = b"".join(iter(lambda: pipe.read(100), b""))
    assert (received, un.finish(process).code) == (standin.settings.canned.stdout, 0)


def test_a_reader_that_leaves_ends_the_run_quietly(un, standin):
    standin.settings.canned = Canned(b"x" * 1_000_000)
    process = un.start("echo hi")
    process.stdout.read(1)
    process.stdout.close()
    assert (process.wait(30), process.stderr.read()) == (141, b"")


@pytest.mark.parametrize("arguments", [["echo hi"], ["--json", "echo hi"], ["seq 99999"], ["-h"]])
def test_a_full_disk_under_stdout_is_an_error(un, arguments):
    with open("/dev/full", "wb") as full:
        assert_failed(un(*arguments, stdout=full), 1, "No space left")


def test_a_closed_stdout_is_an_error_and_not_the_socket(un, standin):
    assert_failed(un("echo hi", preexec_fn=lambda: os.close(1)), 1, "cannot write the output")
    assert len(standin.requests) == 1


def test_the_demo_works_without_namespaces(un):
    with Standin(isolate=False) as plain:
        assert output_of(un(REPOSITORY / "examples/hello.py", env=plain.env))
        un.write("in", "kept")
        output_of(un("-a", "-f", "in", "cp /tmp/input/in /tmp/artifacts/out", env=plain.env))
    assert (un.cwd / "out").read_text() == "kept"
