"""What a target adds to a function's header."""

from collections.abc import Mapping

from mirls_backend.facets import Facet
from mirls_backend.readers.header.schema import Record


class FunctionInfo(Facet):
    module = "function_info"

    keys: Record | None = None
    """What `machineFunctionInfo` may hold."""

    meanings: Mapping[str, str] = {}
    """A sentence for each of those keys, by its name."""

    defaults: Mapping[str, str] = {}
    """What its keys are when left out, where that is not false, 0 or empty."""

    stack_ids: tuple[str, ...] = ("default", "noalloc")
    """The values of `stack-id` that the target supports."""

    register_flags: tuple[str, ...] = ()
    """What an entry of `registers` may list under `flags`."""

    @property
    def is_known(self) -> bool:
        """False for a target that extends the header in ways that are not described here."""
        return self.keys is not None or not self.tables.has_machine_function_info
