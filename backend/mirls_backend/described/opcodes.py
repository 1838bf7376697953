"""What a description says of an opcode beyond its tables, for a new target and for an extended one."""

from collections.abc import Callable, Iterator

from mirls_backend.described.operands import DescribedOperand, Kinds
from mirls_backend.model.spelling import one_of
from mirls_backend.tables import Opcode, Subtarget
from mirls_backend.toml.table import Table, unknown
from mirls_grammar.named_tuple import NamedTuple

KEYS = ("like", "summary", "operands", "branch", "opposite", "loads", "stores", "spill")
_NOT_INHERITED = ("like", "summary", "assembly", "opposite")
_BRANCHES = ("jump", "conditional", "indirect")
_LARGEST_ACCESS = 1 << 16


class DescribedOpcode(NamedTuple):
    summary: str = ""
    operands: tuple[DescribedOperand, ...] = ()
    branch: str = ""
    opposite: str = ""
    loads: int = 0
    """In bytes."""
    stores: int = 0
    spill: str = ""
    """The role of the register that it moves whole."""

    def position(self, role: str) -> int | None:
        return next((index for index, operand in enumerate(self.operands) if operand.role == role), None)


def entries_of(file: Table) -> dict[str, Table]:
    """By opcode, with what each inherits through `like`."""
    table, entries = file.table("opcodes"), dict[str, Table]()
    for name in table.data:
        entry = table.table(name)
        if "like" in entry.data:
            model = entry.get("like", str)
            if model not in entries:
                is_later = model in table.data
                cause = (
                    f"`{model}` must be described first" if is_later else unknown("opcode", model, entries)
                )
                raise entry.error("like", cause)
            inherited = {
                key: value for key, value in entries[model].data.items() if key not in _NOT_INHERITED
            }
            entry = entry.holding({**inherited, **entry.data})
        entries[name] = entry
    return entries


def position_in(entry: Table, key: str, role: str, opcode: DescribedOpcode) -> int:
    index = opcode.position(role)
    if index is None:
        raise entry.error(key, unknown("operand", role, [operand.role for operand in opcode.operands]))
    return index


def read_opcode(entry: Table, operands: tuple[DescribedOperand, ...], kinds: Kinds) -> DescribedOpcode:
    loads, stores = (
        entry.number(key, _LARGEST_ACCESS) if key in entry.data else 0 for key in ("loads", "stores")
    )
    summary, branch, opposite, spill = (
        entry.get(key, str, "") for key in ("summary", "branch", "opposite", "spill")
    )
    opcode = DescribedOpcode(summary.strip(), operands, branch, opposite, loads, stores, spill)
    if "branch" in entry.data and branch not in _BRANCHES:
        raise entry.error("branch", f"expected {one_of(_BRANCHES)}")
    if branch in ("jump", "conditional") and opcode.position("destination") is None:
        raise entry.error("operands", "a branch needs an operand with the role `destination`")
    if loads and stores and loads != stores:
        raise entry.error("stores", "an opcode that loads and stores must move as many bytes each way")
    if spill:
        kind = operands[position_in(entry, "spill", spill, opcode)].kind
        if kind and kind not in kinds.classes:
            raise entry.error("spill", f"`{spill}` is not a register")
        if bool(loads) == bool(stores) or opcode.position("base") is None:
            raise entry.error(
                "spill", "this needs either `loads` or `stores`, and an operand with the role `base`"
            )
    return opcode


def pair_opposites(
    opcodes: dict[str, DescribedOpcode], entries: dict[str, Table], shape: Callable[[str], object]
) -> None:
    """One of two opposites names the other. Reversing a branch changes the opcode and keeps the operands."""
    for name, entry in entries.items():
        if "opposite" not in entry.data:
            continue
        other = entry.get("opposite", str)
        if other not in opcodes:
            raise entry.error("opposite", unknown("described opcode", other, opcodes))
        if other == name or {opcodes[name].branch, opcodes[other].branch} != {"conditional"}:
            raise entry.error("opposite", 'opposites are two opcodes with `branch = "conditional"`')
        if shape(name) != shape(other):
            raise entry.error("opposite", f"`{other}` has other operands")
        if opcodes[other].opposite not in ("", name) or opcodes[name].opposite != other:
            raise entry.error("opposite", f"`{name}` or `{other}` has another opposite already")
        opcodes[other] = opcodes[other]._replace(opposite=name)


def read_extended_opcodes(file: Table, tables: Subtarget) -> dict[str, DescribedOpcode]:
    kinds, entries = Kinds(file, tables.register_class_names), entries_of(file)
    opcodes, shapes = {}, {}
    for name, entry in entries.items():
        opcode = tables.opcode(name)
        if opcode is None:
            raise entry.error("", unknown("opcode", name, tables.opcode_names))
        if opcode.is_target_independent:
            raise entry.error("", f"`{name}` is the same on every target")
        entry.allow(*KEYS)
        said = opcodes[name] = read_opcode(entry, kinds.operands(entry, needs_kinds=False), kinds)
        for key, cause in _contradictions(entry, said, opcode, kinds):
            raise entry.error(key, f"in the tables, {cause}")
        shapes[name] = said.position("destination"), [operand.register_class for operand in opcode.operands]
    pair_opposites(opcodes, entries, shapes.get)
    return opcodes


def _contradictions(
    entry: Table, said: DescribedOpcode, opcode: Opcode, kinds: Kinds
) -> Iterator[tuple[str, str]]:
    results = sum(operand.is_result for operand in said.operands)
    if "operands" in entry.data and (results, len(said.operands)) != (opcode.num_defs, len(opcode.operands)):
        inputs = len(opcode.operands) - opcode.num_defs
        yield "operands", f"`{opcode.name}` has {opcode.num_defs} operands before `=` and {inputs} after"
    for stated, operand in zip(said.operands, opcode.operands, strict=False):
        own = operand.register_class.name if operand.register_class else ""
        if stated.kind and own != (stated.kind if stated.kind in kinds.classes else ""):
            yield "operands", f"`{stated.role}` is {f'of class `{own}`' if own else 'not a register'}"
        if stated.role == said.spill and not own:
            yield "spill", f"`{stated.role}` is not a register"
    if said.branch and not (opcode.is_branch and opcode.is_barrier == (said.branch != "conditional")):
        actual = "never falls through" if opcode.is_barrier else "can fall through"
        yield "branch", f"`{opcode.name}` {actual if opcode.is_branch else 'is not a branch'}"
    if said.loads and not opcode.may_load:
        yield "loads", f"`{opcode.name}` does not load"
    if said.stores and not opcode.may_store:
        yield "stores", f"`{opcode.name}` does not store"
