"""A described target gets the checks, hovers, completion and actions of any other."""

import json
import shutil
from itertools import product

import pytest

from mirls_backend.engine import Engine, Options, TargetFlags
from mirls_backend.ide.completion import completions
from mirls_backend.ide.hover import hover
from mirls_backend.options.table_folders import open_tables
from mirls_backend.selector import select_module
from mirls_backend.tables import set_bits, shipped_tables
from tests.backend.described.support import PAGE, ROOT, TOY, at, files_in, options_for, rules
from tests.mirls.cli.command import mirls
from tests.mirls.cli.command import rows as reported
from tests.support import llc_complaint

CELLSPU = ROOT / "examples" / "cellspu"
SPU = Options(target=TargetFlags("spu")).with_llvm(None, str(CELLSPU))
SLOT = "stack:\n  - { id: 0, size: 2, alignment: 2 }\nbody: |\n  bb.0:\n    "
MORE = """
[subregisters]
lo = { offset = 0, bits = 32 }
hi = { offset = 32, bits = 32 }

[[registers]]
names = ["flags"]

[[registers]]
names = ["zero"]
constant = true

[[registers]]
names = ["d0..d1"]
subregisters = { lo = ["r0", "r2"], hi = ["r1", "r3"] }

[classes]
low = { registers = ["r0..r3"], bits = 32 }
pair = { registers = ["d0..d1"], bits = 64 }
status = { registers = ["flags"], bits = 32, allocatable = false }

[masks]
keeps_d0 = ["r0..r2"]

[immediates.test]
min = 0
max = 1
meanings = { 0 = "equal", 1 = "less" }

[opcodes]
INC = { operands = "result:low = source:low", ties = { source = "result" }, implicit_defs = ["flags"] }
WIDE = { operands = "result:pair = source:gpr", early_clobber = ["result"] }
LWX = { operands = "result:gpr = base:gpr, index:gpr?, displacement:simm4", loads = 4 }
BCC = { operands = "condition:test, destination:label", branch = "conditional", implicit_uses = ["flags"] }
CALL = { operands = "callee:label", properties = ["call"] }
"""


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    top = 'operand_flags = ["high"]\nreserved = ["zero"]\n'
    return options_for(tmp_path_factory.mktemp("toy"), top + TOY + MORE)


@pytest.mark.parametrize(
    ("snippet", "expected"),
    [
        ("$r0 = ADD $r7, $r7", []),
        ("$r0 = ADD $r1, $r7", ["undefined-register"]),
        ("$r0 = LI -129", ["immediate-range"]),
        ("$r0 = LI target-flags(high) &f", []),
        ("$r0 = COPY $zero", []),
        ("$r0 = LW $r7, 2", ["immediate-range"]),
        ("$r4 = INC undef $r4, implicit-def $flags", ["register-class"] * 2),
        ("$r0 = INC undef $r1, implicit-def $flags", ["operand-tie"]),
        ("$r0 = INC undef $r0", ["missing-implicit-operand"]),
        ("%0:low = LI 0\n%1:gpr = ADD %0, %0", []),
        ("%0:pair = WIDE $r7\n%1:low = INC %0.hi, implicit-def $flags", []),
        ("%0:pair = WIDE $r7\n%1:gpr = ADD %0, $r7", ["register-class"]),
        ("$d1 = WIDE $r7\n$r0 = ADD $r2, $r3", []),
        ("$d0 = WIDE $r7\nCALL &f, keeps_d0\nRET implicit $d0", []),
        ("$d1 = WIDE $r7\nCALL &f, keeps_d0\nRET implicit $r3", ["undefined-register"]),
        ("$r0 = LWX $r7, $noreg, 0", []),
        (SLOT + "$r0 = LWX %stack.0, $noreg, 100", ["frame-bounds"]),
        (SLOT + "$r0 = LWX %stack.0, $r7, 100", []),
        ("RET\n$r0 = LI 0", ["terminator-order"]),
    ],
)
def test_checks(toy, snippet, expected):
    assert rules(toy, snippet) == expected


