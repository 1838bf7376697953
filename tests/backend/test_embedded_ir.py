"""The IR's outline and names. llc is the judge of each case."""

from textwrap import indent

import pytest

from mirls_backend.engine import Engine, Options
from mirls_grammar.ir.module import scan_ir
from tests.support import llc_complaint

F = "define void @f() { ret void }"


def file_with(ir, line="Return", label="bb.0"):
    run = "# RUN: llc -mtriple=s390x-linux-gnu -run-pass=none %s\n"
    return f"{run}--- |\n{indent(ir, '  ')}\n...\n---\nname: f\nbody: |\n  {label}:\n    {line}\n...\n"


def errors(text, version=22):
    found = Engine(Options(version)).analyze(text).diagnostics
    return [(each.rule.name, each.span.of(text)) for each in found if each.rule.severity == "error"]


def in_f(*lines, parameters=""):
    return "\n".join([f"define void @f({parameters}) {{", *lines, "}"])


@pytest.mark.parametrize(
    ("ir", "rule", "place"),
    [
        ("define void @f() {}", "ir-syntax", "@f"),
        ("define void @f()", "ir-syntax", "@f"),
        ("define void @f() {\n  ret void\ndeclare void @g()", "ir-syntax", "@f"),
        (f"{F}\n# note", "ir-syntax", "# note"),
        (in_f("// note", "ret void"), "ir-syntax", "// note"),
        (f"{F}\n}}", "ir-syntax", "}"),
        (f"Note\n{F}", "ir-syntax", "Note"),
        (
            f"declare void @g()\ndefin void @h() {{ ret void }}\n{F}",
            "ir-syntax",
            "defin void @h() { ret void }",
        ),
        (f'{F}\ntarget triple = "s390x"', "ir-syntax", "target"),
        (f'{F}\n@s = constant [1 x i8] c"a', "ir-syntax", '"a'),
        (f"{F}\nattributes #0 = nounwind", "ir-syntax", "#0"),
        (f"{F}\n!0 = !{{i32 1", "ir-syntax", "!0"),
        (in_f("entry:", "next:", "ret void"), "ir-syntax", "entry"),
        (in_f("ret void", "%a = alloca i8"), "ir-syntax", "%a"),
        (in_f("%a = alloca i8, align 1", "stor i8 0, ptr %a", "ret void"), "ir-syntax", "stor"),
        (in_f("entry:", "br label %entry"), "ir-syntax", "%entry"),
        (in_f("%1 = alloca i8", "ret void", parameters="i8"), "ir-syntax", "%1"),
        (in_f("alloca i8", "%1 = alloca i8", "ret void"), "ir-syntax", "%1"),
        (in_f("%a = call void @f()", "ret void"), "ir-syntax", "%a"),
        (f"@1 = global i8 0\n@0 = global i8 0\n{F}", "ir-syntax", "@0"),
        (in_f("%a = alloca i8", "ret void", parameters="i8 %a"), "redefinition", "%a"),
        (f"{F}\n!0 = !{{}}\n!0 = !{{}}", "redefinition", "!0"),
        (f'{F}\n@g = global i8 0\ndeclare void @"g"()', "redefinition", '@"g"'),
        (
            in_f("call void @g()", "call void @g()", "ret void") + "\n; declare void @g()",
            "undefined-global",
            "@g",
        ),
        (in_f("ret void, !a !3"), "undefined-ir-name", "!3"),
        (in_f("br label %out"), "undefined-ir-name", "%out"),
        (in_f("; %a = alloca i8", "store i8 0, ptr %a", "ret void"), "undefined-ir-name", "%a"),
        (f"@g = external global %pair\n{F}", "undefined-ir-name", "%pair"),
        (f"@g = global i8 0, comdat($c)\n{F}", "undefined-ir-name", "$c"),
        (f"@g = global ptr blockaddress(@f, %out)\n{F}", "undefined-ir-name", "out"),
    ],
)
def test_what_llc_refuses(ir, rule, place):
    assert errors(file_with(ir)) == [(rule, place)]
    assert llc_complaint(file_with(ir)) is not None


