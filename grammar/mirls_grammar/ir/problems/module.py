"""Joins what is known of each section, and checks the names that the whole module shares."""

from collections.abc import Iterator

from mirls_grammar.ir.module import IrModule
from mirls_grammar.ir.problems.problem import IrProblem, undefined
from mirls_grammar.ir.problems.section import SHARED_NAME_USES, CheckedSection, checked, is_intrinsic
from mirls_grammar.ir.words import symbol_of, unquote
from mirls_grammar.text import Span

_Sections = list[tuple[int, CheckedSection]]
_SIGILS = {"global": "@", "metadata": "!", "comdat": "$"}


def problems_in(module: IrModule) -> Iterator[IrProblem]:
    """While the top level is broken, what seems undefined may not be."""
    sections = [(start, checked(section)) for start, section in module.sections]
    if problem := next(_outline_problems(sections), None):
        yield problem
        return
    defined = set[str]().union(*(section.symbols for _, section in sections))
    yield from _redefinitions(sections, defined)
    for kind in SHARED_NAME_USES:
        yield from _undefined_names(kind, sections, defined)
    yield from _undefined_addresses(sections, module)
    types = frozenset(symbol for _, section in sections for symbol in section.types)
    for start, section in sections:
        yield from (problem.shifted(start) for problem in section.local_problems(types))


def _outline_problems(sections: _Sections) -> Iterator[IrProblem]:
    for start, section in sections:
        if section.foreign_character:
            yield section.foreign_character.shifted(start)
    is_below_content = False
    for start, section in sections:
        if problem := section.top_level_problem(is_below_content=is_below_content):
            yield problem.shifted(start)
        is_below_content |= section.has_content


def _redefinitions(sections: _Sections, defined: set[str]) -> Iterator[IrProblem]:
    are_distinct = len(defined) == sum(len(section.definitions) for _, section in sections)
    if are_distinct and not any(section.has_numbered_global for _, section in sections):
        return
    seen: set[str] = set()
    last_number = -1
    for start, section in sections:
        for _, symbol, span, _, _ in section.definitions:
            if symbol in seen:
                message = f"the IR already has `{span.of(section.code)}`"
                yield IrProblem("redefinition", span.shifted(start), message)
            elif symbol[0] == "@" and symbol[1:].isdecimal():
                if int(symbol[1:21]) < last_number:
                    message = f"`{symbol}` must come before `@{last_number}`"
                    yield IrProblem("syntax", span.shifted(start), message)
                last_number = int(symbol[1:21])
            seen.add(symbol)


def _undefined_names(kind: str, sections: _Sections, defined: set[str]) -> Iterator[IrProblem]:
    """The first use of each."""
    suspects = [(start, each) for start, each in sections if not defined.issuperset(each.uses.get(kind, ()))]
    if not suspects:
        return
    known = {symbol for symbol in defined if symbol[0] == _SIGILS[kind]}
    reported: set[str] = set()
    for start, section in suspects:
        code, message = section.code, f"the IR has no {kind} `{{}}`"
        for problem in undefined(SHARED_NAME_USES[kind], code, Span(0, len(code)), message, known):
            symbol = symbol_of(problem.span.of(code))
            if symbol not in reported and not is_intrinsic(symbol):
                reported.add(symbol)
                yield problem.shifted(start)


def _undefined_addresses(sections: _Sections, module: IrModule) -> Iterator[IrProblem]:
    for start, section in sections:
        for address in section.block_addresses:
            function, name = module.functions.get(unquote(address[1])), address[2]
            if function and not name.isdecimal() and unquote(name) not in function.blocks:
                span = Span(*address.span(2)).shifted(start)
                yield IrProblem("undefined", span, f"`@{address[1]}` has no block `{name}`")
