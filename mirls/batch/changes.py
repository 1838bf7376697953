"""What becomes of a changed text: it replaces its file, is printed, or is shown as a diff."""

import re
from collections.abc import Iterable, Sequence

from mirls.batch.files import Source
from mirls.batch.tasks import Task
from mirls.errors import UserError
from mirls.terminal import complain, write_verbatim
from mirls.writing import Change, Kind, write_all
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

NOTHING_WRITTEN = "the run has failed, so no file is changed"
_FIRST_WORDS = lazy_pattern(rb"(?:\xef\xbb\xbf)?(?>(?:\s++|#.*+)*)(?:---|name:)")
_BODY = lazy_pattern(rb"^(?:body:[ \t]*+|--- ++)\|", re.MULTILINE)


def _is_mir(path: str, data: bytes) -> bool:
    return path.endswith(".mir") or not data.strip() or bool(_FIRST_WORDS.match(data) and _BODY.search(data))


MIR = Kind("a MIR file", _is_mir)


class Delivery(NamedTuple):
    output: str = ""
    """What is to go to standard output."""
    change: Change | None = None
    warning: str = ""
    """What is to go to standard error."""


def delivery_of(
    task: Task, source: Source, text: str, *, as_diff: bool, note: str = "", may_be_ir: bool = False
) -> Delivery:
    """`note` says why the FileCheck lines of the new text may need updating."""
    delivery = _delivery(task, source, text, as_diff, is_ir=may_be_ir and task.path.endswith(".ll"))
    return delivery._replace(warning=note and about_checks(task.path, note))


def about_checks(path: str, note: str) -> str:
    return f"{path}: {note}; run `mirls update-checks`"


def hand_over(deliveries: Sequence[Delivery]) -> None:
    """All but the changes to files, which come first."""
    write_verbatim("".join(each.output for each in deliveries))
    for each in deliveries:
        if each.warning:
            complain(each.warning)


def _delivery(task: Task, source: Source, text: str, as_diff: bool, *, is_ir: bool) -> Delivery:
    old, new = source.mark + source.text, source.mark + text
    if as_diff:
        from mirls.batch.diffs import unified_diff

        return Delivery(unified_diff(task.path, old, new))
    if task.piped:
        return Delivery(new)
    if new == old:
        return Delivery()
    if not (is_ir or _is_mir(task.path, old.encode())):
        raise UserError(f"{task.path}: this is not {MIR.name}, so it is not overwritten")
    return Delivery(change=Change(task.path, old.encode(), new.encode()))


def changes_in(deliveries: Iterable[Delivery]) -> list[Change]:
    return [each.change for each in deliveries if each.change]


def write_unless_failed(changes: list[Change], problems: list[str]) -> bool:
    """Whether nothing is left unwritten. If something is, `problems` has gained the reason."""
    if not problems:
        try:
            write_all(changes)
            return True
        except UserError as problem:
            problems.append(str(problem))
    if changes:
        problems.append(NOTHING_WRITTEN)
    return not changes
