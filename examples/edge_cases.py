"""Generates a table of tests: a load at each edge of SystemZ's two displacement ranges.

python examples/edge_cases.py > displacements.mir
"""

from mirls import BlockBuilder, BuildError, ModuleBuilder, Register

EDGES = (-524289, -524288, -1, 0, 4095, 4096, 524287, 524288)


def load(block: BlockBuilder, base: Register, offset: int) -> Register:
    """The shortest load that reaches. The builder refuses the others, and they leave no trace."""
    for opcode in ("L", "LY"):
        try:
            return block.value(opcode, base, offset, "$noreg", memory="(load (s32))")
        except BuildError as refusal:
            if refusal.operand != 2:
                raise
    index = block.value("LGFI", offset, result="addr64bit")
    return block.value("L", base, 0, index, memory="(load (s32))")


module = ModuleBuilder("s390x-linux-gnu", cpu="z15")
for edge in EDGES:
    entry = module.function(f"load_{edge}".replace("-", "minus_")).block(live_ins=["$r2d"])
    entry.emit("COPY", load(entry, entry.copy("addr64bit", "$r2d"), edge), results=["$r2l"])
    entry.emit("Return", "implicit $r2l")
print(module.text(), end="")
