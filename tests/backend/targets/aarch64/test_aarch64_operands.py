import pytest

from mirls_backend.targets.aarch64 import logical
from tests.backend.targets.support import access, finding, meaning
from tests.support import check_fix

A64 = "-mtriple=aarch64"


@pytest.mark.parametrize(
    ("line", "rule", "words"),
    [
        ("$x0, $x1 = LDPXi $x2, 64", "invalid-immediate", "(displacement) of `LDPXi` must be from -64 to 63"),
        ("$x0 = ANDXri $x1, 255", "immediate-range", "an encoded 64-bit mask"),
        ("$w0 = ORRWri $w1, 4096", "immediate-range", "an encoded 32-bit mask"),
        ("$x0 = ADDXri $x1, 4096, 0", "immediate-range", "from 0 to 4095"),
        ("$x0 = ADDXri %stack.0, 0, 1", "immediate-range", "(shift) of `ADDXri` must be 0 or 12"),
        ("$w0 = ADDWrs $w1, $w2, 32", "immediate-range", "a distance below 32"),
        ("$x0 = ADDXrs $x1, $x2, 193", "immediate-range", "(shift)"),
        ("$x0 = ADDXrx $x1, $w2, 5", "immediate-range", "a shift up to 4"),
        ("$w0 = MOVZWi 1, 32", "immediate-range", "0 or 16"),
        ("$w0 = CRC32Brr $w0, $w1", "missing-feature", "`crc`"),
        ("STRXui $x0, %stack.0, 1", "frame-bounds", "bytes 8 to 15"),
        ("STPWi $w0, $w1, %stack.0, 1", "frame-bounds", "bytes 4 to 11"),
    ],
)
def test_mistakes(line, rule, words):
    found, message = finding(line, A64)
    assert found == rule
    assert words in message


@pytest.mark.parametrize(
    "line", ["$x0 = ADDXri %stack.0, 5000, 0", "$x0 = EORXrs $x1, $x2, 193", "$x0 = LDRSBXui %stack.0, 7"]
)
def test_right_lines(line):
    assert finding(line, A64) is None


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("$x0 = ANDXri undef $x1, 255", "$x0 = ANDXri undef $x1, 4103"),
        ("$x0, $x1 = LDPXi undef $x2, 64", "$x0, $x1 = LDPXi undef $x2, 8"),
    ],
)
def test_a_plain_value_is_encoded(before, after):
    check_fix(before, after, "respell-immediate", A64)


@pytest.mark.parametrize(("bits", "count"), [(32, 1302), (64, 5334)])
def test_masks_survive_encoding(bits, count):
    masks = sorted({logical.decode(encoded, bits) for encoded in range(1 << 13)} - {None})
    assert len(masks) == count
    assert all(logical.decode(logical.encode(mask, bits), bits) == mask for mask in masks[::7])
    assert logical.encode(0, bits) is logical.encode(-1, bits) is logical.encode(5, bits) is None


@pytest.mark.parametrize(
    ("line", "index", "words"),
    [
        ("$w0 = ANDWri $w1, 1543", 2, "`#0xff00`: the mask with only bits 8 to 15 set"),
        ("$x0 = ADDXrs $x1, $x2, 131", 3, "`asr #3`: arithmetic shift right by 3"),
        ("$x0 = ADDXrx $x1, $w2, 50", 3, "`sxtw #2`: sign-extend the low word, then shift left by 2"),
        ("$x0 = CSELXr $x1, $x2, 11, implicit $nzcv", 3, "`lt`: signed less"),
        ("$d0 = FMOVDi 112", 1, "`#1.0`: a floating-point constant"),
        ("$d0 = FMOVDi 132", 1, "`#-2.5`: a floating-point constant"),
        ("$q0 = LDRQui $x0, 3", 2, "48 bytes, in units of 16"),
    ],
)
def test_meanings(line, index, words):
    assert meaning(line, index, A64) == words


def test_spills_and_reloads():
    assert access("$x0 = LDRXui %stack.0, 0", A64) == "8-byte reload of `%stack.0`"
    assert access("STRHHui $w0, %stack.0, 3", A64) == "2-byte store to `%stack.0` at offset 6"
