"""A mistake in a description is reported with its file, key and cause."""

import random
import re

import pytest

from mirls_backend.engine import Engine
from mirls_backend.ide.hover import hover
from mirls_backend.options.table_folders import open_tables
from mirls_backend.selector import IrError, select_module
from mirls_backend.tables import TablesError
from tests.backend.described.support import TOY, TUTORIAL, files_in, options_for, rules

LANAI = 'format = 1\nextends = "Lanai"\n'


def complaint(folder, description):
    with pytest.raises(TablesError) as problem:
        options_for(folder, description)
    file, _, rest = str(problem.value).partition(": ")
    assert file == str(folder / "own.target.toml")
    return rest


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("format = 1\n", "", "format: a description starts with `format = 1`"),
        ("format = 1", "format = 2\nfuture = 1", "format: this mirls reads format 1"),
        (
            'name = "Toy"',
            'name = "x86"',
            "name: `x86` is taken; to add to a target of LLVM, name it in `extends`",
        ),
        ('name = "Toy"', "", "name: this key is required"),
        ('name = "Toy"', 'name = "Toy"\nllvm_version = 3', "llvm_version: expected 19 to"),
        ('"toy"', '"arm64-apple"', "triple: `arm64` already means AArch64"),
        ('"toy"', '"Toy 1"', "triple: `Toy 1` is not allowed here: expected a triple"),
        ("e-p:32:32", "e-p:0:32", "data_layout: `p:0:32` is not a part of a data layout"),
        (
            "stack_pointer",
            "stack-pointer",
            "stack-pointer: there is no key `stack-pointer`; did you mean `stack_pointer`?",
        ),
        ('= "r7"', '= "sp"', "stack_pointer: there is no register `sp`"),
        ("stack_alignment = 4", "stack_alignment = 6", "stack_alignment: expected a power of two"),
        ('names = ["r0..r7"]', 'names = ["r7..r0"]', "registers[1].names: `r7..r0` is not a range"),
        (
            'names = ["r0..r7"]',
            'names = ["r0..r99999999"]',
            "registers[1].names: `r0..r99999999` is not a range",
        ),
        (
            'names = ["r0..r7"]',
            'names = ["R0..R7"]',
            "registers[1].names: `R0` is not allowed here: expected lower-case",
        ),
        ('names = ["r0..r7"]', 'names = ["r0..r7", "r3"]', "registers[1].names: the name `r3` is taken"),
        ('names = ["r0..r7"]', 'names = "r0..r7"', "registers[1].names: `names` must be an array"),
        (
            'names = ["r0..r7"]',
            'names = ["r0"]\nsubregisters.lo = []',
            "registers[1].subregisters.lo: there is no subregister index",
        ),
        ("[classes.gpr]", "[classes.s32]", "classes.s32: `s32` is not allowed here"),
        ("bits = 32", "bits = 0", "classes.gpr.bits: `bits` must be a number from 1 to"),
        ("bits = 32", 'bits = 32\ntypes = ["int"]', "classes.gpr.types: `int` is not allowed here"),
        ("max = 124", "max = 125", "immediates.word_offset.max: 125 is not reached from 0 in steps of 4"),
        (
            "step = 4",
            'step = 4, meanings = { 2 = "two" }',
            "immediates.word_offset.meanings.2: this value is not in the range",
        ),
        (
            "value:simm8",
            "value:sim8",
            "opcodes.LI.operands: there is no class or kind of immediate `sim8`; did you mean `simm8`?",
        ),
        (
            "value:simm8",
            "simm8",
            "opcodes.LI.operands: expected `role:kind`, such as `base:gpr`, but found `simm8`",
        ),
        ("value:simm8", "result:simm8", "opcodes.LI.operands: two operands have the role `result`"),
        (
            "result:gpr",
            "result:imm",
            "opcodes.LI.operands: `result` is a result, so it needs a register class",
        ),
        ("opcodes.LI", "opcodes.COPY", "opcodes.COPY: `COPY` is the same on every target"),
        ("opcodes.LI", "opcodes.li", "opcodes.li: `li` is not allowed here"),
        ('like = "ADD"', 'like = "ADDI"', "opcodes.SUB.like: `ADDI` must be described first"),
        ("loads", "lodes", "opcodes.LW.lodes: there is no key `lodes`; did you mean `loads`?"),
        ("loads = 4", "", "opcodes.LW.spill: this needs either `loads` or `stores`"),
        (
            'spill = "value"',
            'spill = "valeu"',
            "opcodes.SW.spill: there is no operand `valeu`; did you mean `value`?",
        ),
        ('"jump"', '"always"', "opcodes.JMP.branch: expected `jump`, `conditional` or `indirect`"),
        (
            '"destination:label"',
            '"to:label"',
            "opcodes.JMP.operands: a branch needs an operand with the role `destination`",
        ),
        ('opposite = "BNZ"', 'opposite = "JMP"', "opcodes.BZ.opposite: opposites are two opcodes with"),
        (
            'like = "BZ"',
            'like = "BZ"\noperands = "destination:label"',
            "opcodes.BZ.opposite: `BNZ` has other operands",
        ),
        (
            '["return"]',
            '["retrun"]',
            "opcodes.RET.properties: there is no property `retrun`; did you mean `return`?",
        ),
        (
            '["return"]',
            '["opens_call_frame"]',
            "opcodes.RET.operands: with `opens_call_frame` they are two immediates",
        ),
        ('like = "ADD"', 'like = "ADD"\nties.result = "left"', "opcodes.SUB.ties.result: a tie is written"),
        (
            'like = "ADD"',
            'like = "ADD"\nearly_clobber = ["left"]',
            "opcodes.SUB.early_clobber: `left` is not a result",
        ),
        (
            'like = "ADD"',
            'like = "ADD"\nassembly = "sub {rd}"',
            "opcodes.SUB.assembly: there is no operand `rd`",
        ),
    ],
)
def test_in_a_new_target(tmp_path, old, new, expected):
    assert old in TOY
    assert complaint(tmp_path, TOY.replace(old, new, 1)).startswith(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("reserved = []", "reserved: there is no key `reserved`"),
        ("opcodes.LDW_IR = {}", "opcodes.LDW_IR: there is no opcode `LDW_IR`; did you mean `LDW_RI`"),
        ("opcodes.BT.size = 4", "opcodes.BT.size: there is no key `size`"),
        (
            'opcodes.LDW_RI.operands = "a = b"',
            "opcodes.LDW_RI.operands: in the tables, `LDW_RI` has 1 operands before `=` and 3 after",
        ),
        (
            'opcodes.LDW_RI.operands = "a = b:simm4, c, d"',
            "opcodes.LDW_RI.operands: in the tables, `b` is of class `gpr`",
        ),
        ("opcodes.LDW_RI.stores = 4", "opcodes.LDW_RI.stores: in the tables, `LDW_RI` does not store"),
        (
            'opcodes.BT = { operands = "destination", branch = "conditional" }',
            "opcodes.BT.branch: in the tables, `BT` never falls through",
        ),
    ],
)
def test_in_an_extension(tmp_path, text, expected):
    assert complaint(tmp_path, LANAI + text).startswith(expected)


