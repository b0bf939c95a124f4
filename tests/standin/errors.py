"""A refusal, raised wherever it is found and sent as the service's error object."""


class Refusal(Exception):
    def __init__(self, status: int, error: str, message: str | None = None, *,
                 retry_after: int | None = None, **details: object) -> None:
        super().__init__(message or error)
        self.status = status
        self.retry_after = retry_after
        self.document: dict[str, object] = {"error": error}
        self.document.update({"message": message} if message else {}, **details)


def bad_request(message: str) -> Refusal:
    return Refusal(400, "invalid_request", message)


def not_found(kind: str) -> Refusal:
    return Refusal(404, "not_found", f"No such {kind}")
