"""Loads, stores and atomics, whose names tell a place, an action, a size and a way of addressing."""

import re

from mirls_backend.tables import Opcode
from mirls_backend.targets.amdgpu.summaries.words import TYPES

_ACCESS = re.compile(
    r"(?:G_AMDGPU_)?(?P<place>FLAT|GLOBAL|SCRATCH|CLUSTER|T?BUFFER|S_BUFFER|S_SCRATCH|S|DS)_"
    r"(?P<action>LOAD|READ|STORE|WRITE|ATOMIC)(?:_(?P<rest>.*))?"
)
_FORMS = re.compile(
    r"_(VBUFFER|OFFSET|OFFEN|IDXEN|BOTHEN|ADDR64|RTN|NORTN|TFE|SADDR|SVS|ST|VE|SGPR|IMM|V\d+)(?=_|$)"
)
_PLACES = {
    "FLAT": "the flat address space (global, LDS or scratch)",
    "GLOBAL": "global memory",
    "CLUSTER": "global memory, for several workgroups of a cluster at once",
    "SCRATCH": "scratch (private) memory",
    "BUFFER": "a buffer",
    "TBUFFER": "a typed buffer",
    "S": "memory at the uniform address sbase plus an offset",
    "S_BUFFER": "a buffer at a uniform offset",
    "S_SCRATCH": "scratch (private) memory at a uniform offset",
    "DS": "LDS (the local data share) at addr + offset",
}
_BUFFER_ADDRESSES = {
    "OFFSET": "at soffset + offset",
    "OFFEN": "at the byte offset vaddr + soffset + offset",
    "IDXEN": "in the element whose index is vaddr",
    "BOTHEN": "at the index and the byte offset in vaddr",
    "ADDR64": "at the 64-bit address vaddr added to its base",
}
_NARROW = {"BYTE": 8, "SHORT": 16, "UBYTE": 8, "USHORT": 16, "SBYTE": 8, "SSHORT": 16}
_ATOMICS = {
    "ADD": "adds {data} to {cell}",
    "SUB": "subtracts {data} from {cell}",
    "RSUB": "replaces {cell} with {data} less that value",
    "AND": "ANDs {data} into {cell}",
    "OR": "ORs {data} into {cell}",
    "XOR": "XORs {data} into {cell}",
    "MIN": "replaces {cell} with the minimum of it and {data}",
    "MAX": "replaces {cell} with the maximum of it and {data}",
    "SWAP": "swaps (exchanges) {cell} for {data}",
    "INC": "increments {cell}, wrapping to 0 if it was at least {data}",
    "DEC": "decrements {cell}, wrapping to {data} if it was 0 or greater than that",
    "CSUB": "subtracts {data} from {cell}, clamping at 0",
    "COND_SUB": "subtracts {data} from {cell}, unless that would go below 0",
    "PK_ADD": "adds {data} to {cell}",
    "ORDERED_ADD": "adds to a counter in {cell} when the wave's turn has come",
    "CMPSWAP": (
        "compares {cell} with the second half of {data}, and swaps in the first half if they are equal"
    ),
    "CMPST": "compares {cell} with data0, and stores (swaps in) data1 if they are equal",
    "CMPSTORE": "compares {cell} with data1, and stores (swaps in) data0 if they are equal",
    "MSKOR": "clears the bits of the mask data0 in {cell}, and then ORs in data1",
    "WRAP": "subtracts data0 from {cell} if it is at least that, and otherwise adds data1",
}
_ATOMICS |= {"WRXCHG": _ATOMICS["SWAP"], "SUB_CLAMP": _ATOMICS["CSUB"]}
_ATOMIC = re.compile(
    rf"(?P<kind>[SUF]?)(?P<name>{'|'.join(sorted(_ATOMICS, reverse=True))})"
    r"(?P<pair>_SRC2)?(?:_(?P<type>\w+))?"
)
_TRANSPOSED = re.compile(r"TR(\d*)_B(\d+)|B(\d+)_TR_B(\d+)")


def without_forms(stem: str) -> str:
    return _FORMS.sub("", stem)


