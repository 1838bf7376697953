"""The shapes that actions look for, and near misses that they must refuse, as random scraps of MIR.

`$r2d` and `$r3d` hold the arguments, `$r4d` points at the observed memory, and `$r5d` a little way into it.
`$f0d` and `$f2d` hold numbers. `$r0d`, `$r1d` and `$f1d` are free. machine.py has the slots.
"""

from random import Random
from typing import NamedTuple

from tests.campaigns.execution.scaffold import Shape

CC = "implicit-def $cc"
FPC = "implicit $fpc"


class Width(NamedTuple):
    register: str
    load: str
    store: str
    bits: int
    slot: int


WIDE, WORD = Width("$r0d", "LG", "STG", 64, 0), Width("$r0l", "L", "ST", 32, 2)
DOUBLE, SINGLE = Width("$f1d", "LD", "STD", 64, 4), Width("$f1s", "LE", "STE", 32, 5)
VECTOR = Width("$v1", "VL", "VST", 128, 3)


def reload(width: Width) -> str:
    slot = f"%stack.{width.slot}"
    return f"{width.register} = {width.load} {slot}, 0, $noreg :: (load (s{width.bits}) from {slot}, align 4)"


def spill(width: Width) -> str:
    slot = f"%stack.{width.slot}"
    return (
        f"{width.store} {width.register}, {slot}, 0, $noreg :: (store (s{width.bits}) into {slot}, align 4)"
    )


def observe(width: Width, offset: int = 400) -> str:
    return f"{width.store} {width.register}, $r4d, {offset}, $noreg"


def observe_cc(valid: int, mask: int) -> list[str]:
    return [f"$r3d = LOCGHI $r3d, 77, {valid}, {mask}, implicit $cc"]


RAW_CC = ["$r1l = IPM implicit $cc", "$r1l = SRL $r1l, $noreg, 28", "ST $r1l, $r4d, 392, $noreg"]


