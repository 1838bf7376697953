"""Turns a compiler's dump into a short test from which llc makes the same code."""

from mirls_backend.simplify.choice import NotSimplifiedError
from mirls_backend.simplify.file import Simplified, simplify

__all__ = ["NotSimplifiedError", "Simplified", "simplify"]
