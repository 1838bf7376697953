"""Accesses against the slots that they name, once the frame is laid out."""

from tests.support import analyze, check

RISCV, X86 = "-mtriple=riscv64", "-mtriple=x86_64-linux-gnu"
TWO_SLOTS = """
    tracksRegLiveness: false
    stack:
      - {{ id: 0, type: spill-slot, offset: -8, size: 8, alignment: 8 }}
      - {{ id: 1, type: spill-slot, offset: -16, size: 8, alignment: 8 }}
    body: |
      bb.0:
        $x2 = frame-setup ADDI $x2, -16
        {}
"""
SPILL, RELOAD = (
    "SD $x10, $x2, 8 :: (store (s64) into %stack.0)",
    "$x10 = LD $x2, 8 :: (load (s64) from %stack.0)",
)
REALIGNED = """
    tracksRegLiveness: false
    stack:
      - {{ id: 0, type: spill-slot, offset: -64, size: 32, alignment: 32 }}
    body: |
      bb.0:
        frame-setup PUSH64r $rbp, implicit-def $rsp, implicit $rsp
        $rbp = frame-setup MOV64rr $rsp
        $rsp = frame-setup AND64ri32 $rsp, -32, implicit-def $eflags
        $rsp = frame-setup SUB64ri32 $rsp, {}, implicit-def $eflags
        VMOVAPSYmr $rsp, 1, $noreg, 32, $noreg, $ymm0 :: (store (s256) into %stack.0)
        $ymm0 = VMOVAPSYrm $rsp, 1, $noreg, {}, $noreg :: (load (s256) from %stack.0)
"""


def found_in(snippet, flags):
    found = analyze(snippet, flags).diagnostics
    return [(each.rule.name, each.message) for each in found if each.rule.severity != "hint"]


def with_two_slots(*lines):
    return found_in(TWO_SLOTS.format("\n        ".join(lines)), RISCV)


def test_an_access_is_at_its_slot_by_whatever_pointer():
    assert (
        with_two_slots(SPILL, "$x5 = ADDI $x2, 24", "$x10 = LD $x5, -16 :: (load (s64) from %stack.0)") == []
    )
    assert with_two_slots(SPILL, RELOAD.replace("$x2, 8", "$x2, 0")) == [
        ("wrong-slot-address", "this reads `CFA - 16`, in `%stack.1`, but `%stack.0` is at `CFA - 8`")
    ]


def test_accesses_through_one_wrong_pointer_are_one_finding():
    ((rule, _),) = with_two_slots(
        "$x2 = ADDI $x2, -16", SPILL, "SD $x10, $x2, 0 :: (store (s64) into %stack.1)", RELOAD
    )
    assert rule == "wrong-slot-address"


def test_a_pointer_that_is_not_followed_is_trusted():
    assert with_two_slots("SD $x10, $x11, 0 :: (store (s64) into %stack.0)", RELOAD) == []


def test_a_reload_needs_a_store_to_its_address():
    assert with_two_slots(RELOAD) == [
        ("unstored-slot", "`%stack.0` is read here, but nothing ever stores to it")
    ]
    assert with_two_slots("SD $x10, $x2, 8", RELOAD) == []
    assert [rule for rule, _ in with_two_slots("SD $x10, $x2, 0", RELOAD)] == ["unstored-slot"]


def test_an_argument_may_overwrite_a_spill():
    argument = "SD $x11, $x2, 8 :: (store (s64) into stack + 8)"
    ((rule, message),) = with_two_slots(SPILL, argument, RELOAD)
    assert (rule, message) == (
        "overwritten-slot",
        "this reloads `%stack.0`, which the store on line 12 has overwritten",
    )
    assert with_two_slots(SPILL, argument, SPILL, RELOAD) == []


def test_the_red_zone_is_safe_from_signals_but_not_from_calls():
    snippet = """
        tracksRegLiveness: false
        stack:
          - {{ id: 0, type: spill-slot, offset: {}, size: 8, alignment: 8 }}
        body: |
          bb.0:
            frame-setup PUSH64r undef $rax, implicit-def $rsp, implicit $rsp
            MOV64mr $rsp, 1, $noreg, {}, $noreg, $rdi :: (store (s64) into %stack.0)
            {}
            $rax = MOV64rm $rsp, 1, $noreg, {}, $noreg :: (load (s64) from %stack.0)
        """
    check(snippet.format(-144, -128, "NOOP", -128), X86)
    ((_, message),) = found_in(snippet.format(-152, -136, "NOOP", -136), X86)
    assert message == "this reloads from 136 bytes below the stack pointer, and the red zone has only 128"
    ((_, message),) = found_in(
        snippet.format(-24, -8, "CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp", -8), X86
    )
    assert "may have overwritten" in message


def test_in_a_realigned_frame_the_accesses_must_agree():
    flags = f"{X86} -mattr=+avx"
    check(REALIGNED.format(64, 32), flags)
    assert found_in(REALIGNED.format(64, 0), flags) == [
        ("wrong-slot-address", "this reads `realigned SP - 64`, but `%stack.0` is at `realigned SP - 32`")
    ]
    assert found_in(REALIGNED.format(32, 32), flags) == [
        ("overwritten-slot", "`%stack.0` is at `realigned SP`, which may reach the saved registers")
    ]


def test_after_an_alloca_the_stack_pointer_finds_no_slot():
    snippet = TWO_SLOTS.format(f"$x2 = SUB $x2, $x10\n        {SPILL}")
    dynamic = snippet.replace("    body:", "      - { id: 2, type: variable-sized, alignment: 1 }\n    body:")
    ((_, message),) = found_in(dynamic, RISCV)
    assert "a stack pointer that has moved by a variable amount on line 12" in message


def test_vectors_of_a_known_length_are_at_plain_offsets():
    check(
        """
        tracksRegLiveness: false
        stack:
          - { id: 0, type: spill-slot, offset: -8, size: 8, alignment: 8, stack-id: scalable-vector }
          - { id: 1, type: spill-slot, offset: -16, size: 8, alignment: 8, stack-id: scalable-vector }
        body: |
          bb.0:
            $x2 = frame-setup ADDI $x2, -32
            VS1R_V $v8, $x2 :: (store (<vscale x 1 x s64>) into %stack.1)
            $x5 = ADDI $x2, 16
            VS1R_V $v9, $x5 :: (store (<vscale x 1 x s64>) into %stack.0)
        """,
        f"{RISCV} -mattr=+v",
    )


def test_a_value_that_was_never_defined_may_be_reloaded_before_its_first_spill():
    assert with_two_slots("$x11 = IMPLICIT_DEF", "$x11 = ADDI $x0, 1", RELOAD, SPILL) == []


def test_realigning_may_take_two_shifts():
    check(
        """
        tracksRegLiveness: false
        stack:
          - { id: 0, type: spill-slot, offset: -8192, size: 4, alignment: 8192 }
          - { id: 1, type: variable-sized, alignment: 1 }
        body: |
          bb.0:
            $sp = frame-setup SUBri $sp, 8192, 14, $noreg, $noreg
            $sp = MOVsi $sp, 107, 14, $noreg, $noreg
            $sp = MOVsi $sp, 106, 14, $noreg, $noreg
            STRi12 $r0, $sp, 0, 14, $noreg :: (store (s32) into %stack.0)
        """,
        "-mtriple=armv5-none-eabi",
    )
