"""The machine instruction behind each vector pseudo, which its name and operands tell."""

from functools import lru_cache

from mirls_backend.facets.layouts import Layouts
from mirls_backend.model import Target
from mirls_backend.tables import Opcode
from mirls_backend.targets.riscv.vector_types import Shape
from mirls_grammar.lazy_pattern import lazy_pattern

_IS_VECTOR = lazy_pattern(r"Pseudo(\w+?)_(?:MF?|B)\d+(?:_|$)|Pseudo(VF?MV_(?:S_|[XF])\w+)")
_VARIANT = lazy_pattern(r"_ALT|_RM|_SE$|(?<=F)PR\d\d")
_SIZES = lazy_pattern(r"_(MF?\d)(?=_|$)")
_RATIO = lazy_pattern(r"_B\d+(_|$)")
_WIDTH = lazy_pattern(r"\d_E(\d+)(?:_|$)")
_SCALAR = lazy_pattern(r"FPR(\d+)")
_SETTINGS = ("vector rounding", "fixed-point rounding", "vector length", "element width", "policy")


def stem_of(name: str) -> str:
    """`VFADD_VF` for `PseudoVFADD_VFPR32_M2_E32_MASK`; empty unless it is a vector pseudo."""
    found = _IS_VECTOR.match(name)
    return _plain(found[1] or found[2]) if found else ""


@lru_cache(maxsize=2048)
def _plain(stem: str) -> str:
    return _VARIANT.sub("", stem)


def is_mask(opcode: Opcode, index: int) -> bool:
    found = opcode.operands[index].register_class
    return found is not None and found.name == "vmv0"


def stated_width(name: str) -> int | None:
    """SEW, in bits, of a pseudo that is meant for just one."""
    found = _WIDTH.search(name)
    return int(found[1]) if found else None


def variant_words(pseudo: Opcode) -> str:
    """What tells it from the other pseudos of its instruction: "LMUL 2, SEW 32, masked"."""
    name, grouping = pseudo.name, Shape.of(3, pseudo.ts_flags >> 8).grouping
    sizes, scalar, width = _SIZES.findall(name), _SCALAR.search(name), stated_width(name)
    parts = []
    if _RATIO.search(name):
        parts.append(f"SEW/LMUL {2 ** (3 - grouping)}")
    elif sizes:
        parts.append(f"LMUL {_multiple(grouping)}")
    if len(sizes) == 2 and "EI" in name:
        index = sizes[1 if "GATHER" in name else 0]
        parts.append(f"index EMUL {index.replace('MF', '1/').removeprefix('M')}")
    other_format = "`altfmt` set" if "CVT" in name or (scalar and scalar[1] != "16") else "bfloat16"
    parts += [
        f"SEW {width}" if width else f"{scalar[1]}-bit scalar" if scalar else "",
        other_format * ("_ALT" in name),
        "a rounding mode of its own" * ("_RM_" in name),
        "with side effects" * ("_SE_" in name),
        "`vs2` tied to the result" * ("_TIED" in name),
        "masked by `v0`" * ("_MASK" in name),
    ]
    return ", ".join(filter(None, parts))


def _multiple(logarithm: int) -> str:
    return str(1 << logarithm) if logarithm >= 0 else f"1/{1 << -logarithm}"


def carried_operands(target: Target, pseudo: Opcode, real: Opcode) -> list[int] | None:
    """Those that become the real opcode's, in order. Without a mask, they are one short of that."""
    layouts, first_input = Layouts.of(target), pseudo.num_defs
    # A fault-only-first load also gives the new length.
    carried = [
        index
        for index in range(len(pseudo.operands))
        if layouts.field(pseudo, index).role not in _SETTINGS and not 0 < index < first_input
    ]
    has_old_value = first_input in carried and pseudo.operands[first_input].tied_to is not None
    reads_result = "_TIED" in pseudo.name or any(each.tied_to is not None for each in real.operands)
    if has_old_value and not reads_result:
        carried.remove(first_input)
    lacking = len(real.operands) - len(carried)
    return carried if lacking == 0 or (lacking == 1 and is_mask(real, len(carried))) else None
