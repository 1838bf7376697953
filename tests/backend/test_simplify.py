import re
from random import Random
from textwrap import dedent, indent

import pytest

from mirls.cli import main
from mirls_backend.engine import Engine, Options
from mirls_backend.simplify import NotSimplifiedError, simplify
from tests.campaigns.differential.dumps import MACHINES, make_dump
from tests.campaigns.simplification import difference, emitted_code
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


def simplified(text, name=None, drops_ir=False):
    return simplify(Engine().analyze(text), Options(), name, drops_ir=drops_ir).text


def with_ir(ir, body="Return", keys="", triple="s390x-linux-gnu"):
    run = f"# RUN: llc -mtriple={triple} -run-pass=none -o - %s\n"
    function = f"---\nname: f\n{keys}body: |\n  bb.0:\n{indent(dedent(body), '    ')}\n...\n"
    return f"{run}--- |\n{indent(dedent(ir).strip(), '  ')}\n...\n{function}"


def kept_ir(*arguments, name=None, **more):
    text = simplified(with_ir(*arguments, **more), name)
    assert llc_complaint(text) is None
    return dedent(text.partition("--- |\n")[2].partition("...\n")[0])


def test_without_the_ir_only_what_says_something_is_left():
    text = simplified(DUMP, "f", drops_ir=True)
    assert text == dedent("""\
        # RUN: llc -mtriple=s390x-unknown-linux-gnu -mcpu=z13 -run-pass=none -verify-machineinstrs -o - %s
        ---
        name: f
        tracksRegLiveness: true
        isSSA: false
        registers:
          - { id: 0, class: gr64bit, preferred-register: '$r2d' }
        frameInfo:
          maxAlignment: 8
        stack:
          - { id: 0, size: 8, alignment: 8 }
        body: |
          bb.0:
            successors: %bb.1(0x80000000)
            liveins: $r2d

            %1:addr64bit = COPY $r2d ; a comment
            %0:gr64bit = LG %1, 8, $noreg :: (load (s64))
            STG %0, %stack.0, 0, $noreg :: (store (s64) into %stack.0)

          bb.1:
            Return
        ...
        """)
    assert llc_complaint(text) is None


def test_declarations_stay_for_what_instructions_name():
    text = simplified(DUMP, "g", drops_ir=True)
    ir = "  @table = external thread_local global i8\n  declare void @f()\n  define void @g() { unreachable }\n"
    assert f"--- |\n{ir}...\n" in text
    assert llc_complaint(text) is None


@pytest.mark.parametrize("drops_ir", [False, True])
def test_it_is_idempotent_and_keeps_line_ends(drops_ir):
    once = simplified(DUMP, drops_ir=drops_ir)
    assert simplified(once, drops_ir=drops_ir) == once
    assert simplified(DUMP.replace("\n", "\r\n"), drops_ir=drops_ir) == once.replace("\n", "\r\n")


def test_a_run_line_gains_only_what_it_lacks():
    text = simplified(
        "# RUN: llc -run-pass=greedy -o - %s | FileCheck %s\n# CHECK: LG\n" + DUMP, drops_ir=True
    )
    assert text.startswith(
        "# RUN: llc -mtriple=s390x-unknown-linux-gnu -mcpu=z13 -run-pass=greedy -o - %s | FileCheck %s\n# CHECK: LG\n"
    )


def test_cpus_that_differ_stay_in_the_ir():
    text = simplified(DUMP.replace("@g() #0", '@g() "target-cpu"="z15"'), drops_ir=True)
    assert "-mcpu" not in text
    assert 'define void @g() "target-cpu"="z15" { unreachable }' in text


def test_refusals():
    with pytest.raises(NotSimplifiedError, match="line 54: SystemZ has no opcode"):
        simplified(DUMP.replace("LARL @table", "LARX @table"))
    with pytest.raises(NotSimplifiedError, match="no function `h`"):
        simplified(DUMP, "h")


def test_an_error_in_another_function_does_not_block_this_one():
    assert simplified(DUMP.replace("LARL @table", "LARX @table"), "f") == simplified(DUMP, "f")
    with pytest.raises(NotSimplifiedError, match="no opcode"):
        simplified(DUMP.replace("LARL @table", "LARX @table"), "g")


def test_a_function_that_cannot_be_read_is_not_dropped():
    text = DUMP + "---\nname: h\nbody: |\n  bb.0:\n    Return " + "!DILocation(inlinedAt: " * 300 + "\n...\n"
    with pytest.raises(NotSimplifiedError, match="line 61"):
        simplified(text)
    assert simplified(text, "f") == simplified(DUMP, "f")


