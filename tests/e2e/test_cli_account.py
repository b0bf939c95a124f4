"""Credentials, `un key` and `un languages`."""

import json
import os
import re
import time
from pathlib import Path

import pytest

from standin import faults
from standin.languages import NAMES
from support.checks import assert_failed, files_in, output_of

NO_KEYS = {"UNSANDBOX_PUBLIC_KEY": None, "UNSANDBOX_SECRET_KEY": None}


def row(account):
    return f"{account.public_key},{account.secret_key}\n"


def test_the_tiers_in_order(un, standin):
    flags, home_0, home_1, local_0, local_2 = (standin.state.add_account() for _ in range(5))
    home_file = un.write("../home/.unsandbox/accounts.csv", row(home_0) + row(home_1))
    un.write("accounts.csv", row(local_0) * 2 + row(local_2))

    def chosen(*arguments, **env):
        output_of(un("key", *arguments, env=env))
        return standin.state.accounts[standin.requests[-1].headers["Authorization"].split()[1]]

    assert chosen("-p", flags.public_key, "-k", flags.secret_key, "--account", 1) is flags
    assert chosen("--public-key", flags.public_key, f"--secret-key={flags.secret_key}") is flags
    assert chosen("--account", 1, UNSANDBOX_ACCOUNT="0") is home_1
    assert chosen("--account", 2) is local_2
    assert chosen(UNSANDBOX_ACCOUNT="1") is standin.account
    assert chosen(**NO_KEYS, UNSANDBOX_ACCOUNT="1") is home_1
    assert chosen(**dict.fromkeys(NO_KEYS, "")) is home_0
    assert chosen(**NO_KEYS, HOME=None) is local_0
    home_file.unlink()
    assert chosen(**NO_KEYS) is local_0
    assert_failed(un("key", "--account", 3), 3, "account 3", "found 3")


@pytest.mark.parametrize("form", ["{}", "{}\n", "\ufeff{}\r\n", " {} \n\n"])
def test_keys_from_mounted_files(un, standin, form):
    files = {f"{name}_FILE": un.write(name, form.format(key))
             for name, key in standin.account.env.items()}
    output_of(un("key", env=NO_KEYS | files))


@pytest.mark.parametrize("arguments, env, status, words", [
    ([], NO_KEYS, 3, "UNSANDBOX_PUBLIC_KEY"),
    (["-p", "unsb-pk-a"], {}, 2, "without --secret-key"),
    (["-k", "unsb-sk-a"], {}, 2, "without --public-key"),
    ([], {"UNSANDBOX_SECRET_KEY": None}, 2, "without UNSANDBOX_SECRET_KEY"),
    ([], {"UNSANDBOX_PUBLIC_KEY": "a\r\nX: y"}, 2, "UNSANDBOX_PUBLIC_KEY"),
    ([], {"UNSANDBOX_SECRET_KEY_FILE": "none"}, 2, "unset one"),
    ([], {"UNSANDBOX_SECRET_KEY_FILE": "none", "UNSANDBOX_SECRET_KEY": None}, 3, "none: No such"),
    ([], NO_KEYS | {"UNSANDBOX_ACCOUNT": "first"}, 2, "UNSANDBOX_ACCOUNT"),
    (["-p", "unsb-sk-a", "-k", "unsb-pk-a"], {}, 2, "Swap"),
])
def test_keys_that_cannot_work_are_not_tried(un, standin, arguments, env, status, words):
    assert_failed(un(*arguments, "echo hi", env=env), status, words)
    assert standin.requests == []


@pytest.mark.parametrize("form", [
    "\ufeffpublic_key,secret_key,label\r\n\r\n# old\r\n{0},{1},work",
    '"Public";"Secret"\n"{0}";"{1}"\n',
    "  {0} , {1}  # laptop\n",
])
def test_accounts_as_people_save_them(un, standin, form):
    un.write("accounts.csv", form.format(*standin.account.env.values()))
    output_of(un("key", env=NO_KEYS))


def test_a_damaged_account_is_named_by_its_line_alone(un):
    un.write("accounts.csv", "# keys\nunsb-sk-hunter2\n")
    result = un("key", env=NO_KEYS)
    assert_failed(result, 3, "accounts.csv, line 2")
    assert "hunter2" not in result.err


