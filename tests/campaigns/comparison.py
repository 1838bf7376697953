"""Holds `mirls diff` to renumbered files, which mean the same, and to one-line changes, which do not."""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from mirls.batch.diffs import unified_diff
from mirls_backend.compare import Change, compare_files, render
from mirls_backend.engine import Engine, Options
from mirls_backend.ide.formatting import formatting_edits
from mirls_backend.source.text_edits import apply_edits
from mirls_grammar.harness.reader import Harness

_TRIES = 8
# The renumbering knows nothing of how mirls finds names.
_FUNCTION = re.compile(r"^name:(?s:.*?)(?=^\.\.\.|^---|\Z)", re.MULTILINE)
_NAME = re.compile(
    r"""(?mx) "[^"\n]*" | `[^`\n]*` | [;\#].* | ^\ *(?:value|name|scavengeFI):.*
    | (?<![\w.$@&-]) (%bb\.|bb\.|%stack\.|%fixed-stack\.|%const\.|%jump-table\.|%)(\d+)"""
)
_LIST = re.compile(
    r"^( *)(registers|stack|fixedStack|constants|entries): *\n((?:(?:\1[ -]|#).*\n)+)", re.MULTILINE
)
_ID = re.compile(r"(?<![\w-])(id: +)(\d+)")
_KINDS = {
    "registers": "%",
    "stack": "%stack.",
    "fixedStack": "%fixed-stack.",
    "constants": "%const.",
    "entries": "%jump-table.",
}


def renumbered(text: str, random: Random) -> str:
    """With new numbers for registers, blocks, slots, constants and jump tables, and `registers:` shuffled."""
    return _FUNCTION.sub(lambda function: _renumbered_function(function[0], random), text)


def _renumbered_function(text: str, random: Random) -> str:
    numbers: dict[str, dict[int, int]] = {}
    taken: set[tuple[str, int]] = set()

    def number(kind: str, digits: str) -> int:
        known = numbers.setdefault(kind.lstrip("%"), {})
        while int(digits) not in known:
            if (choice := (kind.lstrip("%"), random.randrange(4 * len(known) + 8))) not in taken:
                taken.add(choice)
                known[int(digits)] = choice[1]
        return known[int(digits)]

    def entries(found: re.Match[str]) -> str:
        listed = _ID.sub(lambda id: f"{id[1]}{number(_KINDS[found[2]], id[2])}", found[3])
        items = re.split(r"(?m)^(?= *- [{i])", listed)[1:]
        if found[2] == "registers" and "".join(items) == listed:
            listed = "".join(random.sample(items, len(items)))
        return found[0].removesuffix(found[3]) + listed

    text = _NAME.sub(lambda name: f"{name[1]}{number(name[1], name[2])}" if name[1] else name[0], text)
    return _LIST.sub(entries, text)


def changes_between(old: str, new: str, llvm: int | None = None) -> list[Change]:
    options = Options(llvm_version=llvm) if llvm else Options()
    return compare_files(Engine(options).analyze(old), Engine(options).analyze(new))


def printed(text: str, llvm: int) -> str | None:
    """As llc prints it back; None if llc refuses it."""
    runs = Harness(text).run_lines
    options = runs[0].options() if runs else {}
    flags = [f"-{name}={options[name]}" for name in options.keys() & ("mtriple", "march", "mcpu", "mattr")]
    command = [f"llc-{llvm}", "-x=mir", *flags, "-run-pass=none", "-o=-"]
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    return None if done.returncode else done.stdout


def fault_of_edit(text: str, line: int, replacement: str, llvm: int, random: Random | None) -> str:
    """Empty if just that line is shown, or nothing is and llc prints the two alike."""
    lines = text.split("\n")
    edited = "\n".join([*lines[: line - 1], replacement, *lines[line:]])
    changes = changes_between(text, renumbered(edited, random) if random else edited, llvm)
    if not changes:
        before = printed(text, llvm)
        return "" if before and before == printed(edited, llvm) else "it is taken for the same"
    removed = [each for change in changes for each in change.removed]
    added = [each.number for change in changes for each in change.added]
    if not replacement.strip():
        # Of several equal lines, any may be the one that is gone.
        is_exact = not added and [each.text.strip() for each in removed] == [lines[line - 1].strip()]
    else:
        is_exact = [each.number for each in removed] in ([line], []) and added == [line]
    return "" if is_exact else render(changes)


