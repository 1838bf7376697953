"""What X86's folds look for, and near misses that they must refuse. machine.py says what registers hold."""

from functools import cache
from itertools import count
from random import Random

from mirls_backend.engine.plugins import target_for
from mirls_backend.facets.features import Features
from mirls_backend.facets.immediates import Immediates
from mirls_backend.model import Target
from mirls_backend.tables import Opcode, shipped_tables
from mirls_backend.targets.x86 import encoding
from mirls_backend.targets.x86.rewrites.twins import Twins, loading_twins
from tests.campaigns.execution.scaffold import Shape
from tests.campaigns.execution.targets.x86.machine import HAS_AVX512, MACHINE, at

FLAGS = "implicit-def $eflags"
_OBSERVE_FLAGS = [f"SETCCm {at('$rdx', 448 + code)}, {code}, implicit $eflags" for code in (0, 2, 4, 8)]
_NAMES = {
    8: ("$cl", "$al", "$sil"),
    16: ("$cx", "$ax", "$si"),
    32: ("$ecx", "$eax", "$esi"),
    64: ("$rcx", "$rax", "$rsi"),
}


def _place(random: Random) -> tuple[str, str]:
    """An address, and what a memory operand says of it after `from` or `into`."""
    return random.choice(
        (
            (at("$rdx", 8), "unknown-address"),
            (at("$r8", 3), "unknown-address, align 1"),
            *[(at("%stack.0"), "%stack.0")] * 2,
        )
    )


def _intruder(random: Random, value: str, bits: int) -> list[str]:
    """Something, harmless or not, to stand between two halves of a shape."""
    lines = (
        f"MOV32mi {at('$rdx', 8)}, 9",
        f"MOV8mi {at('%stack.0')}, 7 :: (store (s8) into %stack.0)",
        f"MOV8mi {at('%stack.1')}, 7 :: (store (s8) into %stack.1)",
        f"$r8 = LEA64r {at('$r8', 8)}",
        f"$rsi = LEA64r {at('$rsi', 1)}",
        f"CMP64rr $rdi, $rsi, {FLAGS}",
        f"MOV{bits}mr {at('$rdx', 416)}, {value}",
    )
    return [random.choice(lines)] if random.random() < 0.5 else []


def integer_use(random: Random) -> Shape:
    loaded = random.choice((8, 16, 32, 32, 64, 64))
    bits = random.choice([each for each in _NAMES if each <= loaded] + [loaded] * 2)
    (value, _, other), whole = _NAMES[bits], _NAMES[loaded][0]
    address, words = _place(random)
    load = f"{whole} = MOV{loaded}rm {address} :: (load (s{loaded}) from {words})"
    if loaded < 32 and random.random() < 0.4:
        bits, (value, _, other) = 32, _NAMES[32]
        load = f"$ecx = MOVZX32rm{loaded} {address} :: (load (s{loaded}) from {words})"
    inputs = random.choice((f"{value}, {other}", f"{other}, {value}"))
    uses = [
        [f"{name}{bits}rr {pair}, {FLAGS}"]
        for name in ("CMP", "TEST")
        for pair in (inputs, f"{value}, {value}")
    ]
    uses += [[f"CMP{bits}ri{'32' * (bits == 64)} {value}, {random.choice((0, 0, 5))}, {FLAGS}"]] * 2
    if bits == 64:
        uses += [[f"$rax = {name}64rr $rax, $rcx, {FLAGS}"] for name in ("ADD", "SUB", "XOR")] * 2
        uses += [[f"$rcx = SUB64rr $rcx, $rax, {FLAGS}", f"MOV64mr {at('$rdx', 424)}, $rcx"]]
        uses += [[f"BT64rr $rcx, $rsi, {FLAGS}", _OBSERVE_FLAGS[1], f"CMP64rr $rdi, $rsi, {FLAGS}"]]
    lines = [load, *_intruder(random, value, bits), *random.choice(uses), *_OBSERVE_FLAGS]
    late_reader, roll = [f"MOV{bits}mr {at('$rdx', 400)}, {value}"], random.random()
    if roll < 0.1:
        return Shape(lines + late_reader)
    return Shape(lines, (late_reader,) if roll < 0.2 else ())


