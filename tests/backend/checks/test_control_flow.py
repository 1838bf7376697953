import pytest

from tests.support import analyze, check, check_fix

AARCH64 = "-mtriple=aarch64"
AMDGPU = "-mtriple=amdgcn -mcpu=gfx900"
SP = "implicit-def $sp, implicit $sp"


def test_a_repeated_successor():
    check("""
        bb.0:
          successors: %bb.1, %bb.1
          ;                  ^^^^^ successors: listed twice
        bb.1:
    """)


def test_a_call_need_not_return_and_may_unwind():
    check("""
        bb.0:
          successors: %bb.2
        bb.1:
          Return
        bb.2 (landing-pad):
    """)


@pytest.mark.parametrize(
    ("personality", "finding"),
    [
        ("__CxxFrameHandler3", ""),
        ("__gxx_personality_v0", ";                  ^^^^^ successors: one landing pad"),
    ],
)
def test_two_landing_pads(personality, finding):
    check(f"""
        --- |
          declare i32 @{personality}(...)
          define void @f() personality ptr @{personality} {{ ret void }}
        ...
        ---
        name: f
        body: |
          bb.0:
            successors: %bb.1, %bb.2
            {finding}
          bb.1 (landing-pad):
          bb.2 (landing-pad):
        ...
    """)


def test_asm_goto_targets():
    check("""
        bb.0:
          successors: %bb.1
          INLINEASM_BR &"", 1, 13, %bb.2
          ;                        ^^^^^ successors: `%bb.2` is missing
        bb.1:
          INLINEASM_BR &"", 1, 13, %bb.3
          ;                        ^^^^^ successors: is not marked
        bb.2 (inlineasm-br-indirect-target):
        bb.3:
    """)


def test_a_jump_table_entry_that_is_not_listed():
    check(
        """
        jumpTable:
          kind: block-address
          entries: [{ id: 0, blocks: ['%bb.1', '%bb.2'] }]
        body: |
          bb.0:
            successors: %bb.1
            ;^^^^^^^^^^^^^^^^ unlisted-successor: through `%jump-table.0`
            liveins: $rdi
            JMP64m $noreg, 8, $rdi, %jump-table.0, $noreg
          bb.1:
          bb.2:
        """,
        "-mtriple=x86_64",
    )


def test_a_branch_to_something_else_than_a_block():
    check("JMP_1 7\n;     ^ operand-kind: must name a block", "-mtriple=x86_64")


def test_ends_that_contradict_the_branches():
    check("""
        bb.0:
          BRC 15, 15, %bb.1, implicit undef $cc
          ;^^ block-exit: always taken
        bb.1:
          BRC 14, 8, %bb.1, implicit undef $cc
          ;^^ block-exit: off the end
    """)


def test_terminator_order():
    check("""
        bb.0:
          Return
          $r2d = LGHI 1
          ;      ^^^^ terminator-order: follows the terminator `Return` on line 7
        bb.1:
          JG %bb.0
          ;^ terminator-order: 2 other instructions
          $r2d = LGHI 1
          $r3d = LGHI 1
    """)


def test_a_bundle_that_lost_its_branch_is_one_mistake():
    text = "bb.0:\n  successors: %bb.2\n  $r2d = LGHI 0\n  }\nbb.1:\nbb.2:"
    assert [found.rule.name for found in analyze(text).diagnostics] == ["block-structure"]


def test_a_misspelt_branch_is_one_mistake():
    check("""
        bb.0:
          successors: %bb.2
          JJJJJJ %bb.2
          ;^^^^^ unknown-opcode
        bb.1:
        bb.2:
    """)


@pytest.mark.parametrize(
    ("before", "ending", "after"),
    [
        ("%bb.1", "J %bb.2", "%bb.2"),
        ("%bb.2", "", "%bb.1"),
        ("%bb.1, %bb.1", "", "%bb.1"),
        ("%bb.1(0x10000000), %bb.2(0x70000000)", "J %bb.2", "%bb.2(0x80000000)"),
        ("%bb.1(0x80000000)", "BRC 14, 8, %bb.2, implicit undef $cc", "%bb.1(0x40000000), %bb.2(0x40000000)"),
        ("%bb.0(0x10000000), %bb.1(0x70000000)", "BRC 14, 8, %bb.2, implicit undef $cc", "%bb.2(0x10000000), %bb.1(0x70000000)"),
        ("%bb.3(1), %bb.1(2), %bb.2(3)", "J %bb.2", "%bb.3(0x20000000), %bb.2(0x60000000)"),
        ("%bb.0, %bb.1", "CIJ undef $r2l, 0, 8, %bb.2, implicit-def $cc", "%bb.2, %bb.1"),
    ],
)  # fmt: skip
def test_fix_successors(before, ending, after):
    text = "bb.0:\n  successors: {} ; kept\n  {}\nbb.1:\nbb.2:\nbb.3 (landing-pad):"
    check_fix(text.format(before, ending), text.format(after, ending), "fix-successors")


