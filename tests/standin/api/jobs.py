"""Starting jobs, and the routes that read, list and cancel them."""

import asyncio
from typing import Awaitable, Callable

from .. import dialect
from ..errors import not_found
from ..fields import Document
from ..jobs import Job
from ..routing import Call, Reply, Routes
from ..settings import Canned

routes = Routes()
Work = Callable[[Job], Awaitable[None]]


async def replay(canned: Canned, job: Job) -> int:
    await asyncio.sleep(canned.seconds)
    job.stdout.add(canned.stdout)
    job.stderr.add(canned.stderr)
    job.artifacts = canned.artifacts
    return canned.exit_code


def start(call: Call, job: Job, limit: float | None, work: Work) -> None:
    """Take the job's slots and run it in the background, or replay the canned result."""
    state = call.state
    state.need_slots(job.owner, job.slots)
    state.jobs[job.id] = job
    state.active_jobs.add(job)
    state.runs += 1
    state.peak_jobs = max(state.peak_jobs, len(state.active_jobs))

    async def live() -> None:
        try:
            if canned := state.settings.canned:
                await job.supervise(asyncio.create_task(replay(canned, job)), limit)
            else:
                await work(job)
        except OSError as error:
            job.status, job.error, job.exit_code = "failed", str(error), None
        finally:
            state.active_jobs.discard(job)
            job.done.set()

    state.spawn(live())


def result(call: Call, job: Job) -> Document:
    switches = call.switches
    errors = "replace" if call.state.settings.lossy_output else "surrogateescape"
    document: Document = {"success": job.exit_code == 0,
                          "stdout": job.stdout.decode(errors=errors),
                          "stderr": job.stderr.decode(errors=errors)}
    if job.error is None:
        document["exit_code"] = job.exit_code
    else:
        document["error"] = job.error
    separate = job.programs if switches.single_artifact else {}
    for name, content in separate.items():
        document["artifact"] = dialect.artifact(switches, name, content)
    listed = job.artifacts if separate else job.programs | job.artifacts
    duration = "execution_time_ms" if switches.execution_time_ms else "total_time_ms"
    return document | {"language": job.language, "job_id": job.id,
                       "artifacts": dialect.artifacts(switches, listed),
                       "execution_mode": "pooled", "network_mode": job.network_mode,
                       duration: round(job.seconds * 1000)}


def queued(job: Job, status: int) -> Reply:
    return Reply({"job_id": job.id, "status": "pending", "message": "queued"}, status)


async def finished(call: Call, job: Job) -> Reply:
    """The reply of a call that blocks until its job ends."""
    await job.done.wait()
    if job.status == "timeout" and call.switches.timeout_is_408:
        return Reply(result(call, job), 408)
    return Reply(result(call, job) | ({} if job.status == "completed" else {"status": job.status}))


async def usually_finished(call: Call, job: Job) -> Reply:
    return queued(job, 200) if call.switches.job_from_execute else await finished(call, job)


def summary(call: Call, job: Job) -> Document:
    return {"job_id": job.id, "status": "running" if job.active else job.status,
            "language": job.language, "created_at": dialect.moment(call.switches, job.created_at)}


def detail(call: Call, job: Job) -> Document:
    ended = None if job.active else job.created_at + job.seconds
    return {**summary(call, job), "started_at": dialect.moment(call.switches, job.created_at),
            "completed_at": dialect.moment(call.switches, ended),
            **({} if job.active else result(call, job))}


def find(call: Call) -> Job:
    job = call.state.jobs.get(call.parts["id"])
    if job is None or job.owner is not call.account:
        raise not_found("job")
    return job


@routes.add("GET", "/jobs")
async def list_jobs(call: Call) -> object:
    items = [summary(call, job) for job in call.state.jobs.values()
             if job.active and job.owner is call.account]
    return items if call.switches.bare_lists else {"jobs": items}


@routes.add("GET", "/jobs/{id}")
async def get_job(call: Call) -> object:
    return detail(call, find(call))


@routes.add("DELETE", "/jobs/{id}")
async def cancel_job(call: Call) -> object:
    job = find(call)
    job.cancel_asked.set()
    await job.done.wait()
    return Reply(detail(call, job) | {"message": f"The job is {job.status}"},
                 204 if call.switches.other_2xx else 200)
