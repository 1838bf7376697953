import pytest

from mirls_backend.engine import Checkout, Engine, Options, TargetFlags
from mirls_backend.engine.fixing import fix_all
from mirls_backend.engine.rewriting import rewrite
from tests.snippets import complete
from tests.support import SYSTEMZ, source

MAIN = Options(checkout=Checkout(24, "LLVMVersion.cmake"))
RISCV = "-mtriple=riscv64"


def analysis_of(snippet, flags=SYSTEMZ, options=MAIN):
    return Engine(options).analyze(source(snippet, flags))


def found(snippet, flags=SYSTEMZ, options=MAIN):
    analysis = analysis_of(snippet, flags, options)
    return [(d.rule.name, d.span.of(analysis.text)) for d in analysis.diagnostics]


@pytest.mark.parametrize(
    ("snippet", "flags", "sign"),
    [
        ("frameInfo:\n  framePointerPolicy: none\nbody: |\n  bb.0:", SYSTEMZ, "framePointerPolicy"),
        ("%0:_(i32) = G_IMPLICIT_DEF", "-mtriple=aarch64", "i32"),
        ("%0:_(s32) = G_IMPLICIT_DEF\n%1:_(s32) = G_CTLZ_ZERO_POISON %0", "-mtriple=aarch64", "G_CTLZ_ZERO_POISON"),
        ("S_ENDPGM 0", "-mtriple=amdgpu9.00-amd-amdhsa", "amdgpu9.00-amd-amdhsa"),
    ],
)  # fmt: skip
def test_a_file_shows_a_newer_llvm(snippet, flags, sign):
    analysis = analysis_of(snippet, flags, Options())
    assert (analysis.llvm.version, analysis.llvm.origin) == (23, "file")
    assert f"`{sign}`" in analysis.llvm.explanation
    assert not [d for d in analysis.diagnostics if d.rule.severity != "hint"]


def test_a_sign_in_one_function_holds_for_all():
    text = source("$w0 = LATER", "-mtriple=aarch64")
    typed = complete("%0:_(i32) = G_IMPLICIT_DEF").replace("name: f", "name: g")
    engine = Engine()
    assert [d.rule.name for d in engine.analyze(text + typed).diagnostics] == ["newer-name"]
    assert [d.rule.name for d in engine.analyze(text).diagnostics] == ["unknown-opcode"]


def test_a_comment_shows_nothing():
    snippet = (
        "# framePointerPolicy: none\nbody: |\n  bb.0:\n    ; CHECK: %0:_(i32) = G_IMPLICIT_DEF\n    Return"
    )
    assert analysis_of(snippet, options=Options()).llvm.version == 22


@pytest.mark.parametrize("options", [Options(22), Options(checkout=Checkout(22, ""))])
def test_a_named_or_found_version_wins_over_the_file(options):
    assert found("%0:_(i32) = G_IMPLICIT_DEF", "-mtriple=aarch64", options) == [("newer-syntax", "i32")]


def test_new_names_are_hints_once_and_the_rest_is_still_checked():
    snippet = """
        laterKey: true
        body: |
          bb.0:
            $r2d = LATER 1
            $r2d = LATER %stack.3
            %0:wide = LATER %1:wide
            $q9 = LGHI 1
            $r2d = LGHI 1, 2
            $r3d = LGHI 1, 2
          bb.1:
            $r2d = COPY $r5d
            J %bb.7
    """
    assert found(snippet) == [
        ("newer-key", "laterKey"),
        ("newer-name", "LATER"),
        ("undefined-slot", "%stack.3"),
        ("newer-name", "wide"),
        ("undefined-register", "%1:wide"),
        ("newer-name", "$q9"),
        ("newer-operands", "2"),
        ("undefined-register", "$r5d"),
        ("undefined-block", "%bb.7"),
    ]


