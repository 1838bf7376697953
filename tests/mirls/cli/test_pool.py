import multiprocessing
import os
import subprocess
import sys
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest

from mirls.batch.run import run_tasks
from mirls.batch.tasks import Task
from mirls.settings import Settings
from tests.mirls.cli.command import TYPO, write

SCRIPT = """
import os
from mirls.batch.run import run_tasks
from mirls.batch.tasks import Task
from mirls.settings import Settings

def work(task):
    return os._exit(9) if task.path in "bcd" else task.path.upper()

if __name__ == "__main__":
    print(*run_tasks(work, [Task(path, Settings(), 1) for path in "abcdef"], 2, lambda task, how: how[-8:]), sep=",")
"""


def test_a_dead_worker_costs_only_its_file():
    done = subprocess.run(
        [sys.executable, write("script.py", SCRIPT)], capture_output=True, text=True, timeout=120
    )
    assert (done.stdout, done.stderr) == ("A,status 9,status 9,status 9,E,F\n", "")


LAUNCH = """
import multiprocessing, sys
from mirls.cli import launch

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv.pop(1))
    # The progress bar holds a semaphore.
    sys.stderr.isatty = lambda: True
    launch()
"""


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_check_leaves_nothing_behind(method):
    write("a.mir", TYPO)
    write("b.mir", TYPO)
    command = [sys.executable, write("script.py", LAUNCH), method, "check", "--jobs", "2"]
    # A socket's path would be too long in the test's own folder.
    with TemporaryDirectory() as scratch:
        environment = os.environ | {"TMPDIR": scratch}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
        assert (done.returncode, "2 files: 2 errors" in done.stdout) == (1, True)
        assert ("Warning" in done.stderr, os.listdir(scratch)) == (False, [])


def test_windows_gets_no_more_workers_than_it_can_wait_for():
    def in_processes(work, tasks, jobs, lost):
        yield from enumerate([jobs] * len(tasks))

    with patch("mirls.batch.pool.in_processes", in_processes), patch.object(sys, "platform", "win32"):
        assert set(run_tasks(str, [Task("a", Settings(), 1)] * 100, 128, None)) == {61}
