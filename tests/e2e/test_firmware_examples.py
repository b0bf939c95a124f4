"""Each example, on each board."""

import base64
import hashlib
import re
import struct

from firmware import modem
from firmware.marks import on_every_board
from firmware.services import DHCP_PORT, DNS_PORT, HOST, SNTP_PORT, TIME_SERVER

pytest_plugins = ["firmware.fixtures"]
pytestmark = on_every_board


def test_sensor_readings_decide_the_fan(boot, standin):
    guest = boot("firmware")
    assert guest.finish() == (0, ["fan on"])
    (request,) = standin.requests
    assert request.signed
    readings = base64.b64decode(request.json["input_files"][0]["content"])
    assert struct.unpack("<8h", readings) == (214, 216, 215, 221, 229, 238, 251, 263)
    assert set(guest.wire.services.ports_asked) == {DHCP_PORT, DNS_PORT, SNTP_PORT}
    assert guest.wire.services.names_asked == [TIME_SERVER, HOST]
    assert not guest.wire.strays


def test_the_main_loop_runs_during_a_job_and_cancels_one(boot, standin):
    status, (finished, cancelled, cause) = boot("main_loop").finish()
    assert status == 0
    assert int(re.fullmatch(r"sleep 0.5: ok after (\d+) ticks", finished)[1]) >= 10
    assert int(re.fullmatch(r"sleep 50: cancelled after (\d+) ticks", cancelled)[1]) >= 100
    assert cause == "the job was cancelled"
    assert [request.status for request in standin.sent("DELETE", "/jobs/*")] == [200]


def test_a_job_is_collected_after_a_reset(boot, standin):
    assert boot("deep_sleep").finish() == (
        0, ["submitted; going to sleep", "awake; the job said 499999500000"])
    assert (standin.runs, standin.connections) == (1, 2)


def test_a_mebibyte_streams_each_way_through_caddy(boot, standin, front_end):
    caddy = front_end("caddy", standin.pki.leaf(host=HOST))
    status, (up, down) = boot("stream", server=caddy).finish()
    sent = base64.b64decode(standin.requests[0].json["input_files"][0]["content"])
    assert status == 0
    assert up == f"up: 1048576 bytes, {hashlib.sha256(sent).hexdigest()}, ok"
    assert re.fullmatch(r"down: 1048576 bytes, [0-9a-f]{64}, ok", down)


def test_a_modem_that_does_tls_carries_a_job(boot, service, standin):
    guest = boot("modem")
    modem.serve(guest, service)
    assert guest.finish() == (0, ["the job said 42"])
    assert standin.requests[0].signed
    assert guest.wire.bytes_up == 0
