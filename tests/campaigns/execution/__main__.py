"""python -m tests.campaigns.execution --seed 1 --count 2000"""

import argparse
import shutil
import sys
from pathlib import Path

from tests.campaigns.execution.campaign import Campaign
from tests.campaigns.execution.switches import CONDITIONS, switched_off
from tests.campaigns.execution.toolchain import TOOLS


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m tests.campaigns.execution",
        description="Apply SystemZ's code actions to random programs, and run those before and after.",
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=2000, help="apply at least so many actions")
    parser.add_argument(
        "--without", choices=CONDITIONS, metavar="CONDITION", help="switch off one of: %(choices)s"
    )
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to save a program that fails")
    arguments = parser.parse_args()
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        parser.error(f"not on PATH: {', '.join(missing)}")

    campaign = Campaign(arguments.seed, arguments.keep)
    with switched_off(arguments.without):
        campaign.run(arguments.count)
    print(f"{'action':20}{'compiled':>10}{'shaped':>10}{'throughout':>12}")
    for name in sorted({name for name, _ in campaign.applied}):
        compiled, shaped = campaign.applied[name, "compiled"], campaign.applied[name, "shaped"]
        print(f"{name:20}{compiled:10}{shaped:10}{campaign.throughout[name]:12}")
    print(
        f"{campaign.applied.total()} applied and {campaign.refusals} refused in {campaign.programs} programs"
    )
    if campaign.skipped:
        print(f"{campaign.skipped} of them skipped: llc cannot build them even unchanged")
    print(*campaign.failures or ["no failure"], sep="\n")
    return 1 if campaign.failures else 0


if __name__ == "__main__":
    sys.exit(main())
