"""The stand-in's own checks: signatures, strictness, jobs, limits and faults."""

import base64
import http.client
import os
import subprocess
import sys
import uuid
from contextlib import suppress
from pathlib import Path

import pytest

from standin import Canned, Standin, faults
from standin.signing import sign
from support.client import Client


def bash(code, **fields):
    return {"language": "bash", "code": code, **fields}


def input_file(name, content):
    return {"filename": name, "content": base64.b64encode(content).decode()}


def is_running(marker):
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if path.read_bytes().startswith(marker.encode()):
                return True
    return False


@pytest.mark.parametrize("timestamp, method, path, body, signature", [
    (1700000000, "POST", "/execute", b'{"language":"python","code":"print(6*7)"}',
     "6ccc54405ea822ea969cb80e2bd44405eed8ced90cb4bfe3675ec9d7bd70f9d0"),
    (1700000000, "GET", "/services/web/logs", b"",
     "951fe121a9624c56abbaf92681962e8005eab705b8b331a377a30731d56b3606"),
    (1700000060, "PUT", "/services/web/env", b"A=1\nB=\xc3\xa9\n",
     "6e2388e3532ae925b312fbcae77bc23671b69e2955789ae1e42bc5f0dd48bdef"),
])
def test_signature_vectors(timestamp, method, path, body, signature):
    assert sign("unsb-sk-xxxxx-xxxxx-xxxxx-xxxxx", timestamp, method, path, body) == signature


@pytest.mark.parametrize("header, value", [
    ("Authorization", "Bearer unsb-pk-nobody"), ("X-Signature", "0" * 64), ("X-Timestamp", "x")])
def test_bad_credentials_run_nothing(standin, api, header, value):
    assert api.request("POST", "/execute", bash("true"), {header: value}).status == 401
    assert standin.runs == 0


def test_clock_window(standin, api, either_dialect):
    standin.settings.clock_skew = 240
    assert api("POST", "/keys/validate")["valid"]
    standin.settings.clock_skew = 360
    refusal = api.request("POST", "/keys/validate")
    assert refusal.status == 401 and b"timestamp" in refusal.body.lower()


@pytest.mark.parametrize("body", [
    bash("true", network="zerotrust"), bash("true", return_artifacts=True), bash("true", ttl=901),
    bash("true", vcpu=True), bash("true", env={"A": 1}), {"language": "bash"},
    {"language": "klingon", "code": ""}, bash("true", input_files=[input_file("../x", b"")]),
    bash("true", input_files=[{"filename": "a", "content_base64": ""}]),
    bash("true", input_files=[{"filename": "a", "content": "aGk"}]),
    b'{"language":"bash","code":"\xff"}', b'{"language":"bash","code":"","code":""}',
])
def test_bad_fields_run_nothing(standin, api, body):
    assert api.request("POST", "/execute", body).status == 400
    assert standin.runs == 0


@pytest.mark.parametrize("language, code", [
    ("bash", "echo $N; echo bad >&2; exit 3"),
    ("python", "import os,sys; print(os.environ['N']); print('bad', file=sys.stderr); exit(3)"),
    ("c", '#include <stdio.h>\nint main(void){puts("42");fputs("bad\\n",stderr);return 3;}'),
])
def test_languages_run(standin, either_dialect, language, code):
    result = Client(standin.api, standin.account).result(
        "/execute", {"language": language, "code": code, "env": {"N": "42"}})
    assert (result["stdout"], result["stderr"], result["exit_code"]) == ("42\n", "bad\n", 3)


def test_output_is_byte_exact(api, either_dialect):
    data = bytes(range(256)) + "é😀\U0001f480".encode()
    result = api.result("/execute", bash("cat /tmp/input/d/x",
                                         input_files=[input_file("d/x", data)]))
    assert result["stdout"].encode(errors="surrogateescape") == data


def test_artifacts_include_the_program(api):
    code = '#include <stdio.h>\nint main(void){fputs("hi",fopen("/tmp/artifacts/a","w"));}'
    result = api("POST", "/execute", {"language": "c", "code": code, "return_artifact": True})
    files = {a["filename"]: base64.b64decode(a["content_base64"]) for a in result["artifacts"]}
    assert files["a"] == b"hi" and files["main"].startswith(b"\x7fELF")


