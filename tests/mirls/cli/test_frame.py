"""`mirls frame`."""

from mirls.cli import main
from tests.support import source

X86 = "-mtriple=x86_64-linux-gnu"
FUNCTION = """
    tracksRegLiveness: false
    fixedStack:
      - { id: 0, type: spill-slot, offset: -16, size: 8, alignment: 16, callee-saved-register: '$rbx' }
    stack:
      - { id: 0, offset: -40, size: 16, alignment: 8 }
    body: |
      bb.0:
        frame-setup PUSH64r $rbx, implicit-def $rsp, implicit $rsp
        $rsp = frame-setup SUB64ri32 $rsp, 32, implicit-def $eflags
        frame-setup CFI_INSTRUCTION def_cfa_offset 48
        frame-setup CFI_INSTRUCTION offset $rbx, -16
        $rbx = LEA64r $rsp, 1, $noreg, 12, $noreg
        CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp
"""
LOG = """\
# *** IR Dump After Prologue/Epilogue Insertion & Frame Finalization (prologepilog) ***:
# Machine code for function f: NoPHIs, NoVRegs
Frame Objects:
  fi#0: size=8, align=8, at location [SP-8]

bb.0:
  $sp = frame-setup SUBXri $sp, 16, 0
  STRXui $xzr, $sp, 1 :: (store (s64) into %stack.0)

# End machine code for function f.
"""


def run(tmp_path, capsys, text, *words, name="f.mir"):
    (tmp_path / name).write_text(text)
    status = main(["frame", str(tmp_path / name), *words])
    return status, "".join(capsys.readouterr())


def test_the_frame_is_drawn_at_the_first_call(tmp_path, capsys):
    assert run(tmp_path, capsys, source(FUNCTION, X86)) == (
        0,
        """\
f, before line 16 (CALL64pcrel32)

  Address   Size  Slot            Holds
  CFA - 8      8                  return address
  CFA - 16     8  %fixed-stack.0  saved $rbx
               8                  (no slot)
  CFA - 40    16  %stack.0        variable        <- $rbx (+4)
               8                  (no slot)
  CFA - 48                                        <- $rsp

  Callee-saved registers in use: $rbx
  The unwind directives have the CFA at $rsp + 48
""",
    )


def test_a_line_chooses_the_moment(tmp_path, capsys):
    _, text = run(tmp_path, capsys, source(FUNCTION, X86), "--line", "11")
    assert "saved $rbx (not there now)" in text
    assert text.split("return address")[1].split()[:2] == ["<-", "$rsp"]
    status, text = run(tmp_path, capsys, source(FUNCTION, X86), "--line", "3")
    assert (status, text.endswith("f.mir:3: there is no instruction here\n")) == (2, True)


def test_a_log_gives_its_last_dump(tmp_path, capsys):
    for words in ([], ["--after", "prologepilog"], ["--line", "8"]):
        status, text = run(tmp_path, capsys, LOG, *words, name="llc.log")
        assert status == 0
        assert text.startswith("f after prologepilog, before line 8 (STRXui)")
        assert "CFA - 8      8  %stack.0" in text


def test_it_says_why_there_is_no_frame(tmp_path, capsys):
    status, text = run(tmp_path, capsys, source("%0:gr64bit = LGHI 0"))
    assert status == 2
    assert "no frame for `f`: its frame has not been laid out" in text
    assert "not followed on Mips" in run(tmp_path, capsys, source("RetRA", "-mtriple=mips"))[1]
    assert "there is no function `g`" in run(tmp_path, capsys, source(FUNCTION, X86), "--function", "g")[1]
