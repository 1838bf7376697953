"""Put wrong immediates into compiler output, and count how many mirls reports. Needs clang and LLVM's tools.

Only LLVM decides that a value is wrong: llc refuses it or crashes, llvm-mc refuses llc's assembly or makes
other instructions of it than llc did, or the object file is the same as for the value that was there.
"""

import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import count, cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from mirls_backend.engine import Engine, Options
from tests.campaigns.differential.dumps import MACHINES, Machine, compile_ir

_R600 = Machine("R600", "r600", "redwood")
_MACHINES = [machine for machine in (*MACHINES, _R600) if machine.name not in ("NVPTX", "XCore")]
"""llc writes no object code for those two."""
_PER_DUMP = 10
_MOST_FRUITLESS_DUMPS = 30
_INSTRUCTION = re.compile(r" {4,}(?:[^=]* = )?(?:[a-z-]+ )*([a-z]?\d?[A-Z]\w*) (.*?)(?: :: .*| \{)?")
_NUMBER = re.compile(r"(?:^|(?<=, ))-?\d+(?=,| /\*|$)")
_NOT_CODE = ("CFI_INSTRUCTION", "DBG_", "INLINEASM", "BUNDLE")
_QUICK_CRASHES = {"LLVM_DISABLE_SYMBOLIZATION": "1", "LLVM_DISABLE_CRASH_REPORT": "1"}


class Place(NamedTuple):
    opcode: str
    ordinal: int
    """Among the numbers of its line."""
    line: int
    start: int
    end: int
    value: int


class Mistake(NamedTuple):
    machine: Machine
    place: Place
    text: str
    evidence: str


def _stage(machine: Machine) -> str:
    """Late enough that an immediate reaches the encoder as it is. R600's last passes fail llc's verifier."""
    return "postrapseudos" if machine is _R600 else "livedebugvalues"


def _run(command: list[str], given: bytes = b"") -> bytes | None:
    """None if the tool fails, crashes or hangs."""
    try:
        done = subprocess.run(
            command, input=given, capture_output=True, timeout=30, env=os.environ | _QUICK_CRASHES
        )
    except subprocess.TimeoutExpired:
        return None
    return None if done.returncode else done.stdout


class Judge:
    """What LLVM makes of changes to one dump."""

    def __init__(self, llvm: int, machine: Machine, text: str) -> None:
        self.llvm, self.machine, self.lines = llvm, machine, text.split("\n")
        self.code = self._emit(text, "obj")
        self.can_assemble = self.code is not None and not self._assembly_evidence(text, self.code)

    def changed(self, place: Place, value: int) -> str:
        line = self.lines[place.line]
        line = f"{line[: place.start]}{value}{line[place.end :]}"
        return "\n".join([*self.lines[: place.line], line, *self.lines[place.line + 1 :]])

    def evidence(self, place: Place, value: int) -> str:
        """Why the value is wrong; empty if nothing shows that it is."""
        text = self.changed(place, value)
        code = self._emit(text, "obj")
        if code is None:
            return "llc refuses it or crashes"
        if code != self.code:
            return self._assembly_evidence(text, code) if self.can_assemble else ""
        # -1 and 255 are two right ways to write one byte, and an operand that is never encoded has no range.
        is_respelt = min(value, place.value) < 0 <= max(value, place.value)
        others = (self._emit(self.changed(place, place.value ^ bit), "obj") for bit in (1, 16))
        is_cut = not is_respelt and any(other != self.code for other in others)
        return f"the object code is that for {place.value}" if is_cut else ""

    def _emit(self, text: str, kind: str) -> bytes | None:
        """llc verifies the MIR as it reads it."""
        options = [f"-start-after={_stage(self.machine)}", f"-filetype={kind}", "-o=-"]
        return _run([f"llc-{self.llvm}", "-x=mir", *self.machine.flags, *options], text.encode())

    def _assembly_evidence(self, text: str, code: bytes) -> str:
        assembly = self._emit(text, "asm")
        if assembly is None:
            return "llc cannot print it"
        flags = [flag.replace("-mtriple", "-triple") for flag in self.machine.flags]
        assembled = _run([f"llvm-mc-{self.llvm}", *flags, "-filetype=obj", "-o=-"], assembly)
        if assembled is None:
            return "llvm-mc refuses llc's assembly"
        is_same = assembled == code or self._disassembly(assembled) == self._disassembly(code)
        return "" if is_same else "the object code is not what the assembly says"

    def _disassembly(self, code: bytes) -> bytes:
        with TemporaryDirectory() as folder:
            path = Path(folder, "code.o")
            path.write_bytes(code)
            options = ["-d", "--no-show-raw-insn", "--no-leading-addr"]
            listing = _run([f"llvm-objdump-{self.llvm}", *options, str(path)]) or b""
        # X86's way to write "no index" has a scale too, which changes nothing.
        return re.sub(rb",%[er]iz(,\d)?", b"", listing.replace(bytes(path), b""))