def test_hovers(toy):
    text = hover(*at(toy, "$r0 = LW‸X $r7, $noreg, 0")).markdown
    assert "`gpr` or `$noreg`" in text and "-8 to 7" in text and "may load" in text
    assert "less" in hover(*at(toy, "BCC ‸1, %bb.0, implicit undef $flags")).markdown
    assert "r3" in hover(*at(toy, "$d‸1 = WIDE $r7")).markdown
    text = hover(*at(SPU, "$r3 = LQ‸D 16, $r1")).markdown
    assert "aligned quadword" in text and "lqd {result}, {displacement}({base})" in text


@pytest.mark.parametrize(
    ("snippet", "label"),
    [("$r3 = SHU‸", "SHUFB"), ("$r3 = AI $r‸", "$r127"), ("%0:g‸", "gpr"), ("BRSL &f, cs‸", "csr_spu")],
)
def test_completion(snippet, label):
    assert label in [item.label for item in completions(*at(SPU, snippet)).items]


def test_reversing_a_branch(tmp_path):
    options_for(tmp_path, TOY)
    (file := tmp_path / "f.mir").write_text(
        "---\nname: f\nbody: |\n  bb.0:\n    BNZ $r7, %bb.1\n    JMP %bb.2\n  bb.1:\n    RET\n  bb.2:\n    RET\n...\n"
    )
    assert mirls("rewrite", "reverse-branch", "--tables", tmp_path, file).status == 0
    assert "    BZ $r7, %bb.2\n  bb.1:" in file.read_text()


def test_the_example_s_files():
    found = [(row["line"], row["rule"]) for row in reported(CELLSPU)]
    assert found == [
        (9, "successors"),
        (13, "immediate-range"),
        (14, "immediate-range"),
        (16, "frame-bounds"),
        (24, "operand-count"),
    ]
    assert mirls("check", "--exit-zero", ROOT / "examples").status == 0
    assert rules(SPU, "ADJCALLSTACKUP 0, 0, implicit-def $r1, implicit $r1") == ["call-frame"]


def test_generic_mir_copies_scalars_to_and_from_wide_registers():
    done = mirls("select", "--generic", "--tables", CELLSPU, "--triple", "spu", CELLSPU / "lowering.ll")
    assert "_(p0) = COPY $r3" in done.out
    assert reported("--tables", CELLSPU, "-", stdin=done.out) == []


def test_no_python_names_the_example():
    sources = [path for folder in ("mirls", "backend", "grammar") for path in (ROOT / folder).rglob("*.py")]
    assert [path for path in sources if "cellspu" in path.read_text(encoding="utf-8").lower()] == []


def test_registers_relate_as_in_llvm(tmp_path):
    """Sparc's floats nest three deep. Described again from its tables, they must give the same answers."""
    real = shipped_tables().default_subtarget("Sparc")
    classes = [
        real.register_class(name) for name in ("fpregs", "lowdfpregs", "lowqfpregs", "intregs", "intpair")
    ]
    registers = [register for each in classes for register in each.registers]
    indices = [real.subregister_index(name) for name in real.subregister_index_names]
    lines = [TOY.partition("stack_pointer")[0], "stack_alignment = 8"]
    lines += (
        f"subregisters.{each.name} = {{ offset = {each.offset_bits}, bits = {each.size_bits} }}"
        for each in indices
    )
    lines += (
        f"classes.{each.name} = {{ bits = {each.size_bits}, registers = {json.dumps([r.name for r in each.registers])} }}"
        for each in classes
    )
    for register in registers:
        lines.append(f'[[registers]]\nnames = ["{register.name}"]')
        largest = max((real.subregister_index(name).size_bits for name in register.subregisters), default=0)
        parts = register.subregisters.items()
        lines += (
            f'subregisters.{name} = ["{part.name}"]'
            for name, part in parts
            if real.subregister_index(name).size_bits == largest
        )
    own = options_for(tmp_path, "\n".join(lines)).tables().subtarget("toy")

    def facts(tables):
        def named(bits):
            return {tables.register_at(number).name for number in set_bits(bits)}

        for each in map(tables.register, (register.name for register in registers)):
            yield named(each.aliases), named(each.with_superregisters), each.units.bit_count()
            yield {index: part.name for index, part in each.subregisters.items()}
        own_classes = [tables.register_class(each.name) for each in classes]
        own_indices = [tables.subregister_index(each.name) for each in indices]
        yield [bool(a.lane_mask & b.lane_mask) for a, b in product(own_indices, repeat=2)]
        for whole, part, index in product(own_classes, own_classes, own_indices):
            yield whole.has_subclass(part), whole.subclass_with(index) is whole
            yield tables.matching_super_class(whole, part, index) is whole

    assert list(facts(own)) == list(facts(real))


