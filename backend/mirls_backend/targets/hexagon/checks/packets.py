"""Packets with more words than the hardware fetches."""

from mirls_backend.checks.kinds import instruction_check, named
from mirls_backend.facets.layouts import by_name, immediate_positions
from mirls_backend.model import Function, Instruction
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.place import at_opcode
from mirls_backend.model.rule import Rule
from mirls_backend.targets.hexagon.extenders import extended_number
from mirls_grammar.lazy_pattern import lazy_pattern

PACKET_SIZE = Rule(
    "hexagon-packet-size",
    "warning",
    "A packet needs more than four words.",
    """
    Each instruction takes a word, and so does the extender of each constant that is too large for its field.
    llc's verifier does not count them, and no assembler takes the packet. One is not reported if two of its
    instructions might share a word, as a duplex or a compound.
    """,
    """
    liveins: $r8
    BUNDLE implicit-def $r9, implicit-def $r10, implicit-def $r11, implicit-def $r12, implicit $r8 {
      $r9 = A2_addi $r8, 1
      $r10 = A2_addi $r8, 2
      $r11 = A2_addi $r8, 3
      $r12 = A2_addi $r8, 100000
    }
    """,
    flags="-mtriple=hexagon",
)

_WORDS = 4
_ANY = range(-(2**31), 2**32)
# What may be half of a duplex, with bounds on its first immediate. Too much here only costs a finding.
_HALVES = (
    (r"L2_loadri_io|S2_storeri_io", range(128)),
    (r"L2_loadru?[bh]_io|S2_storer[bh]_io|S4_storeirb_io", range(16)),
    (r"S4_storeiri_io", range(64)),
    (r"L2_loadrd_io|S2_storerd_io|S2_allocframe", range(-256, 256)),
    (r"A2_andir", (1, 255)),
    (r"C2_cmpeqi|A[24]_combine(ii|ir|ri)|A2_tfrpi|C2_cmove(new)?i[tf]", range(4)),
    (
        r"A2_(addi?|tfr|tfrsi|[sz]xt[bh])|L2_deallocframe|L4_return\w*|J2_jumpr\w*|PS_jmpret\w*|EH_RETURN_JMPR",
        _ANY,
    ),
)
_HALF_REGISTER = lazy_pattern(r"\$(r([0-7]|1[6-9]|2[0-3]|29|3[01])|d([0-389]|1[015])|p0)|%.*")
_FUSES_WITH_JUMP = lazy_pattern(r"C2_cmp(eq|gt|gtu)i?|S2_tstbit_i|A2_tfr(si)?")


@instruction_check(named("BUNDLE"))
def check_packet(function: Function, header: Instruction, report: Report) -> None:
    members = [member for member in header.bundle if _takes_a_word(member)]
    if 2 * len(members) <= _WORDS or any(member in function.broken.instructions for member in members):
        return
    extended = [(member, index) for member in members if (index := extended_number(member)) is not None]
    words = len(members) + len(extended)
    if words <= _WORDS or words - _shared_words(members) <= _WORDS:
        return
    if len(members) > _WORDS or not extended:
        message = f"a packet holds {_WORDS} instructions, but this one has {len(members)}"
        report.add(PACKET_SIZE, at_opcode(members[_WORDS]), message, help="split the bundle")
        return
    *others, (member, index) = extended
    report.add(
        PACKET_SIZE,
        (member, index),
        f"{member.operands[index].text} takes a constant extender, so this packet needs {words} words",
        help=f"a packet holds {_WORDS}: move an instruction to another",
        related=[Related((other, at), "this takes an extender too") for other, at in others],
    )


def _takes_a_word(member: Instruction) -> bool:
    opcode = member.opcode
    return not (opcode.is_target_independent or opcode.is_meta or opcode.name.startswith("ENDLOOP"))


def _shared_words(members: list[Instruction]) -> int:
    """At most this many are saved: by one duplex, and by a compound for each jump."""
    names = [member.opcode.name for member in members]
    jumps = sum(name.startswith("J2_jump") for name in names)
    compounds = min(jumps, sum(bool(_FUSES_WITH_JUMP.fullmatch(name)) for name in names))
    return compounds + (sum(map(_may_be_half, members)) >= 2)


def _may_be_half(member: Instruction) -> bool:
    opcode = member.opcode
    bounds = by_name(opcode, _HALVES)
    if bounds is None:
        return False
    positions = immediate_positions(opcode)
    value = member.immediate(positions[0]) if positions else None
    registers = [member.operands[i].text for i in range(len(opcode.operands)) if i not in positions]
    if opcode.name in ("A2_add", "A2_addi") and registers[0] not in (*registers[1:], "$r29"):
        # Otherwise only a step of one, or an offset from the stack pointer, has a short form.
        bounds = range(256) if "$r29" in registers else (-1, 1) if positions else ()
        value = value or 0
    is_small = value is None or value in bounds
    return is_small and all(map(_HALF_REGISTER.fullmatch, registers))
