"""The names in embedded LLVM IR that MIR can refer to. Nothing is looked for until it is asked for."""

import re
from functools import cached_property

from mirls_grammar.ir_function import IrFunction
from mirls_grammar.ir_outline import Entity, EntityKind, entities_of, ir_code
from mirls_grammar.ir_words import NAME, STRING, closing_bracket, unquote
from mirls_grammar.text import Span

BLOCK_ADDRESS = re.compile(rf"blockaddress\s*+\(\s*+@({NAME})\s*+,\s*+%(?:ir-block\.)?({NAME})")

_INTRINSIC = re.compile(r"@(llvm\.[\w.$-]++)")
_NODE_KIND = re.compile(r"\s*+=\s*+(?:distinct\s++)?!(\w++)")
_TARGET = re.compile(r'target\s++(\w++)\s*+=\s*+"([^"\n]*+)"')
_MODULE_FLAG = re.compile(r'!\{\s*+i32\s++\d++\s*+,\s*+!"([^"]*+)"\s*+,\s*+(?:!"([^"]*+)"|i\d++\s++(\w++))')
_STRING = re.compile(STRING)


class IrMetadata:
    """`span` is that of the `!N` being defined."""

    __slots__ = ("_code", "_entity", "span")

    def __init__(self, code: str, entity: Entity) -> None:
        self.span = entity.symbol_span
        self._code = code
        self._entity = entity

    @property
    def text(self) -> str:
        """The node as written, such as `!{i32 0, i32 8}`."""
        written = self._code[self.span.end : self._entity.span.end]
        node = written[max(written.find("!"), 0) :]
        return node[: closing_bracket(node, 0)]

    @property
    def kind(self) -> str:
        """A name such as "DILocation", or "tuple"."""
        name = _NODE_KIND.match(self._code, self.span.end)
        return name[1] if name else "tuple"

    def field(self, name: str) -> str | None:
        """The text of a simple field of a specialised node: `field("scope")` may be `!7`."""
        match = re.search(rf'[(,]\s*{re.escape(name)}:\s*("[^"]*"|[^,()]*)', self.text)
        return match[1].strip() if match else None


class IrModule:
    """Spans are relative to the document. That of a global covers its `@name`."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def code(self) -> str:
        """With spaces for its comments and its YAML."""
        return ir_code(self.text)

    @cached_property
    def entities(self) -> list[Entity]:
        return list(entities_of(self.code))

    @property
    def triple(self) -> str:
        return self._target.get("triple", "")

    @property
    def data_layout(self) -> str:
        return self._target.get("datalayout", "")

    @cached_property
    def has_target_attributes(self) -> bool:
        """Whether any function may have a `target-cpu` or `target-features`."""
        return '"target-' in self.code

    @cached_property
    def globals(self) -> dict[str, Span]:
        """Named variables, functions, aliases and ifuncs."""
        names = {unquote(name): span for name, span in self._global_definitions if not name.isdecimal()}
        # An intrinsic needs no declaration.
        for use in _INTRINSIC.finditer(self.code):
            names.setdefault(use[1], Span(*use.span()))
        return names

    @cached_property
    def numbered_globals(self) -> dict[int, Span]:
        """`@0`, as opposed to `@"0"`."""
        return {int(name[:20]): span for name, span in self._global_definitions if name.isdecimal()}

    @cached_property
    def functions(self) -> dict[str, IrFunction]:
        entities = self._of_kind("define", "declare")
        functions = (IrFunction(self.code, each, self._attribute_group) for each in entities if each.symbol)
        return {function.name: function for function in functions}

    @cached_property
    def metadata(self) -> dict[int, IrMetadata]:
        return {int(node.symbol[1:21]): IrMetadata(self.code, node) for node in self._of_kind("metadata")}

    @cached_property
    def flags(self) -> dict[str, str]:
        """The module flags whose value is a string or an integer."""
        lists = (each for each in self._of_kind("named-metadata") if each.symbol == "!llvm.module.flags")
        numbers = re.findall(r"!(\d{1,20})", " ".join(each.span.of(self.code) for each in lists))
        nodes = (self.metadata.get(int(number)) for number in numbers)
        flags = (_MODULE_FLAG.match(node.text) for node in nodes if node)
        return {flag[1]: flag[2] or flag[3] or "" for flag in flags if flag}

    @cached_property
    def block_addresses(self) -> list[tuple[str, str]]:
        """The function and block of each `blockaddress`, as they are written."""
        return BLOCK_ADDRESS.findall(self._outside_strings("blockaddress"))

    @cached_property
    def has_address_spaces(self) -> bool:
        return "addrspace" in self._outside_strings("addrspace")

    def _outside_strings(self, word: str) -> str:
        """Enough of the code to look for the word in."""
        if word not in self.code:
            return ""
        return _STRING.sub(lambda string: '""' if word in string[0] else string[0], self.code)

    def _of_kind(self, *kinds: EntityKind) -> list[Entity]:
        return [entity for entity in self.entities if entity.kind in kinds]

    @cached_property
    def _target(self) -> dict[str, str]:
        lines = (_TARGET.match(self.code, *entity.span) for entity in self._of_kind("target"))
        return {line[1]: line[2] for line in lines if line}

    @cached_property
    def _global_definitions(self) -> list[tuple[str, Span]]:
        spans = (each.symbol_span for each in self._of_kind("variable", "define", "declare") if each.symbol)
        return [(span.of(self.code)[1:], span) for span in spans]

    @cached_property
    def _attribute_groups(self) -> dict[str, str]:
        groups = self._of_kind("attributes")
        return {group.symbol[1:]: self.code[group.symbol_span.end : group.span.end] for group in groups}

    def _attribute_group(self, number: str) -> str:
        return self._attribute_groups.get(number, "")


def scan_ir(document_text: str) -> IrModule:
    return IrModule(document_text)
