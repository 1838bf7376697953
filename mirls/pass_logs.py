"""What `mirls passes` and the editors have in common: how a question about a log is put, and answered."""

from collections.abc import Iterable, Sequence

from mirls.errors import UserError, suggestion
from mirls.terminal import counted
from mirls_backend.pipeline import Log, Step


def functions_named(log: Log, function: str | None, log_name: str) -> list[str]:
    """None means all."""
    if function is not None and function not in log.functions:
        raise UserError(f"{log_name} has no function `{function}`{suggestion(function, list(log.functions))}")
    return list(log.functions) if function is None else [function]


def steps_named(log: Log, functions: Sequence[str], name: str) -> list[Step]:
    """The dump with that number, or each function's dump after that pass."""
    if name.isdecimal() and 0 < int(name[:12]) <= len(log.steps):
        return [log.steps[int(name) - 1]]
    if steps := [step for function in functions if (step := log.made_by(name, function))]:
        return steps
    own = [step for function in functions for step in log.functions[function]]
    if before := next((step for step in own if step.name == name), None):
        raise UserError(f"the log shows only what `{name}` was given; that is dump {before.number + 1}")
    if runs := max((step.instance + 1 for step in own if step.id == name.partition(",")[0]), default=0):
        raise UserError(f"there is no `{name}`: that pass runs {counted(runs, 'time')}, counted from 0")
    raise UserError(
        f"the log has no dump after `{name}`{suggestion(name, sorted({step.id for step in own}))}"
    )


def register_named(written: str) -> str:
    """The sigil may be left out, and a class or a subregister left on."""
    name = written.strip().partition(":")[0].partition(".")[0]
    return name if name.startswith(("%", "$")) else f"{'$%'[name.isdecimal()]}{name}"


def verdicts(log: Log, faulty: Iterable[Step], dump_count: int) -> list[str]:
    """A sentence for each function that has a fault, or one that says that none has."""
    blamed: dict[str, Step] = {}
    for step in faulty:
        blamed.setdefault(step.function, step)
    sentences = [_blame(log, step) for step in blamed.values()]
    return sentences or [f"No errors or warnings in {counted(dump_count, 'dump')}."]


def _blame(log: Log, step: Step) -> str:
    subject = f"`{step.function}`" if step.function else "The function"
    if step.previous is not None:
        return f"{subject} first goes wrong {log.label(step)}."
    return f"{subject} is already wrong in its first dump{f', {log.label(step)}' * bool(step.id)}."


def failure_notes(log: Log) -> list[str]:
    """A sentence, if the log ends with the verifier's report or a crash in a machine pass."""
    if log.failure is None:
        return []
    last, complaint, crashed = log.failure
    if complaint:
        return [f"llc's verifier refuses `{last.function}` {log.label(last)}: {complaint}."]
    return [f"llc crashed in `{crashed}` on `{last.function}`, after dump {last.number + 1}."]
