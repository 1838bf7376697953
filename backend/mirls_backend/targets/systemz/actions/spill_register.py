"""Stores a result in a new spill slot, and reloads it wherever it is needed."""

from collections.abc import Iterator

from mirls_backend.actions import Offer, Refusal, action
from mirls_backend.actions import conditions as common
from mirls_backend.actions.forms import NO_REGISTER, build, location_of, opcode_named, use
from mirls_backend.actions.rewrite import Rewrite, Unsafe, attempt, line
from mirls_backend.actions.values import mentions, read_at, writes
from mirls_backend.analyses.special_registers import reserved_registers
from mirls_backend.model import (
    Block,
    BlockOperand,
    Form,
    FrameIndex,
    Immediate,
    Instruction,
    RegisterOperand,
    VirtualRegister,
)
from mirls_backend.tables import Register
from mirls_backend.targets.systemz.actions import conditions
from mirls_backend.targets.systemz.actions.places import slot_memory_operand
from mirls_backend.targets.systemz.moves import Spill, spill_of


@action("spill-register", "Stores a result in a new spill slot, and reloads it before each use.")
def spill_register(instruction: Instruction) -> Iterator[Offer | Refusal]:
    for _, result in (*instruction.form.virtuals, *instruction.form.physicals):
        if result.is_def and not result.is_implicit:
            title = f"Spill {result.text}"
            yield attempt(title, _plan, title, instruction, result)


def _plan(title: str, definition: Instruction, result: RegisterOperand) -> Rewrite:
    function = definition.function
    held = result.physical or function.virtuals[result.text].register_class
    if held is None:
        raise Unsafe(f"`{result.text}` has no class yet, so no store can be chosen")
    spill = spill_of(function.target.tables, held)
    if spill is None:
        raise Unsafe(f"no single instruction stores `{result.text}`")
    common.no_errors(function)
    conditions.frame_is_open(function)
    spiller = _Spiller(Rewrite(function, title), spill)
    if result.physical:
        spiller.spill_physical(definition, result, result.physical)
    else:
        spiller.spill_virtual(function.virtuals[result.text])
    if not spiller.has_reload:
        where = "in its block " if result.physical else ""
        raise Unsafe(f"nothing {where}reads `{result.text}`")
    return spiller.rewrite


