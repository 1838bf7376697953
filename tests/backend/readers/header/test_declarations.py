import pytest

from tests.support import SYSTEMZ, analyze, check, check_fix, function_of

BODY = "\nbody: |\n  bb.0:\n"


def test_the_function_is_filled():
    function = function_of("""
        isSSA: false
        registers: [ { id: 7, class: gr64bit } ]
        liveins: [ { reg: '$r2d', virtual-reg: '%7' } ]
        calleeSavedRegisters: [ '$r6d' ]
        frameInfo: { stackSize: 0x10, hasCalls: yes }
        fixedStack: [ { id: 1, type: spill-slot, offset: -8, size: 8, alignment: 4, callee-saved-register: '$r6d' } ]
        jumpTable: { kind: inline, entries: [ { id: 2, blocks: [ '%bb.0' ] } ] }
        body: |
          bb.0:
    """)
    slot = function.frame.objects["%fixed-stack.1"]
    assert (slot.kind, slot.offset, slot.size, slot.alignment) == ("spill-slot", -8, 8, 4)
    assert function.header.callee_saved == (slot.callee_saved,)
    assert function.frame.info == {"stackSize": 16, "hasCalls": True}
    assert [(register.name, virtual) for register, virtual in function.header.live_ins] == [("r2d", "%7")]
    assert function.virtuals["%7"].register_class.name == "gr64bit"
    assert list(function.header.jump_tables["%jump-table.2"]) == [0]
    assert function.tracks_liveness
    assert not function.is_ssa


def test_registers():
    check("""
        registers:
          - { id: 0, class: gr64 }
          #                 ^^^^ unknown-register-class
          - { id: 0, class: gr64bit }
          #       ^ redefinition
          - { id: 1, class: _, preferred-register: '$r2d' }
          #                                        ^^^^^^ invalid-value: generic
          - { id: 2, class: gr64bit, preferred-register: '$r2', flags: [ WWM_REG ] }
          #                                               ^^^ unknown-register
          #                                                              ^^^^^^^ invalid-value
        liveins:
          - { reg: '%0', virtual-reg: '%name' }
          #         ^^ invalid-value: physical
          #                           ^^^^^^^ invalid-value: numbered
        body: |
          bb.0:
            %0 = LGHI 1
    """)


def test_a_live_in_copy_needs_a_class():
    check("""
        liveins: [ { reg: '$r2d', virtual-reg: '%0' } ]
        #                                       ^^ missing-register-class
        body: |
          bb.0:
    """)


def test_references_into_the_frame_and_the_body():
    check("""
        frameInfo:
          stackProtector: '%stack.1'
          #                ^^^^^^^^ undefined-slot
          savePoint: [ { point: '%bb.1' } ]
          #                      ^^^^^ undefined-block
        stack:
          - { id: 0, size: 8, stack-id: sgpr-spill }
          #                             ^^^^^^^^^^ invalid-value
        jumpTable:
          kind: inline
          entries: [ { id: 0, blocks: [ '%bb.0', 'bb.0' ] } ]
          #                                      ^^^^^^ invalid-value
        body: |
          bb.0:
    """)


def test_references_into_the_ir():
    check("""
        --- |
          define void @first() {
            %slot = alloca i64
            %value = load i64, ptr %slot
            ret void
          }
          !0 = !{}
        ...
        ---
        name: first
        stack:
          - { id: 0, size: 8, name: slot }
          - { id: 1, size: 8, name: value }
          #                         ^^^^^ undefined-ir-name
          - { id: 2, size: 8, debug-info-variable: '!0' }
          #                                         ^^ undefined-ir-name: DILocalVariable
        ...
        ---
        name: frist
        #     ^^^^^ undefined-global: did you mean `first`?
        ...
    """)


def test_debug_keys_go_together():
    check("""
        stack: [ { id: 0, size: 8, debug-info-expression: '!DIExpression(DW_OP_deref)' } ]
        #                                                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ missing-key
        body: |
          bb.0:
    """)


def test_metadata_nodes():
    check("""
        machineMetadataNodes:
          - '!0 = distinct !{!0, !1, !"!5"}'
          - '!1 = !{!2}'
          #         ^^ undefined-ir-name
          - '!1 = !{}'
          #  ^^ redefinition
          - '!3 = !{i32 1}'
          # ^^^^^^^^^^^^^^^ invalid-value
        body: |
          bb.0:
    """)


@pytest.mark.parametrize(
    "value",
    ["i8 300", "i1 true", "float 0.5", "half 0xH3C00", "ptr null", "<2 x i8> <i8 1, i8 undef>", "[1 x i8] [i8 1]"],
)  # fmt: skip
def test_good_constants(value):
    check(f"constants: [ {{ id: 0, value: '{value}' }} ]{BODY}")


@pytest.mark.parametrize(
    "value",
    ["", "1.0", "i32 1.0", "i32 true", "float 1", "float 0.1", "ptr @f", "<2 x i8> <i8 1>", "<1 x i8> <i16 1>"],
)  # fmt: skip
def test_bad_constants(value):
    check(
        f"constants:\n  - id: 0\n    value: '{value}'\n#          {'^' * (len(value) + 2)} invalid-value{BODY}"
    )


def test_claimed_properties():
    check("""
        isSSA: true
        noPhis: true
        hasFakeUses: false
        body: |
          bb.0:
            %0:gr64bit = LGHI 1
            %0 = LGHI 2
          ; ^^ false-property: defined more than once
            FAKE_USE %0
          ; ^^^^^^^^ false-property
          bb.1:
            %1:gr64bit = PHI %0, %bb.0
            ;            ^^^ false-property
    """)
    body = BODY + "    %0:gr64bit = LGHI 1"
    check_fix("noVRegs: true" + body, "noVRegs: false" + body, "correct-property")


CALL = BODY + "    $r2d = LGHI 1\n    CallBRASL &g, $r2d, csr_systemz_elf"
WITH_CALL_SITES = f"{SYSTEMZ} -emit-call-site-info"


def test_call_sites():
    listing = """callSites:
  - { bb: 0, offset: 1, fwdArgRegs: [ { arg: 0, reg: '$r2d' } ] }
  - { bb: 0, offset: 0 }
  #                  ^ call-site: not a call
  - { bb: 0, offset: 2 }
  #                  ^ call-site: has only 2
  - { bb: 1, offset: 0 }
  #       ^ call-site: has only 1"""
    check(listing + CALL, WITH_CALL_SITES)
    before, after = (f"callSites: [ {{ bb: 0, offset: {offset} }} ]{CALL}" for offset in (0, 1))
    check_fix(before, after, "call-offset", WITH_CALL_SITES)


def test_call_sites_need_their_option():
    check("callSites: [ { bb: 0, offset: 1 } ]\n#^^^^^^^^ call-site: -emit-call-site-info" + CALL)


def test_text_that_llc_ignores_is_not_an_error():
    analysis = analyze(BODY + "%0:gr64bit = LGHI 1")
    assert [(d.rule.name, d.rule.severity) for d in analysis.diagnostics] == [("ignored-text", "warning")]


def test_rows_that_repeat_are_each_checked():
    rows = ["gr64bit", "gr64bit", "gr64", "gr64", *["gr64bit, preferred-register: '%9'"] * 2]
    listing = "".join(f"\n  - {{ id: {number}, class: {rest} }}" for number, rest in enumerate(rows))
    for _ in range(2):
        found = [d.rule.name for d in analyze(f"registers:{listing}{BODY}").diagnostics]
        assert found == ["unknown-register-class", "unknown-register-class", "missing-register-class"]
