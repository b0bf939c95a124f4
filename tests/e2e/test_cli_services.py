"""Services and what is made from them, the vault, and long lists."""

import os
import signal
import time

import pytest

from standin import faults
from support.checks import assert_failed, file_size_limit, files_in, output_of


@pytest.fixture
def web(standin, api):
    api("POST", "/services", {"name": "web"})
    return standin.services[0]


def test_a_whole_life_cycle(un, standin, either_dialect):
    def made(*arguments):
        return un(*arguments, "--json").json["id"]

    def run(service, command):
        return un("service", "--execute", service, command)

    service = made("service", "--name", "web", "-e", "WORD=one", "--bootstrap", "echo booted")
    standin.wait_until(lambda: standin.services[0].log)
    assert output_of(un("service", "--logs", "web")) == "booted\n"
    assert output_of(un("service", "--dump-bootstrap", "web")) == "echo booted"
    output_of(run(service, "echo $WORD >kept"))
    snapshot = made("service", "--snapshot", service)
    result = run(service, "rm kept; echo gone >&2; exit 42")
    assert (result.code, result.out, result.err) == (42, "", "gone\n")
    output_of(un("service", "--restore", snapshot))
    assert output_of(run(service, "cat kept")) == "one\n"
    image = made("image", "--publish", snapshot)
    spawned = made("image", "--spawn", image, "--name", "copy")
    assert output_of(run(spawned, "cat kept")) == "one\n"
    output_of(un("service", "--freeze", spawned))
    assert_failed(run(spawned, "true"), 4, "HTTP 409: service_not_running")
    output_of(un("service", "--lock", service))
    assert_failed(un("service", "--destroy", service), 4, "locked")
    output_of(un("service", "--unlock", service))
    for kind, action, name in [("service", "--destroy", service), ("service", "--destroy", spawned),
                               ("snapshot", "--delete", snapshot), ("image", "--delete", image)]:
        output_of(un(kind, action, name))
        assert_failed(un(kind, action, name), 4, "HTTP 404")
    assert output_of(un("service", "--list")) == "No services found\n"
    assert (un("service", "--list", "--json").json, standin.state.resources) == ([], {})


def test_a_command_that_hits_its_time_limit(un, standin, web, either_dialect):
    assert_failed(un("service", "--execute", "web", "--timeout", 1, "sleep 60"), 5, "-t SECONDS")
    assert standin.sent("POST")[-1].json["timeout"] == 1000


def test_a_signal_cancels_a_command(un, standin, web):
    process = un.start("service", "--execute", "web", "sleep 60")
    standin.wait_until(lambda: standin.sent("GET"))
    process.send_signal(signal.SIGINT)
    assert un.finish(process).code == 130
    assert [job.status for job in standin.state.jobs.values()] == ["cancelled"]


def test_a_repeated_delete_that_finds_nothing_is_done(un, standin, web):
    standin.script("DELETE", "*", faults.html_502(run=True))
    assert output_of(un("service", "--destroy", "web")) == "Service destroyed: web\n"
    assert [request.status for request in standin.sent("DELETE")] == [502, 404]


def test_a_session_is_killed_by_its_container_s_name_and_gives_artifacts(un, standin, api):
    api("POST", "/sessions", {})
    session, = standin.sessions
    output_of(un("session", "--execute", session.id, "echo hi >/tmp/artifacts/a.txt"))
    assert session.id in output_of(un("session", "--kill", session.container_name, "-o", "out"))
    assert files_in(un.cwd) == {f"out/a-{session.container_name}.txt": b"hi\n"}
    assert_failed(un("session", "--kill", session.container_name), 4, "no session")


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_service_whose_vault_failed_is_still_named(un, standin, options):
    standin.script("PUT", "*", faults.reply(400, {"error": "no_vault"}))
    result = un("service", "--name", "web", "-e", "A=1", *options)
    assert_failed(result, 4, "no_vault", f"un service env set {standin.services[0].id}")
    assert standin.services[0].id in result.out and standin.connections == 1


