"""A local stand-in for the unsandbox.com service. README.md describes its interface."""

from .harness import Endpoint, Standin
from .settings import Canned

__all__ = ["Canned", "Endpoint", "Standin"]
