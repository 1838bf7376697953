"""The editor's picture of the frame, and the inlay hints about the stack, which snippets have between `«»`."""

import re

from mirls_backend.ide.frame_view import frame_view
from mirls_backend.ide.inlay_hints import inlay_hints
from mirls_grammar.text import Span
from tests.support import analyze, source

X86 = "-mtriple=x86_64-linux-gnu"
AARCH64 = "-mtriple=aarch64-linux-gnu -mattr=+sve"

PUSHES = """
frameInfo: { stackSize: 48 }
fixedStack:
  - { id: 0, type: spill-slot, offset: -16, size: 8, callee-saved-register: '$rbx' }
stack:
  - { id: 0, type: spill-slot, offset: -24, size: 8 }
  - { id: 1, offset: -48, size: 16 }
  - { id: 2, offset: -48, size: 4 }
body: |
  bb.0:
    liveins: $rbx, $rdi
    frame-setup PUSH64r $rbx«[%fixed-stack.0] ($rsp = CFA - 16)», implicit-def $rsp, implicit $rsp
    $rsp = frame-setup SUB64ri32 $rsp, 40«($rsp = CFA - 56)», implicit-def dead $eflags
    $rbx = LEA64r $rsp, 1, $noreg, 12, $noreg«($rbx = &%stack.1 + 4)»
    MOV32mi $rbx, 1, $noreg, 4, $noreg, 7«[%stack.1 + 8]» :: (store (s32) into %stack.0)
    MOV64mr $rsp, 1, $noreg, 32, $noreg, $rdi«[%stack.0]»
    MOV64mr $rsp, 1, $noreg, 0, $noreg, $rdi«[CFA - 56]»
    MOV64mr $rdi, 1, $noreg, 0, $noreg, $rdi
    $rax = MOV64rm $rsp, 1, $noreg, 32, $noreg«[%stack.0]»
    $rsp = frame-destroy ADD64ri32 $rsp, 40«($rsp = CFA - 16)», implicit-def dead $eflags
    $rbx = frame-destroy POP64r«[%fixed-stack.0] ($rsp = CFA - 8)» implicit-def $rsp, implicit $rsp
    RET64«[return address]» implicit $rax
"""
VECTORS = """
frameInfo: { stackSize: 16 }
stack:
  - { id: 0, type: spill-slot, offset: -16, size: 16, alignment: 16, stack-id: scalable-vector }
  - { id: 1, type: spill-slot, offset: -8, size: 8, callee-saved-register: '$lr' }
  - { id: 2, type: spill-slot, offset: -16, size: 8, callee-saved-register: '$fp' }
body: |
  bb.0:
    liveins: $fp, $lr, $z0
    early-clobber $sp = frame-setup STPXpre $fp, $lr, $sp, -2«[%stack.2, %stack.1] ($sp = CFA - 16)» :: (store (s64) into %stack.2), (store (s64) into %stack.1)
    $fp = frame-setup ADDXri $sp, 0, 0«($fp = CFA - 16)»
    $sp = frame-setup ADDVL_XXI $sp, -2«($sp = CFA - 16 - 32 * vscale)», implicit $vg
    STR_ZXI $z0, $fp, -1«[%stack.0]» :: (store (<vscale x 1 x s128>) into %stack.0)
    BRK 1
"""


def plain(snippet):
    return re.sub("«.*?»", "", snippet)


def check_hints(snippet, flags):
    analysis = analyze(plain(snippet), flags)
    text = analysis.text
    for offset, label, _ in reversed(list(inlay_hints(analysis, Span(0, len(text))))):
        if label.startswith(("[", "($")):
            text = f"{text[:offset]}«{label}»{text[offset:]}"
    assert text == source(snippet, flags)


def view_at(snippet, words, flags=X86):
    [(_, function)] = analyze(plain(snippet), flags).functions
    return function, frame_view(function, function.text.index(words))


def by_slot(view):
    return {each.band.slot.slot: each for each in view.bands if each.band.slot}


def test_hints_go_by_the_address_and_not_by_the_memory_operand():
    check_hints(PUSHES, X86)


def test_hints_for_pairs_and_scalable_slots():
    check_hints(VECTORS, AARCH64)


def test_no_hints_before_frame_layout_or_where_the_stack_pointer_is_lost():
    check_hints(
        """
        stack: [ { id: 0, size: 8 } ]
        body: |
          bb.0:
            MOV64mi32 %stack.0, 1, $noreg, 0, $noreg, 1
            PUSH64i32 1, implicit-def $rsp, implicit $rsp
        """,
        X86,
    )
    check_hints(
        """
        frame-setup PUSH64i32 1«[CFA - 16] ($rsp = CFA - 16)», implicit-def $rsp, implicit $rsp
        $rsp = MOV64rm $rdi, 1, $noreg, 0, $noreg
        PUSH64i32 1, implicit-def $rsp, implicit $rsp
        """,
        X86,
    )


def test_the_bands_cover_the_frame():
    _, view = view_at(PUSHES, "MOV32mi")
    assert [(band.kind, band.size, band.join, verbs) for band, verbs, _ in view.bands] == [
        ("return address", 8, "touching", []),
        ("save", 8, "touching", []),
        ("spill", 8, "touching", []),
        ("gap", 8, "touching", []),
        ("variable", 16, "touching", ["stored"]),
        ("variable", 4, "overlapping", []),
        ("gap", 8, "touching", []),
        ("pointer", 0, "touching", []),
    ]
    assert not any(each.band.is_below_stack for each in view.bands)
    _, view = view_at(VECTORS, "BRK", AARCH64)
    assert [each.band.size_in_words for each in view.bands] == ["8", "8", "16 * vscale", "16 * vscale", ""]


def test_a_label_stands_for_its_first_instruction_where_nothing_is_allocated():
    _, view = view_at(PUSHES, "bb.0")
    save = by_slot(view)["%fixed-stack.0"]
    assert (save.band.is_empty, save.band.is_below_stack, save.verbs) == (True, True, ["stored"])
    assert not view.bands[0].band.is_below_stack


def test_a_slot_leads_to_its_next_access_and_round_again_or_to_its_declaration():
    def next_line(words, slot):
        function, view = view_at(PUSHES, words)
        return function.text[by_slot(view)[slot].next_offset :]

    assert next_line("MOV64mr", "%stack.0").startswith("$rax = MOV64rm")
    assert next_line("RET64", "%stack.0").startswith("MOV64mr $rsp, 1, $noreg, 32")
    assert next_line("RET64", "%stack.2").startswith("2, offset: -48")


def test_before_frame_layout_the_slots_are_listed():
    snippet = "stack: [ { id: 0, size: 8 }, { id: 1, size: 4 } ]\nbody: |\n  bb.0:\n    $rax = LEA64r %stack.1, 1, $noreg, 0, $noreg"
    _, view = view_at(snippet, "LEA")
    assert [(band.address, band.size, verbs) for band, verbs, _ in view.bands] == [
        ("", 8, []),
        ("", 4, ["used"]),
    ]
    assert "has not been laid out" in view.notes[0]
