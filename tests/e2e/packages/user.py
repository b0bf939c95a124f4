"""Someone with a shell and what `make dist` made, but no checkout."""

import platform
import re
import subprocess
from pathlib import Path
from typing import Sequence

from support.runner import REPOSITORY, Overrides, Un

DIST = REPOSITORY / "build/dist"
VERSION = re.findall(r'UN_VERSION "(.*)"', (REPOSITORY / "include/un/config.h").read_text())[0]
MACHINES = {"x86_64": "amd64", "aarch64": "arm64"}
NATIVE = platform.machine()
PATIENCE_SECONDS = 1800

SUDO = """#!/bin/sh
program=$1
shift
case $program in
dpkg) exec dpkg --root="$ROOT" --log="$ROOT.log" --force-not-root,bad-path "$@" ;;
make) exec make DESTDIR="$ROOT" "$@" ;;
*) exit 126 ;;
esac
"""


class User:
    """Their `sudo` gives no privilege: it points dpkg and make at `root`, which is on the PATH."""

    def __init__(self, un: Un) -> None:
        self.un, self.cwd, self.root = un, un.cwd, un.cwd.parent / "root"
        for directory in ("updates", "info"):
            (self.root / "var/lib/dpkg" / directory).mkdir(parents=True)
        (self.root / "var/lib/dpkg/status").touch()
        sudo = un.home / "bin/sudo"
        sudo.parent.mkdir()
        sudo.write_text(SUDO)
        sudo.chmod(0o755)
        un.env.update(
            ROOT=str(self.root), LANG="C.UTF-8", PKG_CONFIG_SYSROOT_DIR=str(self.root),
            PKG_CONFIG_LIBDIR=f"{self.root}/usr/local/lib/pkgconfig:"
                              f"{self.root}/usr/lib/{NATIVE}-linux-gnu/pkgconfig",
            PATH=f"{sudo.parent}:{self.root}/usr/local/bin:{self.root}/usr/bin:/usr/bin:/bin")
        for package in DIST.iterdir():
            (self.cwd / package.name).symlink_to(package)

    def attempt(self, script: str, env: Overrides = {},
                within: Sequence[str | Path] = ()) -> "subprocess.CompletedProcess[str]":
        return subprocess.run([*within, "sh", "-ec", script], cwd=self.cwd, text=True,
                              env=self.un.environment(env), stdin=subprocess.DEVNULL,
                              capture_output=True, timeout=PATIENCE_SECONDS)

    def run(self, script: str, env: Overrides = {}, within: Sequence[str | Path] = ()) -> str:
        """The output of a script, which must succeed."""
        result = self.attempt(script, env, within)
        assert result.returncode == 0, f"{script}\n{result.stdout[-2000:]}\n{result.stderr[-4000:]}"
        return result.stdout

    def unpack_source(self) -> Path:
        self.run(f"tar xf un-{VERSION}.tar.gz")
        return self.cwd / f"un-{VERSION}"

    def installed(self) -> set[str]:
        return {str(path.relative_to(self.root)) for path in self.root.glob("usr/**/*")
                if not path.is_dir()}
