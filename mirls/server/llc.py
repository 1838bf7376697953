"""Finds the llc that the editor's settings name."""

import os
import shutil

from mirls.errors import UserError


def llc_of(setting: str) -> str:
    """A relative path is refused, since the project's files would then decide what runs."""
    if not setting:
        raise UserError("set mirls.llcPath in your editor's settings to the llc to check with")
    found = shutil.which(os.path.expanduser(setting))
    if found is None:
        raise UserError(f"mirls.llcPath is {setting}, and there is no such program")
    if not os.path.isabs(found):
        raise UserError("mirls.llcPath must be an absolute path, or the name of a program on PATH")
    return found
