"""Every example line of the vendor's specification, and its client's additions.

A row is a command line, the first request that it must send, that request's body, and a pattern
for its output. Rows run in order, on resources that exist. Lines that attach a terminal are tested
with the shell.
"""

import json
import re
import shlex

import pytest

from support.checks import files_in, output_of

DATA = [{"filename": "data.csv", "content": "YSxi"}]
FILES = {
    "script.py": "import os; print(os.environ.get('DEBUG'))",
    "process.py": "print(open('/tmp/input/data.csv').read())",
    "crawler.py": "print('crawled')",
    "main.c": "int main(void) { return 0; }",
    "data.csv": "a,b",
    "boot.sh": "echo from a file\n",
    ".env": "A=1\nB=two words\n",
}
TIME = r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"
HEADINGS = "^ID +NAME +STATUS +CREATED .*\n"


def job(name, language="python", **members):
    return {"language": language, "code": FILES[name], **members}


RUNNING = [
    ("un script.py", "POST /execute", job("script.py"), "^None\n$"),
    ("un -s bash 'echo hello'", "POST /execute", {"language": "bash", "code": "echo hello"},
     "^hello\n$"),
    ("un -e DEBUG=1 script.py", "POST /execute", job("script.py", env={"DEBUG": "1"}), "^1\n$"),
    ("un -f data.csv process.py", "POST /execute", job("process.py", input_files=DATA), "^a,b\n$"),
    ("un -a -o ./bin main.c", "POST /execute", job("main.c", "c", return_artifact=True), "^$"),
    ("un -n semitrusted crawler.py", "POST /execute",
     job("crawler.py", network_mode="semitrusted"), "^crawled\n$"),
    ("un languages", "GET /languages", None, "\npython\n"),
    ("un languages --json", None, None, r'^\[.*"python".*\]\n$'),
    ("un key", "POST /keys/validate", None, "^Valid\n"),
]

SESSIONS = [
    ("un session --list", "GET /sessions", None, f"{HEADINGS}SES +unsb-vm-\\w+ +running +{TIME}"),
    ("un session --info SES", "GET /sessions/SES", None, "^ID: SES\n"),
    ("un session --freeze SES", "POST /sessions/SES/freeze", {}, "^Session frozen: SES\n$"),
    ("un session --unfreeze SES", "POST /sessions/SES/unfreeze", {}, "^Session unfrozen: SES"),
    ("un session --boost SES", "POST /sessions/SES/boost", {"vcpu": 2}, "^Session boosted: SES"),
    ("un session --boost SES --boost-vcpu 4", "POST /sessions/SES/boost", {"vcpu": 4}, "SES"),
    ("un session --unboost SES", "POST /sessions/SES/unboost", {}, "^Session unboosted: SES"),
    ("un session --execute SES 'echo hi'", "POST /sessions/SES/execute", {"command": "echo hi"},
     "^hi\n$"),
    ("un session --snapshot SES", "POST /sessions/SES/snapshot", {"hot": False},
     "\nSnapshot ID: unsb-snapshot-"),
    ("un session --snapshot SES --snapshot-name s --hot", "POST /sessions/SES/snapshot",
     {"hot": True, "name": "s"}, "Snapshot ID"),
    ("un session --restore SNAP", "POST /snapshots/SNAP/restore", None, "restored: SNAP"),
    ("un session --kill SES", "DELETE /sessions/SES", None, "^Session terminated: SES\n$"),
    ("un session -l", "GET /sessions", None, "^No active sessions\n$"),
]

