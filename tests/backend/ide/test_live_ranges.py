"""Each snippet says, in a comment on each line, the pressure there and the registers that are live after it."""

import re

import pytest

from mirls_backend.analyses.pressure import demands
from mirls_backend.engine import Engine
from mirls_backend.engine.plugins import target_for
from mirls_backend.facets.pressure import Pressure
from mirls_backend.ide.live_ranges import PAGE, picture_of
from mirls_backend.tables import shipped_tables
from tests.support import SYSTEMZ, analyze, function_of, source

X86 = "-mtriple=x86_64-linux-gnu"
AMDGPU = "-mtriple=amdgcn-amd-amdhsa -mcpu=gfx900"
ARM = "-mtriple=armv7-linux-gnueabihf -mattr=+neon"


def check(snippet, flags=SYSTEMZ):
    [(_, function)] = analyze(snippet, flags).functions
    picture = picture_of(function, 0)
    drawn, found = [], []
    for index, row in enumerate(picture.rows):
        line = function.text[row.offset :].partition("\n")[0]
        if expected := re.search(r"; (.*)", line):
            point = 2 * index + 1
            live = [each.name for each in picture.ranges if any(s <= point < e for s, e, _ in each.segments)]
            counts = [f"{each.demand.registers.name}={each.by_row[index]}" for each in picture.charts]
            drawn.append(expected[1].split())
            found.append(counts + live)
    assert drawn
    assert found == drawn


def limits(snippet, flags):
    return {each.registers.name: each.limit for each in demands(function_of(snippet, flags))}


def test_a_loop_keeps_what_the_next_round_reads_and_a_phi_reads_in_its_predecessor():
    check("""
        bb.0:                                                  ; GR64=1 $r2d
          liveins: $r2d
          %0:gr64bit = COPY $r2d                               ; GR64=1 %0
          %1:gr64bit = LGHI 0                                  ; GR64=2 %0 %1
        bb.1:                                                  ; GR64=1 %0
          %2:gr64bit = PHI %1, %bb.0, %3, %bb.1                ; GR64=2 %0 %2
          %3:gr64bit = AGRK %2, %0, implicit-def $cc           ; GR64=2 %0 %3 $cc
          BRC 15, 4, %bb.1, implicit $cc                       ; GR64=2 %0 %3
        bb.2:                                                  ; GR64=1 %3
          $r2d = COPY %3                                       ; GR64=1 $r2d
          Return implicit $r2d                                 ; GR64=1
    """)


def test_unread_and_early_results_take_a_register_and_debug_and_undef_uses_keep_none():
    check("""
        %0:gr64bit = LGHI 1                                    ; GR64=1 %0
        %1:gr64bit = LGHI 1                                    ; GR64=2 %0 %1
        KILL implicit-def early-clobber %2:gr64bit, implicit %0 ; GR64=2 %2
        DBG_VALUE %0, $noreg                                   ; GR64=1 %2
        KILL implicit %2, implicit undef %1                    ; GR64=1
    """)


def test_the_parts_of_a_tuple_live_on_their_own():
    check(
        """
        undef %0.sub0:vreg_128 = V_MOV_B32_e32 0, implicit $exec   ; SGPR=0 VGPR=1 %0
        %0.sub2:vreg_128 = V_MOV_B32_e32 0, implicit $exec         ; SGPR=0 VGPR=2 %0
        %1:vreg_1 = IMPLICIT_DEF                                   ; SGPR=2 VGPR=2 %1 %0
        S_NOP 0, implicit %0                                       ; SGPR=0 VGPR=2 %0
        S_NOP 0, implicit %0.sub2                                  ; SGPR=0 VGPR=1
        """,
        AMDGPU,
    )


def test_two_singles_share_a_double():
    check(
        """
        %0:spr = IMPLICIT_DEF                                  ; DPR=1 SPR=1 %0
        %1:spr = IMPLICIT_DEF                                  ; DPR=1 SPR=2 %0 %1
        %2:qpr = IMPLICIT_DEF                                  ; DPR=3 SPR=2 %2 %0 %1
        KILL implicit %0, implicit %1, implicit %2             ; DPR=3 SPR=2
        """,
        ARM,
    )


def test_a_call_ends_what_it_does_not_preserve_and_a_landing_pad_gets_its_own():
    check(
        """
        bb.0:                                                  ; GR64=2 $rax $rbx
          successors: %bb.1, %bb.2
          liveins: $rax, $rbx
          CALL64r $rax, csr_64, implicit $rsp, implicit $ssp   ; GR64=2 $rbx
        bb.1:                                                  ; GR64=0
          RET64
        bb.2 (landing-pad):                                    ; GR64=2 $rax $rbx
          liveins: $rax, $rbx
          RET64 implicit $rax, implicit $rbx                   ; GR64=2
        """,
        X86,
    )