def memory_summary(opcode: Opcode, stem: str, names: tuple[str, ...]) -> str:
    parts, plain = stem.split("_"), without_forms(stem)
    found = _ACCESS.fullmatch(plain)
    if found is None:
        is_atomic = plain.startswith("DS_")
        return atomic_summary(opcode, plain[3:], _PLACES["DS"], "data0") if is_atomic else ""
    place, rest = _place(found["place"], parts, names), found["rest"] or ""
    is_scalar = found["place"] == "S" or found["place"].startswith("S_")
    data = next((name for name in ("vdata", "data0", "sdata") if name in names), "the data")
    if found["action"] == "ATOMIC":
        return atomic_summary(opcode, rest, place, data)
    is_load = found["action"] in ("LOAD", "READ")
    text = _special_transfer(rest, place, is_load) or _transfer(opcode, rest, place, is_load, is_scalar)
    return text and text + "; a further register says whether the fetch failed" * ("TFE" in parts)


def _place(prefix: str, parts: list[str], names: tuple[str, ...]) -> str:
    place = _PLACES[prefix]
    if "ADDTID" in parts:
        return f"{place.partition(' at ')[0]}, at an address that grows by 4 with each lane"
    if mode := next((words for part, words in _BUFFER_ADDRESSES.items() if part in parts), ""):
        return f"{place}, {mode}"
    terms = [name for name in ("saddr", "vaddr", "offset") if name in names]
    return f"{place}, at {' + '.join(terms)}" if prefix in ("FLAT", "GLOBAL", "SCRATCH", "CLUSTER") else place


def _bits(size: str) -> int:
    """0 for what is no size."""
    if words := re.fullmatch(r"DWORD(?:X(\d+))?", size):
        return 32 * int(words[1] or 1)
    return int(size[1:]) if re.fullmatch(r"[BIU]\d+", size) else _NARROW.get(size, 0)


def _amount(bits: int) -> str:
    return {8: "a byte", 16: "16 bits", 32: "32 bits (a dword)"}.get(
        bits
    ) or f"{bits} bits ({bits // 32} dwords)"


def _special_transfer(rest: str, place: str, is_load: bool) -> str:
    if rest == "BLOCK":
        block = "those of a block of 32 VGPRs that M0 names"
        return f"loads {block} from {place}" if is_load else f"stores {block} to {place}"
    if found := _TRANSPOSED.fullmatch(rest):
        elements = found[1] or found[4]
        matrix = f"a matrix of {elements}-bit elements" if elements else "a matrix"
        bits = found[2] or found[3]
        return f"loads {bits} bits a lane from {place}, and transposes them across lanes as {matrix}"
    parts = rest.split("_")
    if "LDS" not in parts:
        return ""
    bits = max(map(_bits, parts))
    what = f"{_amount(bits) if bits else 'a formatted value'} a lane"
    how = "asynchronously " * ("ASYNC" in parts)
    return (
        f"{how}loads {what} from {place}, straight into LDS"
        if is_load
        else f"{how}stores {what} from LDS to {place}"
    )


def _transfer(opcode: Opcode, rest: str, place: str, is_load: bool, is_scalar: bool) -> str:
    parts = rest.split("_")
    size = next((part for part in parts if _bits(part)), "")
    bits, is_high = _bits(size), "HI" in parts
    if "FORMAT" in parts:
        count = len(parts[-1]) if parts[-1].startswith("X") else 0
        width = "16-bit " * ("D16" in parts)
        what = f"{('', 'one ', 'two ', 'three ', 'four ')[min(count, 4)]}{width}component{'s' * (count != 1)}"
        whose = "the given" if "TBUFFER" in opcode.name else "the buffer's"
        after = f", converting {'from' if is_load else 'to'} {whose} format"
    elif bits or not rest:
        what, after = _amount(bits) if bits else "a value", ""
    else:
        return ""
    if not is_load:
        source = " from scalar registers" if is_scalar else " from the high half of a VGPR" if is_high else ""
        return f"stores {what}{source} to {place}{after}"
    is_half = "D16" in parts or "_t16" in opcode.name
    if 0 < bits < (16 if is_half else 32):
        after = f", and {'sign' if size[0] in 'SI' else 'zero'}-extends it to {16 if is_half else 32} bits"
    if "MONITOR" in parts:
        after = ", and asks to be told when that memory changes"
    is_partial = "D16" in parts and "_t16" not in opcode.name and (is_high or "FORMAT" not in parts)
    into = f" into the {'high' if is_high else 'low'} half of a VGPR" * is_partial
    return f"loads {what}{' into scalar registers' if is_scalar else into} from {place}{after}"


