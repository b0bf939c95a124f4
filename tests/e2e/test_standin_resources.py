"""The stand-in's sessions, services, snapshots, images, keys and logs keep real state."""

import pytest

from standin import Standin
from support.client import Client


def own_id(document):
    return next(document[name] for name in ("id", "session_id", "service_id", "snapshot_id")
                if name in document)


def new_service(api, name="web", **fields):
    return "/services/" + own_id(api("POST", "/services", {"name": name, **fields}))


def run(api, machine, command):
    return api.result(f"{machine}/execute", {"command": command})["stdout"]


def test_life_cycle(standin, api, either_dialect):
    service = new_service(api, bootstrap="echo one > f; echo booted")
    standin.wait_until(lambda: standin.services[0].log)
    assert api("GET", "/services/web/logs?all=true")["log"] == "booted\n"
    snapshot = own_id(api("POST", f"{service}/snapshot", {"hot": True}))
    assert run(api, service, "echo two >> f; cat f") == "one\ntwo\n"
    api("POST", f"/snapshots/{snapshot}/restore")
    assert run(api, service, "cat f") == "one\n"
    session = own_id(api("POST", f"/snapshots/{snapshot}/clone", {"type": "session"}))
    image = api("POST", "/images", {"source_type": "snapshot", "source_id": snapshot})["id"]
    spawned = own_id(api("POST", f"/images/{image}/spawn", {}))
    for machine in (f"/sessions/{session}", f"/services/{spawned}"):
        assert run(api, machine, "cat f") == "one\n"
    assert [api("GET", f"/{kind}")["count"]
            for kind in ("sessions", "services", "snapshots", "images")] == [1, 2, 1, 1]
    for resource in list(standin.state.resources.values()):
        api("DELETE", f"/{resource.kind}s/{resource.id}")
        assert not resource.sandbox.root.exists()
    assert api.request("GET", service).status == 404


def test_vault_reaches_commands_and_redeploys(standin, api):
    service = new_service(api)
    assert api.request("POST", f"{service}/redeploy", {}).status == 400
    assert api.request("PUT", f"{service}/env", "export A=1").status == 400
    assert api("PUT", f"{service}/env", "A=é #1\n")["count"] == 1
    assert run(api, service, 'echo "$A"') == "é #1\n"
    api("POST", f"{service}/redeploy", {"bootstrap_content": 'seq 9001; echo "$A"'})
    standin.wait_until(lambda: standin.services[0].log.endswith(b"#1\n"))
    assert api("GET", f"{service}/logs")["log"].startswith("3\n4\n")
    api("DELETE", f"{service}/env")
    assert api.request("POST", f"{service}/env/export").status == 404


def test_frozen_or_booting_service_refuses_commands(standin, api):
    service = new_service(api)
    standin.settings.boot_seconds = 1000
    for action in ("freeze", "unfreeze"):
        api("POST", f"{service}/{action}", {})
        assert api.request("POST", f"{service}/execute", {"command": "true"}).status == 409
    assert standin.runs == 0


def test_command_timeout_leaves_the_service_usable(api):
    service = new_service(api)
    assert api.result(f"{service}/execute",
                      {"command": "sleep 100", "timeout": 50})["status"] == "timeout"
    assert run(api, service, "sleep 100 & echo next") == "next\n"


def test_settings_names_and_slots(standin, api):
    standin.account.concurrency = 2
    service = new_service(api, custom_domains=["a.test"])
    assert api.request("POST", "/services", {"name": "web"}).status == 409
    assert api("PUT", f"{service}/domains", {"add": ["b.test"]}) == {
        "custom_domains": ["a.test", "b.test"]}
    assert api("PATCH", service, {"vcpu": 2})["vcpu"] == 2
    assert api.request("POST", "/sessions", {}).status == 429
    assert not standin.sessions


@pytest.mark.needs_isolation
def test_listener_is_reached_only_from_its_own_sandbox(standin, api):
    web = new_service(api, ports=[80], bootstrap="python -u -m http.server 80")
    standin.wait_until(lambda: b"Serving" in standin.services[0].log)
    probe = "(: <>/dev/tcp/127.0.0.1/80) && echo open || echo closed"
    assert run(api, web, probe) == "open\n"
    assert run(api, new_service(api, "other"), probe) == "closed\n"


def test_no_listener_starts_without_isolation():
    with Standin(isolate=False) as server:
        new_service(Client(server.plain, server.account), ports=[80], bootstrap="echo started")
        assert b"runs no bootstrap" in server.wait_until(lambda: server.services[0].log)


def test_locks_and_one_time_codes(standin, api):
    service = new_service(api)
    standin.account.guarded = True
    api("POST", f"{service}/lock", {})
    assert api.request("DELETE", service).status == 403
    challenge = api.request("POST", f"{service}/unlock", {}).json["challenge_id"]
    for code, status in (("wrong", 403), (standin.one_time_code(), 200)):
        answer = {"X-Sudo-Challenge": challenge, "X-Sudo-OTP": code}
        assert api.request("POST", f"{service}/unlock", {}, answer).status == status
    assert api.request("DELETE", service).status == 428


def test_rotation_kills_the_old_secret(standin, api):
    path, old = "/keys/self/rotate-secret", api.signed_headers("GET", "/jobs")
    answer = {"X-Sudo-Challenge": api.request("POST", path, {}).json["challenge_id"],
              "X-Sudo-OTP": standin.one_time_code()}
    assert api.request("POST", path, {}, answer).json["secret"] == standin.account.secret_key
    assert api.request("GET", "/jobs", None, old).status == 401


def test_images_are_shared_and_transferred(standin, api):
    other = Client(standin.plain, standin.state.add_account())
    new_service(api)
    image = "/images/" + api("POST", "/images",
                             {"source_type": "service", "source_id": "web"})["id"]
    assert other.request("POST", f"{image}/clone", {}).status == 403
    api("POST", f"{image}/grant", {"trusted_api_key": other.account.public_key})
    assert [other("GET", f"/images/{name}")["count"] for name in ("shared", "owned")] == [1, 0]
    api("POST", f"{image}/transfer", {"to_api_key": other.account.public_key})
    assert api.request("DELETE", image).status == 403 and other("DELETE", image)["success"]


def test_platform_logs(standin, api):
    standin.log("old", age=600)
    standin.log("a b", level="err")
    standin.log("node", "pool/n1")
    assert api("GET", "/logs/api?since=5m")["lines"] == ["a b"]
    assert api("GET", "/logs/all?grep=a%20b&level=err")["lines"] == [
        {"source": "api", "line": "a b"}]
    assert Client(standin.api, standin.account).request("GET", "/logs/api").status == 404
    connection, target = api.connect(), "/logs/pool/n1/stream?since=1m"
    connection.request("GET", target, headers=api.signed_headers("GET", target))
    stream = connection.getresponse()
    standin.log("live", "pool/n1")
    standin.end_log_streams()
    assert stream.read() == (b'data: {"source": "pool/n1", "line": "node"}\n\n'
                             b'data: {"source": "pool/n1", "line": "live"}\n\n')
