"""What `mirls find` and `mirls replace` share with the editors' commands."""

from collections import Counter
from pathlib import Path

from mirls.batch.files import Source
from mirls.batch.tasks import Task
from mirls.errors import UserError
from mirls.linter import Finding, LaterRuns, findings_of
from mirls.settings import Settings
from mirls.terminal import counted
from mirls_backend.engine import CheckedFile, Engine
from mirls_backend.replace import Form, PatternError, read_pattern, read_template

SUFFIXES = (".mir", ".ll")


def has_bodies(path: str) -> bool:
    return not path.endswith(".ll")


def forms_of(pattern: str, template: str | None = None) -> tuple[Form, Form]:
    """With no template, the pattern stands for both."""
    try:
        read = read_pattern(pattern)
        return read, read if template is None else read_template(template, read)
    except PatternError as problem:
        raise UserError(str(problem)) from None


def may_match(path: str, pattern: Form) -> bool:
    """Some of LLVM's tests are not UTF-8, on purpose. That matters only in one that has the opcode."""
    try:
        return pattern.may_be_in(Path(path).read_bytes().decode(errors="replace"))
    except OSError:
        return True


def source_to_search(task: Task, pattern: Form) -> Source | None:
    """None for a file that cannot have the pattern."""
    if not (task.piped or may_match(task.path, pattern)):
        return None
    source = task.read()
    if "\r" in source.text and "\n" not in source.text:
        raise UserError(f"{task.path}: its lines end in a carriage return alone; save it with LF or CRLF")
    return source


def new_errors(before: str, after: str, settings: Settings) -> tuple[CheckedFile, list[Finding]]:
    """The texts have the same lines. An error is old if its rule was broken on its line before."""
    engine, later_runs = Engine(settings.options), LaterRuns(settings.options)

    def errors_in(text: str) -> tuple[CheckedFile, list[tuple[tuple[str, int], Finding]]]:
        checked = engine.analyze(text)
        findings = findings_of(checked, settings, later_runs.after(checked))
        return checked, [
            ((each.diagnostic.rule.name, checked.position(each.diagnostic.span.start)[0]), each)
            for each in findings
            if each.severity == "error" and not each.is_expected
        ]

    checked, errors = errors_in(after)
    old = Counter(place for place, _ in errors_in(before)[1]) if errors else Counter()
    new = []
    for place, finding in errors:
        old[place] -= 1
        new += [finding] if old[place] < 0 else []
    return checked, new


def summary_of(verb: str, instructions: int, checks: int, files: int, errors: int) -> str:
    changed = f"{counted(instructions, 'instruction')} and {counted(checks, 'FileCheck line')}"
    result = f" The result has {counted(errors, 'new error')}." if errors else ""
    return f"{verb} {changed} in {counted(files, 'file')}.{result}"
