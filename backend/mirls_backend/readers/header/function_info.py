"""What a target adds to a function's header."""

from typing import Any

from mirls_backend.facets import Facet
from mirls_backend.model import Function
from mirls_backend.readers.header.schema import Kind, Reading, Record
from mirls_backend.source.diagnostics import Report
from mirls_grammar.yaml import Mapping, Node


class FunctionInfo(Facet):
    module = "function_info"

    keys: Record | None = None
    """What `machineFunctionInfo` may hold."""

    stack_ids: tuple[str, ...] = ("default", "noalloc")
    """The values of `stack-id` that the target supports."""

    register_flags: tuple[str, ...] = ()
    """What an entry of `registers` may list under `flags`."""

    @property
    def is_known(self) -> bool:
        """False for a target that extends the header in ways that are not described here."""
        return self.keys is not None or not self.tables.has_machine_function_info


def header_value(function: Function, kind: Kind, *keys: str) -> Any:
    """What the header has under these nested keys; None if that is absent, or is not of this kind."""
    node: Node | None = function.header
    for key in keys:
        node = node.get(key) if isinstance(node, Mapping) else None
    return None if node is None else kind.read(node, Reading(function, Report()))


def own_value(function: Function, kind: Kind, key: str) -> Any:
    return header_value(function, kind, "machineFunctionInfo", key)
