from random import Random

import pytest

from mirls_backend.facets.descriptions import Descriptions, Usage
from mirls_backend.facets.immediates import Immediates
from mirls_backend.tables import SHIPPED_VERSIONS
from tests.backend.targets.printing import assembly, printed_odd_lines
from tests.backend.targets.support import meaning
from tests.backend.targets.systemz.test_systemz_knowledge import own_opcodes, systemz
from tests.support import SYSTEMZ


@pytest.mark.parametrize(
    ("name", "names", "words"),
    [
        ("SELR", "result, false value, true value, CC valid, CC mask", "`true value`, its second input, if"),
        (
            "Select64",
            "result, true value, false value, CC valid, CC mask",
            "`true value`, its first input, if",
        ),
        ("SGFR", "result, lhs, rhs", "(`rhs`), sign-extended, from a 64-bit register (`lhs`)"),
        ("MSDBR", "result, addend, factor, factor", "subtracts `addend`"),
        ("MR", "result, lhs, rhs", "low word of a pair's odd register"),
        ("LLGFAT", "result, base, displacement, index", "zero-extended"),
        ("STMH", "first register, last register, base, displacement", "high words"),
        ("CEBR", "lhs, rhs", "`lhs` with `rhs`"),
        ("VLDEB", "result, source", "even-numbered"),
    ],
)
def test_summaries_name_their_operands(name, names, words):
    descriptions = Descriptions.of(systemz())
    opcode = descriptions.tables.opcode(name)
    assert ", ".join(each.name for each in descriptions.operands(opcode)) == names
    assert words in descriptions.summary(opcode)


def test_purposes_have_the_names_of_the_fields():
    descriptions = Descriptions.of(systemz())

    def fields(name):
        purposes = (each.purpose for each in descriptions.operands(descriptions.tables.opcode(name)))
        return [each[1:3] for each in purposes if each.startswith("`")]

    assert fields("SELR") == ["R1", "R3", "R2"]
    assert fields("SLLG") == ["R1", "R3"]
    assert fields("VLVGG") == ["V1", "V1", "R3"]


@pytest.mark.parametrize("llvm", SHIPPED_VERSIONS)
def test_every_operand_has_a_name(llvm):
    target = systemz(llvm=llvm)
    for opcode in own_opcodes(target):
        assert all(each.name and each.purpose for each in Descriptions.of(target).operands(opcode)), opcode


def test_no_value_is_too_odd():
    random = Random(0)

    def some(tables):
        return random.sample([name for name in tables.opcode_names[400:] if "Asm" not in name], 600)

    assert printed_odd_lines(SYSTEMZ, 22, random, some) > 100


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("$r2l = SELR $r3l, $r4l, 14, 8, implicit $cc", "selre %r2, %r4, %r3"),
        ("BRC 14, 6, %bb.0, implicit $cc", "jlh .LBB0_0"),
        ("BRC 15, 15, %bb.0, implicit $cc", ""),
        ("CondReturn 14, 8, implicit $cc", "ber %r14"),
        ("CGIBReturn $r2d, 0, 4, implicit-def $cc", "cgibl %r2, 0, 0(%r14)"),
        ("$r2l = L $r4d, 16, $r3d", "l %r2, 16(%r3,%r4)"),
        ("$r2l = L $noreg, 16, $r3d", "l %r2, 16(%r3,0)"),
        ("$r2d = SLLG $r3d, $noreg, 2", "sllg %r2, %r3, 2"),
        ("%0:gr64bit = LG %stack.0, 8, $noreg", "lg %0, 8(%stack.0)"),
        ("MVC $noreg, 0, 8, $r2d, 4", "mvc 0(8), 4(%r2)"),
        ("$r2l = LMux $r4d, -4, $noreg", "ly %r2, -4(%r4)"),
        ("$r2h = LMux $r4d, 0, $noreg", "lfh %r2, 0(%r4)"),
        ("$r2d = IIHF64 $r2d, 7", "iihf %r2, 7"),
        ("$f1d = VL64 $r2d, 0, $noreg", "vlrepg %v1, 0(%r2)"),
        ("$f16d = WFLCDB $f0d", "wflcdb %v16, %f0"),
        ("$v0 = VL $r2d, 0, $noreg :: (load (s128))", "vl %v0, 0(%r2), 4"),
        ("$v0 = VL $r2d, 8, $noreg :: (load (s128) from %stack.0 + 8, basealign 16)", "vl %v0, 8(%r2), 3"),
        ("$v0 = VL $r2d, 0, $noreg :: (load (s128), align 4)", "vl %v0, 0(%r2)"),
        ("CallJG &g", "jg g@PLT"),
        ("Serialize", "bcr 14, %r0"),
    ],
)
def test_assembly(line, text):
    assert assembly(line, SYSTEMZ) == text


def offered(name, *earlier):
    immediates = Immediates.of(systemz())
    return {
        each.label: each.value
        for each in immediates.choices(immediates.tables.opcode(name), len(earlier), earlier)
    }


def test_masks_are_offered_by_what_can_occur():
    relations = {"eq": 8, "ne": 6, "lt": 4, "le": 12, "gt": 2, "ge": 10}
    assert offered("BRC", 14) == offered("CRJ", None, None) == relations
    assert (offered("BRC", 15)["ne"], offered("BRC", 15)["o"]) == (7, 1)
    assert offered("BRC", 12) == {"l": 4, "e": 8}


def test_other_fields_are_offered_and_decoded():
    assert offered("VA", None, None, None)["words"] == 2
    assert meaning("$v0 = VFIDB $v1, 4, 5, implicit $fpc", 3, SYSTEMZ) == "round toward zero"


def test_mnemonics_lead_to_what_compilers_write():
    descriptions, opcode = Descriptions.of(systemz()), systemz().tables.opcode
    assert "je" in descriptions.mnemonics(opcode("BRC"))
    assert [descriptions.usage(opcode(name)) for name in ("BRC", "BRCL", "JAsmE")] == [*Usage]
