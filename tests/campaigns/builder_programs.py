"""Calls the builder at random, rightly and wrongly, and has llc verify whatever it lets through."""

import argparse
import inspect
import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from random import Random

from mirls import BlockBuilder, BuildError, FunctionBuilder, ModuleBuilder, Register

_TYPES = ("s1", "s8", "s16", "s32", "s64", "s128", "p0", "<2 x s32>", "<4 x s32>", "<2 x s64>", "<2 x p0>")
_CLASSES = ("gr32bit", "gr64bit", "addr64bit", "fp64bit")
_OPCODES = ("LGHI", "LHI", "AGHI", "AGR", "AR", "LGFR", "LG", "STG", "SLLG", "LDGR", "CGR", "G_ADD", "G_SHL")
_NUMBERS = (-1, 0, 0, 1, 1, 3, 8, 16, 32, 255, 70000)
_HELPERS = {
    name: inspect.signature(helper).parameters
    for name, helper in inspect.getmembers(BlockBuilder, inspect.isfunction)
    if not name.startswith(("_", "add_")) and name not in ("emit", "value")
}
_CALLS_FOR_A_BLOCK = 40


class _Program:
    def __init__(self, module: ModuleBuilder, function: FunctionBuilder, random: Random) -> None:
        self.random = random
        self.blocks = [function.block() for _ in range(random.randint(1, 3))]
        self.values = [self.blocks[0].undef(type) for type in _TYPES]
        self.values += [self.blocks[0].value("IMPLICIT_DEF", result=name) for name in _CLASSES]
        self.named: dict[str, Callable[[], object]] = {
            "result": lambda: random.choice(_TYPES),
            "results": lambda: random.choice(_TYPES),
            "loaded": lambda: random.choice(_TYPES),
            "slot": lambda: function.stack_slot(8, 8),
            "symbol": lambda: module.declare("g"),
            "block": lambda: random.choice(self.blocks),
            "predicate": lambda: random.choice(("eq", "ult", "oeq")),
        }

    def call(self, block: BlockBuilder) -> None:
        random = self.random
        if random.random() < 0.3:
            kinds = (self._value, self._value, self._number, lambda: "$noreg")
            inputs = [random.choice(kinds)() for _ in range(random.randint(1, 3))]
            results = random.choice([None, None, [random.choice(_TYPES + _CLASSES)]])
            made = block.emit(random.choice(_OPCODES), *inputs, results=results)
        else:
            name = random.choice([*_HELPERS])
            wanted = [p for p in _HELPERS[name].values() if p.name != "self" and p.default is p.empty]
            made = getattr(block, name)(*map(self._argument, wanted))
        self.values += [made] if isinstance(made, Register) else made or []

    def _value(self) -> Register:
        return self.random.choice(self.values)

    def _number(self) -> int:
        return self.random.choice(_NUMBERS)

    def _argument(self, parameter: inspect.Parameter) -> object:
        kind, length = str(parameter.annotation), self.random.choice((1, 2, 2, 4))
        if parameter.name in self.named:
            return self.named[parameter.name]()
        if "Sequence" in kind:
            return [self._value()] * length if "Register" in kind else [self._number() for _ in range(length)]
        return self._value() if "Register" in kind else self._number()


def random_module(seeds: Iterable[int]) -> tuple[ModuleBuilder, int, int]:
    """A function for each seed, and how many calls were accepted and refused."""
    module = ModuleBuilder("s390x-linux-gnu", cpu="z15")
    made = refused = 0
    for seed in seeds:
        program = _Program(module, module.function(f"f{seed}"), Random(seed))
        for block in program.blocks:
            for _ in range(_CALLS_FOR_A_BLOCK):
                try:
                    program.call(block)
                    made += 1
                except BuildError:
                    refused += 1
        program.blocks[-1].emit("Return")
    return module, made, refused


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.campaigns.builder_programs", description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--count", type=int, default=1000)
    args = parser.parse_args()
    seeds = range(args.seed, args.seed + args.count)
    llc = ["llc-22", "-mtriple=s390x", "-mcpu=z15", "-x=mir", "-run-pass=none", "-verify-machineinstrs"]
    made = refused = 0
    for start in range(0, args.count, 25):
        module, *counts = random_module(seeds[start : start + 25])
        made, refused = made + counts[0], refused + counts[1]
        subprocess.run([*llc, "-o", os.devnull], input=module.text().encode(), check=True)
    print(f"llc verifies all {args.count} programs: {made} calls accepted, {refused} refused")
    return 0


if __name__ == "__main__":
    sys.exit(main())
