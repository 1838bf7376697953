"""`mirls rewrite`."""

import argparse
import sys
from functools import partial

from mirls.batch.changes import delivery_of
from mirls.batch.editing import Edited, edit_files
from mirls.batch.garbage import collect_garbage_rarely
from mirls.batch.tasks import Task
from mirls.cli.options import add_batch_arguments, planned, positive
from mirls.errors import UserError, suggestion
from mirls.terminal import complain, counted, printable
from mirls_backend.engine import Engine
from mirls_backend.engine.catalogue import all_actions
from mirls_backend.engine.fixing import Changed
from mirls_backend.engine.rewriting import rewrite


def add_arguments(parser: argparse.ArgumentParser) -> None:
    summaries = _summaries()
    width = max(map(len, summaries), default=0)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "actions:\n" + "\n".join(
        f"  {name:<{width}}  {summary}" for name, summary in summaries.items()
    )
    parser.add_argument("action", metavar="ACTION", help="one of those below")
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, a folder, or - for standard input")
    parser.add_argument("--line", type=positive, metavar="N", help="only at this line of one file")
    parser.add_argument("--diff", action="store_true", help="print a diff, and change no file")
    add_batch_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    name, line = arguments.action, arguments.line
    if name not in _summaries():
        advice = suggestion(name, _summaries()) or "; `mirls rewrite --help` lists them"
        raise UserError(f"there is no action `{name}`{advice}")
    collect_garbage_rarely()
    tasks, problems = planned(arguments)
    if line and len(tasks) > 1:
        raise UserError("--line needs a single file")
    work = partial(_rewrite_file, name=name, line=line, as_diff=arguments.diff)
    outcomes = edit_files(work, tasks, arguments.jobs, problems)
    if outcomes is None:
        return 2
    count, files = sum(each.edit_count for each in outcomes), sum(bool(each.edit_count) for each in outcomes)
    if line and tasks and not (count or problems):
        reasons = [reason for _, reason in outcomes[0].refusals] or ["it does not apply to this line"]
        complain(f"{tasks[0].path}:{line}: `{name}` is not offered: {'; '.join(dict.fromkeys(reasons))}")
        return 1
    verb = "Would apply" if arguments.diff else "Applied"
    summary = f"{verb} `{name}` at {counted(count, 'place')} in {counted(files, 'file')}."
    if refused := sum(len({number for number, _ in each.refusals}) for each in outcomes):
        summary += f" It is refused at {counted(refused, 'line')}; `--line` tells why."
    print(printable(summary), file=sys.stderr)
    return 2 if problems else int(arguments.diff and count > 0)


def _summaries() -> dict[str, str]:
    return dict(sorted((action.name, action.summary) for action in all_actions()))


def _rewrite_file(task: Task, name: str, line: int | None, as_diff: bool) -> Edited:
    source = task.read()
    changed = Changed(source.text, 0)
    if not task.settings.is_excluded:
        changed = rewrite(Engine(task.settings.options), source.text, name, line - 1 if line else None)
    delivery = delivery_of(task, source, changed.text, as_diff=as_diff, note=changed.note)
    return Edited(delivery, changed.edit_count, changed.refusals)