def update(random: Random) -> Shape:
    bits = random.choice(tuple(_NAMES))
    (value, _, other), (address, words) = _NAMES[bits], _place(random)
    result, operation = random.choice(
        (
            *((value, f"{name}{bits}rr {value}, {other}, {FLAGS}") for name in ("ADD", "SUB", "OR", "AND")),
            (value, f"NEG{bits}r {value}, {FLAGS}"),
            (value, f"ADC{bits}rr {value}, {other}, {FLAGS}, implicit $eflags"),
            (value, f"NOT{bits}r {value}"),
            *(("$r9", f"{name}64rr $r9, $rcx, {FLAGS}") for name in ("XOR", "SUB") if bits == 64),
        )
    )
    destination = address if random.random() < 0.85 else at("$rdx", 16)
    place = words if destination == address else "unknown-address"
    lines = [
        *["$r9 = MOV64rr $rdi"] * (result == "$r9"),
        f"CMP64rr $rsi, $rdi, {FLAGS}",
        f"{value} = MOV{bits}rm {address} :: (load (s{bits}) from {words})",
        *_intruder(random, value, bits) * (random.random() < 0.4),
        f"{result} = {operation}",
        *_intruder(random, result, bits),
        f"MOV{bits}mr {destination}, {result} :: (store (s{bits}) into {place})",
    ]
    return Shape(lines + _OBSERVE_FLAGS)


def odd_address(random: Random) -> Shape:
    """What only some instructions can name."""
    offset = "$rip, 1, $noreg, target-flags(x86-gottpoff) &per_thread, $noreg"
    return random.choice(
        (
            Shape(
                [
                    f"$rcx = MOV64rm {offset} :: (load (s64) from got)",
                    f"$rax = {random.choice(('ADD', 'SUB'))}64rr $rax, $rcx, {FLAGS}",
                ]
            ),
            Shape(
                [
                    f"$cl = MOV8rm {at(random.choice(('$r8', '$rdx')))} :: (load (s8))",
                    f"CMP8rr $ah, $cl, {FLAGS}",
                    *_OBSERVE_FLAGS,
                ],
                is_physical=True,
            ),
        )
    )


def sse_use(random: Random) -> Shape:
    offset = random.choice((16, 20))
    words = f"(s128), align {16 if offset == 16 else 4}"
    load = random.choice(
        (
            f"MOVUPSrm {at('$rdx', offset)} :: (load {words})",
            f"MOVUPSrm {at('%stack.3')} :: (load (s128) from %stack.3)",
            f"MOVSDrm {at('$rdx', 16)} :: (load (s64), align 16)",
        )
    )
    use = random.choice(("PADDDrr $xmm0, $xmm2", "VPSUBWrr $xmm0, $xmm2", "PMOVZXBWrr $xmm2"))
    return Shape([f"$xmm2 = {load}", f"$xmm0 = {use}"])


def masked_use(random: Random) -> Shape:
    """The mask leaves out what lies at an address that cannot be read."""
    address = at(random.choice(("$rdx", "$noreg")), 16)
    mask = [
        "$ecx = MOV32ri 0" if address.startswith("$noreg") else "$ecx = MOV32rr $esi",
        "$k1 = KMOVWkr $ecx",
    ]
    use = f"$xmm0 = VPADDDZ128rmk $xmm0, $k1, $xmm1, {address} :: (load (s128))"
    return Shape([*mask, use], is_physical=True)


