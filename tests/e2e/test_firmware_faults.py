"""A bad network gives a clear error or the right result, and the next job works."""

import itertools
import threading

import pytest

from firmware.marks import on_every_board
from firmware.packets import TCP
from firmware.wire import untouched
from standin import faults
from standin.settings import Canned

pytest_plugins = ["firmware.fixtures"]
pytestmark = on_every_board

OUTPUT = b"".join(b"line %d\n" % number for number in range(1500))


@pytest.fixture(autouse=True)
def long_output(standin):
    standin.settings.canned = Canned(OUTPUT)


@pytest.fixture
def connected(probe):
    """A probe with a connection open, so that the next bytes it receives are a reply."""
    assert probe.job().printed(OUTPUT)
    return probe


def at_segments(numbers, action):
    """Tamper with some of the TCP segments that carry data, counted from 1."""
    counter = itertools.count(1)

    def tamper(packet):
        chosen = packet.protocol == TCP and packet.payload and next(counter) in numbers
        return action(packet) if chosen else packet

    return tamper


def lose(packet):
    return None


def assert_recovers(probe):
    probe.wire.tamper_up = probe.wire.tamper_down = untouched
    probe.order("patience", 0)
    assert probe.job().printed(OUTPUT)


def test_a_reset_in_mid_reply(connected, standin):
    connected.wire.tamper_down = at_segments({4}, lambda packet: packet.as_reset())
    outcome = connected.job()
    assert (outcome.kind, outcome.cause) == ("outcome unknown", "the connection broke")
    assert outcome.may_have_run and not outcome.succeeded and standin.runs == 2
    assert_recovers(connected)


def test_a_close_in_mid_reply(probe, standin):
    standin.script("POST", "/execute", faults.cut_mid_reply())
    outcome = probe.job()
    assert (outcome.kind, outcome.cause) == ("outcome unknown", "the server closed the connection")
    assert standin.runs == 1
    assert_recovers(probe)


def test_a_reset_in_the_handshake_is_retried(probe, standin):
    probe.wire.tamper_down = at_segments({1}, lambda packet: packet.as_reset())
    assert probe.job().printed(OUTPUT)
    assert standin.runs == 1


def test_a_connection_closed_while_idle_is_replaced(connected, standin):
    closed = threading.Event()

    def watch(packet):
        if packet.body[13] & 1:
            closed.set()
        return packet

    connected.wire.tamper_down = watch
    standin.drop_connections()
    assert closed.wait(60)
    assert connected.job().printed(OUTPUT)
    assert (standin.runs, standin.connections) == (2, 2)


def test_a_peer_that_goes_silent(connected):
    connected.wire.tamper_down = lose
    connected.order("patience", 100)
    outcome = connected.job(ttl=1)
    assert (outcome.kind, outcome.cause) == ("outcome unknown", "the server went silent")
    outcome = connected.job()
    assert (outcome.cause, outcome.may_have_run) == ("timed out while connecting", False)
    assert_recovers(connected)


def test_exhausted_pbufs_before_a_job(connected, standin):
    connected.order("hoard")
    connected.order("patience", 100)
    assert connected.job(ttl=1).cause == "the server went silent"
    outcome = connected.job()
    assert (outcome.cause, outcome.may_have_run, standin.runs) == ("could not connect", False, 1)
    connected.order("release")
    assert_recovers(connected)


def test_exhausted_pbufs_during_a_reply(connected, standin):
    hoarding, sent_again, sequence_numbers = threading.Event(), threading.Event(), []

    def hold_back_until_hoarding(packet):
        if packet.payload:
            if not hoarding.is_set():
                return None
            if packet.body[4:8] in sequence_numbers:
                sent_again.set()
            sequence_numbers.append(packet.body[4:8])
        return packet

    connected.wire.tamper_down = hold_back_until_hoarding
    connected.start_job()
    standin.wait_until(lambda: standin.runs == 2)
    connected.order("hoard")
    hoarding.set()
    assert sent_again.wait(60), "the guest took every segment"
    connected.order("release")
    assert connected.outcome().printed(OUTPUT)
    assert_recovers(connected)


def test_dropped_frames_are_sent_again(probe, standin):
    probe.wire.tamper_up = at_segments({2}, lose)
    probe.wire.tamper_down = at_segments({1, 7}, lose)
    assert probe.job().printed(OUTPUT)
    assert (standin.runs, standin.connections) == (1, 1)
    assert_recovers(probe)


def test_200_jobs_leave_every_pool_as_it_was(probe, standin):
    standin.settings.canned = Canned(b"ok\n")
    before = probe.order("levels")
    assert before[0] > 0
    for number in range(1, 201):
        if number % 50 == 25:
            standin.script("POST", "/execute", faults.cut_mid_reply())
            assert probe.job().kind == "outcome unknown"
        assert probe.job().printed(b"ok\n")
        if number % 25 == 0:
            probe.order("disconnect")
    assert (standin.runs, standin.connections) == (204, 12)
    # TCP's timer holds a slot until it next finds no connection.
    assert any(probe.order("levels") == before for _ in range(2000))
