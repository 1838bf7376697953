"""Builds target tables from an installed LLVM."""

from .driver import build_tables

__all__ = ["build_tables"]
