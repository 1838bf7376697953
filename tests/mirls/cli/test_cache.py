import os
import random
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from mirls.batch import linting
from mirls.cache import results, sources, store
from mirls.reports import FORMATS
from tests.forks import fork
from tests.mirls.cli.command import CLEAN, TYPO, mirls, rows, write

ROOT = Path(__file__).parents[3]
STORED = Path(__file__).with_name("stored") / "0.1.0"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX owners, modes and pipes")


@pytest.fixture(autouse=True)
def folder(tmp_path_factory, monkeypatch):
    monkeypatch.delenv("MIRLS_NO_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setattr(sources, "SETTLING_NS", 0)
    return Path(store.cache_folder())


@pytest.fixture
def linted(monkeypatch):
    """The paths that the engine has been given."""
    paths, lint = [], linting.lint
    monkeypatch.setattr(linting, "lint", lambda task, *rest: paths.append(task.path) or lint(task, *rest))
    return paths


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def started(*arguments, env=None):
    """A process of its own, which lists its modules on standard error."""
    script = (
        "import sys; from mirls.cache import sources; from mirls.cli import main; sources.SETTLING_NS = 0;"
        "main(['check', *sys.argv[1:]]); print(*sys.modules, file=sys.stderr)"
    )
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=env)


def test_only_a_changed_file_is_checked_again(linted):
    write("a.mir", CLEAN)
    write("b.mir", TYPO)
    assert rows() == rows()
    before = os.stat("a.mir")
    write("a.mir", CLEAN.replace("LGHI", "LGHX"))
    os.utime("a.mir", ns=(before.st_atime_ns, before.st_mtime_ns))
    os.rename("b.mir", "c.mir")
    assert [row["path"] for row in rows()] == ["a.mir", "c.mir"]
    assert linted == ["a.mir", "b.mir", "a.mir"]


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_is_the_same_from_the_cache(format, linted):
    shutil.copytree(ROOT / "examples", "examples")
    fresh = mirls("check", "--format", format)
    linted.clear()
    assert (mirls("check", "--format", format), linted) == (fresh, [])


SETTINGS = [
    "",
    "llvm-version = 19",
    "exclude = ['0.mir']",
    "rules = { unknown-opcode = 'hint' }",
    "rules = { unknown-opcode = 'off' }",
    "target = { triple = 's390x' }",
    "target = { triple = 'x86_64' }",
    "[[overrides]]\npaths = ['1.mir']\nrules = { immediate-range = 'error' }",
]
FLAGS = [
    "",
    "--no-all-runs",
    "--llvm-version 20",
    "--cpu z10",
    "--features=-vector",
    "--select warning",
    "--ignore unknown-opcode,hint",
    "--report-expected",
]
EDITS = [
    ("LGHI", "lghi"),
    ("LGHI 1", "LGHI 70000"),
    ("$r2d = LGHI", "$v0 = VGBM"),
    ("= LGHI", "= samesign LGHI"),
    ("# RUN:", "# RUN: not"),
    ("# RUN:", "#"),
    ("---", "# RUN: llc -mtriple=x86_64 %s\n---"),
    ("---", "# mirls: ignore[unknown-opcode]\n---"),
    ("\n", "\r\n"),
]


@pytest.mark.parametrize("seed", range(3))
def test_results_are_those_of_a_fresh_run_after_random_changes(seed, linted):
    choose = random.Random(seed).choice
    paths, flags, hits = [write(f"{n}.mir", CLEAN) for n in range(3)], "", 0
    for _ in range(50):
        match choose(["edit", "edit", "restore", "settings", "flags", "checkout"]):
            case "edit":
                path = choose(paths)
                write(path, path.read_bytes().decode().replace(*choose(EDITS)))
            case "restore":
                write(choose(paths), choose([CLEAN, TYPO]))
            case "settings":
                write("mirls.toml", choose(SETTINGS))
            case "flags":
                flags = choose(FLAGS)
            case "checkout":
                write("cmake/Modules/LLVMVersion.cmake", f"set(LLVM_VERSION_MAJOR {choose([19, 22, 25])})")
        linted.clear()
        cached = mirls("check", *flags.split())
        hits += len(linted) < 2
        assert cached == mirls("check", "--no-cache", *flags.split())
    assert hits > 5


def test_a_changed_description_counts(linted):
    description = shutil.copytree(STORED / "described", Path("described")) / "toy.target.toml"
    arguments = "--tables", "described", "--triple", "toy", STORED / "test/toy/a.mir"
    assert rows(*arguments) == rows(*arguments) != []
    description.write_text(description.read_text().replace("simm8", "simm16"))
    assert (rows(*arguments), len(linted)) == ([], 2)


def test_one_changed_target_among_imported_tables_counts():
    def status():
        return started("--tables", "fork", "a.mir").communicate()[0]

    write("a.mir", CLEAN)
    fork(Path("fork"), "SystemZ")
    assert "no findings" in status()
    changed = fork(Path("other"), "SystemZ", opcodes=lambda name: name.replace("LGHI", "LGHX"))
    shutil.copy(changed / "SystemZ.tables", "fork")
    assert "unknown-opcode" in status()


def test_an_edit_to_mirls_counts_and_a_reinstall_does_not(tmp_path_factory):
    write("a.mir", TYPO)
    assert "Checked 1 file: 1 error" in started().communicate()[0]
    installed = tmp_path_factory.mktemp("installed")
    shutil.copytree(ROOT / "mirls", installed / "mirls")
    environment = os.environ | {"PYTHONPATH": str(installed)}
    assert "mirls_backend.engine" not in started(env=environment).communicate()[1]
    edited = installed / "mirls/reports/placing.py"
    edited.write_text(edited.read_text().replace("diagnostic.message", "'reworded'"))
    assert "reworded" in started(env=environment).communicate()[0]