def mutated(text: str, random: Random) -> str:
    """With one line, of any part of the file, dropped, repeated, moved or changed in one word."""
    lines = text.split("\n")
    # Otherwise most would be in the bodies, where a change is seldom passed over.
    kinds: dict[str, list[int]] = {}
    for index, line in enumerate(lines):
        if line.strip()[:1] not in ("", "#", ";"):
            kinds.setdefault(re.sub(r"\d+|[A-Z].*", "", line.split()[0]), []).append(index)
    index = random.choice(random.choice([*kinds.values()]))
    words = re.split(r"(\w+|'')", lines[index])
    place = random.randrange(len(words) // 2 or 1) * 2 + (len(words) > 1)
    words[place] = random.choice(["0", "1", "2", "4", "true", "false", "", *words[1::2]])
    choices = [[], [lines[index]] * 2, *[["".join(words)]] * 5]
    if random.randrange(8):
        lines[index : index + 1] = random.choice(choices)
    else:
        lines.insert(index + 1, lines.pop(index))
    return "\n".join(lines)


def fault_of_mutation(text: str, llvm: int, random: Random) -> str | None:
    """Looks for one that is taken for the same. llc must then print the two alike, or refuse both."""
    for _ in range(_TRIES):
        other = mutated(text, random)
        if other != text and not changes_between(text, other, llvm):
            before, after = (printed(each, llvm) or "" for each in (text, other))
            if _without_order(before) == _without_order(after):
                return ""
            edit, effect = (unified_diff("", *each).splitlines() for each in ((text, other), (before, after)))
            return "\n".join(line for line in (*edit, *effect) if re.match(r"[-+](?![-+])", line))
    return None


def _without_order(text: str) -> list[list[str]]:
    """A moved entry changes the numbers that llc prints, and the order of its lists."""
    return sorted(
        sorted(line.replace(",", "").split())
        for line in re.sub(r"(%[a-z.-]*|id: |!)\d+|<0x\w+>", "", text).split("\n")
    )


def _formatted(text: str) -> str:
    return apply_edits(text, formatting_edits(text))


def _of_functions(changes: list[Change]) -> list[Change]:
    return [change for change in changes if change.subject == "body"]


_Trial = tuple[str, Callable[[], str | None]]
"""A name, and a function that gives what is wrong; None if there is nothing to judge."""


def _trials(args: argparse.Namespace, random: Random) -> Iterator[_Trial]:
    llvm = args.llvm_version

    def same(path: Path) -> str | None:
        text = path.read_text(encoding="utf-8")
        if args.question == "mutated":
            return fault_of_mutation(text, llvm, random)
        if args.question == "reprinted":
            other = printed(text, llvm)
            run = "".join(re.findall(r"(?m)^.*RUN:.*\n", text))
            return other and render(_of_functions(changes_between(text, run + other, llvm)))
        other = renumbered(text, random) if args.question == "renumbered" else _formatted(text)
        return render(changes_between(text, other))

    def edited(path: Path, edit: dict) -> str:
        text = path.read_text(encoding="utf-8")
        return fault_of_edit(text, edit["line"], edit["text"], llvm, random if args.renumber else None)

    if args.question != "edited":
        yield from ((str(path), lambda path=path: same(path)) for path in sorted(args.folder.rglob("*.mir")))
        return
    for case in map(json.loads, (args.folder / "cases.jsonl").read_text(encoding="utf-8").splitlines()):
        if edit := case.get("edit"):
            path = args.folder / case["path"]
            yield f"{path} {edit}", lambda path=path, edit=edit: edited(path, edit)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.campaigns.comparison", description=__doc__)
    parser.add_argument("question", choices=("renumbered", "formatted", "reprinted", "mutated", "edited"))
    parser.add_argument(
        "folder",
        type=Path,
        help='of .mir files; for `edited`, with a cases.jsonl of {"path": P, "edit": {"line": N, "text": T}}',
    )
    parser.add_argument("--renumber", action="store_true", help="renumber each edited file too")
    parser.add_argument("--count", type=int, help="take a sample of this size")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--llvm-version", type=int, default=22)
    args = parser.parse_args()
    random = Random(args.seed)
    trials = [*_trials(args, random)]
    outcomes: Counter[bool] = Counter()
    for name, trial in random.sample(trials, min(args.count, len(trials))) if args.count else trials:
        if (fault := trial()) is not None:
            outcomes[not fault] += 1
        if fault:
            print(name, *fault.splitlines()[:12], sep="\n    ", flush=True)
    print(f"{outcomes[True]} of {outcomes.total()} are as they should be")
    return int(outcomes[False] > 0)


if __name__ == "__main__":
    sys.exit(main())
