"""Turns a compiler's dump into a short test with the same instructions."""

from mirls_backend.simplify.file import NotSimplifiedError, simplify

__all__ = ["NotSimplifiedError", "simplify"]
