"""How wide the integer registers are."""

from mirls_backend.model import Function


def word_bits(function: Function) -> int | None:
    """None if the target is a guess, or the `RUN:` lines name both widths."""
    architectures = {command.processor[0] for command in function.surroundings.commands}
    if len(architectures) > 1 or not function.target.is_cpu_known:
        return None
    return 64 if "64" in function.target.tables.arch else 32
