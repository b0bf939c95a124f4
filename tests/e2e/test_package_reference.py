"""The installed manual page and completions, held against what `un` itself says."""

import re

import pytest

from packages.shells import Fish, TerminalShell

pytest_plugins = ["packages.fixtures"]

ROW = re.compile(r"^  (\S.*?)(?:\n {31}| +(?<=^.{31}))(\S.*)$", re.MULTILINE)


def section(text, title):
    return "".join(re.findall(f"^{title}:\n((?:.+\n)+)", text, re.MULTILINE))


@pytest.fixture
def helps(user, deb):
    """The help of each command, by the start of its line."""
    text = user.run("un --help")
    names = re.findall(r"^  (\w+)", section(text, "Commands"), re.MULTILINE)
    assert {"service", "batch"} <= set(names)
    return {"un": text, **{f"un {name}": user.run(f"un {name} --help") for name in names}}


@pytest.fixture(params=["bash", "zsh", "fish"])
def shell(request, user, deb):
    for name in ("script.py", "my data.csv", "out/x"):
        user.un.write(name, "")
    if request.param == "fish":
        return Fish(user.un, deb / "share")
    return TerminalShell(request.param, user.un, deb / "share")


def test_man_shows_all_that_help_does(user, deb, helps):
    result = user.attempt("man --warnings=w un", {"MANPATH": deb / "share/man", "MANWIDTH": "200"})
    assert (result.returncode, result.stderr) == (0, "")
    page = result.stdout
    assert page.isascii() and user.run("un --version").startswith(page.splitlines()[-1][:8])
    for text in helps.values():
        rows = ROW.findall("".join(section(text, title) for title in (
            "Commands", "Actions", "Options", "Common options")))
        assert len(rows) >= 9
        for left, help_text in rows:
            assert re.sub(r"^-\w, |\(none\)", "", left).split(" ")[0] in page and help_text in page
        for example in section(text, "Examples").splitlines():
            assert example.strip() in page


def test_every_option_in_help_is_offered(shell, helps):
    for line, text in helps.items():
        flags = re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE)
        assert shell.offers(f"{line} --") == set(flags), line


def test_commands_and_actions_are_offered(shell, helps):
    assert shell.offers("un ") >= {line[3:] for line in helps if line != "un"} | {"script.py"}
    assert shell.offers("un -q --account 0 se") == {"service", "session"}
    assert shell.offers("un service e") == {"env"}
    assert shell.offers("un service env ") == {"status", "set", "export", "delete"}
    assert shell.offers("un script.py se") == set()


def test_an_action_narrows_the_options(shell):
    assert shell.offers("un snapshot --clone ID --p") == {"--ports", "--public-key"}
    assert shell.offers("un snapshot --info ID --p") == {"--public-key"}
    assert shell.offers("un sandbox exec ID --t") == {"--timeout"}
    assert shell.offers("un sandbox exec ID -- ls --t") == set()


def test_values_are_offered_by_kind(shell):
    assert shell.offers("un -s py") == {"python"}
    assert shell.offers("un -e A=b:c -f scr") == {"script.py"}
    assert shell.offers("un -e service --la") == {"--lang"}
    assert shell.offers("un batch script.py scr") == {"script.py"}
    assert shell.offers("un service --download-logs ID scr") == {"script.py"}
    assert shell.offers("un service --info scr") == set()
    assert shell.offers("un --network=z") == {"--network=zerotrust"}
    assert {word.rstrip("/") for word in shell.offers("un -o ")} == {"out"}


@pytest.mark.parametrize("shell", ["bash", "zsh"], indirect=True)
def test_tab_quotes_a_file_name(shell):
    arguments = shell.arguments("un -f my\t --js\t scr\t")
    assert arguments == ["-f", "my data.csv", "--json", "script.py"]


def test_the_choices_offered_are_those_that_un_takes(user, shell):
    for line in ("un script.py -n", "un script.py --os", "un snapshot --clone ID --type",
                 "un image --publish ID --source-type", "un paas logs --level"):
        choices = re.search(r"one of (\S+), not", user.attempt(f"{line} wrong").stderr)[1]
        assert shell.offers(f"{line} ") == set(choices.split("|"))
