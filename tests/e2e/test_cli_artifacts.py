"""Saving artifacts, whose names come from untrusted code."""

import os
import signal
import subprocess

import pytest

from standin import faults
from standin.settings import Canned
from support.checks import assert_failed, file_size_limit, files_in, has_controls, output_of


@pytest.fixture
def give(standin):
    def arrange(artifacts):
        standin.settings.canned = Canned(b"ran\n", artifacts=artifacts)

    return arrange


def test_a_compiled_program_takes_the_source_s_name_and_runs(un, either_dialect):
    un.write("src/tool.c", "int main(void) { return 7; }")
    result = un("-o", "deep/bin", "src/tool.c")
    assert result.code == 7 and "Saved deep/bin/tool (" in result.err
    assert subprocess.call(un.cwd / "deep/bin/tool") == 7


def test_content_is_exact_and_data_is_not_executable(un, give, either_dialect):
    artifacts = {"empty": b"", "a": b"1", "b": b"12", "é 😀.bin": os.urandom(300_000)}
    give(artifacts)
    assert output_of(un("-a", "echo hi", umask=0o027)) == "ran\n"
    assert files_in(un.cwd) == artifacts
    assert {path.stat().st_mode & 0o777 for path in un.cwd.iterdir()} == {0o640}


def test_nothing_is_saved_unless_asked_for(un, give):
    give({"a": b"1"})
    output_of(un("echo hi"))
    assert files_in(un.cwd) == {}


@pytest.mark.parametrize("options, wanted", [
    (["-a"], {"a.txt": b"old", "a-1.txt": b"older", "a-2.txt": b"new"}),
    (["-a", "-y"], {"a.txt": b"new", "a-1.txt": b"older"}),
    (["-o", "."], {"a.txt": b"new", "a-1.txt": b"older"}),
])
def test_a_file_is_replaced_only_with_leave(un, give, options, wanted):
    un.write("a.txt", "old")
    un.write("a-1.txt", "older")
    give({"a.txt": b"new"})
    output_of(un(*options, "echo hi"))
    assert files_in(un.cwd) == wanted


def test_thousands_of_one_name_are_numbered_in_order(un, give):
    give({f"{number}/a.txt": b"%d" % number for number in range(3000)})
    output_of(un("-q", "-o", ".", "echo hi"))
    assert files_in(un.cwd) == {"a.txt": b"0"} | {f"a-{n}.txt": b"%d" % n for n in range(1, 3000)}


def test_hostile_names_stay_in_the_directory_and_none_is_lost(un, give, either_dialect):
    names = ["../up", f"{un.home}/absolute", "a/../../b", "..", ".", "", "/", "sub/", "c\\..\\d",
             "e\0f", "g\x1b[2J\n\x9b", "x/same", "y/same", "n" * 5000, "é" * 200, "\udcff", "taken"]
    give({name: str(number).encode() for number, name in enumerate(names)})
    (un.cwd / "out/taken").mkdir(parents=True)
    result = un("-o", "out", "echo hi")
    assert result.code == 0 and not has_controls(result.stderr)
    saved = files_in(un.cwd.parent)
    assert sorted(map(int, saved.values())) == list(range(len(names)))
    assert all(os.path.dirname(path) == "cwd/out" and path.isprintable() for path in saved)


def test_no_hidden_file_appears_in_the_current_directory(un, give):
    give({".bash_profile": b"x"})
    output_of(un("-a", "-y", "echo hi"))
    assert files_in(un.cwd) == {"_bash_profile": b"x"}


@pytest.mark.parametrize("options", [["-a"], ["-a", "-y"], ["-o", "."]])
def test_nothing_is_written_through_a_link(un, give, options):
    (un.home / "kept").write_text("kept")
    (un.cwd / "soft").symlink_to(un.home / "kept")
    (un.cwd / "dangling").symlink_to(un.home / "new")
    (un.cwd / "directory").symlink_to(un.home)
    os.link(un.home / "kept", un.cwd / "hard")
    give(dict.fromkeys(["soft", "dangling", "directory/x", "hard"], b"evil"))
    output_of(un(*options, "echo hi"))
    assert files_in(un.home) == {"kept": b"kept"}


@pytest.mark.parametrize("fault, status", [
    (faults.cut_mid_reply(), 1),
    (faults.reply(200, {"exit_code": 0, "artifacts": [{"filename": "a", "data": "eHl6!"}]}), 4),
], ids=["cut", "not base64"])
def test_a_broken_artifact_leaves_the_old_file(un, standin, give, fault, status):
    un.write("a", "old")
    give({"a": bytes(500_000)})
    standin.script("POST", "/execute", fault)
    assert_failed(un("-o", ".", "echo hi"), status, "outcome unknown")
    assert files_in(un.cwd) == {"a": b"old"}


def test_a_signal_leaves_no_partial_file(un, standin, give):
    give({"a": bytes(500_000)})
    standin.script("POST", "/execute", faults.stall(0.5))
    process = un.start("-a", "echo hi")
    standin.wait_until(lambda: os.listdir(un.cwd))
    process.send_signal(signal.SIGTERM)
    assert (un.finish(process).code, files_in(un.cwd)) == (143, {})


def test_a_poll_that_is_cut_gives_each_artifact_once(un, standin, give, either_dialect):
    artifacts = {name: os.urandom(100_000) for name in "abc"}
    give(artifacts)
    standin.script("GET", "/jobs/*", faults.cut_mid_reply(0.5), faults.cut_mid_reply(0.9))
    assert output_of(un("-a", "-t", 61, "echo hi")) == "ran\n"
    assert files_in(un.cwd) == artifacts


def test_a_full_disk_is_an_error_that_costs_no_other_output(un, give, either_dialect):
    un.write("big", "old")
    give({"big": bytes(500_000), "small": b"1"})
    result = un("-o", ".", "echo hi", preexec_fn=file_size_limit(100_000))
    assert_failed(result, 1, "cannot save the artifact big")
    assert (result.out, files_in(un.cwd)) == ("ran\n", {"big": b"old", "small": b"1"})
