"""Lets a check that is about a few opcodes pass over the functions that have none of them."""

from collections.abc import Collection

from mirls_backend.model import Function


def has_any_opcode(function: Function, names: Collection[str | None]) -> bool:
    for block in function.blocks:  # noqa: SIM110 (a generator takes twice as long)
        if not block.opcode_names.isdisjoint(names):
            return True
    return False