@pytest.mark.parametrize("branch", ["J %bb.2", "CIJ undef $r2l, 0, 8, %bb.2, implicit-def $cc"])
def test_a_wrong_list_is_not_blamed_on_the_phis(branch):
    check(f"""
        bb.0:
          successors: %bb.1
          ;^^^^^^^^^^^^^^^^ successors: `%bb.2`
          %0:gr64bit = LGHI 0
          {branch}
        bb.1:
          Return
        bb.2:
          %1:gr64bit = PHI %0, %bb.0
          %2:gr64bit = PHI %0, %bb.0
    """)


def test_no_fix_that_would_break_a_phi():
    text = "bb.0:\n  successors: %bb.1\n  J %bb.0\nbb.1:\n  %1:gr64bit = PHI undef %0:gr64bit, %bb.0"
    [diagnostic] = analyze(text).diagnostics
    assert (diagnostic.rule.name, diagnostic.fixes) == ("successors", ())


def test_no_fix_that_would_bypass_a_definition():
    text = """
        bb.0:
          successors: %bb.1
          BRC 14, 8, %bb.2, implicit undef $cc
        bb.1:
          %0:gr64bit = LGHI 0
        bb.2:
          $r2d = COPY %0
    """
    [diagnostic] = analyze(text).diagnostics
    assert (diagnostic.rule.name, diagnostic.fixes) == ("successors", ())


def test_phi_structure():
    check("""
        bb.0:
          %0:gr64bit = LGHI 0
        bb.1:
          %1:gr64bit = PHI %bb.0, %0
          ;                ^^^^^ phi-structure: no value before it
          %2:gr64bit = PHI %0, 0
          ;                    ^ phi-structure: expected the block
          %3:gr64bit = PHI internal %0, %bb.0
          ;                ^^^^^^^^^^^ phi-structure: cannot be `internal`
          $r2d = PHI %0, %bb.0
          ;^^^ phi-structure: virtual register
          %4:gr64bit = LGHI 0
          %5:gr64bit = PHI %0, %bb.0
          ;            ^^^ phi-structure: follows `LGHI`
    """)


def test_phi_predecessors():
    check("""
        bb.0:
          %0:gr64bit = LGHI 0
        bb.1:
          %1:gr64bit = PHI %0, %bb.0, %0, %bb.2
          ;                               ^^^^^ phi-predecessors: `%bb.1` is, and has no value
          %2:gr64bit = PHI %0, %bb.0
          ;            ^^^ phi-predecessors: no value for `%bb.1`
          J %bb.1
        bb.2:
          Return
    """)


def test_an_unreachable_phi_may_lack_values():
    check("bb.0:\n  Return\nbb.1:\nbb.2:\n  %0:gr64bit = PHI")


def test_call_frames_in_one_block():
    check(
        f"""
        ADJCALLSTACKDOWN 8, 8, {SP}
        ADJCALLSTACKUP 16, 0, {SP}
        ADJCALLSTACKUP 16, 0, {SP}
        ;^^^^^^^^^^^^^ call-frame: no call frame is open
        ADJCALLSTACKDOWN 16, 0, {SP}
        ADJCALLSTACKDOWN 16, 0, {SP}
        ;^^^^^^^^^^^^^^^ call-frame: still open
        ADJCALLSTACKUP 32, 0, {SP}
        ;              ^^ call-frame: set up 16
        ADJCALLSTACKDOWN 0, 0, {SP}
        RET_ReallyLR
        ;^^^^^^^^^^^ call-frame: returns inside
        """,
        AARCH64,
    )


