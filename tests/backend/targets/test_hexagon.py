import pytest

from mirls_backend.facets.immediates import Immediates
from tests.support import check, function_of

FLAGS = "-mtriple=hexagon -mcpu=hexagonv60 -mattr=+hvxv60,+hvx-length128b"


def test_an_extender_frees_an_offset_from_its_field():
    check(
        """
        liveins: $r0
        $r1 = L2_loadri_io $r0, 100001
        $r1 = L2_loadri_io $r0, target-flags(hexagon-ext) 2
        $r1 = L2_loadri_io $r0, 2
        ;                       ^ immediate-range: a multiple of 4 from -4096 to 4092
        $r1 = A2_addi $r0, 4294967296
        ;                  ^^^^^^^^^^ immediate-range: from -2147483648 to 4294967295
        """,
        FLAGS,
    )


def test_fields_that_cannot_be_extended():
    check(
        """
        liveins: $r0
        $r1 = S2_asl_i_r $r0, 32
        ;                     ^^ immediate-range: (shift count)
        S4_storeiri_io $r0, 256, 100000
        ;                   ^^^ immediate-range: a multiple of 4 from 0 to 252
        $v0 = V6_vL32b_ai $r0, 64
        ;                      ^^ immediate-range: a multiple of 128 from -1024 to 896
        $r1, $r0 = L2_loadrh_pi $r0, 16
        ;                            ^^ immediate-range: (increment)
        """,
        FLAGS,
    )


def test_an_extender_takes_a_word_of_its_packet():
    check(
        """
        liveins: $r8
        BUNDLE implicit-def $r9, implicit-def $r10, implicit-def $r11, implicit-def $r12, implicit $r8 {
          $r9 = A2_addi $r8, 100000
          ;                  ^^^^^^ hexagon-packet-size: needs 5 words
          $r10 = A2_addi $r8, 2
          $r11 = A2_addi $r8, 3
          $r12 = A2_addi $r8, 4
        }
        """,
        FLAGS,
    )


def test_a_duplex_makes_room_for_an_extender():
    check(
        """
        liveins: $r4
        BUNDLE implicit-def $r0, implicit-def $r1, implicit-def $r2, implicit-def $r3, implicit $r4 {
          $r0 = A2_addi $r4, 100000
          $r1 = A2_tfr $r4
          $r2 = A2_tfrsi 3
          $r3 = A2_addi $r4, 4
        }
        """,
        FLAGS,
    )


def test_features():
    check(
        """
        liveins: $d0, $r2
        $d0 = F2_dfadd $d0, $d0, implicit $usr
        ;     ^^^^^^^^ missing-feature: `v66`
        $v0 = V6_lvsplatw $r2
        ;     ^^^^^^^^^^^ missing-feature: `hvx`
        """,
        "-mtriple=hexagon -mcpu=hexagonv60",
    )


def test_a_spill_must_fit_its_slot():
    check(
        """
        stack:
          - { id: 0, type: spill-slot, size: 64, alignment: 64 }
        body: |
          bb.0:
            liveins: $v0
            V6_vS32b_ai %stack.0, 0, $v0
            ;           ^^^^^^^^ frame-bounds: too few for the 128 of `$v0`
        """,
        FLAGS,
    )


@pytest.mark.parametrize(
    ("line", "index", "meaning"),
    [
        ("$r0 = A2_tfrsi 32768", 1, "takes a constant extender: the field itself holds -32768 to 32767"),
        (
            "$r0 = A2_tfrsi 4294967295",
            1,
            "takes no constant extender: the field itself holds -32768 to 32767",
        ),
    ],
)
def test_meanings(line, index, meaning):
    function = function_of(line, FLAGS)
    assert Immediates.of(function.target).meaning(function, next(function.instructions()), index) == meaning
