"""Jobs: polling, waiting and cancelling, and what may be sent twice."""

import re
import signal
import socket

import pytest

from standin import faults
from standin.settings import Canned
from support.checks import assert_failed, files_in, output_of
from support.raw_server import READ_REQUEST, RESET

POLLED = ("-t", 61, "echo hi")


def submit(un, *arguments):
    return output_of(un("--async", *arguments)).removesuffix("\n")


@pytest.mark.parametrize("ttl, path", [(60, "/execute"), (61, "/execute/async")])
def test_only_a_long_job_is_submitted_async(un, standin, ttl, path):
    assert output_of(un("-t", ttl, "echo hi")) == "hi\n"
    assert (standin.requests[0].path, bool(standin.sent("GET"))) == (path, ttl > 60)


def test_polls_are_few_and_share_a_connection(un, standin):
    standin.settings.canned = Canned(b"hi\n", seconds=1.2)
    assert output_of(un(*POLLED)) == "hi\n"
    start = standin.requests[0].time
    assert len([poll for poll in standin.sent("GET") if poll.time < start + 1]) <= 3
    assert standin.connections == 1 and all(request.signed for request in standin.requests)


def test_async_then_wait_gives_output_artifacts_and_code(un, standin, either_dialect):
    job = submit(un, "-a", "echo out; echo err >&2; echo kept >/tmp/artifacts/a; exit 9")
    assert ([job], [r.line for r in standin.requests]) == (list(standin.state.jobs),
                                                           ["POST /execute/async"])
    result = un("jobs", "--wait", job)
    assert (result.code, result.out, files_in(un.cwd)) == (9, "out\n", {"a": b"kept\n"})
    assert result.err.startswith("err\n") and "Exit code: 9" in result.err
    result = un("jobs", "--wait", job, "--json", "-o", "d")
    assert (result.code, result.json["artifacts"][0]["path"]) == (9, "d/a")
    text = output_of(un("jobs", "--get", job))
    assert text.startswith(f"Job ID: {job}\nStatus: completed\nLanguage: bash\n")
    assert text.endswith("--- stdout ---\nout\n\n--- stderr ---\nerr\n")
    assert un("jobs", "--get", job, "--json").json.items() >= {
        "job_id": job, "exit_code": 9, "stdout": "out\n", "stderr": "err\n"}.items()


def test_list_and_cancel(un, standin, either_dialect):
    assert output_of(un("jobs")) == "No active jobs\n"
    job = un("--async", "--json", "sleep 60").json["job_id"]
    assert re.fullmatch(rf"JOB ID +STATUS +LANGUAGE +CREATED\n{job} +running +bash +[-\d: ]+\n",
                        output_of(un("jobs", "-l")))
    assert [item["job_id"] for item in un("jobs", "--json").json] == [job]
    assert output_of(un("jobs", "--cancel", job)) == f"Job cancelled: {job}\n"
    assert_failed(un("jobs", "--wait", job), 1, "cancelled")


def test_the_id_of_a_submitted_job_outlives_a_full_disk(un, standin):
    with open("/dev/full", "wb") as full:
        assert_failed(un("--async", "echo hi", stdout=full), 1, *standin.state.jobs)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_cancels_a_job_whose_id_is_known(un, standin, number):
    process = un.start("-t", 61, "sleep 60")
    standin.wait_until(lambda: standin.sent("GET"))
    process.send_signal(number)
    assert_failed(un.finish(process), 128 + number, "cancelled")
    assert [job.status for job in standin.state.jobs.values()] == ["cancelled"]


def test_a_signal_waits_for_the_id_that_is_on_its_way(un, standin):
    standin.script("POST", "/execute/async", faults.Fault(delay=0.3))
    process = un.start("-t", 61, "sleep 60")
    standin.wait_until(lambda: standin.runs)
    process.terminate()
    assert un.finish(process).code == 143
    assert [job.status for job in standin.state.jobs.values()] == ["cancelled"]


def test_a_signal_ends_a_job_s_wait_when_there_is_no_id(un, standin):
    process = un.start("sleep 60")
    standin.wait_until(lambda: standin.runs)
    process.send_signal(signal.SIGINT)
    assert_failed(un.finish(process), 130, "may have run")