def atomic_summary(opcode: Opcode, operation: str, place: str, data: str) -> str:
    found = _ATOMIC.fullmatch(operation)
    if found is None:
        return ""
    name, type = found["name"], found["type"] or ""
    bits = "64-bit " if type == "X2" else "" if opcode.is_pre_isel or "IMAGE" in opcode.name else "32-bit "
    kind = {"S": f"signed {bits}integer", "U": f"unsigned {bits}integer", "F": f"{bits}float"}
    noun = TYPES.get(type) or kind.get("F" if type == "FLT" else found["kind"], f"{bits}value")
    if type not in (*TYPES, "", "X2", "FLT"):
        return ""
    cell = f"the pair of {noun}s" if name == "PK_ADD" else f"the {noun}"
    template = _ATOMICS[name]
    if name == "CMPSWAP" and opcode.is_pre_isel:
        template = "compares {cell} with cmp, and swaps in {data} if they are equal"
    text = template.format(cell=cell, data="a second value from LDS" if found["pair"] else data)
    if found["pair"]:
        place = "LDS (the local data share) at addr"
    returns = "; it can return the old value" if "IMAGE" in opcode.name else "; it returns the old value"
    return f"in {place}, atomically {text}{returns * (opcode.num_defs > 0)}"


_PAIR = "two {bits}-bit values"
_TWO_PLACES = "LDS (the local data share), at addr plus offset0 and offset1, which count"
_GWS = "of the global wave sync unit"