class _Spiller:
    def __init__(self, rewrite: Rewrite, spill: Spill) -> None:
        self.rewrite = rewrite
        self.has_reload = False
        self._spill = spill
        self._alignment = min(spill.slot_size, 8)
        self._slot = rewrite.new_spill_slot(spill.slot_size, self._alignment)

    def spill_physical(self, definition: Instruction, result: RegisterOperand, register: Register) -> None:
        """Reloads into the same register, up to its next definition or the end of the block."""
        if register.bit & reserved_registers(definition.function).maybe:
            raise Unsafe(f"`{result.text}` may be reserved")
        if any(o.is_def and o is not result for _, o in mentions(definition, result)):
            raise Unsafe(f"{line(definition)} defines more than `{result.text}`")
        if result.is_dead:
            return
        self._store_after(definition, use(register))
        for reader in definition.block.instructions[definition.index + 1 :]:
            if not reader.is_debug and read_at(reader, result):
                self._reload_before(reader, RegisterOperand(register, is_def=True))
                if reader.opcode.is_terminator:
                    return
            if writes(reader, result):
                return

    def spill_virtual(self, virtual: VirtualRegister) -> None:
        """Reloads into a new register each time."""
        value = use(virtual.name)
        sites = sorted([*virtual.definitions, *virtual.uses], key=lambda s: (s[0].block.index, s[0].index))
        instructions = list(dict.fromkeys(instruction for instruction, _ in sites))
        for instruction in (each for each in instructions if not each.is_debug):
            operands, name = mentions(instruction, value), virtual.name
            is_written = any(operand.is_def and not operand.is_dead for _, operand in operands)
            if instruction.is_phi:
                self._reload_for_phi(instruction, virtual)
            elif read_at(instruction, value):
                if is_written and any(each.is_debug for each in instructions):
                    raise Unsafe(f"debug values would miss what {line(instruction)} writes to `{name}`")
                reloaded = self._new_register(virtual)
                self._reload_before(instruction, reloaded)
                name = reloaded.text
                for index, operand in operands:
                    self.rewrite.set_operand(instruction, index, _renamed(operand, name))
            if is_written:
                # The operand that named its class may have been renamed.
                has_class = virtual.declaration or any(o.annotation and o.is_def for _, o in operands)
                annotation = None if has_class else virtual.register_class
                self._store_after(instruction, RegisterOperand(name, annotation=annotation))

    def _reload_for_phi(self, phi: Instruction, virtual: VirtualRegister) -> None:
        reloads: dict[Block, RegisterOperand] = {}
        for index in read_at(phi, use(virtual.name)):
            operand, source = phi.register(index), phi.operands[min(index + 1, len(phi.operands) - 1)]
            block = (
                phi.function.blocks_by_number.get(source.number) if isinstance(source, BlockOperand) else None
            )
            if block is None or operand is None:
                raise Unsafe(f"{line(phi)} has an error")
            if phi.block.is_landing_pad or any(i.opcode.name == "INLINEASM_BR" for i in block.instructions):
                raise Unsafe(
                    f"`{block}` may be left before its end, where the reload for {line(phi)} belongs"
                )
            if block not in reloads:
                reloads[block] = self._new_register(virtual)
                self._reload_at_end(block, reloads[block])
            self.rewrite.set_operand(phi, index, _renamed(operand, reloads[block].text))

    def _new_register(self, virtual: VirtualRegister) -> RegisterOperand:
        assert virtual.register_class is not None
        return self.rewrite.new_register(virtual.register_class)

    def _store_after(self, definition: Instruction, value: RegisterOperand) -> None:
        common.not_bundled(definition)
        if definition.opcode.is_terminator or definition.opcode.name == "INLINEASM_BR":
            raise Unsafe(f"no store may follow the terminator on {line(definition)}")
        last = definition
        for following in definition.block.instructions[definition.index + 1 :] if definition.is_phi else ():
            if not (following.is_phi or following.opcode.name == "EH_LABEL"):
                break
            last = following
        self.rewrite.insert_after(last, self._access("store", value, definition))

    def _reload_before(self, reader: Instruction, result: RegisterOperand) -> None:
        common.not_bundled(reader)
        instructions, index = reader.block.instructions, reader.index
        while reader.opcode.is_terminator and any(i.opcode.is_terminator for i in instructions[:index]):
            index -= 1
        common.not_bundled(instructions[index])
        self.rewrite.insert_before(instructions[index], self._access("load", result, reader))
        self.has_reload = True

    def _reload_at_end(self, block: Block, result: RegisterOperand) -> None:
        terminator = next((i for i in block.instructions if i.opcode.is_terminator), None)
        if terminator:
            self._reload_before(terminator, result)
            return
        if block.instructions:
            common.not_bundled(block.instructions[-1])
        self.rewrite.append(block, self._access("load", result))
        self.has_reload = True

    def _access(self, verb: str, register: RegisterOperand, *neighbours: Instruction) -> Form:
        name = self._spill.load if verb == "load" else self._spill.store
        memory = slot_memory_operand(verb, self._slot, self._spill.slot_size, self._alignment)
        operands = [register, FrameIndex(self._slot), Immediate(0), NO_REGISTER]
        return build(
            opcode_named(self.rewrite.function, name), operands, [memory], (), location_of(*neighbours)
        )


def _renamed(operand: RegisterOperand, name: str) -> RegisterOperand:
    renamed = operand.copy()
    renamed.virtual = renamed.text = name
    return renamed
