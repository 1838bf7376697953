"""Puts the simplified parts of a file together."""

import re
from textwrap import indent

from mirls_backend.diagnostics import one_of, similar_names
from mirls_backend.edits import apply_edits
from mirls_backend.engine import Analysis, Engine, Options, TargetFlags
from mirls_backend.ide.renumber import renumberings
from mirls_backend.model import Function
from mirls_backend.simplify.body import simplified_body
from mirls_backend.simplify.header import simplified_header
from mirls_backend.simplify.ir import CPU_ATTRIBUTES, needed_ir
from mirls_backend.tables import TableSet
from mirls_grammar.ir import scan_ir

_COMMENT = re.compile(r"^#.*?(?=\r?$)", re.MULTILINE)
_LLC = re.compile(r"RUN:.*?\bllc(?:-\d+)?(?= )")
_LLC_FLAGS = ("-mtriple", "-march", "-mcpu", "-mattr", "-target-abi")


class NotSimplifiedError(Exception):
    """The message says why, for the user."""


def simplify(analysis: Analysis, options: Options, function_name: str | None = None) -> str:
    """The whole file, or one function of it. Comments outside the IR and the headers' values are kept."""
    functions = _chosen_functions(analysis, function_name)
    flags, keeps_cpu = _flags(analysis, functions, options.tables())
    texts = {function: _function_text(function) for function in functions}
    ir = needed_ir(texts, analysis.module or scan_ir(""), keeps_cpu=keeps_cpu)
    outside = (document.text for document in analysis.documents if document.function is None)
    comments = [line for text in outside for line in _COMMENT.findall(text)]
    text = "".join(f"{line}\n" for line in comments) + (f"--- |\n{indent(ir, '  ')}\n...\n" if ir else "")
    text = _with_run_line(text + "".join(texts.values()), flags, analysis)
    result = Engine(options._replace(target=TargetFlags())).analyze(text)
    if problem := _first_error(result):
        raise NotSimplifiedError(f"the simplified file would have an error, so it is left alone: {problem}")
    rewrites = (each for offset, _ in result.functions for each in renumberings(result, offset))
    text = apply_edits(text, (edit for rewrite in rewrites for edit in rewrite.edits))
    return text.replace("\n", "\r\n") if analysis.text.partition("\n")[0].endswith("\r") else text


def _chosen_functions(analysis: Analysis, name: str | None) -> list[Function]:
    if len(analysis.parts) > 1:
        raise NotSimplifiedError("a file that `split-file` cuts up cannot be simplified; take one part out")
    if problem := _first_error(analysis):
        raise NotSimplifiedError(f"the file has an error, which must be fixed first: {problem}")
    functions = [placed.function for placed in analysis.functions]
    if not functions:
        raise NotSimplifiedError("there is no machine function, or its target is not known; see `--triple`")
    chosen = [function for function in functions if name in (None, function.name)]
    if not chosen:
        like = similar_names(name or "", (function.name for function in functions))
        raise NotSimplifiedError(
            f"there is no function `{name}`" + (f"; did you mean {one_of(like)}?" if like else "")
        )
    return chosen


def _first_error(analysis: Analysis) -> str:
    errors = (found for found in analysis.diagnostics if found.rule.severity == "error")
    return next(
        (f"line {analysis.position(found.span.start)[0] + 1}: {found.message}" for found in errors), ""
    )


def _function_text(function: Function) -> str:
    comments = "".join(f"{line}\n" for line in _COMMENT.findall(function.text))
    body = f"\nbody: |\n{simplified_body(function)}" if function.blocks else ""
    return f"{comments}---\n{simplified_header(function)}{body}\n...\n"


def _flags(analysis: Analysis, functions: list[Function], tables: TableSet) -> tuple[TargetFlags, bool]:
    """The flags for the RUN line, and whether the CPU has to stay in the IR all the same."""
    flags, run_line = analysis.choice.flags, analysis.parts[0].run_line
    wishes = {tuple(f.ir.attributes.get(key) if f.ir else None for key in CPU_ATTRIBUTES) for f in functions}
    cpu, features = next(iter(wishes))
    if len(wishes) > 1 or (cpu and run_line and run_line.cpu not in ("", cpu)):
        return flags, True
    flags = flags._replace(cpu=cpu or flags.cpu)
    own = features.split(",") if features else []

    def with_features(names: list[str]) -> TargetFlags:
        return flags._replace(features=",".join(filter(None, [*names, flags.features])))

    def enabled(names: list[str]) -> object:
        triple, march, *rest = with_features(names)
        subtarget = tables.subtarget(triple or None, march or None, *rest)
        return subtarget and subtarget.features

    # clang lists every feature, most of which the CPU or another feature implies.
    wanted = enabled(own)
    for name in list(own):
        if enabled(rest := [other for other in own if other != name]) == wanted:
            own = rest
    return with_features(own), False


def _with_run_line(text: str, flags: TargetFlags, analysis: Analysis) -> str:
    run_line = analysis.parts[0].run_line
    added = []
    for flag, field, value in zip(_LLC_FLAGS, TargetFlags._fields, flags, strict=True):
        given = getattr(run_line, field, "")
        if field == "features":
            value = value.removesuffix(given).rstrip(",")
        elif given and value != given:
            text = text.replace(f"{flag}={given}", f"{flag}={value}")
        if value and (field == "features" or not given):
            added.append(f" {flag}={value}")
    if not re.fullmatch(r"[ \w.,+=-]*", "".join(added), re.ASCII):
        raise NotSimplifiedError(
            "the target's triple, CPU or features have characters that a RUN line cannot take"
        )
    if run_line and _LLC.search(text):
        return _LLC.sub(lambda command: command[0] + "".join(added), text, count=1)
    whole = "".join(f" {flag}={value}" for flag, value in zip(_LLC_FLAGS, flags, strict=True) if value)
    return f"# RUN: llc{whole} -run-pass=none -verify-machineinstrs -o - %s\n{text}"
