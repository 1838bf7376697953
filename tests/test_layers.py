"""What a command leaves unloaded, to start quickly. `make lint` holds the layers."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def modules_after(*arguments):
    script = (
        "import sys; from mirls.cli import main; main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True
    )
    return set(done.stderr.split())


def test_checking_a_file_imports_nothing_that_it_can_do_without():
    modules = modules_after("check", ROOT / "examples/systemz-spill.mir")
    assert "mirls_backend.targets.systemz" in modules
    assert not modules & {
        "lark",
        "dataclasses",
        "shutil",
        "pygls",
        "lsprotocol",
        "multiprocessing",
        "tqdm",
        "tomllib",
        "mirls_backend.described",
        "mirls_backend.targets.x86",
    }


def test_reading_settings_imports_neither_the_writer_nor_descriptions(tmp_path):
    (tmp_path / "mirls.toml").write_text("llvm-version = 22\ntarget.triple = 's390x'\n")
    (tmp_path / "a.mir").write_bytes((ROOT / "examples/systemz-spill.mir").read_bytes())
    modules = modules_after("check", tmp_path / "a.mir")
    assert "tomllib" in modules
    assert not modules & {"tomlkit", "mirls_backend.described"}


def test_listing_the_rules_leaves_out_the_table_builder_and_the_server():
    assert not modules_after("explain") & {"pygls", "mirls.table_builder", "mirls_backend.ide"}
