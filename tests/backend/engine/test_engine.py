import pytest

from mirls_backend.engine import Engine, Options, TargetFlags, documents
from mirls_backend.source.text_edits import apply_edits
from tests.snippets import complete
from tests.support import analyze, check, source

IR = """--- |
  target triple = "s390x-linux-gnu"
  define void @f() #0 { ret void }
  attributes #0 = { %s }
...
"""
BODY = complete("Return implicit $r15d")
RUN = "# RUN: llc -mtriple=s390x -mcpu=z13 %s\n"
X86 = TargetFlags("x86_64", cpu="znver1")


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (RUN + BODY, Options(), ("run-line", "SystemZ", "z13")),
        (RUN + BODY, Options(target=TargetFlags(cpu="z15")), ("run-line", "SystemZ", "z15")),
        (RUN + BODY, Options(target=X86), ("flags", "X86", "znver1")),
        (RUN + IR % '"target-cpu"="z14"' + BODY, Options(), ("run-line", "SystemZ", "z14")),
        ("# RUN: llc -mcpu=z16 %s\n" + IR % "nounwind" + BODY, Options(default_target=X86), ("ir", "SystemZ", "z16")),
        (BODY, Options(default_target=X86), ("settings", "X86", "znver1")),
    ],
)  # fmt: skip
def test_the_target_comes_from_the_first_place_that_names_one(text, options, expected):
    analysis = Engine(options).analyze(text)
    tables = analysis.functions[0].function.target.tables
    assert (analysis.choice.origin, tables.name, tables.cpu) == expected


def test_a_guessed_target_is_said_once_and_has_no_cpu():
    analysis = Engine().analyze(BODY + BODY.replace("name: f", "name: g"))
    assert [d.message for d in analysis.diagnostics] == [
        "the target is taken to be SystemZ, and the CPU is not known"
    ]
    assert not analysis.functions[0].function.target.is_cpu_known


def test_an_unknown_target_is_said_once():
    analysis = analyze("$a = FOO 1\n$a = FOO 1 2", "-mtriple=toy")
    assert [d.rule.name for d in analysis.diagnostics] == ["unknown-target", "syntax"]


def test_a_function_defined_twice():
    check("""
        name: f
        ---
        name: f
        #     ^ redefinition: on line 2
    """)


def test_an_edit_rechecks_one_function_and_moves_the_others_findings():
    second = complete("%0:gr32bit = LHI 0\n$r2d = LGR %0\nTrap").replace("name: f", "name: g")
    engine = Engine()
    before = engine.analyze(RUN + BODY + second)
    after = engine.analyze(RUN + BODY.replace("body:", "\n\nbody:") + second)
    assert after.functions[0].function is not before.functions[0].function
    assert after.functions[1].function is before.functions[1].function
    assert before.diagnostics[0].message.endswith("on line 14")
    assert after.diagnostics[0].message.endswith("on line 16")
    assert after.diagnostics[0].span.of(after.text) == "%0"


def test_crlf_gives_the_same_findings_and_fixes():
    text = source("liveins: $r2d\n$r2d = AGHI $r2d, 1\n$r3l = L $r2d, 0\nReturn")
    plain, windows = (Engine().analyze(version) for version in (text, text.replace("\n", "\r\n")))
    fixed = [
        apply_edits(a.text, [e for d in a.diagnostics for e in d.fixes[0].edits]) for a in (plain, windows)
    ]
    assert fixed[1] == fixed[0].replace("\n", "\r\n")
    assert Engine().analyze(fixed[1]).diagnostics == []


def test_a_bug_costs_one_function(monkeypatch):
    check_function = documents.check_function
    monkeypatch.setattr(
        documents,
        "check_function",
        lambda job, *rest: 1 / 0 if "name: f" in job.text else check_function(job, *rest),
    )
    analysis = Engine().analyze(RUN + BODY + complete("$r2d = LGHI").replace("name: f", "name: g"))
    assert [d.rule.name for d in analysis.diagnostics] == ["internal-error", "operand-count"]


def test_an_edit_far_into_a_function_that_keeps_its_length_is_seen():
    engine, text = Engine(), RUN + complete("$r2d = LGHI 0\n" * 20 + "$r3d = LGHI 1\nReturn implicit $r2d")
    assert not engine.analyze(text).diagnostics
    assert [d.rule.name for d in engine.analyze(text.replace("LGHI 1", "LGHX 1")).diagnostics] == [
        "unknown-opcode"
    ]


def test_functions_that_start_alike_keep_their_own_findings():
    bodies = ["Return", "$r2d = LGHX 0", "$r2d = COPY $r3d"] * 200
    text = RUN + "".join(complete(body).replace("name: f", f"name: f{n}") for n, body in enumerate(bodies))
    analysis = Engine(keeps_functions=False).analyze(text)
    found = [[d.rule.name for d in document.diagnostics] for document in analysis.documents if document.name]
    assert found == [[], ["unknown-opcode"], ["undefined-register"]] * 200
