"""One-time codes, and the rotation of the secret key."""

import hashlib
import resource

import pytest

from standin import faults
from support.checks import assert_failed, file_size_limit, files_in, output_of

DESTROY = ("service", "--destroy", "web", "-y")
ROTATE = ("key", "--rotate")
ACCOUNTS = "\ufeff# Keys\r\nunsb-pk-other,unsb-sk-other,home\r\n\r\n {} , {} ,work"


@pytest.fixture
def guarded(standin, api):
    api("POST", "/services", {"name": "web"})
    standin.account.guarded = True


@pytest.fixture
def accounts(un, standin):
    un.env = {**un.env, **dict.fromkeys(standin.account.env, ""), "UNSANDBOX_ACCOUNT": "1"}
    path = un.write("../home/.unsandbox/accounts.csv", saved_text(standin))
    path.chmod(0o644)
    return path.resolve()


def saved_text(standin):
    return ACCOUNTS.format(*standin.account.env.values()).encode()


def rotate(un, standin, *arguments, **options):
    output_of(un(*ROTATE))
    return un(*ROTATE, "--otp", standin.one_time_code(), *arguments, **options)


def test_a_terminal_is_asked_for_the_code(un, standin, guarded, either_dialect):
    terminal = un.pty(*DESTROY)
    terminal.expect("one-time code")
    terminal.send(f" {standin.one_time_code()} \n")
    assert (terminal.wait(), standin.services, files_in(un.home)) == (0, [], {})
    assert len({request.connection for request in standin.sent("DELETE")}) == 1


@pytest.mark.parametrize("answer, status, tries", [("\n", 4, 1), ("\x03", 130, 1), ("x\n", 4, 2)])
def test_no_code_or_a_wrong_one_deletes_nothing(un, standin, guarded, answer, status, tries):
    terminal = un.pty(*DESTROY)
    terminal.expect("one-time code")
    terminal.send(answer)
    assert (terminal.wait(), len(standin.sent("DELETE"))) == (status, tries) and standin.services


def test_a_second_run_completes_the_saved_challenge(un, standin, guarded, either_dialect):
    assert_failed(un(*DESTROY), 4, "HTTP 428", "--otp CODE")
    code = standin.one_time_code()
    assert [path.stat().st_mode & 0o777 for path in un.home.glob("*/*.challenge")] == [0o600]
    wrong = un(*DESTROY, "--otp", "wrong")
    assert wrong.code and "invalid_otp" in wrong.err and "Check the keys" not in wrong.err
    assert output_of(un(*DESTROY, "--otp", code)) == "Service destroyed: web\n"
    assert (len(standin.sent("DELETE")), files_in(un.home)) == (3, {})


def test_a_code_given_too_early_does_not_waste_the_challenge(un, standin, guarded):
    assert_failed(un(*DESTROY, "--otp", "old"), 4, "invalid_otp")
    output_of(un(*DESTROY, "--otp", standin.one_time_code()))
    assert standin.services == []


def test_every_guarded_action_keeps_a_challenge_of_its_own(un, standin, api, guarded):
    api("POST", "/sessions", {})
    snapshot = api("POST", "/services/web/snapshot", {"hot": True})["id"]
    image = api("POST", "/images", {"source_type": "service", "source_id": "web"})["id"]
    codes = {}
    for line in [f"session --kill {standin.sessions[0].id}", f"snapshot --unlock {snapshot}",
                 f"snapshot --delete {snapshot}", f"image --unlock {image}",
                 f"image --delete {image}", "service --unlock web", "service --destroy web"]:
        assert_failed(un(*line.split()), 4, "--otp")
        codes[line] = standin.one_time_code()
    for line, code in codes.items():
        output_of(un(*line.split(), "--otp", code))
    assert standin.state.resources == {}


