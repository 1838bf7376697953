"""Stores a result in a new spill slot, and reloads it wherever it is needed."""

from collections.abc import Hashable, Iterator
from itertools import zip_longest

from mirls_backend.analyses.special_registers import reserved_registers
from mirls_backend.analyses.stages import Milestone
from mirls_backend.facets.moves import Moves, Spill
from mirls_backend.model import (
    Block,
    BlockOperand,
    FrameIndex,
    Function,
    Instruction,
    MemoryOperand,
    Operation,
    RegisterOperand,
    VirtualRegister,
    analysis,
)
from mirls_backend.model.place import line_of
from mirls_backend.rewrites import conditions, spill_conditions
from mirls_backend.rewrites.action import Offer, Refusal, action, attempt
from mirls_backend.rewrites.operations import build, location_of, opcode_named, slot_memory_operand, use
from mirls_backend.rewrites.rewrite import Rewrite, Unsafe
from mirls_backend.rewrites.values import mentions, read_at, writes
from mirls_backend.tables import Register, RegisterClass


@action(
    "spill-register",
    "Stores a result in a new spill slot, and reloads it before each use.",
    is_ubiquitous=True,
)
def spill_register(function: Function, instruction: Instruction) -> Iterator[Offer | Refusal]:
    if not Moves.of(function.target).is_described:
        return
    for _, result in (*instruction.operation.virtuals, *instruction.operation.physicals):
        if result.is_def and not result.is_implicit:
            # Every definition of a virtual register has the same plan.
            title, subject = f"Spill {result.text}", result.virtual or (instruction, result.text)
            planned = _planned(function)
            if subject not in planned:
                planned[subject] = attempt(title, _plan, function, title, subject, instruction, result)
            yield planned[subject]


@analysis
def _planned(function: Function) -> dict[Hashable, Offer | Refusal]:
    return {}


def _plan(
    function: Function, title: str, subject: Hashable, definition: Instruction, result: RegisterOperand
) -> Rewrite:
    if result.physical:
        result = _whole_result(function, definition, result)
    held = result.physical or function.virtuals[result.text].register_class
    if held is None:
        raise Unsafe(f"`{result.text}` has no class yet, so no store can be chosen")
    spill = Moves.of(function.target).spill(function, held)
    if not isinstance(spill, Spill):
        raise Unsafe(spill or f"no single instruction is known to store `{result.text}`")
    conditions.no_errors(function)
    spill_conditions.frame_is_open(function)
    spiller = _Spiller(Rewrite(function, title, subject), spill)
    if result.physical:
        spiller.spill_physical(function, definition, result, result.physical)
    else:
        conditions.still_to_come(function, Milestone.ALLOCATION, "a new register may never be allocated")
        spiller.spill_virtual(function, function.virtuals[result.text])
    if not spiller.has_reload:
        where = "in its block " if result.physical else ""
        raise Unsafe(f"nothing {where}reads `{result.text}`")
    return spiller.rewrite


def _whole_result(function: Function, definition: Instruction, result: RegisterOperand) -> RegisterOperand:
    """A write to `$eax` clears the rest of `$rax`, and an implicit operand then says that this matters."""
    assert result.physical is not None
    others = [o for _, o in mentions(definition, result) if o.is_def and o is not result]
    if not others:
        return result
    other = others[0].physical
    if other and len(others) == 1 and Moves.of(function.target).spills_wider_results:
        if other.with_subregisters & result.physical.bit:
            return result if others[0].is_dead else others[0]
        if result.physical.with_subregisters & other.bit:
            return result
    raise Unsafe(f"{line_of(definition)} defines more than `{result.text}`")