def test_a_run_of_hits_does_without_the_engine():
    write("a.mir", TYPO)
    write("mirls.toml", "target = { triple = 's390x' }\nrules = { operand-kind = 'hint' }")
    first, second = (started("--ignore", "operand-count,hint,not-mir").communicate() for _ in range(2))
    assert first[0] == second[0]
    assert "mirls_backend.engine" in first[1]
    assert "mirls_backend.engine" not in second[1]


def test_nothing_is_kept_while_mirls_may_be_changing(monkeypatch, folder):
    monkeypatch.setattr(sources, "SETTLING_NS", 10**20)
    assert mirls("check", "-", stdin=TYPO).status == 1
    assert files_in(folder) == []


def test_nothing_is_kept_if_tables_change_during_the_run(monkeypatch, linted):
    description = shutil.copytree(STORED / "described", Path("described")) / "toy.target.toml"
    text, lint = description.read_text(), linting.lint
    with monkeypatch.context() as patch:
        patch.setattr(linting, "lint", lambda *given: description.write_text(text + "\n") and lint(*given))
        rows("--tables", "described", "-", stdin=TYPO)
    description.write_text(text)
    rows("--tables", "described", "-", stdin=TYPO)
    assert len(linted) == 2


def test_a_save_between_the_lookup_and_the_check_is_not_mistaken(monkeypatch):
    write("a.mir", CLEAN)
    run_tasks = results.run_tasks
    with monkeypatch.context() as patch:
        patch.setattr(results, "run_tasks", lambda *given: write("a.mir", TYPO) and run_tasks(*given))
        assert len(rows()) == 1
    write("a.mir", CLEAN)
    assert rows() == []


def test_an_internal_error_is_not_kept(monkeypatch):
    write("a.mir", CLEAN)
    with monkeypatch.context() as patch:
        patch.setattr(linting, "lint", lambda *_: 1 / 0)
        assert [row["rule"] for row in rows()] == ["internal-error"]
    assert rows() == []


def test_a_fix_is_made_after_a_cached_check():
    path = write("a.mir", TYPO)
    assert (mirls("check").status, mirls("check", "--fix").status, path.read_text()) == (1, 0, CLEAN)


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda data: data[:-1], lambda data: data[:20] + b"?" + data[21:], bytes.upper]
)
def test_damage_is_mended(damage, folder, linted):
    write("a.mir", TYPO)
    fresh = rows()
    for path in files_in(folder):
        path.write_bytes(damage(path.read_bytes()))
    assert rows() == rows() == fresh
    assert len(linted) == 2


def test_a_value_under_another_key_is_a_miss(folder):
    opened = store.open_store(str(folder))
    opened.put({"aa01": b"value"})
    shutil.copy(folder / "aa/01", folder / "aa/02")
    assert (opened.get("aa01"), opened.get("aa02")) == (b"value", None)


@pytest.mark.parametrize("refused", ["mkdir", "open", "replace", "utime"])
def test_a_full_or_read_only_folder_is_silent(refused, monkeypatch, folder):
    def refuse(*_):
        raise OSError("No space left on device")

    write("a.mir", TYPO)
    fresh = rows("--no-cache")
    monkeypatch.setattr(os, refused, refuse)
    assert rows() == rows() == fresh
    assert list(folder.glob("*/*.*")) == []


def test_a_file_in_the_folders_place_is_left_alone(folder):
    write(folder, "mine")
    assert (len(rows("-", stdin=TYPO)), folder.read_text()) == (1, "mine")


def test_runs_at_once_agree(linted):
    for number in range(40):
        write(f"{number}.mir", TYPO.replace("lghi 1", f"lghi {number}"))
    processes = [started("--jobs", jobs) for jobs in "112"]
    assert {process.communicate()[0].replace("\r", "") for process in processes} == {mirls("check").out}
    assert linted == []


def test_what_was_used_longest_ago_makes_room(monkeypatch, folder):
    monkeypatch.setattr(store, "SHARD_BYTES", 3 * 4096)
    opened = store.open_store(str(folder))
    for age in range(3):
        opened.put({f"aa{age}": b"small"})
        os.utime(folder / f"aa/{age}", (age, age))
    assert opened.get("aa0")
    opened.put({"aa3": b"small", "aa4": random.Random(0).randbytes(4 * 4096)})
    assert sorted(os.listdir(folder / "aa")) == ["0", "2", "3"]


def test_it_can_be_turned_off(monkeypatch, folder):
    rows("--no-cache", "-", stdin=TYPO)
    monkeypatch.setenv("MIRLS_NO_CACHE", "1")
    rows("-", stdin=TYPO)
    assert not folder.exists()


@posix_only
def test_it_is_private(folder):
    folder.mkdir(parents=True)
    folder.chmod(0o755)
    rows("-", stdin=TYPO)
    assert {stat.S_IMODE(path.stat().st_mode) for path in [folder, *folder.rglob("*")]} == {0o700, 0o600}


@posix_only
def test_another_users_folder_is_not_used(monkeypatch, folder):
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    assert (len(rows("-", stdin=TYPO)), files_in(folder)) == (1, [])


@posix_only
def test_a_pipe_is_read_once():
    reader, writer = os.pipe()
    os.write(writer, TYPO.encode())
    os.close(writer)
    assert [row["rule"] for row in rows(f"/dev/fd/{reader}")] == ["unknown-opcode"]
    os.close(reader)
