"""Reads `CFI_INSTRUCTION`s, with the DWARF expressions that LLVM writes as `escape`."""

from collections.abc import Iterator
from functools import lru_cache

from mirls_backend.facets.frame_code import FrameCode
from mirls_backend.model import Instruction
from mirls_grammar.named_tuple import NamedTuple

_DEF_CFA_EXPRESSION, _EXPRESSION, _VAL_EXPRESSION, _ARGS_SIZE = 0x0F, 0x10, 0x16, 0x2E
_CONSTU, _CONSTS, _MINUS, _MUL, _PLUS, _PLUS_UCONST, _BREGX = 0x10, 0x11, 0x1C, 0x1E, 0x22, 0x23, 0x92
_LITERALS, _BASES = range(0x30, 0x50), range(0x70, 0x90)
_THE_CFA = -1
_OF_THE_CFA = ("def_cfa", "def_cfa_register", "def_cfa_offset", "adjust_cfa_offset")
_OTHERS = ("offset", "rel_offset", "register", "restore", "remember_state", "restore_state")
_PLAIN = {kind: kind for kind in _OF_THE_CFA + _OTHERS} | {
    "same_value": "restore",
    "undefined": "obscure_register",
}


class Directive(NamedTuple):
    """Registers go by their DWARF numbers."""

    kind: str
    """As in MIR; or `obscure_cfa`, `obscure_register` or `obscure` for a rule for the CFA, for a register or
    for anything that is not understood; or `other` for one that says nothing of the frame."""
    register: int = 0
    offset: int = 0
    """For `register`, the one that holds the value."""
    scaled: int = 0

    @property
    def is_of_the_cfa(self) -> bool:
        return self.kind in _OF_THE_CFA or self.kind == "obscure_cfa"


class _Term(NamedTuple):
    base: int | None
    offset: int = 0
    scaled: int = 0


def argument_bytes(instruction: Instruction) -> int | None:
    """What a `DW_CFA_GNU_args_size` says."""
    text = instruction.operands[0].text if instruction.operands else ""
    data = _escaped(text) if text.startswith("escape") else iter(())
    return _number(data) if next(data, None) == _ARGS_SIZE else None


@lru_cache(maxsize=4096)
def directive_of(text: str, code: FrameCode) -> Directive:
    """Of the operand of a sound instruction."""
    kind, *words = text.replace(",", " ").split()
    if kind == "escape":
        return _of_escape(_escaped(text), code)
    if kind not in _PLAIN:
        return Directive("other" if kind.startswith("negate_ra") else "obscure")
    registers = filter(None, (code.tables.register(word[1:]) for word in words if word.startswith("$")))
    numbers = [each.dwarf_number or 0 for each in registers] or [0]
    numbers += ((int(word) + 2**31) % 2**32 - 2**31 for word in words if word.lstrip("-").isdecimal())
    return Directive(_PLAIN[kind], *numbers[:2])


def _escaped(text: str) -> Iterator[int]:
    return (int(word, 16) for word in text.replace(",", " ").split()[1:])


def _number(data: Iterator[int], *, is_signed: bool = False) -> int:
    """In LEB128."""
    value = shift = 0
    for byte in data:
        value, shift = value | (byte & 0x7F) << shift, shift + 7
        if byte < 0x80:
            return value - (1 << shift) if is_signed and byte & 0x40 else value
    return value


def _of_escape(data: Iterator[int], code: FrameCode) -> Directive:
    first = next(data, None)
    if first == _DEF_CFA_EXPRESSION:
        term = _evaluated(data, [], code)
        if term and term.base is not None:
            return Directive("def_cfa", term.base, term.offset, term.scaled)
        return Directive("obscure_cfa")
    if first == _EXPRESSION:
        register = _number(data)
        term = _evaluated(data, [_Term(_THE_CFA)], code)
        if term and term.base == _THE_CFA:
            return Directive("offset", register, term.offset, term.scaled)
        return Directive("obscure_register", register)
    if first == _VAL_EXPRESSION:
        return Directive("obscure_register", _number(data))
    return Directive("other" if first == _ARGS_SIZE else "obscure")


def _evaluated(data: Iterator[int], stack: list[_Term], code: FrameCode) -> _Term | None:
    """None unless it is a register or the CFA, plus bytes, plus a multiple of the vector length."""
    _number(data)
    for operation in data:
        if operation == _PLUS_UCONST:
            stack.append(_Term(None, _number(data)))
        if operation in (_PLUS, _PLUS_UCONST, _MINUS, _MUL):
            term = _combined(operation, stack.pop(), stack.pop()) if stack[1:] else None
        else:
            term = _operand(operation, data, code)
        if term is None:
            return None
        stack.append(term)
    return stack[-1] if stack else None


def _operand(operation: int, data: Iterator[int], code: FrameCode) -> _Term | None:
    if operation in _LITERALS:
        return _Term(None, operation - _LITERALS.start)
    if operation in (_CONSTU, _CONSTS):
        return _Term(None, _number(data, is_signed=operation == _CONSTS))
    if operation != _BREGX and operation not in _BASES:
        return None
    register = _number(data) if operation == _BREGX else operation - _BASES.start
    offset = _number(data, is_signed=True)
    if code.vector_size and register == code.vector_size[0]:
        return _Term(None, offset, code.vector_size[1])
    return _Term(register, offset)


def _combined(operation: int, top: _Term, below: _Term) -> _Term | None:
    if operation == _MUL:
        plain, other = (below, top) if top.scaled else (top, below)
        is_linear = top.base is None and below.base is None and not plain.scaled
        return _Term(None, plain.offset * other.offset, plain.offset * other.scaled) if is_linear else None
    sign = -1 if operation == _MINUS else 1
    if top.base is not None and (sign < 0 or below.base is not None):
        return None
    base = below.base if top.base is None else top.base
    return _Term(base, below.offset + sign * top.offset, below.scaled + sign * top.scaled)
