"""One function of the embedded IR: its attributes, and the names and numbers of what is in it."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache

from mirls_grammar.calling_conventions import convention_in
from mirls_grammar.ir_words import NAME as NAME
from mirls_grammar.ir_words import closing_bracket, top_level_separators
from mirls_grammar.ir_words import unquote as unquote
from mirls_grammar.text import Span

_HEADER_END = re.compile(r'(?>(?:[^{";]++|"[^"]*+"|;.*+)*)')
_ATTRIBUTE = re.compile(
    rf'"([^"]*+)"(?:\s*=\s*"([^"]*+)")?|#(\d+)|;.*|[@!]{NAME}|(\w++)(?:\(([^)]*+)\)|=(\w+))?'
)
_VALUE = re.compile(rf"%({NAME})\s*+=\s*+(\w*+)")
_AFTER_FUNCTIONS = re.compile(r"}\s++(?:!|attributes\b)(?:\w*+ *+=| *+#)")
_UNLABELLED_ENTRY = re.compile(r"\{?\s*+(?:%|[a-z]++ )")
_PLAIN_VALUE = re.compile(
    r"%([\w.$-]++) = (?!type)"
    r"((?:f?(?:add|sub|mul)|[usf](?:div|rem)|shl|[la]shr|and|x?or|[if]cmp|[sz]ext|trunc|ptrtoint) "
    r"|(?:load|phi) (?:i\d+|float|double)(?:,| \[))?"
)
"""The name, and what follows it if that shows the value to be a number."""
_PLAIN_LABEL = re.compile(r"\n  ([\w.$-]++):")
_LABEL = re.compile(rf"[\n{{][ \t]*+({NAME}):")

# Rarely needed, so left to the cache of `re`.
_STATEMENT = rf"""(?x) ;.* | (?P<label>{NAME}): | %(?P<result>{NAME})\s*= | [%@!\#]?"[^"]*" | [%@!\#][\w.$-]+
    | atomicrmw\s+(?:volatile\s+)?(?P<atomic>\w+)
    | (?P<opcode>[a-z_]\w*+) (?P<constant>(?:\s+(?:inbounds|nuw|nusw|nsw|inrange\([^)]*\)))*\s*\()?"""
_TERMINATORS = frozenset((
    "ret", "br", "switch", "indirectbr", "invoke", "callbr", "resume", "catchswitch", "catchret",
    "cleanupret", "unreachable",
))  # fmt: skip
_CALLS = frozenset(("call", "invoke", "callbr"))
_PRODUCERS = frozenset((
    "fneg", "add", "fadd", "sub", "fsub", "mul", "fmul", "udiv", "sdiv", "fdiv", "urem", "srem", "frem",
    "shl", "lshr", "ashr", "and", "or", "xor", "extractelement", "insertelement", "shufflevector",
    "extractvalue", "insertvalue", "alloca", "load", "cmpxchg", "getelementptr", "trunc", "zext", "sext",
    "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp", "ptrtoint", "ptrtoaddr", "inttoptr",
    "bitcast", "addrspacecast", "icmp", "fcmp", "phi", "select", "freeze", "va_arg", "landingpad",
    "catchpad", "cleanuppad", "catchswitch",
))  # fmt: skip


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

    def __init__(self, text: str, header: re.Match[str], limit: int, group: Callable[[str], str]) -> None:
        self.name = unquote(header[2][1:])
        self.span = Span(*header.span(2))
        self.is_declaration = header[1] == "clare"
        self._text = text
        self._start = header.start()
        self._limit = limit
        self._group = group

    @cached_property
    def attributes(self) -> dict[str, str]:
        """Those of the header and its groups. One without a value, such as `naked`, maps to ""."""
        own, groups = _read_attributes(self._trailer)
        attributes = dict(own)
        for number in groups:
            attributes.update(_read_attributes(self._group(number))[0])
        return attributes

    @property
    def definition(self) -> Span:
        """From `define` to the end of the body."""
        return Span(self._start, max(self._body[1], self.span.end))

    @cached_property
    def calling_convention(self) -> str:
        """Its keyword, even if it is written as a number; `cc 11` for one that has no keyword."""
        return convention_in(self._text[self._start : self.span.start])

    def has_parameter_attribute(self, name: str) -> bool:
        """Whether any parameter has an attribute such as `swifterror`."""
        text = self._text[self._parameters[0].start : self._parameters[-1].end]
        return name in text and name in _read_attributes(re.sub(f"%{NAME}", "", text))[0]

    @property
    def has_personality(self) -> bool:
        return "personality" in self.attributes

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
        return re.compile(r"(?<![\w.$%@-])unreachable\b(?!:)").search(self._text, *self._body) is not None

    @property
    def is_variadic(self) -> bool:
        return any(parameter.of(self._text).strip() == "..." for parameter in self._parameters)

    @cached_property
    def values(self) -> dict[str, Span]:
        """Named arguments and instructions. `%ir.name` may also name one of `blocks`."""
        return {unquote(name): span for name, span in self._written_values.items() if not name.isdecimal()}

    @cached_property
    def blocks(self) -> dict[str, Span]:
        return {unquote(name): span for name, span in self._written_blocks.items() if not name.isdecimal()}

    @cached_property
    def allocas(self) -> dict[str, Span]:
        found = _VALUE.finditer(self._text, *self._body)
        return {
            unquote(value[1]): Span(value.start(), value.end(1)) for value in found if value[2] == "alloca"
        }

    def has_value(self, name: str) -> bool:
        """Whether `%ir.name` exists."""
        return name in self._plain_values or name in self.values or name in self.blocks

    def is_number(self, name: str) -> bool:
        """Whether the value is surely no pointer. llc may number it otherwise than it is written."""
        return bool(self._plain_values.get(name)) and (not name.isdecimal() or self._is_numbered_in_full)

    @cached_property
    def _is_numbered_in_full(self) -> bool:
        written = {name for name in (*self._plain_values, *self._plain_labels) if name.isdecimal()}
        written.add(str(self._entry_number or 0))
        return written == set(map(str, range(len(written))))

    def has_block(self, name: str) -> bool:
        return name in self._plain_labels or name in self.blocks

    # Most names are found among those that are written as LLVM prints them, which is quick.

    def has_plain_address(self, name: str) -> bool:
        """Whether there is such a value that may be a pointer. False is no proof of the opposite."""
        return self._plain_values.get(name) == ""

    def has_plain_label(self, name: str) -> bool:
        return name in self._plain_labels

    @cached_property
    def _plain_values(self) -> dict[str, str]:
        return dict(_PLAIN_VALUE.findall(self._text, *self._body)) | {name: "" for name, _ in self._arguments}

    @cached_property
    def _plain_labels(self) -> set[str]:
        return set(_PLAIN_LABEL.findall(self._text, *self._body))

    def has_numbered_value(self, number: int) -> bool:
        """Whether `%ir.N` exists. Blocks count as values."""
        if str(number) in self._plain_values:
            return True
        return str(number) in self._written_values or number < len(self._slots)

    def has_numbered_block(self, number: int) -> bool:
        """Whether `%ir-block.N` exists."""
        if str(number) in self._plain_labels or number == self._entry_number:
            return True
        return str(number) in self._written_blocks or (number < len(self._slots) and self._slots[number])

    @cached_property
    def _entry_number(self) -> int | None:
        """Of an entry block that has no label, as is usual; knowing it saves numbering the whole body."""
        is_unlabelled = _UNLABELLED_ENTRY.match(self._text, *self._body)
        return sum(name.isdecimal() for name, _ in self._arguments) if is_unlabelled else None

    def numbered_span(self, number: int) -> Span | None:
        """Where the value or block is, if its number is written out."""
        return self._written_values.get(str(number)) or self._written_blocks.get(str(number))

    @cached_property
    def _parameters(self) -> list[Span]:
        start = self._text.find("(", self.span.end, self._limit) + 1 or self.span.end + 1
        ends = list(top_level_separators(self._text, start - 1, len(self._text)))
        return [Span(first, end - 1) for first, end in zip([start, *ends], ends, strict=False)]

    @cached_property
    def _body(self) -> Span:
        start = self._parameters[-1].end + 1
        if self.is_declaration:
            end = self._text.find("\n", start)
            return Span(max(end, start), max(end, start))
        header = _HEADER_END.match(self._text, start, self._limit)
        start = header.end() if header else start
        following = _AFTER_FUNCTIONS.search(self._text, start, self._limit)
        return Span(start, following.start() if following else self._limit)

    @property
    def _trailer(self) -> str:
        """The header after the parameters."""
        return self._text[self._parameters[-1].end + 1 : self._body.start]

    @cached_property
    def _arguments(self) -> list[tuple[str, Span]]:
        """The name as written, or "0" for any argument that has none."""
        arguments = []
        for parameter in self._parameters:
            text = re.sub(r";.*", lambda comment: " " * len(comment[0]), parameter.of(self._text))
            if name := re.search(rf"(?<=\S)\s*+(%({NAME}))\s*\Z", text):
                arguments.append((name[2], Span(*name.span(1)).shifted(parameter.start)))
            elif text.strip() not in ("", "..."):
                arguments.append(("0", parameter))
        return arguments

    @cached_property
    def _written_values(self) -> dict[str, Span]:
        values = dict(reversed(self._arguments))
        for value in _VALUE.finditer(self._text, *self._body):
            if value[2] != "type":
                values.setdefault(value[1], Span(value.start(), value.end(1)))
        return values

    @cached_property
    def _written_blocks(self) -> dict[str, Span]:
        labels = {label[1]: Span(*label.span(1)) for label in _LABEL.finditer(self._text, *self._body)}
        # A label in the middle of a line is found through the branch to it.
        for use in re.compile(rf"label %({NAME})").finditer(self._text, *self._body):
            if use[1] not in labels:
                labels[use[1]] = Span(*use.span(1))
        return labels

    @cached_property
    def _slots(self) -> list[bool]:
        """For each thing without a name, in LLVM's order of numbering, whether it is a block."""
        slots = [False for name, _ in self._arguments if name.isdecimal()]
        if self.is_declaration:
            return slots
        text, start = self._text, self._body.start
        in_block = is_assigned = False
        for token in re.compile(_STATEMENT).finditer(text, start, closing_bracket(text, start)):
            opcode = None if token["constant"] else token["opcode"]
            produces = bool(token["atomic"]) or opcode in _PRODUCERS
            if token["label"]:
                slots += [True] * token["label"].isdecimal()
                in_block = True
            elif (
                token["result"] or produces or opcode in _CALLS or opcode in _TERMINATORS or opcode == "store"
            ):
                slots += [True] * (not in_block)
                in_block = opcode not in _TERMINATORS
                if token["result"]:
                    slots += [False] * token["result"].isdecimal()
                elif not is_assigned and (
                    produces or (opcode in _CALLS and self._returns_value(token.end()))
                ):
                    slots.append(False)
                is_assigned = bool(token["result"])
        return slots

    def _returns_value(self, after_call: int) -> bool:
        return not re.compile(r"[^@%\n]{0,300}?\bvoid\b").match(self._text, after_call)
