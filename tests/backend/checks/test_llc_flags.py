"""What llc's flags, and the attributes that stand for them, change of its verdict."""

from tests.support import check

X86 = "-mtriple=x86_64-linux"


def test_a_boolean_flag_can_be_switched_off():
    function = """
        callSites:
        {}
          - {{ bb: 0, offset: 0 }}
        body: |
          bb.0:
            CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp
    """
    check(function.format(""), f"{X86} -emit-call-site-info=1")
    check(function.format("#^^^^^^^^ call-site"), f"{X86} -emit-call-site-info=false")


def test_setjmp_exceptions_allow_several_landing_pads():
    function = """--- |
  define void @f(i32 %n) {{
  dispatch:
    switch i32 %n, label %pad []
  pad:
    ret void
  }}
...
---
name: f
body: |
  bb.0.dispatch:
    successors: %bb.1, %bb.2
{}
    JMP64r $rdi
  bb.1 (landing-pad):
  bb.2 (landing-pad):
"""
    check(function.format(""), f"{X86} -exception-model=sjlj")
    check(function.format("    ;                  ^^^^^ successors: one landing pad"), X86)


def test_short_pointers():
    body = "%0:_(p3) = G_IMPLICIT_DEF\n%1:_(s32) = G_CONSTANT i32 4\n%2:_(p3) = G_PTR_ADD %0, %1\n"
    check(body, "-mtriple=nvptx64 -nvptx-short-ptr")
    check(body.replace("32", "64"), "-mtriple=nvptx64")


def test_an_attribute_overrides_a_feature():
    function = """--- |
  define void @f() "nomips16" { ret void }
...
---
name: f
body: |
  bb.0:
    renamable $t0 = ADDiu $zero, 1
"""
    check(function, "-mtriple=mips-linux -mattr=+mips16")


def test_without_ir_a_called_global_is_an_earlier_function():
    function = """---
name: g
...
---
name: f
calledGlobals:
  - {{ bb: 0, offset: 0, callee: {}, flags: 0 }}
{}
body: |
  bb.0:
    BL &g, csr_aarch64_aapcs, implicit-def $lr, implicit $sp
"""
    check(function.format("g", ""), "-mtriple=aarch64")
    check(function.format("h", f"#{' ' * 31}^ undefined-global: no IR"), "-mtriple=aarch64")
