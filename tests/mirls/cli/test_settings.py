import pytest

from mirls.settings import SettingsFinder
from tests.mirls.cli.command import TYPO, mirls, rows, write

SETTINGS = """\
version = 1
llvm-version = 21
exclude = ["Inputs/", "/old.mir"]
target = { triple = "s390x-linux-gnu", cpu = "z13" }

[rules]
unknown-opcode = "warning"

[[overrides]]
paths = ["legacy/**"]
llvm-version = 22
rules = { unknown-opcode = "off" }

[[overrides]]
paths = ["legacy/x86-*.mir"]
target = { triple = "x86_64" }
"""


def test_the_nearest_file_holds_and_later_overrides_win():
    write("mirls.toml", SETTINGS)
    write("own/mirls.toml", "")
    finder = SettingsFinder()
    options = [finder.settings_for(path).options for path in ("a/b/c.mir", "legacy/x86-a.mir", "own/a.mir")]
    assert [
        (each.tables().llvm_version, each.default_target.triple, each.default_target.cpu) for each in options
    ] == [
        (21, "s390x-linux-gnu", "z13"),
        (22, "x86_64", ""),
        (22, "", ""),
    ]


def test_severities_excludes_and_the_default_target():
    write("mirls.toml", "\ufeff" + SETTINGS.replace("\n", "\r\n"))
    for name in ("a/old.mir", "a/Inputs/b.mir", "old.mir", "legacy/c.mir"):
        write(name, TYPO.partition("\n")[2])
    assert [(row["path"], row["severity"]) for row in rows(".", "old.mir")] == [("a/old.mir", "warning")]
    assert [mirls("check", "--fail-on", level).status for level in ("error", "warning")] == [0, 1]
    assert [row["severity"] for row in rows("legacy", "--select", "unknown-opcode")] == ["error"]
    excluded = mirls("check", "--format", "json", "-", "--stdin-filename", "old.mir", stdin=TYPO)
    assert (excluded.status, excluded.out.split(), "no file is checked" in excluded.err) == (0, ["[]"], True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nexlude = []", "2: there is no key `exlude`; did you mean `exclude`?"),
        ("llvm_version = 21", "1: there is no key `llvm_version`; did you mean `llvm-version`?"),
        (
            "# unknown-opcod\n[rules]\nunknown-opcod = 'off'",
            "3: there is no rule `unknown-opcod`; did you mean `unknown-opcode`?",
        ),
        ("[rules]\nsyntax = 'warn'", "2: `syntax` must be `error`, `warning`, `hint` or `off`"),
        ("[rules]\nsyntax = []", "2: `syntax` must be `error`"),
        (
            "[[overrides]]\npaths = []\n[[overrides]]\npaths = [\n'a',\n]\nrule = {}",
            "7: there is no key `rule`; did you mean `rules`?",
        ),
        ("[[overrides]]\npaths = []\n\n[[overrides]]\nrules = {}", "4: an override needs `paths`"),
        ("overrides = [1]", "1: each of `overrides` must be a table"),
        ("\nexclude = [\n  1,\n]", "2: `exclude` must be an array of strings"),
        ("exclude = 'a'", "1: `exclude` must be an array"),
        ("exclude = ['!']", "1: `exclude` has a bad pattern"),
        ("llvm-version = '22'", "1: `llvm-version` must be an integer"),
        ("llvm-version = 5", "1: `llvm-version` must be a major version from 19 up"),
        ("[target]\ntriple = 'nonesuch'", "2: `nonesuch` is not a target"),
        ("version = 2\nnew-key = 1", "1: these settings are of version 2, and this mirls reads version 1"),
        ("\n\ncolour = 1", "3: there is no key `colour`; here it can be `version`, `exclude`,"),
        ('\n"" = 1', "2: there is no key ``"),
        ("\ntarget = 1", "2: `target` must be a table"),
        ("[target]\ncpu = 'z15'\nabi = true", "3: `abi` must be a string"),
        ("\n[rules\n", "2: not valid TOML"),
        (b"\xff", "1: the file is not UTF-8 text"),
    ],
)
def test_a_mistake_is_told_with_its_line(text, message):
    write("mirls.toml", text)
    write("a.mir", TYPO)
    done = mirls("check")
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert f"mirls.toml:{message}" in done.err
