"""Turns a compiler's dump into a short test from which llc makes the same code."""

from mirls_backend.simplify.file import NotSimplifiedError, Simplified, simplify

__all__ = ["NotSimplifiedError", "Simplified", "simplify"]
