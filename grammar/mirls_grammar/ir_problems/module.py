"""The top level, and the names that the whole module shares."""

import re
from collections.abc import Iterator
from string import ascii_letters, digits, whitespace

from mirls_grammar.ir import BLOCK_ADDRESS, IrModule
from mirls_grammar.ir_outline import Entity
from mirls_grammar.ir_problems.function import function_problems
from mirls_grammar.ir_problems.problem import LOCAL_USE, NO_TYPE, IrProblem, undefined, words_from
from mirls_grammar.ir_words import NAME, STRING, blanked, closing_bracket, symbol_of, unquote
from mirls_grammar.text import Span, line_around

_CHARACTERS = f'{ascii_letters}{digits}{whitespace}_"#$%(),*+.:<=>@[\\]^{{|}}!-'
_LONE_HASH = re.compile(r"#(?!\s*+(?:\d|dbg_))")
_STRING = re.compile(STRING)
_WHOLE_ENTITY = {
    "target": re.compile(rf"target\s++\w++\s*+=\s*+{STRING}"),
    "source_filename": re.compile(rf"source_filename\s*+=\s*+{STRING}"),
    "comdat": re.compile(rf"\${NAME}\s*+=\s*+comdat\s++\w++"),
}
_BRACKETED = {
    "metadata": re.compile(r"\s*+=\s*+(?:distinct\s*+)?!\s*+(?:\{|\w++\s*+\()"),
    "named-metadata": re.compile(r"\s*+=\s*+!\s*+\{"),
    "attributes": re.compile(r"\s*+=\s*+\{"),
}
_DATA = re.compile(r"\b(?:prefix|prologue|personality)\b|!")
_NOT_AFTER_PARAMETERS = re.compile(r"\([^()]*+\)|([@%{}]|\n\s*+[A-Z]|\b(?:void|ptr|i\d+)\b)")
_NOT_IN_A_VARIABLE = re.compile(rf"@{NAME}\s*+\(|\n\s*+(?:[A-Z](?![^()\n]*+[,)|])|ret\b)")
_GLOBAL_USE = re.compile(rf"@{NAME}")
_NODE_USE = re.compile(r"!\d++")
_COMDAT_USE = re.compile(rf"comdat\s*+\(\s*+(\${NAME})")


def problems_in(module: IrModule) -> Iterator[IrProblem]:
    """While the top level is broken, what seems undefined may not be."""
    code = _STRING.sub(_emptied, module.code)
    if problem := _foreign_character(code) or next(_top_level_problems(code, module.entities), None):
        yield problem
        return
    yield from _redefinitions(module.entities, code)
    defined = {entity.symbol for entity in module.entities}
    yield from _undefined_globals(code, defined)
    if "blockaddress" in code:
        yield from _undefined_addresses(code, module)
        code = BLOCK_ADDRESS.sub(lambda address: blanked(address[0]), code)
    types = {entity.symbol for entity in module.entities if entity.kind == "type"}
    for entity in module.entities:
        if entity.kind in ("define", "declare"):
            function = module.functions[unquote(entity.symbol_span.of(code)[1:])]
            if function.span == entity.symbol_span:
                yield from function_problems(code, entity, function, types)
        elif entity.kind != "uselistorder" and code.find("%", *entity.span) >= 0:
            yield from undefined(LOCAL_USE, code, entity.span, NO_TYPE, types)


def _emptied(string: re.Match[str]) -> str:
    code, (start, end) = string.string, string.span()
    is_name = code[start - 1 : start] in ("@", "%", "$") or code.startswith(":", end)
    return string[0] if is_name else f'"{blanked(string[0][2:])}"'


def _foreign_character(code: str) -> IrProblem | None:
    others = code.encode(errors="replace").translate(None, _CHARACTERS.encode())
    if not (others or code.count('"') % 2 or _LONE_HASH.search(code)):
        return None
    suspects = re.finditer(rf'{STRING}|"|{_LONE_HASH.pattern}|[^{re.escape(_CHARACTERS)}]', code)
    found = next((each for each in suspects if len(each[0]) == 1), None)
    if found is None:
        return None
    if found[0] == '"':
        return IrProblem("syntax", words_from(code, found.start()), "a string in the IR is not closed")
    help = "a comment in the IR starts with `;`" if found[0] in "#/" else ""
    return IrProblem("syntax", words_from(code, found.start()), f"IR cannot have a `{found[0]}` here", help)