def test_a_second_signal_does_not_wait_for_the_cancellation(un, standin):
    standin.script("DELETE", "/jobs/*", faults.stall())
    process = un.start("-t", 61, "sleep 60")
    standin.wait_until(lambda: standin.sent("GET"))
    process.send_signal(signal.SIGINT)
    standin.wait_until(lambda: standin.sent("DELETE"))
    process.terminate()
    assert un.finish(process).code == 143


def test_a_signal_ends_a_write_that_nobody_reads(un, standin):
    standin.settings.canned = Canned(b"x" * 1_000_000)
    process = un.start("echo hi")
    process.stdout.read(1)
    process.terminate()
    assert process.wait(30) == 143


@pytest.mark.parametrize("fault, status", [
    (faults.cut_before_reply(), 1), (faults.cut_mid_reply(), 1), (faults.cut_mid_reply(-1), 1),
    (faults.reset(), 1), (faults.reset(0.5), 1), (faults.html_502(run=True), 4),
    (faults.reply(500, {"error": "oops"}, run=True), 4), (faults.reply(200, "<html>", run=True), 4),
    (faults.reply(200, "", run=True), 4),
], ids="closed cut last-byte reset reset-later 502 500 html empty".split())
@pytest.mark.parametrize("arguments", [["echo hi"], POLLED, ["service", "--name", "a"]],
                         ids=["direct", "polled", "create"])
def test_what_may_have_run_is_not_sent_again(un, standin, fault, status, arguments):
    standin.settings.canned = Canned(b"hi\n")
    standin.script("POST", "*", fault)
    assert_failed(un(*arguments), status, "outcome unknown", "not sent again")
    assert len(standin.requests) == 1


def test_a_silent_server_is_given_up_on_but_a_quiet_job_is_not(un, standin):
    standin.settings.canned = Canned(b"late\n", seconds=31)
    standin.script("POST", "/services", faults.Fault(200, b"{}", ending="stall", after=1))
    quiet = un.start("echo hi")
    assert_failed(un("service", "--name", "a"), 5, "outcome unknown", "silent")
    assert (output_of(un.finish(quiet)), len(standin.requests)) == ("late\n", 2)


def test_a_clean_close_does_not_prove_a_reply_whole(un, standin):
    standin.settings.close_delimited = True
    standin.script("POST", "/execute", faults.cut_mid_reply(-1))
    assert_failed(un("echo hi"), 1, "outcome unknown")


@pytest.mark.parametrize("fault", [faults.rate_limited(), faults.concurrency_limited(1)])
def test_a_job_refused_with_429_runs_once_after_a_wait(un, standin, fault):
    standin.script("POST", "/execute", fault)
    assert (output_of(un("echo hi")), standin.runs) == ("hi\n", 1)
    first, second = standin.requests
    assert second.signed and second.time - first.time > int(fault.headers.get("Retry-After", 0))
    assert not fault.headers or first.headers["X-Signature"] != second.headers["X-Signature"]


@pytest.mark.parametrize("retry_after, tries", [(0, 10), (3600, 1)])
def test_retries_on_429_are_bounded(un, standin, retry_after, tries):
    standin.script("POST", "/execute", faults.rate_limited(retry_after), times=None)
    assert_failed(un("echo hi"), 4, "Error: HTTP 429: rate_limit_exceeded: Too many requests\n")
    assert len(standin.requests) == tries


@pytest.mark.parametrize("fault, status, line", [
    (faults.reply(400, {"error": "bad_code", "message": "No"}), 4, "HTTP 400: bad_code: No"),
    (faults.reply(403, {"error": "Not in your plan"}), 4, "HTTP 403: Not in your plan"),
    (faults.reply(404, "no\r\n such\troute\n"), 4, "HTTP 404: no such route"),
    (faults.reply(302, "", {"Location": "/health"}), 4, "HTTP 302: the server refused the request"),
    (faults.reply(401, {"error": ":expired"}), 3, "HTTP 401: :expired"),
    (faults.reply(400, {"error": "\x1b[2J"}), 4, r"HTTP 400: \x1b[2J"),
])
def test_a_refusal_reads_as_scripts_expect(un, standin, fault, status, line):
    standin.script("POST", "/execute", fault)
    result = un("echo hi")
    assert (result.code, result.err.splitlines()[0]) == (status, f"Error: {line}")
    assert len(standin.requests) == 1


