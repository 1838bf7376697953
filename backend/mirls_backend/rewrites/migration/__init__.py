"""Tells errors that are only a matter of LLVM's version from the rest, and upgrades what is certain.

It works on finished reports that have errors or other signs of age, so a correct file never imports it.
"""

from mirls_backend.rewrites.migration.advice import advise

__all__ = ["advise"]
