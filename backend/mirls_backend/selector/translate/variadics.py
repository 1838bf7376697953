"""`va_start`, `va_copy` and `va_end`.

MIR cannot tell llc's frame lowering which registers hold named arguments. So the function saves the others
itself, in an ordinary slot that is laid out as the convention's save area.
"""

from mirls_backend.selector.code import Value
from mirls_backend.selector.description.convention import Arrival
from mirls_backend.selector.description.va_list import VaList
from mirls_backend.selector.translate.operations import Operations
from mirls_grammar.llvm_ir.syntax import VOID, IrError, IrInstruction

_OPERAND_COUNTS = {"va_start": 1, "va_copy": 2, "va_end": 1}


class Variadics:
    def __init__(self, operations: Operations) -> None:
        self._operations = operations
        self._convention = operations.selection.convention
        self._pointer = operations.layout.pointer
        self._arrival: Arrival | None = None
        self._area = ""

    def save_registers(self, arrival: Arrival) -> None:
        """In the entry block of a variadic function."""
        code, routine, va_list = self._operations.code, self._operations.routine, self._convention.va_list
        if va_list is None:
            return
        alignment = self._operations.selection.tables.stack_alignment
        self._arrival, self._area = arrival, routine.add_slot(va_list.area_bytes, alignment)
        unnamed = [each for each in va_list.saved if not each.register.units & arrival.taken]
        routine.live_ins += [f"${each.register.name}" for each in unnamed]
        # The copies go before all else, which could overwrite the registers.
        start = len(code.nodes)
        values = [code.value("COPY", each.type, f"${each.register.name}") for each in unnamed]
        code.nodes[:] = [*code.nodes[start:], *code.nodes[:start]]
        area = code.value("G_FRAME_INDEX", self._pointer, self._area)
        for value, each in zip(values, unnamed, strict=True):
            code.store(value, area, each.offset, alignment)

    def translate(self, name: str, call: IrInstruction) -> list[Value]:
        operations, va_list, size = self._operations, self._convention.va_list, self._pointer.size
        if va_list is None:
            raise IrError(f"{operations.selection.tables.name}'s calling convention has no `va_list`")
        if call.type != VOID or len(call.operands) - 1 != _OPERAND_COUNTS.get(name):
            raise IrError(f"`{call.operands[0].text}` does not take or give these types")
        destination, *source = map(operations.pointer, call.operands[1:])
        for index, field in enumerate(va_list.fields if name != "va_end" else ()):
            offset, code = index * size, operations.code
            value = (
                code.load(self._pointer, source[0], offset, size) if source else self._field(va_list, field)
            )
            code.store(value, destination, offset, size)
        return []

    def _field(self, va_list: VaList, field: str) -> Value:
        code, arrival = self._operations.code, self._arrival
        if arrival is None:
            raise IrError("`llvm.va_start` must be in a variadic function")
        if field == "stack":
            return self._convention.incoming_address(code, self._operations.routine, arrival.stack_bytes, 1)
        if field == "saved":
            return code.value("G_FRAME_INDEX", self._pointer, self._area)
        return code.constant(self._pointer._replace(kind="i"), va_list.count(field, arrival.taken))
