import shutil

import pytest

from mirls_backend.options.table_folders import open_tables
from mirls_backend.tables import TablesError, shipped_tables, storage


@pytest.fixture
def folder(tmp_path):
    for name in ("common.tables", "SystemZ.tables"):
        shutil.copy(shipped_tables().folder / name, tmp_path)
    return tmp_path


def test_a_copied_folder_opens(folder):
    assert open_tables(folder).default_subtarget("SystemZ").opcode("LG").may_load


@pytest.mark.parametrize("name", ["common.tables", "SystemZ.tables"])
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: b"", "damaged"),
        (lambda content: content[:-1], "damaged"),
        (lambda content: content[:5000] + bytes([content[5000] ^ 1]) + content[5001:], "damaged"),
        (lambda content: content.replace(b"\n", b"\r\n"), "damaged"),
        (lambda content: content.replace(b"tables 1 ", b"tables 9 ", 1), "have format 9"),
    ],
)
def test_a_spoilt_file_is_named(folder, name, spoil, message):
    (folder / name).write_bytes(spoil((folder / name).read_bytes()))
    with pytest.raises(TablesError, match=f"{name} .*{message}"):
        open_tables(folder).default_subtarget("SystemZ")


def test_a_missing_file_is_named(folder):
    with pytest.raises(TablesError, match=r"cannot read .*X86\.tables"):
        open_tables(folder).subtarget("x86_64")


def test_rows_are_read_whether_or_not_each_has_its_own_line(tmp_path, monkeypatch):
    rows = [[number, "a,\nb", None] for number in range(3000)]
    for name, separator in ("lines", ",\n"), ("one-line", ","):
        with monkeypatch.context() as patch:
            patch.setattr(storage, "_BETWEEN_ROWS", separator)
            writer = storage.TableWriter()
            writer.add_rows("rows", rows)
            writer.write(tmp_path / name)
        tables = storage.TableFile(tmp_path / name)
        assert [tables.row("rows", number) for number in range(len(rows))] == rows