def test_ttl_keeps_partial_output(api):
    result = api("POST", "/execute", bash("echo so far; sleep 100", ttl=2))
    assert (result["status"], result["stdout"]) == ("timeout", "so far\n")
    assert "exit_code" not in result


def test_concurrency_limit_and_cancel(standin, api):
    standin.account.concurrency = 1
    job = api("POST", "/execute/async", bash("sleep 100"))["job_id"]
    assert api.request("POST", "/execute", bash("true")).json["active_executions"] == 1
    assert [item["job_id"] for item in api("GET", "/jobs")["jobs"]] == [job]
    assert api("DELETE", f"/jobs/{job}")["status"] == "cancelled"
    assert api("POST", "/execute", bash("kill -9 $$"))["exit_code"] == 137


def test_rate_limit(standin, api):
    standin.account.rate_per_minute, standin.account.burst = 1, 2
    assert [api.request("GET", "/jobs").status for _ in range(3)] == [200, 200, 429]


def test_scripted_replies_come_in_turn(standin, api):
    standin.script("GET", "/j*", faults.html_502(), faults.PASS, faults.rate_limited(), times=2)
    assert [api.request("GET", "/jobs").status for _ in range(7)] == [502, 200, 429] * 2 + [200]
    assert [request.connection for request in standin.requests] == [1, 2, 3, 4, 5, 6, 7]


@pytest.mark.parametrize("fault, error", [
    (faults.cut_before_reply(), http.client.RemoteDisconnected),
    (faults.cut_mid_reply(), http.client.IncompleteRead),
    (faults.reset(), ConnectionResetError),
])
def test_broken_replies_come_after_the_run(standin, api, fault, error):
    standin.settings.canned = Canned(b"hi")
    standin.script("POST", "/execute", fault)
    with pytest.raises(error):
        api("POST", "/execute", bash("true"))
    assert standin.runs == 1


def test_reply_before_the_upload_ends(standin, api):
    standin.script("POST", "/execute", faults.early_reply())
    assert api.request("POST", "/execute", b"{", {"Content-Length": "999"}).status == 413


def test_close_delimited_reply(standin, api):
    standin.settings.close_delimited = True
    response = api.request("GET", "/health")
    assert response.json == {"status": "ok"} and "Content-Length" not in response.headers


@pytest.mark.needs_isolation
def test_job_sees_no_network_variable_or_host_file(api, tmp_path, monkeypatch):
    monkeypatch.setenv("HOST_ONLY", "1")
    code = f"""tail -n +3 /proc/net/dev | cut -d: -f1 | xargs; echo "${{HOST_ONLY-unset}}"
               [ -e {tmp_path} ] || echo hidden; [ -w /usr/bin ] || echo read-only"""
    assert api("POST", "/execute", bash(code))["stdout"] == "lo\nunset\nhidden\nread-only\n"


@pytest.mark.parametrize("isolate", [True, False])
def test_no_process_is_left(isolate):
    marker = f"daemon-{uuid.uuid4()}"
    daemon = f"setsid bash -c 'exec -a {marker} sleep 100' & cat /tmp/input/x; sleep 100"
    with Standin(isolate) as server:
        Client(server.plain, server.account)(
            "POST", "/execute/async", bash(daemon, input_files=[input_file("x", b"hi")]))
        [job] = server.state.jobs.values()
        server.wait_until(lambda: job.stdout == b"hi" and is_running(marker))
    assert not is_running(marker)


def test_command_line_runs_a_command():
    check = 'test -s "$SSL_CERT_FILE" && echo "$UNSANDBOX_API_URL" && exit 7'
    run = subprocess.run([sys.executable, "-m", "standin", "--no-isolation", "--", "sh", "-c",
                          check], capture_output=True, text=True,
                         env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[1])})
    assert run.returncode == 7 and run.stdout.startswith("https://localhost:")
    assert "no isolation" in run.stderr
