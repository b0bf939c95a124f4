"""Help, and bad input, which is refused before anything is sent."""

import os
import re
import resource
import shlex

import pytest

from standin.settings import Canned
from support.checks import assert_failed, output_of

COMMANDS = ["session", "service", "snapshot", "image", "jobs", "languages", "key", "paas"]
FILES = {"a.py": "pass", "b.py": "pass", "d/a.py": "pass", "notes": "?", "latin.py": b"#\n# \xe9\n",
         "cut.py": b"# \xe2\x82", "wide.py": "pass".encode("utf-16"), "bad.env": "A=1\nhunter2\n"}


@pytest.mark.parametrize("line, words", [
    ("", "missing"),
    ("scirpt.py", "scirpt.py: No such file"),
    ("sevrice --list", "--list"),
    ("--lang python 'no file'", "no file: No such file"),
    ("d", "directory"),
    ("notes", "--lang"),
    ("latin.py", "line 2: not valid UTF-8"),
    ("cut.py", "line 1: not valid UTF-8"),
    ("wide.py", "UTF-16"),
    ("-s bash \udce9", "UTF-8"),
    ("-s '' x", "language"),
    ("a.py b.py", "b.py"),
    ("-s bash", "missing"),
    ("-s bash --lang c a.py", "together"),
    ("-v 9 a.py", "1 to 8"),
    ("-v 0 a.py", "1 to 8"),
    ("-v 2x a.py", "'2x'"),
    ("-v 2 -v 3 a.py", "twice"),
    ("-t 901 a.py", "1 to 900"),
    ("-t -1 a.py", "1 to 900"),
    ("-t 4294967297 a.py", "1 to 900"),
    ("-n open a.py", "semitrusted"),
    ("--os dos a.py", "freebsd"),
    ("-e hunter2 a.py", "KEY=VALUE"),
    ("-e =hunter2 a.py", "KEY=VALUE"),
    ("-e A=hunter2\udce9 a.py", "UTF-8"),
    ("--env-file bad.env a.py", "bad.env, line 2"),
    ("--env-file none a.py", "none: No such file"),
    ("-f none a.py", "none: No such file"),
    ("-f d a.py", "directory"),
    ("-f a.py -f d/a.py a.py", "-F"),
    ("-f - -s bash -", "stdin"),
    ("-o a.py a.py", "cannot save artifacts in a.py"),
    ("--async -o out a.py", "together"),
    ("--cacert none a.py", "none"),
    ("--cacert notes a.py", "notes"),
    ("--bogus=hunter2 a.py", "unknown option --bogus"),
    ("--artif a.py", "unknown option --artif"),
    ("-Z a.py", "unknown option -Z"),
    ("a.py -e", "-e needs a value"),
    ("a.py --json=1", "--json takes no value"),
    ("a.py --hot", "--hot does not apply"),
    ("languages extra", "extra"),
    ("key --otp 1", "--otp does not apply"),
    ("key --rotate --buy-credit", "two actions"),
    ("key --rotate --otp '1\r\nX: y'", "one word"),
    ("jobs --wait", "--wait needs a value"),
    ("session --list --tmux", "--tmux does not apply"),
    ("session --boost x --boost-vcpu 9", "1 to 8"),
    ("service", "--name"),
    ("service --info", "--info needs a value"),
    ("service --info a --info b", "--info is given twice"),
    ("service --freeze a --destroy a", "--freeze and --destroy"),
    ("service --list --name a", "--name does not apply"),
    ("service --list env status a", "two actions"),
    ("service --resize a", "--vcpu"),
    ("service --execute a", "CMD"),
    ("service --execute a ls /", "'/'"),
    ("service --add-domain a", "--domains"),
    ("service --add-domain a --domains ,", "no domain"),
    ("service --name a --ports 80,http", "'http'"),
    ("service --name a --ports 65536", "65535"),
    ("service --name a --bootstrap x --bootstrap-file a.py", "together"),
    ("service --name a --bootstrap-file none", "none: No such file"),
    ("service --name a --env-file bad.env", "line 2"),
    ("service --name ''", "name"),
    ("service env", "no action 'env'"),
    ("service env show a", "no action 'env ...'"),
    ("service env set a", "no variables"),
    ("service env set a -e 'A=hunter2\nB=2'", "line break"),
    ("service env set a -e A=1 --env-file bad.env", "together"),
    ("snapshot", "needs an action"),
    ("snapshot list", "no action 'list'"),
    ("snapshot --clone a --type vm", "session|service"),
    ("snapshot --clone a --type service", "--name"),
    ("snapshot --clone a --type session --ports 80", "--ports"),
    ("image --list --owned --public", "together"),
    ("image --visibility a secret", "unlisted"),
    ("image --grant a unsb-sk-hunter2", "secret key"),
    ("paas", "needs an action"),
    ("paas logs --api --portal", "together"),
    ("paas logs --since yesterday", "--since"),
    ("paas logs -n 10001", "10000"),
    ("paas logs -l loud", "emerg"),
    ("paas logs -f -n 5", "together"),
    ("paas logs --pool ../../keys", "character"),
    ("paas logs --source 'api?x'", "character"),
])
def test_bad_input_is_named_and_nothing_is_sent(un, standin, line, words):
    for name, content in FILES.items():
        un.write(name, content)
    result = un(*shlex.split(line))
    assert_failed(result, 2, words)
    assert (result.out, standin.connections) == ("", 0) and "hunter2" not in result.err


