"""Tests of one line, in a function that tracks no liveness and has an 8-byte slot."""

from mirls_backend.facets.accesses import Accesses
from mirls_backend.facets.immediates import Immediates
from tests.support import analyze, can_ask_llc, llc_complaint

_FILE = """\
name: f
stack:
  - {{ id: 0, type: {kind}, size: 8, alignment: 8 }}
body: |
  bb.0:
    {line}
"""


def _instruction(line, flags, kind="default"):
    function = analyze(_FILE.format(line=line, kind=kind), flags).functions[0].function
    return function, function.blocks[0].instructions[0]


def finding(line, flags, llvm=22):
    """The rule and message of the only error or warning, or None. llc must refuse just the errors."""
    analysis = analyze(_FILE.format(line=line, kind="default"), flags, llvm)
    found = [d for d in analysis.diagnostics if d.rule.severity != "hint"]
    assert len(found) <= 1, found
    if can_ask_llc(llvm):
        complaint = llc_complaint(analysis.text, flags, llvm)
        assert any(d.rule.severity == "error" for d in found) == (complaint is not None), (found, complaint)
    return (found[0].rule.name, found[0].message) if found else None


def meaning(line, index, flags):
    function, instruction = _instruction(line, flags)
    return Immediates.of(function.target).meaning(function, instruction, index)


def access(line, flags):
    function, instruction = _instruction(line, flags, "spill-slot")
    (found,) = Accesses.of(function.target).slot_accesses(function.frame.objects, instruction)
    return str(found)
