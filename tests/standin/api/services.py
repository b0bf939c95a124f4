"""Services: named machines that run a bootstrap script."""

import asyncio
import re
from contextlib import suppress

from .. import dialect, fields
from ..errors import Refusal, bad_request
from ..fields import Document
from ..resources import Copy, Service
from ..routing import Call, Routes
from ..state import State
from . import common, jobs, machines

routes = Routes()
NAME = fields.matching("a subdomain", r"[A-Za-z0-9][A-Za-z0-9_-]{0,62}")
PORTS = fields.array_of(fields.integer(1, 65535))
DOMAINS = fields.array_of(fields.matching("a domain name", r"[\w*.-]{1,253}"))
BOOTSTRAP = {"bootstrap": fields.NAME, "bootstrap_content": fields.TEXT}
OPTIONS = {**fields.MACHINE, **BOOTSTRAP, "ports": PORTS, "custom_domains": DOMAINS,
           "service_type": fields.one_of("minecraft", "mumble", "teamspeak", "source", "tcp",
                                         "udp"),
           "unfreeze_on_demand": fields.BOOLEAN, "golden_image": fields.NAME}
TAIL_LINES = 9000


def describe(call: Call, service: Service, long_id: bool = False) -> Document:
    domain = f"{service.name}.on.unsandbox.com"
    if call.switches.service_synonyms:
        spelled = {"status": service.state, "domain": domain, "domains": service.domains}
    else:
        spelled = {"state": service.state, "url": f"https://{domain}",
                   "custom_domains": service.domains}
    return {**common.basics(call, service, long_id), "name": service.name, **spelled,
            "ports": service.ports, "disk_used": service.sandbox.size(), "vcpu": service.vcpu,
            "port_mappings": {str(port): {"name": "port", "port": port} for port in service.ports},
            "network_mode": service.network_mode, "container_name": service.container_name,
            "service_type": service.service_type, "show_freeze_page": service.show_freeze_page,
            "unfreeze_on_demand": service.unfreeze_on_demand}


async def run_bootstrap(service: Service, script: str) -> None:
    sandbox = service.sandbox
    if re.fullmatch(r"https?://\S+", script):
        service.log += b"The stand-in fetches no URL, so this bootstrap was not run.\n"
    elif service.ports and not sandbox.isolated:
        service.log += b"With no network namespace, a service with ports runs no bootstrap.\n"
    else:
        with suppress(OSError):  # the service was stopped
            sandbox.write("tmp", {"bootstrap.sh": sandbox.localise(script).encode()})
            start = "chmod +x /tmp/bootstrap.sh; exec" if script.startswith("#!") else "exec bash"
            await sandbox.run(f"{start} /tmp/bootstrap.sh", service.env, "root", service.log.extend)


def boot(state: State, service: Service, phase: str, script: str | None = None) -> None:
    """Refuse commands for the boot time; then take them, and run the script."""
    async def finish() -> None:
        await asyncio.sleep(state.settings.boot_seconds)
        if service.state == phase:
            service.state = "running"
        if script:
            state.spawn(run_bootstrap(service, script))

    if service.booting:
        service.booting.cancel()
    service.state = phase
    service.booting = state.spawn(finish())


def script_of(request: Document) -> str | None:
    if BOOTSTRAP.keys() <= request.keys():
        raise bad_request("Send bootstrap or bootstrap_content, not both")
    script: str | None = request.get("bootstrap") or request.get("bootstrap_content")
    return script


async def create_service(call: Call, request: Document, source: Copy | None = None) -> Document:
    script = script_of(request)
    if any(other.name == request["name"] for other in call.state.all(Service)):
        raise Refusal(409, "name_taken", f"The service name {request['name']} is taken")
    service = Service(
        owner=call.account, sandbox=call.state.new_sandbox(), created_at=call.state.now(),
        network_mode=request.get("network_mode", "semitrusted"), vcpu=request.get("vcpu", 1),
        name=request["name"], ports=request.get("ports", []), state="starting", bootstrap=script,
        domains=request.get("custom_domains", []), service_type=request.get("service_type"),
        unfreeze_on_demand=request.get("unfreeze_on_demand", False))
    await machines.install(call, service, request, source)
    boot(call.state, service, "starting", script)
    return describe(call, service, long_id=True)


