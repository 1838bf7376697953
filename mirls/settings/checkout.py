"""Reads the version of an LLVM source tree."""

import os
import re

from mirls.errors import UserError
from mirls_backend.options import Checkout, Options
from mirls_backend.tables import TablesError
from mirls_backend.tables.storage import COMMON_FILE

VERSION_FILE = os.path.join("cmake", "Modules", "LLVMVersion.cmake")
TABLES_FOLDER = "mirls-tables"
"""At the top of the tree. Tables there are used unless something else is named."""


def read_checkout(path: str) -> Checkout:
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            text = re.sub("#.*", "", file.read())
    except OSError as problem:
        raise UserError(f"{path}: {str(problem.strerror).lower()}") from None
    major = _number("LLVM_VERSION_MAJOR", text)
    if not major:
        raise UserError(
            f"{path}: `LLVM_VERSION_MAJOR` is not set to a number; name the version in mirls.toml"
        )
    # Releases start at N.1.0, and the main branch calls itself N.0.0 on its way there.
    return Checkout(major, path, is_snapshot=_number("LLVM_VERSION_MINOR", text) == 0)


def _number(variable: str, text: str) -> int | None:
    found = re.search(rf'\b(?i:set)\s*\(\s*{variable}\s+"?([0-9]{{1,4}})\b', text)
    return int(found[1]) if found else None


def top_of(checkout: Checkout) -> str:
    return checkout.version_file.removesuffix(VERSION_FILE)


def imported_tables(checkout: Checkout) -> Options:
    """The checkout, with the tables at its top if it has any."""
    options, folder = Options(checkout=checkout), os.path.join(top_of(checkout), TABLES_FOLDER)
    if not os.path.isfile(os.path.join(folder, COMMON_FILE)):
        return options
    try:
        return options.with_llvm(None, folder, "imported")
    except TablesError as problem:
        raise UserError(problem) from None