def _top_level_problems(code: str, entities: list[Entity]) -> Iterator[IrProblem]:
    done, has_content = 0, False
    for entity in entities:
        yield from _stray(code, done, entity.span.start)
        if entity.kind in ("target", "source_filename"):
            if has_content:
                yield IrProblem(
                    "syntax", entity.symbol_span, f"`{entity.kind}` must come before the rest of the IR"
                )
        else:
            has_content = True
        if entity.kind in ("define", "declare") and not entity.symbol:
            yield IrProblem("syntax", entity.symbol_span, "this function needs a name, such as `@f`")
        elif entity.kind == "define" and entity.body is None:
            help = "give it one, if only `{ ret void }`, or write `declare`"
            yield IrProblem("syntax", entity.symbol_span, f"`{entity.symbol}` has no body", help)
        elif not entity.is_closed:
            yield IrProblem("syntax", entity.symbol_span, f"the body of `{entity.symbol}` has no `}}`")
        elif entity.kind in _BRACKETED and not _BRACKETED[entity.kind].match(code, entity.symbol_span.end):
            example = "{ … }" if entity.kind == "attributes" else "!{ … }"
            yield IrProblem("syntax", entity.symbol_span, f"expected `= {example}` after this")
        done = _end_of(code, entity)
        if entity.kind in _BRACKETED and code[done - 1] not in ")}":
            yield IrProblem(
                "syntax", entity.symbol_span, f"`{entity.symbol}` must end with its closing bracket"
            )
    yield from _stray(code, done, len(code))


def _stray(code: str, start: int, end: int) -> Iterator[IrProblem]:
    if rest := code[start:end].lstrip():
        message = "expected a function, a global, a type, attributes or metadata"
        yield IrProblem("syntax", words_from(code, end - len(rest)), message)


def _end_of(code: str, entity: Entity) -> int:
    """Where it surely ends, if that is before the next entity starts."""
    kind, (start, end) = entity.kind, entity.span
    if kind in _WHOLE_ENTITY:
        whole = _WHOLE_ENTITY[kind].match(code, start, end)
        return whole.end() if whole else end
    if code.find("\n", start, end) < 0:
        return end
    if kind in _BRACKETED:
        return closing_bracket(code, start, end)
    intruder = None
    if kind == "declare":
        after = closing_bracket(code, entity.symbol_span.end, end)
        if not _DATA.search(code, after, end):
            intruder = next(
                (each for each in _NOT_AFTER_PARAMETERS.finditer(code, after, end) if each[1]), None
            )
    elif kind in ("variable", "type"):
        intruder = _NOT_IN_A_VARIABLE.search(code, start, end)
    return max(line_around(code, intruder.end() - 1).start, entity.symbol_span.end) if intruder else end


def _redefinitions(entities: list[Entity], code: str) -> Iterator[IrProblem]:
    seen: set[str] = set()
    last_number = -1
    for kind, symbol, span, _, _ in entities:
        if not symbol[1:] or kind in ("named-metadata", "attributes", "summary"):
            continue
        if symbol in seen:
            yield IrProblem("redefinition", span, f"the IR already has `{span.of(code)}`")
        elif symbol[0] == "@" and symbol[1:].isdecimal():
            if int(symbol[1:21]) < last_number:
                yield IrProblem("syntax", span, f"`{symbol}` must come before `@{last_number}`")
            last_number = int(symbol[1:21])
        seen.add(symbol)


def _undefined_globals(code: str, defined: set[str]) -> Iterator[IrProblem]:
    whole = Span(0, len(code))
    symbols = {each for each in defined if each[:1] == "@"}
    for problem in undefined(_GLOBAL_USE, code, whole, "the IR has no global `{}`", symbols):
        # An intrinsic needs no declaration.
        if not symbol_of(problem.span.of(code)).startswith("@llvm."):
            yield problem
    yield from undefined(_NODE_USE, code, whole, "the IR has no metadata `{}`", defined)
    yield from undefined(
        _COMDAT_USE, code, whole, "the IR has no comdat `{}`", {each for each in defined if each[:1] == "$"}
    )


def _undefined_addresses(code: str, module: IrModule) -> Iterator[IrProblem]:
    for address in BLOCK_ADDRESS.finditer(code):
        function, name = module.functions.get(unquote(address[1])), address[2]
        if function and not name.isdecimal() and unquote(name) not in function.blocks:
            yield IrProblem("undefined", Span(*address.span(2)), f"`@{address[1]}` has no block `{name}`")