@pytest.mark.parametrize("action", [
    "jobs --wait", "session --kill", "session --info", "service --destroy", "service env export",
    "snapshot --clone", "image --trusted"])
def test_an_id_cannot_change_the_shape_of_a_request(un, standin, action):
    for name in ["", "..", "a/b", "a?b", "a#b", "a%2fb", "a b", "a\r\nX: y", "é", "a" * 65]:
        assert_failed(un(*action.split(), name), 2, "the id")
    assert standin.connections == 0


def test_a_file_may_have_100_mib_and_no_more(un, standin):
    os.truncate(un.write("big", ""), (100 << 20) + 1)
    for path in ["big", "/dev/zero"]:
        assert_failed(un("-f", path, "echo hi"), 2, path, "100 MiB")
    os.truncate(un.cwd / "big", 100 << 20)
    assert_failed(un("-f", "big", "-f", "none", "echo hi"), 2, "none: No such file")
    assert standin.connections == 0


@pytest.mark.parametrize("option, limit, member", [("-f", 1000, "input_files"), ("-e", 256, "env")])
def test_counts_are_limited_but_not_by_descriptors(un, standin, option, limit, member):
    standin.settings.canned = Canned()
    arguments = [option + un.write(f"V{n}=1", "x").name for n in range(limit + 1)]
    assert_failed(un(*arguments, "echo hi"), 2, f"the limit is {limit}")
    output_of(un(*arguments[1:], "echo hi",
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))))
    assert [len(request.json[member]) for request in standin.requests] == [limit]


def test_help_lists_the_commands_and_the_global_options(un):
    text = output_of(un("--help"))
    assert text == output_of(un("-h"))
    for command in COMMANDS:
        assert f"\n  {command} " in text
    for pair in ("s shell,e env,f file,F file-path,a artifacts,o output,p public-key,k secret-key,"
                 "n network,v vcpu,y yes,h help,t ttl,q quiet").split(","):
        assert "-{}, --{} ".format(*pair.split()) in text


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_with_examples(un, standin, command):
    text = output_of(un(command, "--help", env=dict.fromkeys(standin.account.env)))
    assert text == output_of(un("-h", command))
    assert f"Usage: un {command}" in text and "--json" in text
    assert f"un {command}" in text.partition("\nExamples:\n")[2]
    assert max(map(len, text.splitlines())) <= 100 and standin.connections == 0


def test_the_version_names_the_libraries(un):
    assert re.fullmatch(r"un [\d.]+ \(BearSSL [\d.]+, jsmn [\d.]+\)\n", output_of(un("--version")))


def test_options_may_stand_before_the_command(un, standin):
    output_of(un("--name", "key", "-v", 2, "--json", "service"))
    assert standin.requests[0].json == {"name": "key", "vcpu": 2}
    assert un("-l", "--json", "service").json[0]["name"] == "key"
