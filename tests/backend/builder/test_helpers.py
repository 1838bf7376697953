"""Each helper once with a right call, which llc must accept, and once with a wrong one."""

import inspect
from types import SimpleNamespace

import pytest

from mirls import BlockBuilder, BuildError, ModuleBuilder
from tests.support import llc_complaint

TYPES = {
    "s1": "s1",
    "s16": "s16",
    "s32": "s32",
    "s64": "s64",
    "p0": "p0",
    "v2": "<2 x s32>",
    "v4": "<4 x s32>",
}
V2, V4 = TYPES["v2"], TYPES["v4"]


def start():
    module = ModuleBuilder("aarch64")
    function = module.function("f")
    block, later = function.block(["$x0"]), function.block()
    values = {name: block.undef(type) for name, type in TYPES.items()}
    return (
        module,
        block,
        SimpleNamespace(**values, later=later, slot=function.stack_slot(8, 8), g=module.declare("g")),
    )


# A helper, its right arguments, the opcodes that they give, wrong arguments, and the operand at fault.
CASES = [
    ("copy", lambda v: ("s64", "$x0"), "COPY", lambda v: ("s32", v.s64), 1),
    ("undef", lambda v: ("p0",), "G_IMPLICIT_DEF", lambda v: ("gpr64",), 0),
    ("constant", lambda v: ("s16", 65535), "G_CONSTANT", lambda v: (V2, 2**32), 1),
    ("constant", lambda v: (V2, -1), "G_CONSTANT G_BUILD_VECTOR", lambda v: ("gpr32", 1), 0),
    ("float_constant", lambda v: ("s32", 0.1), "G_FCONSTANT", lambda v: ("s16", 1e9), 1),
    ("float_constant", lambda v: ("<2 x s16>", 0.1), "G_FCONSTANT G_BUILD_VECTOR", lambda v: ("s8", 1.0), 0),
    ("splat", lambda v: (V4, v.s32), "G_BUILD_VECTOR", lambda v: (V4, v.s64), 0),
    ("splat", lambda v: ("<vscale x 2 x s32>", v.s32), "G_SPLAT_VECTOR", lambda v: ("s32", v.s32), 0),
    ("frame_index", lambda v: ("p0", v.slot), "G_FRAME_INDEX", lambda v: ("p0", "%stack.7"), 1),
    ("global_value", lambda v: ("p0", v.g), "G_GLOBAL_VALUE", lambda v: ("s64", v.g), 0),
    ("block_address", lambda v: ("p0", v.later), "G_BLOCK_ADDR", lambda v: ("s64", v.later), 0),
    ("dynamic_allocation", lambda v: ("p0", v.s64, 16), "G_DYN_STACKALLOC", lambda v: ("p0", v.p0), 1),
    ("ptr_add", lambda v: ("p0", v.p0, v.s64), "G_PTR_ADD", lambda v: ("p0", v.p0, v.s32), 2),
    ("materialize_ptr_add", lambda v: (v.p0, -8), "G_CONSTANT G_PTR_ADD", lambda v: (v.s64, 8), 1),
    ("materialize_ptr_add", lambda v: (v.p0, 0), "", lambda v: (v.s64, 0), 1),
    ("ptr_mask", lambda v: ("p0", v.p0, v.s64), "G_PTRMASK", lambda v: ("p0", v.p0, v.p0), 2),
    ("mask_low_ptr_bits", lambda v: ("p0", v.p0, 4), "G_CONSTANT G_PTRMASK", lambda v: ("s64", v.s64, 4), 0),
    ("load", lambda v: (V2, v.p0), "G_LOAD", lambda v: ("s32", v.s64), 1),
    ("sext_load", lambda v: ("s32", v.p0, "s8"), "G_SEXTLOAD", lambda v: ("s32", v.s64, "s8"), 1),
    ("zext_load", lambda v: ("s32", v.p0, "s8"), "G_ZEXTLOAD", lambda v: ("s32", v.p0, "s32"), None),
    ("store", lambda v: (v.s32, v.p0), "G_STORE", lambda v: (v.p0, v.s32), 1),
    ("anyext", lambda v: ("s64", v.s32), "G_ANYEXT", lambda v: ("s32", v.s32), 0),
    ("sext", lambda v: ("s64", v.s1), "G_SEXT", lambda v: ("s64", v.p0), 1),
    ("zext", lambda v: ("<2 x s64>", v.v2), "G_ZEXT", lambda v: ("<2 x s64>", v.v4), 0),
    ("trunc", lambda v: ("s16", v.s32), "G_TRUNC", lambda v: ("s64", v.s32), 0),
    ("fptrunc", lambda v: ("s32", v.s64, ["nnan"]), "G_FPTRUNC", lambda v: ("s64", v.s64), 0),
    ("anyext_or_trunc", lambda v: ("s32", v.s32), "COPY", lambda v: ("s64", v.p0), 1),
    ("sext_or_trunc", lambda v: ("s64", v.s32), "G_SEXT", lambda v: ("s64", v.v2), 0),
    ("zext_or_trunc", lambda v: ("s16", v.s32), "G_TRUNC", lambda v: ("s32", v.p0), 1),
    ("sext_inreg", lambda v: ("s32", v.s32, 8), "G_SEXT_INREG", lambda v: ("s32", v.s32, 32), 2),
    ("zext_inreg", lambda v: ("s32", v.s32, 8), "G_CONSTANT G_AND", lambda v: ("s32", v.s64, 8), 1),
    ("bool_ext", lambda v: ("s32", v.s1), "G_ZEXT", lambda v: ("s1", v.s1), 0),
    ("bool_ext", lambda v: ("<2 x s64>", v.v2), "G_SEXT", lambda v: (V2, v.s1), 0),
    ("bool_ext_inreg", lambda v: (V2, v.v2), "G_SEXT_INREG", lambda v: ("s32", v.s16), 1),
    ("cast", lambda v: ("p0", v.s64), "G_INTTOPTR", lambda v: (V4, v.s64), 0),
    ("merge", lambda v: ("s64", [v.s32] * 2), "G_MERGE_VALUES", lambda v: ("s64", [v.s32, v.s16, v.s16]), 1),
    ("merge", lambda v: (V4, [v.v2] * 2), "G_CONCAT_VECTORS", lambda v: (V4, [v.s32]), 0),
    ("unmerge", lambda v: ("s16", v.s64), "G_UNMERGE_VALUES", lambda v: (["s16", "s16"], v.s64), 2),
    ("build_vector", lambda v: (V2, [v.s32] * 2), "G_BUILD_VECTOR", lambda v: (V2, [v.s32] * 3), 0),
    ("build_vector_trunc", lambda v: (V2, [v.s64] * 2), "G_BUILD_VECTOR_TRUNC", lambda v: (V2, [v.s32] * 2), 1),
    ("build_vector_constant", lambda v: (V2, [1, 2]), "G_CONSTANT G_CONSTANT G_BUILD_VECTOR", lambda v: (V2, [1]), 0),
    ("concat_vectors", lambda v: (V4, [v.v2] * 2), "G_CONCAT_VECTORS", lambda v: (V4, [v.v2] * 3), 0),
    ("pad_vector", lambda v: (V4, v.v2), "G_UNMERGE_VALUES G_IMPLICIT_DEF G_BUILD_VECTOR", lambda v: ("<4 x s16>", v.v2), 0),
    ("trim_vector", lambda v: (V2, v.v4), "G_UNMERGE_VALUES G_BUILD_VECTOR", lambda v: (V4, v.v2), 0),
    ("shuffle_vector", lambda v: (V2, v.v4, v.v4, [7, -1]), "G_SHUFFLE_VECTOR", lambda v: (V2, v.v4, v.v4, [8, 0]), 3),
    ("shuffle_splat", lambda v: (V4, v.s32), "G_IMPLICIT_DEF G_CONSTANT G_INSERT_VECTOR_ELT G_SHUFFLE_VECTOR", lambda v: (V4, v.s16), 1),
    ("insert", lambda v: ("s64", v.s64, v.s16, 48), "G_INSERT", lambda v: ("s64", v.s64, v.s16, 49), 3),
    ("extract", lambda v: (V2, v.s64, 0), "G_BITCAST", lambda v: ("s16", v.s64, -1), 2),
    ("insert_vector_element", lambda v: (V2, v.v2, v.s32, 1), "G_CONSTANT G_INSERT_VECTOR_ELT", lambda v: (V2, v.v2, v.v2, 1), 2),
    ("extract_vector_element", lambda v: ("s32", v.v2, v.s64), "G_EXTRACT_VECTOR_ELT", lambda v: ("s32", v.v2, v.s32), 2),
    ("icmp", lambda v: ("slt", "s1", v.s32, v.s32), "G_ICMP", lambda v: ("slt", "s1", v.s32, v.s64), 3),
    ("fcmp", lambda v: ("oeq", "s1", v.s32, v.s32), "G_FCMP", lambda v: ("eq", "s1", v.s32, v.s32), 1),
    ("select", lambda v: ("s32", v.s1, v.s32, v.s32), "G_SELECT", lambda v: ("s32", v.s1, v.s32, v.s64), 3),
    ("value", lambda v: ("MOVZXi", 1, 16), "MOVZXi", lambda v: ("ADDXrr", "$x0", "$wzr"), 2),
    ("emit", lambda v: ("B", v.later), "B", lambda v: ("B", v.later, 1), 1),
]  # fmt: skip
each_case = pytest.mark.parametrize(
    ("helper", "right", "opcodes", "wrong", "operand"), CASES, ids=[c[0] for c in CASES]
)


def test_every_helper_has_a_case():
    public = {name for name, _ in inspect.getmembers(BlockBuilder, callable) if not name.startswith("_")}
    assert public - {case[0] for case in CASES} == {"add_live_in", "add_successor"}


@each_case
def test_llc_accepts_a_right_call(helper, right, opcodes, wrong, operand):
    module, block, values = start()
    getattr(block, helper)(*right(values))
    added = block._block.instructions[len(TYPES) :]
    assert [instruction.opcode.name for instruction in added] == opcodes.split()
    assert llc_complaint(module.text(), "-mtriple=aarch64") is None


@each_case
def test_a_wrong_call_names_its_operand_and_changes_nothing(helper, right, opcodes, wrong, operand):
    module, block, values = start()
    before = module.text()
    with pytest.raises(BuildError) as refusal:
        getattr(block, helper)(*wrong(values))
    assert refusal.value.operand == operand
    assert module.text() == before
    assert str(block.undef("s32")) == f"%{len(TYPES)}"
