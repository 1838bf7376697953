"""lit's verdicts on texts."""

import hashlib
import json
import subprocess
from pathlib import Path

_CONFIGURATION = """\
import os
import lit.formats

config.name = "following"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mir"]
config.environment["PATH"] = {tools!r} + os.pathsep + os.environ["PATH"]
config.target_triple = "x86_64-unknown-linux-gnu"
config.substitutions += [("%llc_dwarf", "llc")]
"""


class Judge:
    """Each text is run once. Its file, and what lit said of it, stay in the folder."""

    def __init__(self, lit: str, tools: Path, folder: Path, jobs: int):
        self._command = [lit, f"-j{jobs}", "--quiet"]
        self._folder = folder / hashlib.sha256(bytes(tools)).hexdigest()[:8]
        self._folder.mkdir(parents=True, exist_ok=True)
        (self._folder / "lit.cfg").write_text(_CONFIGURATION.format(tools=str(tools)))

    def path_of(self, name: str, text: str) -> Path:
        """A test may check the name of its file."""
        return self._folder / hashlib.sha256(text.encode()).hexdigest()[:12] / name

    def passes(self, tests: list[tuple[str, str]]) -> list[bool]:
        """Each test is a file's name and its text."""
        paths = [self.path_of(name, text) for name, text in tests]
        new = {path: text for path, (_, text) in zip(paths, tests, strict=True) if not _log(path).exists()}
        for path, text in new.items():
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(text.encode())
        if new:
            report = next(iter(new)).with_suffix(".json")
            subprocess.run([*self._command, "-o", report, *new], capture_output=True)
            for result in json.loads(report.read_text())["tests"]:
                path = self._folder / result["name"].partition(" :: ")[2]
                _log(path).write_text(f"{result['code']}\n{result['output']}", errors="replace")
        return [_log(path).read_text().startswith("PASS") for path in paths]


def _log(path: Path) -> Path:
    return path.with_suffix(".log")