class Shapes:
    def __init__(self, random: Random) -> None:
        self.random = random

    def any(self) -> Shape:
        kinds = [self.copy] * 3 + [self.integer_use] * 2 + [self.float_use, self.compare_use, self.selection]
        kinds += [
            self.spilled_result,
            self.addition_in_slot,
            self.addition_in_slot,
            self.fusable,
            self.fusable,
        ]
        kinds += [self.constant, self.far_access, self.far_access, self.move, self.pair, self.word_pseudo]
        return self.random.choice(kinds)()

    def around(self, first: list[str], value: Width, last: list[str], *, sets_cc: bool = False) -> Shape:
        """Puts something, harmless or not, between two halves of a shape, and perhaps a late reader after."""
        compare = f"CGR $r2d, $r3d, {CC}"
        intruders = [
            "MVHI $r4d, 8, 9",
            "MVGHI $r5d, 8, -3 :: (store (s64))",
            f"MVHI %stack.{value.slot}, 0, 16000 :: (store (s32) into %stack.{value.slot})",
            "MVGHI %stack.1, 0, 7 :: (store (s64) into %stack.1)",
            "$r4d = LA $r4d, 8, $noreg",
            "$r3d = LA $r3d, 1, $noreg",
            "$f2d = LZDR",
            observe(value, 416),
            *[compare] * 3,
        ]
        between = [self.random.choice(intruders)] if self.random.random() < 0.5 else []
        after = observe_cc(14, 4) if between == [compare] and not sets_cc else []
        lines, roll = [*first, *between, *last, *after], self.random.random()
        if roll < 0.2:
            return Shape([*lines, observe(value)]) if roll < 0.1 else Shape(lines, ([observe(value)],))
        return Shape(lines, ([],) if roll < 0.4 else ())

    def copy(self) -> Shape:
        width = self.random.choice((WIDE, WIDE, WORD, DOUBLE, SINGLE, VECTOR))
        name, load, store, bits, _ = width
        address = f"$r4d, {self.random.choice((8, 8, 8, 12, 4095))}, $noreg"
        if width is WIDE and self.random.random() < 0.3:
            address = self.random.choice(("$r4d, 4096, $noreg", "$noreg, 8, $r5d"))
        roll = self.random.random()
        if roll < 0.5:
            return self.around(
                [f"{name} = {load} {address} :: (load (s{bits}), align 1)"], width, [spill(width)]
            )
        if roll < 0.8:
            return self.around(
                [reload(width)], width, [f"{store} {name}, {address} :: (store (s{bits}), align 1)"]
            )
        offset = self.random.choice((0, 4, 4, 8))
        within = f"STG $r0d, %stack.3, {offset}, $noreg :: (store (s64) into %stack.3 + {offset}, align 4)"
        return self.around([reload(WIDE._replace(slot=3))], WIDE, [within])

    def integer_use(self) -> Shape:
        choice = self.random.choice
        operation, loaded = choice(("A", "S", "N", "O", "X", "AL", "SL")), choice((WIDE, WIDE, WORD))
        uses = [
            [f"$r1l = {operation}RK $r2l, $r0l, {CC}", "$r2d = LGFR $r1l"],
            [f"$r2d = {choice(('AGFR', 'SGFR', 'ALGFR'))} $r2d, $r0l, {CC}"],
            [f"$r2d = {choice(('LGFR', 'LLGFR'))} $r0l"],
            [f"$r1l = {choice(('LBR', 'LHR', 'LLCR', 'LLHRMux', 'LRVR', 'LR'))} $r0l", "$r2d = LGFR $r1l"],
        ]
        if loaded is WIDE:
            uses += [
                [f"$r2d = {operation}GR $r2d, $r0d, {CC}", *RAW_CC],
                [f"$r2d = {operation}GRK {choice(('$r0d, $r2d', '$r2d, $r0d', '$r3d, $r0d'))}, {CC}"],
                [f"$r2d = {choice(('LLGTR', 'LGHR', 'LGBR', 'LLGCR', 'LLGHR', 'LRVGR'))} $r0d"],
                ["$r2d = MSGR $r2d, $r0d"],
                ["$f0d = LDGR $r0d"],
            ]
        use = choice(uses)
        return self.around([reload(loaded)], loaded, use, sets_cc=CC in use[0])

    def float_use(self) -> Shape:
        choice = self.random.choice
        inputs = choice(("$f0d, $f1d", "$f1d, $f0d", "$f2d, $f1d"))
        use = choice(
            [
                f"$f0d = nofpexcept {name} {inputs}, {FPC}"
                for name in ("WFADB", "WFADB", "WFSDB", "WFSDB", "WFMDB")
            ]
            + [f"$f0d = {choice(('WFMADB', 'WFMSDB'))} {inputs}, {choice(('$f0d', '$f2d'))}, {FPC}"]
            + [f"$f0d = MDBR $f0d, $f1d, {FPC}", "$r2d = LGDR $f1d"]
        )
        if self.random.random() < 0.3:
            return Shape([f"CGR $r2d, $r3d, {CC}", reload(DOUBLE), use, *observe_cc(14, 2)])
        return self.around([reload(DOUBLE)], DOUBLE, [use])

    def compare_use(self) -> Shape:
        choice = self.random.choice
        width, valid, compare = choice(
            (
                (
                    WIDE,
                    14,
                    f"{choice(('CGR', 'CLGR'))} {choice(('$r0d, $r2d', '$r0d, $r2d', '$r2d, $r0d'))}, {CC}",
                ),
                (WORD, 14, f"{choice(('CR', 'CLR'))} $r0l, $r2l, {CC}"),
                (WIDE, 14, f"{choice(('CGHI $r0d, -5', 'CLGFI $r0d, 200', 'CLGFI $r0d, 65536'))}, {CC}"),
                (WORD, 14, f"{choice(('CHI $r0l, 5', 'CLFI $r0l, 127', 'CHIMux $r0l, -1'))}, {CC}"),
                (DOUBLE, 15, f"{choice(('CDBR', 'WFCDB'))} $f1d, $f0d, {CC}, {FPC}"),
            )
        )
        test = choice([observe_cc(valid, mask) for mask in (2, 4, 10, 12)] + [RAW_CC])
        if self.random.random() < 0.25:
            return Shape([reload(width), compare], (test,))
        return self.around([reload(width)], width, [compare, *test], sets_cc=True)

    def selection(self) -> Shape:
        select = self.random.choice(("LOCGR $r2d, $r0d", "SELGR $r2d, $r0d", "SELGR $r0d, $r2d"))
        last = [
            f"CGHI $r2d, 5, {CC}",
            f"$r2d = {select}, 14, {self.random.choice((2, 4, 6, 8))}, implicit $cc",
        ]
        return self.around([reload(WIDE)], WIDE, last, sets_cc=True)

    def spilled_result(self) -> Shape:
        number = self.random.choice((0, -5, 32767, -32768))
        width, maker = self.random.choice(
            ((WIDE, f"LGHI {number}"), (WORD, f"LHI {number}"), (WIDE, "LGDR $f2d"), (DOUBLE, "LDGR $r3d"))
        )
        return self.around([f"{width.register} = {maker}"], width, [spill(width)])

    def addition_in_slot(self) -> Shape:
        choice = self.random.choice
        signed, unsigned = choice((1, -1, 127, 128, -128)), choice((0, 0, 1, 127, 128, 129, 0xFFFFFFFF))
        width, add = choice(
            (
                (WIDE, f"{choice(('AGHI', 'AGHIK'))} $r0d, {signed}, {CC}"),
                (WORD, f"{choice(('AHI', 'AHIMux', 'AHIMuxK'))} $r0l, {signed}, {CC}"),
                (WIDE, f"{choice(('ALGFI', 'SLGFI'))} $r0d, {unsigned}, {CC}"),
                (WORD, f"{choice(('ALFI', 'SLFI'))} $r0l, {unsigned}, {CC}"),
                (WIDE._replace(register="$r1d"), f"LAY $r1d, {signed}, $noreg"),
            )
        )
        first = [reload(width), f"{width.register} = {add}"]
        if self.random.random() < 0.4:
            return Shape([f"CGR $r2d, $r3d, {CC}", *first, spill(width), *RAW_CC])
        return self.around(first, width, [spill(width)])

    def fusable(self) -> Shape:
        choice = self.random.choice
        compare = choice(
            [f"{name} $r2d, $r3d" for name in ("CGR", "CLGR")]
            + [f"{name} $r2l, $r3l" for name in ("CR", "CLR")]
            + [f"{name}, {choice((5, -5, 127, 200))}" for name in ("CGHI $r2d", "CHI $r2l")]
            + [f"{name}, {choice((5, 127, 200, 256))}" for name in ("CLGFI $r2d", "CLFI $r2l")]
        )
        between = choice(([], [], ["$r2d = LA $r2d, 1, $noreg"], ["MVHI $r4d, 8, 9"], RAW_CC))
        lines, condition = [f"{compare}, {CC}", *between], f"14, {choice((2, 4, 6, 8, 10, 12))}"
        roll = self.random.random()
        if roll < 0.15:
            return Shape([*lines, f"CondTrap {condition}, implicit $cc"])
        if roll < 0.4:
            leave = choice((f"CondReturn {condition}", f"CallBCR {condition}, $r1d, csr_systemz_elf"))
            lines = [*lines, "$r1d = LARL &tail", f"{leave}, implicit $cc, implicit $r2d"]
            return Shape(lines, (["$r2d = LGHI 99"],), is_physical=True, is_frameless=True)
        lines += [f"BRC {condition}, %bb.2, implicit $cc", *choice(([], ["J %bb.1"]))]
        return Shape(lines, (choice(([], [], observe_cc(14, 2))), ["MVHI $r4d, 384, 1"]))

    def constant(self) -> Shape:
        bits = self.random.getrandbits(self.random.choice((7, 16, 31, 32, 64)))
        value = (bits << self.random.choice((0, 0, 16, 32, 48))) * self.random.choice((1, 1, -1)) % (1 << 64)
        signed = value - (value >> 63 << 64)
        valid = f"$r0d = LLIHF {value >> 32}\n$r0d = IILF64 $r0d, {value & 0xFFFFFFFF}"
        written = f"$r0d = {self.random.choice(('LGHI', 'LGFI'))} {signed}"
        return Shape([f"CGR $r2d, $r3d, {CC}", valid, observe(WIDE), *RAW_CC], mistake=(valid, written))

    def far_access(self) -> Shape:
        distance = self.random.choice((4096, 5000, 70000, 524288, 600000, -16, -4096, -600000, 0x12345678))
        access = self.random.choice(
            (
                "$r2d = LG $r5d, {}, $noreg",
                "$r2d = AG $r2d, $r4d, {}, $r5d, implicit-def dead $cc",
                "ST $r2l, $r5d, {}, $noreg",
                "MVC $r5d, {}, 8, $r4d, 64",
                "MVC $r4d, 64, 8, $r5d, {}",
                "MVGHI $r5d, {}, 3",
                "STD $f2d, $r5d, {}, $noreg",
                "$f0d = VL64 $r5d, {}, $noreg",
            )
        )
        # The same place is reached from a base that is moved the other way.
        wrong = f"$r5d = AGFI $r5d, {-distance}, implicit-def dead $cc\n{access.format(distance + 8)}"
        index = ["$r5d = LGHI 16"] if "= AG" in access else []
        return Shape([*index, access.format(8)], mistake=(access.format(8), wrong))

    def move(self) -> Shape:
        setup = ["$r0d = LGR $r3d", "$r1d = LRVGR $r2d", "$v1 = VLVGP $r1d, $r0d"]
        result, source, *shown = self.random.choice(
            (
                ("$r2d", "$r0d"),
                ("$r2d", "$r2d"),
                *((f"$r2{to}", f"$r1{origin}") for to in "lh" for origin in "lh"),
                ("$r2h", "$r2l"),
                ("$r2q", "$r0q"),
                ("$f0d", "$f2d"),
                ("$f1s", "$f2s", observe(SINGLE)),
                ("$f0d", "$r1d"),
                ("$r2d", "$f2d"),
                ("$f0q", "$r0q"),
                ("$f0q", "$v1"),
                ("$r2q", "$v1"),
                ("$f1q", "$v1", "STX $f1q, $r4d, 400, $noreg"),
                ("$f1q", "$f0q", "STX $f1q, $r4d, 400, $noreg"),
                ("$v1", "$f0q", observe(VECTOR)),
                ("$v1", "$r2q", observe(VECTOR)),
                ("$cc", self.random.choice(("$r1l", "$r1h")), *RAW_CC),
            )
        )
        return Shape([*setup, f"{result} = COPY {source}", *shown], is_physical=True)

    def pair(self) -> Shape:
        offset = self.random.choice((0, 16, 4080, 4088, 4096))
        base = self.random.choice(("$r2d", "$r3d", "$r5d"))
        access = self.random.choice(
            (
                [f"{base} = LGR $r4d", f"$r2q = L128 {base}, {offset}, $noreg :: (load (s128), align 8)"],
                [f"ST128 $r2q, $r4d, {offset}, $noreg :: (store (s128), align 8)"],
                [f"$f0q = LX $r4d, {offset}, $noreg :: (load (s128), align 8)"],
                ["STX $f0q, %stack.3, 0, $noreg :: (store (s128) into %stack.3, align 8)"],
            )
        )
        return Shape(access, is_physical=True)

    def word_pseudo(self) -> Shape:
        choice = self.random.choice
        result, source, address = choice(("$r2l", "$r2h")), choice(("$r3l", "$r3h")), choice((8, 4100))
        pseudo = choice(
            (
                f"{result} = {choice(('L', 'LB', 'LH', 'LLC', 'LLH'))}Mux $r4d, {address}, $noreg",
                f"{choice(('ST', 'STC', 'STH'))}Mux {source}, $r4d, {address}, $noreg",
                f"{choice(('C', 'CL'))}Mux {source}, $r4d, {address}, $noreg, {CC}",
                f"{result} = {choice(('LHIMux -5', 'IIFMux 4000000000'))}",
                f"{result} = {choice(('IIL', 'IIH'))}Mux {result}, 1234",
                f"{result} = {choice('NO')}I{choice('LHF')}Mux {result}, 4081, {CC}",
                f"{result} = XIFMux {result}, 4081, {CC}",
                f"{result} = {choice(('AHI', 'AFI'))}Mux {result}, -7, {CC}",
                f"{result} = AHIMuxK {source}, -7, {CC}",
                f"{choice(('CHI', 'CFI', 'CLFI', 'TML', 'TMH'))}Mux {source}, 127, {CC}",
                f"{result} = {choice(('LLCR', 'LLHR'))}Mux {source}",
                f"{result} = RISBMux {result}, {source}, 8, {choice((23, 151))}, 4",
                f"{result} = LOCHIMux {result}, -3, 14, 4, implicit $cc",
                f"{result} = LOCMux {result}, $r4d, 8, 14, 4, implicit $cc",
                f"STOCMux {source}, $r4d, 8, 14, 4, implicit $cc",
            )
        )
        return Shape([f"CGR $r2d, $r3d, {CC}", pseudo, *RAW_CC], is_physical=True)


SHAPES = [lambda random: Shapes(random).any()]
