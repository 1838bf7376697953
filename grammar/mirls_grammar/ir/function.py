"""One function of the embedded IR: its attributes, and the names and numbers of what is in it."""

import re
from collections.abc import Mapping
from functools import cached_property, lru_cache

from mirls_grammar.calling_conventions import convention_in
from mirls_grammar.ir.body import Item, arguments_of, items_of, parameters_of
from mirls_grammar.ir.outline import Entity
from mirls_grammar.ir.words import NAME, numerals, symbol_of, unquote
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

_ATTRIBUTE = lazy_pattern(
    rf'"([^"]*+)"(?:\s*=\s*"([^"]*+)")?|#(\d+)|[@!]{NAME}|(\w++)(?:\(([^)]*+)\)|=(\w+))?'
)
_ALLOCA = lazy_pattern(rf"%({NAME})\s*+=\s*+alloca\b")
_CALL = lazy_pattern(r" (?:call|invoke) (.*)")
_NO_POINTER_TYPE = r"(?:i\d++|b?float|half|double|fp128|<[^<>]*+>|\{[^{}]*+\})(?!\s*+(?:[*(]|addrspace))"
_NO_POINTER = (
    r"(?:f?(?:add|sub|mul)|[usf](?:div|rem)|shl|[la]shr|and|x?or|[if]cmp|(?:[sz]|fp)ext|(?:fp)?trunc"
    r"|ptrto\w++|fpto[su]i|[su]itofp|fneg|cmpxchg|insert\w++|shufflevector) "
    r"|(?:(?:load|phi|freeze|(?:\w*+ )?call|invoke) (?:(?!ptr )[a-z_]++ )*|select i1 [^,()]*+, )"
    + _NO_POINTER_TYPE
)
_PLAIN_VALUE = lazy_pattern(r"\n *+%([A-Za-z0-9_.$-]++) = (.*+)")
_PLAIN_LABEL = lazy_pattern(r"\n *+([A-Za-z0-9_.$-]++):")
_PLAIN_ENTRY = lazy_pattern(r"\s*+(?:[\w.$-]++|\"[^\"]*+\"):")
_GIVES_NO_POINTER = lazy_pattern(rf"(?:%{NAME}\s*+=\s*+)?(?:{_NO_POINTER})")
_IS_NO_POINTER = lazy_pattern(rf"\s*+{_NO_POINTER_TYPE}")

_POINTER_TYPE = r"ptr\b(?: addrspace\((\d{1,8})\)|(?!\s*+addrspace))"
_POINTER_TYPE_IN = {
    "argument": lazy_pattern(rf"^\s*+{_POINTER_TYPE}"),
    "alloca": lazy_pattern(r", addrspace\((\d{1,8})\)"),
    "getelementptr": lazy_pattern(rf"^[^()]*?, {_POINTER_TYPE} [%@]"),
    **dict.fromkeys(("load", "phi"), lazy_pattern(rf"= (?:load|phi) {_POINTER_TYPE}")),
    **dict.fromkeys(("inttoptr", "addrspacecast"), lazy_pattern(rf" to {_POINTER_TYPE}\Z")),
}


@lru_cache(maxsize=256)
def _read_attributes(text: str) -> tuple[dict[str, str], list[str]]:
    """The attributes written out, and the numbers of the groups referred to."""
    found = _ATTRIBUTE.findall(text)
    attributes = {
        key or word: value or argument or number
        for key, value, _, word, argument, number in found
        if key or word
    }
    return attributes, [match[2] for match in found if match[2]]


