"""The stand-in's WebSocket shell, through aiohttp's client."""

import asyncio
import base64
import gzip
import hashlib
import random
import ssl
from contextlib import asynccontextmanager

import aiohttp
import pytest

from support.client import Client


class Shell:
    def __init__(self, socket):
        self.socket = socket
        self.output = bytearray()

    async def type(self, text):
        await self.socket.send_bytes(text.encode())

    async def until(self, wanted):
        """Read up to some bytes of output, or up to the text message of some type."""
        async for message in self.socket:
            if message.type is aiohttp.WSMsgType.BINARY:
                self.output += message.data
                if isinstance(wanted, bytes) and wanted in self.output:
                    return
            elif message.json()["type"] == wanted:
                return
        raise EOFError(f"no {wanted!r} after {self.output[-500:]!r}")


@asynccontextmanager
async def attach(client, machine, **query):
    path = f"/sessions/{machine.id}/shell"
    headers = client.signed_headers("GET", path)
    signed = {"auth": client.account.public_key, "timestamp": headers["X-Timestamp"],
              "signature": headers["X-Signature"], **query}
    trust = ssl.create_default_context(cafile=client.endpoint.ca_file)
    async with asyncio.timeout(30), aiohttp.ClientSession() as http:
        async with http.ws_connect(client.endpoint.url + path, params=signed, headers=headers,
                                   ssl=trust, protocols=["unsandbox-shell"]) as socket:
            await socket.send_json({"type": "resize", "cols": 100, "rows": 30})
            yield Shell(socket)


def test_terminal_exit_and_audit(standin, api, either_dialect):
    async def talk():
        async with attach(Client(standin.api, standin.account), session) as shell:
            await shell.type("stty size; echo hi > ../tmp/artifacts/a\nexit\n")
            await shell.until("exit")
            assert b"30 100" in shell.output

    api("POST", "/sessions?audit=1", {})
    [session] = standin.sessions
    asyncio.run(talk())
    assert api("GET", "/sessions")["count"] == 0
    files = {item["filename"]: base64.b64decode(item.get("data") or item["content_base64"])
             for item in api("DELETE", f"/sessions/{session.id}?audit=1")["artifacts"]}
    assert files["a"] == b"hi\n" and b"stty size" in files["bash_history"]
    assert b"30 100" in gzip.decompress(files["session.log.gz"])


def test_refusals(standin, api):
    async def talk():
        async with attach(api, session, signature="0" * 64):
            pass

    api("POST", "/sessions", {})
    [session] = standin.sessions
    assert api.request("POST", f"/sessions/{session.id}/shell", {"command": "ls"}).status == 426
    with pytest.raises(aiohttp.WSServerHandshakeError, match="401"):
        asyncio.run(talk())


def test_lost_link_ends_a_plain_session(standin, api):
    async def talk():
        async with attach(api, session) as shell:
            await shell.type("echo $((6*7))up; sleep 100\n")
            await shell.until(b"42up")
            standin.drop_connections()

    api("POST", "/sessions", {})
    [session] = standin.sessions
    asyncio.run(talk())
    standin.wait_until(lambda: not standin.shells[0].open)
    assert session.state == "terminated"


@pytest.mark.parametrize("multiplexer, detach", [("tmux", "\x02d"), ("screen", "\x01d")])
def test_multiplexer_survives_a_drop_and_a_detach(standin, api, multiplexer, detach):
    async def talk():
        for number, ending in enumerate(("drop", "detached", "exit"), 1):
            async with attach(api, session) as shell:
                await shell.until(b"count0" if number > 1 else b"ready")
                await shell.type("echo count$((n++))\n")
                await shell.until(b"count%d" % (number - 1))
                if ending == "drop":
                    standin.drop_connections()
                    continue
                await shell.type(detach if ending == "detached" else "exit\n")
                await shell.until(ending)

    api("POST", "/sessions", {"multiplexer": multiplexer})
    [session] = standin.sessions
    session.env["PROMPT_COMMAND"] = "echo ready"
    asyncio.run(talk())
    assert session.state == "terminated"


@pytest.mark.parametrize("front", ["caddy", "nginx"])
def test_service_shell_is_8_bit_clean_both_ways(standin, api, front_end, front):
    data = random.Random(1).randbytes(2 << 20)

    async def talk():
        async with attach(Client(front_end(front), standin.account), service) as shell:
            await shell.type(f"stty raw -echo; echo $((6*7))go; head -c {len(data)}; exit\n")
            await shell.until(b"42go\n")
            shell.output.clear()
            await asyncio.gather(shell.socket.send_bytes(data), shell.until("exit"))
            return shell.output[:len(data)]

    api("POST", "/services", {"name": "web"})
    [service] = standin.services
    assert hashlib.sha256(asyncio.run(talk())).digest() == hashlib.sha256(data).digest()
    assert service.state == "running"
