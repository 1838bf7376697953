"""What the API raises and warns of."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from mirls.errors import UserError
from mirls_backend.tables import TablesError


class InputError(ValueError):
    """A file cannot be read as text, or there are no tables for the LLVM version."""


class StaleChecksWarning(UserWarning):
    """The text that is returned is a test whose FileCheck lines may need updating. The message says why."""


class ActionError(ValueError):
    """An action is unknown or refused, or a text cannot be simplified or selected. The message says why."""


class EditError(ValueError):
    """An edit clashes with an earlier one, or is not about this module. The editor is as it was before."""


def warn_of(note: str) -> None:
    if note:
        warnings.warn(note, StaleChecksWarning, stacklevel=3)


@contextmanager
def as_input_error() -> Iterator[None]:
    try:
        yield
    except (UserError, TablesError) as problem:
        raise InputError(str(problem)) from None
