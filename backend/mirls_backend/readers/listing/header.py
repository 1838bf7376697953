"""A function's header, from what its listing says before the blocks and what the instructions show."""

import json
import re

from mirls_backend.facets.listings import Listings
from mirls_backend.model import Target
from mirls_backend.readers.listing.body import OPCODE, BodyWriter
from mirls_backend.readers.listing.constants import typed
from mirls_backend.readers.listing.offsets import MappedText
from mirls_backend.tables.versions import SAVE_POINTS_ARE_LISTS_SINCE
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.listing.parts import Listing, Slot
from mirls_grammar.named_tuple import NamedTuple

_PROPERTIES = {
    "Legalized": "legalized",
    "RegBankSelected": "regBankSelected",
    "Selected": "selected",
    "FailedISel": "failedISel",
    "TracksLiveness": "tracksRegLiveness",
    "FailsVerification": "failsVerification",
    "TracksDebugUserValues": "tracksDebugUserValues",
}
_COMPUTED_PROPERTIES = {"IsSSA": "isSSA", "NoPHIs": "noPhis", "NoVRegs": "noVRegs"}
_COMPUTED_HAVE_KEYS_SINCE = 20
_STACK_IDS = {
    1: "sgpr-spill",
    2: "scalable-vector",
    3: "wasm-local",
    4: "scalable-predicate-vector",
    255: "noalloc",
}
_CLASS = lazy_pattern(r"%(\d{1,7})(?:\.\w+)?:(\w+)")
_MOST_UNUSED = 20_000


class History(NamedTuple):
    """What the rest of the log says of a dump."""

    spill_slots: frozenset[int] = frozenset()
    has_frame: bool | None = None
    """Whether the prologue has been inserted; None if the log does not tell."""


def yaml_text(text: str) -> str:
    if re.search(r"[\0-\x1f]", text):
        # A name that must not be mangled starts with U+0001.
        return json.dumps(text, ensure_ascii=False)
    return text if re.fullmatch(r"[A-Za-z_][\w.$]*", text, re.ASCII) else "'" + text.replace("'", "''") + "'"