def test_a_signal_during_a_creation_loses_neither_the_id_nor_the_vault(un, standin):
    standin.script("POST", "/services", faults.Fault(delay=0.3))
    process = un.start("service", "--name", "web", "-e", "A=1")
    service, = standin.wait_until(lambda: standin.services)
    process.terminate()
    assert service.id in un.finish(process).out and service.env == {"A": "1"}


@pytest.mark.parametrize("line", ["service --name new", "service --snapshot web",
                                  "image --publish web", "image --spawn IMAGE"])
def test_a_new_id_outlives_a_full_disk(un, standin, api, web, line):
    image = api("POST", "/images", {"source_type": "service", "source_id": "web"})
    with open("/dev/full", "wb") as full:
        result = un(*line.replace("IMAGE", image["id"]).split(), stdout=full)
    assert_failed(result, 1, "No space left", list(standin.state.resources)[-1])


def test_a_env_file_as_people_save_it_reaches_the_vault_clean(un, standin, web):
    text = "\ufeff# Mine\r\n\r\nexport A = 'x # y'\r\n  B=\"q\\\"=$A\" # note\r\nC=é#1 \r\nA2="
    un.write(".env", text)
    output_of(un("service", "env", "set", "web", "--env-file", ".env"))
    output_of(un("service", "env", "set", "web", stdin=text))
    assert [request.body.decode() for request in standin.sent("PUT")] == [
        'A=x # y\nB=q"=$A\nC=é#1\nA2=\n'] * 2
    assert standin.sent("PUT")[0].headers["Content-Type"] == "text/plain"
    assert un("service", "env", "export", "web", "--json").json == {"env": web.vault}


def test_an_exported_vault_reads_back_the_same(un, standin, web):
    values = ["plain", "", "x #y", " a\t", '"q" \\n $B', "'", "\u201cc", "a#b", "\\ "]
    output_of(un("service", "env", "set", "web", *[f"-eV{i}={v}" for i, v in enumerate(values)]))
    stored = web.vault
    exported = output_of(un("service", "env", "export", "web"))
    assert exported.startswith('V0=plain\nV1=\nV2="x #y"\n')
    output_of(un("service", "env", "set", "web", stdin=exported))
    assert web.vault == stored
    standin.script("POST", "/services/*/env/export", faults.reply(200, {"other": "A=1"}))
    assert_failed(un("service", "env", "export", "web"), 4)


def test_a_vault_holds_65536_bytes(un, web):
    output_of(un("service", "env", "set", "web", "-e", "A=" + "x" * 65533))
    assert_failed(un("service", "env", "set", "web", "-e", "A=" + "y" * 65534), 2, "65536")
    assert web.env == {"A": "x" * 65533}


def test_a_long_log(un, web, either_dialect):
    lines = [f"{number} é\n" for number in range(50_000)]
    web.log += "".join(lines).encode()
    assert output_of(un("service", "--logs", "web")) == "".join(lines)
    assert un("service", "--tail", "web", "--json").json == {"log": "".join(lines[-9000:])}
    un.write("real", "old").chmod(0o600)
    (un.cwd / "link").symlink_to("real")
    output_of(un("service", "--download-logs", "web", "link"))
    assert (un.cwd / "real").read_bytes() == web.log
    assert (un.cwd / "real").stat().st_mode & 0o777 == 0o600


def test_a_download_to_stdout_is_the_log_alone(un, web):
    web.log += b"line\n"
    assert output_of(un("service", "--download-logs", "web", "/dev/stdout")) == "line\n"
    assert output_of(un("service", "--download-logs", "web", "-")) == "line\n"


