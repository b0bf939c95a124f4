"""Where code really runs."""

from .box import Sandbox
from .isolation import why_not_isolated

__all__ = ["Sandbox", "why_not_isolated"]
