"""A few searches that clear a function which is as LLVM prints it, without a loop over its lines."""

from mirls_grammar.ir.function import IrFunction
from mirls_grammar.ir.words import numerals, symbol_of
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

# A class that is spelt out is matched far more quickly than `\w`.
_LETTER = "[A-Za-z0-9_.$-]"
_WORD = _LETTER + "++"
_NAME = rf'{_WORD}|"[^"\n]*+"'
_DEFINITION = lazy_pattern(rf"\n *+(?:%|(?={_WORD}:))({_WORD})")
_USE = lazy_pattern(rf"%({_NAME})")
_LABEL_USE = lazy_pattern(rf"label\s++%({_NAME})")
_UNASSIGNED_CALL = lazy_pattern(r"call (?<!= call )(?<!= tail call )(?![^@%\n]*?void)")

_WORD_END = rf"(?!{_LETTER}|:)"
_NO_STATEMENT = rf'(?!{_LETTER}|[%"])'
"""A blank line, a debug record, or the bracket after a switch's cases."""


def _lines(start: str) -> str:
    return rf"(?>(?:\n *+(?:{start}|{_NO_STATEMENT}).*+)*)"


_REST_OF_BLOCK = (
    _lines(rf"%{_WORD} =|(?:store|call|tail|fence){_WORD_END}")
    + rf"\n *+(?:br|ret|switch|unreachable){_WORD_END}.*+"
    + _lines(rf"i(?:8|16|32|64){_WORD_END}")
)
_BLOCK = lazy_pattern(rf"(?:(?>(?:\n *+(?=\n))*)\n *+({_WORD}):.*+)?{_REST_OF_BLOCK}")


def is_plainly_right(code: str, whole: Span, body: Span, function: IrFunction, types: frozenset[str]) -> bool:
    """False is no proof of the opposite."""
    labels = _labels_of_whole_blocks(code, body)
    if labels is None:
        return False
    names = [each.symbol[1:] for each in function.arguments]
    if not labels[0]:
        names.append(str(sum(map(str.isdecimal, names))))
    names += _DEFINITION.findall(code, *body)
    numbers = [*filter(str.isdecimal, names)]
    defined = set(names)
    return (
        len(defined) == len(names)
        and numbers == numerals(len(numbers))
        and not _UNASSIGNED_CALL.search(code, *body)
        and code.find("= call void ", *body) < 0
        and all(symbol_of(f"%{name}") in types for name in set(_USE.findall(code, *whole)) - defined)
        and set(labels[1:]).issuperset(_LABEL_USE.findall(code, *body))
    )


def _labels_of_whole_blocks(code: str, body: Span) -> list[str | None] | None:
    """None unless the body is just blocks that each end with a terminator. The first may have no label."""
    labels: list[str | None] = []
    position = body.start
    while position < body.end:
        block = _BLOCK.match(code, position, body.end)
        if block is None or (labels and not block[1]):
            return None
        labels.append(block[1])
        position = block.end()
    return labels or None
