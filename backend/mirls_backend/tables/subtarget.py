"""A target as seen from one triple, CPU, feature string and ABI."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from mirls_backend.tables.model import ImmediateRange
from mirls_backend.tables.target import decide

if TYPE_CHECKING:
    from collections.abc import Callable

    from mirls_backend.tables import Register, RegisterBank, RegisterClass
    from mirls_backend.tables.features import FeatureTable
    from mirls_backend.tables.intrinsics import IntrinsicTable
    from mirls_backend.tables.model import Intrinsic, SubregisterIndex
    from mirls_backend.tables.opcode import Opcode
    from mirls_backend.tables.registers import RegisterMask
    from mirls_backend.tables.target import TargetTables
    from mirls_backend.tables.triples import Triple


class Subtarget:
    """Lookups take the spelling that MIR uses and give None for a name that the target lacks."""

    def __init__(
        self,
        llvm_version: int,
        target: TargetTables,
        intrinsics: IntrinsicTable,
        feature_table: FeatureTable,
        triple: Triple,
        cpu: str,
        features: str,
        abi: str,
    ) -> None:
        self.name = target.name
        self.description: object = None  # What the user has written about the target, if anything.
        self.llvm_version = llvm_version
        self.triple = triple.text
        self.arch = triple.arch
        self.vendor = triple.vendor
        self.os = triple.os  # "unknown" when the triple names none; likewise vendor and environment.
        self.environment = triple.environment
        self.abi = abi
        self.cpu, self.features = feature_table.resolve(triple, cpu, features)
        self.cpu_names = feature_table.cpu_names
        self.cpu_is_known = not cpu or cpu in self.cpu_names
        self.feature_names = feature_table.names

        self._target = target
        self._tables = target.tables
        self._intrinsics = intrinsics
        self._feature_table, self._triple = feature_table, triple
        self._traits = self.features | triple.traits() | {f"abi={abi}", f"cpu={self.cpu}"}
        registers = self._registers = target.register_file(self._traits)

        opcodes = target.opcode_set(registers, self._traits)
        # Subtargets with the same `vocabulary` give the same object for every name.
        self.vocabulary: object = opcodes
        self.opcode: Callable[[str], Opcode | None] = opcodes.opcode
        self.unknown_opcode = opcodes.unknown
        # Without "$". "noreg" is no register, so it gives None.
        self.register: Callable[[str], Register | None] = registers.register
        self.register_at: Callable[[int], Register] = registers.register_at
        self.register_class: Callable[[str], RegisterClass | None] = registers.register_class
        self.register_class_at: Callable[[int], RegisterClass] = registers.class_at
        self.register_mask: Callable[[str], RegisterMask | None] = registers.register_mask
        self.subregister_index: Callable[[str], SubregisterIndex | None] = registers.subregister_index
        self.subregister_index_at: Callable[[int], SubregisterIndex | None] = registers.subregister_index_at

        summary = self._tables.section("summary")
        self.opcode_flag_names: list[str] = summary["opcode_flags"]
        self.direct_target_flags: dict[str, int] = summary["direct_target_flags"]
        self.bitmask_target_flags: dict[str, int] = summary["bitmask_target_flags"]
        self.memory_operand_flags: dict[str, int] = summary["memory_operand_flags"]
        self.target_indices: dict[str, int] = summary["target_indices"]
        self.has_machine_function_info: bool = summary["has_machine_function_info"]
        # Only C++ names target flags and indices, so tables from `.td` files may not know them.
        self.has_unlisted_flags: bool = summary.get("has_unlisted_flags", False)

        self.data_layout: str = self._setting("data_layout")
        self.call_frame_setup: str | None = self._setting("call_frame_setup")
        self.call_frame_destroy: str | None = self._setting("call_frame_destroy")
        # "none", "dwarf", "sjlj", "arm", "windows", "wasm", "aix" or "zos".
        self.exception_model: str = self._setting("exception_model")
        self.requires_structured_cfg: bool = self._setting("requires_structured_cfg")
        self.stack_alignment: int = self._setting("stack_alignment")

    def __repr__(self) -> str:
        return f"<{self.name} subtarget {self.triple} {self.cpu}>"

    def _setting(self, name: str) -> Any:
        return decide(self._tables.section("decisions")[name], self._traits)

    def _facet(self, name: str) -> Any:
        return self._tables.section(f"{name}#{self._target.variant(name, self._traits)}")

    # Names

    @property
    def opcode_names(self) -> tuple[str, ...]:
        return self._target.opcode_names

    def has_opcode(self, name: str) -> bool:
        """Quicker than `opcode`, as it decodes nothing."""
        return self._target.opcode_number(name) is not None

    @cached_property
    def register_names(self) -> tuple[str, ...]:
        return self._target.register_names[1:]

    @cached_property
    def register_class_names(self) -> tuple[str, ...]:
        return tuple(self._target.class_numbers)

    @cached_property
    def register_bank_names(self) -> tuple[str, ...]:
        return tuple(self._registers.banks)

    @cached_property
    def subregister_index_names(self) -> tuple[str, ...]:
        return self._target.index_names[1:]

    @cached_property
    def register_mask_names(self) -> tuple[str, ...]:
        return tuple(self._target.mask_numbers)

    @property
    def intrinsic_names(self) -> tuple[str, ...]:
        return self._intrinsics.names

    def register_bank(self, name: str) -> RegisterBank | None:
        return self._registers.banks.get(name)

    def intrinsic(self, name: str) -> Intrinsic | None:
        """`name` starts with "llvm." and may end in overload suffixes."""
        return self._intrinsics.find(name)

    # Registers

    @cached_property
    def reserved(self) -> int:
        """For a plain function with no frame pointer."""
        return self._register_set("reserved")

    @cached_property
    def reserved_with_frame_pointer(self) -> int:
        return self._register_set("reserved_with_frame_pointer")

    @cached_property
    def maybe_reserved(self) -> int:
        """Reserved for some shape of frame on this subtarget, or on another system with the same CPU."""
        systems = self._tables.section("system_reserved").get(self.arch, "0")
        own = self.reserved | self.reserved_with_frame_pointer | self._register_set("reserved_with_any_frame")
        return own | int(systems, 16)

    def _register_set(self, name: str) -> int:
        groups = self._tables.section(name)
        return sum(int(registers, 16) for registers, tree in groups if decide(tree, self._traits))

    @cached_property
    def callee_saved(self) -> tuple[Register, ...]:
        """In the default calling convention."""
        return tuple(map(self.register_at, self._facet("callee_saved")))

    @cached_property
    def stack_pointer(self) -> Register | None:
        number = self._setting("stack_pointer")
        return self.register_at(number) if number else None

    @cached_property
    def frame_pointer(self) -> Register | None:
        """The frame register of a function that keeps a frame pointer."""
        number = self._setting("frame_pointer")
        return self.register_at(number) if number else None

    @cached_property
    def _largest_legal(self) -> list[int]:
        distances: list[int] = self._facet("largest_legal")
        return distances

    def largest_legal_superclass(self, register_class: RegisterClass) -> RegisterClass:
        return self.register_class_at(register_class.number + self._largest_legal[register_class.number])

    def matching_super_class(
        self, whole: RegisterClass, part: RegisterClass, index: SubregisterIndex
    ) -> RegisterClass | None:
        """The largest subclass of `whole` whose subregisters at `index` are all in `part`."""
        return self._registers.matching_super_class(whole, part, index)

    def common_subclass(self, first: RegisterClass, second: RegisterClass) -> RegisterClass | None:
        return self._registers.common_subclass(first, second)

    # Data layout

    @cached_property
    def _pointer_layouts(self) -> dict[int, tuple[int, int]]:
        layouts = {0: (64, 64)}
        for item in self.data_layout.split("-"):
            if item.startswith("p"):
                space, size, *rest = item.lstrip("peu").split(":")
                layouts[int(space or 0)] = int(size), int(rest[2] if len(rest) > 2 else size)
        return layouts

    def with_processor(self, cpu: str, features: str) -> Subtarget:
        """As another `-mcpu` and `-mattr` give it."""
        tables = self._target, self._intrinsics, self._feature_table
        return Subtarget(self.llvm_version, *tables, self._triple, cpu, features, self.abi)

    def with_data_layout(self, layout: str) -> Subtarget:
        from copy import copy

        other = copy(self)
        other.data_layout = layout
        vars(other).pop("_pointer_layouts", None)
        return other

    def pointer_bits(self, address_space: int = 0) -> int:
        return self._pointer_layouts.get(address_space, self._pointer_layouts[0])[0]

    def index_bits(self, address_space: int = 0) -> int:
        return self._pointer_layouts.get(address_space, self._pointer_layouts[0])[1]

    # Probed facts. Each is absent where the probe did not work.

    def _probed(self, name: str, opcode: Opcode) -> Any:
        return self._tables.row(name, opcode.number) if name in self._tables else None

    def related(self, opcode: Opcode, relation: str) -> Opcode | None:
        """The opcode's twin, such as its "long-displacement" or "memory" form."""
        distance = self._probed("relation:" + relation, opcode)
        return None if distance is None else self.opcode(self.opcode_names[opcode.number + distance])

    def assembly_syntax(self, opcode: Opcode) -> str | None:
        """Such as "l %{0}, {2}(%{3},%{1})", where {N} stands for operand N."""
        syntax: str | None = self._probed("syntax", opcode)
        return syntax

    def tablegen_syntax(self, opcode: Opcode) -> str | None:
        """As the `.td` files have it, such as "l {R1}, {XBD2}". C++ decides how each operand is printed."""
        syntax: str | None = self._probed("tablegen_syntax", opcode)
        return syntax

    def place_of(self, kind: str, number: int) -> list[int] | None:
        """Of an "opcode", "register", "class" or "index": a file's number among the sources, and a line."""
        return self._tables.row(f"places:{kind}", number) if f"places:{kind}" in self._tables else None

    def syntax_examples(self, opcode: Opcode) -> list[str]:
        """For each `{N}` of the syntax in turn: how some register is printed there, or 2 and 1, as `16|8`."""
        return self._probed("syntax_examples", opcode) or []

    def value_names(self, opcode: Opcode, operand_index: int) -> dict[int, str]:
        """What the assembly printer calls each value that has a name, such as a system register.

        It may take a feature that this subtarget lacks; `printed_name` minds that.
        """
        rows = self._named_values(opcode, operand_index)
        usable = {value: name for value, name, *needs in rows[::-1] if self.features.issuperset(needs)}
        return dict(sorted(({value: name for value, name, *_ in rows[::-1]} | usable).items()))

    def printed_name(self, opcode: Opcode, operand_index: int | None, value: int) -> str | None:
        """The value's name on this subtarget: empty if llc prints a number, and None if that is not known.

        With no index, the value is made of the bits of all the immediates, and the name is a whole alias.
        """
        rows = self._named_values(opcode, operand_index)
        features = frozenset(self.feature_names) if "all" in self.features else self.features
        own = [row for row in rows if row[0] == value]
        if not rows or (not own and "value_names_are_partial" in self._tables):
            return None
        return next((name for _, name, *needs in own if features.issuperset(needs)), "")

    def _named_values(self, opcode: Opcode, operand_index: int | None) -> list[list[Any]]:
        lists = self._tables.section("value_names") if "value_names" in self._tables else {}
        key = opcode.name if operand_index is None else f"{opcode.name}.{operand_index}"
        name = f"value_names:{self.arch}:{lists.get(key)}"
        rows: list[list[Any]] = self._tables.section(name) if name in self._tables else []
        return rows

    def latency(self, opcode: Opcode) -> int | None:
        """In cycles, by this CPU's scheduling model."""
        if "scheduling_models" not in self._tables:
            return None
        model = self._tables.section("scheduling_models").get(self.cpu or "generic")
        return None if model is None else self._tables.row("latencies", model)[opcode.scheduling_class]

    def required_features(self, opcode: Opcode) -> tuple[str, ...]:
        """What the opcode certainly needs; it may need more. An entry is a feature, or reads "sve or sme"."""
        needs = self._probed("required_features", opcode)
        return tuple(need.replace("|", " or ") for need in needs.split()) if needs else ()

    def missing_features(self, opcode: Opcode) -> tuple[str, ...]:
        """The entries of `required_features` that this subtarget does not meet."""
        if "all" in self.features:
            return ()
        needs = self.required_features(opcode)
        return tuple(need for need in needs if self.features.isdisjoint(need.split(" or ")))

    def named_operands(self, opcode: Opcode) -> dict[str, int]:
        """Operand name to position."""
        names = (self._probed("operand_names", opcode) or "").split(" ")
        return {name: position for position, name in enumerate(names) if name}

    def operand_default(self, opcode: Opcode, operand_index: int) -> str | None:
        """What TableGen gives it where a pattern does not, as MIR spells that."""
        defaults: dict[str, str] = self._probed("operand_defaults", opcode) or {}
        return defaults.get(str(operand_index))

    def immediate_range(self, opcode: Opcode, operand_index: int) -> ImmediateRange | None:
        """Values outside it are wrong, though not all inside are right. Not for offsets from a slot."""
        found = (self._probed("immediate_ranges:" + self.arch, opcode) or {}).get(str(operand_index))
        return ImmediateRange(*found) if found else None
