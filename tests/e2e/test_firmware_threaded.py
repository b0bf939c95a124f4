"""The lwIP port under the core lock, on the host. QEMU supplies only its user network."""

import subprocess
from contextlib import closing

from firmware.guest import BUILT
from firmware.services import HOST, Services
from firmware.wire import Wire

pytest_plugins = ["firmware.fixtures"]


def test_two_threads_run_jobs_through_one_lwip(standin, service, cleanup):
    wire = cleanup.enter_context(closing(Wire(Services())))
    network = cleanup.enter_context(subprocess.Popen(
        ["qemu-system-arm", "-M", "none", "-display", "none", "-monitor", "none",
         *wire.network_arguments(service.port)], pass_fds=[wire.network_end.fileno()]))
    cleanup.callback(network.kill)
    account = standin.account
    done = subprocess.run(
        [BUILT.parent / "lwip/threaded", HOST, account.public_key, account.secret_key,
         service.ca_file.read_text()], stdin=wire.guest_end, capture_output=True, timeout=180)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"echoed\n" * 8, b"")
    assert (standin.runs, standin.connections) == (8, 4)
