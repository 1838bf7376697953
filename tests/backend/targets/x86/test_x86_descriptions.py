import re

import pytest

from mirls_backend.engine.plugins import target_for
from mirls_backend.facets.descriptions import Descriptions, Usage
from mirls_backend.tables import shipped_tables


def described(name, llvm=22):
    target = target_for(shipped_tables(llvm).subtarget("x86_64"))
    return Descriptions.of(target), target.tables.opcode(name)


def ask(question, name, llvm=22):
    descriptions, opcode = described(name, llvm)
    return getattr(descriptions, question)(opcode)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("SUB32rr", "Subtracts `src2` from `src1` as 32-bit integers; it sets the flags."),
        ("SUB8i8", "Subtracts `src` from `$al`"),
        ("LOCK_ADD64mr", "Atomically adds the value in memory and `src2` as 64-bit integers; the result is stored"),
        ("ADD16mr_NF_ND", "goes to a register of its own; it leaves the flags unchanged."),
        ("PUSH64rmm", "Pushes a value loaded from memory onto the stack, lowering the stack pointer by 8."),
        ("VMOVAPSZrrk_REV", "is clear are left unchanged"),
        ("MOVZX32rm8", "Loads 8 bits from memory and zero-extends them to 32 bits."),
        ("CMOV64rr", "selects `src2` if `condition` holds, and otherwise `src1`"),
        ("DIV8r", "Divides `$ax` by `src` as unsigned integers, and puts the 8-bit quotient in `$al` and the remainder in `$ah`"),
        ("SAR32rCL", "right arithmetically by the count in `$cl`"),
        ("SUB_FrST0", "Subtracts `$st0` from `sti`, into `sti`."),
        ("DIVR_FPrST0", "Divides `$st0` by `sti`, into `sti`, and pops"),
        ("ST_Fp80m32", "as a single-precision floating-point value"),
        ("VFNMSUB132PDYr", "Multiplies `src1` by `src3`, negates the product, and subtracts `src2`, as 4 packed double"),
        ("VFMADD231PSZrk", "are kept from `src1` (merge-masking)"),
        ("VADDPSZrmbkz", "broadcast from one element in memory, as 16 packed single-precision floating-point values; elements whose bit in `mask` is clear are zeroed"),
        ("VCVTPS2IBSZrrb", "Converts 16 packed elements"),
        ("VSQRTSSr_Int", "square root of `src2`, as scalar single-precision floating-point values; the upper elements come from `src1`"),
        ("VCVTTSD2USI64Zrr", "to an unsigned 64-bit integer, truncating toward zero"),
        ("VPERMDYrr", "elements of `src` across lanes, by the indices in `indices`"),
        ("VPMOVUSQWZmrk", "from 64 to 16 bits with unsigned saturation, and stores them to memory; elements whose bit in `mask` is clear are not stored"),
        ("VGATHERQPSYrm", "Gathers 4 single-precision values from memory, at the base plus each scaled 64-bit index"),
        ("AESENCrm", "with the round key in memory"),
        ("MMX_PADDWrr", "as 4 packed 16-bit integers"),
        ("PTDPBSUDV", "as matrices of signed and unsigned bytes"),
    ],
)  # fmt: skip
def test_summaries(name, words):
    assert words in ask("summary", name)


@pytest.mark.parametrize(
    ("name", "names"),
    [
        ("MOV32mi", "base scale index displacement segment src"),
        ("MULX64rr", "high low src"),
        ("VADDPSZrrbk", "result passthru mask src1 src2 rounding"),
        ("VPTERNLOGDZrrik", "result src1 mask src2 src3 table"),
        ("VPERMT2DZrr", "result src1 indices src3"),
        ("VPSCATTERDDZmr", "mask_wb base scale index displacement segment mask src"),
        ("PTILELOADDV", "result rows columns base scale index displacement segment"),
        ("TCRETURNdi64cc", "callee adjustment condition"),
    ],
)
def test_operand_names(name, names):
    assert " ".join(words.name for words in ask("operands", name)) == names


def test_an_input_that_a_version_adds():
    assert "fallback" not in ask("summary", "BSF32rr", llvm=19)
    assert "gives `fallback`" in ask("summary", "BSF32rr")


@pytest.mark.parametrize(
    ("name", "mnemonics"),
    [
        ("MOV32rr", "mov movl"),
        ("MOVSX64rr32", "movsx movsxd movslq"),
        ("JCC_1", "jne jz jcc"),
        ("CMOV32rr", "cmov cmovl cmovgel"),
        ("SETCCr", "sete"),
        ("MUL_F64m", "fmul fmull"),
        ("ILD_F64m", "fild fildll"),
        ("VCVTPD2PSYrm", "vcvtpd2ps vcvtpd2psy"),
        ("VCMPPSrri", "vcmpps vcmpltps"),
        ("CQO", "cqo cqto"),
        ("RET", "ret"),
    ],
)
def test_mnemonics(name, mnemonics):
    assert set(mnemonics.split()) <= set(ask("mnemonics", name))


def test_what_compilers_write_comes_first():
    names = ("ADD32ri", "ADD32ri_ND", "MOVSSrm_alt", "PUSH64i32", "ADD32ri8", "ADD32i32", "MOV32rr_REV")
    assert [ask("usage", name) for name in names] == [
        Usage.COMMON,
        *[Usage.COMPILED] * 3,
        *[Usage.ASSEMBLED] * 3,
    ]


def test_forms():
    assert ask("form", "ADD32rm") == "32-bit, reg ← reg mem"
    assert ask("form", "VADDPSZ256rmbkz") == "256-bit EVEX, reg ← reg mem, broadcast, zero-masked"


@pytest.mark.parametrize("llvm", [19, 20, 21, 22, 23])
def test_opcodes_are_described(llvm):
    """Each version takes every pseudo, and another share of the rest."""
    descriptions, _ = described("RET", llvm)
    tables = descriptions.tables
    for number, opcode in enumerate(map(tables.opcode, tables.opcode_names)):
        if opcode.is_target_independent or (opcode.ts_flags & 0x7F and (number + llvm) % 17):
            continue
        summary, operands = descriptions.summary(opcode), descriptions.operands(opcode)
        assert re.fullmatch(r"[A-Z][^<>{}]+\.", summary), opcode
        assert all(words.name and words.purpose for words in operands), opcode
        assert descriptions.form(opcode) or not opcode.operands or opcode.is_pre_isel or opcode.is_branch
        for real in re.findall(r"`([A-Z]\w+)`", descriptions.expansion(opcode)):
            assert any(name.startswith(real) for name in tables.opcode_names), opcode
