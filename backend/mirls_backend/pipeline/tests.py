"""Dumps as a `.mir` file that llc loads."""

import re
import shlex
from collections.abc import Iterator, Sequence

from mirls_backend.engine import Engine, Options
from mirls_backend.facets.features import Features
from mirls_backend.facets.listings import Listings
from mirls_backend.pipeline.log import Step
from mirls_backend.pipeline.views import Views
from mirls_backend.readers.listing.body import OPCODE, quoted
from mirls_backend.readers.listing.file import ListedFunction, translate
from mirls_backend.readers.listing.logged_ir import definition_in, ir_lines
from mirls_grammar.named_tuple import NamedTuple

_FLAG_NAMES = ("mtriple", "march", "mcpu", "mattr", "target-abi")


class MadeTest(NamedTuple):
    text: str
    made_up: list[str]
    """A sentence for each thing that the log does not say."""
    errors: int
    """How many mirls finds in it."""
    flags: list[str]
    """Those of its `RUN:` line, but for the files."""


def as_test(views: Views, steps: Sequence[Step], passes: Sequence[str] = ("-run-pass=none",)) -> MadeTest:
    """`steps` are of different functions. Of the ways to fill the gaps, it takes the first with no error."""
    best: MadeTest | None = None
    for made in _candidates(views, steps, passes):
        if best is None or made.errors < best.errors:
            best = made
        if not made.errors:
            break
    assert best
    return best


def _candidates(views: Views, steps: Sequence[Step], passes: Sequence[str]) -> Iterator[MadeTest]:
    options = views.guess.options
    plain = [views.function_of(step, options) for step in steps]
    real = [
        each._replace(definition=_definition(views, step)) for step, each in zip(steps, plain, strict=True)
    ]
    is_known = options.target.cpu or options.target.features or all(each.signature for each in plain)
    notes = [f"the target is guessed to be {options.target.triple}"] * (
        views.guess.is_target_guessed and views.guess.has_target
    )
    notes += [f"`{step.function}` is cut short in the log" for step in steps if not step.dump.is_whole]
    for chosen in [options] if is_known else _processors(options, plain):
        flags = chosen.target
        guessed = " ".join(filter(None, (flags.cpu, flags.features))) or "llc's default"
        own_notes = notes + [f"the CPU and its features are guessed: {guessed}"] * (not is_known)
        words = [f"-{name}={value}" for name, value in zip(_FLAG_NAMES, flags, strict=True) if value]
        words += [*passes, "-verify-machineinstrs"]
        run_line = f"# RUN: llc {shlex.join(words)} -o - %s\n"
        for functions in [real, plain] if real != plain else [plain]:
            mir, made_up = translate(functions, views.module_of(steps[-1]), run_line, is_tidy=True)
            diagnostics = Engine(chosen, keeps_functions=False).analyze(mir.text).diagnostics
            errors = sum(each.rule.severity == "error" for each in diagnostics)
            stripped = ["the IR is the log's own, without its metadata"] * (functions is real)
            yield MadeTest(mir.text, [*own_notes, *stripped, *made_up], errors, words)


def _definition(views: Views, step: Step) -> Sequence[str]:
    dump, module = step.dump, views.module_of(step)
    if module is None or dump.module_ir is None:
        return ()
    if dump.function_ir and dump.function_ir.start > dump.module_ir.start:
        return definition_in(ir_lines(views.log.read(dump.function_ir), dump.margin)) or ()
    return module.definition(quoted(step.function)) or ()


def _processors(options: Options, functions: list[ListedFunction]) -> Iterator[Options]:
    """The target's typical CPUs, or else its default one with the features that the opcodes need."""
    target = functions[0].target
    for cpu in Listings.of(target).typical_cpus:
        yield options._replace(target=options.target._replace(cpu=cpu))
    names = {
        found[1] for each in functions for line in each.listing.body() if (found := OPCODE.match(line.text))
    }
    opcodes = filter(None, map(target.tables.opcode, names))
    needs = {need.split()[0] for opcode in opcodes for need in Features.of(target).missing(opcode)}
    features = ",".join(f"+{need}" for need in sorted(needs) if re.fullmatch(r"\w[\w.-]*", need))
    yield options._replace(target=options.target._replace(features=features))