class IrFunction:
    """`span` covers the `@name`; the spans of values and blocks cover their names, with any `%`."""

    def __init__(self, code: str, entity: Entity, groups: Mapping[str, str]) -> None:
        self.name = unquote(entity.symbol_span.of(code)[1:])
        self.span = entity.symbol_span
        self.definition = entity.span
        """From `define` to the end of the body."""
        self.is_declaration = entity.kind == "declare"
        self._code = code
        self._body = entity.body or Span(entity.span.end, entity.span.end)
        self._groups = groups
        """The text of each attribute group, by its number."""

    @cached_property
    def attributes(self) -> dict[str, str]:
        """Those of the header and its groups. One without a value, such as `naked`, maps to ""."""
        own, groups = _read_attributes(self._trailer)
        attributes = dict(own)
        for number in groups:
            attributes.update(_read_attributes(self._groups.get(number, ""))[0])
        return attributes

    @cached_property
    def calling_convention(self) -> str:
        """Its keyword, even if it is written as a number; `cc 11` for one that has no keyword."""
        return convention_in(self._code[self.definition.start : self.span.start])

    def has_parameter_attribute(self, name: str) -> bool:
        """Whether any parameter has an attribute such as `swifterror`."""
        text = self._code[self._parameters[0].start : self._parameters[-1].end]
        return name in text and name in _read_attributes(re.sub(f"%{NAME}", "", text))[0]

    @property
    def personality(self) -> str | None:
        match = re.search(rf"\bpersonality\b[^@]*@({NAME})", self._trailer)
        return unquote(match[1]) if match else None

    @cached_property
    def subprogram(self) -> int | None:
        """The number of the function's `!dbg` node."""
        match = re.search(r"!dbg\s+!(\d{1,20})", self._trailer)
        return int(match[1]) if match else None

    @property
    def has_unreachable(self) -> bool:
        return re.compile(r"(?<![\w.$%@-])unreachable\b(?!:)").search(self._code, *self._body) is not None

    @property
    def calls(self) -> list[str]:
        """Of each call and invoke, the rest of its line."""
        return _CALL.findall(self._code, *self._body)

    @property
    def is_variadic(self) -> bool:
        return any(parameter.of(self._code).strip() == "..." for parameter in self._parameters)

    @cached_property
    def arguments(self) -> list[Item]:
        return list(arguments_of(self._code, self._parameters))

    @cached_property
    def items(self) -> list[Item]:
        """This reads the whole body, which most questions can do without."""
        return items_of(self._code, self._parameters, self._body)

    @cached_property
    def values(self) -> dict[str, Span]:
        """Named arguments and instructions."""
        return self._named([item for item in self.items if item.opcode != "label"])

    @cached_property
    def blocks(self) -> dict[str, Span]:
        return self._named([item for item in self.items if item.opcode == "label"])

    @cached_property
    def allocas(self) -> dict[str, Span]:
        found = _ALLOCA.finditer(self._code, *self._body)
        return {unquote(value[1]): Span(value.start(), value.end(1)) for value in found}

    def local(self, written: str) -> Item | None:
        """What `%ir.` or `%ir-block.` means with this after it. MIR's own count skips no number."""
        symbol = symbol_of(f"%{written}")
        if symbol[1:].isdecimal():
            return self._slots.get(symbol)
        return self._by_symbol.get(symbol)

    def slot_of(self, number: str) -> int | None:
        """The number that MIR has for what the IR gives this one."""
        item = self._by_symbol.get(symbol_of(f"%{number}"))
        return next((slot for slot, each in enumerate(self._slots.values()) if each is item), None)

    def is_no_pointer(self, item: Item) -> bool:
        """False if that cannot be told."""
        pattern = _IS_NO_POINTER if item.opcode == "argument" else _GIVES_NO_POINTER
        return item.opcode == "label" or pattern.match(self._code, *item.span) is not None

    def address_space(self, item: Item) -> int | None:
        """Of a pointer, if its own line shows that."""
        pattern = _POINTER_TYPE_IN.get(item.opcode)
        found = pattern.search(item.span.of(self._code)) if pattern else None
        return int(found[1] or 0) if found else None

    def numbered_span(self, number: int) -> Span | None:
        """Where the value or block is, if its number is written out."""
        item = self._by_symbol.get(f"%{number}")
        return item.symbol_span if item else None

    # Most names are found among those that are written as LLVM prints them, which is quick.
    # False is no proof of the opposite.

    def has_plain_address(self, name: str) -> bool:
        """Whether there is such a value that may be a pointer."""
        if name in self._plain_arguments:
            is_address = not self.is_no_pointer(self._plain_arguments[name])
        else:
            line = self._plain_values.get(name)
            is_address = line is not None and not _GIVES_NO_POINTER.match(line)
        return is_address and (not name.isdecimal() or self._skips_no_number)

    def has_plain_label(self, name: str) -> bool:
        return name in self._plain_labels and (not name.isdecimal() or self._skips_no_number)

    @cached_property
    def _plain_values(self) -> dict[str, str]:
        """Each with the rest of its line."""
        return dict(_PLAIN_VALUE.findall(self._code, *self._body))

    @cached_property
    def _plain_arguments(self) -> dict[str, Item]:
        return {each.symbol[1:]: each for each in self.arguments}

    @cached_property
    def _plain_labels(self) -> set[str]:
        labels = set(_PLAIN_LABEL.findall(self._code, *self._body))
        if not (self.is_declaration or _PLAIN_ENTRY.match(self._code, *self._body)):
            labels.add(str(sum(each.is_numbered for each in self.arguments)))
        return labels

    @cached_property
    def _skips_no_number(self) -> bool:
        names = *self._plain_arguments, *self._plain_values, *self._plain_labels
        written = set(filter(str.isdecimal, names))
        return written.issuperset(numerals(len(written)))

    def _named(self, items: list[Item]) -> dict[str, Span]:
        return {
            unquote(item.symbol_span.of(self._code).removeprefix("%")): item.symbol_span
            for item in reversed(items)
            if item.symbol_span and not item.is_numbered
        }

    @cached_property
    def _by_symbol(self) -> dict[str, Item]:
        return {item.symbol: item for item in reversed(self.items) if item.symbol}

    @cached_property
    def _slots(self) -> dict[str, Item]:
        return {f"%{slot}": item for slot, item in enumerate(each for each in self.items if each.is_numbered)}

    @cached_property
    def _parameters(self) -> list[Span]:
        return parameters_of(self._code, self.span.end, self._body.start)

    @property
    def _trailer(self) -> str:
        """The header after the parameters."""
        return self._code[self._parameters[-1].end + 1 : self._body.start]
