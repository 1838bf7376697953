"""Runs selected CellSPU code. It reads the MIR as text, and shares nothing with mirls or the description."""

import random
import re

QUAD = (1 << 128) - 1
STORE_SIZE = 1 << 12
FIRST_ARGUMENT, ARGUMENT_REGISTERS = 3, 72


def signed(number, bits):
    return (number + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def lanes(quad, bits):
    return [quad >> shift & (1 << bits) - 1 for shift in range(128 - bits, -1, -bits)]


def joined(parts, bits):
    quad = 0
    for part in parts:
        quad = quad << bits | part % (1 << bits)
    return quad


def word(quad):
    return quad >> 96


def each(bits, operation):
    return lambda *quads: joined(map(operation, *(lanes(quad, bits) for quad in quads)), bits)


def splat(bits, number):
    return joined([number] * (128 // bits), bits)


def rotated(quad, count):
    return (quad << count % 16 * 8 | quad >> 128 - count % 16 * 8) & QUAD


def shuffle(a, b, pattern):
    source = lanes(a, 8) + lanes(b, 8)
    special = {4: 0, 5: 0, 6: 0xFF, 7: 0x80}
    return joined((special.get(pick >> 5, source[pick & 31]) for pick in lanes(pattern, 8)), 8)


def insertion(size):
    def pattern(offset, address):
        picks, start = list(range(16, 32)), (word(address) + offset) & 15 & -size
        picks[start : start + size] = range(max(4 - size, 0), max(4, size))
        return joined(picks, 8)

    return pattern


OPERATIONS = {
    "COPY": lambda a: a,
    "IL": lambda n: splat(32, n),
    "ILA": lambda n: splat(32, n),
    "ILH": lambda n: splat(16, n),
    "ILHU": lambda n: splat(32, n << 16),
    "IOHL": lambda a, n: a | splat(32, n & 0xFFFF),
    "FSMBI": lambda n: joined((-(n >> bit & 1) for bit in reversed(range(16))), 8),
    "FSM": lambda a: joined((-(word(a) >> bit & 1) for bit in reversed(range(4))), 32),
    "A": each(32, lambda a, b: a + b),
    "AH": each(16, lambda a, b: a + b),
    "SF": each(32, lambda a, b: b - a),
    "SFH": each(16, lambda a, b: b - a),
    "CG": each(32, lambda a, b: a + b >> 32),
    "BG": each(32, lambda a, b: b >= a),
    "ADDX": each(32, lambda a, b, t: a + b + (t & 1)),
    "SFX": each(32, lambda a, b, t: b + ~a + (t & 1)),
    "MPYU": each(32, lambda a, b: (a & 0xFFFF) * (b & 0xFFFF)),
    "MPYH": each(32, lambda a, b: (a >> 16) * (b & 0xFFFF) << 16),
    "CLZ": each(32, lambda a: 32 - a.bit_length()),
    "CNTB": each(8, int.bit_count),
    "SUMB": each(32, lambda a, b: sum(b.to_bytes(4)) << 16 | sum(a.to_bytes(4))),
    "XSBH": each(16, lambda a: signed(a, 8)),
    "XSHW": each(32, lambda a: signed(a, 16)),
    "XSWD": each(64, lambda a: signed(a, 32)),
    "AND": lambda a, b: a & b,
    "OR": lambda a, b: a | b,
    "XOR": lambda a, b: a ^ b,
    "NOR": lambda a, b: QUAD ^ (a | b),
    "SELB": lambda a, b, mask: a & ~mask | b & mask,
    "CEQ": each(32, lambda a, b: -(a == b)),
    "CGT": each(32, lambda a, b: -(signed(a, 32) > signed(b, 32))),
    "CLGT": each(32, lambda a, b: -(a > b)),
    "SHL": each(32, lambda a, n: a << (n & 63)),
    "ROTM": each(32, lambda a, n: a >> (-n & 63)),
    "ROTMA": each(32, lambda a, n: signed(a, 32) >> (-n & 63)),
    "SHLQBI": lambda a, n: a << (word(n) & 7) & QUAD,
    "SHLQBY": lambda a, n: a << 8 * (word(n) & 31) & QUAD,
    "SHLQBYBI": lambda a, n: a << 8 * (word(n) >> 3 & 31) & QUAD,
    "ROTQMBI": lambda a, n: a >> (-word(n) & 7),
    "ROTQMBY": lambda a, n: a >> 8 * (-word(n) & 31),
    "ROTQMBYBI": lambda a, n: a >> 8 * (-(word(n) >> 3) & 31),
    "ROTQBY": lambda a, n: rotated(a, word(n)),
    "SHUFB": shuffle,
    "CBD": insertion(1),
    "CHD": insertion(2),
    "CWD": insertion(4),
    "CDD": insertion(8),
}


def _with_immediate(operation, lane_bits, field_bits):
    """The value is cut to its field, as an encoder would."""
    return lambda a, n: operation(a, splat(lane_bits, signed(n, field_bits)))


for _names, _lane, _field in [
    ("A SF AND OR XOR CEQ CGT CLGT", 32, 10),
    ("AH", 16, 10),
    ("SHL ROTM ROTMA SHLQBY ROTQMBY ROTQBY", 32, 7),
]:
    OPERATIONS |= {f"{name}I": _with_immediate(OPERATIONS[name], _lane, _field) for name in _names.split()}
OPERATIONS["ANDHI"] = _with_immediate(OPERATIONS["AND"], 16, 10)


def _quotient(a, b):
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


def _library(bits):
    def routine(operation, is_signed=False):
        def run(a, b):
            a, b = (signed(n, bits) if is_signed else n for n in (a >> 128 - bits, b >> 128 - bits))
            return operation(a, b) % (1 << bits) << 128 - bits

        return run

    mode = "si3" if bits == 32 else "di3"
    return {
        f"&__mul{mode}": routine(int.__mul__),
        f"&__udiv{mode}": routine(int.__floordiv__),
        f"&__umod{mode}": routine(int.__mod__),
        f"&__div{mode}": routine(_quotient, True),
        f"&__mod{mode}": routine(lambda a, b: a - _quotient(a, b) * b, True),
    }


LIBRARY = _library(32) | _library(64)


class Function:
    def __init__(self, document):
        def field(entry, name):
            return int(re.search(rf"\b{name}: (-?\d+)", entry + " offset: 0 size: 0")[1])

        header, _, body = document.partition("\nbody:")
        self.slots = {}
        for kind, key in (("stack", "stack"), ("fixed-stack", "fixedStack")):
            section = re.search(rf"^{key}:\n((?:  .*\n)*)", header + "\n", re.MULTILINE)
            for entry in re.findall(r"\{.*?\}", section[1] if section else ""):
                self.slots[f"%{kind}.{field(entry, 'id')}"] = {n: field(entry, n) for n in ("offset", "size")}
        self.blocks = []
        for line in map(str.strip, body.splitlines()[1:]):
            if line.startswith("bb."):
                self.blocks.append([])
            elif line and not line.startswith(("liveins:", "successors:", "...")):
                result, _, rest = line.partition(" :: ")[0].rpartition(" = ")
                opcode, _, operands = rest.partition(" ")
                explicit = [each for each in operands.split(", ") if each and not each.startswith("implicit")]
                self.blocks[-1].append((result.partition(":")[0], opcode, explicit))


class Machine:
    """What the code has no right to rely on is random: the local store, and each register after a call."""

    def __init__(self, mir, seed=0):
        documents = re.findall(r"^name: *(\S+)$(.*?)^\.\.\.$", mir, re.MULTILINE | re.DOTALL)
        self.functions = {f"@{name}": Function(document) for name, document in documents}
        names = [*re.findall(r"^ *(@\w+) = ", mir, re.MULTILINE), *self.functions]
        self.symbols = {name: 512 + 64 * number for number, name in enumerate(names)}
        self.random = random.Random(seed)
        self.store = bytearray(self.random.randbytes(STORE_SIZE))
        self.registers = {}
        self.executed = set()

    def call(self, name, *arguments):
        """Each argument, and the result, is a whole register."""
        top = STORE_SIZE - 512
        self.registers = {"$r1": splat(32, top)}
        for number, argument in enumerate(arguments):
            if number < ARGUMENT_REGISTERS:
                self.registers[f"$r{FIRST_ARGUMENT + number}"] = argument
            else:
                self._write(top + 32 + 16 * (number - ARGUMENT_REGISTERS), argument)
        self._run(self.functions[f"@{name}"])
        return self.registers.get("$r3")

    def _write(self, address, quad):
        address &= STORE_SIZE - 16
        self.store[address : address + 16] = quad.to_bytes(16)

    def _run(self, function):
        entry = top = word(self.registers["$r1"])
        values = {}
        for name, slot in function.slots.items():
            top -= 0 if "fixed" in name else slot["size"] + -slot["size"] % 16
            values[name] = splat(32, entry + slot["offset"] if "fixed" in name else top)
        outgoing = [
            int(ops[0]) for block in function.blocks for _, op, ops in block if op == "ADJCALLSTACKDOWN"
        ]
        self.registers["$r1"] = splat(32, top - 32 - max(outgoing, default=0))
        previous, current = None, 0
        while current is not None:
            previous, current = current, self._block(function.blocks[current], values, previous, current)
        self.registers["$r1"] = splat(32, entry)

    def _value(self, operand, values):
        if operand[0] in "%$":
            return (self.registers if operand[0] == "$" else values)[operand]
        return self.symbols[operand] if operand[0] == "@" else int(operand)

    def _block(self, block, values, previous, number):
        """Gives the next block's number, or None on return."""
        values |= {to: values[ops[ops.index(f"%bb.{previous}") - 1]] for to, op, ops in block if op == "PHI"}
        for result, opcode, operands in block:
            self.executed.add(opcode)
            if opcode == "RET":
                return None
            if opcode in ("BR", "BRZ", "BRNZ"):
                if opcode == "BR" or (word(self._value(operands[0], values)) == 0) == (opcode == "BRZ"):
                    return int(operands[-1].removeprefix("%bb."))
            elif opcode in ("BRSL", "BISL"):
                self._call(operands[0], values)
            elif opcode != "PHI" and not opcode.startswith("ADJCALLSTACK"):
                outcome = self._compute(opcode, [self._value(operand, values) for operand in operands])
                (self.registers if result.startswith("$") else values)[result] = outcome
        return number + 1

    def _compute(self, opcode, inputs):
        if opcode in ("LQD", "STQD"):
            address = (signed(inputs[-2] >> 4, 10) << 4) + word(inputs[-1]) & STORE_SIZE - 16
            return (
                self._write(address, inputs[0])
                if opcode == "STQD"
                else int.from_bytes(self.store[address:][:16])
            )
        return self.random.getrandbits(128) if opcode == "IMPLICIT_DEF" else OPERATIONS[opcode](*inputs)

    def _call(self, callee, values):
        if callee.startswith("%"):
            callee = next(name for name, address in self.symbols.items() if address == word(values[callee]))
        if callee in LIBRARY:
            self.registers["$r3"] = LIBRARY[callee](self.registers["$r3"], self.registers["$r4"])
        elif callee.startswith("&mem"):
            to, what, size = (word(self.registers[f"$r{number}"]) for number in (3, 4, 5))
            self.store[to : to + size] = (
                bytes([what & 255] * size) if callee == "&memset" else self.store[what:][:size]
            )
        else:
            self._run(self.functions[callee])
        self.registers = {name: self.registers.get(name) for name in ("$r1", "$r3")}
