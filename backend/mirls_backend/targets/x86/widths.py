"""How many bytes a vector opcode reads or writes at its address."""

from mirls_backend.tables import Opcode
from mirls_backend.targets.x86 import encoding
from mirls_grammar.lazy_pattern import lazy_pattern

_BYTES = {"b": 1, "w": 2, "d": 4, "q": 8, "sh": 2, "ss": 4, "sd": 8, "128": 16}
# These touch only the elements that a mask selects, or have no one width.
_UNKNOWN = lazy_pattern(r"p?(gather|scatter|compress|expand|maskmov)|aes.*kl|bcstne|gf2p8aff")
_ONE_ELEMENT = lazy_pattern(
    r"(?:pinsr|pextr|pbroadcast|k?mov)([bwdq])|.*[fi](128)|cvtt?(s[sd])2.*|(?!p|cvt).*(s[sd])"
)


def vector_access_bytes(opcode: Opcode) -> int | None:
    is_partial = opcode.ts_flags & encoding.MASKED or _UNKNOWN.match(encoding.operation(opcode))
    # Several of MMX's opcodes read less than their names say.
    return None if is_partial or encoding.vector_bits(opcode) == 64 else memory_operand_bytes(opcode) or None


def memory_operand_bytes(opcode: Opcode) -> int:
    """Of an SSE or AVX opcode, before any mask leaves out elements."""
    operation, whole = encoding.operation(opcode), encoding.vector_bits(opcode) // 8
    if encoding.scheme(opcode) == encoding.EVEX and operation[0] != "k":
        return encoding.displacement_scale(opcode)
    if found := _ONE_ELEMENT.fullmatch(operation):
        return whole if operation.startswith("perm2") else _BYTES[found[found.lastindex or 0]]
    if operation.startswith("cvtsi2"):
        return 8 if encoding.has_rex_w(opcode) else 4
    if operation.startswith(("pmovsx", "pmovzx")):
        return whole * _BYTES[operation[-2]] // _BYTES[operation[-1]]
    if operation in ("cvtdq2pd", "cvtps2pd", "cvtph2ps", "cvtps2ph"):
        return whole // 2
    if operation.startswith(("movlp", "movhp")) or (operation == "movddup" and whole == 16):
        return 8
    if operation in ("insertps", "extractps"):
        return 4
    is_count = operation[:4] in ("psll", "psrl", "psra") and operation[4] != "v"
    return 16 if is_count else whole
