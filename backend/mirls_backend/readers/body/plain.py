"""The quick route through a line is only for one that has nothing to report."""

from mirls_backend.model.findings import Report


class NeedsWholeLine(Exception):
    """A piece does not parse, or has something to report. The whole line's tree knows the right place."""


class _NoReport(Report):
    """Gives a piece up at its first finding, before any time goes into suggestions."""

    def append(self, *_: object, **__: object) -> None:
        raise NeedsWholeLine

    extend = add_unknown_name = append


NO_REPORT = _NoReport()