LANAI = files_in(PAGE)["lanai.target.toml"]
WRONG_SUCCESSOR = "bb.0:\n  successors: %bb.1\n  BT %bb.2\nbb.1:\n  successors: %bb.2\nbb.2:"


@pytest.mark.parametrize("is_imported", [False, True])
def test_extending_a_target(tmp_path, is_imported):
    if is_imported:
        for name in ("common.tables", "Lanai.tables"):
            shutil.copy(shipped_tables(21).folder / name, tmp_path)
    plain, extended = Options(target=TargetFlags("lanai")), options_for(tmp_path, LANAI, "lanai")
    assert extended.llvm_version == (21 if is_imported else 22)
    for snippet, expected in [
        ("$r9 = LDW_RI $sp, 40000, 0", {"immediate-range"}),
        (SLOT + "$r9 = LDW_RI %stack.0, 4, 0", {"frame-bounds"}),
    ]:
        assert (rules(plain, snippet), set(rules(extended, snippet))) == ([], expected)


def test_describing_a_branch_gives_a_target_its_analysis(tmp_path):
    description = LANAI.partition("[")[0].replace("Lanai", "SPIRV").replace("lanai", "spirv64")
    description += '[opcodes.OpBranch]\noperands = "destination"\nbranch = "jump"\n'
    wrong = WRONG_SUCCESSOR.replace("BT", "OpBranch")
    assert "successors" not in rules(Options(target=TargetFlags("spirv64")), wrong)
    assert "successors" in rules(options_for(tmp_path, description, "spirv64"), wrong)


def test_an_extension_can_bring_selection_data(tmp_path):
    selection = """
    [selection]
    types = { i32 = "gpr" }
    convention = { return = "RET {uses}", values = [{ types = ["i32"], arguments = ["r6..r7"], results = ["rv"] }] }
    patterns = [{ match = "%d = G_ADD %a, %b", emit = "%d = ADD_R %a, %b, 0" }]
    """
    ir = "define i32 @f(i32 %a, i32 %b) {\n%r = add i32 %a, %b\nret i32 %r\n}"
    text = select_module(ir, options_for(tmp_path, LANAI + selection, "lanai"))
    assert "ADD_R %0, %1, 0" in text
    assert llc_complaint(text, "-mtriple=lanai") is None


def test_an_extension_keeps_what_mirls_knows(tmp_path):
    text = 'format = 1\nextends = "SystemZ"\n[opcodes.L]\nsummary = "Ours."\noperands = "a = b, c:uimm4, d"'
    options = options_for(tmp_path, text, "s390x")
    assert (
        rules(options, "$r2l = L $r15d, 16, $noreg")
        == rules(options, "$r2d = LGHI 70000")
        == ["immediate-range"]
    )
    assert rules(options, WRONG_SUCCESSOR.replace("BT", "J"))[0] == "successors"
    text = hover(*at(options, "$r2l = ‸L $r15d, 0, $noreg")).markdown
    assert "Ours." in text and "displacement" in text


def test_saving_a_description_changes_the_options_and_nothing_that_was_open(tmp_path):
    before = options_for(tmp_path, TOY)
    engine = Engine(before)
    assert before == before.with_llvm(None, str(tmp_path))
    after = options_for(tmp_path, TOY.replace("simm8", "simm12"))
    assert (rules(engine.options, "$r0 = LI 200"), rules(after, "$r0 = LI 200")) == (["immediate-range"], [])
    assert open_tables(tmp_path) is after.tables()
    assert shipped_tables().subtarget("toy") is None
