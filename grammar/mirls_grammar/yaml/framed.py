"""Functions whose lines between `name:` and `body:` are those of an earlier one, as most in a test are."""

from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import SyntaxProblem
from mirls_grammar.yaml.nodes import BlockScalar, Mapping, Node, Scalar
from mirls_grammar.yaml.reader import read_last_block, read_yaml

_NAME_LINE = lazy_pattern(r"(?:--- *+\r?\n)?(?>(?:(?:#.*+|\r)?\n)*)(name): ++([\w$][\w$.-]*+) *+\r?\n")
_LONGEST_TEXT = 30_000
"""A longer function's time goes into its body."""
_MOST_MIDDLES = 2048
_SOUND_MIDDLES: set[str] = set()

_Entry = tuple[Scalar, Node]


class FramedMapping(Mapping):
    """It starts with `name`, ends with `body`, and has no problem. The nodes between are made on demand.

    A caller that has seen the same `middle` before needs none of them.
    """

    __slots__ = ("_body", "_entries", "_name", "_text", "middle", "middle_start")

    def __init__(self, text: str, name: _Entry, body: _Entry, middle_start: int, middle: str) -> None:
        self.start = name[0].start
        self.end = body[1].end
        self.middle_start = middle_start
        self.middle = middle
        self._text = text
        self._name = name
        self._body = body
        self._entries: list[_Entry] = []

    @property
    def entries(self) -> list[_Entry]:  # type: ignore[override]
        if not self._entries:
            whole = read_yaml(self._text)[0]
            assert isinstance(whole, Mapping)
            self._entries = [self._name, *whole.entries[1:-1], self._body]
        return self._entries

    def get(self, key: str) -> Node | None:
        return self._name[1] if key == "name" else self._body[1] if key == "body" else super().get(key)


def read_function_yaml(text: str) -> tuple[Node | None, list[SyntaxProblem]]:
    """Gives what `read_yaml` does, as a `FramedMapping` where it can."""
    line = _NAME_LINE.match(text) if len(text) <= _LONGEST_TEXT else None
    body_start = text.find("\nbody:", line.end() - 1) + 1 if line else 0
    if not (line and body_start):
        return read_yaml(text)
    middle = text[line.end() : body_start]
    (key_start, key_end), (start, end) = line.span(1), line.span(2)
    if middle in _SOUND_MIDDLES and (body := read_last_block(text, body_start)):
        name = Scalar(key_start, key_end, "name", key_start), Scalar(start, end, line[2], start)
        return FramedMapping(text, name, body, line.end(), middle), []
    whole, problems = read_yaml(text)
    if problems or not (isinstance(whole, Mapping) and _is_framed(whole, end, body_start)):
        return whole, problems
    if len(_SOUND_MIDDLES) >= _MOST_MIDDLES:
        _SOUND_MIDDLES.clear()
    _SOUND_MIDDLES.add(middle)
    framed = FramedMapping(text, whole.entries[0], whole.entries[-1], line.end(), middle)
    framed._entries = whole.entries
    return framed, problems


def _is_framed(mapping: Mapping, name_end: int, body_start: int) -> bool:
    (_, name), (key, body) = mapping.entries[0], mapping.entries[-1]
    is_last = key.start == body_start and isinstance(body, BlockScalar) and mapping.get("body") is body
    return is_last and name.end == name_end
