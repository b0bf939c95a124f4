"""What a device needs before it trusts a server, and changing that while it runs."""

import re

import pytest

from firmware.guest import ROOT
from firmware.marks import on_every_board
from firmware.probe import Probe
from firmware.services import DHCP_PORT, HOST, SERVICE, SNTP_PORT, Services
from standin import Endpoint

pytest_plugins = ["firmware.fixtures"]

UNTRUSTED = "the server's certificate is not signed by a trusted authority"


def failure(cause):
    """What an image with no error texts prints."""
    names = re.findall(r"X\(UN_(?:CAUSE|WANT)_(\w+)", (ROOT / "include/un/error.h").read_text())
    return f"failed: cause {names.index(cause)}, detail 0, status 0"


@on_every_board
def test_no_entropy_keeps_a_device_off_the_network(boot):
    guest = boot("firmware", entropy=False)
    assert guest.finish() == (1, ["this device has no entropy"])
    assert guest.wire.bytes_up == 0


def test_the_client_refuses_when_entropy_fails_later(probe, standin):
    probe.order("lose_entropy")
    assert probe.job().cause == "the platform has no entropy"
    assert standin.connections == 0


@on_every_board
def test_no_two_boots_send_the_same_numbers(boot):
    def first_numbers():
        device, segments = Probe(boot("probe")), []
        device.wire.tamper_up = lambda packet: segments.append(packet) or packet
        assert device.job().succeeded
        hello = next(packet for packet in segments if packet.destination == SERVICE
                     and packet.payload)
        return hello.body[4:8], hello.payload[15:43]  # the sequence number; TLS's random

    assert all(one != other for one, other in zip(first_numbers(), first_numbers()))


@on_every_board
def test_a_device_without_settings_says_so(boot):
    assert boot("firmware", account=None).finish() == (1, ["this device has no settings"])


def test_no_time_is_refused(boot, standin):
    guest = boot("firmware", services=Services(silent_ports={SNTP_PORT}), hurry=True)
    status, (reason, refusal) = guest.finish()
    assert (status, refusal) == (1, failure("NO_TIME"))
    # A guest in a hurry may not wait for DHCP either.
    assert reason in ("no time: SNTP has not answered", "no address: DHCP has not answered")
    assert standin.connections == 0


def test_no_address_is_named_as_the_reason_for_no_time(boot):
    guest = boot("deep_sleep", services=Services(silent_ports={DHCP_PORT}), hurry=True)
    assert guest.finish() == (
        1, ["no address: DHCP has not answered", "failed: the time is not set"])


@on_every_board
def test_a_time_before_the_build_is_refused(boot, standin):
    guest = boot("firmware", services=Services(clock_offset=-366 * 86400))
    assert guest.finish() == (
        1, ["the time is before the build date", failure("TIME_BEFORE_BUILD")])
    assert standin.connections == 0


def test_a_clock_that_is_an_hour_fast_is_corrected_by_the_server(boot, standin):
    assert boot("firmware", services=Services(clock_offset=3600)).finish() == (0, ["fan on"])
    assert [request.status for request in standin.requests] == [401, 200]


@on_every_board
@pytest.mark.parametrize("key, chain", [("rsa", "rsa"), ("p256", "rsa")])
def test_rsa_chains_verify(boot, standin, key, chain):
    server = standin.listen(standin.pki.leaf(key, HOST, chain))
    assert boot("firmware", server=server).finish() == (0, ["fan on"])


@on_every_board
def test_the_smallest_profile_runs_a_job(boot):
    assert boot("smallest").finish() == (0, ["fan on"])


@pytest.mark.parametrize("image", ["probe", "probe_smallest"])
@pytest.mark.parametrize("leaf, words", [
    (lambda pki: pki.untrusted(HOST), UNTRUSTED),
    (lambda pki: pki.wrong_host(), "the server's certificate is for another host name"),
    (lambda pki: pki.expired(HOST), "the server's certificate has expired or is not yet valid"),
], ids=["untrusted", "wrong host", "expired"])
def test_a_bad_certificate_is_refused(boot, standin, image, leaf, words):
    assert Probe(boot(image, server=standin.listen(leaf(standin.pki)))).job().cause == words
    assert not standin.requests


def test_the_smallest_profile_names_what_it_lacks(boot, standin, front_end):
    server = front_end("caddy", standin.pki.leaf("rsa", HOST, "rsa"))
    outcome = Probe(boot("probe_smallest", server=server)).job()
    assert outcome.cause == "the server shares no cipher suite or curve with this client"


@on_every_board
def test_anchors_are_replaced_while_running(boot, service, standin):
    probe = Probe(boot("probe", server=Endpoint(service.port, None)))
    assert probe.job().cause == UNTRUSTED
    probe.trust(service.ca_file)
    assert probe.job().printed(b"ok\n")
    probe.trust(standin.pki.ca_file("untrusted"))
    assert probe.job().cause == UNTRUSTED
    assert standin.runs == 1


def test_keys_are_replaced_while_running(probe, standin):
    assert probe.job().succeeded
    other = standin.state.add_account()
    probe.order("public_key", other.public_key)
    assert probe.job().cause == "the server did not accept the keys"
    probe.order("secret_key", other.secret_key)
    assert probe.job().succeeded
    assert other.public_key in standin.requests[-1].headers["Authorization"]


def test_the_host_is_replaced_while_running(probe):
    probe.wire.services.names["other.test"] = SERVICE
    assert probe.job().succeeded
    probe.order("host", "other.test")
    assert probe.job().cause == "the server's certificate is for another host name"
    probe.order("host", "unknown.test")
    assert probe.job().cause == "the host name could not be resolved"
    probe.order("host", HOST)
    assert probe.job().succeeded
