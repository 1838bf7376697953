"""The tutorial's files, which the tests here start from."""

import re
from pathlib import Path

from mirls_backend.engine import Engine, Options, TargetFlags
from tests.snippets import complete

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs" / "describing-a-target.md").read_text(encoding="utf-8")
TUTORIAL = PAGE.partition("\n## Reference")[0]


def files_in(text):
    """A block whose first line names a file is added to that file."""
    files = {}
    for content, name in re.findall(r"```\w+\n([#;] (\S+)\n.*?)```", text, re.DOTALL):
        files[name] = files.get(name, "") + content
    return files


TOY = files_in(TUTORIAL)["toy.target.toml"]


def options_for(folder, description, triple="toy"):
    (folder / "own.target.toml").write_bytes(description.encode())
    return Options(target=TargetFlags(triple)).with_llvm(None, str(folder))


def at(options, snippet):
    """The analysis, and the offset of `‸`."""
    text = complete(snippet)
    return Engine(options).analyze(text.replace("‸", "")), text.find("‸")


def rules(options, snippet):
    return [each.rule.name for each in at(options, snippet)[0].diagnostics if each.rule.severity != "hint"]
