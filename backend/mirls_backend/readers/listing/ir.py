"""IR that defines all that some listings name: the log's own where that is at hand, and else stand-ins."""

import re
from collections.abc import Iterable, Sequence

from mirls_backend.readers.listing.body import NAME, Mentions
from mirls_backend.readers.listing.logged_ir import LoggedModule, Signature
from mirls_backend.readers.listing.metadata import MadeUpMetadata
from mirls_grammar.named_tuple import NamedTuple

_MOST_UNNAMED = 200_000


class IrNeeds(NamedTuple):
    name: str
    """As IR spells it."""
    mentions: Mentions
    signature: Signature
    definition: Sequence[str] = ()
    subprogram: str = ""


def module_lines(
    functions: list[IrNeeds], module: LoggedModule | None, metadata: MadeUpMetadata
) -> list[str]:
    """Real declarations are used only beside a real definition."""
    taken: dict[str, dict[str, None]] = {}
    for name, block in (pair for each in functions for pair in each.mentions.taken_blocks):
        taken.setdefault(name, {})[block] = None
    defined = {each.name for each in functions}
    others = [IrNeeds(name, Mentions(), Signature()) for name in taken if name not in defined]
    definitions = [
        line for each in (*functions, *others) for line in _definition(each, taken.get(each.name, {}))
    ]
    real = module if any(each.definition for each in functions) else None
    declarations = _declarations(functions, definitions, defined | set(taken), real)
    lines = [*(module.target_lines if module else ()), *declarations, *definitions]
    return lines + metadata.lines(module.flags if module else ())


def _declarations(
    functions: list[IrNeeds], definitions: list[str], defined: set[str], module: LoggedModule | None
) -> list[str]:
    spaces = {name: space for each in functions for name, space in each.mentions.globals.items()}
    callees = {name for each in functions for name in each.mentions.callees}
    callees |= {each.signature.personality for each in functions}
    found: dict[str, str] = {f"@{name}": "" for name in defined}
    waiting = [f"@{name}" for name in spaces] + _symbols("\n".join(definitions))
    while waiting:
        symbol = waiting.pop()
        if symbol in found:
            continue
        found[symbol] = line = (module and module.declaration(symbol)) or ""
        waiting += _symbols(line)
        if line or symbol.startswith(("%", "@llvm.")):
            continue
        space = f"addrspace({spaces[symbol[1:]]}) " if spaces.get(symbol[1:]) else ""
        found[symbol] = (
            f"declare void {symbol}()" if symbol[1:] in callees else f"{symbol} = external {space}global i8"
        )

    def order(symbol: str) -> tuple[bool, int, str]:
        return symbol[0] == "@", int(symbol[1:20]) if symbol[1:].isdecimal() else -1, symbol

    return [found[symbol] for symbol in sorted(found, key=order) if found[symbol]]


def _symbols(text: str) -> list[str]:
    return [each for each in re.findall(rf'[@%]{NAME}|"[^"\n]*"', text) if each[0] != '"']


def _definition(function: IrNeeds, taken: Iterable[str]) -> list[str]:
    convention, attributes, personality = function.signature
    attached = f" !dbg {function.subprogram}" * bool(function.subprogram)
    if function.definition:
        head, *rest = function.definition
        tail = re.search(r" (?:section|align|gc|prefix|prologue|personality) [^()]*$| \{$", head)
        cut = tail.start() if tail else len(head)
        head = f"{head[:cut]} {attributes}".rstrip() + head[cut:].removesuffix(" {")
        return [f"{head}{attached} {{", *rest]
    parameters, body = _stand_in(function.mentions, taken)
    words = ["define", convention, "void", f"@{function.name}({parameters})", attributes]
    words += [f"personality ptr @{personality}"] * bool(personality)
    return [f"{' '.join(filter(None, words))}{attached} {{", *body, "}"]


def _stand_in(mentions: Mentions, taken: Iterable[str]) -> tuple[str, list[str]]:
    """llc counts unnamed values afresh, so every number up to the highest is defined."""
    blocks, allocas = mentions.blocks | dict.fromkeys(taken), dict.fromkeys(mentions.allocas.values())
    numbers = [int(name) for name in (*blocks, *mentions.values) if name.isdecimal() and len(name) < 10]
    first_block = min((name for name in blocks if name.isdecimal()), key=lambda n: (len(n), n), default="")
    entry = mentions.entry
    if not entry or entry in taken or (entry.isdecimal() and (entry != first_block or len(entry) > 4)):
        entry = "mirls.entry"
    first = int(entry) + 1 if entry.isdecimal() else 0
    lines = [f"{entry}:", *(f'  %{name} = alloca i8, addrspace("A")' for name in allocas)]
    named = [name for name in mentions.values if not (name.isdecimal() or name in allocas)]
    numbered = map(str, range(first, min(max(numbers, default=-1) + 1, _MOST_UNNAMED)))
    for name in (*named, *numbered, *(each for each in blocks if not each.isdecimal() and each != entry)):
        lines += ["  unreachable", f"{name}:"] if name in blocks else [f"  %{name} = inttoptr i8 0 to ptr"]
    return ", ".join(f"ptr %{number}" for number in range(first - 1)), [*lines, "  unreachable"]
