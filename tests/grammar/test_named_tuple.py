import copy
import inspect
import pickle
from collections import namedtuple

import pytest

from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span


class Ours(NamedTuple):
    first: int
    second: str = "b"

    @property
    def both(self):
        return self.first * self.second


class OfEqualLength(NamedTuple):
    left: int
    right: int


Standard = namedtuple("Ours", ["first", "second"])


def test_it_is_a_tuple_with_names_defaults_and_methods():
    assert Ours(2) == Ours(second="b", first=2) == (2, "b")
    assert (Ours(2).first, Ours(2).second, Ours(2).both) == (2, "b", "bb")
    assert OfEqualLength(right=1, left=0).right == 1
    assert [*inspect.signature(Ours).parameters] == ["first", "second"]
    assert Ours._field_defaults == {"second": "b"}
    match Ours(3):
        case Ours(first, second):
            assert (first, second) == (3, "b")


@pytest.mark.parametrize(
    "ask",
    [
        repr,
        hash,
        lambda record: record._fields,
        lambda record: record._asdict(),
        lambda record: repr(record._replace(second="c")),
        lambda record: repr(record._make([4, "d"])),
        lambda record: repr(copy.deepcopy(record)),
    ],
)
def test_it_answers_as_the_standard_one_does(ask):
    assert ask(Ours(1, "a")) == ask(Standard(1, "a"))


def test_it_can_be_sent_to_another_process():
    assert repr(pickle.loads(pickle.dumps(Span(1, 2)))) == "Span(start=1, end=2)"


def test_misuse_is_refused():
    with pytest.raises(TypeError, match=r"Ours.*'first'"):
        Ours()
    with pytest.raises(TypeError, match="third"):
        Ours(1)._replace(third=3)
    with pytest.raises(AttributeError):
        Ours(1).first = 2
