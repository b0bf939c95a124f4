"""A plain Python client, to arrange and inspect the stand-in without the program under test."""

import http.client
import json
import ssl
import time
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Mapping

from standin import Endpoint
from standin.accounts import Account
from standin.signing import sign


@dataclass(frozen=True)
class Response:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body.decode(errors="surrogateescape"))


@dataclass(frozen=True)
class Client:
    endpoint: Endpoint
    account: Account

    def connect(self) -> http.client.HTTPConnection:
        if self.endpoint.ca_file is None:
            return http.client.HTTPConnection("localhost", self.endpoint.port, timeout=60)
        context = ssl.create_default_context(cafile=self.endpoint.ca_file)
        return http.client.HTTPSConnection("localhost", self.endpoint.port, timeout=60,
                                           context=context)

    def signed_headers(self, method: str, target: str, body: bytes = b"") -> dict[str, str]:
        now = int(time.time())
        path = target.partition("?")[0]
        return {"Authorization": f"Bearer {self.account.public_key}", "X-Timestamp": str(now),
                "X-Signature": sign(self.account.secret_key, now, method, path, body)}

    def request(self, method: str, target: str, body: object = None,
                headers: Mapping[str, str] = {}) -> Response:
        """Send bytes as they are, str as text/plain, and anything else as JSON."""
        kind = "text/plain" if isinstance(body, str) else "application/json"
        if body is not None and not isinstance(body, bytes):
            body = (body if isinstance(body, str) else json.dumps(body)).encode()
        signed = self.signed_headers(method, target, body or b"")
        with closing(self.connect()) as connection:
            connection.request(method, target, body, {"Content-Type": kind, **signed, **headers})
            response = connection.getresponse()
            return Response(response.status, response.headers, response.read())

    def __call__(self, method: str, target: str, body: object = None) -> Any:
        """The reply's document, which must be a success."""
        response = self.request(method, target, body)
        assert 200 <= response.status < 300, (response.status, response.body)
        return response.json if response.body else None

    def result(self, target: str, body: object) -> Any:
        """Post to an execute route, and poll if the answer is a job."""
        document = self("POST", target, body)
        while document.get("status") in ("pending", "running"):
            time.sleep(0.002)
            document = self("GET", f"/jobs/{document['job_id']}")
        return document
