"""un sandbox."""
import json
import os
import shlex
import subprocess

import pytest

from standin import faults

AGENT = """
import json, os, sys
def say(**event):
    print(json.dumps(event), flush=True)
prompt = sys.stdin.read()
say(type="text-delta", delta="Writing for " + os.environ["AGENT_KEY"])
say(type="tool-input-available", toolName="write", input={})
with open("notes.txt", "a") as notes:
    notes.write(prompt)
say(type="text-delta", delta="Done.")
say(type="finish")
"""


def new(un, *options):
    result = un("sandbox", "new", *options)
    assert result.code == 0, result.err
    return result.out.strip()


def lines_since(standin, start):
    return [f"{r.method} {r.path}" for r in standin.requests[start:] if "/jobs/" not in r.path]


def test_new_prints_only_the_id_and_has_no_network_unless_asked(un, standin):
    result = un("sandbox", "new", "--name", "dev", "-v", "2")
    assert result.out.startswith("unsb-service-") and len(result.out.split()) == 1
    assert "lasts until it is removed" in result.err
    assert [r.json for r in standin.requests] == [
        {"name": "un-sandbox-dev", "network_mode": "zerotrust", "vcpu": 2}]
    for options in (["-n", "semitrusted"], ["--agent", "true"]):
        new(un, *options)
        assert standin.sent("POST", "/services")[-1].json["network_mode"] == "semitrusted"


def test_exec_keeps_arguments_and_makes_one_request(un, standin, either_dialect):
    box = new(un, "--wait", "-e", "A=1")
    arguments = ["a b", "", "$HOME", "it's", '"', "*", "line\nbreak", "-x", "é", "\\"]
    start, connections = len(standin.requests), standin.connections
    result = un("sandbox", "exec", box, "--", "printf", "%s|", *arguments)
    assert (result.code, result.out, result.err) == (0, "|".join(arguments) + "|", "")
    assert lines_since(standin, start) == [f"POST /services/{box}/execute"]
    assert standin.connections == connections + 1
    result = un("sandbox", "exec", box, "--", "echo $A ${PWD##*/}; echo e >&2; exit 7 # comment")
    assert (result.code, result.out, result.err) == (7, "1 work\n", "e\n")


@pytest.mark.parametrize("mode", [[], ["-i"]])
def test_exec_gives_124_at_its_timeout(un, mode):
    result = un("sandbox", "exec", *mode, "--timeout", "1", new(un), "--", "sleep", "30")
    assert result.code == 124


@pytest.mark.parametrize("mode", [[], ["-i"]])
def test_a_frozen_or_booting_sandbox_is_woken_and_runs_the_command_once(un, standin, mode):
    standin.settings.boot_seconds = 0.4
    box = new(un, "--name", "dev")
    count = "echo >> runs; wc -l < runs"
    assert un("sandbox", "exec", *mode, box, count).out == "1\n"
    assert un("service", "--freeze", box).code == 0
    assert un("sandbox", "exec", *mode, "dev", count).out == "2\n"


def test_a_command_that_may_have_run_is_never_repeated(un, standin):
    box = new(un)
    for fault in (faults.html_502(), faults.cut_before_reply()):
        start = len(standin.requests)
        standin.script("POST", "/services/*/execute", fault)
        result = un("sandbox", "exec", box, "true")
        assert result.code != 0 and "outcome unknown" in result.err
        assert lines_since(standin, start) == [f"POST /services/{box}/execute"]


def test_exec_i_passes_stdin_and_output_as_they_come(un):
    process = un.start("sandbox", "exec", "-i", new(un), "read a; echo got $a; cat; exit 5",
                       stdin=subprocess.PIPE)
    process.stdin.write(b"one\n")
    process.stdin.flush()
    assert process.stdout.readline() == b"got one\n"
    assert process.communicate(b"\0\xff", timeout=30) == (b"\0\xff", b"")
    assert process.returncode == 5