def test_between_files(tmp_path):
    assert "did you mean `Lanai`" in complaint(tmp_path, LANAI.replace("Lanai", "lanay"))
    (tmp_path / "a.target.toml").write_text(LANAI + "llvm_version = 21")
    assert complaint(tmp_path, LANAI).endswith("a.target.toml extends Lanai already")
    assert complaint(tmp_path, "llvm_version = 20\n" + TOY).endswith("a.target.toml asks for LLVM 21")
    assert options_for(tmp_path, TOY).llvm_version == 21


def test_files_that_cannot_be_read(tmp_path):
    (tmp_path / "toy.toml").write_text(TOY)
    with pytest.raises(TablesError, match=r"a description is named `NAME\.target\.toml`"):
        open_tables(tmp_path)
    (tmp_path / "a.target.toml").write_bytes(b"# \xe9")
    with pytest.raises(TablesError, match=r"a\.target\.toml: the file is not UTF-8"):
        open_tables(tmp_path)
    (tmp_path / "0.target.toml").symlink_to("nowhere")
    with pytest.raises(TablesError, match=r"0\.target\.toml: no such file"):
        open_tables(tmp_path)


def test_a_file_as_people_save_it(tmp_path):
    (tmp_path / ".#own.target.toml").symlink_to("an editor's lock")
    options = options_for(tmp_path, "\ufeff" + TOY.replace("Loads", "Lädt").replace("\n", "\r\n").rstrip())
    assert rules(options, "$r0 = LI 128") == ["immediate-range"]


def test_what_is_not_toml_is_told_with_its_line(tmp_path):
    with pytest.raises(TablesError, match=r"own\.target\.toml:3: not valid TOML: Invalid value$"):
        options_for(tmp_path, TOY.replace('name = "Toy"', "name = Toy"))


def test_selection_data_is_read_when_it_is_needed(tmp_path):
    options = options_for(tmp_path, TOY.replace("%d = ADDI", "%d = ADDJ"))
    assert rules(options, "$r0 = LI 1") == []
    with pytest.raises(
        TablesError, match=r"own\.target\.toml: selection\.patterns\[2\]\.emit: there is no opcode `ADDJ`"
    ):
        select_module(files_in(TUTORIAL)["next.ll"], options)


def test_no_slip_gives_a_traceback_or_an_internal_error(tmp_path):
    files, chance, loaded = files_in(TUTORIAL), random.Random(0), 0
    pieces = re.split(r"(\w+|\"[^\"\n]*\"|\n)", re.sub(r"summary.*\n", "", TOY))
    spares = [*pieces, "0", "-1", "true", "[]", "{}", '""', "1.5", '"\\u0000"']
    for number in range(300):
        changed = list(pieces)
        changed[chance.randrange(1, len(pieces), 2)] = chance.choice(spares)
        (folder := tmp_path / str(number)).mkdir()
        try:
            options = options_for(folder, "".join(changed))
            loaded += 1
            analysis = Engine(options).analyze(files["try.mir"])
            assert "internal-error" not in {each.rule.name for each in analysis.diagnostics}
            hover(analysis, analysis.text.index("SW"))
            select_module(files["next.ll"], options)
        except (TablesError, IrError):
            pass
    assert loaded > 30
