"""10,000 jobs through one client, with faults mixed in."""
import json
import random
import resource

from standin import faults
from standin.settings import Canned

JOBS = 10_000
DESCRIPTORS = 16


def test_nothing_leaks_and_no_job_runs_twice(un, standin):
    chance = random.Random(1)
    plan = [faults.PASS] * JOBS
    for place in chance.sample(range(JOBS), 300):
        plan[place] = chance.choice([faults.cut_before_reply(), faults.reset(chance.random()),
                                     faults.cut_mid_reply(chance.random()), faults.html_502()])
    passing = [fault is faults.PASS for fault in plan]
    for place in (9000, 5000, 1000):
        plan.insert(place, faults.concurrency_limited())
    standin.script("POST", "/execute", *plan)
    standin.settings.canned = Canned(stdout=b"out", stderr=b"err", artifacts={"a": b"x" * 900})
    for i in range(JOBS):
        un.write(f"{i}.sh", str(i))

    # With so few descriptors, one leaked by any kind of fault soon fails every job.
    result = un("batch", "-j", "1", "--json", "-o", "saved", *[f"{i}.sh" for i in range(JOBS)],
                timeout=600, preexec_fn=lambda: resource.setrlimit(
                    resource.RLIMIT_NOFILE, (DESCRIPTORS, DESCRIPTORS)))

    rows = [json.loads(line) for line in result.out.splitlines()]
    assert [row["verdict"] == "passed" for row in rows] == passing
    assert all(row["stdout"] == "out" for row in rows if row["verdict"] == "passed")
    sent = [r.json["code"] for r in standin.sent("POST", "/execute") if r.status != 429]
    assert sent == [str(i) for i in range(JOBS)]
    saved = {path.name: path.stat().st_size for path in (un.cwd / "saved").iterdir()}
    assert saved == {item["path"][len("saved/"):]: 900 for row in rows for item in row["artifacts"]}
