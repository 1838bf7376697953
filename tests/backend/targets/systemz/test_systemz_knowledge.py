import re
import subprocess
from itertools import product

import pytest

from mirls_backend.engine.plugins import target_for
from mirls_backend.facets.descriptions import Descriptions
from mirls_backend.facets.features import Features
from mirls_backend.facets.immediates import Immediates
from mirls_backend.tables import SHIPPED_VERSIONS, shipped_tables
from mirls_backend.targets.systemz.addresses import addresses_of
from mirls_backend.targets.systemz.move_opcodes import copy_opcodes
from tests.support import VERSIONS_WITH_LLC, function_of, require


def systemz(cpu="z15", llvm=22):
    return target_for(shipped_tables(llvm).subtarget("s390x-linux-gnu", cpu=cpu))


def own_opcodes(target):
    return [o for o in map(target.tables.opcode, target.tables.opcode_names) if not o.is_target_independent]


@pytest.mark.parametrize("llvm", SHIPPED_VERSIONS)
def test_every_opcode_has_a_summary(llvm):
    target = systemz(llvm=llvm)
    assert [o.name for o in own_opcodes(target) if not Descriptions.of(target).summary(o)] == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("AGF", "Adds a word in memory, sign-extended, to a 64-bit register."),
        ("LCR", "Puts the negation of a 32-bit register in a 32-bit register."),
        ("LLCR", "Zero-extends the low byte of a register into a 32-bit register."),
        ("CLGDBR", "Converts a 64-bit binary floating-point number to a 64-bit unsigned integer."),
        ("VMLHW", "Multiplies halfwords, and keeps the low halves."),
        ("VMLHH", "Multiplies unsigned halfwords, and keeps the high halves."),
    ],
)
def test_names_that_look_alike(name, text):
    target = systemz()
    assert Descriptions.of(target).summary(target.tables.opcode(name)) == text


def test_facts():
    target = systemz()

    def facts(name):
        return dict(Descriptions.of(target).facts(target.tables.opcode(name)))

    assert facts("L") == {"Displacement": "0 to 4095 (unsigned 12-bit)"}
    expansion = Descriptions.of(target).expansion(target.tables.opcode("LMux"))
    assert expansion == "`L` or `LY` for a low word, `LFH` for a high word"
    assert facts("CGR") == {"Condition code": "0: equal; 1: less; 2: greater"}


def test_displacements_agree_with_the_encoder():
    tables = systemz().tables
    pairs = [
        (opcode.name, (address.displacements[0], address.displacements[-1]), probed[:2])
        for opcode in own_opcodes(systemz())
        for address in addresses_of(opcode)
        if (probed := tables.immediate_range(opcode, address.displacement))
    ]
    assert len(pairs) > 500
    assert [name for name, own, probed in pairs if own != probed] == []


def test_first_cpus_agree_with_the_tables():
    known: frozenset[str] = systemz("z10").tables.features
    for cpu in "z196", "zEC12", "z13", "z14", "z15", "z16", "z17":
        features = systemz(cpu).tables.features
        assert {Features.of(systemz()).first_cpu(name) for name in features - known} == {cpu}
        known = features


@pytest.mark.parametrize("llvm", VERSIONS_WITH_LLC)
def test_copies_are_those_that_llc_makes(llvm):
    tables = systemz(llvm=llvm).tables
    results = ["r2l", "r3h", "r4d", "r6q", "f1h", "f20h", "f2s", "f21s", "f3d", "f22d", "f4q", "v7", "a2"]
    sources = ["r8l", "r9h", "r10d", "r12q", "f8h", "f9s", "f25s", "f10d", "f26d", "f12q", "v27", "a3"]
    # Half-precision registers came with LLVM 21.
    pairs = [pair for pair in product(results, sources) if all(map(tables.register, pair))]
    text = "".join(
        f"---\nname: {to}{from_}\nbody: |\n  bb.0:\n    ${to} = COPY ${from_}\n" for to, from_ in pairs
    )
    command = [
        require(f"llc-{llvm}"),
        "-x=mir",
        "-mtriple=s390x",
        "-mcpu=z15",
        "-run-pass=postrapseudos",
        "-o=-",
    ]
    output = subprocess.run(command, input=text, text=True, capture_output=True, check=True).stdout
    for (to, from_), body in zip(pairs, output.split("bb.0:")[1:], strict=True):
        made = tuple(re.findall(r" = (\w+) ", body))
        # Where there is no instruction, a release build takes the last one that it knows.
        nonsense = ("LDGR",) if llvm >= 21 else ("CPYA",)
        assert made == (copy_opcodes(tables, tables.register(to), tables.register(from_)) or nonsense), (
            to,
            from_,
        )


@pytest.mark.parametrize(
    ("lines", "index", "words"),
    [
        ("CHI $r2l, 0, implicit-def $cc\nCondTrap 14, 12, implicit $cc", 1, "less or equal"),
        (
            "CDBR $f0d, $f0d, implicit-def $cc, implicit $fpc\nCondTrap 15, 5, implicit $cc",
            1,
            "less or unordered",
        ),
        ("$r2l = ALR $r2l, $r2l, implicit-def $cc\nCondTrap 15, 3, implicit $cc", 1, "carry"),
        ("TMLL $r2l, 6, implicit-def $cc\nCondTrap 15, 7, implicit $cc", 1, "some tested bit is 1"),
        ("CondTrap 14, 6, implicit $cc", 1, "CC 1 or 2"),
        ("CondTrap 14, 6, implicit $cc", 0, "only CC 0, 1 or 2 can occur"),
        ("CIBReturn $r2l, 0, 6", 2, "not equal"),
        ("$r2d = LLILH 3", 1, "loads 196608 (`0x30000`)"),
        ("$r2l = NILL $r2l, 65280, implicit-def $cc", 2, "keeps the bits `0xffffff00` of the low word"),
        ("MVC $r2d, 0, 16, $r2d, 16", 2, "16 bytes"),
        (
            "$r2d = RISBGN $r2d, $r2d, 62, 129, 0",
            4,
            "bit 1 from the left; selects `0xc000000000000003`, and clears the other bits",
        ),
        ("$v0 = VGMH 4, 7", 1, "each element is `0xf00`"),
        ("TCDB $f0d, $noreg, 2063, $noreg, implicit-def $cc", 2, "positive zero, quiet NaN, signaling NaN"),
    ],
)
def test_meanings(lines, index, words):
    function = function_of("liveins: $r2d, $f0d, $cc\n" + lines)
    assert (
        Immediates.of(function.target).meaning(function, function.blocks[0].instructions[-1], index) == words
    )


def test_a_dynamic_allocation_shows_its_sum():
    function = function_of("""
        frameInfo: { maxCallFrameSize: 16 }
        body: |
          bb.0:
            $r2d = ADJDYNALLOC $r15d, 8, $noreg
    """)
    meaning = Immediates.of(function.target).meaning(function, function.blocks[0].instructions[0], 2)
    assert meaning.startswith("becomes 184:")


def test_a_displacement_into_the_frame_names_the_access():
    function = function_of("""
        stack:
          - { id: 0, type: spill-slot, size: 8, alignment: 8 }
        body: |
          bb.0:
            STG undef $r2d, $r15d, 160, $noreg :: (store (s64) into %stack.0)
    """)
    meaning = Immediates.of(function.target).meaning(function, function.blocks[0].instructions[0], 2)
    assert meaning == "8-byte spill to `%stack.0`"