def _r600_ir(clang: str, random: Random) -> str:
    """R600 has only kernels, which C cannot express."""
    lines = [
        f"out[{random.randrange(64)}] = (in[{random.randrange(64)}] {random.choice('+-*&|^')} a)"
        f" {random.choice(['<<', '>>', '+', '&', '<'])} {random.randint(1, 31)};"
        for _ in range(random.randint(2, 5))
    ]
    kind = random.choice(["int", "unsigned", "short"])
    source = f"kernel void f(global int *out, global {kind} *in, int a) {{ {' '.join(lines)} }}"
    options = ["--target=r600", f"-mcpu={_R600.cpu}", "-nogpulib", "-O2", "-S", "-emit-llvm"]
    return (_run([clang, *options, "-xcl", "-o-", "-"], source.encode()) or b"").decode()


def _dump(clang: str, llvm: int, machine: Machine, random: Random) -> str:
    ir = _r600_ir(clang, random) if machine is _R600 else compile_ir(clang, machine, random)
    text = _run([f"llc-{llvm}", *machine.flags, f"-stop-after={_stage(machine)}", "-o=-"], ir.encode()) or b""
    return f"# RUN: llc {' '.join(machine.flags)} -run-pass=none -o - %s\n{text.decode()}"


def _places(lines: list[str], random: Random) -> list[Place]:
    """One for each operand of each opcode, so that the commonest instructions do not crowd out the rest."""
    places, is_body = [], False
    for number, line in enumerate(lines):
        is_body = line.startswith("body:") or (is_body and line != "...")
        if is_body and (found := _INSTRUCTION.fullmatch(line)) and not found[1].startswith(_NOT_CODE):
            for ordinal, literal in enumerate(_NUMBER.finditer(found[2])):
                start, end = (found.start(2) + offset for offset in literal.span())
                places.append(Place(found[1], ordinal, number, start, end, int(literal[0])))
    random.shuffle(places)
    return list({(place.opcode, place.ordinal): place for place in places}.values())


def _candidates(value: int, random: Random) -> list[int]:
    """Ever further from `value`, so that the first wrong one tends to be near the edge of the range."""
    found = [value + random.choice([1, 2, -1])] * (random.random() < 0.3)
    for low, high in (3, 8), (8, 16), (16, 24), (31, 33):
        power = 1 << random.randint(low, high)
        further = value + power if value >= 0 else value - power
        found.append(random.choice([further, further, further, power, -power - 1]))
    return [other for other in found if other != value]


def mistakes(seed: int, target: str, llvm: int, clang: str) -> Iterator[Mistake]:
    machines, fruitless = cycle(machine for machine in _MACHINES if machine.name == target), 0
    for number in count():
        machine, random = next(machines), Random(f"{seed}/{number}")
        judge = Judge(llvm, machine, _dump(clang, llvm, machine, random))
        fruitless += 1
        for place in _places(judge.lines, random)[:_PER_DUMP] if judge.code else ():
            for value in _candidates(place.value, random):
                if evidence := judge.evidence(place, value):
                    fruitless = 0
                    yield Mistake(machine, place, judge.changed(place, value), evidence)
                    break
        if fruitless > _MOST_FRUITLESS_DUMPS:
            raise RuntimeError(f"llc-{llvm} gives no object code for {machine.triple} from its own MIR")


def _is_reported(engine: Engine, mistake: Mistake) -> bool:
    analysis = engine.analyze(mistake.text)
    return any(
        found.rule.severity != "hint"
        and found.rule.name != "internal-error"
        and analysis.position(found.span.start)[0] == mistake.place.line
        for found in analysis.diagnostics
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.campaigns.immediates", description=__doc__)
    parser.add_argument("--target", required=True, choices=sorted({machine.name for machine in _MACHINES}))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=100, help="how many wrong immediates")
    parser.add_argument("--llvm-version", type=int, default=22)
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--keep", type=Path, help="write the files with a missed mistake into this folder")
    args = parser.parse_args()

    engine = Engine(Options(llvm_version=args.llvm_version))
    tally: Counter[bool] = Counter()
    found = mistakes(args.seed, args.target, args.llvm_version, args.clang)
    for number, mistake in enumerate(islice(found, args.count)):
        tally[is_reported := _is_reported(engine, mistake)] += 1
        if not is_reported:
            line = mistake.text.split("\n")[mistake.place.line].partition(" :: ")[0].strip()
            print(f"{number}.mir: {line}\n    was {mistake.place.value}; {mistake.evidence}", flush=True)
            if args.keep:
                args.keep.mkdir(parents=True, exist_ok=True)
                (args.keep / f"{number}.mir").write_text(mistake.text, encoding="utf-8")
    print(f"{args.target}: mirls reports {tally[True]} of {tally.total()} wrong immediates")
    return int(tally[True] < 0.9 * tally.total())


if __name__ == "__main__":
    sys.exit(main())
