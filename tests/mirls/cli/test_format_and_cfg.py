from mirls.cli import main
from tests.support import source

BRANCH = """
bb.0:
  successors: %bb.1(1), %bb.2(3)
  liveins: $cc
  INLINEASM &"<b>\\N &lt;", 1
  BRC 14, 8, %bb.1, implicit $cc
  J %bb.2
bb.1:
  Return
bb.2:
  Return
"""


def written(tmp_path, text):
    path = tmp_path / "a b.mir"
    path.write_bytes(text.encode())
    return path


def test_format_checks_shows_and_writes(tmp_path, capsys):
    text = "\ufeff" + source("$r2d=LGHI  1").replace("\n", "\r\n")
    path = written(tmp_path, text)
    assert main(["format", "--check", str(tmp_path)]) == 1
    assert capsys.readouterr().out == f"{path}\n"
    assert main(["format", "--diff", str(path)]) == 1
    assert "+    $r2d = LGHI 1\r\n" in capsys.readouterr().out
    assert path.read_bytes() == text.encode()
    assert main(["format", str(path)]) == 0
    assert path.read_bytes().startswith("\ufeff#".encode()) and b"    $r2d = LGHI 1\r\n" in path.read_bytes()
    assert main(["format", "--check", str(path)]) == 0
    assert main(["format", str(tmp_path / "missing.mir")]) == 2


def test_cfg_as_dot(tmp_path, capsys):
    assert main(["cfg", str(written(tmp_path, source(BRANCH)))]) == 0
    dot = capsys.readouterr().out
    assert r"INLINEASM &amp;\"<b>\\N &amp;lt;\", 1\l" in dot
    assert 'f0b0 -> f0b2 [label="otherwise, 75.0%"];' in dot


def test_cfg_as_mermaid(tmp_path, capsys):
    assert (
        main(["cfg", str(written(tmp_path, source(BRANCH))), "--format", "mermaid", "--function", "f"]) == 0
    )
    mermaid = capsys.readouterr().out
    assert "<b>" not in mermaid and "#60;b#62;" in mermaid
    assert 'f0b0 -->|"otherwise, 75.0#37;"| f0b2' in mermaid


def test_cfg_of_a_function_that_is_not_there(tmp_path, capsys):
    assert main(["cfg", str(written(tmp_path, source(BRANCH))), "--function", "g"]) == 2
    assert "there is no function `g`; did you mean `f`?" in capsys.readouterr().err
