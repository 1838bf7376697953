"""The IR that decides what llc makes of some machine functions, and all that this IR refers to."""

import re
from collections.abc import Collection, Iterator
from textwrap import dedent

from mirls_backend.model import Function
from mirls_backend.simplify import ir_debug
from mirls_backend.simplify.function import SimplifiedFunction
from mirls_backend.simplify.ir_slice import IrDefinition, Others, Slice
from mirls_backend.simplify.kept import Kept
from mirls_backend.simplify.mentioned import external_symbols, ir_in_pointers, ir_in_values
from mirls_backend.simplify.needs import Needs
from mirls_grammar.ir.module import IrModule
from mirls_grammar.ir.outline import Entity, entities_of, ir_content
from mirls_grammar.ir.words import (
    BLOCK_ADDRESS,
    NAME,
    STRING,
    quoted,
    symbol_of,
    symbols_in,
    without_comments,
)

_ONLY_INFORMS = ("!llvm.ident", "!llvm.commandline")
_LOOKED_UP_BY_NAME = re.compile(r"@llvm\.(?!used|compiler\.used|global[._]).*|@__\w+")
"""Variables that a backend may ask the module for, such as the stack protector's guard."""
_IS_LOCAL = re.compile(r"define\s++(?:private|internal)\b")
_LINKAGE = re.compile(
    r"define\s++(?:(private|internal)\s++(?:dso_local\s++)?|(?:available_externally|linkonce|weak)(?:_odr)?\s++)?"
)
_ONLY_IN_DEFINITIONS = re.compile(
    rf"(?s)([@%]{NAME}|{STRING})|\s++(?:comdat\b(?:\([^()]*+\))?|(?:prefix\b|prologue\b|personality\b|!).*)"
)
_ALIAS = re.compile(rf'@{NAME}\s*+=[^"{{\[]*?\s(?:alias|ifunc)\s')
_LEFT_BY_COMMENTS = re.compile(rf"({STRING})|(?<!\s)\s*(?=\n)")
_IS_PLAIN = re.compile(rf"target .*|define void @{NAME}\(\) \{{ (?:ret void|unreachable) \}}")