class _Spiller:
    def __init__(self, rewrite: Rewrite, spill: Spill) -> None:
        self.rewrite = rewrite
        self.has_reload = False
        self._spill = spill
        self._alignment = min(
            spill.slot_size & -spill.slot_size, rewrite.function.target.tables.stack_alignment
        )
        """No more than the stack has, which would take a frame pointer."""
        self._slot = rewrite.new_spill_slot(spill.slot_size, self._alignment, spill.is_scalable)

    def spill_physical(
        self, function: Function, definition: Instruction, result: RegisterOperand, register: Register
    ) -> None:
        """Reloads into the same register, up to its next definition or the end of the block."""
        if register.bit & reserved_registers(function).maybe:
            raise Unsafe(f"`{result.text}` may be reserved")
        loaded = opcode_named(function, self._spill.load).operands[0].register_class
        if loaded and not loaded.contains(register):
            raise Unsafe(f"`{self._spill.load}` cannot name `{result.text}`")
        if result.is_dead:
            return
        self._store_after(function, definition, use(register))
        instructions = definition.block.instructions
        for reader in map(instructions.__getitem__, range(definition.index + 1, len(instructions))):
            if not reader.is_debug and read_at(reader, result):
                self._reload_before(function, reader, RegisterOperand(register, is_def=True))
                if reader.opcode.is_terminator:
                    return
            if writes(function, reader, result):
                return

    def spill_virtual(self, function: Function, virtual: VirtualRegister) -> None:
        """Each reload gets a new register, and so does each definition but one: nothing links them now."""
        value = use(virtual.name)
        if self._class_of(virtual) is not virtual.register_class:
            self.rewrite.narrow(virtual.name, self._class_of(virtual))
        sites = sorted(
            [*virtual.definitions, *virtual.uses], key=lambda s: (function.positions[s[0].block], s[0].index)
        )
        instructions = [each for each in dict.fromkeys(each for each, _ in sites) if not each.is_debug]
        writers = [each for each in instructions if writes(function, each, value)]
        keeper = next((each for each in writers if each.is_phi or not read_at(each, value)), None)
        if keeper is None:
            raise Unsafe(f"every definition of `{virtual}` reads it too")
        if len(writers) > 1 and any(each.is_debug for each, _ in sites):
            other = next(each for each in writers if each is not keeper)
            raise Unsafe(f"debug values would miss what {line_of(other)} writes to `{virtual}`")
        for instruction, following in zip_longest(instructions, instructions[1:]):
            is_stored = _is_stored(function, instruction, value, following)
            name = self._name_in(
                function, instruction, virtual, is_keeper=instruction is keeper, is_stored=is_stored
            )
            if is_stored:
                self._store_after(function, instruction, use(name))

    def _name_in(
        self,
        function: Function,
        instruction: Instruction,
        virtual: VirtualRegister,
        *,
        is_keeper: bool,
        is_stored: bool,
    ) -> str:
        """Renames the register in an instruction, reloads it if that reads it, and gives its name there."""
        value = use(virtual.name)
        operands, name, is_declared = (
            mentions(instruction, value),
            virtual.name,
            virtual.name in function.header.virtuals,
        )
        if instruction.is_phi:
            self._reload_for_phi(function, instruction, virtual)
            operands = [(index, operand) for index, operand in operands if operand.is_def]
        if not instruction.is_phi and read_at(instruction, value):
            reloaded = self._new_register(virtual)
            self._reload_before(function, instruction, reloaded)
            name, is_declared = reloaded.text, True
        elif not any(operand.is_def for _, operand in operands):
            return name
        elif not is_keeper:
            name, is_declared = self._new_register(virtual).text, False
        for index, operand in operands:
            renamed = _renamed(operand.with_flags(remove=("dead",) if is_stored else ()), name)
            # The operand that named its class may be renamed.
            if renamed.annotation or (operand.is_def and not is_declared):
                renamed.annotation = self._class_of(virtual)
            if str(renamed) != str(operand):
                self.rewrite.set_operand(instruction, index, renamed)
        return name

    def _reload_for_phi(self, function: Function, phi: Instruction, virtual: VirtualRegister) -> None:
        reloads: dict[Block, RegisterOperand] = {}
        for index in read_at(phi, use(virtual.name)):
            operand, source = phi.register(index), phi.operands[min(index + 1, len(phi.operands) - 1)]
            block = function.blocks_by_number.get(source.number) if isinstance(source, BlockOperand) else None
            if block is None or operand is None:
                raise Unsafe(f"{line_of(phi)} has an error")
            if phi.block.is_landing_pad or block in _blocks_with_asm_goto(function):
                raise Unsafe(
                    f"`{block}` may be left before its end, where the reload for {line_of(phi)} belongs"
                )
            if block not in reloads:
                reloads[block] = self._new_register(virtual)
                self._reload_at_end(function, block, reloads[block])
            self.rewrite.set_operand(phi, index, _renamed(operand, reloads[block].text))

    def _new_register(self, virtual: VirtualRegister) -> RegisterOperand:
        return self.rewrite.new_register(self._class_of(virtual))

    def _class_of(self, virtual: VirtualRegister) -> RegisterClass:
        """Its own, less what the load cannot name, such as the stack pointer."""
        function, own = self.rewrite.function, virtual.register_class
        loaded = opcode_named(function, self._spill.load).operands[0].register_class
        common = own and loaded and function.target.tables.common_subclass(own, loaded)
        if common is None:
            raise Unsafe(f"`{self._spill.load}` cannot name `{virtual}`")
        return common

    def _store_after(self, function: Function, definition: Instruction, value: RegisterOperand) -> None:
        conditions.not_bundled(definition)
        if definition.opcode.is_terminator or definition.opcode.name == "INLINEASM_BR":
            raise Unsafe(f"no store may follow the terminator on {line_of(definition)}")
        last = _last_phis(function)[definition.block] if definition.is_phi else definition
        self.rewrite.insert_after(last, self._access("store", value, definition))

    def _reload_before(self, function: Function, reader: Instruction, result: RegisterOperand) -> None:
        conditions.not_bundled(reader)
        following = _first_terminators(function)[reader.block] if reader.opcode.is_terminator else reader
        conditions.not_bundled(following)
        self.rewrite.insert_before(following, self._access("load", result, reader))
        self.has_reload = True

    def _reload_at_end(self, function: Function, block: Block, result: RegisterOperand) -> None:
        terminator = _first_terminators(function).get(block)
        if terminator:
            self._reload_before(function, terminator, result)
            return
        if block.instructions:
            conditions.not_bundled(block.instructions[-1])
        self.rewrite.append(block, self._access("load", result))
        self.has_reload = True

    def _access(self, verb: str, register: RegisterOperand, *neighbours: Instruction) -> Operation:
        function = self.rewrite.function
        opcode = opcode_named(function, self._spill.load if verb == "load" else self._spill.store)
        operands = Moves.of(function.target).slot_operands(opcode, register, FrameIndex(self._slot))
        return build(opcode, operands, [self._memory_operand(verb)], (), location_of(*neighbours))

    def _memory_operand(self, verb: str) -> MemoryOperand:
        size = self._spill.slot_size
        memory = slot_memory_operand(verb, self._slot, size, self._alignment)
        if not self._spill.is_scalable:
            return memory
        # LLVM 19 crashes on a scalable type here.
        words = memory.text[1:-1].partition(",")[0].replace(f"({memory.type})", "unknown-size")
        return memory._replace(text=f"({words}, align {self._alignment})", type=None)


