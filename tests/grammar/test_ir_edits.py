"""What is kept of the IR across an edit is what a fresh scan finds."""

from random import Random
from textwrap import indent

import pytest

from mirls_grammar.ir.module import scan_ir
from mirls_grammar.ir.outline import entities_of, ir_code
from mirls_grammar.ir.problems import problems_in

IR = """\
target datalayout = "E-m:e"
target triple = "s390x-linux"
%pair = type { i32, i32 }
$c = comdat any
@text = constant [3 x i8] c"a;b", comdat($c)

; Function Attrs: nounwind
define i32 @f(ptr %p, i32 %0) #0 {
  %2 = load i32, ptr %p, !range !1
  br label %next

next:                 ; preds = %1
  %3 = add i32 %2, %0
  ret i32 %3
}

define void @g() {
entry:
  %slot = alloca %pair /* two words */
  call void asm "nop; }", ""()
  store ptr blockaddress(@f, %next), ptr @text
  call void @h()
  ret void
}
declare void @h()
define void @0() { ret void }

attributes #0 = { nounwind "frame-pointer"="all" }
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 0, i32 8}
"""
TEXT = f"# RUN: llc %s\n--- |\n{indent(IR, '  ')}...\n"
INSERTIONS = (
    *' \n";{}()%@!#:=x1', "", "", "/*", "*/", "\n  ", "\n  ; ", "define ", "addrspace(1)", '"target-cpu"',
    "\n  define void @k() {\n  ret void\n  }\n", "\n  %t = type i8\n", "@llvm.trap", "\n  !2 = !{}\n",
)  # fmt: skip
NAMES = ("f", "g", "h", "0", "k")


def edited(text, random):
    start = random.randrange(len(text) + 1)
    if random.random() < 0.3:
        start = text.rfind("\n", 0, start) + random.choice((0, 1, 3))
    end = start + random.choice((0, 0, 0, 1, 1, 5, 60))
    return text[:start] + random.choice(INSERTIONS) + text[end:]


def answers(module):
    return (
        module.code,
        module.entities,
        module.globals,
        module.numbered_globals,
        {name: (each.definition, each.attributes) for name, each in module.functions.items()},
        [module.facts_for(name) for name in NAMES],
        list(problems_in(module)),
    )


def read_by(name, module):
    own = module.functions.get(name)
    return (
        own and (own.definition.of(module.code), own.attributes),
        (module.triple, module.data_layout, module.flags, module.has_address_spaces),
        (module.has_target_attributes, list(module.globals), list(module.numbered_globals)),
        {name: each.is_declaration for name, each in module.functions.items()},
        {number: (node.kind, node.text) for number, node in module.metadata.items()},
        [block for owner, block in module.block_addresses if owner == name],
    )


@pytest.mark.parametrize("seed", range(4))
def test_a_scan_after_random_edits_equals_a_fresh_one(seed):
    random, earlier = Random(seed), scan_ir(TEXT)
    for _ in range(250):
        text = edited(earlier.text if random.random() < 0.5 else TEXT, random)
        module = scan_ir(text, earlier)
        assert answers(module) == answers(scan_ir(text)), (earlier.text, text)
        assert module.entities == list(entities_of(ir_code(text)))
        for name in NAMES:
            if module.facts_for(name) == earlier.facts_for(name):
                assert read_by(name, module) == read_by(name, earlier), (earlier.text, text)
        earlier = module


@pytest.mark.parametrize("new", ["add  i32", 'add " i32', "add { i32"])
def test_an_edit_in_a_body_keeps_the_sections_above(new):
    earlier = scan_ir(TEXT)
    assert not list(problems_in(earlier))
    assert scan_ir(TEXT.replace("add i32", new), earlier).sections[0] == earlier.sections[0]


def test_an_edit_in_a_body_replaces_one_section():
    earlier = scan_ir(TEXT)
    sections = scan_ir(TEXT.replace("add i32", "mul nsw i32"), earlier).document.sections
    assert [each.entities[0].symbol for each in sections if each not in earlier.document.sections] == ["@f"]


@pytest.mark.parametrize(
    ("old", "new", "affected"),
    [
        ("# RUN", "# A remark.\n# RUN", ""),
        ("  declare", "\n  ; A remark.\n  declare", ""),
        ("add i32", "sub nsw i32", "f"),
        ("call void @h()", "call void @g()", "g"),
        ("@g()", "@g(i32 %x)", "g"),
        ("blockaddress(@f, %next)", "null", "fg"),
        ("alloca %pair", "alloca %pair, addrspace(5)", "fgh"),
        ("call void @h()", "call void @llvm.trap()", "fgh"),
        ('"all"', '"none"', "fgh"),
        ("s390x", "x86_64", "fgh"),
        ("i32 8}", "i32 9}", "fgh"),
        ("@text =", "@words =", "fgh"),
    ],
)
def test_facts_change_for_the_functions_that_can_tell(old, new, affected):
    before, after = scan_ir(TEXT), scan_ir(TEXT.replace(old, new))
    assert "".join(name for name in "fgh" if before.facts_for(name) != after.facts_for(name)) == affected
