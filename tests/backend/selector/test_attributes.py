import re
import subprocess
from pathlib import Path

import pytest

import mirls
from tests.support import llc_complaint, require


def selected(after="", body="", before="", parameters="ptr %p", rest=""):
    return mirls.select(f"define {before} void @f({parameters}) {after} {{\n{body}\nret void\n}}\n{rest}")


@pytest.mark.parametrize(
    ("call", "rest"),
    [
        ("@jump(ptr %p) returns_twice", "declare i32 @jump(ptr)"),
        ("@jump(ptr %p)", "declare i32 @jump(ptr) returns_twice"),
        ("@jump(ptr %p)", "declare i32 @jump(ptr) #1\nattributes #1 = { nounwind returns_twice }"),
        ("@llvm.eh.sjlj.setjmp(ptr %p)", ""),
        ("%p(ptr %p) #1", "attributes #1 = { returns_twice }"),
    ],
)
def test_setjmp_is_no_ordinary_call(call, rest):
    text = selected(body=f"call i32 {call}", rest=rest)
    assert "exposesReturnsTwice: true" in text and llc_complaint(text) is None


def test_a_name_or_a_string_is_no_attribute():
    rest = 'declare void @returns_twice() "returns_twice" section "dllimport"'
    assert "exposes" not in selected(body="call void @returns_twice()", rest=rest)


def test_what_later_passes_read_is_kept():
    rest = 'attributes #3 = { noinline uwtable(sync) alignstack=16 memory(argmem: read) "a"="b" }'
    text = selected('nounwind #3 section "s"', before="internal cc 0", parameters="i32, ...", rest=rest)
    assert (
        'define internal cc 0 void @f(i32, ...) nounwind uwtable(sync) alignstack(16) #0 section "s" {'
        in text
    )
    assert 'attributes #0 = { "a"="b" }' in text and llc_complaint(text) is None


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        ({"after": "#0", "rest": "attributes #0 = { naked }"}, "`naked` is not supported"),
        ({"after": "sspreq"}, "`sspreq` is not supported"),
        ({"after": "sspstrong", "body": "%a = alloca [8 x i8]"}, "`sspstrong` is not supported"),
        ({"after": "safestack", "body": "%a = alloca i8\nstore ptr %a, ptr %p"}, "`safestack` is not"),
        ({"after": '"probe-stack"="inline-asm"', "body": "%a = alloca i8, i64 undef"}, '`"probe-stack"` is'),
        ({"after": '"use-soft-float"="true"'}, '`"use-soft-float"` is supported only beside'),
        ({"after": '"instrument-function-entry-inlined"="mcount"'}, '-inlined"` is not supported'),
        ({"after": 'gc "shadow-stack"'}, "`gc` is not supported"),
        ({"after": "prologue i8 1"}, "`prologue` is not supported"),
        ({"after": "nosuch"}, "`nosuch` is not a known attribute"),
        ({"after": "noundef"}, "`noundef` is not allowed here"),
        ({"before": "cc 10"}, "the calling convention `cc 10` is not supported"),
        ({"before": "riscv_vls_cc(32)"}, "the calling convention `riscv_vls_cc(32)`"),
        ({"parameters": "ptr alignstack(16) %p"}, "`alignstack` is not supported"),
        ({"body": "call void %p() nomerge"}, "`nomerge` is not supported"),
        ({"body": "call void %p() nocf_check"}, "`nocf_check` is not supported"),
        ({"body": 'call void %p() [ "kcfi"(i32 1) ]'}, 'the operand bundle `"kcfi"` is not supported'),
        ({"body": 'call void @llvm.trap() "trap-func-name"="die"'}, '`"trap-func-name"` is not supported'),
        ({"body": "call void @g()", "rest": "declare dllimport void @g()"}, "`dllimport`"),
        ({"body": "call void @g()", "rest": 'declare void @g() "long-call"'}, 'that is `"long-call"`'),
        ({"body": "%a = add saturating i8 1, 2"}, "`saturating` is not a known attribute"),
        ({"body": "%a = icmp exact eq i8 1, 2"}, "`exact` is not allowed here"),
        ({"body": "%a = alloca swifterror ptr"}, "`swifterror` is not supported"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(parts, reason):
    with pytest.raises(mirls.ActionError, match=r"^line \d") as refusal:
        selected(**parts)
    assert reason in str(refusal.value)


def test_a_guard_with_nothing_to_guard_is_no_obstacle():
    assert "Return" in selected('sspstrong "probe-stack"="inline-asm"', "%a = alloca i8\nstore i8 1, ptr %a")


def test_every_attribute_of_the_installed_llvm_is_known():
    folder = subprocess.check_output([require("llvm-config-22"), "--includedir"], text=True).strip()
    listing = Path(folder, "llvm/IR/Attributes.td").read_text()
    found = re.findall(r'(?:Enum|Int|Type|ConstantRange(?:List)?)Attr<"(\w+)",[^;]*?\[(\w+)', listing)
    assert len(found) > 90
    for name, place in found:
        try:
            selected(after=name) if place == "FnAttr" else selected(
                parameters=f"ptr {name} %p".replace(" align ", " align 8 ")
            )
        except mirls.ActionError as refusal:
            assert f"`{name}` is not supported" in str(refusal)