@pytest.mark.parametrize(
    ("line", "keyword"),
    [
        ("$r2d = shiny LGHI 1", "shiny"),
        ("$r2d = COPY shiny $r2d", "shiny"),
        ("$r2d = LGHI shiny(1, 2)", "shiny"),
        ("$r2d = LGHI 1, shiny !0", "shiny"),
        ("%0:_(tf19) = G_IMPLICIT_DEF", "tf19"),
        ("CFI_INSTRUCTION shiny $r2d, 8", "shiny"),
        ("$r2d = LG $r15d, 0, $noreg :: (shiny load (s64))", "shiny"),
        ("$r2d = LG $r15d, 0, $noreg :: (load (s64) from shiny)", "shiny"),
        ("$r2d = LG $r15d, 0, $noreg :: (load (s64), !shiny !0)", "!shiny"),
        ("bb.0 (shiny 3, align 4):", "shiny"),
        ("shiny: $r2d, $r3d", "shiny"),
    ],
)
def test_a_new_keyword_is_a_hint(line, keyword):
    assert found(line) == [("newer-name", keyword)]
    assert [rule for rule, _ in found(line, options=Options())] == ["syntax"]


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("$r2d LATER 1", "syntax"),
        ("$r2d = shiny LGHI 1 2", "syntax"),
        ("CallBRASL &g csr_systemz_elf", "syntax"),
        ("$r2d = shiny LG %stack.0, 0, $noreg", "undefined-slot"),
        ("%0 = LATER 1", "missing-register-class"),
        ("$r2d = COPY", "operand-count"),
        ("%0:_(s32) = G_IMPLICIT_DEF\n%1:_(s32) = G_ADD %0", "operand-count"),
    ],
)
def test_what_no_llvm_accepts_stays_an_error(line, rule):
    assert [d.rule.name for d in analysis_of(line).diagnostics if d.rule.severity == "error"] == [rule]


@pytest.mark.parametrize(
    ("ir", "rule"),
    [
        ("define void @f(ptr %p) {\n    store i8 0, ptr %p\n    shiny ptr %p\n  }", "newer-name"),
        ("define void @f() {\n    ret void\n  }\n  shiny 3", "newer-name"),
        ("define void @f(ptr %p) {\n    store i8 0, ptr %p\n  }", "ir-syntax"),
    ],
)
def test_the_ir_may_have_new_keywords_too(ir, rule):
    snippet = f"--- |\n  {ir}\n...\n---\nname: f\n"
    assert [name for name, _ in found(snippet)] == [rule]
    assert [name for name, _ in found(snippet, options=Options())] == ["ir-syntax"]


def test_a_near_miss_is_suggested_and_never_applied():
    (hint,) = analysis_of("$r2d = lghi 1").diagnostics
    assert "did you mean `LGHI`?" in hint.message
    assert "mirls target import" in hint.help
    text = source("$r2d = lghi 1\n$r2d = AGHI $r2d, 1")
    assert fix_all(Engine(MAIN), text).text == text


def test_an_opcode_that_may_have_changed_is_not_rewritten():
    text = source("liveins: $r2d\n$r3d = LY $r2d, 0, $noreg\n$r3l = LY $r2d, 4, $noreg")
    assert rewrite(Engine(MAIN), text, "short-displacement").text == text.replace("$r3l = LY", "$r3l = L")


def test_what_the_main_branch_is_known_to_have_is_read():
    snippet = "registers:\n  - { id: 0, class: gr64bit, anti-hints: [ '%0' ] }\nbody: |\n  bb.0:\n    %0 = bb-prolog LGHI 1"
    assert found(snippet) == found(snippet, options=Options()) == []


def test_a_snapshot_may_still_be_like_the_release_before():
    snippet = "hasEHCatchret: false\nbody: |\n  bb.0:\n    LATER"
    release, snapshot = (Options(checkout=Checkout(21, "", is_snapshot)) for is_snapshot in (False, True))
    assert [rule for rule, _ in found(snippet, options=release)] == ["unknown-key", "unknown-opcode"]
    assert [rule for rule, _ in found(snippet, options=snapshot)] == ["newer-key", "unknown-opcode"]


