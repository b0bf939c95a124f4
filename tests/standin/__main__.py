"""Serve until a signal, or for as long as one command runs."""

import argparse
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from . import Standin

STOP_SIGNALS = {signal.SIGHUP, signal.SIGINT, signal.SIGTERM}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="standin", description=__doc__)
    parser.add_argument("--env-file", type=Path, help="write export lines here (default: stdout)")
    parser.add_argument("--http", action="store_true", help="give out plain HTTP addresses")
    parser.add_argument("--flip", action="store_true", help="flip every protocol switch")
    parser.add_argument("--challenge", action="store_true",
                        help="ask for a one-time code before a delete or an unlock")
    parser.add_argument("--no-isolation", action="store_true",
                        help="run jobs in a scratch directory even if namespaces work")
    parser.add_argument("command", nargs="*", help="after --, a command to run against it")
    return parser.parse_args()


def say(message: str) -> None:
    print(f"standin: {message}", file=sys.stderr, flush=True)


def run_command(command: list[str], env: dict[str, str]) -> int:
    with tempfile.TemporaryDirectory(prefix="standin-home-") as home:
        scratch = {"HOME": home, "NO_PROXY": "localhost", "no_proxy": "localhost"}
        try:
            child = subprocess.Popen(command, env={**os.environ, **env, **scratch})
        except OSError as error:
            say(f"cannot run {command[0]}: {error.strerror}")
            return 127
        for number in STOP_SIGNALS:
            signal.signal(number, lambda received, _: child.send_signal(received))
        status = child.wait()
    return status if status >= 0 else 128 - status


def serve(env: dict[str, str], env_file: Path | None) -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: sys.exit(0))
    exports = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in env.items())
    try:
        if env_file:
            # Renamed into place, so that a script waiting for the file never reads half of it.
            env_file.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=env_file.parent, delete=False) as draft:
                draft.write(exports)
            os.replace(draft.name, env_file)
            say(f"in another shell, run: . {shlex.quote(str(env_file.resolve()))}")
        else:
            print(exports, end="", flush=True)
        say(f"serving {env['UNSANDBOX_API_URL']}; Ctrl-C stops it")
        while True:
            signal.pause()
    finally:
        if env_file:
            env_file.unlink(missing_ok=True)


def main() -> int:
    arguments = parse_arguments()
    with Standin(isolate=not arguments.no_isolation) as standin:
        if standin.why_not_isolated:
            say(f"no isolation ({standin.why_not_isolated}); jobs run in a scratch directory")
        standin.settings.record = False
        standin.settings.log_requests = True
        standin.settings.announce = say
        standin.account.guarded = arguments.challenge
        if arguments.flip:
            standin.switches.flip_all()
        env = standin.env | (standin.plain.env if arguments.http else {})
        if arguments.command:
            return run_command(arguments.command, env)
        serve(env, arguments.env_file)
    return 0


if __name__ == "__main__":
    sys.exit(main())