def test_without_a_home_the_challenge_travels_in_the_option(un, standin, guarded):
    result = un(*DESTROY, env={"HOME": None})
    challenge, = standin.state.challenges.values()
    assert_failed(result, 4, f"--otp {challenge.id}:CODE")
    output_of(un(*DESTROY, "--otp", f"{challenge.id}:{challenge.code}", env={"HOME": None}))
    assert (standin.services, files_in(un.cwd)) == ([], {})


def test_a_challenge_cannot_add_a_header(un, standin):
    standin.script("DELETE", "*", faults.challenge("c\r\nX-Evil: 1"), times=None)
    assert un(*DESTROY, "--otp", "1").code
    assert not any("X-Evil" in request.headers for request in standin.requests)


def test_rotation_changes_only_the_secret_in_the_file(un, standin, accounts, either_dialect):
    before = standin.account.secret_key
    first = un(*ROTATE)
    digest = hashlib.sha256(standin.account.public_key.encode()).hexdigest()[:16]
    assert first.code == 0 and "--otp" in first.err
    assert list(standin.state.challenges) == [
        accounts.with_name(f"rotate-{digest}.challenge").read_text()]
    with accounts.open("rb") as old_file:
        second = un(*ROTATE, "--otp", standin.one_time_code())
        assert before.encode() in old_file.read(), "the file was rewritten in place"
    assert str(accounts) in output_of(second) and "unsb-sk" not in second.out + second.err
    assert files_in(accounts.parent) == {"accounts.csv": saved_text(standin)}
    assert accounts.stat().st_mode & 0o777 == 0o600 and standin.account.secret_key != before
    output_of(un("key"))


def test_rotation_follows_a_link_and_updates_a_second_copy(un, standin, accounts):
    accounts.rename(un.home / "real")
    accounts.symlink_to("../real")
    copy = un.write("accounts.csv", saved_text(standin))
    assert rotate(un, standin, "--json").json == {"secret": None, "stored_in": str(accounts)}
    assert accounts.is_symlink()
    assert accounts.read_bytes() == copy.read_bytes() == saved_text(standin)


def test_both_steps_of_a_rotation_take_json(un, standin):
    assert un(*ROTATE, "--json").json == {"secret": None, "stored_in": None}
    result = un(*ROTATE, "--json", "--otp", standin.one_time_code())
    assert result.json == {"secret": standin.account.secret_key, "stored_in": None}


def test_a_secret_from_the_environment_is_printed_even_if_stdout_fails(un, standin):
    with open("/dev/full", "wb") as full:
        result = rotate(un, standin, stdout=full)
    assert_failed(result, 1, f"New secret: {standin.account.secret_key}")


def test_nothing_is_rotated_if_it_could_not_be_stored(un, standin, accounts):
    assert_failed(un(*ROTATE, preexec_fn=file_size_limit(10)), 1, "nothing was rotated")
    assert standin.requests == []
    assert files_in(accounts.parent) == {"accounts.csv": saved_text(standin)}


def test_the_secret_is_printed_if_storing_fails_after_all(un, standin, accounts):
    before = files_in(accounts.parent)
    terminal = un.pty(*ROTATE)
    terminal.expect("one-time code")
    resource.prlimit(terminal.process.pid, resource.RLIMIT_FSIZE, (10, 10))
    terminal.send(standin.one_time_code() + "\n")
    assert terminal.wait() == 1 and standin.account.secret_key.encode() in terminal.output
    assert files_in(accounts.parent) == before


def test_a_signal_does_not_lose_a_secret_that_is_on_its_way(un, standin, accounts):
    old = standin.account.secret_key
    standin.script("POST", "*", faults.PASS, faults.Fault(delay=0.3))
    output_of(un(*ROTATE))
    process = un.start(*ROTATE, "--otp", standin.one_time_code())
    standin.wait_until(lambda: standin.account.secret_key != old)
    process.terminate()
    un.finish(process)
    assert accounts.read_bytes() == saved_text(standin)


def test_a_refused_rotation(un, standin, accounts):
    standin.account.has_email = False
    assert_failed(un(*ROTATE), 4, "HTTP 403: email_required")
    assert accounts.read_bytes() == saved_text(standin)
