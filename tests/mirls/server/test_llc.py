"""Check with llc, against the real one."""

import asyncio

import pytest

from mirls.running.llc import verdict_of_llc
from mirls.running.shell import Shell
from mirls_backend.engine import Engine
from mirls_backend.ide.llc_flags import llc_arguments
from tests.support import require, source

CALL_SITE = "callSites:\n  - { bb: 0, offset: 0 }\nbody: |\n  bb.0:\n    CallBRASL &g\n"


def verdict(text):
    engine = Engine()
    runs = [engine.analyze(text, run) for run in range(max(text.count("RUN:"), 1))]

    async def ask():
        async with Shell() as shell:
            return await verdict_of_llc(shell, require("llc-22"), runs, 0)

    return asyncio.run(ask())[1]


def test_each_run_line_that_must_pass_gives_its_flags():
    good = source(CALL_SITE, "-mtriple=s390x -emit-call-site-info")
    assert verdict(good) == []
    assert verdict(good + "# RUN: not llc -mtriple=s390x %s\n") == []
    assert "all site info" in verdict(good + "# RUN: llc -mtriple=s390x %s\n")[0].message


def test_no_flag_is_passed_on_that_could_write_or_load():
    flags = (
        "-mtriple=s390x --load=a.so -load-pass-plugin b.so -stats-file=c -time-trace @d -o e -view-isel-dags "
        "-O2 -exception-model @f -code-model=%{g} --frame-pointer all -float-abi"
    )
    assert llc_arguments(Engine().analyze(f"# RUN: llc %s {flags}\nname: f\n"), 0)[1:-2] == (
        *("-mtriple=s390x", "-O2", "-exception-model=@f", "-frame-pointer=all", "-float-abi="),
    )


def with_ir(*lines):
    return (
        "# RUN: llc -mtriple=s390x %s\n--- |\n"
        + "".join(f"  {line}\n" for line in lines)
        + "...\n---\nname: f\n"
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (source("name: f\n‸foo: 1\nbody: |\n  bb.0:"), "unknown key 'foo'"),
        (source("name: f\nalignment: ‸x\nbody: |\n  bb.0:"), "invalid number"),
        *(
            (
                source(
                    f"bb.0:\n  liveins: $r2d\n  $r3d = LGR killed $r2d{end}\n  $r3d = LGR ‸killed $r2d{end}"
                ),
                "Using",
            )
            for end in ("", " ; a", ", post-instr-symbol <mcsymbol a>")
        ),
        (
            source("bb.0:\n  liveins: $r2d\n  Return\n  ‸$r3d = LG $r2d, 0, $noreg :: (load (s64))"),
            "Non-terminator",
        ),
        (
            with_ir("define void @f() {", "  %a = add i8 %b, 1", "  ‸%b = add i8 1, 1", "  ret void", "}"),
            "Instruction does not dominate",
        ),
        (with_ir("‸define void @f() noinline alwaysinline { ret void }"), "Attributes 'noinline and"),
    ],
)
def test_a_refusal_has_its_place_and_its_reason(text, reason):
    [(span, message)] = verdict(text.replace("‸", ""))
    assert span.start == text.index("‸") and message.startswith(reason)
