"""python -m tests.campaigns.selection --seed 1 --count 300"""

import argparse
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import fill

from tests.campaigns.execution.targets.systemz.machine import MACHINE
from tests.campaigns.selection.campaign import LEVELS, Campaign
from tests.campaigns.selection.constructs import CONSTRUCTS


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m tests.campaigns.selection",
        description="Select seeded C functions for SystemZ, and run them against clang's own build.",
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=300, help="how many functions")
    parser.add_argument("-O", dest="levels", action="append", choices="012", help="the default is all three")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to keep the C, IR and MIR")
    arguments = parser.parse_args()
    levels = [f"-O{level}" for level in arguments.levels] if arguments.levels else LEVELS
    if missing := [tool for tool in MACHINE.tools if not shutil.which(tool)]:
        parser.error(f"not on PATH: {', '.join(missing)}")

    with TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        campaign = Campaign(arguments.seed, folder)
        campaign.run(arguments.count, levels)
    print(fill(", ".join(f"{name} {count}" for name, count in campaign.constructs.items()), 110))
    absent = [name for name in CONSTRUCTS if not campaign.constructs[name]]
    print(f"{len(CONSTRUCTS)} constructs; not met: {', '.join(absent) or 'none'}")
    for level in levels:
        print(f"{level}: {campaign.agreed[level]} of {arguments.count} selected, with clang's results")
    print(f"{campaign.instructions} machine instructions")
    print(*campaign.refusals or ["none refused"], *campaign.failures or ["none wrong"], sep="\n")
    is_enough = all(campaign.agreed[level] >= 0.98 * arguments.count for level in levels)
    return 0 if is_enough and not campaign.failures else 1


if __name__ == "__main__":
    sys.exit(main())
