import subprocess
import sys
from pathlib import Path

from tests.mirls.cli.command import CLEAN, mirls, write

IR = "define i64 @f(i64 %a) {\n  %r = add i64 %a, 1\n  ret i64 %r\n}\n"


def test_a_file_and_standard_input_give_the_same():
    assert mirls("select", write("f.ll", IR), "-o", "f.mir") == (0, "", "")
    assert mirls("select", "-", stdin=IR).out == Path("f.mir").read_text()
    assert "AGHI %0, 1" in Path("f.mir").read_text()
    assert mirls("check", "f.mir").status == 0


def test_flags():
    text = mirls(
        "select",
        "-",
        "--generic",
        "--triple",
        "s390x-linux-gnu",
        "--cpu",
        "z15",
        "--llvm-version",
        21,
        stdin=IR,
    ).out
    assert "G_ADD" in text and "-mtriple=s390x-linux-gnu -mcpu=z15" in text


def test_a_refusal_leaves_the_output_as_it_was():
    write("f.ll", IR + "define void @g() {\n  resume i32 0\n}\n")
    assert mirls("select", "f.ll", "-o", write("f.mir", "old")) == (
        1,
        "",
        "mirls: f.ll:6: the instruction `resume` is not supported\n",
    )
    assert Path("f.mir").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["f.ll", "f.mir"]


def test_misuse():
    assert mirls("select", "missing.ll").status == 2
    assert "not overwritten" in mirls("select", write("f.ll", IR), "-o", "f.ll").err
    assert mirls("select", "f.ll", "--cpu", "z99")[::2] == (2, "mirls: SystemZ has no CPU `z99`\n")
    assert "no function" in mirls("select", write("empty.ll", "")).err


def test_checking_loads_none_of_the_selector():
    script = "import sys; from mirls.cli import main; main(['check', 'f.mir']); print(*sys.modules)"
    write("f.mir", CLEAN)
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "mirls_backend.engine" in loaded and "selector" not in loaded and "llvm_ir" not in loaded
