"""-F DIR."""
import os

import pytest

from standin.settings import Canned


def names_sent(un, standin, *options):
    standin.settings.canned = Canned()
    result = un(*options, "-s", "bash", "true")
    assert result.code == 0, result.err
    return sorted(item["filename"] for item in standin.requests[-1].json["input_files"]), result


def test_a_project_builds_and_tests_in_the_sandbox(un):
    un.write("Makefile", "test: ; @cat src/deep/answer src/empty\n")
    un.write("src/deep/answer", "42\n")
    un.write("src/empty", "")
    result = un("-q", "-F", ".", "-s", "bash", "cd /tmp/input && make test")
    assert (result.code, result.out) == (0, "42\n")


def test_secrets_history_and_links_stay_behind(un, standin):
    left_out = [".git/config", ".env", "a/.env.local", "a/prod.env", "a/accounts.csv"]
    for name in left_out + ["a/main.c", ".gitignore", "environment"]:
        un.write(f"p/{name}", "x")
    (un.cwd / "p/link").symlink_to("/etc")
    os.mkfifo(un.cwd / "p/pipe")
    names, result = names_sent(un, standin, "-F", "p/")
    assert names == ["p/.gitignore", "p/a/main.c", "p/environment"]
    for name in [".git", "link", "pipe"] + left_out[1:]:
        assert f"Left out p/{name}: " in result.err


@pytest.mark.parametrize("glob, gone", [
    ("*.o", {"a.o", "src/b.o"}),
    ("build", {"build/x", "src/build/y"}),
    ("build/", {"build/x", "src/build/y"}),
    ("./build", {"build/x"}),
    ("src/*.[co]", {"src/b.o", "src/é.c"}),
    ("?.c", {"src/é.c"}),
    ("[!a].o", {"src/b.o"}),
    ("[a-b].*", {"a.o", "src/b.o"}),
    ("[", set()),
])
def test_exclude(un, standin, glob, gone):
    files = {"a.o", "src/b.o", "src/é.c", "build/x", "src/build/y"}
    for name in files:
        un.write(name, "x")
    assert names_sent(un, standin, "-F", ".", "--exclude", glob)[0] == sorted(files - gone)


def test_names_stay_inside_the_input_directory(un, standin):
    un.write("p/a", "x")
    up = f"../{un.cwd.name}/p"
    assert names_sent(un, standin, "-F", up)[0] == [f"{un.cwd.name}/p/a"]
    assert names_sent(un, standin, "-F", str(un.cwd / "p"))[0] == [str(un.cwd / "p/a")[1:]]
    assert names_sent(un, standin, "-F", "./p/a", "-F", "p")[0] == ["p/a"]


def test_a_tree_that_cannot_be_sent_is_refused(un, standin):
    un.write("secret/.env", "A=1")
    for i in range(1001):
        un.write(f"many/{i}", "x")
    for options, words in [(["-F", "secret"], "holds no file"), (["-F", "many"], "1000"),
                           (["-f", "many"], "directory"), (["--exclude", "x"], "--exclude")]:
        result = un(*options, "-s", "bash", "true")
        assert (result.code, standin.requests) == (2, [])
        assert words in result.err
