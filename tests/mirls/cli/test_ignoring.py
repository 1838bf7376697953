"""A folder is searched as git would list it."""

import os
import random
import subprocess

import pytest

from mirls.batch.walk import files_in
from tests.mirls.cli.command import TYPO, mirls, rows, write
from tests.support import require

NAMES = ["a", "b", "ab", "A", "a b", "[a]", "é", "!a", "#a", "b "]
GLOBS = [
    *("*", "**", "?", "a", "b", "ab", "*.mir", "a.mir", "a*", "*b*", "[ab]", "[!a]", "[a-c]*", "[]a]*", "["),
    *("[[:upper:]]*", "\\[a\\]*", "\\!a*", "\\#a*", "b\\ ", "??", "[c-a]*", "a\\"),
]


@pytest.fixture(autouse=True)
def no_settings_of_the_user(monkeypatch, tmp_path):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / ".git" / "settings"))


def git(*words):
    return subprocess.run([require("git"), *words], check=True, capture_output=True, text=True).stdout


def searched(root="."):
    return sorted(files_in(root, (".mir",), lambda folder: False, []))


def pattern(chance):
    steps = "/".join(chance.choices(GLOBS, k=chance.choice([1, 1, 2, 3])))
    return chance.choice(["", "", "!", "/", "!/"]) + steps + chance.choice(["", "", "/", " ", "\r"])


@pytest.mark.parametrize("seed", range(30))
def test_git_agrees_whether_or_not_it_can_be_run(seed, monkeypatch):
    chance = random.Random(seed)
    git("init", "-q")
    folders = ["."]
    for _ in range(8):
        folders.append(f"{chance.choice(folders)}/{chance.choice(NAMES)}")
    files = [write(f"{chance.choice(folders)}/{chance.choice(NAMES)}.mir", "") for _ in range(40)]
    nested = (f"{folder}/.gitignore" for folder in chance.sample(folders, 2))
    for name in ".gitignore", ".git/info/exclude", ".git/settings/git/ignore", *nested:
        write(name, "\n".join(pattern(chance) for _ in range(3)))
    git("--literal-pathspecs", "add", "--force", *chance.sample(files, 4))
    listed = git("ls-files", "-z", "--cached", "--others", "--exclude-standard", "*.mir").split("\0")[:-1]
    assert searched() == sorted(listed)
    monkeypatch.setenv("PATH", "")
    assert searched() == sorted(listed)


def test_nothing_is_ignored_outside_a_repository():
    write(".gitignore", "*")
    write("a.mir", "")
    assert searched() == ["a.mir"]


def test_a_repository_inside_another_has_its_own_patterns():
    git("init", "-q")
    git("init", "-q", "inner")
    write(".gitignore", "a.mir")
    write("inner/.gitignore", "b.mir")
    for name in "a.mir", "b.mir", "inner/a.mir", "inner/b.mir":
        write(name, "")
    assert searched() == ["b.mir", "inner/a.mir"]


def test_an_ignored_folder_is_searched_if_it_is_named():
    git("init", "-q")
    write(".gitignore", "build/")
    write("build/test/a.mir", "")
    assert (searched(), searched("build/test")) == ([], ["build/test/a.mir"])


@pytest.mark.parametrize("form", ["--index-version=4", "--split-index"])
def test_a_tracked_file_is_found_in_any_form_of_index(form, monkeypatch):
    git("init", "-q")
    write(".gitignore", "build/")
    git("add", "--force", write("build/a.mir", ""))
    write("build/b.mir", "")
    git("update-index", form)
    assert searched() == ["build/a.mir"]
    monkeypatch.setenv("PATH", "")
    assert "build/a.mir" in searched()


@pytest.mark.parametrize(
    ("patterns", "left"),
    [
        (["*", "!*/", "!a.mir"], ["a.mir", "old/a.mir", "old/deep/a.mir"]),
        (["old/*", "!old/deep"], ["a.mir", "old/deep/a.mir"]),
        (["old/", "!old/a.mir"], ["a.mir"]),
    ],
)
def test_exclude_has_gits_rules_for_found_and_named_files(patterns, left):
    write("mirls.toml", f"exclude = {patterns}")
    files = [write(name, TYPO) for name in ("a.mir", "old/a.mir", "old/b.mir", "old/deep/a.mir")]
    assert [row["path"] for row in rows()] == [row["path"] for row in rows(*files)] == left


def test_an_override_can_leave_out_part_of_a_folder():
    write("mirls.toml", "[[overrides]]\npaths = ['test', '!test/new']\nrules = { unknown-opcode = 'off' }")
    write("test/a.mir", TYPO)
    write("test/new/a.mir", TYPO)
    assert [row["path"] for row in rows()] == ["test/new/a.mir"]


@pytest.mark.parametrize(
    "flag", ["--format=text", "--format=github", "--format=json", "--diff", "--statistics"]
)
def test_a_run_that_checks_no_file_says_so(flag):
    os.mkdir("test")
    done = mirls("check", flag, "test")
    assert (done.status, done.err.startswith("mirls: no file is checked")) == (0, True)
