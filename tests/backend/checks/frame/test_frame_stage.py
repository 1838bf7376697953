"""When the rules about a frame that has been laid out apply."""

import pytest

from mirls_backend.engine import Engine
from mirls_backend.pipeline import Log, Views, faults_in
from tests.snippets import complete

PROLOGUE = "$sp = frame-setup SUBXri $sp, 32, 0"
CLOBBER = "$x19 = MOVZXi 0, 0"
VALID = "frameInfo:\n  isCalleeSavedInfoValid: true\n"
LISTING = """\
# *** IR Dump After {} ***:
# Machine code for function f: NoPHIs, TracksLiveness, NoVRegs
{}
bb.0:
  {}
  RET_ReallyLR

# End machine code for function f.
"""


def rules(flags, header, *lines):
    body = "body: |\n  bb.0:\n" + "".join(f"    {line}\n" for line in (*lines, "RET_ReallyLR"))
    found = Engine().analyze(f"# RUN: llc -mtriple=aarch64 {flags} %s\n{complete(header + body)}").diagnostics
    return [each.rule.name for each in found if each.rule.severity != "hint"]


@pytest.mark.parametrize(
    ("flags", "header", "applies"),
    [
        ("-run-pass=none", "", True),
        ("-start-after=prologepilog", "", True),
        ("-start-before=prologepilog", VALID, False),
        ("-run-pass=aarch64-ldst-opt", "", False),
        ("-run-pass=aarch64-ldst-opt", VALID, True),
        ("-start-after=machineverifier", "", False),
    ],
)
def test_the_run_line_and_the_header_tell(flags, header, applies):
    assert rules(flags, header, PROLOGUE) == ["stack-not-restored"] * applies


def test_a_fragment_has_no_prologue():
    assert rules("-run-pass=none", "", CLOBBER) == []
    assert rules("-run-pass=none", VALID + "  stackSize: 16\n", CLOBBER) == []
    assert rules("-run-pass=aarch64-ldst-opt", VALID, CLOBBER) == []
    assert rules("-start-after=prologepilog", VALID, CLOBBER) == ["register-not-preserved"]


def test_a_slot_that_is_still_an_operand_shows_that_the_frame_is_not_laid_out():
    slot = "stack:\n  - { id: 0, size: 8 }\n"
    assert rules("-run-pass=none", slot, PROLOGUE, "STRXui $xzr, %stack.0, 0") == []


def test_an_error_that_may_touch_the_frame_is_the_only_finding():
    assert rules("-run-pass=none", "", PROLOGUE, "$sp = ADDXrj $sp, 32, 0") == ["unknown-opcode"]
    assert rules("-run-pass=none", "", PROLOGUE, "$x0 = SUBSXri $xzr, 1, 0")[-1] == "stack-not-restored"


def logged(banner, line, slots=""):
    text = LISTING.format(banner, slots, line)
    return [fault.diagnostic.rule.name for fault in faults_in(Views(Log.of_text(text)))]


def test_a_log_tells_by_its_banner():
    assert logged("Prologue/Epilogue Insertion & Frame Finalization (prologepilog)", PROLOGUE) == [
        "stack-not-restored"
    ]
    assert logged("Shrink Wrapping analysis (shrink-wrap)", PROLOGUE) == []


def test_a_log_without_ir_may_have_any_convention():
    banner = "Control Flow Optimizer (branch-folder)"
    argument = "Frame Objects:\n  fi#-1: size=8, align=16, fixed, at location [SP]\n"
    assert logged(banner, CLOBBER) == []
    assert logged(banner, "$sp = frame-destroy ADDXri $sp, 16, 0", argument) == []
