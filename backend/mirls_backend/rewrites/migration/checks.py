"""Upgrades the FileCheck lines. They spell what a pass makes, which the input need not hold."""

from collections.abc import Iterator
from functools import cache

from mirls_backend.facets.history import History
from mirls_backend.following.instructions import operands_inserted
from mirls_backend.following.names import variable_stem
from mirls_backend.following.result import Following
from mirls_backend.following.spelt import Spelt, spelt
from mirls_backend.model import Function, Target
from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.keys import FUNCTION
from mirls_backend.rewrites.migration import successors
from mirls_backend.rewrites.migration.instructions import new_tied_input
from mirls_backend.rewrites.migration.names import successor_of
from mirls_backend.rewrites.migration.releases import other_releases
from mirls_backend.rewrites.migration.successors import NameKind
from mirls_backend.source.file_check import HOLE, Check, Output, TestedFile, checks_in
from mirls_backend.tables import Opcode, Subtarget
from mirls_backend.tables.versions import SAVE_POINTS_ARE_LISTS_SINCE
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


def upgraded_checks(file: TestedFile) -> Following:
    following = Following(file)
    upgrades: dict[Target, _Upgrade] = {}
    renamed: dict[str, str] = {}
    for check in checks_in(file) if file.functions else ():
        placed = file.function_at(check.subject) if check.subject is not None else None
        target = (placed or file.functions[0])[1].function.target
        if check.reads & (Output.MIR | Output.MESSAGES) and not check.heading and target.tables.name:
            upgrade = upgrades.get(target) or upgrades.setdefault(
                target, _Upgrade(target, following, renamed)
            )
            upgrade.names(check)
            upgrade.operands(check)
            upgrade.flags(check, (placed or file.functions[0])[1].function)
            upgrade.keys(file.text, check)
    _rename_variables(file, renamed, following)
    return following


class _Upgrade:
    def __init__(self, target: Target, following: Following, renamed_opcodes: dict[str, str]) -> None:
        self._target = target
        self._tables = tables = target.tables
        self._following = following
        self._renamed_opcodes = renamed_opcodes
        self._fate = cache(self._fate_of)
        self._older_form = cache(self._older_form_of)
        records = FUNCTION, FunctionInfo.of(target).keys
        keys = (key for record in records if record for key in record.keys_in(tables.llvm_version))
        self._keys = {key.renamed_from: key.name for key in keys if key.renamed_from}

    def _older(self) -> Iterator[Subtarget]:
        """The newest first. Few files need them."""
        return (
            each
            for each in other_releases(self._tables)[::-1]
            if each.llvm_version < self._tables.llvm_version
        )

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
        new = successor_of(kind, name, self._tables, History.of(self._target))
        return new or (None if any(kind.find(each, name) for each in self._older()) else name)

    def _older_form_of(self, name: str) -> tuple[Opcode, Opcode] | None:
        """The opcode, and the newest one of that name that has fewer or more operands."""
        own = self._tables.opcode(name)
        forms = (each.opcode(name) for each in self._older()) if own else ()
        return next(((own, old) for old in forms if own and old and _counts(old) != _counts(own)), None)

    def operands(self, check: Check) -> None:
        instruction = spelt(check.masked, check.start)
        forms = instruction and self._older_form(instruction.opcode.text)
        if not (instruction and forms and instruction.operands):
            return
        own, old = forms
        explicit = instruction.explicit
        is_whole = (
            instruction.is_whole
            or len(explicit) < len(instruction.operands)
            or len(instruction.results) == old.num_defs
        )
        if len(own.operands) == len(old.operands):
            self._add_implicit(check, instruction, own, old)
        elif is_whole and len(explicit) == len(old.operands) - old.num_defs:
            if own.name == "SUBREG_TO_REG":
                self._following.replace(Span(explicit[0].span.start, explicit[1].span.start), "")
            elif not self._add_tied_input(check, instruction, own, old):
                self._following.doubt(f"must have the new operands of `{own.name}`", check)

    def _add_tied_input(self, check: Check, instruction: Spelt, own: Opcode, old: Opcode) -> bool:
        """Only after allocation is it known what a pass puts there."""
        index, result_index = new_tied_input(own, old) or (0, len(instruction.results))
        results = instruction.results[result_index : result_index + 1]
        if not results or results[0].is_virtual:
            return False
        operand = f"undef {results[0].register}"
        self._following.replace(*operands_inserted(check, instruction, index - own.num_defs, [operand]))
        return True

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

    def flags(self, check: Check, function: Function) -> None:
        """Once an opcode may raise floating-point exceptions, the selector marks each use that does not."""
        if not any("instruction-select" in command.passes for command in function.surroundings.commands):
            return
        instruction = spelt(check.masked, check.start)
        forms = instruction and self._older_form(instruction.opcode.text)
        if not (instruction and forms and instruction.results) or "nofpexcept" in check.pattern:
            return
        own, old = forms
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
