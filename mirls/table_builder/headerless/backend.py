"""One target's answers to the dumper's commands `target` and `subtargets`."""

import hashlib
import json
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from itertools import islice
from typing import Any

from mirls.table_builder.toolchain import Facts

from .isolation import survivors
from .library import (
    Library,
    allocate,
    bits_at,
    call_for_pair,
    call_method,
    function_at,
    method,
    number,
    numbers_until,
    read,
    read_all,
    text_at,
    word,
    write,
)
from .machine import Machine, bit_vector
from .opcodes import opcode_facts, read_descriptions
from .processors import Processors
from .registers import Registers

_EXCEPTION_MODELS = ("none", "dwarf", "sjlj", "arm", "windows", "wasm", "aix", "zos")
_END_OF_TYPES = 1
_NO_SIZE = 0xFFFF
_LOW_HALF = 0xFFFFFFFF


class Backend:
    def __init__(self, library: Library, triple: str) -> None:
        self._library = library
        self._layout = library.layout
        self._machine = machine = Machine(library, triple)
        self._descriptions = read_descriptions(machine)
        self._registers = Registers(machine)
        self._processors = Processors(machine)
        by_class: dict[tuple[int, bool], list[tuple[int, int]]] = {}
        for description in self._descriptions:
            for position, operand in enumerate(description.operands):
                by_class.setdefault((operand.register_class, operand.varies), []).append(
                    (description.address, position)
                )
        # Subtargets that agree on a few operands of each stated class are taken to agree on all.
        self._examples = [each for alike in by_class.values() for each in alike[:: len(alike) // 8 + 1]]
        self._keys: dict[Hashable, str] = {}
        self._values: Facts = {}  # Those that a child has found and not yet handed back.
        # A target without pointer classes has undefined behaviour when asked for one.
        self._has_pointers = any(found >= 0 for _, found in survivors(self._pointer_class, [machine]))

    def target_facts(self) -> Facts:
        machine, layout = self._machine, self._layout
        facts = opcode_facts(machine, self._descriptions) | self._registers.facts() | self._processors.facts()
        for name, slot, record in (
            ("direct_target_flags", layout.direct_flags_slot, "I4xQ"),
            ("bitmask_target_flags", layout.bitmask_flags_slot, "I4xQ"),
            ("memory_operand_flags", layout.memory_flags_slot, "H6xQ"),
            ("target_indices", layout.target_indices_slot, "i4xQ"),
        ):
            pairs = read_all(record, *call_for_pair(method(machine.instructions, slot), machine.instructions))
            facts[name] = [[text_at(text), value] for value, text in pairs]
        facts["has_machine_function_info"] = call_method(machine.machine, layout.function_info_slot) != 0
        return facts

    def subtarget_facts(self, requests: Sequence[str]) -> Facts:
        facts: Facts = {}
        for place, (answer, keys, values) in survivors(self._sample, requests):
            facts |= {place: answer} | values
            self._keys |= keys
        return facts

    def _sample(self, request: str) -> tuple[Facts, dict[Hashable, str], Facts]:
        """The answer, and the keys and values that are new with it."""
        machine = Machine(self._library, request)
        self._values, known = {}, len(self._keys)
        settings, facets = self._settings(machine), self._facets(machine)
        answer = {
            "cpu": text_at(*read("QQ", machine.subtarget + self._layout.cpu)),
            "features": self._processors.in_order_of_names(
                *read("48s", machine.subtarget + self._layout.feature_bits)
            ),
            "settings": settings,
            "facets": facets,
            "reserved": self._reserved(machine, settings),
        }
        return answer, dict(islice(self._keys.items(), known, None)), self._values

    def _share(self, value: Any) -> str:
        key = hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
        if key not in self._keys:
            self._keys[key] = key
            self._values[key] = value
        return key

    def _share_once(self, cause: Hashable, find: Callable[[], Any]) -> str:
        """For a value that takes long to find, and depends on nothing but `cause`."""
        if cause not in self._keys:
            self._keys[cause] = self._share(find())
        return self._keys[cause]

    def _facets(self, machine: Machine) -> dict[str, str]:
        layout, info = self._layout, machine.registers
        mode = number("I", info + layout.hardware_mode)
        arch = number("I", machine.subtarget + layout.triple + layout.triple_arch)
        examples = tuple(self._operand_classes(machine, self._examples))
        operands = ((d.address, position) for d in self._descriptions for position in range(len(d.operands)))
        largest = (
            self._class_from(info, layout.largest_legal_slot, each.address, machine.function)
            for each in self._registers.classes
        )
        saved = call_method(info, layout.callee_saved_slot, machine.function)
        pointer = self._pointer_class(machine) if self._has_pointers else -1
        return {
            "banks": self._share(self._banks(machine)),
            "callee_saved": self._share(numbers_until(0, "H", saved) if saved else []),
            "class_sizes": self._share_once(("class_sizes", mode), partial(self._class_sizes, machine, mode)),
            "constants": self._share_once("constants", partial(self._constants, machine)),
            "dwarf_numbers": self._share(self._dwarf_numbers(machine)),
            "index_sizes": self._share_once(("index_sizes", mode), partial(self._index_sizes, machine)),
            "largest_legal": self._share(
                [0 if found < 0 else found - own for own, found in enumerate(largest)]
            ),
            "operand_classes": self._share_once(examples, partial(self._operand_classes, machine, operands)),
            "pointer_classes": self._share({"0": pointer} if self._has_pointers else {}),
            "subclass_with": self._share_once(
                ("subclass_with", arch, examples), partial(self._subclass_with, machine)
            ),
        }

    def _class_from(self, owner: int, slot: int, *arguments: int) -> int:
        return self._registers.class_numbers.get(call_method(owner, slot, *arguments), -1)

    def _operand_classes(self, machine: Machine, operands: Iterable[tuple[int, int]]) -> list[int]:
        info, numbers = machine.instructions, self._registers.class_numbers
        ask = function_at(method(info, self._layout.operand_class_slot), 3)
        return [numbers.get(ask(info, *operand), -1) for operand in operands]

    def _pointer_class(self, machine: Machine) -> int:
        return self._class_from(machine.registers, self._layout.pointer_class_slot, 0)

    def _subclass_with(self, machine: Machine) -> list[int]:
        rows = self._registers.classes_by_index(machine, self._layout.subclass_with_slot)
        return [found for own, row in enumerate(rows) for found in (own, *row)]

    def _class_sizes(self, machine: Machine, mode: int) -> list[Any]:
        count = self._registers.lists.class_count
        records = read_all(
            "IIII", word(machine.registers + self._layout.class_sizes) + 16 * count * mode, count
        )
        all_types = word(machine.registers + self._layout.value_types)
        rows = []
        for size, spill_bits, alignment_bits, first_type in records:
            types = numbers_until(_END_OF_TYPES, "H", all_types + 2 * first_type)
            names = " ".join(map(self._type_name, types))
            alignment = 1 << max((alignment_bits // 8).bit_length() - 1, 0)
            rows.append([size, False, spill_bits // 8, alignment, names])
        return rows

    def _type_name(self, simple_type: int) -> str:
        value_type = allocate(16)
        write("H", value_type, simple_type)
        return self._library.call_for_string("EVT::getEVTString(", value_type)

    def _index_sizes(self, machine: Machine) -> list[Any]:
        info, rows = machine.registers, []
        for index in range(1, self._registers.lists.index_count):
            extent = (
                self._library.call(f"TargetRegisterInfo::getSubRegIdx{part}(", info, index)
                for part in ("Size", "Offset")
            )
            lanes = word(word(info + self._layout.index_lane_masks) + 8 * index)
            rows.append([*(min(bits & _LOW_HALF, _NO_SIZE) for bits in extent), lanes])
        return [None, *rows]

    def _banks(self, machine: Machine) -> list[Any]:
        if not (info := call_method(machine.subtarget, self._layout.banks_slot)):
            return []
        banks, count, sizes, mode = read(self._layout.bank_lists, info)
        rows = []
        for bank, size in zip(
            read(f"{count}Q", banks), read(f"{count}I", sizes + 4 * count * mode), strict=True
        ):
            name, covered = read(self._layout.bank_record, bank)
            rows.append(
                [text_at(name).lower(), size, f"{bits_at(covered, self._registers.lists.class_count):x}"]
            )
        return rows

    def _constants(self, machine: Machine) -> list[int]:
        registers = range(1, self._registers.lists.register_count)
        return [n for n in registers if call_method(machine.registers, self._layout.is_constant_slot, n) & 1]

    def _dwarf_numbers(self, machine: Machine) -> dict[str, int]:
        info = machine.registers
        ask = function_at(method(info, self._layout.dwarf_slot), 3)
        registers = range(1, self._registers.lists.register_count)
        return dict(sorted((str(n), dwarf) for n in registers if not (dwarf := ask(info, n, 1)) >> 63))

    def _reserved(self, machine: Machine, settings: Facts) -> dict[str, str]:
        layout, info = self._layout, machine.registers
        framed, result = machine.new_function(frame_pointer=True), allocate(128)

        def reserved() -> int:
            function_at(method(info, layout.reserved_slot), 3)(result, info, framed)
            return bit_vector(result)

        with_frame_pointer = reserved()
        frame_register = call_method(info, layout.frame_register_slot, framed) & _LOW_HALF
        settings["frame_pointer"] = (
            frame_register if frame_register < self._registers.lists.register_count else 0
        )
        frame = machine.frame_of(framed)
        self._library.call("MachineFrameInfo::CreateStackObject(", frame, 1 << 20, 8, 0, 0, 0)
        self._library.call("MachineFrameInfo::CreateVariableSizedObject(", frame, 8, 0)
        write("Q", frame + layout.local_frame_size, 1 << 20)
        write("B", frame + layout.has_calls, 1)
        sets = {
            "reserved": machine.reserved,
            "reserved_with_any_frame": reserved(),
            "reserved_with_frame_pointer": with_frame_pointer,
        }
        return {name: self._share(f"{bits:x}") for name, bits in sets.items()}

    def _settings(self, machine: Machine) -> Facts:
        layout, subtarget = self._layout, machine.subtarget
        setup, destroy = (
            self._descriptions[opcode].name if opcode < len(self._descriptions) else None
            for opcode in read("II", machine.instructions + layout.call_frame_opcodes)
        )
        frame_lowering = call_method(subtarget, layout.frame_lowering_slot)
        return {
            "call_frame_destroy": destroy,
            "call_frame_setup": setup,
            "data_layout": text_at(self._library.call("LLVMGetDataLayoutStr(", machine.module)),
            "exception_model": _EXCEPTION_MODELS[number("I", machine.assembly_info + layout.exception_model)],
            "frame_pointer": 0,
            "requires_structured_cfg": number("B", machine.machine + layout.requires_structured_cfg) & 1 == 1,
            "stack_alignment": 1 << number("B", frame_lowering + layout.stack_alignment),
            "stack_pointer": number("I", call_method(subtarget, layout.lowering_slot) + layout.stack_pointer),
            "supports_global_isel": call_method(subtarget, layout.banks_slot) != 0,
            "tracks_subregister_liveness": call_method(subtarget, layout.subregister_liveness_slot) & 1 == 1,
        }
