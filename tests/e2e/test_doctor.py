"""un doctor, and the check that `make test-live` runs."""
import json
import socket
import subprocess
from pathlib import Path

import pytest

from standin import faults

LIVE_CHECK = Path(__file__).resolve().parents[1] / "live" / "check.sh"
CHECKS = ["keys", "dns", "proxy", "connect", "tls", "server", "clock", "request"]


def examine(un, **env):
    result = un("doctor", env=env)
    rows = [line.split(None, 2) for line in result.out.splitlines()]
    assert [row[1] for row in rows] == CHECKS
    return result.code, {check: words for verdict, check, words in rows if verdict == "FAIL"}


def test_all_is_well(un, standin):
    assert examine(un) == (0, {})
    assert [(r.path, r.signed) for r in standin.requests] == [
        ("/health", False), ("/keys/validate", True)]
    rows = [json.loads(line) for line in un("doctor", "--json").out.splitlines()]
    assert [(row["check"], row["result"]) for row in rows] == [(check, "ok") for check in CHECKS]


def test_each_fault_is_named_once_with_what_to_do(un, standin, tls13_server, connect_proxy):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        closed = f"localhost:{unused.getsockname()[1]}"
        for env, code, check, words in [
            ({"UNSANDBOX_PUBLIC_KEY": None, "UNSANDBOX_SECRET_KEY": None}, 3, "keys", "Set UNS"),
            ({"UNSANDBOX_SECRET_KEY": "wrong"}, 3, "request", "Check the keys"),
            ({"UNSANDBOX_API_URL": f"https://{closed}"}, 1, "connect", "refused"),
            ({"HTTPS_PROXY": closed}, 1, "proxy", "Check HTTPS_PROXY"),
            ({"HTTPS_PROXY": connect_proxy(user="u").url.replace("u:@", "").replace("u@", "")},
             1, "proxy", "407"),
            (tls13_server.env, 1, "tls", "TLS 1.3"),
            ({"SSL_CERT_FILE": None}, 1, "tls", "--cacert"),
        ]:
            got, failures = examine(un, **env)
            assert (got, list(failures)) == (code, [check]), env
            assert words in failures[check]


def test_a_working_proxy_is_named(un, standin, connect_proxy):
    proxy = connect_proxy()
    result = un("doctor", env={"HTTPS_PROXY": proxy.url})
    assert result.code == 0 and "opens a tunnel" in result.out


def test_a_wrong_clock_is_not_blamed_on_the_keys(un, standin):
    standin.settings.clock_skew = 3600
    code, failures = examine(un)
    assert (code, list(failures)) == (1, ["clock"]) and "behind" in failures["clock"]


def test_a_server_that_is_down(un, standin):
    standin.script("GET", "/health", faults.html_502(), times=None)
    code, failures = examine(un)
    assert (code, list(failures)) == (4, ["server"])


@pytest.mark.parametrize("lossy", [False, True])
def test_the_live_check_tells_what_differs_and_cleans_up(un, standin, api, lossy):
    standin.settings.lossy_output = lossy
    done = subprocess.run([LIVE_CHECK, Path(__file__).resolve().parents[2] / "build" / "un"],
                          env={**un.environment(), "PATH": "/usr/bin:/bin"}, cwd=un.cwd,
                          capture_output=True, text=True, timeout=120)
    failed = [line for line in done.stdout.splitlines() if line.startswith("FAIL")]
    assert (done.returncode, len(failed)) == (lossy, lossy), done.stdout
    assert all("not UTF-8" in line for line in failed)
    assert (api("GET", "/services")["services"], api("GET", "/sessions")["sessions"]) == ([], [])
