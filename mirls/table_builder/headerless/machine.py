"""A target set up as llc sets it up, with one empty function."""

import ctypes

from mirls_backend.tables.model import TablesError

from .library import Library, allocate, bits_at, call_method, number, read, text_at, word, write

_MODULE_INFO_BYTES = 1 << 13
_IGNORE_DIAGNOSTIC = ctypes.CFUNCTYPE(None)(lambda: None)


def find_target(library: Library, triple: str) -> int:
    """0 if there is none."""
    found = allocate(16)
    library.call("LLVMGetTargetFromTriple(", allocate(triple), found, found + 8)
    return word(found)


def bit_vector(address: int) -> int:
    return bits_at(word(address), number("I", address + 64))


class Machine:
    def __init__(self, library: Library, request: str) -> None:
        """`request` is a triple, a CPU, features and an ABI, separated by tabs."""
        self.library = library
        self.layout = layout = library.layout
        call = library.call
        spelling, cpu, features, abi = [*request.split("\t"), "", "", ""][:4]
        triple = call("LLVMNormalizeTargetTriple(", allocate(spelling))
        self.arch = spelling.partition("-")[0]
        self.target = find_target(library, text_at(triple))
        if not self.target:
            raise TablesError(f"this libLLVM has no target for {spelling}")
        options = call("LLVMCreateTargetMachineOptions(")
        for name, value in ("CPU", cpu), ("Features", features), ("ABI", abi):
            call(f"LLVMTargetMachineOptionsSet{name}(", options, allocate(value))
        self.machine = call("LLVMCreateTargetMachineWithOptions(", self.target, triple, options)
        self.assembly_info = word(self.machine + layout.assembly_info)

        self._context = call("LLVMContextCreate(")
        ignore = ctypes.cast(_IGNORE_DIAGNOSTIC, ctypes.c_void_p).value or 0
        call("LLVMContextSetDiagnosticHandler(", self._context, ignore, 0)
        self.module = call("LLVMModuleCreateWithNameInContext(", allocate("probe"), self._context)
        call("LLVMSetTarget(", self.module, triple)
        call("LLVMSetModuleDataLayout(", self.module, call("LLVMCreateTargetDataLayout(", self.machine))
        self._module_info = allocate(_MODULE_INFO_BYTES)
        call("MachineModuleInfo::MachineModuleInfo(TargetMachine const*)", self._module_info, self.machine)

        self.function = self.new_function(frame_pointer=False)
        self.subtarget, register_uses, _ = read(layout.function_record, self.function)
        self.instructions = call_method(self.subtarget, layout.instructions_slot)
        self.registers = call_method(self.subtarget, layout.registers_slot)
        call("MachineRegisterInfo::freezeReservedRegs()", register_uses)
        self.reserved = bit_vector(register_uses + layout.reserved)

    def new_function(self, frame_pointer: bool) -> int:
        call = self.library.call
        signature = call("LLVMFunctionType(", call("LLVMVoidTypeInContext(", self._context), 0, 0, 0)
        source = call("LLVMAddFunction(", self.module, allocate("probe"), signature)
        builder = call("LLVMCreateBuilderInContext(", self._context)
        entry = call("LLVMAppendBasicBlockInContext(", self._context, source, allocate("entry"))
        call("LLVMPositionBuilderAtEnd(", builder, entry)
        call("LLVMBuildUnreachable(", builder)
        if frame_pointer:
            call("LLVMAddTargetDependentFunctionAttr(", source, allocate("frame-pointer"), allocate("all"))
        function = call("MachineModuleInfo::getOrCreateMachineFunction(", self._module_info, source)

        block = call("MachineFunction::CreateMachineBasicBlock(", function, 0, 0, 0)
        blocks = function + self.layout.blocks
        call("ilist_callback_traits<MachineBasicBlock>::addNodeToList(", blocks, block)
        write("QQ", blocks, block, block)
        write("QQ", block, blocks, blocks)
        # Some targets assume a large frame, and so a frame pointer, until this is known.
        write("Q", self.frame_of(function) + self.layout.max_call_frame_size, 0)
        return function

    def frame_of(self, function: int) -> int:
        return int(read(self.layout.function_record, function)[2])