def any_vector_opcode(random: Random) -> Shape:
    """One that the CPU has, with a load of as much as its register holds, or a broadcast."""
    twins = random.choice(random.choice(_runnable_twins()))
    opcode, length = twins.register_form, max(16, twins.register_class.size_bits // 8)
    name = f"VPBROADCAST{'DQ'[twins.size == 8]}" if twins.is_broadcast else "VMOVUPS"
    bits = 8 * (twins.size if twins.is_broadcast else length)
    lines = [f"{_vector(length, 2)} = {name}{_suffix(length)}rm {at('$rdx', 64)} :: (load (s{bits}))"]
    results, inputs, numbers = [], [], count(3)
    for index, operand in enumerate(opcode.operands):
        if operand.register_class is None:
            limit = Immediates.of(_target()).limit(opcode, index)
            inputs.append(str(random.choice([n for n in range(16) if limit is None or limit.accepts(n)])))
        elif operand.tied_to is not None:
            inputs.append(results[operand.tied_to])
        else:
            number = 2 if index == twins.position else next(numbers)
            register = _register(operand.register_class.name, operand.register_class.size_bits, number)
            (results if index < opcode.num_defs else inputs).append(register)
    inputs += [f"implicit-def ${each.name}" for each in opcode.implicit_defs]
    inputs += [f"implicit ${each.name}" for each in opcode.implicit_uses]
    lines.append(f"{''.join(f'{each} = ' for each in results)}{opcode.name} {', '.join(inputs)}")
    return Shape([*_values_for(inputs), *lines, *_observe(opcode, results)], is_physical=True)


def _values_for(inputs: list[str]) -> list[str]:
    """Shifted, none is a NaN, so that the order of the inputs does not matter."""
    lines = ["$k1 = KMOVQkr $rax"] * ("$k1" in inputs)
    for name in inputs:
        if "mm" in name and not name.endswith("2"):
            suffix = _suffix(_length(name))
            lines.append(f"{name} = VMOVUPS{suffix}rm {at('$rdx', 4 * int(name[-1]))}")
            lines.append(f"{name} = VPSRLD{suffix}ri {name}, 2")
    return lines


def _length(vector: str) -> int:
    return 16 << "xyz".index(vector[1])


def _vector(length: int, number: int) -> str:
    return f"${'xyz'[length // 32]}mm{number}"


def _suffix(length: int) -> str:
    return ("", "Y", "Z")[length // 32]


def _register(class_name: str, bits: int, number: int) -> str:
    if class_name.startswith("gr"):
        return _NAMES[bits][1]
    return "$k1" if class_name.startswith("vk") else _vector(bits // 8, number)


def _observe(opcode: Opcode, results: list[str]) -> list[str]:
    if not results:
        return _OBSERVE_FLAGS
    held = opcode.operands[0].register_class
    if held.name.startswith("fr"):
        # The rest of a scalar's register is undefined.
        return [f"VMOV{'SS' if held.size_bits == 32 else 'SD'}mr {at('$rdx', 512)}, {results[0]}"]
    if "mm" in results[0]:
        return [f"VMOVUPS{_suffix(_length(results[0]))}mr {at('$rdx', 512)}, {results[0]}"]
    return [f"KMOVQmk {at('$rdx', 512)}, $k1"] * (results == ["$k1"])


@cache
def _target() -> Target:
    return target_for(shipped_tables().subtarget(MACHINE.triple, cpu=MACHINE.cpus[-1]))


@cache
def _runnable_twins() -> list[list[Twins]]:
    """By mnemonic, since some have very many forms."""
    target = _target()
    found: dict[str, list[Twins]] = {}
    for opcode in filter(None, map(target.tables.opcode, target.tables.opcode_names)):
        if _stands_alone(opcode) and not Features.of(target).missing(opcode):
            for twins in loading_twins(target.tables, opcode):
                if twins.register_class.name.startswith(("vr", "fr")):
                    found.setdefault(opcode.mnemonic, []).append(twins)
    return list(found.values())


def _stands_alone(opcode: Opcode) -> bool:
    if "MAXC" in opcode.name or "MINC" in opcode.name:
        return False  # These promise that no input is a NaN.
    implicit = {each.name for each in (*opcode.implicit_defs, *opcode.implicit_uses)}
    return encoding.is_vector(opcode) and opcode.num_defs < 2 and implicit <= {"eflags", "mxcsr"}


SHAPES = [
    *[integer_use, update, any_vector_opcode] * 4,
    odd_address,
    sse_use,
    sse_use,
    *[masked_use] * HAS_AVX512,
]
