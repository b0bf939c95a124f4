"""What sessions and services share: their files, slots and commands."""

import asyncio

from .. import fields
from ..errors import Refusal, bad_request
from ..fields import Document
from ..jobs import Job
from ..resources import Copy, Machine
from ..routing import Call
from ..sandbox.files import decode_inputs
from . import jobs

COMMAND = {"command": fields.TEXT}
SECONDS = fields.integer(0, 2 ** 31 - 1)


def put_inputs(machine: Machine, directory: str, request: Document) -> None:
    try:
        machine.sandbox.write(directory, decode_inputs(request))
    except OSError as error:
        raise bad_request(f"Cannot write the input files: {error.strerror or error}") from None


async def install(call: Call, machine: Machine, request: Document, source: Copy | None) -> None:
    """Give a new machine its slots, its files and a place in the account."""
    state = call.state
    try:
        state.need_slots(call.account, machine.slots)
        state.resources[machine.id] = machine
        if source:
            await machine.sandbox.copy_from(source.sandbox)
        put_inputs(machine, state.settings.creation_input_dir, request)
    except Refusal:
        state.resources.pop(machine.id, None)
        await state.discard(machine.sandbox)
        raise
    machine.sandbox.start()


def need_running(machine: Machine) -> None:
    if machine.state != "running":
        raise Refusal(409, f"{machine.kind}_not_running",
                      f"The {machine.kind} is not running: it is {machine.state}",
                      state=machine.state)


def resize(call: Call, machine: Machine, vcpu: int) -> None:
    if machine.slots:
        call.state.need_slots(call.account, vcpu - machine.vcpu)
    machine.vcpu = vcpu


def freeze(call: Call, machine: Machine) -> None:
    """Its processes go on, but nothing reaches them."""
    if machine.state in ("frozen", "terminated"):
        raise bad_request(f"The {machine.kind} is already {machine.state}")
    machine.state = "frozen"
    for link in call.state.shells:
        if link.machine_id == machine.id:
            link.hang_up.set()


def need_thawing(call: Call, machine: Machine) -> None:
    if machine.state not in ("frozen", "sleeping"):
        raise bad_request(f"The {machine.kind} is not frozen")
    call.state.need_slots(call.account, machine.vcpu - machine.slots)


def start_command(call: Call, machine: Machine, request: Document, limit: float | None) -> Job:
    """Run shell text in a fresh shell."""
    need_running(machine)
    put_inputs(machine, "tmp/input", request)

    async def work(job: Job) -> None:
        await job.supervise(asyncio.create_task(machine.sandbox.run(
            request["command"], machine.env, "root", job.stdout.add, job.stderr.add)), limit)

    job = Job(call.account, "bash", machine.network_mode, 0, call.state.now())
    jobs.start(call, job, limit, work)
    return job
