from mirls_backend.analyses.computed_live_ins import computed_live_ins
from mirls_backend.analyses.reaching_definitions import reaching_definitions
from tests.support import function_of

BLOCKS = """
bb.0:
  liveins: $r2l, $r3d
  CIJ $r2l, 0, 8, %bb.3, implicit-def dead $cc
bb.1:
  $r3l = LHI 1
  CIJ $r2l, 1, 8, %bb.3, implicit-def dead $cc
bb.2:
  CallBRASL &g, csr_systemz_elf, implicit-def dead $r14d, implicit-def dead $cc, implicit $fpc
bb.3:
  STG $r3d, $r15d, 160, $noreg
  Return implicit $r3l, implicit $r13d
"""


def test_reaching_definitions_follow_each_part_along_each_path():
    function = function_of(BLOCKS)
    entry, writer, caller, join = function.blocks
    origins = reaching_definitions(function, join.instructions[0], function.target.tables.register("r3d"))
    assert origins == ([(writer.instructions[0], 0)], [caller.instructions[0]], [entry])
    low = reaching_definitions(function, writer.instructions[1], function.target.tables.register("r3l"))
    assert low == ([(writer.instructions[0], 0)], [], [])


def test_computed_live_ins():
    lists = computed_live_ins(function_of(BLOCKS)).values()
    assert [sorted(register.name for register in registers) for registers in lists] == [
        ["r13d", "r2l", "r3d"],
        ["r13d", "r2l", "r3h"],
        ["r13d"],
        ["r13d", "r3d"],
    ]


def test_no_live_ins_are_computed_from_broken_code():
    assert computed_live_ins(function_of("$r2d = NONSENSE $r3d")) is None
