"""un batch."""
import json
import signal
from xml.etree import ElementTree

import pytest

from standin import faults
from standin.settings import Canned


def scripts(un, *texts):
    names = [f"t{i}.sh" for i in range(len(texts))]
    for name, text in zip(names, texts):
        un.write(name, text)
    return names


def rows(result):
    return [json.loads(line) for line in result.out.splitlines()]


def test_output_is_whole_and_in_argument_order(un, standin, either_dialect):
    names = scripts(un, "echo a1; sleep 0.5; echo a2", "echo b; echo oops >&2; exit 3", "printf c")
    result = un("batch", "-j", "3", *names)
    assert (result.code, result.out, standin.runs) == (1, "a1\na2\nb\nc", 3)
    assert result.err.splitlines()[:-1] == [
        "==> t0.sh <==", "PASS t0.sh", "==> t1.sh <==", "oops", "FAIL t1.sh: exit code 3",
        "==> t2.sh <==", "PASS t2.sh"]
    assert result.err.splitlines()[-1].startswith("2 passed, 1 failed, 0 not run in ")


@pytest.mark.parametrize("concurrency, options, lanes", [
    (4, [], 4), (64, [], 32), (8, ["-v", "4"], 2), (32, ["-j", "3"], 3)])
def test_lanes_follow_the_key_and_keep_their_connections(un, standin, concurrency, options, lanes):
    standin.account.concurrency = concurrency
    standin.settings.canned = Canned(seconds=0.05)
    names = scripts(un, *["true"] * (2 * lanes + 1))
    assert un("batch", *options, *names).code == 0
    assert (standin.connections, standin.runs) == (lanes, len(names))


def test_options_reach_every_job(un, standin):
    un.write("data", "x")
    names = scripts(un, *["echo $A; cat /tmp/input/data > /tmp/artifacts/out.txt"] * 2)
    result = un("batch", "-q", "-e", "A=1", "-f", "data", "-t", "90", "-o", "saved", *names)
    assert (result.code, result.out) == (0, "1\n1\n")
    assert sorted(path.name for path in (un.cwd / "saved").iterdir()) == ["out-1.txt", "out.txt"]


@pytest.mark.parametrize("arguments, words", [
    (["t0.sh", "missing.sh"], "missing.sh"), (["-j", "33", "t0.sh"], "--jobs"), ([], "FILE...")])
def test_bad_input_starts_nothing(un, standin, arguments, words):
    scripts(un, "true")
    result = un("batch", *arguments)
    assert (result.code, standin.requests) == (2, [])
    assert words in result.err


def test_too_many_lanes_back_off_and_run_each_job_once(un, standin):
    standin.account.concurrency = 2
    standin.settings.canned = Canned(seconds=0.05)
    names = scripts(un, *[f"# {i}" for i in range(30)])
    assert un("batch", "-j", "8", *names).code == 0
    sent = standin.sent("POST", "/execute")
    assert sorted(r.json["code"] for r in sent if r.status == 200) == sorted(
        f"# {i}" for i in range(30))
    assert len(sent) < 45


def test_retry_after_holds_the_whole_batch(un, standin):
    standin.script("POST", "/execute", faults.rate_limited(retry_after=1))
    assert un("batch", "-j", "1", *scripts(un, "true", "true")).code == 0
    first, second, _ = standin.sent("POST", "/execute")
    assert second.time - first.time > 0.95


def test_a_job_that_may_have_run_is_not_repeated(un, standin):
    standin.script("POST", "/execute", faults.cut_before_reply())
    result = un("batch", "-j", "1", "--json", *scripts(un, "echo a", "echo b"))
    assert [row["verdict"] for row in rows(result)] == ["error", "passed"]
    assert (result.code, standin.runs) == (1, 2)
    assert "Error: t0.sh: outcome unknown" in result.err


def test_refused_keys_end_the_batch_at_once(un, standin):
    result = un("batch", *scripts(un, *["true"] * 5), env={"UNSANDBOX_SECRET_KEY": "wrong"})
    assert (result.code, len(standin.sent("POST", "/execute"))) == (3, 1)
    assert "0 passed, 1 failed, 4 not run" in result.err


def test_fail_fast_reports_what_it_did_not_run(un, standin):
    result = un("batch", "-j1", "--fail-fast", "--json", *scripts(un, "true", "exit 4", "true"))
    assert [(row["file"], row["verdict"], row["exit_code"]) for row in rows(result)] == [
        ("t0.sh", "passed", 0), ("t1.sh", "failed", 4), ("t2.sh", "not_run", None)]
    assert (result.code, standin.runs) == (1, 2)


def test_junit_is_well_formed_whatever_is_printed(un):
    un.write('a"<&\x01.sh', r"printf '<a>&]]>\r\0\033\377\357\277\276é'; seq 20000 >&2; exit 1")
    names = scripts(un, "true", "sleep 9")
    assert un("batch", "-t", "1", "--junit", "r.xml", 'a"<&\x01.sh', *names).code == 1
    suite = ElementTree.parse(un.cwd / "r.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    bad, good, slow = suite
    assert bad.get("name") == 'a"<&\\x01.sh'
    assert bad.find("failure").get("message") == "exit code 1"
    assert bad.find("system-out").text == "<a>&]]>\r\\x00\\x1b\\xff\\xef\\xbf\\xbeé"
    assert bad.find("system-err").text.split() == [str(i + 1) for i in range(20000)]
    assert len(good) == 0 and "time limit" in slow.find("error").get("message")


def test_a_slow_first_file_loses_none_of_the_many_after_it(un, standin):
    standin.settings.canned = Canned(stdout=b"x\n", stderr=b"y\n")
    standin.script("POST", "/execute", faults.reply(200, {"exit_code": 0}, delay=1.5))
    result = un("batch", "-q", "-j", "8", *scripts(un, *["true"] * 600))
    assert (result.code, result.out) == (0, "x\n" * 599)


def test_an_interrupt_cancels_what_it_can_and_reports_the_rest(un, standin):
    names = scripts(un, "sleep 60", "sleep 60", "true")
    process = un.start("batch", "-j", "2", "-t", "100", "--junit", "r.xml", *names)
    standin.wait_until(lambda: standin.runs == 2)
    process.send_signal(signal.SIGINT)
    result = un.finish(process)
    assert (result.code, len(standin.sent("DELETE", "/jobs/*"))) == (130, 2)
    assert "SKIP t2.sh: not run: interrupted" in result.err
    assert ElementTree.parse(un.cwd / "r.xml").find("testsuite").get("skipped") == "1"


def test_a_terminal_shows_progress(un):
    terminal = un.pty("batch", "-j", "2", *scripts(un, "sleep 1", "true"))
    terminal.expect("1 of 2 done, 1 running")
    terminal.expect("2 passed")
    assert terminal.wait() == 0
