import argparse
import sys
from pathlib import Path

from mirls_backend.tables.model import TablesError
from mirls_backend.tables.storage import COMMON_FILE, LLC_FILE, SUFFIX

from .driver import build_tables, rebuild_passes


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m mirls.table_builder", description="Build target tables from an installed LLVM."
    )
    parser.add_argument("--llvm-config", required=True, metavar="PATH", help="that LLVM's llvm-config")
    parser.add_argument(
        "--output", required=True, type=Path, metavar="DIR", help="the folder to write or replace"
    )
    parser.add_argument(
        "--work", type=Path, metavar="DIR", help="keep programs and raw dumps here and reuse them"
    )
    parser.add_argument(
        "--target", action="append", default=[], metavar="NAME", help="only this backend; repeatable"
    )
    parser.add_argument("--only-passes", action="store_true", help="keep the other tables of the folder")
    options = parser.parse_args()
    others = {
        path.stem for path in options.output.glob(f"*{SUFFIX}") if path.name not in (COMMON_FILE, LLC_FILE)
    }
    if options.target and not others.issubset(options.target):
        parser.error(f"{options.output} has other targets; `mirls target import` adds to a folder")
    try:
        if options.only_passes:
            rebuild_passes(options.llvm_config, options.output, options.work)
            return 0
        build_tables(
            options.llvm_config,
            options.output,
            lambda step: print(step, flush=True),
            options.work,
            options.target,
        )
    except TablesError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
