"""Upgrades the FileCheck lines. They spell what a pass makes, which the input need not hold."""

from functools import cache, cached_property, partial

from mirls_backend.facets.history import History
from mirls_backend.following.instructions import operands_inserted
from mirls_backend.following.names import variable_stem
from mirls_backend.following.result import Following
from mirls_backend.following.spelt import Spelt, spelt
from mirls_backend.model import Function, Target
from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.keys import FUNCTION
from mirls_backend.rewrites.migration import successors
from mirls_backend.rewrites.migration.classes import is_same_to, register_in_new_class
from mirls_backend.rewrites.migration.forms import Form, TiedInput, form_change, older_forms
from mirls_backend.rewrites.migration.names import successor_of
from mirls_backend.rewrites.migration.numbers import FLAG_WORD, Numbers
from mirls_backend.rewrites.migration.releases import Lineage, lineage_of
from mirls_backend.rewrites.migration.reshaping import reshaping_edits
from mirls_backend.rewrites.migration.successors import NameKind
from mirls_backend.source.file_check import HOLE, Check, Output, TestedFile, checks_in
from mirls_backend.source.text_edits import TextEdit
from mirls_backend.tables import Opcode, TableSet
from mirls_backend.tables.versions import ASM_FLAGS_ARE_WORDS_SINCE, SAVE_POINTS_ARE_LISTS_SINCE
from mirls_grammar.text import Span, line_around

_WHOLE = r"(?![\w\ue000])"
_NAMES = {
    successors.OPCODE: rf"(?<![\w.$%@&!\"'\ue001-])([a-z\d_]*+[A-Z]\w*+){_WHOLE}(?![:.(])",
    successors.REGISTER: rf"\$(\w++){_WHOLE}",
    successors.CLASS: rf"(?:(?:{HOLE}|%[\w-]++)(?:\.\w++)?:|\bclass: *+)([a-z]\w*+){_WHOLE}",
    successors.MASK: rf"(?<![\w.$%@&])(csr_\w++){_WHOLE}",
    successors.SUBREGISTER_INDEX: rf"(?:{HOLE}|%\d++|%subreg)\.([a-z]\w*+){_WHOLE}",
    successors.INTRINSIC: r"intrinsic\(@([\w.]++)\)",
}
_SAVE_POINT = r"\b(?:save|restore)Point:(\s*+'(?:%bb\.[^']*+)?')"


def upgraded_checks(file: TestedFile, origin: TableSet | None) -> Following:
    following = Following(file)
    upgrades: dict[Target, _Upgrade] = {}
    renamed: dict[str, str] = {}
    for check in checks_in(file) if file.functions else ():
        placed = file.function_at(check.subject) if check.subject is not None else None
        target = (placed or file.functions[0])[1].function.target
        if check.reads & (Output.MIR | Output.MESSAGES) and not check.heading and target.tables.name:
            upgrade = upgrades.get(target) or upgrades.setdefault(
                target, _Upgrade(target, origin, following, renamed)
            )
            upgrade.names(check)
            upgrade.operands(file.text, check)
            upgrade.classes(check)
            upgrade.flag_words(check)
            upgrade.flags(check, (placed or file.functions[0])[1].function)
            upgrade.keys(file.text, check)
    _rename_variables(file, renamed, following)
    return following