@pytest.mark.parametrize("action, fault, limit, status", [
    ("--download-logs", faults.cut_mid_reply(), 1 << 30, 1),
    ("--download-logs", faults.reply(403, {"error": "forbidden"}), 1 << 30, 4),
    ("--download-logs", faults.reply(200, {"unexpected": 1}), 1 << 30, 4),
    ("--download-logs", faults.PASS, 1000, 1),
    ("--dump-bootstrap", faults.PASS, 1 << 30, 1),
], ids=["cut", "refused", "no log", "full disk", "no bootstrap"])
def test_a_failed_download_leaves_the_file(un, standin, web, action, fault, limit, status):
    web.log += b"line\n" * 50_000
    un.write("saved", "old")
    standin.script("GET", "*/logs", fault, times=None)
    assert_failed(un("service", action, "web", "saved", preexec_fn=file_size_limit(limit)), status)
    assert files_in(un.cwd) == {"saved": b"old"}


@pytest.mark.parametrize("created", [1705314600, "2024-01-15T10:30:00Z",
                                     "2024-01-15T12:30:00.5+02:00"])
def test_lists_show_whole_ids_and_utc(un, standin, created):
    long_id = "unsb-service-" + "f" * 51
    standin.script("GET", "*", faults.reply(200, {"services": [
        {"id": long_id, "name": "web", "state": "running", "created_at": created, "ports": [80],
         "disk_used": 1536}, {"id": "bare", "name": None}]}), times=2)
    lines = output_of(un("service", "-l", env={"TZ": "JST-9"})).splitlines()
    assert [line.split() for line in lines] == [
        "ID NAME STATUS CREATED DISK PORTS".split(),
        [long_id, *"web running 2024-01-15 10:30:00 1.5K 80".split()], ["bare", *"-----"]]
    full, bare = un("service", "-l", "--json").json
    assert (full["created_at"], full["disk_used"], bare["name"]) == (
        "2024-01-15T10:30:00Z", 1536, None)


def test_dates_agree_with_the_calendar(un, standin):
    # Each day around a century with a leap day and one without, then strides to the year 9999.
    days = [*range(10_500, 11_500), *range(47_000, 48_000), *range(0, 2_932_897, 997)]
    moments = [day * 86400 + day % 86400 + 1 for day in days] + [253402300799]
    standin.script("GET", "*", faults.reply(200, [{"created_at": each} for each in moments]))
    assert [item["created_at"] for item in un("service", "-l", "--json").json] == [
        time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(each)) for each in moments]


def test_names_of_every_length_are_shown_whole(un, standin):
    names = ["".join(chr(65 + at % 58) for at in range(size)).replace("\\", "_") + tail
             for size in range(1, 100) for tail in ("", "\0z", '"', "\u00e9")]
    standin.script("GET", "*", faults.reply(200, [{"name": name} for name in names]), times=2)
    shown = [name.replace("\0", "?") for name in names]
    assert [item["name"] for item in un("service", "-l", "--json").json] == shown
    assert [row.split()[1] for row in output_of(un("service", "-l")).splitlines()[1:]] == shown


def test_a_long_list_streams_and_one_that_is_cut_cannot_pass_for_whole(un, standin):
    ids = [f"unsb-service-{number:x}" for number in range(20_000)]
    whole = faults.reply(200, {"count": len(ids), "services": [{"id": name} for name in ids]})
    cut = faults.Fault(200, whole.body, run=False, ending="close", after=0.5)
    standin.script("GET", "/services", whole, cut, cut, whole)
    assert [item["id"] for item in un("service", "-l", "--json").json] == ids
    assert_failed(un("service", "-l"), 1, "closed")
    result = un("service", "-l", "--json")
    assert result.code == 1 and not result.out.rstrip().endswith("]")
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as gone:
        assert (un("service", "-l", stdout=gone).code, len(standin.requests)) == (141, 4)


@pytest.mark.parametrize("line", ["service -l", "session -l", "jobs", "service --info a"])
def test_a_reply_of_another_shape_is_not_taken_for_an_empty_one(un, standin, line):
    standin.script("GET", "*", faults.reply(200, {"unexpected": []}))
    assert_failed(un(*line.split()), 4, "missing")