def test_the_secret_is_wiped_from_the_arguments_and_never_sent(un, standin):
    public, secret = standin.account.env.values()
    process = un.start("-p", public, f"-k{secret}", "sleep 60", env=NO_KEYS)
    request, = standin.wait_until(lambda: standin.requests)
    assert request.signed and secret not in str((request.headers, request.body))
    assert len(un.command) > 1 or secret not in Path(f"/proc/{process.pid}/cmdline").read_text()


def test_the_secret_never_shows_in_a_message(un, standin):
    secret = standin.account.secret_key
    for arguments in ([secret], ["key", secret], ["-v", secret, "echo hi"], ["-f", secret, "a b"],
                      ["key", "-p", secret, "-k", "x"], ["key", "--json", "-p", secret, "-k", "x"],
                      ["key", "--buy-credit", "-p", secret, "-k", "x"]):
        result = un(*arguments)
        assert result.code and secret[8:] not in result.out + result.err, arguments


def test_a_valid_key(un, standin, either_dialect):
    assert re.fullmatch(
        f"Valid\nPublic Key: {standin.account.public_key}\nBilling: credit\nConcurrency: 32\n"
        r"Rate Per Minute: \d+\nBurst: \d+\nCredit: 4.20\nStatus: active\n"
        r"Expires: [-\d]{10}T[:\d]{8}Z\nTime Remaining: \d+d \d+h \d+m\n", output_of(un("key")))
    assert un("key", "--json").json.items() >= {"valid": True, "concurrency": 32}.items()


@pytest.mark.parametrize("member, value, verdict", [
    ("status", "expired", "Expired"), ("status", "suspended", "Suspended"),
    ("secret_key", "unsb-sk-other", "Invalid")])
def test_a_refused_key(un, standin, either_dialect, member, value, verdict):
    setattr(standin.account, member, value)
    result = un("key")
    assert_failed(result, 3, "HTTP 401", "the environment")
    assert result.out.startswith(f"{verdict}\nPublic Key: ")
    assert un("key", "--json").json["valid"] is False


def test_a_key_refused_with_200(un, standin):
    standin.script("POST", "*", faults.reply(200, {"valid": False, "reason": "expired"}))
    assert_failed(un("key"), 3, "expired")


def test_buying_credit_prints_the_portal_s_page(un, standin):
    url = f"{standin.portal.url}/buy-credit?key={standin.account.public_key}"
    assert output_of(un("key", "--buy-credit")) == url + "\n"
    assert un("key", "--buy-credit", "--json").json == {"url": url}


def test_languages_need_no_keys_and_are_cached_for_other_clients(un, standin, either_dialect):
    assert output_of(un("languages", env=NO_KEYS)).splitlines() == NAMES
    assert (un("languages", "--json").json, len(standin.requests)) == (NAMES, 1)
    assert json.loads((un.home / ".unsandbox/languages.json").read_text()) == {
        "languages": NAMES, "timestamp": pytest.approx(time.time(), abs=60)}
    assert (un.home / ".unsandbox").stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("text, age, file_age, used", [
    ('{ "timestamp": %d, "languages": [ "cached" ] }', 3000, 3000, True),
    ('{"languages":["cached"],"timestamp":%d}', 3700, 0, False),
    ('{"languages":["cached"],"timestamp":%d}', 0, 3700, False),
    ('{"languages":["cached"],"timestamp":%d}', -9999, 0, False),
    ('{"languages":[],"timestamp":%d}', 0, 0, False),
    ('{"timestamp":%d,"languages":["cached, and longer than any name", "cut', 0, 0, False),
])
def test_a_stale_or_bad_cache_is_fetched_again(un, text, age, file_age, used):
    path = un.write("../home/.unsandbox/languages.json", text % (time.time() - age))
    os.utime(path, (time.time() - file_age,) * 2)
    assert un("languages", "--json").json == (["cached"] if used else NAMES)


@pytest.mark.parametrize("home", [None, "", "/dev/null", "/proc"])
def test_without_a_writable_home_there_is_no_cache(un, home):
    result = un("languages", env={"HOME": home})
    assert (result.out.splitlines(), result.err, files_in(un.cwd)) == (NAMES, "", {})
