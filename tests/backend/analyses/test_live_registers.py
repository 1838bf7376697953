import pytest

from mirls_backend.analyses.free_registers import free_register
from mirls_backend.analyses.live_registers import (
    may_be_live_after,
    may_be_live_before,
    reads,
    writes,
)
from tests.support import function_of

CALL = "CallBRASL &g, csr_systemz_elf, implicit-def dead $r14d, implicit-def dead $cc, implicit $fpc"


def first(snippet, name):
    function = function_of(snippet)
    return function, function.blocks[0].instructions[0], function.target.tables.register(name)


@pytest.mark.parametrize(
    ("rest", "name", "is_live"),
    [
        ("Return implicit $r2d", "r2d", True),
        ("Return implicit $r2l", "r2d", True),
        ("Return implicit $r2l", "r2h", False),
        ("Return", "r2d", False),
        ("$r2d = LGHI 2\nReturn implicit $r2d", "r2d", False),
        ("$r2l = LHI 2\nReturn implicit $r2d", "r2d", True),
        (f"{CALL}\nReturn implicit undef $r2d", "r2d", False),
        ("Return", "r13d", True),
        ("$r13d = LGHI 0\nReturn", "r13d", False),
        ("$r15d = LGHI 0\nReturn", "r15d", True),
        ("NONSENSE\n$r2d = LGHI 2\nReturn", "r2d", True),
        ("DBG_VALUE $r2d, $noreg\nReturn", "cc", False),
    ],
)
def test_live_after(rest, name, is_live):
    assert may_be_live_after(*first(f"$r2d = LGHI 1\n{rest}", name)) == is_live


def test_a_read_in_a_later_block_counts_even_if_its_list_denies_it():
    snippet = "bb.0:\n  dead $r2d = LGHI 1\nbb.1:\nbb.2:\n  Return implicit $r2d"
    assert may_be_live_after(*first(snippet, "r2d"))
    assert not may_be_live_before(*first(snippet, "r2d"))


@pytest.mark.parametrize(("flag", "is_live"), [("", True), ("killed", False)])
def test_without_tracking_only_a_flag_says_that_the_caller_wants_nothing(flag, is_live):
    snippet = f"tracksRegLiveness: false\nbody: |\n  bb.0:\n    $r2d = LGR {flag} $r3d\n    Return"
    assert may_be_live_after(*first(snippet, "r3d")) == is_live
    assert not may_be_live_after(*first(snippet, "cc"))


def test_masks_write_and_overlaps_read():
    assert writes(*first(CALL, "r3l"))
    assert writes(*first(CALL, "v8"))
    assert not writes(*first(CALL, "f8d"))
    assert reads(*first("Return implicit $r2l", "r2q"))
    assert not reads(*first("Return implicit undef $r2l", "r2l"))


def test_a_free_register_is_neither_live_nor_callee_saved():
    def free(live):
        uses = ", ".join(f"implicit $r{number}d" for number in live)
        function, instruction, _ = first(f"$r0d = LGHI 1\nReturn {uses}", "r0d")
        register = free_register(function, [instruction], function.target.tables.register_class("gr64bit"))
        return register and register.name

    assert free([1, 2]) == "r3d"
    assert free([1, 2, 3, 4, 5]) is None


def test_a_vector_register_stays_live_across_vzeroupper():
    cleared = ", ".join(f"implicit-def $ymm{number}" for number in range(16))
    function = function_of(f"liveins: $xmm0\nNOOP\nVZEROUPPER {cleared}\nRET 0, $xmm0", "-mtriple=x86_64")
    vectors = function.target.tables.register_class("vr128")
    assert free_register(function, function.blocks[0].instructions[:1], vectors).name == "xmm1"
