"""python -m tests.campaigns.execution --target X86 --seed 1 --count 2000"""

import argparse
import shutil
import sys
from pathlib import Path

from tests.campaigns.execution.campaign import Campaign
from tests.campaigns.execution.programs import GENERAL
from tests.campaigns.execution.switches import conditions_of, switched_off
from tests.campaigns.execution.targets import TARGETS, machine_of, modules_of


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m tests.campaigns.execution",
        description="Apply code actions to random programs, and run those before and after.",
    )
    add = parser.add_argument
    add("--target", choices=TARGETS, default=TARGETS[0])
    add("--seed", type=int, default=1)
    add("--count", type=int, default=2000, help="apply at least so many actions")
    add("--action", action="append", default=[], metavar="NAME", help="try only this one; may be repeated")
    add("--kind", choices=("compiled", "shaped"), help="use only programs of this kind")
    add(
        "--programs",
        action="append",
        default=[],
        metavar="MODULE",
        help=f"use only the programs of this module in the target's folder, or `{GENERAL}` C; may be repeated",
    )
    add("--without", metavar="CONDITION", help="switch off a safety condition")
    add("--keep", type=Path, metavar="FOLDER", help="where to save a program that fails")
    add("--cache", type=Path, metavar="FOLDER", help="where to keep compiled programs for the next run")
    arguments = parser.parse_args()
    if missing := [tool for tool in machine_of(arguments.target).tools if not shutil.which(tool)]:
        parser.error(f"not on PATH: {', '.join(missing)}")
    for flag, given, known in (
        ("--without", filter(None, [arguments.without]), conditions_of(arguments.target)),
        ("--programs", arguments.programs, [GENERAL, *modules_of(arguments.target)]),
    ):
        if not set(given) <= set(known):
            parser.error(f"{flag} takes one of: {', '.join(known)}")
    return arguments


def main() -> int:
    arguments = _parse_arguments()
    campaign = Campaign(
        arguments.target, arguments.seed, actions=arguments.action, keep=arguments.keep, cache=arguments.cache
    )
    with switched_off(arguments.target, arguments.without):
        campaign.run(arguments.count, kind=arguments.kind, modules=arguments.programs)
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
