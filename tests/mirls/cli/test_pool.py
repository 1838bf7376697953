import subprocess
import sys

from tests.mirls.cli.command import write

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