def test_a_refusal_that_comes_before_the_upload_ends(un, standin):
    standin.script("POST", "/execute", faults.early_reply())
    un.write("big", bytes(20 << 20))
    assert_failed(un("-f", "big", "echo hi"), 4, "HTTP 413: payload_too_large")


@pytest.mark.parametrize("script", [
    [faults.not_found()] * 2, [faults.html_502(), faults.reset()], [faults.rate_limited(1)],
    [faults.reply(200, {"status": "queued"})],
    [faults.cut_mid_reply(0.3), faults.cut_mid_reply(0.8)],
], ids=["not yet known", "outage", "429", "new status", "cut"])
def test_polling_survives_and_repeats_no_output(un, standin, script):
    text = "".join(f"{number}é\n" for number in range(20_000)).encode()
    standin.settings.canned = Canned(text, text[:70_000])
    standin.script("GET", "/jobs/*", *script)
    result = un("-q", *POLLED)
    assert (result.code, result.stdout, result.stderr) == (0, text, text[:70_000])
    first, second = standin.sent("GET")[:2]
    assert standin.runs == 1 and (first.status != 429 or second.time - first.time >= 1)


def test_a_job_that_the_server_lost_is_not_submitted_again(un, standin):
    standin.script("GET", "/jobs/*", faults.html_502(), faults.not_found())
    assert_failed(un(*POLLED), 4, "may have completed", *standin.state.jobs)
    assert (standin.runs, len(standin.requests)) == (1, 3)


def test_a_poll_that_fails_for_good_names_the_job(un, standin):
    standin.script("GET", "/jobs/*", faults.reply(403, {"error": "forbidden"}))
    result = un(*POLLED)
    assert_failed(result, 4, "un jobs --wait " + next(iter(standin.state.jobs)))


@pytest.mark.parametrize("arguments", [["jobs"], ["key"], ["languages"]])
def test_what_only_reads_is_sent_again(un, standin, arguments):
    standin.script("*", "*", faults.html_502(), faults.reset())
    assert output_of(un(*arguments)) and len(standin.requests) == 3


def test_a_job_is_sent_again_if_the_link_failed_before_it_left(un, standin, raw_server):
    server = raw_server([RESET], [READ_REQUEST, b'HTTP/1.1 200 OK\r\n\r\n{"exit_code":7}'],
                        leaf=standin.leaf)
    un.write("big", bytes(20 << 20))
    assert un("-f", "big", "echo hi", env=server.env).code == 7
    assert len(server.requests) == 1


def test_a_port_where_nothing_listens(un):
    with socket.socket() as claim:
        claim.bind(("127.0.0.1", 0))
        port = claim.getsockname()[1]
        result = un("echo hi", env={"UNSANDBOX_API_URL": f"https://127.0.0.1:{port}"})
    assert_failed(result, 1, f"port {port}", "Connection refused", "UNSANDBOX_API_URL")
    assert "may have run" not in result.err


@pytest.mark.parametrize("skew", [-3600, 400])
def test_a_wrong_clock_is_corrected_from_a_verified_server(un, standin, either_dialect, skew):
    standin.settings.clock_skew = skew
    assert (output_of(un(*POLLED)), standin.runs) == ("hi\n", 1)
    assert [request.status for request in standin.requests].count(401) == 1


@pytest.mark.parametrize("skew, endpoint", [(2 * 86400, "api"), (3600, "plain")])
def test_otherwise_the_clock_is_blamed_and_not_the_key(un, standin, either_dialect, skew, endpoint):
    standin.settings.clock_skew = skew
    for arguments in ("echo hi", "key"):
        result = un(arguments, env=getattr(standin, endpoint).env)
        assert_failed(result, 3, "HTTP 401", "clock")
        assert "keys" not in result.err and result.out == ""
