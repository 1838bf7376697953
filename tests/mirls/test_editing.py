import copy
import pickle
import runpy
from pathlib import Path

import pytest

import mirls
from tests.listings import real_log
from tests.support import llc_complaint, source

X86 = "-mtriple=x86_64"
LOOP = source("""
    stack:
      - { id: 0, size: 8 }
    body: |
      bb.0:
        liveins: $r2d
        %0:gr64bit = COPY $r2d
        $r3d = LA %stack.0, 8, $noreg
        $r3l = LHI 1
      bb.1:
        liveins: $r2d, $r3d
        %1:gr64bit = PHI %0, %bb.0, %2, %bb.1
        %2:gr64bit = nsw AGR %1, killed %1, implicit-def $cc
        BRC 15, 8, %bb.1, implicit $cc
      bb.2:
        liveins: $r2d, $r3d
        $r1d = LARL &g + 8
        Return implicit $r2d, implicit $r3d
""")


def test_operands_have_types_and_are_still_text():
    _, address, _, phi, add, branch, symbol, _ = mirls.parse(LOOP).instructions()
    _, slot, offset, _ = address.operands
    assert (type(slot), slot.name, offset.value, offset) == (mirls.SlotOperand, "%stack.0", 8, "8")
    second = add.operands[2]
    assert (second.name, second.flags, second.register_class) == ("%1", {"killed"}, "gr64bit")
    assert second.instruction is add and second.position == 2 and add.flags == ("nsw",)
    assert add.operands[3].is_def and add.operands[3].is_implicit and not add.operands[3].is_virtual
    assert branch.operands[2].number == 1 and phi.block.predecessors == (0, 1)
    assert (symbol.operands[1].kind, symbol.operands[1].name, symbol.operands[1].offset) == (
        "external",
        "&g",
        8,
    )


def test_a_module_can_be_sent_to_another_process():
    module = mirls.parse(LOOP)
    assert pickle.loads(pickle.dumps(module)) == copy.deepcopy(module) == module


def test_definitions_and_uses():
    first, address, low, phi, add, _, _, leave = mirls.parse(LOOP).instructions()
    assert [each.instruction for each in phi.operands[3].definitions()] == [add]
    assert [each.position for each in phi.operands[0].uses()] == [1, 2]
    assert [each.instruction for each in leave.operands[1].definitions()] == [address, low]
    assert low.operands[0].uses() == [leave.operands[1]]
    assert [each.instruction for each in first.operands[1].uses()] == [first, leave]
    assert leave.operands[0].is_live_in and not leave.operands[1].is_live_in
    assert len(first.function.mentions("$r3l")) == 3


def test_liveness():
    first, _, low, phi, add, branch, symbol, _ = mirls.parse(LOOP).instructions()
    assert first.is_live_after("%0") and low.is_live_after("%0") and not phi.is_live_after("%0")
    assert add.is_live_before(add.operands[1]) and not add.is_live_after("%1")
    assert branch.is_live_after("%2") and not add.is_live_before("%2") and not symbol.is_live_before("%2")
    assert add.is_live_after("$cc") and not branch.is_live_after("$cc") and not symbol.is_live_after("$r1d")
    with pytest.raises(ValueError, match="no register `%9`"):
        add.is_live_after("%9")


LINE = "$r2d, $r3d = OLD $r4d,1 /* one */, 2 /* two */, debug-location !1 :: (load (s8)) ; why"