def test_what_decides_the_code_stays():
    text = simplified(DUMP, "f")
    assert text == dedent("""\
        # RUN: llc -mtriple=s390x-unknown-linux-gnu -run-pass=none -verify-machineinstrs -o - %s
        --- |
          target triple = "s390x-unknown-linux-gnu"
          define i64 @f(ptr %p) #0 {
          entry:
            %tmp = alloca i64
            unreachable
          }
          attributes #0 = { nounwind "target-cpu"="z13" "target-features"="+vector,+transactional-execution" }
          !llvm.module.flags = !{!3}
          !3 = !{i32 2, !"Debug Info Version", i32 3}
        ...
        ---
        name: f
        tracksRegLiveness: true
        isSSA: false
        registers:
          - { id: 0, class: addr64bit }
          - { id: 1, class: gr64bit, preferred-register: '$r2d' }
        frameInfo:
          maxAlignment: 8
        stack:
          - { id: 0, name: tmp, size: 8, alignment: 8 }
        body: |
          bb.0:
            successors: %bb.1(0x80000000)
            liveins: $r2d

            %0:addr64bit = COPY $r2d ; a comment
            %1:gr64bit = LG %0, 8, $noreg :: (load (s64) from %ir.p + 8, basealign 16)
            STG %1, %stack.0.tmp, 0, $noreg :: (store (s64) into %stack.0.tmp)

          bb.1:
            Return
        ...
        """)
    assert llc_complaint(text) is None


def test_registers_are_listed_only_as_far_as_their_order_needs():
    keys = "registers:\n" + "".join(f"  - {{ id: {n}, class: gr64bit }}\n" for n in (2, 3, 5, 7, 8))
    text = simplified(
        with_ir("define void @f() { ret void }", "%3 = LGHI 3\n%2 = LGHI 2\n%7 = LGHI 7\n%8 = LGHI 8", keys)
    )
    assert text.endswith(
        "%s\n---\nname: f\nregisters:\n  - { id: 0, class: gr64bit }\nbody: |\n  bb.0:\n"
        + "".join(f"    %{new}:gr64bit = LGHI {old}\n" for new, old in ((1, 3), (0, 2), (2, 7), (3, 8)))
        + "...\n"
    )


def test_pointers_keep_their_origins_and_their_escapes():
    ir = """
        declare void @take(ptr)
        declare void @unused()
        define i64 @f(ptr %0, i64 %1) {
          %3 = alloca [4 x i64]
          %4 = mul i64 %1, 3
          %5 = and i64 %1, 3
          %9 = getelementptr i64, ptr %3, i64 %5
          store i64 %4, ptr %9, !tbaa !0
          call void @unused()
          call void @take(ptr %9)
          store ptr %3, ptr %0
          ret i64 %4
        }
        !0 = !{!1, !1, i64 0}
        !1 = !{!"long", !2}
        !2 = !{!"root"}
        !3 = !{!"unused"}"""
    body = "STG $r3d, $r2d, 0, $noreg :: (store (s64) into %ir.6, !tbaa !0)"
    assert kept_ir(ir, body) == dedent("""\
        declare void @take(ptr)
        define i64 @f(ptr %0, i64 %1) {
          %3 = alloca [4 x i64]
          %4 = and i64 %1, 3
          %5 = getelementptr i64, ptr %3, i64 %4
          call void @take(ptr %5)
          store ptr %3, ptr %0
          unreachable
        }
        !0 = !{!1, !1, i64 0}
        !1 = !{!"long", !2}
        !2 = !{!"root"}
        """)
    assert "into %ir.5, !tbaa !0)" in simplified(with_ir(ir, body))


def test_loops_keep_their_metadata_and_frame_directives_their_cause():
    ir = """
        define void @f(i64 %n) nounwind !dbg !2 { entry: br label %loop
        loop: %done = icmp eq i64 %n, 0, !dbg !5
            #dbg_value(i1 %done, !4, !DIExpression(), !5)
          br i1 %done, label %loop, label %0, !dbg !5, !llvm.loop !6
          ret void }
        !llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!3}
        !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
        !1 = !DIFile(filename: "f.c", directory: "")
        !2 = distinct !DISubprogram(name: "f", unit: !0)
        !3 = !{i32 2, !"Debug Info Version", i32 3}
        !4 = !DILocalVariable(name: "x", scope: !2)
        !5 = !DILocation(line: 1, scope: !2)
        !6 = distinct !{!6, !5, !7}
        !7 = !{!"llvm.loop.align", i32 64}"""
    kept = kept_ir(ir)
    assert "loop:\n  br i1 poison, label %loop, label %0, !llvm.loop !6\n  ret void\n}" in kept
    assert "!6 = distinct !{!6, !7}" in kept and "DISubprogram" not in kept
    assert "DICompileUnit" in kept and "DICompileUnit" not in kept_ir(ir.replace("nounwind", "uwtable"))


