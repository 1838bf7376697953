"""Twins and operand names. They are not exported, so they need a library that keeps its local symbols."""

from mirls.table_builder.hidden import NAMESPACES, RELATIONS
from mirls.table_builder.toolchain import Facts

from .library import Library, function_at, read_all

_AMDGPU_ENCODINGS = "si vi sdwa sdwa9 gfx80 gfx9 gfx10 sdwa10 gfx90a gfx940 gfx11 gfx1170 gfx12 gfx1250 gfx13"
_OPCODE_PAIR_BYTES = 8


def relations(library: Library, target: str, opcode_count: int) -> dict[str, Facts]:
    """By relation, opcode number to opcode number."""
    found = {}
    # Some of the functions are inlined everywhere, but their tables remain.
    for name, function in RELATIONS.get(target, {}).items():
        if table := library.find(f"{NAMESPACES.get(target, target)}::{function}(unsigned int)::Table"):
            found[name] = dict(read_all("II", table[0], table[1] // _OPCODE_PAIR_BYTES))
    if target == "AMDGPU" and (symbol := library.find("AMDGPU::getMCOpcodeGen(unsigned int")):
        encode = function_at(symbol[0], 2)
        for number, family in enumerate(_AMDGPU_ENCODINGS.split()):
            found[f"encoding-{family}"] = {n: encode(n, number) & 0xFFFFFFFF for n in range(opcode_count)}
    return {
        name: {own: twin for own, twin in twins.items() if twin < opcode_count}
        for name, twins in found.items()
    }


def operand_positions(library: Library, target: str, opcode_count: int) -> Facts:
    """Opcode number to pairs of a name's number and its position."""
    table = library.find(f"{target}::getNamedOperandIdx(unsigned int, {target}::OpName)::OperandMap")
    index = library.find(f"{target}::getInstructionIndexForOpLookup(unsigned int)::InstructionIndex")
    if target not in ("AMDGPU", "R600") or not table or not index:
        return {}
    rows = [row for (row,) in read_all("H" if index[1] > opcode_count else "B", index[0], opcode_count)]
    count = max(rows) + 1
    pairs = [
        [(name, position) for name, position in enumerate(row) if position >= 0]
        for row in read_all(f"{table[1] // count}b", table[0], count)
    ]
    return {opcode: pairs[row] for opcode, row in enumerate(rows) if pairs[row]}
