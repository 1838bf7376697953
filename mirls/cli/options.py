"""The flags that several commands share."""

import argparse
import os

from mirls.batch.tasks import Plan, plan_tasks
from mirls.errors import UserError
from mirls_backend.options import NAMEABLE_VERSIONS, Options, Origin, TargetFlags, origin_of
from mirls_backend.tables import DEFAULT_VERSION, SHIPPED_VERSIONS

# For each field of `TargetFlags`: llc's name for it, and its help.
_TARGET_FLAGS = {
    "triple": ("mtriple", "such as s390x-linux-gnu"),
    "march": ("march", "such as systemz"),
    "cpu": ("mcpu", "such as z15"),
    "features": ("mattr", "such as +vector,-soft-float"),
    "abi": ("target-abi", "such as lp64d"),
}


def add_target_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("target", "These win over RUN lines, the IR and mirls.toml.")
    for field, (llc_name, help) in _TARGET_FLAGS.items():
        action = "append" if field == "features" else "store"
        group.add_argument(f"--{field}", f"-{llc_name}", action=action, help=help)
        if llc_name != field:
            group.add_argument(f"--{llc_name}", dest=field, action=action, help=argparse.SUPPRESS)
    add_llvm_arguments(group)


def add_llvm_arguments(parser: argparse._ActionsContainer) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument(
        "--llvm-version",
        type=_llvm_version,
        metavar="N",
        help=f"the LLVM to agree with (default: the checkout's, what the file shows, or {DEFAULT_VERSION})",
    )
    group.add_argument(
        "--tables",
        type=os.path.abspath,
        metavar="DIR",
        help="use the tables that `mirls target import` wrote to DIR, and the target descriptions there",
    )


def add_origin_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "upgrading", "What old files were written for."
    ).add_mutually_exclusive_group()
    group.add_argument(
        "--from-version", type=int, choices=SHIPPED_VERSIONS, metavar="N", help="a release of LLVM"
    )
    group.add_argument(
        "--from-tables", type=os.path.abspath, metavar="DIR", help="an earlier `mirls target import`"
    )


def chosen_options(arguments: argparse.Namespace, settings: Options) -> Options:
    """The options of the settings, with those of `add_target_arguments` over them."""
    given = {field: getattr(arguments, field) or "" for field in _TARGET_FLAGS}
    target = TargetFlags(**given | {"features": ",".join(given["features"])})
    options = settings.with_llvm(arguments.llvm_version, arguments.tables)._replace(target=target)
    if (target.triple or target.march) and not options.may_have(target):
        raise UserError(
            f"`{target.march or target.triple}` is not a target of LLVM {options.tables().llvm_version}"
        )
    origin = origin_of(getattr(arguments, "from_version", None), getattr(arguments, "from_tables", None))
    return _upgrading_from(origin, options) if origin else options


def _upgrading_from(origin: Origin, options: Options) -> Options:
    flag = "--from-tables" if origin.tables_folder else "--from-version"
    if not (options.llvm_version or options.checkout):
        raise UserError(f"`{flag}` needs the LLVM to upgrade to: name it with `--llvm-version` or `--tables`")
    if origin.version > options.tables().llvm_version:
        raise UserError(
            f"`{flag}` names LLVM {origin.version}, which is newer than LLVM {options.tables().llvm_version}"
        )
    return options._replace(upgrades_from=origin)


def add_batch_arguments(parser: argparse.ArgumentParser) -> None:
    """Beside a positional `paths`, which the command adds."""
    parser.add_argument(
        "--jobs", "-j", type=positive, metavar="N", help="processes to use (default: one a core, if it pays)"
    )
    parser.add_argument(
        "--stdin-filename",
        default="<stdin>",
        metavar="PATH",
        help="the name of `-`, for reports and settings",
    )
    add_target_arguments(parser)


def planned(arguments: argparse.Namespace, suffixes: tuple[str, ...] = (".mir",)) -> Plan:
    """The files that `paths` names, each with its settings and the flags over them."""
    tasks, problems = plan_tasks(arguments.paths, arguments.stdin_filename, suffixes)
    # The flags are checked even when there is no file.
    distinct = {task.settings.options for task in tasks} or {Options()}
    options = {own: chosen_options(arguments, own) for own in distinct}
    return Plan(
        [
            task._replace(settings=task.settings._replace(options=options[task.settings.options]))
            for task in tasks
        ],
        problems,
    )


def _llvm_version(text: str) -> int:
    if text not in map(str, NAMEABLE_VERSIONS):
        raise argparse.ArgumentTypeError(
            f"expected a major version from {NAMEABLE_VERSIONS[0]} up, not {text!r}"
        )
    return int(text)


def positive(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"expected a number from 1 up, not {text!r}")
    return int(text)
