"""Where LLVM keeps each thing in memory on x86-64 Linux, as its headers would say.

A number is a byte offset in an object, or a slot in its table of virtual methods. A record is a format
for `struct`.
"""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Layout:
    # LLVM 23 replaced most pointers in its constant records by distances from the record.
    has_relative_records: bool
    passes_locations_by_value: bool

    # The last value of each enumeration.
    last_arch: int
    last_subarch: int  # 0 if the usual candidates already spell every one.
    last_vendor: int
    last_system: int
    last_environment: int
    last_intrinsic: int
    last_opcode_of_all_targets: str

    # Opcode, operands, definitions, size, scheduling class, implicit uses and definitions,
    # where the operands and the implicit registers start, flags, TSFlags.
    opcode_record: str
    feature_record: str  # Name, bit, implied features.
    cpu_record: str  # Name, then its features, tuning features and scheduling model in the release's order.

    # TargetRegisterInfo
    index_names: int
    index_lane_masks: int
    class_sizes: int
    value_types: int
    hardware_mode: int
    callee_saved_slot: int
    masks_slot: int
    mask_names_slot: int
    reserved_slot: int
    is_constant_slot: int
    subclass_with_slot: int
    subregister_class_slot: int
    pointer_class_slot: int
    largest_legal_slot: int
    frame_register_slot: int

    feature_bits: int  # MCSubtargetInfo
    blocks: int  # MachineFunction
    reserved: int  # MachineRegisterInfo
    assembly_info: int  # TargetMachine
    requires_structured_cfg: int  # TargetMachine
    exception_model: int  # MCAsmInfo
    stack_pointer: int  # TargetLowering

    # The rest is the same in both releases.
    last_format: int = 8
    last_arm_profile: int = 42

    triple_arch: int = 32  # Triple; the subarchitecture follows.
    backend_name: int = 32  # Target
    printer_factory: int = 136  # Target
    mnemonic_slot: int = 3  # MCInstPrinter
    function_info_slot: int = 7  # TargetMachine

    # TargetInstrInfo
    last_opcode_record: int = 8  # Also where its MCInstrInfo starts.
    opcode_names: int = 16  # Their offsets, then their text.
    opcode_count: int = 48
    call_frame_opcodes: int = 96
    operand_class_slot: int = 2
    verify_slot: int = 143
    target_indices_slot: int = 153
    direct_flags_slot: int = 155
    bitmask_flags_slot: int = 156
    memory_flags_slot: int = 157
    operand_record: str = "hBBH"  # Class, flags, type, constraints.

    # MCRegisterInfo: the fields of `registers.Lists`.
    register_lists: str = "8xQI12xQIIQQQQQQI4xQ"
    # Name, subregisters, superregisters, subregister indices, units, the units' lanes.
    register_record: str = "IIIIIH2x"
    dwarf_slot: int = 2

    # TargetSubtargetInfo
    triple: int = 8
    cpu: int = 64
    features: int = 144
    cpus: int = 160
    scheduling_models: int = 176  # Only with relative records.
    instructions_slot: int = 16
    frame_lowering_slot: int = 17
    lowering_slot: int = 18
    registers_slot: int = 25
    banks_slot: int = 26
    subregister_liveness_slot: int = 57
    model_record: str = "40xQ4xI24x"  # Scheduling classes, their count.
    scheduling_class_record: str = "4xH6xH6x"  # Micro-operations, latencies.

    bank_lists: str = "8xQI4xQI"  # RegisterBankInfo: banks, their count, their sizes, the hardware mode.
    bank_record: str = "8xQQ"  # Name, covered classes.
    stack_alignment: int = 12  # TargetFrameLowering

    function_record: str = "16xQ8xQ8xQ"  # MachineFunction: subtarget, register info, frame.
    has_calls: int = 66  # MachineFrameInfo, as the next two.
    max_call_frame_size: int = 80
    local_frame_size: int = 656
    instruction_block: int = 24  # MachineInstr, as the next.
    instruction_operands: int = 32
    operand_value: int = 16  # MachineOperand


_LLVM_22 = Layout(
    has_relative_records=False,
    passes_locations_by_value=False,
    last_arch=61,
    last_subarch=0,
    last_vendor=15,
    last_system=44,
    last_environment=54,
    last_intrinsic=16123,
    last_opcode_of_all_targets="G_UBFX",
    opcode_record="HHBBHBBHH2xQQ",
    feature_record="Q8xI4x48s",
    cpu_record="Q48s48sQ",
    index_names=240,
    index_lane_masks=256,
    class_sizes=288,
    value_types=296,
    hardware_mode=304,
    callee_saved_slot=6,
    masks_slot=12,
    mask_names_slot=13,
    reserved_slot=14,
    is_constant_slot=18,
    subclass_with_slot=31,
    subregister_class_slot=32,
    pointer_class_slot=39,
    largest_legal_slot=41,
    frame_register_slot=80,
    feature_bits=232,
    blocks=320,
    reserved=376,
    assembly_info=944,
    requires_structured_cfg=976,
    exception_model=312,
    stack_pointer=100,
)
_LLVM_23 = replace(
    _LLVM_22,
    has_relative_records=True,
    passes_locations_by_value=True,
    last_arch=62,
    last_subarch=126,
    last_system=49,
    last_environment=53,
    last_intrinsic=16423,
    opcode_record="IHBBHBBHHQQ",
    feature_record="H2xI48s",
    cpu_record="H2xI48s48s",
    index_names=248,
    index_lane_masks=280,
    class_sizes=296,
    value_types=304,
    hardware_mode=312,
    callee_saved_slot=7,
    masks_slot=13,
    mask_names_slot=14,
    reserved_slot=15,
    is_constant_slot=19,
    subclass_with_slot=32,
    subregister_class_slot=33,
    pointer_class_slot=40,
    largest_legal_slot=42,
    frame_register_slot=83,
    feature_bits=240,
    blocks=296,
    reserved=392,
    assembly_info=1072,
    requires_structured_cfg=1128,
    exception_model=296,
    stack_pointer=104,
)
LAYOUTS = {(22, 1): _LLVM_22, (23, 1): _LLVM_23}