def one_member(call: Call, choices: fields.Schema) -> Document:
    request = call.json(optional=choices)
    if len(request) != 1:
        raise bad_request("Send exactly one of " + ", ".join(choices))
    return request


common.add_shared_routes(routes, Service, describe)


@routes.add("POST", "/services")
async def create(call: Call) -> object:
    return common.created(call, await create_service(call, call.json({"name": NAME}, OPTIONS)))


@routes.add("GET", "/services")
async def list_services(call: Call) -> object:
    return common.listing("services", (describe(call, s) for s in common.all_owned(call, Service)))


@routes.add("DELETE", "/services/{id}")
async def delete(call: Call) -> object:
    service = common.deletable(call, Service)
    await common.remove(call.state, service)
    return {"service_id": service.id, "state": "destroyed"}


@routes.add("PATCH", "/services/{id}")
async def change(call: Call) -> object:
    request = one_member(call, {"vcpu": fields.VCPU, "unfreeze_on_demand": fields.BOOLEAN,
                                "show_freeze_page": fields.BOOLEAN})
    service = common.owned(call, Service)
    machines.resize(call, service, request.get("vcpu", service.vcpu))
    service.unfreeze_on_demand = request.get("unfreeze_on_demand", service.unfreeze_on_demand)
    service.show_freeze_page = request.get("show_freeze_page", service.show_freeze_page)
    return describe(call, service)


@routes.add("POST", "/services/{id}/{action:freeze|unfreeze|adopt}")
async def act(call: Call) -> object:
    call.json()
    service = common.owned(call, Service)
    if call.parts["action"] == "freeze":
        machines.freeze(call, service)
    elif call.parts["action"] == "unfreeze":
        machines.need_thawing(call, service)
        boot(call.state, service, "starting")
    elif service.state == "unreachable":
        service.state = "running"
    return describe(call, service, long_id=True)


@routes.add("POST", "/services/{id}/redeploy")
async def redeploy(call: Call) -> object:
    request = call.json(optional={**BOOTSTRAP, "input_files": fields.INPUT_FILES})
    service = common.owned(call, Service)
    script = script_of(request) or service.bootstrap
    if not script:
        raise bad_request("The service has no stored bootstrap to run again")
    machines.put_inputs(service, call.state.settings.creation_input_dir, request)
    service.bootstrap, service.state = script, "redeploying"
    await service.sandbox.stop()
    boot(call.state, service, "redeploying", script)
    return describe(call, service, long_id=True)


@routes.add("GET", "/services/{id}/logs", query=("all",))
async def logs(call: Call) -> object:
    log = bytes(common.owned(call, Service).log)
    if call.request.query.get("all") != "true":
        log = b"\n".join(log.split(b"\n")[-TAIL_LINES - log.endswith(b"\n"):])
    return {"log": dialect.text(log)}


@routes.add("PUT", "/services/{id}/domains")
async def set_domains(call: Call) -> object:
    request = one_member(call, dict.fromkeys(("add", "remove", "custom_domains"), DOMAINS))
    service = common.owned(call, Service)
    wanted = request.get("custom_domains", service.domains + request.get("add", []))
    service.domains = [d for d in dict.fromkeys(wanted) if d not in request.get("remove", [])]
    return {"domains" if call.switches.service_synonyms else "custom_domains": service.domains}


@routes.add("POST", "/services/{id}/execute")
async def execute(call: Call) -> object:
    request = call.json(machines.COMMAND, {"timeout": fields.integer(0, 2 ** 32 - 1),
                                           "input_files": fields.INPUT_FILES})
    limit = request.get("timeout", 30_000) / 1000 or None
    job = machines.start_command(call, common.owned(call, Service), request, limit)
    if call.switches.direct_service_execute:
        return await jobs.finished(call, job)
    return jobs.queued(job, 202)
