"""Checks that the blocks, slots and IR names which a body mentions exist."""

from collections.abc import Iterable
from typing import NamedTuple

from mirls_backend.model import Function, Reference
from mirls_backend.readers.body.literals import number, numbered_name
from mirls_backend.readers.body.operands import slot_name
from mirls_backend.readers.body.rules import (
    UNDEFINED_BLOCK,
    UNDEFINED_GLOBAL,
    UNDEFINED_IR_NAME,
    UNDEFINED_SLOT,
)
from mirls_backend.readers.body.text import rest_of_line
from mirls_backend.source.diagnostics import Report, Rule
from mirls_grammar.body import span_of, tokens_of
from mirls_grammar.ir.words import unquote
from mirls_grammar.text import Span

_HEADER_KEYS = {"STACK_SLOT": "stack", "FIXED_SLOT": "fixedStack", "CONSTANT": "constants"}
_SCOPES = (
    *("DISubprogram", "DILexicalBlock", "DILexicalBlockFile", "DICommonBlock", "DINamespace", "DIModule"),
    *("DICompileUnit", "DIFile", "DIBasicType", "DIFixedPointType", "DIStringType", "DISubrangeType"),
    *("DIDerivedType", "DICompositeType", "DISubroutineType"),
)
_NO_IR = "the file has no IR"


class _Problem(NamedTuple):
    rule: Rule
    message: str
    known: Iterable[str] = ()
    help: str = ""


