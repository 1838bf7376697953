import argparse
import sys
from functools import partial
from pathlib import Path

from mirls_backend.tables.model import TablesError

from .driver import build_tables, rebuild_passes

parser = argparse.ArgumentParser(
    prog=f"python -m {__package__}", description="Build target tables from a libLLVM that has no headers."
)
parser.add_argument("library", type=Path, help="libLLVM.so of LLVM 22 or 23")
parser.add_argument("output", type=Path, help="the folder to write or replace")
parser.add_argument("targets", nargs="*", help="only these backends")
parser.add_argument("--only-passes", action="store_true", help="keep the other tables of the folder")
options = parser.parse_args()
try:
    if options.only_passes:
        rebuild_passes(options.library, options.output)
    else:
        build_tables(options.library, options.output, partial(print, flush=True), options.targets)
except TablesError as error:
    sys.exit(f"error: {error}")
