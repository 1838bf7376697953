"""Makes up an instruction for each AMDGPU opcode that a GPU can encode, and compares its assembly with llc's."""

import argparse
import random
import re
import sys
from collections import Counter

from mirls_backend.engine.plugins import target_for
from mirls_backend.facets.assembly import Assembly
from mirls_backend.facets.immediates import Immediates
from mirls_backend.facets.symbols import Symbols
from mirls_backend.tables import shipped_tables
from mirls_backend.targets.amdgpu.encodings import real_opcode
from mirls_backend.targets.amdgpu.forms import is_for_the_assembler
from mirls_backend.targets.amdgpu.isa import IMAGE, Isa
from tests.campaigns.pass_logs import run
from tests.support import function_of

GPUS = ("tahiti", "fiji", "gfx900", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1200")
_MARKER, _PRINTED_MARKER = "S_NOP 777", "s_nop 0x309"
_NUMBERS = (0, 0, 1, 4, -7, 65, 4660)


def opcodes(target, generator):
    """Less branches, which need blocks, and what llc cannot lower. Of the many image opcodes, a tenth."""
    isa = Isa.of(target)
    for opcode in map(target.tables.opcode, target.tables.opcode_names):
        if opcode.is_target_independent or opcode.is_branch or is_for_the_assembler(isa, opcode):
            continue
        is_refused = "MOVREL" in opcode.name and opcode.name.endswith(("dpp", "sdwa"))
        is_drawn = not opcode.ts_flags & IMAGE or generator.random() < 0.1
        is_expanded_earlier = opcode.name == "S_GETPC_B64_pseudo"
        if real_opcode(isa, opcode) and is_drawn and not (is_refused or is_expanded_earlier):
            yield opcode


def made_up(target, opcode, generator):
    immediates, texts = Immediates.of(target), []
    for index, info in enumerate(opcode.operands):
        is_register = index < opcode.num_defs or info.kind == "register" or generator.random() < 0.6
        if info.tied_to is not None:
            texts.append(texts[info.tied_to])
        elif info.register_class and is_register:
            texts.append(f"${generator.choice(info.register_class.registers[:32]).name}")
        else:
            limit = immediates.limits(opcode).get(index)
            values = [choice.value for choice in immediates.choices(opcode, index, [])]
            if info.register_class or not values:
                values += [number for number in _NUMBERS if limit is None or limit.accepts(number)]
            texts.append(str(generator.choice(values or [0])))
    results, sources = texts[: opcode.num_defs], texts[opcode.num_defs :]
    sources += [f"implicit-def ${register.name}" for register in opcode.implicit_defs]
    sources += [f"implicit ${register.name}" for register in opcode.implicit_uses]
    memory = " :: (load store (s32))" if opcode.ts_flags & IMAGE else ""
    return f"{', '.join(results)}{' = ' * bool(results)}{opcode.name} {', '.join(sources)}{memory}"


def body(lines):
    return "body: |\n  bb.0:\n" + "".join(f"    {line}\n" for line in lines)


def printed(llc, flags, lines):
    """llc does not verify a function whose selection failed, and goes on printing past an illegal line."""
    marked = [each for line in lines for each in (_MARKER, line)]
    text = f"---\nname: f\nfailedISel: true\n{body([*marked, _MARKER])}...\n"
    done = run([llc, *flags.split(), "-x=mir", "-start-after=stack-frame-layout", "-o", "-"], text)
    parts = done.stdout.split(_PRINTED_MARKER)[1:-1]
    if len(parts) != len(lines):
        sys.exit(f"{llc} stopped: {done.stderr[-500:]}")
    return [" ".join(re.sub(";.*", "", part).split()) for part in parts]


def measure(arguments, gpu):
    generator, flags = random.Random(arguments.seed), f"-mtriple=amdgcn -mcpu={gpu}"
    target = target_for(shipped_tables(arguments.llvm_version).subtarget("amdgcn", cpu=gpu))
    lines = [made_up(target, opcode, generator) for opcode in opcodes(target, generator)]
    function, counts = function_of(body(lines), flags, arguments.llvm_version), Counter()
    assembly, symbols = Assembly.of(function.target), Symbols(function, 0)
    expectations = printed(arguments.llc, flags, lines)
    for line, instruction, expected in zip(lines, function.instructions(), expectations, strict=True):
        shown = " ".join(assembly.lines(instruction, symbols))
        outcome = "equal" if shown == expected else "wrong" if shown else "absent"
        counts[outcome] += 1
        if outcome == "wrong" and counts[outcome] <= arguments.show:
            print(f"{line}\n    llc:   {expected}\n    mirls: {shown}")
    print(f"{gpu}: {counts['equal']} are equal, {counts['absent']} absent and {counts['wrong']} wrong")
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.campaigns.assembly.amdgpu", description=__doc__)
    parser.add_argument("gpus", nargs="*", default=GPUS)
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--llvm-version", type=int, default=22)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", type=int, default=10, help="wrong instructions to print for each GPU")
    arguments = parser.parse_args()
    counts = sum((measure(arguments, gpu) for gpu in arguments.gpus), Counter())
    return int(counts["wrong"] > 0 or not counts["equal"])


if __name__ == "__main__":
    sys.exit(main())
