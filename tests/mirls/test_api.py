import runpy
from pathlib import Path

import pytest

import mirls
from tests.support import llc_complaint, source

SPILL = source("""
    stack:
      - { id: 0, type: spill-slot, size: 8, alignment: 8 }
    body: |
      bb.0:
        liveins: $r2d
        $r3d = LG   $r2d, 16, $noreg :: (load (s64)) ; keep me
        STG killed $r3d, %stack.0, 0, $noreg :: (store (s64) into %stack.0)
      bb.1:
        Return
""")


def test_every_public_name_exists():
    assert all(getattr(mirls, name) for name in mirls.__all__)
    assert not hasattr(mirls, "Engine")


def test_check_gives_places_from_one():
    (found,) = mirls.check("name: f\nbody: |\n  bb.0:\n    $r2d = LGHJ 1\n", triple="s390x")
    assert (found.line, found.column, found.end_column, found.severity, found.rule) == (
        4,
        12,
        16,
        "error",
        "unknown-opcode",
    )


def test_check_file(tmp_path):
    path = tmp_path / "a b.mir"
    path.write_text(SPILL, encoding="utf-8-sig")
    assert mirls.check_file(path) == mirls.check(SPILL)
    with pytest.raises(mirls.InputError, match="no such file"):
        mirls.check_file(tmp_path / "missing.mir")
    with pytest.raises(mirls.InputError, match="LLVM 3"):
        mirls.check_file(path, llvm_version=3)


def test_walk_and_print():
    module = mirls.parse(SPILL)
    (function,) = module.functions
    entry = function.blocks[0]
    assert (function.name, function.target, entry.successors, entry.live_ins) == (
        "f",
        "SystemZ",
        (1,),
        ("$r2d",),
    )
    load = entry.instructions[0]
    assert (load.line, load.opcode, load.operands) == (10, "LG", ("def $r3d", "$r2d", "16", "$noreg"))
    assert str(load) == "$r3d = LG $r2d, 16, $noreg :: (load (s64))"
    assert f"    {load} ; keep me\n" in str(module)


def test_apply_action():
    assert "MVC %stack.0, 0, 8, $r2d, 16" in mirls.apply_action(SPILL, "fold-to-mvc", line=11)
    with pytest.raises(mirls.ActionError, match="volatile"):
        mirls.apply_action(SPILL.replace("(load", "(volatile load"), "fold-to-mvc", line=11)
    with pytest.raises(mirls.ActionError, match="did you mean `fold-to-mvc`"):
        mirls.apply_action(SPILL, "fold-to-mcv")


def test_the_example_generates_its_table(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "edge_cases.py"))
    text = capsys.readouterr().out
    opcodes = [function.blocks[0].instructions[1].opcode for function in mirls.parse(text).functions]
    assert opcodes == ["LGFI", "LY", "LY", "L", "L", "LY", "LY", "LGFI"]
    assert llc_complaint(text) is None
