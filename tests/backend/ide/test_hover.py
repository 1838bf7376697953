import pytest

from mirls_backend.engine.plugins import target_for
from mirls_backend.ide.glossary.opcodes import common_summary
from mirls_backend.ide.hover import hover
from mirls_backend.ide.hover.opcodes import describe_opcode
from mirls_backend.ide.inlay_hints import inlay_hints
from mirls_backend.ide.markdown import code, code_block
from mirls_backend.tables import SHIPPED_VERSIONS, shipped_tables
from mirls_grammar.text import Span
from tests.backend.ide.support import at, in_example


@pytest.mark.parametrize(
    ("snippet", "said"),
    [
        (
            "$r2l = ‸AHI $r2l, 1, implicit-def $cc",
            ["tied to operand 0", "-32768 to 32767", "defines:** `$cc`", "4 bytes"],
        ),
        ("$r2l = ‸L $r2d,", ["displacement", "0 to 4095", "may load", "`LY`"]),
        ("%1:_(s32) = ‸G_UADDSAT %0, %0", ["The sum of unsigned integers, clamped"]),
        ("$r2l = L $r2d, ‸16, $noreg", ["operand 2 (displacement) of `L`", "0 to 4095", "0x10"]),
        ("ADJCALLSTACKDOWN ‸16, 0", ["16 bytes"]),
        ("%0:gr64bit = IMPLICIT_DEF\n%1:gr128bit = REG_SEQUENCE %0, ‸1", ["subregister index `%subreg."]),
        ("%0:gr64bit = IMPLICIT_DEF\n%1:gr128bit = REG_SEQUENCE %0, ‸999", ["no subregister index"]),
        ('INLINEASM &"", ‸9', ["`mayload`, `sideeffect`"]),
        ('INLINEASM &"", 0, ‸10, def $r2d', ["register output", "next 1 operand"]),
        ("‸dead $r2d = LGHI 1", ["Nothing reads"]),
        ("%0:‸gr64bit = LGHI 1", ["64 bits", "`$r0d`"]),
        ("%1:gr32bit = COPY undef %0.‸subreg_l32:gr64bit", ["0 to 31"]),
        ("CallBRASL &f, ‸csr_systemz_elf", ["`$r6d`, `$r7d`"]),
        (
            "$r2d = LGHI 1\n$r3l = LR ‸$r2l",
            ["Part of:** `$r2d`", "written:** on line 7", "read:** on line 8"],
        ),
        (
            "bb.0:\n  ‸%0:gr64bit = LGHI 1\nbb.1:\nbb.2:\n  $r2d = COPY %0\nbb.3:",
            ["LGHI 1", "Live into:** `%bb.1`, `%bb.2`\n"],
        ),
        ("bb.0:\n  successors: %bb.1(‸1), %bb.2(3)\nbb.1:\nbb.2:", ["25.00%"]),
        (
            "bb.0‸:\n  successors: %bb.1(1), %bb.2(3)\n  liveins: $r2d\nbb.1:\nbb.2:",
            ["`%bb.2` (75.0%)", "`$r2d`"],
        ),
    ],
)
def test_in_a_body(snippet, said):
    markdown = hover(*at(snippet)).markdown + "\n"
    assert [words for words in said if words not in markdown] == [], markdown


@pytest.mark.parametrize(
    ("marked", "said"),
    [
        ("‸tracksRegLiveness", "register flags"),
        ("‸name: x", "alloca"),
        ("‸blocks:", "destinations"),
        ("'%‸3'", "`%3:addr64bit`"),
        ("%‸stack.2.x, 0", "8 bytes"),
        ("%‸const.0", "i64 7"),
        ("%‸jump-table.0", "`%bb.4`"),
        ("LARL @‸g", "@g = global i64 0"),
    ],
)
def test_on_what_is_declared(marked, said):
    assert said in hover(*in_example(marked)).markdown


def test_a_call_frame_size():
    assert (
        "a call frame of 8 bytes"
        in hover(
            *at(
                "ADJCALLSTACKDOWN64 ‸8, 0, 0, implicit-def $rsp, implicit-def $eflags, implicit-def $ssp, implicit $rsp, implicit $ssp",
                "-mtriple=x86_64",
            )
        ).markdown
    )


def test_nothing_in_a_comment():
    assert hover(*at("Return ; ‸LGHI")) is None


@pytest.mark.parametrize("version", SHIPPED_VERSIONS)
def test_every_shared_opcode_has_a_summary(version):
    tables = shipped_tables(version).default_subtarget("BPF")
    assert [
        n for n in tables.opcode_names if tables.opcode(n).is_target_independent and not common_summary(n)
    ] == []


@pytest.mark.parametrize("name", shipped_tables().target_names)
def test_opcodes_of_every_target(name):
    tables = shipped_tables().default_subtarget(name)
    for opcode in tables.opcode_names[:: len(tables.opcode_names) // 40]:
        assert opcode in describe_opcode(target_for(tables), tables.opcode(opcode))


def test_text_cannot_leave_its_code_span():
    assert code("a` [x](y) ``") == "``` a` [x](y) `` ```"
    assert code_block("```\n# x") == "````mir\n```\n# x\n````"


def test_a_condition_is_decoded_after_its_operand():
    analysis, offset = at(
        "bb.0:\n  CHI undef $r2l, 0, implicit-def $cc\n  BRC 14, 8‸, %bb.0, implicit $cc\nbb.1:"
    )
    [decoded] = [hint for hint in inlay_hints(analysis, Span(0, len(analysis.text))) if not hint.is_role]
    assert decoded.offset == offset and "equal" in decoded.text