def test_writing_a_part_of_a_physical_register_keeps_the_rest():
    check(
        """
        $eax = MOV32ri 1                                       ; GR64=1 $eax
        $al = MOV8ri 2                                         ; GR64=1 $eax
        NOOP implicit $eax                                     ; GR64=1
        NOOP                                                   ; GR64=0
        $al = MOV8ri 3                                         ; GR64=1 $eax
        RET64 implicit $al                                     ; GR64=1
        """,
        X86,
    )


def test_a_restored_register_is_live_to_the_return():
    check(
        """
        stack:
          - { id: 0, type: spill-slot, size: 8, callee-saved-register: '$rbx' }
        body: |
          bb.0:                                                ; GR64=1 $rbx
            liveins: $rbx
            PUSH64r $rbx, implicit-def $rsp, implicit $rsp     ; GR64=1
            $rbx = POP64r implicit-def $rsp, implicit $rsp     ; GR64=1 $rbx
            NOOP                                               ; GR64=1 $rbx
            RET64
        """,
        X86,
    )


def test_a_bundle_reads_before_it_writes():
    check(
        """
        bb.0:                                                  ; IntRegs=2 $r0 $r1
          liveins: $r0, $r1
          $r0 = A2_tfr $r1 {                                   ; IntRegs=2 $r0 $r1
            $r1 = A2_tfr $r0                                   ; IntRegs=2 $r0 $r1
          }
          KILL implicit $r0, implicit $r1                      ; IntRegs=2
        """,
        "-mtriple=hexagon",
    )


def test_generic_registers_are_counted_by_bank_and_width():
    function = function_of(
        """
        %0:vgpr(s128) = G_IMPLICIT_DEF
        %1:sgpr(s32) = G_IMPLICIT_DEF
        %2:agpr(s64) = G_IMPLICIT_DEF
        %3:vcc(s1) = G_IMPLICIT_DEF
        %4:_(s64) = G_IMPLICIT_DEF
        S_NOP 0, implicit %0, implicit %1, implicit %2, implicit %3, implicit %4
        """,
        "-mtriple=amdgcn-amd-amdhsa -mcpu=gfx908",
    )
    peaks = {each.registers.name: max(each.by_row) for each in demands(function)}
    assert peaks == {"SGPR": 3, "VGPR": 4, "AGPR": 2, "no bank": 1}


def test_limits_follow_the_subtarget_and_the_function():
    values = "KILL implicit-def %0:vr64bit, implicit-def %1:fp64bit"
    assert limits(values, SYSTEMZ) == {"VR128": 32, "FP64": 16}
    assert limits(values, "-mtriple=s390x-linux-gnu -mcpu=z10") == {"FP64": 16}
    assert limits("%0:b32 = IMPLICIT_DEF", "-mtriple=nvptx64") == {"B32": None}
    kernel = """
        --- |
          define amdgpu_kernel void @f() "amdgpu-flat-work-group-size"="1,256" "amdgpu-waves-per-eu"="8" { ret void }
        ...
        ---
        name: f
        body: |
          bb.0:
            %0:vgpr_32 = IMPLICIT_DEF
    """
    assert limits(kernel, AMDGPU) == {"VGPR": 32}


@pytest.mark.parametrize("name", shipped_tables().target_names)
def test_every_class_that_can_be_allocated_is_counted(name):
    tables = shipped_tables().default_subtarget(name)
    pressure = Pressure.of(target_for(tables))
    classes = [each for each in map(tables.register_class, tables.register_class_names[:150]) if each]
    usable = [each for each in classes if each.is_allocatable and each.members & ~tables.reserved]
    assert usable
    assert [each.name for each in usable if not pressure.of_class(each).home] == []


def test_a_long_function_is_shown_around_the_cursor_in_shared_columns():
    lines = [f"%{n}:gr64bit = LGR %{n - 1}" for n in range(2, 1000)]
    [(_, function)] = analyze(
        "\n".join(["%0:gr64bit = LGHI 0", "%1:gr64bit = LGHI 0", *lines, "KILL %0"])
    ).functions
    picture = picture_of(function, function.text.index("%550:"))
    assert (picture.first_row, len(picture.rows), picture.current) == (4 * PAGE, 3 * PAGE, 151)
    assert picture.ranges[0].segments == [(-1, 6 * PAGE + 1, 1)]
    assert {each.column for each in picture.ranges} == {0, 1, 2}
    assert {step.pressure for step in picture.charts[0].steps} == {1, 2}


def test_an_edit_gives_what_a_fresh_run_does():
    before = source(
        """
        bb.0:
          undef %0.sub0:vreg_64 = V_MOV_B32_e32 0, implicit $exec
        bb.1:
          %0.sub2 = V_MOV_B32_e32 0, implicit $exec
          S_NOP 0, implicit %0
        """,
        AMDGPU,
    )
    engine, after = Engine(), before.replace("vreg_64", "vreg_96")
    demands(engine.analyze(before).functions[0].function)
    assert demands(engine.analyze(after).functions[0].function)[0].by_row == [0, 1, 1, 2, 2]
