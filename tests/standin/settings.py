"""The knobs that a test turns."""

from dataclasses import dataclass, field, fields
from typing import Callable


@dataclass(slots=True)
class Switches:
    """Points on which the service's documents and clients disagree, or say nothing.

    Off is the likelier side. A correct client gives the same results on either.
    """

    # Any reply
    sorted_members: bool = False  # artifacts before stdout, content before filename
    spaced: bool = False  # line breaks and indentation
    ascii_escapes: bool = False  # \u escapes and surrogate pairs
    extra_members: bool = False  # unknown members, holding known names; a null error
    chunked: bool = False
    iso_times: bool = False
    swapped_ids: bool = False  # id for session_id and the like, and the reverse
    other_2xx: bool = False  # 201 for a creation, 202 for an async job, 204 for a cancel
    # Refusals
    retry_after: bool = False
    terse_errors: bool = False  # a key or clock refusal has no message and no leading colon
    window_at_end: bool = False  # the timestamp is judged after the upload, not before
    locked_is_409: bool = False  # else 403
    wrong_code_is_401: bool = False  # else 403
    # Jobs
    job_from_execute: bool = False  # /execute and session execute answer with a job to poll
    direct_service_execute: bool = False  # the result at once, not 202 and a job
    timeout_is_408: bool = False  # else 200 with the status "timeout"
    execution_time_ms: bool = False  # for total_time_ms
    artifact_data: bool = False  # data for content_base64
    single_artifact: bool = False  # the compiled program is an "artifact" object of its own
    bare_lists: bool = False  # jobs and languages as bare arrays
    # Services and images
    service_synonyms: bool = False  # status, domain, domains for state, url, custom_domains
    vault_synonyms: bool = False  # env_count, content for count, env
    grant_api_key: bool = False  # grant and revoke read api_key, not trusted_api_key
    # The shell
    shell_header_auth: bool = False  # the signature is read from the headers, not the query
    no_subprotocol: bool = False
    fragments: bool = False  # messages come in several frames
    pings: bool = False  # at the start, between fragments and every 50 ms
    notices: bool = False  # text messages of unknown types; keep-alives in the log stream

    def flip_all(self) -> None:
        for switch in fields(self):
            setattr(self, switch.name, not getattr(self, switch.name))


@dataclass(frozen=True)
class Canned:
    """A result that jobs give after `seconds`, with nothing run."""

    stdout: bytes = b""
    stderr: bytes = b""
    exit_code: int = 0
    seconds: float = 0
    artifacts: dict[str, bytes] = field(default_factory=dict)


@dataclass(slots=True)
class Settings:
    """Behaviour that changes what a user sees, so Switches.flip_all leaves it alone."""

    clock_skew: float = 0  # seconds that the server's clock is ahead
    canned: Canned | None = None
    close_delimited: bool = False  # replies have no length, and end with the connection
    lossy_output: bool = False  # output that is not UTF-8 becomes U+FFFD
    creation_input_dir: str = "tmp/input"  # where a new session's or service's files land
    boot_seconds: float = 0  # how long a service refuses commands after it starts or wakes
    seven_bit_shell: bool = False  # the shell link clears the top bit of every output byte
    stalled_shell: bool = False  # the shell link stays open, but nothing passes, pongs included
    log_requests: bool = False  # each request adds a line to the platform log
    record: bool = True  # keep every request, with its body
    announce: Callable[[str], None] | None = None  # is told of each one-time code
