"""What a line of MIR says, from its tokens alone. So it works on any line, for any target."""

from collections.abc import Mapping

from mirls_backend.compare.rows import Meaning
from mirls_grammar.body.scanner import scan_unplaced
from mirls_grammar.lazy_pattern import lazy_pattern

_NUMBERED = frozenset(("LABEL", "BLOCK", "STACK_SLOT", "FIXED_SLOT", "CONSTANT", "JUMP_TABLE_INDEX"))
_QUOTABLE = frozenset(("GLOBAL", "EXTERNAL", "IR_VALUE", "IR_BLOCK"))
_TYPE_STARTS = frozenset(("SCALAR_TYPE", "POINTER_TYPE", "INTEGER_TYPE", "FLOAT_TYPE"))
_NEEDLESS_QUOTES = lazy_pattern(r'"([A-Za-z_.$][A-Za-z0-9_.$-]*)"')
_LONGEST_TYPE = len(["(", "<", "vscale", "x", "2", "x", "s8", ">", ")"])


class Metadata:
    """Tells a function's own `!N`, which may be renumbered, from the IR's."""

    def __init__(self, own: frozenset[str] = frozenset(), spellings: Mapping[str, str] | None = None) -> None:
        self.own = own
        self.spellings = spellings or {}
        """What the other side calls each of the IR's."""


def meaning_of(text: str, metadata: Metadata) -> Meaning:
    tokens = scan_unplaced(text)
    words: list[str] = []
    names: list[str] = []
    facts: list[tuple[str, str]] = []
    defined, index = 0, 0
    while index < len(tokens):
        token = tokens[index]
        kind, word = token.type, str(token)
        index += 1
        if kind == "VIRTUAL":
            name = f"%{plain_number(token[1:])}" if token[1] == "0" else word
            names.append(name)
            word = "%#"
            if tokens[index : index + 1] == ["."]:
                word += "".join(tokens[index : index + 2])
                index += 2
            if tokens[index : index + 1] == [":"] and index + 1 < len(tokens):
                facts.append((name, f":{tokens[index + 1]}"))
                index += 2
            following = tokens[index : index + _LONGEST_TYPE]
            is_typed = following[:1] == ["("] and ")" in following
            if is_typed and (following[1] == "<" or following[1].type in _TYPE_STARTS):
                length = [*map(str, following)].index(")") + 1
                facts.append((name, " ".join(following[:length])))
                index += length
        elif kind in _NUMBERED:
            prefix, number, *suffix = token.split(".", 2)
            names.append(f"%{prefix.lstrip('%')}.{plain_number(number)}")
            # Elsewhere the name after the number only repeats what the block or slot says of itself.
            word = ".".join([prefix, "#", *suffix]) if kind == "LABEL" else f"{prefix}.#"
            defined += kind == "LABEL" and index == 1
        elif kind == "METADATA_ID":
            word = f"!{plain_number(token[1:].strip())}"
            if word in metadata.own:
                names.append(word)
            word = "!#" if word in metadata.own else metadata.spellings.get(word, word)
        elif kind in _QUOTABLE and token[-1] == '"':
            word = _NEEDLESS_QUOTES.sub(r"\1", word)
        elif word == "=" and not defined:
            defined = len(names)
        words.append(word)
    return Meaning(" ".join(words), tuple(names), defined, tuple(facts))


def plain_number(digits: str) -> str:
    return digits.lstrip("0") or "0"
