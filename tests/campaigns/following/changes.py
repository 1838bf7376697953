"""What is done to a test. Each change gives the new text, and what mirls said of the checks."""

import io
import re
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from mirls.cli import main
from mirls_backend.engine import Engine, Options
from mirls_backend.ide.rename import CannotRename, rename
from mirls_backend.ide.renumber import renumberings
from mirls_backend.source.mentions import mentions
from mirls_backend.source.text_edits import apply_edits

_NEW_NAMES = ("sum", "renamed", "the_value", "x9z")
_MOST_TRIES = 5


def by_command(words: str, text: str, version: int, random: Random) -> tuple[str, str]:
    function = random.choice(re.findall(r"^name: +([\w.]+)", text, re.MULTILINE) or ["f"])
    with TemporaryDirectory() as scratch:
        path, result, said = Path(scratch, "test.mir"), Path(scratch, "result.mir"), io.StringIO()
        path.write_bytes(text.encode())
        arguments = [word.format(version=version, result=result, function=function) for word in words.split()]
        with redirect_stdout(io.TextIOWrapper(io.BytesIO())), redirect_stderr(said):
            main([*arguments, str(path)])
        notes = re.findall(r"\.mir: (.*); run `mirls update-checks`", said.getvalue())
        return (result if result.exists() else path).read_bytes().decode(), "; ".join(notes)


def renumbered(text: str, version: int, _: Random) -> tuple[str, str]:
    """The registers, blocks and slots of every function."""
    analysis = Engine(Options(version)).analyze(text)
    outcomes = [
        plan.work_out() for offset, _ in analysis.functions for plan in renumberings(analysis, offset)
    ]
    edits = {edit for outcome in outcomes for edit in outcome.edits}
    return apply_edits(text, edits), next((outcome.note for outcome in outcomes if outcome.note), "")


def _renamings(symbol, functions) -> list[str]:
    if symbol.kind == "%":
        return ["register-name", "register-number"]
    if symbol.kind == "@":
        return ["function" if symbol.name in functions else "global"]
    return {"%bb": ["block"], "%ir": ["ir-value"], "!": []}.get(symbol.kind, ["slot"])


def renamed(wanted: str, text: str, version: int, random: Random) -> tuple[str, str]:
    """One name of the wanted kind, or else of a kind that is chosen at random from those in the file."""
    analysis = Engine(Options(version)).analyze(text)
    functions = {placed.function.name for placed in analysis.functions}
    places: dict[str, dict[object, int]] = {}
    for base, source in analysis.functions:
        for mention in mentions(source):
            for kind in _renamings(mention.symbol, functions):
                places.setdefault(kind, {})[base, mention.symbol] = base + mention.name_span.start
    kinds = [kind for kind in sorted(places) if wanted in ("", kind)]
    for _ in range(_MOST_TRIES if kinds else 0):
        kind = random.choice(kinds)
        is_numbered = kind in ("register-number", "block", "slot")
        name = str(random.randrange(500, 1500)) if is_numbered else random.choice(_NEW_NAMES)
        try:
            edits, note = rename(analysis, random.choice([*places[kind].values()]), name)
        except CannotRename:
            continue
        return apply_edits(text, edits), note
    return text, ""


USUAL = {
    "format": partial(by_command, "format"),
    "fix": partial(by_command, "check --fix --llvm-version={version}"),
    "renumber": renumbered,
    "rename": partial(renamed, ""),
    "simplify": partial(by_command, "simplify --llvm-version={version} -o {result}"),
}
_KINDS = ("register-name", "register-number", "block", "slot", "function", "global", "ir-value")
CHANGES = {
    **USUAL,
    **{f"rename-{kind}": partial(renamed, kind) for kind in _KINDS},
    "one-function": partial(
        by_command, "simplify --function={function} --llvm-version={version} -o {result}"
    ),
    "drop-ir": partial(by_command, "simplify --drop-ir --llvm-version={version} -o {result}"),
}
