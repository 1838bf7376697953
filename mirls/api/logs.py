"""A pass log, as a script reads it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from os import PathLike, fspath

from mirls.api.checking import diagnostics_of, engine_for
from mirls.api.errors import InputError, as_input_error
from mirls.api.modules import Module, module_of
from mirls.batch import logs
from mirls_backend.engine import Engine
from mirls_backend.pipeline import Step, Views, as_test


@dataclass(frozen=True, kw_only=True)
class Dump:
    """One function, as one place in the log shows it."""

    function: str
    after: str
    """The pass that left it so, such as `greedy,1`; empty if the log does not tell."""
    is_changed: bool
    """Whether it differs from the function's dump before."""
    line: int
    """In the log."""
    _step: Step = field(repr=False, compare=False)
    _views: Views = field(repr=False, compare=False)

    def text(self) -> str:
        """As a `.mir` test, with what the log leaves out made up."""
        return as_test(self._views, [self._step]).text

    def module(self) -> Module:
        """That test, read."""
        options = self._views.guess.options
        checked = Engine(options).analyze(self.text())
        return module_of(checked, tuple(diagnostics_of(checked, options)))


@dataclass(frozen=True, kw_only=True)
class Log:
    dumps: tuple[Dump, ...]


@contextmanager
def open_log(
    path: str | PathLike[str],
    *,
    triple: str = "",
    cpu: str = "",
    features: str = "",
    llvm_version: int | None = None,
) -> Iterator[Log]:
    """A log may be larger than memory, so a dump is read only when it is asked for, inside the `with`."""
    with ExitStack() as stack:
        with as_input_error():
            log = stack.enter_context(logs.open_log(fspath(path)))
            if not log.is_log:
                raise InputError(f"{fspath(path)}: this has no dump of a machine function")
            views = Views(log, engine_for(triple, cpu, features, llvm_version).options)
        yield Log(dumps=tuple(_dump(step, views) for step in log.steps))


def _dump(step: Step, views: Views) -> Dump:
    maker = views.log.maker_of(step)
    return Dump(
        function=step.function,
        after=maker.name if maker else "",
        is_changed=step.dump.is_changed,
        line=step.dump.line + 1,
        _step=step,
        _views=views,
    )
