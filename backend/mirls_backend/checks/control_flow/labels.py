"""What a block's label claims of the IR."""

from collections.abc import Iterator

from mirls_backend.checks.kinds import Phase, function_check
from mirls_backend.model import BlockAddress, Function
from mirls_backend.model.findings import Report
from mirls_backend.model.rule import Rule
from mirls_grammar.ir.words import BLOCK_ADDRESS, symbol_of, unquote

ADDRESS_TAKEN = Rule(
    "address-taken",
    "error",
    "A label has `ir-block-address-taken`, but no `blockaddress` names that IR block.",
    "For a block whose address only machine code takes, write `machine-block-address-taken`.",
    """
    --- |
      define void @f() {
      entry:
        ret void
      }
    ...
    ---
    name: f
    body: |
      bb.0 (ir-block-address-taken %ir-block.entry):
        Return
    ...
    """,
)


def _constants(function: Function) -> Iterator[str]:
    """Whatever of the function may spell a `blockaddress`."""
    for instruction in function.instructions():
        yield from (str(operand) for operand in instruction.operands if isinstance(operand, BlockAddress))
        yield from (access.pointee or "" for access in instruction.memory_operands)
    yield from (value.partition(";")[0] for value in function.header.constants.values())


@function_check(Phase.FLOW, lambda has: has.ir)
def check_address_taken(function: Function, report: Report) -> None:
    if function.ir is None or function.module is None:
        return
    claims = [b for b in function.blocks if "ir-block-address-taken" in b.attributes]
    if not claims or function.broken.instructions:
        return
    ir, in_mir = function.ir, BLOCK_ADDRESS.findall("\n".join(_constants(function)))
    # MIR and IR may number the same block differently.
    in_ir = function.module.block_addresses
    taken = {symbol_of(f"%{name}") for owner, name in in_ir if unquote(owner) == function.name}
    named = (ir.local(name) for owner, name in in_mir if unquote(owner) == function.name)
    taken.update(item.symbol for item in named if item)
    for block in claims:
        written = block.attributes["ir-block-address-taken"]
        item = ir.local(written.removeprefix("%ir-block."))
        if (
            item
            and item.opcode == "label"
            and item.symbol not in taken
            and block not in function.broken.labels
        ):
            message = f"no `blockaddress` takes the address of `{written}`"
            help = "remove `ir-block-address-taken`, or use `machine-block-address-taken`"
            report.add(ADDRESS_TAKEN, block, message, help=help)