class References:
    def __init__(self, function: Function, report: Report) -> None:
        self.function = function
        self.report = report
        self._found: set[Reference] = set()
        self._first_tokens: dict[int, dict[str, Span]] = {}
        """Of the last line that had a problem, since a long list may have many."""

    def check_instructions(self) -> None:
        found = self._found
        for block in self.function.blocks:
            for instruction in block.instructions:
                for reference in instruction.operation.references:
                    if reference not in found and not self.check_on_line(reference, instruction.line_start):
                        instruction.is_broken = block.has_broken_instruction = True

    def check_on_line(self, reference: Reference, line_start: int) -> bool:
        """Reports it if it is undefined, and tells whether the rest of its line can still be checked."""
        problem = None if reference in self._found else self._problem(reference)
        if problem is None:
            self._found.add(reference)
            return True
        function = self.function
        is_excused = problem.rule is UNDEFINED_SLOT and (
            function.has_broken_header or function.frame.is_broken
        )
        span = self._span_of(reference.text, line_start)
        if not is_excused:
            rule, message, known, help = problem
            self.report.add_unknown_name(rule, span, message, reference.text, known, help=help)
        return problem.rule in (UNDEFINED_GLOBAL, UNDEFINED_IR_NAME)

    def _span_of(self, text: str, line_start: int) -> Span:
        if line_start not in self._first_tokens:
            tokens = tokens_of(rest_of_line(self.function.text, line_start))
            self._first_tokens = {line_start: {str(token): span_of(token) for token in reversed(tokens)}}
        span = self._first_tokens[line_start].get(text)
        return span.shifted(line_start) if span else self.function.line_span(line_start)

    def check_at(self, reference: Reference, span: Span) -> bool:
        """For a name in the header. Reports it if it is undefined, and tells whether it is defined."""
        problem = self._problem(reference)
        if problem and not (problem.rule is UNDEFINED_SLOT and self.function.has_broken_header):
            rule, message, known, help = problem
            self.report.add_unknown_name(rule, span, message, reference.text, known, help=help)
        return problem is None

    def _problem(self, reference: Reference) -> _Problem | None:
        kind, text, role = reference
        ir = self.function.ir
        if kind == "IR_VALUE" and ir and ir.has_plain_address(text.removeprefix("%ir.")):
            return None
        if kind == "IR_BLOCK" and ir and not role and ir.has_plain_label(text.removeprefix("%ir-block.")):
            return None
        if (
            kind == "LABEL"
            and ir
            and not (name := numbered_name(text)[1]).isdecimal()
            and ir.has_plain_label(name)
        ):
            return None
        if kind == "BLOCK":
            return self._block(text)
        if kind == "GLOBAL":
            return self._global(text, role)
        if kind == "METADATA_ID":
            return self._metadata(text, role)
        if kind in ("IR_VALUE", "IR_BLOCK", "LABEL"):
            return self._ir_local(reference)
        return self._slot(kind, text)

    def _block(self, text: str) -> _Problem | None:
        block_number, name = numbered_name(text)
        blocks = self.function.blocks_by_number
        block = blocks.get(block_number)
        if block is None:
            known = (f"%bb.{b.number}" + (f".{b.name}" if name and b.name else "") for b in blocks.values())
            return _Problem(UNDEFINED_BLOCK, f"there is no block `bb.{block_number}`", known)
        own_name = block.name or unquote(block.attributes.get("ir-block", "").removeprefix("%ir-block."))
        if name and name != own_name and not block.has_broken_label:
            right = f"{block}.{block.name}".rstrip(".")
            return _Problem(UNDEFINED_BLOCK, f"`{block}` is not named `{name}`", [right], f"write `{right}`")
        return None

    def _slot(self, kind: str, text: str) -> _Problem | None:
        function, key = self.function, slot_name(text)
        entries = {"CONSTANT": function.constants, "JUMP_TABLE_INDEX": function.jump_tables}.get(
            kind, function.frame.objects
        )
        assert isinstance(entries, dict)
        slot_number, name = numbered_name(text)
        if key not in entries:
            header_key = _HEADER_KEYS.get(kind, "jumpTable")
            message = f"`{key}` needs an entry with `id: {slot_number}` under `{header_key}:`"
            return _Problem(UNDEFINED_SLOT, message, entries)
        if name and name != entries[key].name:
            right = f"{key}.{entries[key].name}".rstrip(".")
            return _Problem(UNDEFINED_SLOT, f"`{key}` is not named `{name}`", [right], f"write `{right}`")
        return None

    def _global(self, text: str, role: str) -> _Problem | None:
        function, module, name = self.function, self.function.module, unquote(text[1:])
        if module is None:
            if name == function.name or name in function.earlier_functions:
                return None
            return _Problem(
                UNDEFINED_GLOBAL, f"`{text}` is not defined: {_NO_IR}", (), f"`&{text[1:]}` needs none"
            )
        if not (number(name) in module.numbered_globals if text[1].isdigit() else name in module.globals):
            known = (f"@{known}" for known in module.globals)
            return _Problem(UNDEFINED_GLOBAL, f"the IR has no global `{text}`", known)
        if role == "function" and name not in module.functions:
            return _Problem(UNDEFINED_GLOBAL, f"`{text}` is not a function")
        return None

    def _metadata(self, text: str, role: str) -> _Problem | None:
        function, key = self.function, number(text[1:].strip())
        node = function.module.metadata.get(key) if function.module else None
        if node is None and key not in function.metadata:
            return (
                None
                if function.has_broken_header
                else _Problem(UNDEFINED_IR_NAME, f"`{text}` is not defined")
            )
        kinds = _SCOPES if role == "DIScope" else (role,)
        if role and (node is None or node.kind not in kinds):
            return _Problem(UNDEFINED_IR_NAME, f"`{text}` is not a `!{role}`")
        return None

    def _ir_local(self, reference: Reference) -> _Problem | None:
        kind, text, role = reference
        written = numbered_name(text)[1] if kind == "LABEL" else text.partition(".")[2]
        what = "value" if kind == "IR_VALUE" else "block"
        module = self.function.module
        if module is None:
            # llc gives each function a body of one block, named "entry".
            is_entry = unquote(written) == "entry" and kind != "IR_VALUE"
            return (
                None
                if is_entry
                else _Problem(UNDEFINED_IR_NAME, f"there is no IR {what} `{written}`: {_NO_IR}")
            )
        ir = module.functions.get(unquote(role[1:])) if role else self.function.ir
        if ir is None:
            return None
        # The name in a label is never a number.
        item = ir.local(f'"{written}"' if kind == "LABEL" else written)
        if item and kind == "IR_VALUE":
            is_wrong = ir.is_no_pointer(item)
            return _Problem(UNDEFINED_IR_NAME, f"`{text}` is not a pointer in the IR") if is_wrong else None
        if item and item.opcode == "label":
            return None
        prefix = text.removesuffix(written)
        if (
            written.isdecimal()
            and kind != "LABEL"
            and (slot := ir.slot_of(written)) not in (None, number(written))
        ):
            message = f"llc counts the IR's unnamed values afresh, and its `%{written}` is `{prefix}{slot}`"
            return _Problem(UNDEFINED_IR_NAME, message)
        known = (prefix + name for name in (ir.values if what == "value" else ir.blocks))
        return _Problem(UNDEFINED_IR_NAME, f"the IR of `@{ir.name}` has no {what} `{written}`", known)