@pytest.mark.parametrize(
    "label", ["bb.1 (call-frame-size 16):", "bb.1:\n;^^^ call-frame: no `call-frame-size 16`"]
)
def test_a_call_frame_across_blocks(label):
    check(f"bb.0:\n  ADJCALLSTACKDOWN 16, 0, {SP}\n{label}\n  ADJCALLSTACKUP 16, 0, {SP}", AARCH64)


def test_paths_that_disagree_on_the_call_frame():
    check(
        f"""
        bb.0:
          CBZX undef $x0, %bb.2
        bb.1:
          ADJCALLSTACKDOWN 0, 0, {SP}
          ;^^^^^^^^^^^^^^^ call-frame: `%bb.1` ends inside
        bb.2:
          RET_ReallyLR
        """,
        AARCH64,
    )


def test_adjusts_stack():
    body = f"isSSA: false\nbody: |\n  bb.0:\n    ADJCALLSTACKDOWN 0, 0, {SP}\n"
    check(f"frameInfo: {{ adjustsStack: true }}\n{body}", AARCH64)
    check(f"{body}    ;^^^^^^^^^^^^^^^ adjusts-stack", AARCH64)


@pytest.mark.parametrize(
    ("flags", "other", "message"),
    [
        (AARCH64, "offset: 0", None),
        (AARCH64, "offset: 16, type: spill-slot", None),
        (AARCH64, "offset: 4", "overlaps"),
        (AARCH64, "offset: 16", "nearer to the caller"),
        (AMDGPU, "offset: 16", None),
        (AMDGPU, "offset: 0", "nearer to the caller"),
    ],
)
def test_stack_protector(flags, other, message):
    check(
        f"""
        frameInfo: {{ stackSize: 32, stackProtector: '%stack.0' }}
        stack:
          - {{ id: 0, offset: 8, size: 8 }}
          {f"#       ^ stack-protector: {message}" if message else ""}
          - {{ id: 1, {other}, size: 8 }}
        body: |
          bb.0:
        """,
        flags,
    )


def test_a_block_whose_address_is_taken():
    check("""
        --- |
          @p = global ptr blockaddress(@f, %a)
          define void @f() {
            br label %a
          a:
            br label %b
          b:
            ret void
          }
        ...
        ---
        name: f
        body: |
          bb.0 (ir-block-address-taken %ir-block.a):
          bb.1 (ir-block-address-taken %ir-block.b):
          ;^^^ address-taken
        ...
    """)


def test_noconvergent():
    check("noconvergent S_BARRIER\nnoconvergent S_NOP 0\n;^^^^^^^^^^^ convergence: not convergent", AMDGPU)


def test_uses_of_tokens():
    check(
        """
        %0:sgpr_64 = CONVERGENCECTRL_ENTRY
        %1:sgpr_64 = CONVERGENCECTRL_ANCHOR
        S_BARRIER implicit %1
        S_BARRIER implicit %0
        S_BARRIER implicit %1
        ;         ^^^^^^^^^^^ convergence: ended its region
        S_BARRIER
        ;^^^^^^^^ convergence: needs a token
        S_NOP 0, implicit %0
        ;        ^^^^^^^^^^^ convergence: cannot use a token
        """,
        AMDGPU,
    )


@pytest.mark.parametrize(
    ("header", "latch", "message"),
    [
        ("%1:sgpr_64 = CONVERGENCECTRL_LOOP %0", "S_BARRIER implicit %1", None),
        ("", "S_BARRIER implicit %0", "from outside this cycle"),
        ("", "%1:sgpr_64 = CONVERGENCECTRL_LOOP %0", "only entry block"),
    ],
)
def test_tokens_in_a_cycle(header, latch, message):
    drawn = f";{'^' * (len(latch) - 1)} convergence: {message}" if message else ""
    start = "bb.0:\n  %0:sgpr_64 = CONVERGENCECTRL_ENTRY"
    check(f"{start}\nbb.1:\n  {header}\nbb.2:\n  {latch}\n  {drawn}\n  S_BRANCH %bb.1", AMDGPU)


def test_the_hint_for_a_needless_jump_waits_for_register_allocation():
    check("bb.0:\n  J %bb.1\n  ;^^^^^^ needless-jump\nbb.1:", hints=True)
    check("bb.0:\n  %0:gr64bit = LGHI 0\n  J %bb.1\nbb.1:", hints=True)


def test_an_empty_bundle():
    check("""
        BUNDLE {
        ;^^^^^^^ block-structure: empty
        }
        Return
    """)