@pytest.mark.parametrize(
    ("change", "after"),
    [
        (lambda e, i: e.set_opcode(i, "NEW"), LINE.replace("OLD", "NEW")),
        (lambda e, i: e.replace_operand(i.operands[3], 7), LINE.replace("1 /*", "7 /*")),
        (lambda e, i: e.replace_operand(i.operands[1], i.operands[0]), LINE.replace("$r3d", "$r2d")),
        (lambda e, i: e.insert_operand(i, 2, "undef $r5d"), LINE.replace("OLD", "OLD undef $r5d,")),
        (lambda e, i: e.insert_operand(i, 5, 0), LINE.replace("*/, debug", "*/, 0, debug")),
        (lambda e, i: e.erase_operand(i.operands[3]), LINE.replace("1 /* one */, ", "")),
        (lambda e, i: e.erase_operand(i.operands[1]), LINE.replace(", $r3d", "")),
        (lambda e, i: [*map(e.erase_operand, i.operands)], "OLD debug-location !1 :: (load (s8)) ; why"),
        (lambda e, i: e.replace(i, f"{i.operands[0]} = LGHI 1", "NOP"), "$r2d = LGHI 1\nNOP ; why"),
        (lambda e, i: e.erase(i), "; why"),
        (lambda e, i: (e.insert_after(i, "B"), e.erase(i), e.insert_before(i, "A")), "A\nB ; why"),
        (lambda e, i: (e.insert_before(i, "A", "B"), e.append(i.block, "C")), f"A\nB\n{LINE}\nC"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_edit(change, after, line_end):
    module = mirls.parse(source(LINE).replace("\n", line_end))
    editor, (instruction,) = module.edit(), module.instructions()
    assert (instruction.opcode, instruction.written_opcode) == ("", "OLD")
    change(editor, instruction)
    assert editor.text() == source(after).replace("\n", line_end)


def test_edits_are_minimal():
    module = mirls.parse(source("$r2d = LGHI   1 ; why"))
    editor, (instruction,) = module.edit(), module.instructions()
    editor.replace_operand(instruction.operands[1], -2)
    line = instruction.line
    assert editor.edits() == [mirls.Edit(line=line, column=19, end_line=line, end_column=20, text="-2")]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda e, i: e.erase(i), "already changed"),
        (lambda e, i: e.erase_operand(i.operands[1]), "already changed"),
        (lambda e, i: e.insert_operand(i, 9, 0), "no place 9"),
        (lambda e, i: e.insert_operand(i, 1, "1, 2"), "not one operand"),
        (lambda e, i: e.insert_after(i, "NOP", "bb.7:"), "not one instruction"),
        (lambda e, i: e.erase(next(mirls.parse(LOOP).instructions())), "another module"),
    ],
)
def test_a_refused_edit_changes_nothing(change, said):
    module = mirls.parse(source("$r2d = LGHI 1"))
    editor, (instruction,) = module.edit(), module.instructions()
    editor.replace_operand(instruction.operands[1], 2)
    with pytest.raises(mirls.EditError, match=said):
        change(editor, instruction)
    assert editor.text() == source("$r2d = LGHI 2")


def test_checks_follow_an_operand_but_not_a_new_instruction():
    text = source("; CHECK: [[A:%[0-9]+]]:gr64bit = LGHI 1\n%0:gr64bit = LGHI 1").replace(
        "%s\n", "%s | FileCheck %s\n"
    )
    module = mirls.parse(text)
    editor, (instruction,) = module.edit(), module.instructions()
    editor.set_opcode(instruction, "LGFI")
    assert editor.text() == text.replace("LGHI", "LGFI")
    editor.insert_after(instruction, f"{editor.new_register(instruction.function)}:gr64bit = LGHI 2")
    with pytest.warns(mirls.StaleChecksWarning):
        assert "%1:gr64bit = LGHI 2" in editor.text()


def test_a_call_site_follows_its_call():
    text = source(
        "callSites:\n  - { bb: 0, offset: 1 }\nbody: |\n  bb.0:\n    $r2d = LGHI 1\n    CallBRASL &f"
    )
    module = mirls.parse(text)
    editor = module.edit()
    editor.insert_after(next(module.instructions()), "$r3d = LGHI 2", "$r4d = LGHI 3")
    assert "offset: 3" in editor.text()


@pytest.mark.parametrize(
    "body",
    [
        "liveins: $edi\n%0:gr32 = COPY $edi\n%1:gr32 = BSF32rr %0, implicit-def dead $eflags",
        "liveins: $rdi\n$rax = BSR64rm $rdi, 1, $noreg, 0, $noreg, implicit-def $eflags :: (load (s64))",
    ],
)
def test_the_example_migration(body):
    migrated = runpy.run_path(str(Path(__file__).parents[2] / "examples/migrate_bit_scans.py"))["migrated"]
    text = source(body, X86)
    assert llc_complaint(text, X86, 19) is None and llc_complaint(text, X86, 20)
    assert llc_complaint(migrated(text), X86, 20) is None


def test_a_log(tmp_path):
    path = tmp_path / "llc.log"
    path.write_text(real_log())
    with mirls.open_log(path) as log:
        virtuals = {
            dump.after: any(
                getattr(operand, "is_virtual", False)
                for instruction in dump.module().instructions()
                for operand in instruction.operands
            )
            for dump in log.dumps
            if dump.is_changed and dump.after in ("greedy", "virtregrewriter", "systemz-isel")
        }
        assert path.read_text().split("\n")[log.dumps[0].line - 1].startswith("# ")
    assert virtuals["systemz-isel"] and not virtuals["virtregrewriter"]
    with pytest.raises(mirls.InputError, match="no dump"), mirls.open_log(__file__):
        pass


def test_a_line_that_lacks_an_implicit_operand():
    module = mirls.parse(source("$r2d = AGHI $r2d, 1, debug-location !1"))
    editor, (instruction,) = module.edit(), module.instructions()
    editor.insert_operand(instruction, len(instruction.operands), "implicit-def $cc")
    assert editor.text() == source("$r2d = AGHI $r2d, 1, implicit-def $cc, debug-location !1")
