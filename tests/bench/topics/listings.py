"""CPU time of long lists and logs, beside curl fetching the same reply"""

import json
import random
from datetime import datetime, timezone

from ..canned import canned_server
from ..harness import Bench
from .transfer import log_text

COUNT = 100_000
TARGET = 1.5


def service(chance: random.Random, in_full: bool) -> dict[str, object]:
    """What a list is known to carry of a service, or every member that one can have."""
    name = chance.choice(["web", "api", "worker", "staging-db"]) + f"-{chance.randrange(5000)}"
    created = datetime.fromtimestamp(chance.randrange(1_700_000_000, 1_800_000_000), timezone.utc)
    ports = chance.sample([22, 80, 443, 8080], chance.randrange(3))
    members: dict[str, object] = {
        "id": f"unsb-service-{chance.getrandbits(48):012x}", "name": name,
        "state": chance.choice(["running", "frozen", "starting"]), "ports": ports,
        "port_mappings": {}, "disk_used": chance.randrange(1 << 30), "locked": False,
        "unfreeze_on_demand": False, "network_mode": "semitrusted",
        "created_at": created.strftime("%Y-%m-%dT%H:%M:%SZ")}
    if in_full:
        members.update(
            vcpu=1, container_name=f"unsb-vm-{chance.getrandbits(32):08x}", custom_domains=[],
            url=f"https://{name}.on.unsandbox.com", service_type=None, show_freeze_page=True,
            port_mappings={str(port): {"name": "port", "port": port} for port in ports})
    return members


def run(bench: Bench) -> None:
    chance = random.Random(4)
    with canned_server(bench.standin.pki.leaf()) as server:
        table = bench.un(server.endpoint, "service", "--list")
        curl = bench.curl(server.endpoint, "/services")
        for work, in_full in ("100,000 services", False), ("100,000 services in full", True):
            services = [service(chance, in_full) for _ in range(COUNT)]
            server.answer(json.dumps({"services": services}, separators=(",", ":")).encode())
            assert bench.output(table).count(b"\n") == COUNT + 1
            bench.compare_cpu(work, table, curl, None if in_full else TARGET)
        assert len(json.loads(bench.output([*table, "--json"]))) == COUNT
        bench.compare_cpu("100,000 services in full, --json", [*table, "--json"], curl)

        log = log_text()
        server.answer(json.dumps({"log": log}, ensure_ascii=False).encode())
        show = bench.un(server.endpoint, "service", "--logs", "unsb-service-1")
        assert bench.output(show) == log.encode()
        bench.compare_cpu("64 MiB log", show, curl, TARGET)
