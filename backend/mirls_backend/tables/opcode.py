"""What the tables say of one opcode. Equality is identity."""

from mirls_backend.tables.registers import Register, RegisterClass


class OperandInfo:
    __slots__ = (
        "is_early_clobber",
        "is_optional_def",
        "is_predicate",
        "kind",
        "register_class",
        "tied_to",
        "type",
        "type_index",
    )
    type: int  # LLVM's operand type number, which may be one of the target's own.
    # "unknown", "immediate", "register", "memory", "pcrel", "generic", "generic-immediate" or "target".
    kind: str
    register_class: RegisterClass | None
    tied_to: int | None  # On the use, naming the definition.
    is_early_clobber: bool
    is_predicate: bool
    is_optional_def: bool
    type_index: int | None  # For the kind "generic".

    def __repr__(self) -> str:
        return f"<{self.kind} operand{' ' + self.register_class.name if self.register_class else ''}>"


class Opcode:
    __slots__ = (
        "can_fold_as_load",
        "has_delay_slot",
        "has_extra_def_alloc_requirement",
        "has_extra_src_alloc_requirement",
        "has_optional_def",
        "has_post_isel_hook",
        "has_side_effects",
        "implicit_defs",
        "implicit_uses",
        "is_add",
        "is_as_cheap_as_a_move",
        "is_authenticated",
        "is_barrier",
        "is_bitcast",
        "is_branch",
        "is_call",
        "is_commutable",
        "is_compare",
        "is_convergent",
        "is_convertible_to_three_address",
        "is_debug",
        "is_eh_scope_return",
        "is_extract_subreg_like",
        "is_generic",
        "is_indirect_branch",
        "is_insert_subreg_like",
        "is_meta",
        "is_move_immediate",
        "is_move_register",
        "is_not_duplicable",
        "is_optimization_hint",
        "is_phi",
        "is_pre_isel",
        "is_predicable",
        "is_pseudo",
        "is_reg_sequence_like",
        "is_rematerializable",
        "is_return",
        "is_select",
        "is_target_independent",
        "is_terminator",
        "is_trap",
        "is_variadic",
        "may_load",
        "may_raise_fp_exception",
        "may_store",
        "mnemonic",
        "name",
        "num_defs",
        "number",
        "operands",
        "scheduling_class",
        "size",
        "ts_flags",
        "uses_custom_inserter",
        "variadic_operands_are_defs",
    )
    name: str
    number: int
    operands: tuple[OperandInfo, ...]
    num_defs: int
    implicit_defs: tuple[Register, ...]
    implicit_uses: tuple[Register, ...]
    size: int  # In bytes; 0 when LLVM does not say.
    ts_flags: int
    mnemonic: str  # Empty for most pseudos.
    scheduling_class: int

    is_debug: bool
    is_phi: bool
    is_generic: bool  # One of the target-independent G_ opcodes, optimisation hints excluded.
    is_optimization_hint: bool  # G_ASSERT_SEXT and its like.
    is_pre_isel: bool  # Every G_ opcode, a target's own included.
    is_target_independent: bool
    is_variadic: bool
    variadic_operands_are_defs: bool
    has_optional_def: bool
    is_pseudo: bool
    is_meta: bool
    is_return: bool
    is_eh_scope_return: bool
    is_call: bool
    is_barrier: bool
    is_terminator: bool
    is_branch: bool
    is_indirect_branch: bool
    is_compare: bool
    is_move_immediate: bool
    is_move_register: bool
    is_bitcast: bool
    is_select: bool
    is_add: bool
    is_trap: bool
    has_delay_slot: bool
    can_fold_as_load: bool
    may_load: bool
    may_store: bool
    may_raise_fp_exception: bool
    is_predicable: bool
    is_not_duplicable: bool
    has_side_effects: bool
    is_commutable: bool
    is_convertible_to_three_address: bool
    uses_custom_inserter: bool
    has_post_isel_hook: bool
    is_rematerializable: bool
    is_as_cheap_as_a_move: bool
    has_extra_src_alloc_requirement: bool
    has_extra_def_alloc_requirement: bool
    is_reg_sequence_like: bool
    is_extract_subreg_like: bool
    is_insert_subreg_like: bool
    is_convergent: bool
    is_authenticated: bool

    def __repr__(self) -> str:
        return f"<opcode {self.name}>"
