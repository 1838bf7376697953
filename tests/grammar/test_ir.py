import pytest

from mirls_grammar.ir.module import scan_ir

TEXT = r"""--- |
  target triple = "s390x-linux"
  ; define void @commented() {
  @0 = global i32 0
  @"0" = constant [9 x i8] c"@inside ="
  @"a\20b" = alias i32, ptr @0
  declare i32 @external(i32) nounwind
  define internal fastcc i32 @f(i32, ptr byval(%pair) %p,
                                { i32, i32 } %"q r", ...) #0 "own"="1" personality ptr @external !dbg !1 {
    %slot = alloca i32
    call void @llvm.trap()
    call i32 @external(i32 0)
    store ptr getelementptr inbounds (i8, ptr @0, i64 1), ptr %p
    br label %next
  next:
    %3 = atomicrmw add ptr %p, i32 1 seq_cst
    br label %4
    ret i32 0
  }
  %pair = type { i32, i32 }
  define void @g() { ret void } define void @h() { entry: ret void }
  attributes #0 = { naked "target-cpu"="z15" alignstack=16 }
  !0 = !{i32 0, !"}"}
  !1 = distinct !DISubprogram(name: "f, g",
                              scope: !0)
...
"""


def test_globals():
    module = scan_ir(TEXT)
    assert (module.triple, module.data_layout) == ("s390x-linux", "")
    assert set(module.globals) == {"0", "a b", "external", "f", "g", "h", "llvm.trap"}
    assert module.globals["a b"].of(TEXT) == r'@"a\20b"'
    assert {number: span.of(TEXT) for number, span in module.numbered_globals.items()} == {0: "@0"}


def test_function_header():
    functions = scan_ir(TEXT).functions
    f = functions["f"]
    assert {"naked": "", "target-cpu": "z15", "alignstack": "16", "own": "1"}.items() <= f.attributes.items()
    assert (f.calling_convention, f.personality, f.subprogram, f.is_variadic) == (
        "fastcc",
        "external",
        1,
        True,
    )
    assert functions["external"].is_declaration
    assert functions["external"].attributes == {"nounwind": ""}
    assert (functions["g"].calling_convention, functions["g"].personality) == ("ccc", None)


def test_named_locals():
    functions = scan_ir(TEXT).functions
    f = functions["f"]
    assert (set(f.values), set(f.blocks), set(f.allocas)) == ({"p", "q r", "slot"}, {"next"}, {"slot"})
    assert f.values["slot"].of(TEXT) == "%slot"
    assert set(functions["h"].blocks) == {"entry"}


def test_implicit_numbering():
    f = scan_ir(TEXT).functions["f"]
    found = [f.local(str(number)) for number in range(6)]
    assert [item and item.opcode for item in found] == [
        "argument",
        "label",
        "call",
        "atomicrmw",
        "label",
        None,
    ]


def test_metadata():
    nodes = scan_ir(TEXT).metadata
    assert (nodes[0].kind, nodes[0].text) == ("tuple", '!{i32 0, !"}"}')
    assert (nodes[1].kind, nodes[1].field("scope"), nodes[1].field("line")) == ("DISubprogram", "!0", None)


@pytest.mark.parametrize(
    ("header", "convention"),
    [
        ("void", "ccc"),
        ("internal fastcc i32", "fastcc"),
        ("cc107 i64", "graalcc"),
        ("cc 91 void", "amdgpu_kernel"),
        ("cc11 void", "cc 11"),
        ("riscv_vls_cc(64) void", "riscv_vls_cc"),
        ("%struct.acc", "ccc"),
        ("; coldcc\n  void", "ccc"),
    ],
)
def test_calling_conventions(header, convention):
    assert (
        scan_ir(f"  define {header} @f() {{ unreachable }}").functions["f"].calling_convention == convention
    )


def test_a_parameter_named_like_an_attribute_does_not_have_it():
    module = scan_ir("  declare void @f(i8 %a, ptr swifterror %e)\n  declare void @g(ptr %swifterror)\n")
    assert [f.has_parameter_attribute("swifterror") for f in module.functions.values()] == [True, False]


def test_module_flags_are_the_listed_nodes():
    module = scan_ir("""
      !llvm.module.flags = !{!0, !2}
      !0 = !{i32 1, !"target-abi", !"ilp32e"}
      !1 = !{i32 1, !"unlisted", i32 1}
      !2 = !{i32 1, !"override-stack-alignment", i32 8}
    """)
    assert module.flags == {"target-abi": "ilp32e", "override-stack-alignment": "8"}
