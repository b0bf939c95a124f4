"""The host examples, built as a user builds them: one -I and build/libun.a."""
import subprocess
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "build" / "examples"


def run_example(un, name):
    done = subprocess.run([EXAMPLES / name], env=un.environment(), capture_output=True, text=True,
                          timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def test_a_job_with_an_input_file(un):
    assert run_example(un, "run_job") == ["42"]


def test_several_clients_share_one_thread(un, standin):
    assert run_example(un, "many_clients") == [f"job {i}: ok, exit code {i + 1}" for i in range(3)]
    assert standin.connections == 3


def test_the_library_serves_cpp(un):
    assert "python" in run_example(un, "list_languages")
