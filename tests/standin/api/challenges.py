"""The 428 one-time code that guards destructive requests."""

from ..errors import Refusal
from ..resources import Challenge
from ..routing import Call


def require_code(call: Call) -> None:
    """Pass if the request answers its challenge; if it tries none, issue one."""
    state, request = call.state, call.request
    code, challenge_id = (request.headers.get(f"X-Sudo-{name}") for name in ("OTP", "Challenge"))
    if code is None and challenge_id is None:
        challenge = Challenge(call.account, request.line)
        state.challenges[challenge.id] = challenge
        if state.settings.announce:
            state.settings.announce(f"the one-time code for {request.line} is {challenge.code}")
        raise Refusal(428, "sudo_required", "A confirmation code was sent to your e-mail address",
                      challenge_id=challenge.id)
    answer = Challenge(call.account, request.line, challenge_id or "", code or "")
    if state.challenges.get(answer.id) != answer:
        raise Refusal(401 if call.switches.wrong_code_is_401 else 403, "invalid_otp",
                      "The confirmation code is wrong or has expired")
    del state.challenges[answer.id]


def require_code_if_guarded(call: Call) -> None:
    if call.account.guarded:
        require_code(call)