def test_other_functions_become_declarations_unless_the_whole_file_is_kept():
    ir = """
        $g = comdat any
        @alias = alias i32 (), ptr @g
        @__stack_chk_guard = external global i64
        @unused = global i8 0
        define linkonce_odr i32 @g() cold comdat personality ptr @h { ret i32 7 }
        define internal void @h() { ret void }
        define void @f(...) minsize { ret void }"""
    body = "$r2d = LARL @g\n$r2d = LARL @h\n$r2d = LARL @alias"
    assert kept_ir(ir, body, name="f") == dedent("""\
        declare dso_local void @alias()
        @__stack_chk_guard = external global i64
        declare i32 @g() cold
        declare dso_local void @h()
        define void @f(...) minsize { unreachable }
        """)
    assert "personality ptr @h { ret i32 7 }" in kept_ir(ir, body)


def test_the_call_graph_stays():
    calls = "%b = add i8 %a, 1\ncall void @g(i8 %b)\ncall void @g(i8 %a)\ncall void @h()\nret void"
    ir = f"define void @f(i8 %a) {{\n{calls}\n}}\ndefine void @g(i8) {{ ret void }}\ndeclare void @h()"
    assert kept_ir(ir).startswith(
        "define void @f(i8 %a) {\n  call void @g(i8 poison)\n  unreachable\n}\ndefine"
    )


def test_a_value_with_the_name_of_a_type_keeps_the_function_whole():
    ir = "%0 = type { i64 }\ndefine void @f(ptr %0) {\n  %2 = load i8, ptr %0\n  %3 = alloca %0\n  ret void\n}\n"
    assert kept_ir(ir, "$r2d = LG $r2d, 0, $noreg :: (load (s64) from %ir.3)") == ir


@pytest.mark.parametrize("drops_ir", [False, True])
def test_blocks_whose_address_is_taken_stay(drops_ir):
    ir = "@t = constant ptr blockaddress(@f, %1)\ndefine void @f() {\n  ret void\n1:\n  ret void\n}"
    text = with_ir(ir, "Return").replace("bb.0:", "bb.0 (ir-block-address-taken %ir-block.1):")
    assert llc_complaint(simplified(text, drops_ir=drops_ir)) is None


def test_a_target_key_that_may_be_unknown_keeps_its_blank():
    keys = "machineFunctionInfo:\n  hasRedZone: false\n"
    assert keys in simplified(with_ir("define void @f() { ret void }", "RET_ReallyLR", keys, "aarch64"))


@pytest.mark.parametrize(("written", "mended"), [("'%stack.4'", "'%stack.1'"), ("'%stack.3'", "<none>")])
def test_the_scavenging_slot_that_llc_misnames_is_mended(written, mended):
    keys = f"stack:\n  - {{ id: 2, size: 4 }}\n  - {{ id: 4, size: 4 }}\nmachineFunctionInfo:\n  scavengeFI: {written}\n"
    text = with_ir("define void @f() { ret void }", "S_ENDPGM 0", keys, "amdgcn -mcpu=gfx900")
    ((fix,),) = [found.fixes for found in Engine().analyze(text).diagnostics]
    assert (fix.edits[0].text, fix.is_safe) == (mended, mended != "<none>")
    assert f"scavengeFI: {mended}\n" in simplified(text)
    assert llc_complaint(simplified(text), "-mtriple=amdgcn -mcpu=gfx900") is None


def test_inline_assembly_loses_only_its_source_location():
    ir = "define void @f() { ret void }\n!0 = !{i64 1}"
    text = simplified(with_ir(ir, 'INLINEASM &"a", 1, !0\nINLINEASM &"b", 1, 13, !0'))
    assert '&"a", 1\n' in text and '&"b", 1, 13, !0\n' in text


def test_comments_keep_their_order():
    text = with_ir("; CHECK: one\ndefine void @f() { ret void } ; preds = %a", "; CHECK: two\nReturn")
    assert re.findall(r"CHECK: (\w+)|preds", simplified(text + "# CHECK: three\n")) == ["one", "two", "three"]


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
    assert difference(dump.text, simplified(dump.text, drops_ir=True), 22) == ""
    assert emitted_code(simplified(dump.text), dump.stage, 22) == emitted_code(dump.text, dump.stage, 22)


def test_a_slot_with_a_hexadecimal_id_is_renumbered():
    text = """# RUN: llc -mtriple=s390x %s
---
name: f
stack:
  - { id: 0x3, size: 8 }
body: |
  bb.0:
    %4:gr64bit = LG %stack.3, 0, $noreg
...
"""
    assert simplified(text) == text.replace("0x3", "0").replace("%stack.3", "%stack.0").replace("%4", "%0")
