"""The commands API: the cases of programs/shell_*.c, the examples, and the embedded supervisor."""

import ast
import gzip
import re
import subprocess

import pytest

from firmware.marks import on_every_board
from support.runner import REPOSITORY

pytest_plugins = ["firmware.fixtures"]

BUILD = REPOSITORY / "build"
CASES = {name: source.stem for source in sorted(REPOSITORY.glob("tests/e2e/programs/shell_*.c"))
         for name in re.findall(r"(?m)^CASE\((\w+)\)", source.read_text())}
HEAVY_TRAFFIC = ["long_commands_and_binary_stdin_pass_whole", "handlers_join_in_a_pipeline",
                 "many_files_are_in_flight_and_end_in_order"]


def run(un, *command, env={}):
    done = subprocess.run(command, env=un.environment(env), capture_output=True, text=True,
                          timeout=120)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout


def run_case(un, machine, name, *work_size, env={}):
    run(un, BUILD / "programs" / CASES[name], machine, name, *work_size, env=env)


@pytest.fixture
def session(api):
    return api("POST", "/sessions", {})["session_id"]


@pytest.mark.parametrize("name", CASES)
def test_case(un, session, name):
    run_case(un, session, name)


@pytest.mark.parametrize("name", HEAVY_TRAFFIC)
def test_the_smallest_buffer_in_the_other_dialect(un, standin, session, name):
    standin.switches.flip_all()
    run_case(un, session, name, "768")


@pytest.mark.parametrize("name", ["caddy", "nginx"])
def test_through_a_front_end(un, session, front_end, name):
    run_case(un, session, HEAVY_TRAFFIC[0], env=front_end(name).env)


@pytest.mark.needs_isolation
def test_a_service_outlives_its_shells_and_nothing_else_does(un, standin, api):
    api("POST", "/services", {"name": "box"})
    (service,) = standin.services
    for _ in range(2):
        run_case(un, service.id, "a_background_job_neither_holds_up_nor_joins_a_command")
        service.sandbox.root.joinpath("root/go").unlink()
    wait_for_clean_up = ("while ls -d /tmp/.un-* || grep -l 'sleep.60[0]' /proc/*/cmdline; do "
                         "sleep 0.05; done")
    assert un("service", "--execute", service.id, wait_for_clean_up).code == 0
    assert service.state == "running"


def test_a_sandbox_without_python_is_named(un, standin, session):
    standin.sessions[0].env = {"PROMPT_COMMAND": "PATH=/nowhere"}
    with pytest.raises(AssertionError, match="needs bash, Python 3.9"):
        run_case(un, session, "state_persists")


def test_the_host_example_builds_a_project(un, standin):
    assert run(un, BUILD / "examples/shell_build") == (
        'Build complete\n// built with un 0.1.0\nexports.add = (a, b) => a + b;\n'
        'console.log("Built!");\n')
    assert not standin.sessions


@on_every_board
def test_a_remote_script_calls_into_the_firmware(boot, standin):
    assert boot("remote_script").finish() == (0, ["LED off", "LED off", "LED on", "too warm at 25"])
    assert not standin.sessions


class WithoutTypes(ast.NodeTransformer):
    def visit_arg(self, node):
        return ast.arg(node.arg)

    def visit_FunctionDef(self, node):
        node.returns = None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node):
        return ast.Assign([node.target], node.value)

    def visit(self, node):
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        is_for_types = isinstance(node, (ast.Assign, ast.If, ast.ImportFrom)) and re.match(
            "(if )?TYPE_CHECKING|from __future__", ast.unparse(node))
        return None if is_docstring or is_for_types else super().visit(node)


def test_the_embedded_programs_are_their_sources_under_other_names():
    numbers = re.findall(r"(\d+),", (BUILD / "generated/supervisor.inc").read_text())
    embedded = gzip.decompress(bytes(map(int, numbers))).split(b"\0")
    library = {name for kind in (bytes, bytearray, dict, list, set, str) for name in dir(kind)}
    for name, minified in zip(["supervisor.py", "stub.py"], embedded, strict=True):
        source = WithoutTypes().visit(ast.parse((REPOSITORY / "src/shell" / name).read_text()))
        renamed = {}
        for old, new in zip(ast.walk(source), ast.walk(ast.parse(minified, feature_version=(3, 9))),
                            strict=True):
            assert type(old) is type(new)
            if isinstance(old, ast.Constant):
                assert old.value == new.value
            for field in "id", "attr", "name", "arg":
                if (word := getattr(old, field, None)) != (short := getattr(new, field, None)):
                    assert renamed.setdefault(short, word) == word and word not in library
