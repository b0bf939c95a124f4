"""Reaching the server: front ends, certificates, proxies and bare containers."""

import json
import os
import signal
import sys

import pytest

from standin.settings import Canned
from support import cluster
from support.checks import assert_failed, files_in, output_of


@pytest.mark.parametrize("key", ["rsa", "p256", "p384"])
@pytest.mark.parametrize("name", ["caddy", "nginx"])
def test_large_jobs_pass_a_front_end(un, standin, front_end, name, key):
    env = front_end(name, standin.pki.leaf(key, chain="rsa" if key == "rsa" else "ec")).env
    data = os.urandom(1 << 20)
    un.write("in", data)
    for ttl in (60, 61):
        result = un("-t", ttl, "-f", "in", "-o", "out",
                    "cp /tmp/input/* /tmp/artifacts; od -v -An -tx1 -N99999 /tmp/input/*", env=env)
        assert bytes.fromhex(output_of(result)) == data[:99999]
        assert files_in(un.cwd / "out") == {"in": data}


@pytest.mark.parametrize("kind, words", [
    ("wrong_host", "another host name"), ("expired", "expired"), ("untrusted", "--cacert")])
def test_a_bad_certificate_is_refused_with_the_cause(un, standin, kind, words):
    endpoint = standin.listen(getattr(standin.pki, kind)())
    assert_failed(un("echo hi", env=endpoint.env), 1, words, "localhost")
    assert standin.requests == []


def test_a_server_with_only_tls_13_is_refused_with_the_cause(un, tls13_server):
    assert_failed(un("echo hi", env=tls13_server.env), 1, "TLS 1.3")


@pytest.mark.parametrize("url, status, words", [
    ("https://localhost:{plain}", 1, "does not speak TLS"),
    ("https://127.0.0.1:{tls}", 1, "not an IP address"),
    ("localhost:{tls}", 2, "UNSANDBOX_API_URL"),
    ("https://localhost:99999", 2, "UNSANDBOX_API_URL"),
])
def test_a_mistaken_url(un, standin, url, status, words):
    url = url.format(plain=standin.plain.port, tls=standin.api.port)
    assert_failed(un("echo hi", env={"UNSANDBOX_API_URL": url}), status, words)


@pytest.mark.parametrize("url", ["http://127.0.0.1:{plain}", "http://[::1]:{plain}",
                                 "https://localhost:{tls}//", "https://localhost.:{tls}"])
def test_forms_of_the_url(un, standin, url):
    url = url.format(plain=standin.plain.port, tls=standin.api.port)
    output_of(un("key", env={"UNSANDBOX_API_URL": url}))
    assert standin.requests[0].path == "/keys/validate"


def test_where_the_authorities_come_from(un, standin):
    root, other = standin.pki.ca_file(), standin.pki.ca_file("untrusted")
    un.write("saved.pem", b"# Ours\r\n" + (other.read_bytes() + root.read_bytes()).strip()
             .replace(b"\n", b"\r\n"))
    output_of(un("key", "--cacert", "saved.pem", env={"SSL_CERT_FILE": None}))
    output_of(un("key", "--cacert", root, env={"SSL_CERT_FILE": other}))
    assert_failed(un("key", "--cacert", other), 1, "trusted authority")
    assert_failed(un("key", env={"SSL_CERT_FILE": None}), 1, "trusted authority")
    assert_failed(un("key", env={"SSL_CERT_FILE": "none.pem"}), 2, "none.pem")


@pytest.mark.parametrize("variable", ["HTTPS_PROXY", "https_proxy", "ALL_PROXY"])
def test_a_proxy_resolves_the_name_and_gets_its_password(un, standin, connect_proxy, variable):
    proxy = connect_proxy("me@work", "p:a/s%s")
    proxy.allow(standin.listen(standin.pki.leaf(host="api.test")), "api.test:443")
    env = {variable: proxy.url, "UNSANDBOX_API_URL": "https://api.test"}
    assert output_of(un("-t", 61, "echo hi", env=env)) == "hi\n"
    assert proxy.targets == ["api.test:443"]
    assert "Proxy-Authorization" not in standin.requests[0].headers


def test_a_proxy_s_refusal_does_not_show_the_password(un, connect_proxy):
    url = connect_proxy("me", "right").url.replace("right", "hunter2")
    result = un("key", env={"HTTPS_PROXY": url})
    assert_failed(result, 1, "407", "HTTPS_PROXY")
    unsupported = un("key", env={"HTTPS_PROXY": url.replace("http", "socks5")})
    assert_failed(unsupported, 2, "HTTPS_PROXY")
    assert "hunter2" not in result.err + unsupported.err


@pytest.mark.parametrize("no_proxy, tunnels", [
    ("*", 0), ("a.test, localhost", 0), (".LOCALHOST", 0), ("host", 1), ("", 1)])
def test_no_proxy(un, connect_proxy, no_proxy, tunnels):
    proxy = connect_proxy()
    output_of(un("key", env={"HTTPS_PROXY": proxy.url, "NO_PROXY": no_proxy}))
    assert len(proxy.targets) == tunnels


@pytest.mark.needs_isolation
def test_an_empty_root_is_enough(un, standin):
    if len(un.command) > 1 or b"/ld-linux" in un.binary.read_bytes():
        pytest.skip("this build of un needs other files to start")
    un.command = ["bwrap", "--ro-bind", un.binary, "/un", "--ro-bind", standin.api.ca_file, "/ca",
                  "--remount-ro", "/", "/un"]
    env = {"HOME": None, "SSL_CERT_FILE": None}
    result = un("--cacert", "/ca", "--json", "-f", "-", "cat /tmp/input/*", stdin="hi", env=env)
    assert (result.code, result.json["stdout"]) == (0, "hi")
    assert "python\n" in output_of(un("--cacert", "/ca", "languages", env=env))
    assert_failed(un("key", env=env), 1, "trusted authority")
    assert_failed(un("--cacert", "/ca", "-a", "echo hi", env=env), 2, "Read-only")


@pytest.mark.needs_isolation
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signals_work_on_pid_1(un, standin, number):
    standin.settings.canned = Canned(seconds=60)
    with open(un.home / "info", "w") as info:
        un.command = ["bwrap", "--dev-bind", "/", "/", "--proc", "/proc", "--die-with-parent",
                      "--unshare-pid", "--as-pid-1", "--info-fd", str(info.fileno()), *un.command]
        process = un.start("-t", 61, "echo hi", pass_fds=[info.fileno()])
    standin.wait_until(lambda: standin.sent("GET"))
    os.kill(json.loads((un.home / "info").read_text())["child-pid"], number)
    assert un.finish(process).code == 128 + number
    assert [job.status for job in standin.state.jobs.values()] == ["cancelled"]


@pytest.mark.needs_isolation
def test_names_resolve_past_a_search_list_and_a_dead_address(un):
    settings = un.write("resolv.conf", "nameserver 127.0.0.1\nsearch svc.test .\n"
                                       "options ndots:5 timeout:1 attempts:1\n")
    un.command = ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--unshare-net", "--uid", "0",
                  "--cap-add", "CAP_NET_BIND_SERVICE", "--die-with-parent", "--tmpfs", "/etc",
                  "--ro-bind", settings, "/etc/resolv.conf", sys.executable, cluster.__file__,
                  *un.command]
    assert output_of(un("jobs", env={"UNSANDBOX_API_URL": "http://api.test"})) == "No active jobs\n"
    assert_failed(un("jobs", env={"UNSANDBOX_API_URL": "http://none.test"}), 1,
                  "could not be resolved", "none.test")
