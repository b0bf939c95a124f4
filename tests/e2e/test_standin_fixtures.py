"""The servers and runners that the other tests lean on."""

import http.client
import ssl
import time

import pytest

from standin import Canned
from support.client import Client
from support.raw_server import READ_REQUEST, RESET


@pytest.mark.parametrize("name, key, chain", [("caddy", "p384", "ec"), ("nginx", "rsa", "rsa")])
def test_front_ends_pass_large_bodies(standin, front_end, name, key, chain):
    standin.settings.canned = Canned(b"y" * 3_000_000)
    client = Client(front_end(name, standin.pki.leaf(key, chain=chain)), standin.account)
    result = client("POST", "/execute", {"language": "bash", "code": "#" * 3_000_000})
    assert len(result["stdout"]) == 3_000_000


@pytest.mark.parametrize("kind, cause", [
    ("wrong_host", "mismatch"), ("expired", "expired"), ("untrusted", "local issuer")])
def test_bad_leaves(standin, kind, cause):
    endpoint = standin.listen(getattr(standin.pki, kind)())
    with pytest.raises(ssl.SSLCertVerificationError, match=cause):
        Client(endpoint, standin.account)("GET", "/health")


def test_tls13_server_refuses_tls12(tls13_server):
    context = ssl.create_default_context(cafile=tls13_server.ca_file)
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    with pytest.raises(ssl.SSLError, match="PROTOCOL_VERSION"):
        http.client.HTTPSConnection("localhost", tls13_server.port, context=context).connect()


def test_proxy_wants_its_password_and_a_known_target(standin, connect_proxy):
    proxy = connect_proxy("u", "p")

    def health(port, token):
        connection = http.client.HTTPConnection("localhost", proxy.port)
        connection.set_tunnel("localhost", port, {"Proxy-Authorization": f"Basic {token}"})
        connection.request("GET", "/health")
        return connection.getresponse().status

    assert health(standin.plain.port, "dTpw") == 200
    with pytest.raises(OSError, match="407"):
        health(standin.plain.port, "eDp4")
    with pytest.raises(OSError, match="403"):
        health(standin.listen(None).port, "dTpw")


def test_relay_delays_and_counts(standin, relay):
    distant = relay(0.04)
    started = time.monotonic()
    Client(distant.endpoint, standin.account)("GET", "/health")
    assert time.monotonic() - started >= 0.12
    assert distant.connections == 1 and distant.bytes_down > distant.bytes_up > 0


def test_raw_server_plays_a_script_per_connection(standin, raw_server):
    server = raw_server(b"HTTP/1.1 200 OK\r\n\r\n[1]", [READ_REQUEST, RESET])
    client = Client(server.endpoint, standin.account)
    assert client("POST", "/x", {}) == [1] and server.requests[0].endswith(b"\r\n\r\n{}")
    with pytest.raises(ConnectionResetError):
        client("GET", "/x")


def test_runner_with_pipes_and_with_a_terminal(un):
    un.command = ["/bin/sh", "-c"]
    result = un('cat; echo "$A$HOME" >&2; exit 3', stdin="in", env={"A": "a", "HOME": None})
    assert (result.code, result.out, result.err) == (3, "in", "a\n")
    terminal = un.pty('stty size </dev/tty; read -r x; echo "got $x"', rows=30)
    terminal.expect("30 80")
    terminal.send("hi\n")
    assert terminal.wait() == 0 and b"got hi" in terminal.output
