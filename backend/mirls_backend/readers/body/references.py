"""Checks that the blocks, slots and IR names which a body mentions exist."""

from collections.abc import Iterable, Mapping, Sequence, Set

from mirls_backend.model import Block, Damage, Header, Reference, Surroundings
from mirls_backend.model.damage import broken_instruction
from mirls_backend.model.findings import Report
from mirls_backend.model.place import Place, at_reference, at_word
from mirls_backend.model.rule import Rule
from mirls_backend.readers.body.literals import number, numbered_name
from mirls_backend.readers.body.operands import slot_name
from mirls_backend.readers.body.rules import (
    UNDEFINED_BLOCK,
    UNDEFINED_GLOBAL,
    UNDEFINED_IR_NAME,
    UNDEFINED_SLOT,
)
from mirls_grammar.ir.words import unquote
from mirls_grammar.named_tuple import NamedTuple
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


class Scope(NamedTuple):
    """What a name may refer to."""

    surroundings: Surroundings
    header: Header
    blocks_by_number: Mapping[int, Block]
    broken: Damage


class References:
    def __init__(self, scope: Scope, report: Report, found: Set[Reference] = frozenset()) -> None:
        """`found` are known to be defined in such a scope."""
        self.found = set(found)
        self._scope = scope
        self._report = report
        self._module = module = scope.surroundings.module
        self._ir = module.functions.get(scope.surroundings.name) if module else None

    def check_block(self, block: Block, own: Sequence[Reference]) -> bool:
        """Tells whether all are defined. `own` are those of its label and its list of successors."""
        found, are_all_found = self.found, True
        for reference in own:
            if reference not in found and not self._is_found(reference):
                are_all_found = False
                if not self.check_in_body(reference, at_reference(block, reference.text)):
                    self._report.distrust(Damage(successors={block}))
        for instruction in block.instructions:
            for reference in instruction.operation.references:
                if reference not in found and not self._is_found(reference):
                    are_all_found = False
                    if not self.check_in_body(reference, at_word(instruction, reference.text)):
                        self._report.distrust(broken_instruction(instruction))
        return are_all_found

    def _is_found(self, reference: Reference) -> bool:
        if self._is_plainly_defined(reference) or self._problem(reference) is None:
            self.found.add(reference)
            return True
        return False

    def check_in_body(self, reference: Reference, place: Place) -> bool:
        """Reports it if it is undefined, and tells whether the rest of its line can still be checked."""
        problem = None if self._is_plainly_defined(reference) else self._problem(reference)
        if problem is None:
            return True
        rule, message, known, help = problem
        may_be_unread = rule is UNDEFINED_SLOT and (self._scope.broken.header or self._scope.broken.frame)
        if not (may_be_unread or self._is_cut_off(rule)):
            self._report.add_unknown_name(rule, place, message, reference.text, known, help=help)
        return rule in (UNDEFINED_GLOBAL, UNDEFINED_IR_NAME)

    def check_at(self, reference: Reference, span: Span) -> bool:
        """For a name in the header. Reports it if it is undefined, and tells whether it is defined."""
        problem = None if reference in self.found else self._problem(reference)
        if problem and self._is_cut_off(problem.rule):
            return False
        if problem and not (problem.rule is UNDEFINED_SLOT and self._scope.broken.header):
            rule, message, known, help = problem
            self._report.add_unknown_name(rule, span, message, reference.text, known, help=help)
        return problem is None

    def _is_cut_off(self, rule: Rule) -> bool:
        return rule is UNDEFINED_BLOCK and self._scope.surroundings.omissions.blocks

    def _is_plainly_defined(self, reference: Reference) -> bool:
        """Most names can be found without reading the IR function's whole body."""
        kind, text, ir = reference.kind, reference.text, self._ir
        if kind == "BLOCK":
            digits = text.removeprefix("%bb.")
            return digits.isdecimal() and number(digits) in self._scope.blocks_by_number
        if ir is None:
            return False
        if kind == "IR_VALUE":
            return ir.has_plain_address(text.removeprefix("%ir."))
        if kind == "LABEL":
            return not (name := numbered_name(text)[1]).isdecimal() and ir.has_plain_label(name)
        return (
            kind == "IR_BLOCK" and not reference.role and ir.has_plain_label(text.removeprefix("%ir-block."))
        )

    def _problem(self, reference: Reference) -> _Problem | None:
        kind, text, role = reference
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
        blocks = self._scope.blocks_by_number
        block = blocks.get(block_number)
        if block is None:
            known = (f"%bb.{b.number}" + (f".{b.name}" if name and b.name else "") for b in blocks.values())
            return _Problem(UNDEFINED_BLOCK, f"there is no block `bb.{block_number}`", known)
        own_name = block.name or unquote(block.attributes.get("ir-block", "").removeprefix("%ir-block."))
        if name and name != own_name and block not in self._scope.broken.labels:
            right = f"{block}.{block.name}".rstrip(".")
            return _Problem(UNDEFINED_BLOCK, f"`{block}` is not named `{name}`", [right], f"write `{right}`")
        return None

    def _slot(self, kind: str, text: str) -> _Problem | None:
        header, key = self._scope.header, slot_name(text)
        entries = {"CONSTANT": header.constants, "JUMP_TABLE_INDEX": header.jump_tables}.get(
            kind, header.frame.objects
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
        own, module, name = self._scope.surroundings, self._module, unquote(text[1:])
        if module is None:
            if name == own.name or name in own.earlier_functions:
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
        module, key = self._module, number(text[1:].strip())
        node = module.metadata.get(key) if module else None
        if node is None and key not in self._scope.header.metadata:
            return (
                None if self._scope.broken.header else _Problem(UNDEFINED_IR_NAME, f"`{text}` is not defined")
            )
        kinds = _SCOPES if role == "DIScope" else (role,)
        if role and (node is None or node.kind not in kinds):
            return _Problem(UNDEFINED_IR_NAME, f"`{text}` is not a `!{role}`")
        return None

    def _ir_local(self, reference: Reference) -> _Problem | None:
        kind, text, role = reference
        written = numbered_name(text)[1] if kind == "LABEL" else text.partition(".")[2]
        what = "value" if kind == "IR_VALUE" else "block"
        module = self._module
        if module is None:
            # llc gives each function a body of one block, named "entry".
            is_entry = unquote(written) == "entry" and kind != "IR_VALUE"
            return (
                None
                if is_entry
                else _Problem(UNDEFINED_IR_NAME, f"there is no IR {what} `{written}`: {_NO_IR}")
            )
        ir = module.functions.get(unquote(role[1:])) if role else self._ir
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
