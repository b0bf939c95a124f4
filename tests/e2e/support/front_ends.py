"""Debian's Caddy and nginx as TLS front ends: on loopback, unprivileged, and offline."""

import json
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Callable, Iterator

from standin import Endpoint
from standin.pki import Leaf

START_SECONDS = 30


def caddy(directory: Path, port: int, upstream: int, leaf: Leaf) -> list[str]:
    server = {
        "listen": [f"127.0.0.1:{port}"],
        "protocols": ["h1", "h2"],
        "automatic_https": {"disable": True},
        "tls_connection_policies": [{"certificate_selection": {"any_tag": ["leaf"]}}],
        "routes": [{"handle": [{"handler": "reverse_proxy",
                                "upstreams": [{"dial": f"127.0.0.1:{upstream}"}]}]}],
    }
    certificate = {"certificate": str(leaf.chain_file), "key": str(leaf.key_file), "tags": ["leaf"]}
    config = directory / "caddy.json"
    config.write_text(json.dumps({
        "admin": {"disabled": True, "config": {"persist": False}},
        "apps": {"http": {"servers": {"front": server}},
                 "tls": {"certificates": {"load_files": [certificate]},
                         "disable_ocsp_stapling": True}},
    }))
    return ["caddy", "run", "--config", str(config)]


def nginx(directory: Path, port: int, upstream: int, leaf: Leaf,
          protocols: str = "TLSv1.2 TLSv1.3") -> list[str]:
    temporary = "".join(f"{kind}_temp_path {kind};"
                        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    config = directory / "nginx.conf"
    config.write_text(f"""
        daemon off; master_process off; pid nginx.pid; error_log stderr;
        events {{}}
        http {{
            access_log off; {temporary}
            map $http_upgrade $hop {{ default upgrade; "" close; }}
            server {{
                listen 127.0.0.1:{port} ssl;
                ssl_protocols {protocols};
                ssl_certificate "{leaf.chain_file}";
                ssl_certificate_key "{leaf.key_file}";
                client_max_body_size 0;
                location / {{
                    proxy_pass http://127.0.0.1:{upstream};
                    proxy_http_version 1.1;
                    proxy_buffering off;
                    proxy_request_buffering off;
                    proxy_read_timeout 1h;
                    proxy_set_header Upgrade $http_upgrade;
                    proxy_set_header Connection $hop;
                }}
            }}
        }}""")
    return ["nginx", "-p", str(directory), "-c", str(config)]


COMMANDS: dict[str, Callable[[Path, int, int, Leaf], list[str]]] = {
    "caddy": caddy, "nginx": nginx, "tls13-only": partial(nginx, protocols="TLSv1.3")}


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serve(name: str, upstream: Endpoint, leaf: Leaf) -> Iterator[Endpoint]:
    """Put one of COMMANDS in front of a plain HTTP endpoint."""
    with tempfile.TemporaryDirectory(prefix=f"{name}-") as scratch, socket.socket() as claim:
        # Bound but not listening: no other test is handed the port, yet the server can take it.
        claim.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        claim.bind(("127.0.0.1", 0))
        port, log = claim.getsockname()[1], Path(scratch, "log")
        command = COMMANDS[name](Path(scratch), port, upstream.port, leaf)
        with log.open("wb") as output:
            process = subprocess.Popen(
                command, cwd=scratch, env={"HOME": scratch, "PATH": "/usr/bin:/usr/sbin"},
                stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        try:
            deadline = time.monotonic() + START_SECONDS
            while not is_listening(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{name} did not start:\n{log.read_text()}")
                time.sleep(0.01)
            yield Endpoint(port, leaf.ca_file)
        finally:
            process.kill()
            process.wait()
