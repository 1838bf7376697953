"""Names and numbers that still load, but meant something else."""

import pytest

from mirls_backend.engine import Engine, Options
from mirls_backend.engine.fixing import fix_all
from mirls_backend.options import Origin
from mirls_backend.tables import shipped_tables
from tests.support import llc_complaint

SYSTEMZ, AARCH64 = "s390x", "aarch64"
OLD_KEY, NEW_KEY = "hasEHCatchret: false\n", "hasEHContTarget: false\n"


def file(triple, *bodies, header=""):
    run = f"# RUN: llc -mtriple={triple} -run-pass=none -o - %s | FileCheck %s\n"
    functions = (
        f"---\nname: f{n}\n{header}body: |\n  bb.0:\n"
        + "".join(f"    {line}\n" for line in body.splitlines())
        for n, body in enumerate(bodies)
    )
    return run + "...\n".join(functions)


def upgraded(text, origin=None):
    engine = Engine(Options(22, upgrades_from=origin and Origin(origin)))
    result = fix_all(engine, text).text
    assert fix_all(engine, result).text == result
    return result


def pair(*indices):
    uses = "".join(f"%{n}:gr32bit = COPY %0.subreg_{index}\n" for n, index in enumerate(indices, 2))
    return f"%0:gr128bit = IMPLICIT_DEF\n%1:gr64bit = IMPLICIT_DEF\n{uses}%9:gr32bit = COPY %1.subreg_l32\n"


def test_one_function_shows_the_age_of_another():
    joined = "%0:gr128bit = REG_SEQUENCE undef $r0l, %subreg.subreg_{}"
    old = file(SYSTEMZ, pair("hl32"), pair("l32"), joined.format("l32"))
    assert upgraded(old) == file(SYSTEMZ, pair("l32"), pair("ll32"), joined.format("ll32"))


@pytest.mark.parametrize(("old", "new"), [(["l32"], ["ll32"]), (["hl32", "l32"], ["l32", "ll32"])])
def test_old_signs_show_the_age_too(old, new):
    assert upgraded(file(SYSTEMZ, pair(*old) + "%r2l = COPY %2")) == file(
        SYSTEMZ, pair(*new) + "$r2l = COPY %2"
    )


def test_the_checks_of_a_pair_follow():
    checks = """; CHECK: [[P:%[0-9]+]]:gr128bit = IMPLICIT_DEF
; CHECK: [[W:%[0-9]+]]:gr64bit = IMPLICIT_DEF
; CHECK: COPY [[P]].subreg_{}
; CHECK: COPY [[P]].subreg_{}
; CHECK: COPY [[W]].subreg_l32
"""
    old, new = ("hl32", "l32"), ("l32", "ll32")
    assert upgraded(file(SYSTEMZ, checks.format(*old) + pair(*old))) == file(
        SYSTEMZ, checks.format(*new) + pair(*new)
    )


def test_a_file_that_shows_no_age_keeps_its_parts():
    text = file(SYSTEMZ, pair("l32"), header=OLD_KEY)
    assert upgraded(text, 19) == text.replace(OLD_KEY, NEW_KEY)


def test_a_file_that_is_half_upgraded_keeps_its_parts():
    assert upgraded(file(SYSTEMZ, pair("hl32", "l32", "ll32"))) == file(SYSTEMZ, pair("l32", "l32", "ll32"))


def test_the_fix_of_one_old_name_does_the_whole_file():
    found = Engine(Options(22)).analyze(file(SYSTEMZ, pair("hl32", "l32"))).diagnostics
    (error,) = (each for each in found if each.rule.severity == "error")
    assert sorted(edit.text for edit in error.fixes[0].edits) == [".subreg_ll32", "subreg_l32"]


def test_an_opcode_whose_name_went_to_another():
    catch = "{} implicit-def $arguments"
    old = file("wasm32", catch.format("CATCH_ALL"))
    assert upgraded(old) == old
    assert upgraded(old, 19) == file("wasm32", catch.format("CATCH_ALL_LEGACY"))


def word(version, name="gpr64common"):
    return (shipped_tables(version).default_subtarget("AArch64").register_class(name).number + 1 << 16) + 10


def assembly(flag):
    return f'INLINEASM &"", 0, {flag}, def $x0'


NAMED = "{} /* regdef:GPR64common */"


@pytest.mark.parametrize(
    ("old", "header", "origin"),
    [(NAMED.format(word(19)), "", None), (word(19), "", None), (NAMED.format(word(19)), OLD_KEY, None)],
)
def test_a_flag_word_keeps_its_class(old, header, origin):
    def text(flag, printed, header):
        return file(AARCH64, f"; CHECK: {assembly(printed)}\n{assembly(flag)}", header=header)

    assert word(19) != word(22)
    new = NAMED.format(word(22))
    result = upgraded(text(old, NAMED.format(word(19)), header), origin)
    assert result == text(new, new, header and NEW_KEY)
    assert llc_complaint(result, "-mtriple=aarch64") is None


@pytest.mark.parametrize(
    ("flag", "origin"), [(word(19), None), (NAMED.format(word(22)), 19), (NAMED.format(65546), 19)]
)
def test_a_flag_word_of_unknown_age_stays(flag, origin):
    text = file(AARCH64, assembly(flag))
    assert upgraded(text, origin) == text


def test_a_bare_flag_word_is_of_the_version_that_is_named():
    assert upgraded(file(AARCH64, assembly(word(19))), 19) == file(AARCH64, assembly(NAMED.format(word(22))))


def test_checks_get_the_words_that_llvm_23_prints():
    check = '; CHECK: INLINEASM &"", {}, {}, def $x0\n; CHECK: ADD 1, 2 /* x */'
    old = file(AARCH64, check.format("1 /* sideeffect attdialect */", NAMED.format("{{[0-9]+}}")))
    new = file(AARCH64, check.format("sideeffect attdialect", "regdef:GPR64common"))
    assert fix_all(Engine(Options(23)), old).text == new


def test_an_empty_group_goes():
    assert upgraded(file(AARCH64, assembly(10) + ", 0")) == file(AARCH64, assembly(10))
    immediate = file(AARCH64, 'INLINEASM &"", 0, 13, 0')
    assert upgraded(immediate) == immediate


def test_the_number_of_an_index_becomes_its_name():
    old, new = (
        shipped_tables(each).default_subtarget("AArch64").subregister_index("sub_32") for each in (19, 22)
    )
    assert old.number != new.number
    body = "%0:gpr32 = IMPLICIT_DEF\n%1:gpr64 = SUBREG_TO_REG 0, %0, {}"
    text = file(AARCH64, body.format(old.number))
    assert upgraded(text, 19) == file(AARCH64, body.format("%subreg.sub_32"))
    newer = file(AARCH64, body.format(new.number), header=NEW_KEY)
    assert upgraded(newer, 19) == newer
