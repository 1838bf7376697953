"""The instructions that neither branch nor call."""

from functools import cached_property

from mirls_backend.engine.plugins import target_for
from mirls_backend.facets.generic_types import GenericTypes
from mirls_backend.selector.attributes import check_flags
from mirls_backend.selector.code import BOOLEAN, Code, Routine, Type, Value
from mirls_backend.selector.description.selection import Selection
from mirls_backend.selector.translate.labels import TakenLabels
from mirls_backend.selector.translate.layout import Layout
from mirls_backend.selector.translate.values import Values
from mirls_grammar.llvm_ir.module import Module
from mirls_grammar.llvm_ir.syntax import IrError, IrInstruction, IrValue

# For each cast, the kinds of type that it takes and gives.
_CASTS = {
    **dict.fromkeys(("trunc", "zext", "sext"), "ii"),
    **dict.fromkeys(("fptrunc", "fpext"), "ff"),
    **dict.fromkeys(("fptosi", "fptoui"), "fi"),
    **dict.fromkeys(("sitofp", "uitofp"), "if"),
    **dict.fromkeys(("ptrtoint", "ptrtoaddr"), "pi"),
    "inttoptr": "ip",
}
_PREDICATES = {
    "icmp": "eq ne slt sle sgt sge ult ule ugt uge",
    "fcmp": "false true ord uno oeq one olt ole ogt oge ueq une ult ule ugt uge",
}
_OPERAND_COUNTS = {"fneg": 1, "freeze": 1, "select": 3, "insertelement": 3, "shufflevector": 3}