def test_a_repository_is_there_for_the_first_command(un):
    un.write("repo/README", "cloned\n")
    subprocess.run("git init -q && git add . && git -c user.name=t -c user.email=t@example.test "
                   "commit -qm x && git bundle create -q \"../it's.bundle\" HEAD",
                   shell=True, check=True, cwd=un.cwd / "repo")
    box = new(un, "-f", "it's.bundle", "--repo", "/tmp/input/it's.bundle")
    assert un("sandbox", "exec", box, "cat README").out == "cloned\n"
    result = un("sandbox", "new", "--wait", "--repo", "/nowhere")
    assert result.code == 1 and result.out.startswith("unsb-service-")
    assert "could not be cloned" in result.err


def test_an_agent_writes_a_file_that_exec_reads_back(un, standin):
    un.write("agent.py", AGENT)
    box = new(un, "-f", "agent.py", "--agent", "python3 /tmp/input/agent.py", "-e", "AGENT_KEY=k'1")
    assert b"k'1" not in standin.sent("POST", "/services")[0].body
    result = un("sandbox", "chat", box, "it's $one")
    assert (result.code, result.out) == (0, "Writing for k'1\n[tool] write\nDone.\n")
    result = un("sandbox", "chat", "--json", box, "-", stdin=b" two")
    assert [json.loads(line) for line in result.out.splitlines()] == [
        {"text": "Writing for k'1"}, {"tool": "write"}, {"text": "Done."}]
    assert un("sandbox", "exec", box, "cat notes.txt").out == "it's $one two"


def test_chat_prints_the_reply_before_the_agent_ends(un):
    first = shlex.quote('{"type":"text-delta","delta":"early\\n"}')
    box = new(un, "--agent", f"echo {first}; read go; echo '{{\"type\":\"finish\"}}'")
    process = un.start("sandbox", "chat", box, "-", stdin=subprocess.PIPE)
    assert process.stdout.readline() == b"early\n"
    process.communicate(b"go\n", timeout=30)
    assert process.returncode == 0


@pytest.mark.parametrize("options, words", [
    ([], "has no agent"),
    (["--agent", "no-such-agent"], "not found"),
    (["--agent", "echo hello"], "ended before its finish"),
    (["--agent", """echo '{"type":"error","errorText":"no credit"}'"""], "no credit"),
    (["--agent", """echo '{"type":"finish"}'; exit 9"""], "exit code 9"),
])
def test_chat_fails_with_the_cause(un, options, words):
    result = un("sandbox", "chat", new(un, *options), "hi")
    assert result.code == 1 and words in result.err.split("Error: ")[1]


def test_cp_copies_any_bytes_both_ways(un):
    box = new(un)
    content = os.urandom(3_000_000)
    un.write("-it's a file", content)
    (un.cwd / "-it's a file").chmod(0o700)
    assert un("sandbox", "cp", "./-it's a file", f"{box}:new dir/").code == 0
    assert un("sandbox", "exec", box, "stat -c %a 'new dir'/*; ls -A 'new dir'").out == (
        "700\n-it's a file\n")
    (un.cwd / "back").mkdir()
    assert un("sandbox", "cp", f"{box}:~/work/new dir/-it's a file", "back").code == 0
    assert (un.cwd / "back/-it's a file").read_bytes() == content
    assert un("sandbox", "cp", "-", f"{box}:/tmp/piped", stdin=b"piped").code == 0
    assert un("sandbox", "cp", f"{box}:/tmp/piped", "-").out == "piped"


def test_a_failed_cp_leaves_the_file_as_it_was(un):
    box = new(un)
    un.write("kept", "old")
    result = un("sandbox", "cp", f"{box}:missing", "kept")
    assert result.code == 1 and "No such file" in result.err
    assert [(path.name, path.read_text()) for path in un.cwd.iterdir()] == [("kept", "old")]
    for pair in (["kept", "other"], [f"{box}:a", f"{box}:b"], ["absent", f"{box}:a"]):
        assert un("sandbox", "cp", *pair).code == 2


def test_list_and_rm_know_only_sandboxes(un):
    assert un("service", "--name", "web").code == 0
    assert un("sandbox", "list").out == "No sandboxes found\n"
    box = new(un, "--name", "dev")
    assert [row["id"] for row in un("sandbox", "list", "--json").json] == [box]
    result = un("sandbox", "rm", "web")
    assert result.code == 2 and "not a sandbox" in result.err
    assert un("sandbox", "rm", "dev").code == 0
    assert [row["name"] for row in un("service", "--list", "--json").json] == ["web"]
