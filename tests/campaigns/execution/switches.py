"""Switches a safety condition off, to show that the run notices."""

from contextlib import AbstractContextManager, nullcontext
from unittest.mock import patch

from mirls_backend.rewrites import cc_conditions, memory_conditions
from mirls_backend.rewrites import conditions as common
from mirls_backend.targets.systemz.rewrites import conditions as systemz

CONDITIONS = {
    **dict.fromkeys(("inputs_unchanged", "only_reader", "dead_afterwards", "registers_fit"), common),
    **dict.fromkeys(("no_partial_overlap", "short_address", "frame_is_open"), systemz),
    **dict.fromkeys(("cc_dead_after", "cc_not_live_out", "single_cc_reader"), cc_conditions),
    "source_unchanged": memory_conditions,
}


def switched_off(name: str | None) -> AbstractContextManager[object]:
    return patch.object(CONDITIONS[name], name, lambda *arguments: None) if name else nullcontext()
