"""The bubblewrap command that turns a directory into a sandbox's root."""

import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

AGENT = Path(__file__).with_name("agent.py")
AGENT_INSIDE = "/run/agent.py"
PYTHON = ["/usr/bin/python3", "-ISB"]
TTY_GROUP = 5
ETC = {
    "passwd": "root:x:0:0:root:/root:/bin/bash\n",
    "group": f"root:x:0:\ntty:x:{TTY_GROUP}:\n",
    "hosts": "127.0.0.1 localhost sandbox\n",
}


def furnish(root: Path) -> None:
    """Give an empty directory what a root needs besides the host's /usr."""
    for name in ("etc", "opt/bin", "root", "tmp/input", "tmp/artifacts"):
        (root / name).mkdir(parents=True)
    for name in ("bin", "sbin", "lib", "lib64"):
        (root / name).symlink_to(f"usr/{name}")
    (root / "opt/bin/python").symlink_to(PYTHON[0])
    for name, content in ETC.items():
        (root / "etc" / name).write_text(content)


def bubblewrap(root: Path, group: int = 0) -> list[str]:
    return [
        shutil.which("bwrap") or "bwrap", "--unshare-all", "--unshare-user", "--uid", "0",
        "--gid", str(group), "--hostname", "sandbox", "--die-with-parent", "--as-pid-1",
        "--cap-drop", "ALL", "--cap-add", "CAP_NET_BIND_SERVICE",
        "--bind", str(root), "/", "--ro-bind", "/usr", "/usr",
        "--ro-bind-try", "/etc/alternatives", "/etc/alternatives",
        "--ro-bind-try", "/etc/ld.so.cache", "/etc/ld.so.cache",
        "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/run",
        "--ro-bind", str(AGENT), AGENT_INSIDE, "--chdir", "/",
    ]


def agent_command(root: Path, isolated: bool, group: int) -> list[str]:
    if isolated:
        return [*bubblewrap(root, group), *PYTHON, AGENT_INSIDE]
    return [*PYTHON, str(AGENT)]


@functools.cache
def why_not_isolated() -> str | None:
    """None if sandboxes get namespaces of their own on this machine."""
    if os.environ.get("STANDIN_ISOLATION") == "off":
        return "STANDIN_ISOLATION is off"
    with tempfile.TemporaryDirectory(prefix="standin-probe-") as directory:
        furnish(Path(directory))
        try:
            probe = subprocess.run([*bubblewrap(Path(directory)), "/bin/true"],
                                   stdin=subprocess.DEVNULL, capture_output=True, text=True)
        except OSError as error:
            return f"cannot run bwrap: {error.strerror}"
    return None if probe.returncode == 0 else probe.stderr.strip() or "bwrap failed"
