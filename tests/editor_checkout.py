"""A copy of the small LLVM checkout in which the editors' tests run, with an llc that notes each start."""

import os
import shutil
from pathlib import Path

from tests.support import require


def copy_checkout(folder):
    """Its tools are in `tools`. llc adds a line to `started`, and waits for as long as there is a `hold`."""
    shutil.copytree(Path(__file__).parent / "checkout", folder, dirs_exist_ok=True)
    real = Path(os.path.realpath(require("FileCheck-22"))).parent
    (folder / "tools").mkdir()
    for name in "FileCheck", "not":
        (folder / "tools" / name).symlink_to(real / name)
    llc = folder / "tools" / "llc"
    llc.write_text(
        f"#!/bin/sh\necho $$ >> '{folder}/started'\nwhile [ -e '{folder}/hold' ]; do sleep 0.02; done\n"
        f'exec {real}/llc "$@"\n'
    )
    llc.chmod(0o755)
    return folder
