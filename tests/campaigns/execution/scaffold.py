"""Makes a whole function of a shape, in which all that the shape does can be observed."""

import re
from itertools import count
from textwrap import indent

from tests.campaigns.execution.shapes import Shape

_SLOT_SIZES = (8, 8, 4, 16, 8, 4)
_START = """\
$r5d = RISBGN undef $r5d, $r2d, 61, 191, 0
$r5d = LA $r4d, 0, $r5d
$f0d = nofpexcept CDGBR $r2d, implicit $fpc
$f2d = nofpexcept CDGBR $r3d, implicit $fpc
STG $r3d, %stack.0, 0, $noreg :: (store (s64) into %stack.0)
STG $r2d, %stack.1, 0, $noreg :: (store (s64) into %stack.1)
ST $r3l, %stack.2, 0, $noreg :: (store (s32) into %stack.2)
MVC %stack.3, 0, 16, $r4d, 32 :: (store (s128) into %stack.3, align 8), (load (s128), align 8)
STD $f2d, %stack.4, 0, $noreg :: (store (s64) into %stack.4)
ST $r2l, %stack.5, 0, $noreg :: (store (s32) into %stack.5)"""
_END = [
    *(f"MVC $r4d, {256 + 16 * n}, {size}, %stack.{n}, 0" for n, size in enumerate(_SLOT_SIZES)),
    "STG $r3d, $r4d, 360, $noreg",
    "VST64 $f0d, $r4d, 368, $noreg",
    "VST64 $f2d, $r4d, 376, $noreg",
    "Return implicit $r2d",
]
_REGISTER = re.compile(r"(undef )?\$([rfv]\d+)([a-z]?)\b")
_ARGUMENTS = ("$r2d", "$r3d", "$r4d")


def function_text(name: str, shape: Shape, *, is_virtual: bool, with_mistake: bool = False) -> str:
    head = "\n".join(shape.lines)
    if with_mistake and shape.mistake:
        head = head.replace(*shape.mistake)
    first = f"{_START}\n{head}".split("\n")
    blocks = [first, *([*lines, *_END] for lines in shape.later)] if shape.later else [first + _END]
    if shape.is_frameless:
        blocks = [shape.lines, [*shape.later[0], _END[-1]]]
    if is_virtual:
        blocks = _in_ssa_form(blocks)
    body = ""
    for number, lines in enumerate(blocks):
        if number == 0:
            successors = ", ".join(f"%bb.{later}" for later in range(1, len(blocks)))
            heading = [f"successors: {successors}"] * bool(successors) + [f"liveins: {', '.join(_ARGUMENTS)}"]
        else:
            heading = [f"liveins: {live}"] if (live := ", ".join(_live_ins(lines))) else []
        body += f"bb.{number}:\n" + indent("\n".join([*heading, *lines]), "  ") + "\n"
    slots = "".join(
        f"  - {{ id: {n}, type: spill-slot, size: {size}, alignment: 8 }}\n"
        for n, size in enumerate(_SLOT_SIZES)
    )
    stack = "" if shape.is_frameless else f"stack:\n{slots}"
    return f"---\nname: {name}\ntracksRegLiveness: true\n{stack}body: |\n{indent(body, '  ')}...\n"


def _live_ins(lines: list[str]) -> list[str]:
    live, written = {}, set()
    for line in lines:
        result, _, inputs = line.rpartition(" = ")
        names = [found[0] for found in _REGISTER.finditer(inputs)] + ["$cc"] * ("implicit $cc" in inputs)
        live |= {name: None for name in names if name not in written}
        written.add(result)
    return list(live)


def _in_ssa_form(blocks: list[list[str]]) -> list[list[str]]:
    """Only the first block has successors, so no PHI is needed."""
    numbers = count()

    def convert(lines: list[str], current: dict[str, tuple[str, str]]) -> list[str]:
        def read(found: re.Match[str]) -> str:
            if found[1]:
                return f"undef %{next(numbers)}:gr64bit"
            name, suffix = current[found[2]]
            return name if suffix == found[3] else f"{name}.subreg_l32"

        converted = []
        for line in lines:
            result, _, rest = line.rpartition(" = ")
            if line.startswith("Return"):
                converted += [f"$r2d = COPY {current['r2'][0]}", line]
                continue
            rest = rest if rest.startswith("COPY") else _REGISTER.sub(read, rest)
            if written := _REGISTER.fullmatch(result):
                name = f"%{next(numbers)}"
                current[written[2]] = name, written[3]
                rest = f"{name}:{_class_of(result, rest)} = {rest}"
            converted.append(rest)
        return converted

    at_end: dict[str, tuple[str, str]] = {}
    first = convert([f"{name} = COPY {name}" for name in _ARGUMENTS] + blocks[0], at_end)
    return [first, *(convert(lines, dict(at_end)) for lines in blocks[1:])]


def _class_of(register: str, instruction: str) -> str:
    if register.startswith("$r"):
        return "addr64bit" if register.endswith("d") else "gr32bit"
    if register.startswith("$v"):
        return "vr128bit"
    return ("vr" if "WF" in instruction else "fp") + ("64bit" if register.endswith("d") else "32bit")
