"""The names in embedded LLVM IR that MIR can refer to.

This is a scan, not a parse: nothing is looked for until it is asked for, and where the text leaves a
doubt the name is taken to exist.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from mirls_grammar.ir_function import IrFunction
from mirls_grammar.ir_words import NAME, closing_bracket, unquote
from mirls_grammar.text import Span

# Each pattern starts with a literal, which `re` finds much faster than a line start or a choice.
_FUNCTION = re.compile(
    rf"""de(?<![\w.$%@!-]de)(fine|clare)\s(?>(?:[^@;"]{{1,999}}+|;.*+|"[^"]*+"){{0,16}})(@{NAME})"""
)
_VARIABLE = re.compile(rf"(@{NAME})\s*+=")
_INTRINSIC = re.compile(r"@(llvm\.[\w.$-]++)")
_METADATA = re.compile(r"!(\d++)\s*+=\s*+(?:distinct\s++)?(?=!(\w*+))")
_ATTRIBUTE_GROUP = re.compile(r"attributes\s*+#(\d+)\s*+=\s*+(?=\{)")
_TARGET = re.compile(r'target\s++(triple|datalayout)\s*+=\s*+"([^"\n]*+)"')
_MODULE_FLAGS = re.compile(r"!llvm\.module\.flags\s*+=\s*+!\{([^}]*+)")
_MODULE_FLAG = re.compile(r'!\{\s*+i32\s++\d++\s*+,\s*+!"([^"]*+)"\s*+,\s*+(?:!"([^"]*+)"|i\d++\s++(\w++))')
_CODE = re.compile(r'(?!^#)(?>(?:[^";]++|"[^"]*+")*)', re.MULTILINE)
_COMMENT_OR_STRING = re.compile(r'[;#].*+|"[^"\n]*+"?')
_ADDRESS_SPACE = re.compile("addrspace")
BLOCK_ADDRESS = re.compile(rf"blockaddress\s*+\(\s*+@({NAME})\s*+,\s*+%(?:ir-block\.)?({NAME})")


class IrMetadata:
    """`span` is that of the `!N` being defined. `kind` is a name such as "DILocation", or "tuple"."""

    __slots__ = ("_source", "_start", "kind", "span")

    def __init__(self, source: str, definition: re.Match[str]) -> None:
        self.span = Span(definition.start(), definition.end(1))
        self.kind: str = definition[2] or "tuple"
        self._source = source
        self._start = definition.end()

    @property
    def text(self) -> str:
        """The node as written, such as `!{i32 0, i32 8}`."""
        return self._source[self._start : closing_bracket(self._source, self._start)]

    def field(self, name: str) -> str | None:
        """The text of a simple field of a specialised node: `field("scope")` may be `!7`."""
        match = re.search(rf'[(,]\s*{re.escape(name)}:\s*("[^"]*"|[^,()]*)', self.text)
        return match[1].strip() if match else None


class IrModule:
    """Spans are relative to the document. That of a global covers its `@name`."""

    def __init__(self, text: str) -> None:
        self.text = text

    @property
    def triple(self) -> str:
        return self._target.get("triple", "")

    @property
    def data_layout(self) -> str:
        return self._target.get("datalayout", "")

    @cached_property
    def has_target_attributes(self) -> bool:
        """Whether any function may have a `target-cpu` or `target-features`."""
        return '"target-' in self.text

    @cached_property
    def globals(self) -> dict[str, Span]:
        """Named variables, functions, aliases and ifuncs."""
        names = {unquote(name): span for name, span in self._global_definitions if not name.isdecimal()}
        # An intrinsic needs no declaration.
        for use in _INTRINSIC.finditer(self.text):
            names.setdefault(use[1], Span(*use.span()))
        return names

    @cached_property
    def numbered_globals(self) -> dict[int, Span]:
        """`@0`, as opposed to `@"0"`."""
        return {int(name[:20]): span for name, span in self._global_definitions if name.isdecimal()}

    @cached_property
    def functions(self) -> dict[str, IrFunction]:
        headers = self._function_headers
        limits = [*(header.start() for header in headers[1:]), len(self.text)]
        functions = (
            IrFunction(self.text, header, limit, self._attribute_group)
            for header, limit in zip(headers, limits, strict=False)
        )
        return {function.name: function for function in functions}

    @cached_property
    def metadata(self) -> dict[int, IrMetadata]:
        return {int(node[1][:20]): IrMetadata(self.text, node) for node in self._find(_METADATA)}

    @cached_property
    def flags(self) -> dict[str, str]:
        """The module flags whose value is a string or an integer."""
        lists = " ".join(listing[1] for listing in self._find(_MODULE_FLAGS))
        nodes = (self.metadata.get(int(number)) for number in re.findall(r"!(\d{1,20})", lists))
        flags = (_MODULE_FLAG.match(node.text) for node in nodes if node)
        return {flag[1]: flag[2] or flag[3] or "" for flag in flags if flag}

    @cached_property
    def block_addresses(self) -> list[tuple[str, str]]:
        """The function and block of each `blockaddress`, as they are written."""
        return [(address[1], address[2]) for address in self._find(BLOCK_ADDRESS)]

    @cached_property
    def has_address_spaces(self) -> bool:
        return any(self._find(_ADDRESS_SPACE))

    @cached_property
    def _target(self) -> dict[str, str]:
        return {line[1]: line[2] for line in self._find(_TARGET)}

    @cached_property
    def _function_headers(self) -> list[re.Match[str]]:
        return list(self._find(_FUNCTION))

    @cached_property
    def _global_definitions(self) -> list[tuple[str, Span]]:
        variables = [(match[1][1:], Span(*match.span(1))) for match in self._find(_VARIABLE)]
        return variables + [(match[2][1:], Span(*match.span(2))) for match in self._function_headers]

    @cached_property
    def _attribute_groups(self) -> dict[str, str]:
        groups = list(self._find(_ATTRIBUTE_GROUP))
        limits = [*(group.start() for group in groups[1:]), len(self.text)]
        texts = (self.text[group.end() : limit] for group, limit in zip(groups, limits, strict=False))
        return {group[1]: text[: closing_bracket(text, 0)] for group, text in zip(groups, texts, strict=True)}

    def _attribute_group(self, number: str) -> str:
        return self._attribute_groups.get(number, "")

    def _find(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """The matches that start outside comments and strings."""
        text, position, known_code = self.text, 0, 0
        while match := pattern.search(text, position):
            start = match.start()
            line_start = text.rfind("\n", known_code, start) + 1 or known_code
            code = _CODE.match(text, line_start, start)
            if code and code.end() == start:
                yield match
                position, known_code = match.end(), start
            else:
                other = _COMMENT_OR_STRING.match(text, code.end() if code else line_start)
                position = known_code = other.end() if other else start + 1


def scan_ir(document_text: str) -> IrModule:
    return IrModule(document_text)