@pytest.mark.parametrize("flag", ["-mcpu=widget9", "-mattr=+m,+xwidget", "-target-abi l64pc128"])
def test_an_unknown_cpu_feature_or_abi_shows_a_fork(flag):
    def rules(options):
        return [rule for rule, _ in found("$x10 = TURN 1", f"{RISCV} {flag}", options)]

    assert rules(Options()) == rules(Options(checkout=Checkout(20, ""))) == ["unknown-target", "newer-name"]
    assert rules(Options(22)) == ["unknown-target", "unknown-opcode"]


def test_a_forks_tool_brings_its_target():
    analysis = Engine().analyze("# RUN: %riscv64_cheri_purecap_llc %s\n" + complete("$c1 = COPY $x0"))
    assert analysis.choice.subtarget.arch == "riscv64"
    assert [d.rule.name for d in analysis.diagnostics] == ["newer-name"]


def test_a_forks_dump_is_known_by_its_ir():
    ir = '--- |\n  target triple = "riscv64"\n  define void @f() "target-features"="+xwidget" { ret void }\n...\n'
    assert [d.rule.name for d in Engine().analyze(ir + complete("$x10 = TURN 1")).diagnostics] == [
        "newer-name"
    ]


@pytest.mark.parametrize(
    ("flags", "written", "meant"),
    [
        ("-mtriple=s390x -mcpu=z51", "z51", "z15"),
        ("-mtriple=s390x -mattr=+vectr", "vectr", "vector"),
        ("-mtriple=aarch46-linux-gnu", "aarch46", "aarch64"),
        ("-march=sytemz", "sytemz", "systemz"),
    ],
)
def test_a_near_miss_of_a_target_is_a_warning_and_no_fork(flags, written, meant):
    analysis = analysis_of("J %bb.0", flags, Options())
    (warning,) = analysis.diagnostics
    assert (warning.rule.name, warning.span.of(analysis.text)) == ("misspelt-target", written)
    assert warning.fixes[0].edits[0].text == meant
    assert not analysis.llvm.latitude.cause


@pytest.mark.parametrize("flags", ["-mtriple=s390x -mcpu=z19", "-mtriple=arc", "-mtriple=csky"])
def test_a_later_model_or_an_experimental_target_is_no_slip(flags):
    assert [rule for rule, _ in found("J %bb.0", flags, Options())] == ["unknown-target"]


@pytest.mark.parametrize("flags", ["-mtriple=widget", ""])
def test_with_no_target_all_that_needs_no_tables_is_checked(flags):
    snippet = """
        tracksRegLivness: true
        tracksRegLiveness: true
        machineFunctionInfo: { gears: 3 }
        body: |
          bb.0:
            liveins: $wheel
            %0:cog = TURN $wheel, target-flags(widget-got) &g, csr_widget
            %1:_(p0) = G_IMPLICIT_DEF
            %2:_(s32) = COPY %1
            SPIN %0:spring, %3:cog
            %4 = TURN
            HOP %bb.3
    """
    assert [rule for rule, _ in found(snippet, flags, Options()) if rule != "unknown-target"] == [
        "unknown-key",
        "conflicting-register-class",
        "undefined-register",
        "undefined-block",
    ]
    sound_header = snippet.replace("        tracksRegLivness: true\n", "").replace(":spring", "")
    assert [rule for rule, _ in found(sound_header, flags, Options())] == [
        "unknown-target",
        "undefined-register",
        "missing-register-class",
        "undefined-block",
    ]


def test_one_familiar_register_does_not_make_a_guess():
    analysis = Engine().analyze(complete("$r2d = TURN $cog1, $cog2\nSPIN"))
    assert analysis.choice.subtarget is None


def test_a_cpu_applies_to_a_guessed_target():
    text = complete("liveins: $v0\n$v1 = VLR $v0\nReturn")
    for options in Options(target=TargetFlags(cpu="z10")), Options(default_target=TargetFlags(cpu="z10")):
        assert "missing-feature" in [d.rule.name for d in Engine(options).analyze(text).diagnostics]