FAMILIES = {
    **{
        rf"DS_{action}2{stride}_<bits>": f"{verb} {_TWO_PLACES} {unit}"
        for action, verb in (
            ("READ", f"loads {_PAIR} from"),
            ("WRITE", f"stores {_PAIR} to"),
            ("WRXCHG", f"atomically swaps {_PAIR} with those in"),
        )
        for stride, unit in (("", "elements"), ("ST64", "strides of 64 elements"))
    },
    r"DS_WRITE_SRC2_<bits>": "copies {bits} bits from one place in LDS to another",
    r"DS_NOP": "does nothing, in the LDS unit",
    r"DS_APPEND": (
        "atomically adds the number of active lanes to a counter in LDS or GDS, and returns its old value"
    ),
    r"DS_CONSUME": (
        "atomically subtracts the number of active lanes from a counter in LDS or GDS, and returns its old"
        " value"
    ),
    r"DS_ORDERED_COUNT": (
        "atomically adds to or swaps a counter in GDS, in the order in which the waves were launched"
    ),
    r"DS_CONDXCHG32_B64": (
        "atomically swaps each of two 32-bit values in LDS for a half of data0, if that half has its top bit"
        " set"
    ),
    r"DS_SWIZZLE_B32": (
        "permutes (swizzles) a 32-bit value among the lanes by the pattern in offset, without touching LDS"
        " memory"
    ),
    r"DS_PERMUTE_B32": (
        "permutes forward: each lane sends data0 to lane (addr + offset) / 4, without touching LDS memory"
    ),
    r"DS_BPERMUTE_B32": (
        "permutes backward: each lane reads data0 from lane (addr + offset) / 4, without touching LDS memory"
    ),
    r"DS_BPERMUTE_FI_B32": (
        "permutes backward: each lane reads data0 from lane (addr + offset) / 4, even an inactive one"
    ),
    r"DS_ADD_GS_REG": "atomically adds data0 to a register of streamout counters, and returns its old value",
    r"DS_SUB_GS_REG": (
        "atomically subtracts data0 from a register of streamout counters, and returns its old value"
    ),
    r"DS_BVH_STACK\w*": (
        "pushes the nodes that a ray hit on its traversal stack in LDS, and pops what to visit next"
    ),
    r"DS_ATOMIC_BARRIER_ARRIVE_B64": (
        "atomically arrives at a barrier that is kept in LDS, and returns its old state"
    ),
    r"DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64": (
        "arrives at a barrier that is kept in LDS, once the earlier asynchronous transfers are done"
    ),
    r"DS_GWS_INIT": f"initializes a barrier or semaphore {_GWS}",
    r"DS_GWS_BARRIER": f"waits at a barrier {_GWS}, which spans workgroups",
    r"DS_GWS_SEMA_V": f"signals (increments) a semaphore {_GWS}",
    r"DS_GWS_SEMA_P": f"waits for and decrements a semaphore {_GWS}",
    r"DS_GWS_SEMA_BR": f"releases several of the waves that wait for a semaphore {_GWS}",
    r"DS_GWS_SEMA_RELEASE_ALL": f"releases all the waves that wait for a semaphore {_GWS}",
    r"L?DS_DIRECT_LOAD": "loads the value that M0 addresses in LDS into every lane of the active quads",
    r"L?DS_PARAM_LOAD": (
        "loads the parameters of an attribute from LDS into the lanes of each active quad, for interpolation"
    ),
    r"BUFFER_GL(?P<level>[01])_INV": "invalidates the level {level} vector cache",
    r"BUFFER_WBINVL1(_SC)?": "writes back and invalidates the level 1 vector cache",
    r"BUFFER_WBINVL1_VOL": "writes back and invalidates the volatile lines of the level 1 vector cache",
    r"BUFFER_INVL2": "invalidates the level 2 cache",
    r"BUFFER_WBL2": "writes back the level 2 cache",
    r"(BUFFER|GLOBAL)_INV": "invalidates the caches for the scope in cpol",
    r"GLOBAL_WB": "writes back the caches for the scope in cpol",
    r"GLOBAL_WBINV": "writes back and invalidates the caches for the scope in cpol",
    r"(FLAT|GLOBAL)_PREFETCH_B8": "prefetches the cache line at each lane's address",
    r"S_DCACHE_INV": "invalidates the scalar data cache",
    r"S_DCACHE_INV_VOL": "invalidates the volatile lines of the scalar data cache",
    r"S_DCACHE_WB": "writes back the scalar data cache",
    r"S_DCACHE_WB_VOL": "writes back the volatile lines of the scalar data cache",
    r"S_DCACHE_DISCARD": "discards a line of the scalar data cache without writing it back",
    r"S_DCACHE_DISCARD_X2": "discards two lines of the scalar data cache without writing them back",
    r"S_GL1_INV": "invalidates the level 1 cache",
    r"S_ATC_PROBE(_BUFFER)?(_OPT)?": "probes or prefetches the translation of an address",
    r"S_PREFETCH_DATA": "prefetches data into the scalar cache",
    r"S_PREFETCH_INST": "prefetches code into the instruction cache",
    r"S_PREFETCH_DATA_PC_REL": "prefetches data at an offset from the program counter into the scalar cache",
    r"S_PREFETCH_INST_PC_REL": (
        "prefetches code at an offset from the program counter into the instruction cache"
    ),
    r"S_BUFFER_PREFETCH_DATA|G_AMDGPU_S_BUFFER_PREFETCH": (
        "prefetches data from a buffer into the scalar cache"
    ),
    r"TENSOR_LOAD_TO_LDS(_D2)?": (
        "asynchronously loads the tile of a tensor that the descriptors give from global memory into LDS"
    ),
    r"TENSOR_STORE_FROM_LDS(_D2)?": (
        "asynchronously stores the tile of a tensor that the descriptors give from LDS to global memory"
    ),
    r"TENSOR_SAVE": "saves the state of the wave's tensor transfers to memory",
    r"TENSOR_STOP": "stops the wave's tensor transfers",
    r"EXP": "exports up to four components to the target tgt, such as a colour, a position or a parameter",
    r"EXP_DONE": "exports up to four components to the target tgt, as the last export of its kind",
    r"EXP_ROW": "exports up to four components to the target tgt, for the row that M0 gives",
    r"EXP_ROW_DONE": (
        "exports up to four components to the target tgt, for the row that M0 gives, as the last export of"
        " its kind"
    ),
}
