"""A stretch of IR that knows nothing of where it is, so that it outlives edits to the rest."""

from functools import cached_property

from mirls_grammar.ir.outline import Entity
from mirls_grammar.ir.words import BLOCK_ADDRESS, STRING, unquote
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

_INTRINSIC = lazy_pattern(r"@(llvm\.[\w.$-]++)")
_STRING = lazy_pattern(STRING)
_READ_BY_NAME = ("variable", "define", "declare")
_READ_WHOLE = ("target", "attributes", "metadata", "named-metadata")


class Section:
    """One definition, or a run of other entities, with what follows up to the next section.

    Spans are relative to `code`, which has spaces for comments and YAML.
    """

    def __init__(self, code: str, entities: list[Entity]) -> None:
        self.code = code
        self.entities = entities

    @cached_property
    def is_self_contained(self) -> bool:
        """A string or body that is left open makes the reading of one section depend on the next."""
        return self.code.count('"') % 2 == 0 and all(entity.is_closed for entity in self.entities)

    @cached_property
    def has_target_attributes(self) -> bool:
        return '"' in self.code and '"target-' in self.code

    @cached_property
    def has_address_spaces(self) -> bool:
        return "addrspace" in self._outside_strings("addrspace")

    @cached_property
    def block_addresses(self) -> list[tuple[str, str]]:
        return BLOCK_ADDRESS.findall(self._outside_strings("blockaddress"))

    @cached_property
    def intrinsics(self) -> dict[str, Span]:
        """The first mention of each."""
        found: dict[str, Span] = {}
        for use in _INTRINSIC.finditer(self.code):
            if use[1] not in found:
                found[use[1]] = Span(*use.span())
        return found

    @cached_property
    def global_names(self) -> list[tuple[str, Span]]:
        """Of the variables and functions, as they are written after the `@`."""
        spans = (each.symbol_span for each in self.entities if each.kind in _READ_BY_NAME and each.symbol)
        return [(span.of(self.code)[1:], span) for span in spans]

    @cached_property
    def function_texts(self) -> dict[str, str]:
        functions = (each for each in self.entities if each.kind in ("define", "declare") and each.symbol)
        return {unquote(each.symbol_span.of(self.code)[1:]): each.span.of(self.code) for each in functions}

    @cached_property
    def interface(self) -> str:
        """What any machine function may read of the entities, in a form that is only for comparing."""
        read = (
            (kind, (symbol_span if kind in _READ_BY_NAME else span).of(self.code))
            for kind, _, symbol_span, span, _ in self.entities
            if kind in _READ_BY_NAME or kind in _READ_WHOLE
        )
        return "".join(map(repr, read))

    def _outside_strings(self, word: str) -> str:
        """Enough of the code to look for the word in."""
        if word not in self.code:
            return ""
        return _STRING.sub(lambda string: '""' if word in string[0] else string[0], self.code)
