import pytest

from mirls.settings.salvage import ForgivingFinder

RULES = '[rules]\nunknown-opcode = "hint"\n'


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("nonsense = 1\nllvm-version = 20\n" + RULES, 1),
        ("tables =\nllvm-version = 20\n" + RULES, 1),
        ('exclude = ["a",\nllvm-version = 20\n' + RULES, 2),
        ("llvm-version = 20\nllvm-version = 21\n" + RULES, 2),
        ('llvm-version = 20\n[rules]\nnope = "off"\noperand-count = 1\nunknown-opcode = "hint"\n', 3),
        ('llvm-version = 20\n[[overrides]\npaths = ["*"]\nllvm-version = 21\n' + RULES, 2),
        ("llvm-version = 20\n[[overrides]]\npaths = 1\nllvm-version = 21\n" + RULES, 3),
        ("llvm-version = 20\n" + RULES + "half", 4),
    ],
)
def test_a_fault_costs_only_its_own_setting(tmp_path, text, line):
    (tmp_path / "mirls.toml").write_text(text)
    settings, fault = ForgivingFinder().settings_for(str(tmp_path / "a.mir"))
    assert (settings.options.llvm_version, settings.levels, fault.line) == (
        20,
        {"unknown-opcode": "hint"},
        line,
    )
