"""Makes one-line mistakes in RUN and FileCheck lines, and asks lit, FileCheck and mirls about each."""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from lit.ShCommands import Command, Pipeline
from lit.ShUtil import ShParser
from lit.TestRunner import _parseKeywords, applySubstitutions

from mirls_backend.engine import Engine, Options

_HARNESS_LINE = re.compile(r"\s*[;#]+\s*([A-Z][\w-]*):")
_INSERTED = [*"[]{}()|*+?\\:-_#@$%,'\"&<>=! xX1", "[[", "]]", "{{", "}}", "[[#", "{{(}}", "[[a b]]"]
_SUFFIXES = ["", "-NEXT", "-SAME", "-EMPTY", "-LABEL", "-NOT", "-DAG-NOT", "-COUNT-0", "-COUNT-x", "_NEXT"]
_ADDED = [
    "REQUIRES: a b", "XFAIL: (", "UNSUPPORTED: a &&", "DEFINE: x = 1", "RUN: \\", "REQUIRES: asserts",
    "CHECK: [[#%q,N:]]", "CHECK: [[#N*2]]", "CHECK: [[@LINE + 1]]", "CHECK: {{a{2}}}", "CHECK: {{[z-a]}}",
]  # fmt: skip
_REFUSALS = ("filecheck-syntax", "unused-prefix")


def with_mistake(text: str, random: Random) -> tuple[str, str]:
    """The new text, and the line that changed."""
    lines = text.split("\n")
    heads = {index: head for index, line in enumerate(lines) if (head := _HARNESS_LINE.match(line))}
    commands = [index for index, head in heads.items() if head[1] == "RUN"]
    with_blocks = [index for index in heads if "[[" in lines[index] or "{{" in lines[index]]
    first = [index for index, head in heads.items() if head[1] not in ("RUN", "NOTE")][:1]
    index = random.choice(random.choice([commands, commands, with_blocks, first, [*heads]]) or [*heads])
    line, head = lines[index], heads[index]
    column = random.randrange(head.start(1), len(line))
    marks = [mark.start() for mark in re.finditer(r"[][{}|\\%=,]", line)] or [column]
    mark, words = random.choice(marks), line.split(" ")
    dropped = random.randrange(len(words))
    prefix = re.sub(r"-(NEXT|LABEL|NOT|DAG|SAME)$", "", head[1])
    lines[index] = random.choice([
        line[:column] + line[column + 1 :],
        line[:mark] + line[mark + 1 :],
        line[:column] + random.choice(_INSERTED) + line[column:],
        line[: mark + 1] + random.choice(_INSERTED) + line[mark + 1 :],
        line[:column],
        line[: head.end()],
        line + " \\",
        " ".join(words[:dropped] + words[dropped + 1 :]),
        " ".join([*words, words[dropped]]),
        line[: head.start(1)] + prefix + random.choice(_SUFFIXES) + line[head.end(1) :],
        line[: head.start(1)] + random.choice(_ADDED),
    ])  # fmt: skip
    return "\n".join(lines), lines[index]


def refusal(text: str, path: Path, file_check: str) -> str:
    """What lit or FileCheck says before any input is matched; empty if they accept the text."""
    path.write_text(text, encoding="utf-8")
    try:
        scripts = applySubstitutions(_parseKeywords(str(path))["RUN:"], [("%s", str(path))])
        scripts = [re.sub(r"^%dbg\(.*?\)", "", script) for script in scripts]
        commands = [
            each for script in scripts if script.strip() for each in _commands(ShParser(script).parse())
        ]
    except (ValueError, IndexError, AssertionError, AttributeError, re.error) as error:
        return f"lit: {error}"
    for command in commands:
        name, *arguments = (getattr(word, "pattern", word) for word in command.args)
        if name == "FileCheck" and not any("%t" in word for word in arguments):
            done = subprocess.run(
                [file_check, *arguments], input=b"\1\n", capture_output=True, cwd=path.parent
            )
            if done.returncode == 2 or re.search(rb"^FileCheck|missing closing|^[^\n]*--help", done.stderr):
                return done.stderr.decode(errors="replace").partition("\n")[0].replace(str(path), "")
    return ""


def _commands(node: object) -> Iterator[Command]:
    if isinstance(node, Pipeline):
        yield from node.commands
    else:
        yield from _commands(node.lhs)
        yield from _commands(node.rhs)


def _warnings(engine: Engine, text: str) -> Counter[str]:
    found = engine.analyze(text).harness_diagnostics
    return Counter(each.rule.name for each in found if each.rule.severity != "hint")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of tests")
    parser.add_argument("--count", type=int, default=500, help="of mistakes that are refused")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--file-check", default="FileCheck-22")
    parser.add_argument("--llvm-version", type=int, default=22)
    arguments = parser.parse_args()
    random, file_check = Random(arguments.seed), shutil.which(arguments.file_check) or arguments.file_check
    paths = [path for path in sorted(arguments.folder.rglob("*.mir")) if path.stat().st_size < 20_000]
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, "test.mir")
        while tally["refused"] < arguments.count:
            text = random.choice(paths).read_text(encoding="utf-8")
            if "| FileCheck" not in text or refusal(text, scratch, file_check):
                continue
            engine = Engine(Options(llvm_version=arguments.llvm_version))
            before = _warnings(engine, text)
            for changed, line in (with_mistake(text, random) for _ in range(5)):
                reason, new = refusal(changed, scratch, file_check), _warnings(engine, changed) - before
                tally["refused" if reason else "accepted"] += 1
                if reason and not new:
                    tally["missed"] += 1
                    print(f"missed: {line.strip()}\n    {reason}")
                elif not reason and (rules := [rule for rule in _REFUSALS if new[rule]]):
                    tally["false"] += 1
                    print(f"false {rules[0]}: {line.strip()}")
                if tally["refused"] == arguments.count:
                    break
    print(
        f"mirls reports {tally['refused'] - tally['missed']} of {tally['refused']} refused mistakes, and "
        f"says that FileCheck refuses {tally['false']} of {tally['accepted']} accepted ones"
    )
    return tally["missed"] > 0.02 * tally["refused"] or tally["false"] > 0


if __name__ == "__main__":
    sys.exit(main())