class KeptIr:
    def __init__(self, module: IrModule, chosen: list[Function], needs: Needs, *, keeps_others: bool) -> None:
        """The others are the functions that have no machine code yet."""
        content = dedent(ir_content(module.text).of(module.text).replace("\r\n", "\n"))
        self._code = code = without_comments(content)
        self._entities = list(entities_of(code))
        self._by_symbol = {entity.symbol: entity for entity in self._entities}
        self._needs = needs
        self._keeps_debug = Needs.IR in needs or ir_debug.decides_the_code(code)
        self._types = {entity.symbol for entity in self._entities if entity.kind == "type"}
        self._locations = {
            e.symbol for e in self._entities if e.kind == "metadata" and "!DILocation(" in e.span.of(code)
        }
        self._chosen = {_global(function.name): function for function in chosen}
        self._defined = {
            e.symbol for e in self._entities if e.body and (keeps_others or e.symbol in self._chosen)
        }
        texts = (code, *(ir for function in chosen for ir in _ir_in(function)))
        self._addressed = {symbol_of(f"@{name}") for ir in texts for name, _ in BLOCK_ADDRESS.findall(ir)}
        self._watched = {
            symbol
            for symbol in self._defined
            if symbol in self._addressed or _IS_LOCAL.match(code, self._by_symbol[symbol].span.start)
        }
        self._slices = {symbol: self._slice(symbol) for symbol in self._defined}

    def kept_by(self, function: Function) -> Kept:
        own = self._slices.get(_global(function.name), Slice(""))
        return Kept(True, own.has_blocks, self._keeps_debug, own.numbers)

    def text(self, functions: Collection[SimplifiedFunction]) -> str:
        """Empty if the functions can do without any."""
        named = [symbol for function in functions for symbol in _named_by(function)]
        wanted = [entity for entity in self._entities if self._is_needed(entity)]
        wanted += (self._by_symbol[symbol] for symbol in named if symbol in self._by_symbol)
        texts: dict[Entity, str] = {}
        while wanted:
            if (entity := wanted.pop()) not in texts:
                texts[entity] = text = self._text_of(entity)
                symbols = (*symbols_in(text), *[f"${entity.symbol[1:]}"] * ("comdat" in text))
                wanted += (self._by_symbol[symbol] for symbol in symbols if symbol in self._by_symbol)
        lines = [texts[entity] for entity in self._entities if entity in texts]
        lines += self._compile_unit()
        is_named = any(symbol.startswith("@") for symbol in named) or any(map(_names_ir_local, functions))
        has_only_chosen = self._defined <= self._chosen.keys()
        is_wanted = is_named or self._needs & ~Needs.REGISTERS
        is_idle = has_only_chosen and not is_wanted and all(map(_IS_PLAIN.fullmatch, lines))
        return "" if is_idle else _LEFT_BY_COMMENTS.sub(r"\1", "\n".join(lines))

    def _slice(self, symbol: str) -> Slice:
        entity, function = self._by_symbol[symbol], self._chosen.get(symbol)
        if self._keeps_debug:
            return Slice(entity.span.of(self._code))
        definition = IrDefinition(self._code, entity)
        # Until its instructions are selected, a function's IR is its code.
        is_selected = function and function.blocks and not function.says("failedISel")
        if (
            not (function and is_selected)
            or symbol in self._addressed
            or not definition.can_be_cut(self._types)
        ):
            return definition.whole()
        needs_blocks = Needs.BLOCKS in self._needs or (function.is_ssa and len(function.blocks) > 1)
        return definition.cut(
            _values_named_by(function), Others(self._defined, self._watched), needs_blocks=needs_blocks
        )

    def _is_needed(self, entity: Entity) -> bool:
        if Needs.IR in self._needs:
            return True
        if entity.kind == "named-metadata":
            is_debug = entity.symbol in ir_debug.DEBUG_LISTS
            return self._keeps_debug if is_debug else entity.symbol not in _ONLY_INFORMS
        if entity.kind == "variable":
            takes_address = self._watched and not self._watched.isdisjoint(
                symbols_in(entity.span.of(self._code))
            )
            return bool(takes_address or _LOOKED_UP_BY_NAME.fullmatch(entity.symbol))
        return entity.kind in ("target", "module") or entity.symbol in self._defined

    def _text_of(self, entity: Entity) -> str:
        text = entity.span.of(self._code)
        if entity.body:
            if entity.symbol in self._defined or entity.symbol in self._addressed:
                return (self._slices.get(entity.symbol) or self._slice(entity.symbol)).text
            return declaration_of(self._code[entity.span.start : entity.body.start - 1])
        if entity.kind == "variable" and _ALIAS.match(text) and self._points_at_declaration(entity, set()):
            return f"declare dso_local void {entity.symbol_span.of(self._code)}()"
        if entity.kind == "declare" and entity.symbol.startswith("@llvm.") and Needs.IR not in self._needs:
            # LLVM knows an intrinsic's attributes.
            text = re.sub(r" #\d+", "", text)
        if self._keeps_debug:
            return text
        if entity.kind == "metadata":
            return ir_debug.without_locations(text, self._locations)
        return ir_debug.without_debug_attachments(text)

    def _points_at_declaration(self, alias: Entity, seen: set[Entity]) -> bool:
        """An alias needs a definition."""
        seen.add(alias)
        for symbol in symbols_in(alias.span.of(self._code)):
            other = self._by_symbol.get(symbol, alias)
            if other.body and symbol not in self._defined:
                return True
            is_alias = other not in seen and _ALIAS.match(self._code, *other.span)
            if is_alias and self._points_at_declaration(other, seen):
                return True
        return False

    def _compile_unit(self) -> list[str]:
        units = self._by_symbol.get("!llvm.dbg.cu")
        if units is None or self._keeps_debug:
            return []
        attributes = (function.ir.attributes for function in self._chosen.values() if function.ir)
        if all("nounwind" not in each or "uwtable" in each for each in attributes):
            return []
        listed = (self._by_symbol.get(symbol) for symbol in symbols_in(units.span.of(self._code)))
        emitting = (
            unit
            for unit in listed
            if unit and re.search(r"emissionKind:\s*+(?!NoDebug|0)", unit.span.of(self._code))
        )
        return [ir_debug.empty_compile_unit(unit.symbol) for unit in emitting][:1]


def _global(name: str) -> str:
    return symbol_of(f"@{quoted(name)}")


def _values_named_by(function: Function) -> Iterator[str]:
    for instruction in function.instructions():
        for kind, text, _ in instruction.operation.references:
            if kind == "IR_VALUE":
                yield symbol_of(f"%{text.removeprefix('%ir.')}")
    for slot in function.frame.objects.values():
        if slot.name:
            yield symbol_of(f"%{quoted(slot.name)}")


def _ir_in(function: Function) -> list[str]:
    return [*ir_in_values(function), *ir_in_pointers(function)]


def _named_by(simplified: SimplifiedFunction) -> Iterator[str]:
    """An external symbol is the global of that name, if there is one."""
    source = simplified.source
    for symbol, _, name_span, access in simplified.mentions:
        if symbol.kind == "@" and access != "declaration":
            yield symbol_of(f"@{name_span.of(source.text)}")
        elif symbol.kind == "!":
            yield str(symbol)
    yield from (symbol_of(f"@{name}") for name in external_symbols(source.function))
    yield from (symbol for ir in _ir_in(source.function) for symbol in symbols_in(ir))


def _names_ir_local(simplified: SimplifiedFunction) -> bool:
    return any(mention.symbol.kind == "%ir" for mention in simplified.mentions)


def declaration_of(header: str) -> str:
    """`header` is a definition up to its body."""
    header = _LINKAGE.sub(lambda found: "declare dso_local " if found[1] else "declare ", header, count=1)
    return _ONLY_IN_DEFINITIONS.sub(lambda found: found[1] or "", header).rstrip()