@pytest.mark.parametrize(
    "ir",
    [
        "define\nvoid\n@f\n(\n)\nnounwind\n{\nret\nvoid\n}\ndeclare void @g()\n  nounwind #7",
        "define void @f() prefix { i8 } { i8 1 } !a !{} { br label %1 ret void }",
        in_f('call void asm "# %0 @x !9 } ; /*", ""()', "call void @llvm.trap()", "ret void"),
        in_f(
            "%7 = alloca i8 /* %8 = } */", "br label %define", "define:", 'br label %"a b"', '"a b": ret void'
        ),
        in_f(
            "%a = atomicrmw add ptr null, i32 1",
            "  seq_cst",
            "store i64 ptrtoint (ptr @f to i64), ptr null",
            "ret void",
        ),
        f'$"a@8" = comdat any\n@"b%9" = global {{ i8 }}\n  {{ i8 1 }}, comdat($"a@8")\n{F}\ndeclare void @g(i8 %x)',
    ],
)
def test_what_llc_accepts(ir):
    assert errors(file_with(ir)) == []
    assert llc_complaint(file_with(ir)) is None


NUMBERED = in_f(
    "%5 = load ptr, ptr %p",
    "%i = call i64 %p()",
    "; %q = alloca i8",
    "br label %9",
    "9: br label %last last: ret void",
    parameters="ptr %p, i64 %n",
)


@pytest.mark.parametrize(
    ("name", "is_right"),
    [("p", True), ("1", True), ("5", False), ("n", False), ("i", False), ("q", False), ("last", False)],
)
def test_a_memory_operand_needs_a_pointer_as_llc_counts_them(name, is_right):
    text = file_with(NUMBERED, f"$r2d = LG $r2d, 0, $noreg :: (load (s64) from %ir.{name})")
    assert errors(text) == ([] if is_right else [("undefined-ir-name", f"%ir.{name}")])
    assert (llc_complaint(text) is None) == is_right


@pytest.mark.parametrize(
    ("label", "is_right"),
    [("bb.0.last", True), ("bb.0 (%ir-block.2)", True), ("bb.0 (%ir-block.9)", False), ("bb.0.p", False)],
)
def test_a_label_needs_a_block_as_llc_counts_them(label, is_right):
    text = file_with(NUMBERED, label=label)
    assert (errors(text) == []) == (llc_complaint(text) is None) == is_right


@pytest.mark.parametrize(("name", "space"), [("p", 1), ("q", 0), ("field", 1), ("loaded", 0), ("cast", 3)])
def test_a_pointer_has_the_address_space_that_its_line_shows(name, space):
    lines = (
        "%field = getelementptr { i8, ptr }, ptr addrspace(1) %p, i64 1",
        "%loaded = load ptr, ptr addrspace(1) %p",
        "%cast = addrspacecast ptr %q to ptr addrspace(3)",
        "ret void",
    )
    function = scan_ir(in_f(*lines, parameters="ptr addrspace(1) %p, ptr %q")).functions["f"]
    assert function.address_space(function.local(name)) == space


def test_a_comment_takes_no_address():
    ir = in_f("entry: ret void") + "\n; @a = global ptr blockaddress(@f, %entry)"
    label = "bb.0 (ir-block-address-taken %ir-block.entry)"
    assert [
        rule for rule, _ in errors(file_with(ir, "Return ; blockaddress(@f, %ir-block.entry)", label))
    ] == ["address-taken"]


def test_llvm_19_has_no_block_comments():
    text = file_with(f"/* note */ {F}")
    assert (errors(text, 19), errors(text, 20)) == ([("ir-syntax", "/*")], [])


def test_llc_can_be_told_to_make_up_declarations():
    text = file_with(in_f("call void @g()", "ret void"))
    assert errors(text.replace("%s", "-allow-incomplete-ir %s")) == []
