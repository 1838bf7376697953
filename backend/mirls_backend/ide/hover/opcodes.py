"""An opcode's hover."""

import re
from collections.abc import Sequence

from mirls_backend.facets.descriptions import Descriptions
from mirls_backend.facets.features import Features
from mirls_backend.facets.immediates import Immediates
from mirls_backend.facets.roles import Roles
from mirls_backend.ide.glossary.opcodes import common_summary
from mirls_backend.ide.markdown import code, code_block, codes, counted, facts, paragraphs, table
from mirls_backend.ide.operand_words import named_signature, operand_names, operand_words
from mirls_backend.model import Target
from mirls_backend.tables import ImmediateRange, Opcode

_PROPERTIES = {
    "is_pseudo": "pseudo",
    "is_meta": "emits no code",
    "may_load": "may load",
    "may_store": "may store",
    "has_side_effects": "has side effects",
    "may_raise_fp_exception": "may raise a floating-point exception",
    "is_call": "call",
    "is_return": "return",
    "is_branch": "branch",
    "is_indirect_branch": "indirect",
    "is_terminator": "terminator",
    "is_barrier": "never falls through",
    "has_delay_slot": "has a delay slot",
    "is_trap": "trap",
    "is_compare": "compare",
    "is_select": "select",
    "is_move_register": "moves a register",
    "is_move_immediate": "moves an immediate",
    "is_commutable": "commutable",
    "is_predicable": "predicable",
    "is_convergent": "convergent",
    "is_rematerializable": "rematerializable",
    "is_as_cheap_as_a_move": "as cheap as a move",
    "is_not_duplicable": "not duplicable",
    "uses_custom_inserter": "expanded by finalize-isel",
    "is_variadic": "variadic",
}
_TWINS = {
    "short-displacement": "Short-displacement twin",
    "long-displacement": "Long-displacement twin",
    "memory": "Memory twin",
}


def summary_of(target: Target, opcode: Opcode) -> str:
    own = Descriptions.of(target).summary(opcode)
    return own or (common_summary(opcode.name) if opcode.is_target_independent else "")


def describe_opcode(target: Target, opcode: Opcode, assembly: Sequence[str] = ()) -> str:
    """`assembly` is that of the instruction at the cursor."""
    tables, descriptions = target.tables, Descriptions.of(target)
    latency = None if opcode.is_target_independent or not target.is_cpu_known else tables.latency(opcode)
    missing = Features.of(target).missing(opcode) if target.is_cpu_known else ()
    twins = [(label, tables.related(opcode, relation)) for relation, label in _TWINS.items()]
    rows = {
        "Assembly": "; ".join(map(code, assembly)),
        "Syntax": "" if assembly else _syntax(target, opcode),
        "Becomes": "" if opcode.is_target_independent else descriptions.expansion(opcode),
        "Implicitly defines": codes(f"${register.name}" for register in opcode.implicit_defs),
        "Implicitly uses": codes(f"${register.name}" for register in opcode.implicit_uses),
        "Properties": ", ".join(words for name, words in _PROPERTIES.items() if getattr(opcode, name)),
        "Size": counted(opcode.size, "byte") if opcode.size else "",
        "Latency": f"{counted(latency, 'cycle')} on {code(tables.cpu or 'generic')}" if latency else "",
        "Needs": codes(Features.of(target).required(opcode))
        + (f"; this CPU lacks {codes(missing)}" if missing else ""),
        **{label: code(twin.name) for label, twin in twins if twin},
        **dict(descriptions.facts(opcode)),
    }
    operands = [operand_row(target, opcode, index) for index in range(len(opcode.operands))]
    return paragraphs(
        code_block(named_signature(target, opcode)),
        summary_of(target, opcode),
        table(("#", "Name", "Role", "Takes", "Constraint"), operands),
        facts(rows.items()),
    )


def operand_row(target: Target, opcode: Opcode, index: int) -> tuple[str, str, str, str, str]:
    """Its number, its name, its role, what it takes, and how it is constrained."""
    operand, roles = opcode.operands[index], Roles.of(target)
    if operand.register_class:
        takes = code(operand.register_class.name) + (
            " or `$noreg`" if roles.may_be_absent(opcode, index) else ""
        )
    elif operand.kind == "generic":
        takes = f"register of type {operand.type_index}"
    elif allowed := Immediates.of(target).range(opcode, index):
        takes = range_words(allowed)
    elif index < opcode.num_defs or operand.kind == "register":
        takes = "register"
    else:
        takes = {"pcrel": "block or symbol", "unknown": "operand"}.get(operand.kind, "immediate")
    constraints = [
        f"tied to operand {operand.tied_to}" if operand.tied_to is not None else "",
        "early-clobber" if operand.is_early_clobber else "",
        "optional definition" if operand.is_optional_def else "",
    ]
    name, purpose = operand_words(target, opcode)[index]
    return str(index), name, purpose, takes, ", ".join(filter(None, constraints))


def range_words(allowed: ImmediateRange) -> str:
    return f"{allowed.min} to {allowed.max}" + (f" in steps of {allowed.step}" if allowed.step > 1 else "")


def _syntax(target: Target, opcode: Opcode) -> str:
    """With `{N}` for operand N, or its name where no other has that."""
    syntax = target.tables.assembly_syntax(opcode) or target.tables.tablegen_syntax(opcode) or opcode.mnemonic
    names = operand_names(target, opcode)
    unique = {str(index): name for index, name in enumerate(names) if name and names.count(name) == 1}
    return code(re.sub(r"(?<=\{)\d+(?=\})", lambda n: unique.get(n[0], n[0]), syntax)) if syntax else ""
