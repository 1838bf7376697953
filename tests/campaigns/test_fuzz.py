"""The fuzzers' properties, on seeded mutations of their seeds."""

import random
import re

import pytest

from tests.campaigns.fuzz.properties import PROPERTIES

ODD_PIECES = [*"\n\r\t\\'\"{}[]()<>|:,-#;%$@!&*?", "\ufeff", "\u2028", "é", "²", "---", "...", "9" * 30, ""]


def mutated(seeds, chooser):
    pieces = re.findall(r"\w+|\s+|.", chooser.choice(seeds))
    others = re.findall(r"\w+|\s+|.", chooser.choice(seeds))
    for _ in range(chooser.randint(1, 3)):
        index = chooser.randrange(len(pieces))
        pieces[index : index + chooser.randint(0, 1)] = [chooser.choice(chooser.choice([ODD_PIECES, others]))]
    return "".join(pieces)


@pytest.mark.parametrize("name", PROPERTIES)
def test_property_holds_for_mutated_seeds(name):
    check, make_seeds = PROPERTIES[name]
    seeds, chooser = make_seeds(), random.Random(0)
    for _ in range(600):
        text = mutated(seeds, chooser)
        try:
            check(text)
        except Exception as failure:
            failure.add_note(f"for {text!r}")
            raise
