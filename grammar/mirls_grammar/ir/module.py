"""The names in embedded LLVM IR that MIR can refer to. None is looked for until it is asked for."""

import re
from collections.abc import Hashable
from functools import cached_property, lru_cache

from mirls_grammar.ir.cutting import CutDocument, cut
from mirls_grammar.ir.function import IrFunction
from mirls_grammar.ir.outline import Entity, EntityKind
from mirls_grammar.ir.section import Section
from mirls_grammar.ir.words import closing_bracket, unquote
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

_NODE_KIND = lazy_pattern(r"\s*+=\s*+(?:distinct\s++)?!(\w++)")
_TARGET = lazy_pattern(r'target\s++(\w++)\s*+=\s*+"([^"\n]*+)"')
_MODULE_FLAG = lazy_pattern(r'!\{\s*+i32\s++\d++\s*+,\s*+!"([^"]*+)"\s*+,\s*+(?:!"([^"]*+)"|i\d++\s++(\w++))')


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

    def __init__(self, document: CutDocument) -> None:
        self.text = document.text
        self.document = document
        self.sections: list[tuple[int, Section]] = list(
            zip(document.starts(), document.sections, strict=False)
        )
        """Each with its offset."""

    @cached_property
    def code(self) -> str:
        """With spaces for its comments and its YAML."""
        return "".join([section.code for _, section in self.sections])

    @cached_property
    def entities(self) -> list[Entity]:
        return [entity.shifted(start) for start, section in self.sections for entity in section.entities]

    def facts_for(self, name: str) -> Hashable:
        """Equal in two modules only if a machine function of that name reads the same in both.

        That is its own IR function, and every answer of this class but `text`, `code`, `entities`, spans,
        the addresses of other functions' blocks, and what other functions have besides a name and a kind.
        """
        addresses = tuple(self._addressed_blocks.get(name, ()))
        return self._function_texts.get(name), addresses, self._shared_facts

    @property
    def triple(self) -> str:
        return self._target.get("triple", "")

    @property
    def data_layout(self) -> str:
        return self._target.get("datalayout", "")

    @cached_property
    def has_target_attributes(self) -> bool:
        """Whether any function may have a `target-cpu` or `target-features`."""
        return any(section.has_target_attributes for _, section in self.sections)

    @cached_property
    def globals(self) -> dict[str, Span]:
        """Named variables, functions, aliases and ifuncs."""
        names = {unquote(name): span for name, span in self._global_definitions if not name.isdecimal()}
        # An intrinsic needs no declaration.
        for start, section in self.sections:
            for name, span in section.intrinsics.items():
                if name not in names:
                    names[name] = span.shifted(start)
        return names

    @cached_property
    def numbered_globals(self) -> dict[int, Span]:
        """`@0`, as opposed to `@"0"`."""
        return {int(name[:20]): span for name, span in self._global_definitions if name.isdecimal()}

    @cached_property
    def functions(self) -> dict[str, IrFunction]:
        entities = self._of_kind("define", "declare")
        functions = (IrFunction(self.code, each, self._attribute_groups) for each in entities if each.symbol)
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
        return [address for _, section in self.sections for address in section.block_addresses]

    @cached_property
    def has_address_spaces(self) -> bool:
        return any(section.has_address_spaces for _, section in self.sections)

    def _of_kind(self, *kinds: EntityKind) -> list[Entity]:
        return [
            entity.shifted(start)
            for start, section in self.sections
            for entity in section.entities
            if entity.kind in kinds
        ]

    @cached_property
    def _function_texts(self) -> dict[str, str]:
        return {name: text for _, section in self.sections for name, text in section.function_texts.items()}

    @cached_property
    def _addressed_blocks(self) -> dict[str, list[str]]:
        blocks: dict[str, list[str]] = {}
        for function, block in self.block_addresses:
            blocks.setdefault(unquote(function), []).append(block)
        return blocks

    @cached_property
    def _shared_facts(self) -> Hashable:
        interface = "".join([section.interface for _, section in self.sections])
        names = "\n".join(self.globals)
        return (
            _first_equal(interface),
            _first_equal(names),
            self.has_address_spaces,
            self.has_target_attributes,
        )

    @cached_property
    def _target(self) -> dict[str, str]:
        lines = (_TARGET.match(self.code, *entity.span) for entity in self._of_kind("target"))
        return {line[1]: line[2] for line in lines if line}

    @cached_property
    def _global_definitions(self) -> list[tuple[str, Span]]:
        return [
            (name, span.shifted(start))
            for start, section in self.sections
            for name, span in section.global_names
        ]

    @cached_property
    def _attribute_groups(self) -> dict[str, str]:
        groups = self._of_kind("attributes")
        return {group.symbol[1:]: self.code[group.symbol_span.end : group.span.end] for group in groups}


@lru_cache(maxsize=8)
def _first_equal(text: str) -> str:
    """A long text is equal to itself at no cost. `sys.intern` would keep it for ever."""
    return text


def scan_ir(text: str, earlier: IrModule | None = None) -> IrModule:
    """`earlier` is any version of the document. It only saves work, and is not kept."""
    if earlier and earlier.text == text:
        return earlier
    return IrModule(cut(text, earlier.document if earlier else None))
