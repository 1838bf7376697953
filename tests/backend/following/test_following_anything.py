"""Half-typed FileCheck lines must crash nothing, and the edits must not overlap."""

import re
from itertools import pairwise
from random import Random

import pytest

from mirls_backend.engine import Engine, Options
from mirls_backend.engine.fixing import fix_all
from mirls_backend.ide.navigation import occurrences
from mirls_backend.ide.rename import CannotRename, rename
from mirls_backend.simplify import NotSimplifiedError, simplify
from tests.backend.following.support import lit_test
from tests.backend.following.test_following_renames import GENERATED, LISTED, TWO_OUTPUTS

PIECES = [
    "",
    "",
    " ",
    *[
        "{{",
        "}}",
        "[[",
        "]]",
        "%",
        ",",
        "=",
        "::",
        "(",
        "COPY",
        "{{.*}}",
        "[[A:]]",
        "[[#]]",
        ":3:4:",
        "id:",
        "\\",
        '"',
        "@f",
        "\ue000",
    ],
]
TEXTS = [
    GENERATED.replace(", implicit-def $cc", ""),
    GENERATED.replace("| FileCheck", "2>&1 | FileCheck"),
    lit_test(LISTED).replace("‸", ""),
    TWO_OUTPUTS,
]


def mangled(text, chance):
    def changed(pattern):
        start = chance.randint(0, len(pattern[0]))
        end = chance.choice([start, start + 1, start + 5, len(pattern[0])])
        return pattern[0][: chance.choice([0, start, start])] + chance.choice(PIECES) + pattern[0][end:]

    return re.sub(r"(?<=[KLTM]: ).*", lambda each: changed(each) if chance.random() < 0.5 else each[0], text)


def try_everything(text, chance):
    analysis = Engine(Options(22)).analyze(text)
    places = [found.end() for found in re.finditer(r"[%@.]|name: ", text)]
    for offset in chance.sample(places, min(8, len(places))):
        occurrences(analysis, offset)
        try:
            spans = sorted(edit.span for edit in rename(analysis, offset, chance.choice(["x", "77"])).edits)
        except CannotRename:
            continue
        assert all(first.end <= second.start for first, second in pairwise(spans))
    fix_all(Engine(Options(22)), text)
    try:
        simplify(analysis, Options(22), chance.choice([None, "f"]), drops_ir=chance.random() < 0.3)
    except NotSimplifiedError:
        return


@pytest.mark.parametrize("seed", range(len(TEXTS)))
def test_any_pattern(seed):
    chance = Random(seed)
    for _ in range(15):
        try_everything(mangled(TEXTS[seed], chance), chance)
