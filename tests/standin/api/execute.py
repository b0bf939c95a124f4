"""Running one source file in a sandbox of its own."""

import asyncio

from .. import fields, languages
from ..errors import Refusal
from ..jobs import Job
from ..routing import Call, Routes
from ..sandbox import Sandbox
from ..sandbox.box import find_program
from ..sandbox.files import decode_inputs
from . import jobs

routes = Routes()
REQUIRED = {"language": fields.NAME, "code": fields.STRING}
OPTIONAL = {**fields.MACHINE, "env": fields.ENV, "ttl": fields.integer(1, 900),
            "return_artifact": fields.BOOLEAN, "return_wasm_artifact": fields.BOOLEAN}


def collect(job: Job, sandbox: Sandbox, toolchain: languages.Toolchain) -> None:
    job.artifacts = sandbox.artifacts()
    if toolchain.compiles and (program := sandbox.read(f"tmp/{languages.PROGRAM}")):
        job.programs[languages.PROGRAM] = program


def submit(call: Call) -> Job:
    request = call.json(REQUIRED, OPTIONAL)
    language = languages.ALIASES.get(request["language"], request["language"])
    if language not in languages.NAMES:
        raise Refusal(400, "unsupported_language", f"Unsupported language: {language}")
    inputs = decode_inputs(request)
    ttl = request.get("ttl", 60)

    async def work(job: Job) -> None:
        toolchain = languages.TOOLCHAINS.get(language)
        if toolchain is None or not find_program(toolchain.tool):
            raise OSError(f"The stand-in cannot run {language} on this machine")
        sandbox = call.state.new_sandbox()
        try:
            sandbox.write("tmp/input", inputs)
            sandbox.write("tmp", {toolchain.source: sandbox.localise(request["code"]).encode()})
            await job.supervise(asyncio.create_task(sandbox.run(
                toolchain.script, request.get("env", {}), "tmp", job.stdout.add,
                job.stderr.add)), ttl)
            if request.get("return_artifact"):
                await sandbox.stop()
                collect(job, sandbox, toolchain)
        finally:
            await call.state.discard(sandbox)

    job = Job(call.account, language, request.get("network_mode", "zerotrust"),
              request.get("vcpu", 1), call.state.now())
    jobs.start(call, job, ttl, work)
    return job


@routes.add("POST", "/execute")
async def execute(call: Call) -> object:
    return await jobs.usually_finished(call, submit(call))


@routes.add("POST", "/execute/async")
async def execute_async(call: Call) -> object:
    return jobs.queued(submit(call), 202 if call.switches.other_2xx else 200)