class HeaderWriter:
    def __init__(self, listing: Listing, target: Target, history: History, body: BodyWriter) -> None:
        self.out = MappedText()
        self._listing, self._tables, self._history = listing, target.tables, history
        self._facts = Listings.of(target)
        self._body, self._mentions, self._made_up = body.out.text, body.mentions, body.made_up
        self._classes = dict(_CLASS.findall("\n".join(line.text for line in listing.body())))
        self._has_frame = not self._classes if history.has_frame is None else history.has_frame

    def write(self, *, is_tidy: bool) -> None:
        self._write_properties()
        if is_tidy:
            self._write_registers()
        self._write_live_ins()
        self._write_mapping("frameInfo", self._frame_info(is_tidy=is_tidy))
        self._write_slots()
        self._write_constants()
        guessed = self._facts.likely_info(self._body) if is_tidy else {}
        self._write_mapping("machineFunctionInfo", self._facts.certain_info(self._body) | guessed)
        self._write_jump_tables()

    def _write_mapping(self, key: str, values: dict[str, str]) -> None:
        if values:
            self.out.add(f"{key}:\n" + "".join(f"  {name}: {value}\n" for name, value in values.items()))

    def _write_properties(self) -> None:
        heading, properties = self._listing.heading, self._listing.properties
        for name, key in _PROPERTIES.items():
            if name in properties:
                self.out.add_line("", f"{key}: true", heading)
        if heading is None and "liveins:" in self._body:
            self.out.add("tracksRegLiveness: true\n")
        if heading and self._tables.llvm_version >= _COMPUTED_HAVE_KEYS_SINCE:
            for name, key in _COMPUTED_PROPERTIES.items():
                self.out.add_line("", f"{key}: {str(name in properties).lower()}", heading)
        if "DBG_INSTR_REF" in self._body:
            self.out.add("debugInstrRef: true\n")
        if "ehfunclet-entry" in self._body:
            self.out.add("hasEHFunclets: true\n")
        if re.search(r"\bSEH_[A-Z]", self._body):
            self.out.add("hasWinCFI: true\n")

    def _write_registers(self) -> None:
        """llc numbers registers as it meets them, so the unused ones are listed too."""
        classes = {int(number): name for number, name in self._classes.items()}
        if classes:
            spare = next(iter(classes.values()))
            has_few_gaps = max(classes) - len(classes) < _MOST_UNUSED
            self.out.add("registers:\n")
            for number in range(max(classes) + 1) if has_few_gaps else sorted(classes):
                self.out.add(f"  - {{ id: {number}, class: {classes.get(number, spare)} }}\n")

    def _write_live_ins(self) -> None:
        line = self._listing.live_ins
        found = list(re.finditer(r"(\$\w+)(?: in %(\w+))?", line.text)) if line else []
        self.out.add("liveins:\n" * bool(found))
        for each in found:
            assert line
            self.out.add("  - { reg: '")
            self.out.add(each[1], line.start + each.start(), line.start + each.end(1))
            if each[2] in self._classes:
                self.out.add("', virtual-reg: '")
                self.out.add(f"%{each[2]}", line.start + each.start(2) - 1, line.start + each.end())
            self.out.add("' }\n")

    def _frame_info(self, *, is_tidy: bool) -> dict[str, str]:
        tables, slots = self._tables, self._listing.slots
        names = {found[1] for line in self._listing.body() if (found := OPCODE.match(line.text))}
        calls = [opcode for opcode in map(tables.opcode, names) if opcode and opcode.is_call]
        has_calls = any(not call.is_return for call in calls)
        info = {}
        if self._has_frame and (size := self._stack_size()):
            info["stackSize"] = str(size)
        if alignment := max((slot.alignment for slot in slots if slot.number >= 0), default=0):
            info["maxAlignment"] = str(alignment)
        if has_calls or tables.call_frame_destroy in names:
            info["adjustsStack"] = "true"
        if has_calls:
            info["hasCalls"] = "true"
        if is_tidy and self._facts.needs_call_frame_size(self._body):
            sizes = re.findall(rf"\b{tables.call_frame_setup} (\d{{1,9}})", self._body)
            info["maxCallFrameSize"] = str(max(map(int, sizes), default=0))
        if any(call.is_return for call in calls):
            info["hasTailCall"] = "true"
        if self._has_frame:
            info["isCalleeSavedInfoValid"] = "true"
        if tables.llvm_version >= SAVE_POINTS_ARE_LISTS_SINCE:
            for kind, blocks in self._listing.points.items():
                info[f"{kind}Point"] = "[ " + ", ".join(f"{{ point: '{block}' }}" for block in blocks) + " ]"
        return info

    def _stack_size(self) -> int:
        """As far as the slots and the unwinding directives reach."""
        reach = [-(slot.location or 0) for slot in self._listing.slots if not slot.stack_id]
        unwound = re.findall(r"def_cfa_offset (\d{1,12})", self._body)
        return max([0, *reach, *(int(each) + self._facts.local_area_offset() for each in unwound)])

    def _write_slots(self) -> None:
        slots, names = self._listing.slots, self._listing.slot_names()
        # Memory operands and debug values may outlive a slot.
        lasting = {
            name
            for line in self._body.split("\n")
            if "stack." in line
            for name in re.findall(
                r"%[a-z-]*stack\.\d+", line if "DBG_" in line else line.partition(" :: ")[2]
            )
        }
        saved = self._saved_registers(names) if self._has_frame else {}
        for key, prefix in (("fixedStack", "%fixed"), ("stack", "%stack")):
            own = [s for s in slots if names[s].startswith(prefix) and (s.alignment or names[s] in lasting)]
            self.out.add(f"{key}:\n" * bool(own))
            for slot in own:
                self.out.add_line("  ", self._entry(slot, names[slot], saved.get(names[slot])), slot.line)
        if self._listing.heading is None:
            self._write_unlisted_slots()

    def _write_unlisted_slots(self) -> None:
        for key, prefix in (("fixedStack", "%fixed-stack"), ("stack", "%stack")):
            numbers = sorted({int(each) for each in re.findall(rf"{prefix}\.(\d{{1,9}})", self._body)})
            self.out.add(f"{key}:\n" * bool(numbers))
            for number in numbers:
                self.out.add(f"  - {{ id: {number}, {self._name_of(f'{prefix}.{number}')}size: 0 }}\n")
                self._made_up["the listing has no frame objects, so slots have no sizes"] = None

    def _name_of(self, slot: str) -> str:
        name = self._mentions.allocas.get(slot)
        return f"name: {yaml_text(name)}, " if name else ""

    def _entry(self, slot: Slot, name: str, saved: str | None) -> str:
        fields = f"id: {name.partition('.')[2]}, {self._name_of(name)}"
        is_variable = slot.number >= 0 and slot.alignment and not slot.size
        if is_variable:
            fields += "type: variable-sized, "
        elif saved or slot.number in self._history.spill_slots:
            fields += "type: spill-slot, "
        if slot.location is not None:
            fields += f"offset: {slot.location + self._facts.local_area_offset()}, "
        fields += f"size: {slot.size}, " * (not is_variable) + f"alignment: {slot.alignment or 1}"
        if slot.stack_id in _STACK_IDS:
            fields += f", stack-id: {_STACK_IDS[slot.stack_id]}"
        return f"- {{ {fields}{f', callee-saved-register: {yaml_text(saved)}' if saved else ''} }}"

    def _saved_registers(self, names: dict[Slot, str]) -> dict[str, str]:
        """By slot, from the prologue's stores and its unwinding directives."""
        tables, saved = self._tables, {}
        usual = {f"${register.name}": register for register in tables.callee_saved}
        for operands, memory in re.findall(r"frame-setup \w+ ([^\n]*?) :: ([^\n]*)", self._body):
            registers = [each for each in re.findall(r"killed (\$\w+)", operands) if each in usual]
            slots = re.findall(r"into (%[a-z-]*stack\.\d+)", memory)
            if len(registers) == len(slots) == 1:
                saved[slots[0]] = registers[0]
        shift = self._facts.local_area_offset()
        places = {slot.location + shift: slot for slot in names if slot.location is not None and slot.size}
        for written, offset in re.findall(r"CFI_INSTRUCTION offset \$(\w+), (-?\d{1,12})", self._body):
            part, slot = tables.register(written), places.get(int(offset))
            whole = next((n for n, each in usual.items() if part and each.with_subregisters & part.bit), None)
            if whole and slot and whole not in saved.values() and names[slot] not in self._mentions.allocas:
                saved.setdefault(names[slot], whole)
        return saved

    def _write_constants(self) -> None:
        loads = re.findall(r"%const\.(\d+)[^\n]*\([sif](\d{1,5})\) from constant-pool", self._body)
        sizes = {int(number): int(bits) // 8 for number, bits in loads}
        listed = {each.number: each for each in self._listing.constants}
        unlisted = [] if self._listing.heading else re.findall(r"%const\.(\d{1,9})", self._body)
        numbers = sorted({*listed, *map(int, unlisted)})
        self.out.add("constants:\n" * bool(numbers))
        for number in numbers:
            each = listed.get(number)
            value = each and typed(each.value, sizes.get(number) or each.alignment)
            self._mentions.add_globals(value or "")
            note = "the types of constants are guessed" if value else f"`%const.{number}` is replaced by 0"
            self._made_up[note] = None
            fields = f"value: {yaml_text(value or 'i32 0')}, alignment: {each.alignment if each else 4}"
            self.out.add(f"  - {{ id: {number}, {fields} }}\n")

    def _write_jump_tables(self) -> None:
        lines = self._listing.jump_tables
        unlisted = set() if self._listing.heading else set(re.findall(r"%jump-table\.(\d+)", self._body))
        if lines or unlisted:
            self._made_up["jump tables are taken to hold the addresses of blocks"] = None
            self.out.add("jumpTable:\n  kind: block-address\n  entries:\n")
        for number in sorted(unlisted):
            self.out.add(f"    - {{ id: {number}, blocks: [] }}\n")
        for line in lines:
            self.out.add(f"    - id: {line.text.partition(':')[0].partition('.')[2]}\n      blocks: [")
            for place, block in enumerate(re.finditer(r"%bb\.-?\d+", line.text)):
                self.out.add(", '" if place else " '")
                self.out.add(block[0], line.start + block.start(), line.start + block.end())
                self.out.add("'")
            self.out.add(" ]\n")
