"""The import rules of docs/architecture.md."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def imports_under(folder):
    paths = sorted((ROOT / folder).rglob("*.py"))
    assert paths
    for path in paths:
        for node in ast.walk(ast.parse(path.read_bytes())):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            if isinstance(node, ast.ImportFrom) and not node.level:
                names = [node.module]
            for name in names:
                yield path.relative_to(ROOT).as_posix(), name.partition(".")[0]


@pytest.mark.parametrize(
    ("folder", "forbidden", "but"),
    [
        ("grammar", {"mirls", "mirls_backend", "pygls", "lsprotocol"}, ()),
        ("backend", {"mirls", "pygls", "lsprotocol"}, ()),
        ("mirls", {"pygls", "lsprotocol"}, ("mirls/server/",)),
    ],
)
def test_imports_point_one_way(folder, forbidden, but):
    assert [
        (path, name) for path, name in imports_under(folder) if name in forbidden and not path.startswith(but)
    ] == []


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


def test_listing_the_rules_leaves_out_the_table_builder_and_the_server():
    assert not modules_after("explain") & {"pygls", "mirls.table_builder", "mirls_backend.ide"}