class Operations:
    def __init__(self, module: Module, selection: Selection, labels: TakenLabels) -> None:
        self.module = module
        self.selection = selection
        self.layout = Layout(selection.tables, module)
        self.values = Values(module, self.layout, labels, self.operation)
        self.routine = Routine()

    @property
    def code(self) -> Code:
        return self.values.code

    def operation(self, instruction: IrInstruction) -> Value:
        opcode = instruction.opcode
        check_flags(instruction)
        if opcode == "getelementptr":
            return self._element_pointer(instruction)
        if opcode in _CASTS or opcode == "bitcast":
            return self._cast(instruction)
        if len(instruction.operands) != (count := _OPERAND_COUNTS.get(opcode, 2)):
            raise IrError(f"`{opcode}` takes {count} operand{'s' * (count > 1)}")
        if opcode == "freeze" and instruction.operands[0].kind == "undefined":
            return self.values.of(instruction.operands[0]._replace(kind="zero"))
        if opcode.endswith("element"):
            return self._lane(instruction)
        if opcode == "shufflevector":
            return self._shuffle(*instruction.operands)
        operands = [self.values.of(operand) for operand in instruction.operands]
        type = operands[-1].type
        if any(operand.type != type for operand in operands[opcode == "select" :]):
            raise IrError(f"the operands of `{opcode}` differ in type")
        if opcode in _PREDICATES:
            return self._compare(instruction, *operands)
        if opcode not in ("select", "freeze") and type.kind != ("f" if opcode.startswith("f") else "i"):
            raise IrError(f"`{opcode}` does not take `{instruction.type}`")
        if opcode == "select" and operands[0].type.element != BOOLEAN:
            raise IrError("the condition of `select` must be `i1`")
        return self.code.value(f"G_{opcode.upper()}", type, *operands)

    def _compare(self, instruction: IrInstruction, left: Value, right: Value) -> Value:
        opcode, predicate = instruction.opcode, instruction.words[-1] if instruction.words else ""
        if predicate not in _PREDICATES[opcode].split():
            raise IrError(f"`{opcode}` needs one of these predicates: {_PREDICATES[opcode]}")
        if (left.type.kind == "f") != (opcode == "fcmp"):
            raise IrError(f"`{opcode}` does not take `{instruction.type}`")
        type = BOOLEAN._replace(lanes=left.type.lanes)
        if predicate in ("true", "false") and not type.lanes:
            return self.code.constant(type, predicate == "true")
        return self.code.value(f"G_{opcode.upper()}", type, predicate, left, right)

    def _cast(self, instruction: IrInstruction) -> Value:
        code, opcode = self.code, instruction.opcode
        source, type = self.values.of(instruction.operands[0]), self.layout.value_type(instruction.type)
        kinds = source.type.kind + type.kind
        if opcode == "bitcast":
            sizes = {each.bits * (each.lanes or 1) for each in (source.type, type)}
            is_valid = len(sizes) == 1 and kinds.count("p") != 1
        else:
            is_valid = kinds == _CASTS[opcode] and source.type.lanes == type.lanes
        if opcode.endswith(("ext", "trunc")):
            is_valid &= (
                source.type.bits < type.bits if opcode.endswith("ext") else source.type.bits > type.bits
            )
        if not is_valid:
            raise IrError(
                f"`{opcode}` cannot turn `{instruction.operands[0].type}` into `{instruction.type}`"
            )
        if opcode == "bitcast" and source.type == type:
            return source
        integer = type._replace(kind="i", bits=self.layout.pointer.bits)
        if opcode.startswith("ptrto"):
            return code.resized(code.value("G_PTRTOINT", integer, source), type, "G_ZEXT")
        if opcode == "inttoptr":
            source = code.resized(source, integer, "G_ZEXT")
        return code.value(f"G_{opcode.upper()}", type, source)

    def integer(self, operand: IrValue, type: Type, extension: str, lane: int | None = None) -> Value:
        """With `lane`, a vector gives that one."""
        given = self.layout.value_type(operand.type)
        if given.kind == "i" and given.lanes and lane is not None:
            return self.code.resized(self.lane(self.values.of(operand), lane), type, extension)
        if given.kind != "i" or given.lanes:
            raise IrError(f"expected an integer here, not `{operand.type}`")
        if operand.kind == "integer":
            scratch = Code()
            number = scratch.resized(scratch.constant(given, int(operand.text)), type, extension).constant
            return self.code.constant(type, number or 0)
        return self.code.resized(self.values.of(operand), type, extension)

    def pointer(self, operand: IrValue) -> Value:
        if self.layout.value_type(operand.type) != self.layout.pointer:
            raise IrError(f"expected a `ptr` here, not `{operand.type}`")
        return self.values.of(operand)

    @cached_property
    def _lane_index(self) -> Type:
        return Type("i", GenericTypes.of(target_for(self.selection.tables)).vector_index_bits())

    def lane(self, vector: Value, number: int) -> Value:
        index = self.code.constant(self._lane_index, number)
        return self.code.value("G_EXTRACT_VECTOR_ELT", vector.type.element, vector, index)

    def _lane(self, instruction: IrInstruction) -> Value:
        *operands, lane = instruction.operands
        vector, *element = map(self.values.of, operands)
        if not vector.type.lanes or any(each.type != vector.type.element for each in element):
            raise IrError(f"`{instruction.opcode}` takes a vector{' and one of its elements' * len(element)}")
        index = self.integer(lane, self._lane_index, "G_ZEXT")
        if element:
            return self.code.value("G_INSERT_VECTOR_ELT", vector.type, vector, *element, index)
        return self.code.value("G_EXTRACT_VECTOR_ELT", vector.type.element, vector, index)

    def _shuffle(self, first: IrValue, second: IrValue, mask: IrValue) -> Value:
        sources, count = (
            [self.values.of(first), self.values.of(second)],
            self.layout.value_type(mask.type).lanes,
        )
        type = sources[0].type
        picks = mask.elements if mask.kind == "vector" else (mask.elements or (mask,)) * count
        if not (type.lanes and type == sources[1].type and 0 < count == len(picks)):
            raise IrError("`shufflevector` takes two vectors of one type, and a mask")
        lanes = []
        for pick in picks:
            number = int(pick.text or 0) if pick.kind in ("integer", "zero") else -1
            if pick.kind == "undefined":
                lanes.append(self.code.value("G_IMPLICIT_DEF", type.element))
            elif 0 <= number < 2 * type.lanes:
                lanes.append(self.lane(sources[number // type.lanes], number % type.lanes))
            else:
                raise IrError(f"the mask of `shufflevector` must hold constants below {2 * type.lanes}")
        return self.code.value("G_BUILD_VECTOR", type._replace(lanes=count), *lanes)

    def _scaled(self, index: Value, size: int) -> Value:
        if size == 1:
            return index
        opcode, factor = ("G_SHL", size.bit_length() - 1) if size.bit_count() == 1 else ("G_MUL", size)
        return self.code.value(opcode, index.type, index, self.code.constant(index.type, factor))

    def _element_pointer(self, instruction: IrInstruction) -> Value:
        counts = {self.layout.value_type(each.type).lanes for each in instruction.operands} - {0}
        if not counts:
            return self._one_pointer(instruction, self.pointer(instruction.operands[0]), None)
        base, type = self.values.of(instruction.operands[0]), self.layout.pointer._replace(lanes=counts.pop())
        if counts or base.type.kind != "p":
            raise IrError("`getelementptr` takes pointers, and vectors of one length")
        bases = [self.lane(base, lane) if base.type.lanes else base for lane in range(type.lanes)]
        pointers = [self._one_pointer(instruction, each, lane) for lane, each in enumerate(bases)]
        return self.code.value("G_BUILD_VECTOR", type, *pointers)

    def _one_pointer(self, instruction: IrInstruction, address: Value, lane: int | None) -> Value:
        """The constant parts are summed and added last, where an access can fold them."""
        layout, offset, type = self.layout, 0, instruction.type
        for position, index in enumerate(instruction.operands[1:]):
            type = self.module.resolved(type)
            index = index.elements[0] if index.kind == "splat" else index
            is_constant = index.kind == "integer"
            number = (
                Code().constant(layout.value_type(index.type), int(index.text)).constant
                if is_constant
                else None
            )
            if position and type.kind in ("struct", "packed"):
                if number is None or not 0 <= number < len(type.members):
                    raise IrError(f"index {position} must be a constant, and a field of `{type}`")
                offset, type = offset + layout.offset(type, number), type.members[number]
                continue
            if position and not type.members:
                raise IrError(f"index {position} is one too many: `{type}` has no parts")
            type = type.members[0] if position else type
            size, _ = layout.measure(type)
            if number is None:
                distance = self._scaled(self.integer(index, layout.index, "G_SEXT", lane), size)
                address = self.code.value("G_PTR_ADD", layout.pointer, address, distance)
            else:
                offset += number * size
        return self.code.offset(address, offset)

    def allocate(self, instruction: IrInstruction, name: str, *, is_in_entry: bool) -> Value | None:
        """Gives None for a plain slot, whose address is made wherever it is used."""
        code, index, pointer = self.code, self.layout.index, self.layout.pointer
        check_flags(instruction)
        size, natural = self.layout.measure(instruction.type)
        alignment, granted = instruction.alignment or natural, self.selection.tables.stack_alignment
        slack = max(alignment - granted, 0)
        count = instruction.operands[0] if instruction.operands else None
        if is_in_entry and (count is None or count.kind == "integer"):
            size *= int(count.text) % (1 << self.layout.value_type(count.type).bits) if count else 1
            if size >> pointer.bits - 1:
                raise IrError(f"{size} bytes do not fit on the stack")
            slot = self.routine.add_slot(max(size, 1) + slack, min(alignment, granted))
            if not slack:
                self.values.slots[name] = slot
                return None
            start = code.value("G_FRAME_INDEX", pointer, slot)
        else:
            total = (
                self._scaled(self.integer(count, index, "G_ZEXT"), size)
                if count
                else code.constant(index, size)
            )
            total = code.value("G_ADD", index, total, code.constant(index, slack + granted - 1))
            total = code.value("G_AND", index, total, code.constant(index, -granted))
            self.routine.add_slot(None, 1)
            start = code.value("G_DYN_STACKALLOC", pointer, total, 1)
        if not slack:
            return start
        return code.value("G_PTRMASK", pointer, code.offset(start, slack), code.constant(index, -alignment))