class _Upgrade:
    def __init__(
        self, target: Target, origin: TableSet | None, following: Following, renamed_opcodes: dict[str, str]
    ) -> None:
        self._origin = origin
        self._target = target
        self._tables = tables = target.tables
        self._following = following
        self._renamed_opcodes = renamed_opcodes
        self._fate = cache(self._fate_of)
        self._older_form = cache(self._older_form_of)
        records = FUNCTION, FunctionInfo.of(target).keys
        keys = (key for record in records if record for key in record.keys_in(tables.llvm_version))
        self._keys = {key.renamed_from: key.name for key in keys if key.renamed_from}

    @cached_property
    def _lineage(self) -> Lineage:
        """Few files need it."""
        return lineage_of(self._tables, self._origin)

    def names(self, check: Check) -> None:
        for kind, regex in _NAMES.items():
            for span, name in check.find(regex, 1):
                new = self._fate(kind, name)
                if new is None:
                    self._following.doubt(
                        f"cannot match, as LLVM {self._tables.llvm_version} has no `{name}`", check
                    )
                elif new != name:
                    self._following.replace(span, new)
                    if kind is successors.OPCODE:
                        self._renamed_opcodes[name] = new

    def _fate_of(self, kind: NameKind, name: str) -> str | None:
        """None for a name that is gone, and has no certain successor. Other words stay as they are."""
        if kind.find(self._tables, name):
            return name
        new = successor_of(kind, name, self._lineage, History.of(self._target))
        return new or (None if any(kind.find(each, name) for each in self._lineage.older) else name)

    def _older_form_of(self, name: str) -> tuple[Opcode, Form] | None:
        """The opcode, and the newest one of that name that has fewer or more operands."""
        own = self._tables.opcode(name)
        forms = older_forms(self._lineage, own) if own else ()
        return next(((own, old) for old in forms if own and _counts(old.opcode) != _counts(own)), None)

    def operands(self, text: str, check: Check) -> None:
        instruction = spelt(check.masked, check.start)
        forms = instruction and self._older_form(instruction.opcode.text)
        if not (instruction and forms and instruction.operands):
            return
        own, old = forms[0], forms[1].opcode
        explicit = instruction.explicit
        is_whole = (
            instruction.is_whole
            or len(explicit) < len(instruction.operands)
            or len(instruction.results) == old.num_defs
        )
        if len(own.operands) == len(old.operands):
            self._add_implicit(check, instruction, own, old)
        elif is_whole and len(explicit) == len(old.operands) - old.num_defs:
            edits = self._reshaping(text, instruction, own, forms[1])
            for edit in edits:
                self._following.replace(*edit)
            if not edits:
                self._following.doubt(f"must have the new operands of `{own.name}`", check)

    def _reshaping(self, text: str, instruction: Spelt, own: Opcode, old: Form) -> list[TextEdit]:
        change = form_change(old, Form(self._tables, own), History.of(self._target))
        # Only after allocation is it known what a pass puts in a tied input.
        if not change or (
            any(isinstance(each, TiedInput) for each in change.sources)
            and any(result.is_virtual for result in instruction.results)
        ):
            return []
        return reshaping_edits(instruction, change, own.num_defs, text)

    def classes(self, check: Check) -> None:
        instruction = spelt(check.masked, check.start) if "$" in check.pattern else None
        own = instruction and self._tables.opcode(instruction.opcode.text)
        if not (instruction and own) or len(instruction.results) + len(instruction.explicit) != len(
            own.operands
        ):
            return
        for index, part in enumerate((*instruction.results, *instruction.explicit)):
            register = self._tables.register(part.register[1:]) if part.register.startswith("$") else None
            wanted = own.operands[index].register_class
            if register and wanted and not wanted.contains(register):
                new = register_in_new_class(register, own, index, self._lineage)
                if new and is_same_to(own, register, new):
                    self._following.replace(part.register_span, f"${new.name}")

    def _add_implicit(self, check: Check, instruction: Spelt, own: Opcode, old: Opcode) -> None:
        """A pattern that ends before a definition matches as it is, and a pass may yet call that `dead`."""
        spelt_names = [
            part.register[1:] if part.text.startswith("implicit") else "" for part in instruction.operands
        ]
        explicit = len(own.operands) - own.num_defs
        if len(spelt_names) < explicit or any(spelt_names[:explicit]):
            return
        place = explicit
        additions: dict[int, list[str]] = {}
        for flag, registers in ("implicit-def", own.implicit_defs), ("implicit", own.implicit_uses):
            known = {
                each.name for each in (old.implicit_defs if flag == "implicit-def" else old.implicit_uses)
            }
            for register in registers:
                if spelt_names[place : place + 1] == [register.name]:
                    place += 1
                elif register.name in known or register.name in spelt_names[place:]:
                    return
                else:
                    additions.setdefault(place, []).append(f"{flag} ${register.name}")
        for place, operands in additions.items():
            is_needed = place < len(spelt_names) or instruction.is_whole or check.pattern.endswith("{{$}}")
            if is_needed or not operands[0].startswith("implicit-def"):
                self._following.replace(*operands_inserted(check, instruction, place, operands))

    def flag_words(self, check: Check) -> None:
        if "INLINEASM" not in check.pattern:
            return
        if self._tables.llvm_version >= ASM_FLAGS_ARE_WORDS_SINCE:
            for span, word in check.find(r"(?<=, )(?:\d++|\ue000\ue001*+) /\* [^*]+ \*/"):
                self._following.replace(span, check.written(span)[word.index("/*") + 3 : -3])
            return
        successor = partial(successor_of, lineage=self._lineage, history=History.of(self._target))
        numbers = Numbers(self._lineage, successor, list)
        for flag in FLAG_WORD.finditer(check.masked):
            if new := numbers.by_comment(flag):
                self._following.replace(Span(*flag.span()).shifted(check.start), new)

    def flags(self, check: Check, function: Function) -> None:
        """Once an opcode may raise floating-point exceptions, the selector marks each use that does not."""
        if not any("instruction-select" in command.passes for command in function.surroundings.commands):
            return
        instruction = spelt(check.masked, check.start)
        forms = instruction and self._older_form(instruction.opcode.text)
        if not (instruction and forms and instruction.results) or "nofpexcept" in check.pattern:
            return
        own, old = forms[0], forms[1].opcode
        is_selected = not any(own.name in block.opcode_names for block in function.blocks)
        if is_selected and own.may_raise_fp_exception and not old.may_raise_fp_exception:
            self._following.replace(instruction.opcode.span, f"nofpexcept {own.name}")

    def keys(self, text: str, check: Check) -> None:
        for span, key in check.find(r"^([\w-]++):", 1):
            self._following.replace(span, self._keys.get(key, key))
        if self._tables.llvm_version < SAVE_POINTS_ARE_LISTS_SINCE or "Point:" not in check.pattern:
            return
        for span, _ in check.find(_SAVE_POINT, 1):
            value = check.written(span).strip()
            if value == "''":
                # llc no longer prints an empty one.
                self._following.remove(check)
            elif check.head and check.kind in ("", "NEXT"):
                line = line_around(text, check.start)
                lead = text[line.start : check.head.end - 1].removesuffix("-NEXT")
                end = "\r\n" if line.of(text).endswith("\r\n") else "\n"
                entry = f"  - point: {value}", "    registers: []"
                self._following.replace(span, "".join(f"{end}{lead}-NEXT: {each}" for each in entry))
            else:
                self._following.doubt("must spell a save point as a list", check)


def _counts(opcode: Opcode) -> tuple[int, int, int]:
    return len(opcode.operands), len(opcode.implicit_defs), len(opcode.implicit_uses)


def _rename_variables(file: TestedFile, opcodes: dict[str, str], following: Following) -> None:
    stems = {variable_stem(old): variable_stem(new) for old, new in opcodes.items()}
    holes = (hole for check in checks_in(file) for hole in check.holes.values()) if stems else ()
    variables = [variable for hole in holes for variable in hole.variables]
    taken = {variable.name for variable in variables}
    for name, span, *_ in variables:
        stem = name.rstrip("0123456789")
        if stem in stems and (new := stems[stem] + name[len(stem) :]) not in taken:
            following.replace(span, new)
