"""The assembly of single lines, and lines with odd operands that no facet may trip over."""

from mirls_backend.facets.assembly import Assembly
from mirls_backend.facets.immediates import Immediates
from mirls_backend.facets.symbols import Symbols
from tests.support import function_of

_FILE = "name: f\nstack:\n  - {{ id: 0, size: 16 }}\nbody: |\n  bb.0:\n{}\n"
_NUMBERS = ("0", "1", "-1", "7", "14", "32", "255", "4096", "-4096", "4294967295", "%stack.0", "&g")


def assembly(line, flags):
    function = function_of(_FILE.format(f"    {line}"), flags)
    return "; ".join(Assembly.of(function.target).lines(next(function.instructions()), Symbols(function, 0)))


def _odd_line(opcode, random):
    def operand(index, described):
        if described.register_class is None:
            return "$noreg" if index < opcode.num_defs else random.choice(_NUMBERS)
        register = f"${random.choice(described.register_class.registers).name}"
        return register if index < opcode.num_defs else random.choice([register] * 5 + ["$noreg", "%stack.0"])

    operands = [operand(*each) for each in enumerate(opcode.operands)]
    operands += [f"implicit-def ${each.name}" for each in opcode.implicit_defs]
    operands += [f"implicit ${each.name}" for each in opcode.implicit_uses]
    results = ", ".join(operands[: opcode.num_defs])
    return f"    {results}{' = ' * bool(results)}{opcode.name} {', '.join(operands[opcode.num_defs :])}"


def printed_odd_lines(flags, llvm, random, names):
    """Asks all that a hover would of a made-up line for each opcode, and counts those that have assembly."""
    target = function_of("bb.0:", flags, llvm).target
    lines = [_odd_line(target.tables.opcode(name), random) for name in names(target.tables)]
    function, immediates = function_of(_FILE.format("\n".join(lines)), flags, llvm), Immediates.of(target)
    printed = 0
    for instruction in function.instructions():
        printed += bool(Assembly.of(target).lines(instruction, Symbols(function, 0)))
        for index in range(len(instruction.opcode.operands)):
            immediates.meaning(function, instruction, index)
            earlier = [*map(instruction.immediate, range(index))]
            assert all(each.label for each in immediates.choices(instruction.opcode, index, earlier))
    return printed