def _is_stored(
    function: Function, instruction: Instruction, value: RegisterOperand, next_mention: Instruction | None
) -> bool:
    """llc accepts a read after a `dead` definition, so the flag counts only where none can follow."""
    results = [operand for _, operand in mentions(instruction, value) if operand.is_def]
    if not results or not all(result.is_dead for result in results):
        return bool(results)
    if next_mention and next_mention.block is instruction.block:
        return bool(read_at(next_mention, value)) or not writes(function, next_mention, value)
    return bool(function.successors[instruction.block])


@analysis
def _last_phis(function: Function) -> dict[Block, Instruction]:
    """Or the label that follows them."""
    found: dict[Block, Instruction] = {}
    for each in function.instructions():
        follows_phi = each.index and found.get(each.block) is each.block.instructions[each.index - 1]
        if each.is_phi or (follows_phi and each.opcode.name == "EH_LABEL"):
            found[each.block] = each
    return found


@analysis
def _first_terminators(function: Function) -> dict[Block, Instruction]:
    return {each.block: each for each in reversed([*function.instructions()]) if each.opcode.is_terminator}


@analysis
def _blocks_with_asm_goto(function: Function) -> set[Block]:
    return {each.block for each in function.instructions() if each.opcode.name == "INLINEASM_BR"}


def _renamed(operand: RegisterOperand, name: str) -> RegisterOperand:
    renamed = operand.copy()
    renamed.virtual = renamed.text = name
    return renamed
