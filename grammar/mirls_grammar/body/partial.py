"""What can be read of any body line, however broken or half typed."""

from bisect import bisect_right

from mirls_grammar.body.loading import Piece
from mirls_grammar.body.parser import parse_piece
from mirls_grammar.body.roles import roles_of
from mirls_grammar.body.scanner import UNKNOWN, scan
from mirls_grammar.body.token import Token
from mirls_grammar.body.tree import span_of
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span

_OPENERS_OF_PROSE = ('"', "`", "/*")


class Part(NamedTuple):
    """A result, an operand or a memory operand. It has no tokens if nothing follows its separator."""

    piece: Piece
    position: int
    """Results and operands share one count, and memory operands have another."""
    tokens: list[Token]
    span: Span
    text: str

    @property
    def is_whole(self) -> bool:
        return parse_piece(self.piece, self.text, has_spans=False) is not None


class PartialLine:
    """Reading goes on after a fault, from the next separator. Spans are relative to the line."""

    def __init__(self, text: str) -> None:
        self.text = text
        tokens = scan(text)
        self.tokens = tokens[: _start_of_hash_comment(tokens)]
        """Up to a comment, even one that starts with `#`. A character that starts no token is one."""
        self._has_hash_comment = len(self.tokens) < len(tokens)
        self._roles = roles_of(self.tokens)
        self.kind = self._roles.kind

    @property
    def closes_bundle(self) -> bool:
        return bool(self.tokens) and self.tokens[0] == "}"

    @property
    def opens_bundle(self) -> bool:
        return bool(self.tokens) and self.tokens[-1] == "{"

    @property
    def results(self) -> list[Part]:
        return self._parts("register", self._roles.results, 0)

    @property
    def flags(self) -> list[Token]:
        return [self.tokens[index] for index in self._roles.flags]

    @property
    def opcode(self) -> Token | None:
        return None if self._roles.opcode is None else self.tokens[self._roles.opcode]

    @property
    def operands(self) -> list[Part]:
        """Those after the opcode, with the trailers, such as `debug-location !7`."""
        return self._parts("argument", self._roles.operands, len(self._roles.results))

    @property
    def memory_operands(self) -> list[Part]:
        return self._parts("memory_operand", self._roles.memory_operands, 0)

    @property
    def unfinished(self) -> Part | None:
        """The first part that the grammar refuses."""
        parts = (*self.results, *self.operands, *self.memory_operands)
        return next((part for part in parts if not part.is_whole), None)

    @property
    def registers(self) -> list[tuple[Token, bool]]:
        """Each that is named, in a whole part or not, and whether the line defines it."""
        written = set(self._roles.written)
        return [(self.tokens[index], index in written) for index in self._roles.registers]

    def position_at(self, offset: int) -> int | None:
        """That of the result or operand which is, or would be, written there. None after the `::`."""
        memory = self._roles.memory_operands
        if memory and span_of(self.tokens[memory[0].start - 1]).end <= offset:
            return None
        return bisect_right([span_of(self.tokens[index]).end for index in self._roles.separators], offset)

    @property
    def open_bracket(self) -> int | None:
        """The index of the innermost `(` that is not closed."""
        opened: list[int] = []
        for index, token in enumerate(self.tokens):
            if token == "(":
                opened.append(index)
            elif token == ")":
                del opened[-1:]
        return opened[-1] if opened else None

    @property
    def ends_in_prose(self) -> bool:
        """Whether a word added to the line would be in a comment, a string or an IR constant."""
        if self._has_hash_comment or scan(f"{self.text} ,")[len(self.tokens) :] == []:
            return True
        return any(token.type == UNKNOWN and token.startswith(_OPENERS_OF_PROSE) for token in self.tokens)

    def _parts(self, piece: Piece, extents: tuple[range, ...], first: int) -> list[Part]:
        parts = []
        for position, extent in enumerate(extents, first):
            tokens = self.tokens[extent.start : extent.stop]
            end = span_of(self.tokens[extent.stop - 1]).end if extent.stop else 0
            span = Span(tokens[0].start_pos if tokens else end, end)
            parts.append(Part(piece, position, tokens, span, span.of(self.text)))
        return parts


def _start_of_hash_comment(tokens: list[Token]) -> int:
    """Before a number, a `#` is rather an assembler's way to write an immediate."""
    for index, token in enumerate(tokens):
        if token == "#":
            following = tokens[index + 1 : index + 3]
            is_number = bool(following) and (following[0].type in ("INTEGER", "HEX") or following[0] == "+")
            is_attached = is_number and following[0].start_pos == token.start_pos + 1
            if not (index and is_number and (is_attached or following[1:] in ([], [","]))):
                return index
    return len(tokens)