SERVICES = [
    ("un service --list", "GET /services", None, f"{HEADINGS}SVC +web +running +{TIME} .* 80,443"),
    ('un service --name myapp --ports 80 --bootstrap "python -m http.server 80"', "POST /services",
     {"name": "myapp", "ports": [80], "bootstrap": "python -m http.server 80"},
     "\nService ID: unsb-service-"),
    ("un service -q --name all --ports '1, 2' --domains a.test,b.test --type tcp -n zerotrust -v 2 "
     "--os freebsd --bootstrap-file boot.sh -f data.csv --unfreeze-on-demand --golden-image g",
     "POST /services",
     {"name": "all", "ports": [1, 2], "custom_domains": ["a.test", "b.test"], "service_type": "tcp",
      "network_mode": "zerotrust", "vcpu": 2, "os": "freebsd", "input_files": DATA,
      "bootstrap_content": FILES["boot.sh"], "unfreeze_on_demand": True, "golden_image": "g"},
     "\nURL: .*all.on.unsandbox.com"),
    ("un service --info SVC", "GET /services/SVC", None,
     "(?s)^ID: SVC\nName: web\nStatus: running\n.*Locked: no\nAuto-Unfreeze: no\nPorts: 80,443\n"),
    ("un service --logs SVC", "GET /services/SVC/logs?all=true", None, "^booted\n$"),
    ("un service --tail SVC", "GET /services/SVC/logs", None, "^booted\n$"),
    ("un service --download-logs SVC log", "GET /services/SVC/logs?all=true", None, "log"),
    ("un service --freeze SVC", "POST /services/SVC/freeze", {}, "^Service frozen: SVC\n$"),
    ("un service --unfreeze SVC", "POST /services/SVC/unfreeze", {}, "^Service unfrozen: SVC"),
    ("un service --lock SVC", "POST /services/SVC/lock", {}, "^Service locked: SVC"),
    ("un service --unlock SVC", "POST /services/SVC/unlock", {}, "^Service unlocked: SVC"),
    ("un service --execute SVC 'echo hi'", "POST /services/SVC/execute",
     {"command": "echo hi", "timeout": 30000}, "^hi\n$"),
    ("un service --execute SVC -t 0 -f data.csv 'cat /tmp/input/*'", "POST /services/SVC/execute",
     {"command": "cat /tmp/input/*", "timeout": 0, "input_files": DATA}, "^a,b$"),
    ("un service --redeploy SVC", "POST /services/SVC/redeploy", {}, "^Service redeployed: SVC"),
    ("un service --redeploy SVC --bootstrap ls -F data.csv", "POST /services/SVC/redeploy",
     {"bootstrap": "ls", "input_files": DATA}, "SVC"),
    ("un service --snapshot SVC", "POST /services/SVC/snapshot", {"hot": False}, "Snapshot ID: "),
    ("un service --restore SNAP", "POST /snapshots/SNAP/restore", None, "restored: SNAP"),
    ("un service --resize SVC --vcpu 3", "PATCH /services/SVC", {"vcpu": 3}, "resized: SVC"),
    ("un service --auto-unfreeze SVC", "PATCH /services/SVC", {"unfreeze_on_demand": True},
     "enabled: SVC"),
    ("un service --no-auto-unfreeze SVC", "PATCH /services/SVC", {"unfreeze_on_demand": False},
     "disabled: SVC"),
    ("un service --show-freeze-page SVC", "PATCH /services/SVC", {"show_freeze_page": True},
     "enabled: SVC"),
    ("un service --no-show-freeze-page SVC", "PATCH /services/SVC", {"show_freeze_page": False},
     "disabled: SVC"),
    ("un service --adopt SVC", "POST /services/SVC/adopt", {}, "^Service adopted: SVC"),
    ("un service --add-domain SVC --domains a.test,b.test", "PUT /services/SVC/domains",
     {"add": ["a.test", "b.test"]}, "^a.test\nb.test\n.*SVC"),
    ("un service --remove-domain SVC --domains a.test", "PUT /services/SVC/domains",
     {"remove": ["a.test"]}, "^b.test\n"),
    ("un service --set-domains SVC --domains ''", "PUT /services/SVC/domains",
     {"custom_domains": []}, "^No custom domains\n"),
    ("un service env status SVC", "GET /services/SVC/env", None, "^Vault exists: no\n"),
    ("un service env set SVC --env-file .env", "PUT /services/SVC/env", FILES[".env"], "SVC"),
    ("un service env status SVC", "GET /services/SVC/env", None,
     f"^Vault exists: yes\nVariable count: 2\nLast updated: {TIME}\n$"),
    ("un service env export SVC", "POST /services/SVC/env/export", None, "^A=1\nB=two words\n$"),
    ("un service env delete SVC", "DELETE /services/SVC/env", None, "^Vault deleted: SVC\n$"),
    ("un service --destroy SVC", "DELETE /services/SVC", None, "^Service destroyed: SVC\n$"),
]

SNAPSHOTS = [
    ("un snapshot --list", "GET /snapshots", None, f"{HEADINGS}SNAP +base +ready +{TIME} .* SVC"),
    ("un snapshot --info SNAP", "GET /snapshots/SNAP", None, "^Snapshot ID: SNAP\nName: base\n"),
    ("un snapshot --lock SNAP", "POST /snapshots/SNAP/lock", {}, "^Snapshot locked: SNAP\n$"),
    ("un snapshot --unlock SNAP", "POST /snapshots/SNAP/unlock", {}, "^Snapshot unlocked: SNAP"),
    ("un snapshot --clone SNAP", "POST /snapshots/SNAP/clone", {"type": "session"},
     "\nSession ID: unsb-session-"),
    ("un snapshot --clone SNAP --type session --shell sh", "POST /snapshots/SNAP/clone",
     {"type": "session", "shell": "sh"}, "Session ID"),
    ("un snapshot --clone SNAP --type service --name myapp --ports 80",
     "POST /snapshots/SNAP/clone", {"type": "service", "name": "myapp", "ports": [80]},
     "\nService ID: unsb-service-"),
    ("un snapshot --delete SNAP", "DELETE /snapshots/SNAP", None, "^Snapshot deleted: SNAP\n$"),
    ("un snapshot -l", "GET /snapshots", None, "^No snapshots found\n$"),
]

