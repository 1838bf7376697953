from random import Random
from textwrap import dedent

import pytest

from benchmarks.differential.dumps import MACHINES, make_dump
from benchmarks.simplification import difference
from mirls.cli import main
from mirls_backend.engine import Engine, Options
from mirls_backend.simplify import NotSimplifiedError, simplify
from tests.support import llc_complaint, require

DUMP = dedent("""\
    --- |
      target triple = "s390x-unknown-linux-gnu"
      @table = internal thread_local global [4 x i64] zeroinitializer
      define i64 @f(ptr %p) #0 !dbg !2 {
      entry:
        %tmp = alloca i64
        br label %done
      done:
        ret i64 0
      }
      define void @g() #0 { ret void }
      attributes #0 = { nounwind "target-cpu"="z13" "target-features"="+vector,+transactional-execution" }
      !llvm.dbg.cu = !{!0}
      !llvm.module.flags = !{!3}
      !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
      !1 = !DIFile(filename: "f.c", directory: "")
      !2 = distinct !DISubprogram(name: "f", unit: !0)
      !3 = !{i32 2, !"Debug Info Version", i32 3}
      !4 = !DILocalVariable(name: "x", scope: !2)
      !5 = !DILocation(line: 1, scope: !2)
    ...
    ---
    name:            f
    legalized:       false
    tracksRegLiveness: true
    isSSA:           false
    noPhis:          true
    registers:
      - { id: 3, class: addr64bit, preferred-register: '', flags: [  ] }
      - { id: 5, class: gr32bit, preferred-register: '', flags: [  ] }
      - { id: 7, class: gr64bit, preferred-register: '$r2d', flags: [  ] }
    frameInfo:
      maxAlignment:    8
      maxCallFrameSize: 4294967295
    stack:
      - { id: 2, name: tmp, type: default, offset: 0, size: 8, alignment: 8, callee-saved-restored: true }
    body:             |
      bb.0.entry:
        successors: %bb.4.done(0x80000000)
        liveins: $r2d

        %3 = COPY $r2d ; a comment
        DBG_VALUE %3, $noreg, !4, !DIExpression(), debug-location !5
        %7 = LG %3, 8, $noreg, debug-location !5 :: (load (s64) from %ir.p + 8, basealign 16)
        STG %7, %stack.2.tmp, 0, $noreg :: (store (s64) into %stack.2.tmp)

      bb.4.done:
        Return debug-location !5
    ...
    ---
    name: g
    body: |
      bb.0:
        $r2d = LARL @table
        $r3d = LARL @f
    ...
    """)


def simplified(text, name=None):
    return simplify(Engine().analyze(text), Options(), name)


def test_only_what_says_something_is_left():
    text = simplified(DUMP, "f")
    assert text == dedent("""\
        # RUN: llc -mtriple=s390x-unknown-linux-gnu -mcpu=z13 -run-pass=none -verify-machineinstrs -o - %s
        ---
        name: f
        tracksRegLiveness: true
        isSSA: false
        registers:
          - { id: 1, class: gr64bit, preferred-register: '$r2d' }
        frameInfo:
          maxAlignment: 8
        stack:
          - { id: 0, size: 8, alignment: 8 }
        body: |
          bb.0:
            successors: %bb.1(0x80000000)
            liveins: $r2d

            %0:addr64bit = COPY $r2d ; a comment
            %1:gr64bit = LG %0, 8, $noreg :: (load (s64))
            STG %1, %stack.0, 0, $noreg :: (store (s64) into %stack.0)

          bb.1:
            Return
        ...
        """)
    assert llc_complaint(text) is None


def test_declarations_stay_for_what_instructions_name():
    text = simplified(DUMP, "g")
    ir = "  @table = external thread_local global i8\n  declare void @f()\n  define void @g() { unreachable }\n"
    assert f"--- |\n{ir}...\n" in text
    assert llc_complaint(text) is None


def test_it_is_idempotent_and_keeps_line_ends():
    once = simplified(DUMP)
    assert simplified(once) == once
    assert simplified(DUMP.replace("\n", "\r\n")) == once.replace("\n", "\r\n")


def test_a_run_line_gains_only_what_it_lacks():
    text = simplified("# RUN: llc -run-pass=greedy -o - %s | FileCheck %s\n# CHECK: LG\n" + DUMP)
    assert text.startswith(
        "# RUN: llc -mtriple=s390x-unknown-linux-gnu -mcpu=z13 -run-pass=greedy -o - %s | FileCheck %s\n# CHECK: LG\n"
    )


def test_cpus_that_differ_stay_in_the_ir():
    text = simplified(DUMP.replace("@g() #0", '@g() "target-cpu"="z15"'))
    assert "-mcpu" not in text
    assert 'define void @g() "target-cpu"="z15" { unreachable }' in text


def test_refusals():
    with pytest.raises(NotSimplifiedError, match="line 54: SystemZ has no opcode"):
        simplified(DUMP.replace("LARL @table", "LARX @table"))
    with pytest.raises(NotSimplifiedError, match="no function `h`"):
        simplified(DUMP, "h")


def test_the_command_writes_all_or_nothing(tmp_path):
    given, made = tmp_path / "dump.mir", tmp_path / "test.mir"
    given.write_text(DUMP)
    assert main(["simplify", str(given), "--function", "h", "-o", str(made)]) == 1
    assert not made.exists()
    assert main(["simplify", str(given), "-o", str(made)]) == 0
    assert made.read_text() == simplified(DUMP)


@pytest.mark.parametrize(
    "machine", {machine.name: machine for machine in MACHINES}.values(), ids=lambda m: m.name
)
def test_llc_finds_the_same_instructions_in_compiler_output(machine):
    clang, llc = require("clang-22"), require("llc-22")
    dump = next(
        filter(None, (make_dump(clang, llc, machine, Random(seed), simplify=False) for seed in range(40)))
    )
    assert difference(dump.text, simplified(dump.text), 22) == ""
