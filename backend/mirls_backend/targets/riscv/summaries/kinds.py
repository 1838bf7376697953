"""The kinds of operand: each has a name and a purpose."""

from mirls_backend.facets.descriptions import OperandWords
from mirls_backend.tables import OperandInfo

_KINDS = {
    # Scalars
    "rd": "rd: the result",
    "rs1": "rs1: the first source",
    "rs2": "rs2: the second source",
    "rs3": "rs3: the third source",
    "source": "rs1: the source",
    "imm": "imm: the immediate",
    "simm": "imm: the immediate, which is sign-extended",
    "upper": "imm: bits 12 to 31 of the constant",
    "shifted": "rs1: the value that is shifted or rotated",
    "shamt": "shamt: the shift amount, in bits",
    "amount": "rs2: the shift amount, of which only the low bits count",
    "bit_imm": "bit: `shamt`, the number of the bit, from the lowest",
    "bit_rs2": "bit: `rs2`, the number of the bit, from the lowest",
    "dividend": "rs1: the dividend",
    "divisor": "rs2: the divisor",
    "factor1": "rs1: the first factor",
    "factor2": "rs2: the second factor",
    "addend": "rs3: the addend, which is combined with the product",
    "magnitude": "rs1: the number whose magnitude is kept",
    "sign": "rs2: the number that decides the sign",
    "old": "old value: what the result's register holds before",
    "accumulator": "accumulator: what the result's register holds before",
    "tested": "rs2: the condition, which is compared with zero",
    "low": "low: the low half",
    "high": "high: the high half",
    "msb": "msb: the highest bit of the field",
    "lsb": "lsb: the lowest bit of the field",
    "width": "width: the number of bits in the field",
    "bits": "width: the number of bits, with the sign, that the result fits in",
    "width_less_1": "width - 1: the number of bits in the field, less 1",
    "rounding": "rounding: `frm`, the rounding mode",
    "constant": "constant: its place in a table of 32 floating-point numbers",
    "bound": "bound: the magnitude from which every number is integral already",
    "byte": "bs: which byte of `rs2` is used",
    "round": "round: the number of the round",
    "scratch": "scratch: a register that the expansion overwrites",
    # Memory
    "base": "base: `rs1`, the base of the address",
    "displacement": "displacement: the offset in bytes that is added to the base",
    "index": "index: the register that is added to the address",
    "index_shift": "shift: by how many bits the index is shifted left",
    "loaded": "rd: the value that is loaded",
    "loaded2": "rd2: the value that is loaded from the higher address",
    "value": "value: `rs2`, which is stored",
    "value2": "value 2: what is stored at the higher address",
    "new_base": "new base: the base after the increment",
    "step": "step: what is added to the base",
    "step_shift": "shift: by how many bits the step is shifted left",
    "pair_index": "offset: the distance from the base, in pairs",
    "pair_shift": "shift: the logarithm of a pair's size, which is fixed",
    "words": "count: the number of words",
    "previous": "rd: what memory held before",
    "operand": "value: `rs2`, which is combined with memory or replaces it",
    "status": "rd: 0 if the store was made",
    "expected": "expected: what memory must hold",
    "desired": "new value: what is stored if memory holds the expected value",
    "field_mask": "mask: ones at the bits of the word that are updated",
    "sign_shift": "shift: the amount of the shifts that sign-extend the field",
    "ordering": "ordering: the memory ordering",
    "predecessors": "pred: the predecessor set: the kinds of earlier access that are ordered",
    "successors": "succ: the successor set: the kinds of later access that are ordered",
    "address": "address: the register that holds the address",
    "space": "space: the register that holds the number of the address space, or `$x0` for all",
    # Control
    "target": "target: where control goes",
    "callee": "callee: the function that is called",
    "link": "rd: the return address",
    "symbol": "symbol: the symbol whose address is used",
    "hi": "hi: the symbol, for its upper 20 bits",
    "lo": "lo: the symbol, for its lower 12 bits",
    "lhs": "lhs: the left side of the comparison",
    "rhs": "rhs: the right side of the comparison",
    "condition": "condition: how the two sides are compared",
    "branch": "branch: the opcode of the branch that skips the operation",
    "true": "true value: the result if the condition holds",
    "false": "false value: the result if the condition does not hold",
    "skipped": "skipped value: the result if the operation is skipped",
    "chosen": "source: the result if the operation is not skipped",
    "selector": "selector: the register that is compared with zero",
    "list": "register list: `rlist`, the registers that are saved or restored",
    "extra": "extra bytes: `spimm`, the stack space beyond what the registers take",
    "entry": "index: the entry of the jump table",
    "frame": "size: the bytes that the call's arguments take on the stack",
    "unused": "unused: it makes no difference to the code",
    "label": "label: what the callee's landing pad must match",
    "check": "check: what is checked, as a number",
    "csr": "csr: the control and status register",
    "old_csr": "rd: what the control and status register held before",
    "uimm": "imm: the 5-bit immediate",
    "fixed_rounding": "rounding: `vxrm`, the fixed-point rounding mode",
    # Vectors
    "vd": "vd: the result",
    "mask_result": "vd: the result, with one bit for each element",
    "vs1": "vs1: the second source vector",
    "vs2": "vs2: the first source vector",
    "vector": "vs2: the source vector",
    "copied": "vs1: the source vector",
    "scalar": "rs1: the scalar that is used for every element",
    "single": "rs1: the scalar for one element",
    "start": "vs1: its element 0 is the start value of the reduction",
    "mask1": "vs1: a source with one bit for each element",
    "mask2": "vs2: a source with one bit for each element",
    "vd_old": "vd in: what the destination holds before, which is a source too",
    "vs3": "vs3: the data that is stored",
    "stride": "stride: `rs2`, the distance in bytes from one element or segment to the next",
    "offsets": "index: `vs2`, a vector of offsets in bytes from the base",
    "indices": "index: which source element each result takes",
    "slide": "offset: by how many elements it slides",
    "element": "index: the number of the element",
    "vm": "mask: `vm`, which is always `v0`: an element is active where it has a 1",
    "carry": "carry: the mask `v0`, with the carry or borrow of each element",
    "choice": "mask: `v0`, which chooses between the sources",
    "passthru": "passthru: the merge value: what the elements that are not computed keep",
    "avl": "vector length: `vl` (AVL), the number of elements to process",
    "wanted": "avl: the vector length that is asked for",
    "new_vl": "new vl: the vector length that it sets",
    "sew": "element width: `SEW`, as the logarithm of its bits",
    "policy": "policy: what happens to the tail, and to inactive elements",
    "vtype": "vector type: `vtype`, the element width, register grouping and policies",
    "most": "avl: `$x0`, which stands for no number of elements",
    # Where no more is known
    "result": "result: a result",
    "input": "source: a source",
}
_PHRASES = {
    "imm": "the immediate",
    "simm": "the sign-extended immediate",
    "uimm": "the immediate",
    "vs1": "the vector `vs1`",
    "vs2": "the vector `vs2`",
    "vector": "the vector `vs2`",
    "scalar": "the scalar `rs1`",
    "single": "the scalar `rs1`",
}
# As an immediate, a scalar register and a vector register.
_VARYING = {
    "second": ("imm", "rs2", ""),
    "extended": ("simm", "rs2", ""),
    "count": ("shamt", "amount", ""),
    "by": ("shamt", "rs2", ""),
    "bit": ("bit_imm", "bit_rs2", ""),
    "written": ("uimm", "source", ""),
    "other": ("imm", "scalar", "vs1"),
    "other_extended": ("simm", "scalar", "vs1"),
    "other_count": ("shamt", "scalar", "vs1"),
}


def words_of(kind: str) -> OperandWords:
    return OperandWords(*_KINDS[kind].split(": ", 1))


def phrase_of(kind: str) -> str:
    """How a summary names it."""
    return _PHRASES.get(kind) or f"`{words_of(kind).name}`"


def settled(kind: str, operand: OperandInfo) -> str:
    """Some families take an immediate or a register in one place."""
    if kind not in _VARYING:
        return kind
    immediate, scalar, vector = _VARYING[kind]
    if operand.register_class is None:
        return immediate
    return vector if vector and operand.register_class.name.startswith("v") else scalar
