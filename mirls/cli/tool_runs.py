"""What the commands that run LLVM's tools on many tests share: their flags, and working in parallel."""

import argparse
import asyncio
import math
import os
import shutil
import sys
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from mirls.batch.tasks import Plan, Task, plan_tasks
from mirls.cli.options import positive
from mirls.errors import UserError
from mirls.running.shell import DEFAULT_TIMEOUT, Shell
from mirls.running.tools import Tools, find_tools
from mirls.terminal import counted

if TYPE_CHECKING:
    from tqdm import tqdm

Result = TypeVar("Result")


def add_run_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a test, a folder, or - for standard input")
    add_tool_arguments(parser)
    parser.add_argument(
        "--stdin-filename", default="stdin.mir", metavar="PATH", help="where `-` is taken to be"
    )


def add_tool_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--bin",
        metavar="DIR",
        help="the folder of llc and FileCheck (default: the checkout's build, or PATH)",
    )
    add(
        "--timeout",
        type=_seconds,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help=f"for each command, or 0 for no limit (default: {DEFAULT_TIMEOUT:g})",
    )
    add("--jobs", "-j", type=positive, metavar="N", help="tests at a time (default: one a core)")


def _seconds(text: str) -> float:
    try:
        if 0 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number of seconds, not {text!r}")


def planned_tests(arguments: argparse.Namespace) -> Plan:
    """As in LLVM, what lies in an `Inputs` folder is no test unless it is named."""
    tasks, problems = plan_tasks(arguments.paths, arguments.stdin_filename)
    folders = [os.path.join(os.path.abspath(path), "") for path in arguments.paths if os.path.isdir(path)]

    def is_test(task: Task) -> bool:
        path = os.path.abspath(task.path)
        inner = (path.removeprefix(folder) for folder in folders if path.startswith(folder))
        return is_named(task, arguments) or any("Inputs" not in each.split(os.sep) for each in inner)

    tests = list(filter(is_test, tasks))
    if not (tests or problems):
        places = ", ".join(arguments.paths[:3]) + ", ..." * (len(arguments.paths) > 3)
        raise UserError(f"there is no `.mir` test in {places}, or each is ignored or excluded")
    return Plan(tests, problems)


def is_named(task: Task, arguments: argparse.Namespace) -> bool:
    return task.piped is not None or task.path in arguments.paths


def tools_finder(arguments: argparse.Namespace) -> Callable[[Task], Tools]:
    """Tests of one folder share a search."""

    @cache
    def find(folder: str, tools_folder: str, version: int | None) -> Tools:
        return find_tools(os.path.join(folder, "test"), tools_folder, version)

    return lambda task: find(
        os.path.dirname(task.path),
        arguments.bin or task.settings.tools_folder,
        task.settings.options.llvm_version,
    )


def in_shells(
    work: Callable[[Shell, Task], Awaitable[Result]],
    tasks: Sequence[Task],
    arguments: argparse.Namespace,
    show: Callable[[Task, Result], None] = lambda task, result: None,
) -> list[Result]:
    """In the order of `tasks`. `show` is given each result as soon as those before it are in."""
    results: dict[int, Result] = {}
    waiting, shown = iter(enumerate(tasks)), 0

    async def take_turns() -> None:
        nonlocal shown
        async with Shell(arguments.timeout or None) as shell:
            for index, task in waiting:
                results[index] = await work(shell, task)
                with bar.external_write_mode() if bar is not None else nullcontext():
                    while shown in results:
                        show(tasks[shown], results[shown])
                        shown += 1
                    sys.stdout.flush()
                if bar is not None:
                    bar.update()

    async def run_all() -> None:
        jobs = min(arguments.jobs or os.cpu_count() or 1, len(tasks))
        await asyncio.gather(*(take_turns() for _ in range(jobs)))

    with progress_bar(total=len(tasks), unit=" tests") as bar:
        asyncio.run(run_all())
    return [results[index] for index in range(len(tasks))]


def progress_bar(**style: Any) -> "AbstractContextManager[tqdm[Any] | None]":
    """Only on a terminal."""
    if not sys.stderr.isatty():
        return nullcontext()
    from tqdm import tqdm

    # tqdm shows nothing on a terminal that does not tell its size.
    columns, rows = shutil.get_terminal_size()
    bar: tqdm[Any] = tqdm(leave=False, ncols=columns - 1, nrows=rows, **style)
    return bar


def each_once(problems: Iterable[str]) -> list[str]:
    """A problem that many tests share, such as a missing tool, gets one line."""
    counts = Counter(filter(None, problems))
    return [each if count == 1 else f"{each} ({counted(count, 'test')})" for each, count in counts.items()]