TRUST = {"trusted_api_key": "KEY", "api_key": "KEY"}
IMAGES = [
    ("un image --list", "GET /images", None, f"{HEADINGS}IMG +gold +- +{TIME} private +no"),
    ("un image -l --owned", "GET /images/owned", None, "IMG"),
    ("un image -l --shared", "GET /images/shared", None, "^No images found\n$"),
    ("un image --info IMG", "GET /images/IMG", None, '(?s)^{.*"IMG".*}\n$'),
    ("un image --lock IMG", "POST /images/IMG/lock", {}, "^Image locked: IMG\n$"),
    ("un image --unlock IMG", "POST /images/IMG/unlock", {}, "^Image unlocked: IMG\n$"),
    ("un image --publish SVC", "POST /images", {"source_type": "service", "source_id": "SVC"},
     '(?s)^Image published.*"unsb-image-'),
    ("un image --publish SNAP --source-type snapshot --name n --description d", "POST /images",
     {"source_type": "snapshot", "source_id": "SNAP", "name": "n", "description": "d"}, "SNAP"),
    ("un image --visibility IMG public", "POST /images/IMG/visibility", {"visibility": "public"},
     "IMG"),
    ("un image -l --public", "GET /images/public", None, "IMG .* public"),
    ("un image --spawn IMG", "POST /images/IMG/spawn", {}, '"unsb-service-'),
    ("un image --spawn IMG --name two --ports 80,81", "POST /images/IMG/spawn",
     {"name": "two", "ports": [80, 81]}, '"two"'),
    ("un image --clone IMG", "POST /images/IMG/clone", {}, '(?s)^Image cloned.*"unsb-image-'),
    ("un image --grant IMG KEY", "POST /images/IMG/grant", TRUST, "granted: IMG"),
    ("un image --trusted IMG", "GET /images/IMG/trusted", None, "^KEY\n$"),
    ("un image --revoke IMG KEY", "POST /images/IMG/revoke", TRUST, "revoked: IMG"),
    ("un image --transfer IMG KEY", "POST /images/IMG/transfer", {"to_api_key": "KEY"}, "IMG"),
    ("un image --delete IMG --account 0", "DELETE /images/IMG", None, "^Image deleted: IMG\n$"),
]

TABLES = pytest.mark.parametrize("table", [RUNNING, SESSIONS, SERVICES, SNAPSHOTS, IMAGES],
                                 ids="running sessions services snapshots images".split())


@pytest.fixture
def fill_in(un, standin, api):
    """Make one resource of each kind, and give a function that puts their ids into a text."""
    other = standin.state.add_account()
    for name, content in {**FILES, "accounts.csv": ",".join(other.env.values())}.items():
        un.write(name, content)
    api("POST", "/sessions", {"multiplexer": "tmux"})
    api("POST", "/services", {"name": "web", "ports": [80, 443]})
    api("POST", "/services/web/snapshot", {"hot": False, "name": "base"})
    api("POST", "/images", {"source_type": "service", "source_id": "web", "name": "gold"})
    service, = standin.services
    service.bootstrap, service.log = "true", bytearray(b"booted\n")
    ids = {"SES": standin.sessions[0].id, "SVC": service.id, "SNAP": standin.snapshots[0].id,
           "IMG": standin.images[0].id, "KEY": other.public_key}
    return lambda text: re.sub("|".join(ids), lambda name: ids[name[0]], text)


@TABLES
def test_each_line_sends_its_request_and_prints_its_result(un, standin, either_dialect, fill_in,
                                                           table):
    for line, target, body, pattern in table:
        standin.requests.clear()
        output = output_of(un(*shlex.split(fill_in(line))[1:]))
        assert re.search(fill_in(pattern), output), (line, output)
        assert len({request.connection for request in standin.requests}) == bool(target), line
        if target:
            request = standin.requests[0]
            query = "".join(f"?{name}={value}" for name, value in request.query.items())
            sent = request.json if isinstance(body, dict) else request.body.decode() or None
            assert request.line + query == fill_in(target), line
            assert sent == json.loads(fill_in(json.dumps(body))), line
    assert table is not RUNNING or list(files_in(un.cwd / "bin")) == ["main"]


@TABLES
def test_each_line_takes_json(un, fill_in, table):
    for line, *_ in table:
        result = un(*shlex.split(fill_in(line))[1:], "--json")
        assert (result.code, result.err) == (0, ""), line
        assert isinstance(result.json, (dict, list)), line
