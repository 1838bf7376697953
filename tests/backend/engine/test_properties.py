"""What holds of the engine for any text."""

from copy import copy
from random import Random

import pytest

from mirls_backend.checks.kinds import FunctionCheck, InstructionCheck, OperationCheck
from mirls_backend.engine import Engine, Options, functions
from mirls_backend.engine.check_index import CheckIndex
from mirls_backend.engine.documents import Interrupted
from mirls_backend.engine.runner import Runner
from mirls_backend.rewrites import Offers
from tests.backend.engine.texts import LOOP, edited, samples

OPTIONS = Options(llvm_version=22)


def fresh(text):
    found = Engine(OPTIONS).analyze(text).diagnostics
    assert [each.message for each in found if each.rule.name == "internal-error"] == [], text
    return found


@pytest.mark.parametrize("seed", range(8))
def test_the_findings_after_edits_are_those_of_a_fresh_run(seed):
    random = Random(seed)
    for first in [LOOP] * 6 + random.sample(samples(), 10):
        engine, history = Engine(OPTIONS), [first]
        for _ in range(15):
            assert engine.analyze(history[-1]).diagnostics == fresh(history[-1]), history[-2:]
            # Undoing mends mistakes, which must uncover what they hid.
            history.append(random.choice(history) if random.random() < 0.4 else edited(history[-1], random))


@pytest.mark.parametrize("seed", range(4))
def test_work_that_was_interrupted_leaves_nothing_stale(seed):
    random, engine = Random(seed), Engine(OPTIONS)

    def pause():
        if random.random() < 0.1:
            raise Interrupted

    interruptions = 0
    for _ in range(30):
        text = edited(LOOP, random)
        try:
            engine.analyze(edited(LOOP, random), pause=pause)
        except Interrupted:
            interruptions += 1
        assert engine.analyze(text).diagnostics == fresh(text), text
    assert interruptions


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_the_checks_in_a_phase_does_not_matter(seed, monkeypatch):
    random = Random(seed)
    texts = [edited(text, random) for text in [LOOP] * 60 + samples()] + samples()
    expected = [*map(fresh, texts)]

    def shuffled_runner(target):
        kinds = [
            target.plugin.members("checks", kind)
            for kind in (OperationCheck, InstructionCheck, FunctionCheck)
        ]
        return Runner(target, CheckIndex(*(random.sample(checks, len(checks)) for checks in kinds)))

    monkeypatch.setattr(functions, "runner_for", shuffled_runner)
    for text, found in zip(texts, expected, strict=True):
        assert fresh(text) == found, text


def picture(part, seen):
    """All that the model holds, but for memos, as plain data."""
    if isinstance(part, dict):
        return [(picture(key, seen), picture(value, seen)) for key, value in part.items()]
    if isinstance(part, list | tuple | set | frozenset):
        return [picture(each, seen) for each in part]
    if not type(part).__module__.startswith("mirls_backend.model") or id(part) in seen:
        return part
    seen.add(id(part))
    names = [name for kind in type(part).__mro__ for name in getattr(kind, "__slots__", ())]
    names += getattr(part, "__dict__", ())
    return [(name, picture(getattr(part, name), seen)) for name in names if name != "memo"]


def test_no_check_or_action_changes_a_model(monkeypatch):
    read_function, pictures = functions.read_function, []

    def read_and_picture(*arguments):
        read = read_function(*arguments)
        pictures.append((read.function, picture(read.function, set())))
        return read

    monkeypatch.setattr(functions, "read_function", read_and_picture)
    for text in samples():
        for function in Engine(OPTIONS).analyze(text).model.functions:
            offers = Offers(function, [])
            for instruction in function.instructions():
                list(offers.at(instruction))
    assert len(pictures) > 100
    for function, before in pictures:
        assert picture(function, set()) == before


def test_an_edit_keeps_the_header_and_the_other_blocks():
    engine = Engine(OPTIONS)
    before = engine.analyze(LOOP).model.functions[1]
    after = engine.analyze(LOOP.replace("STGRL %6", "STGRL %4")).model.functions[1]
    assert after.header is before.header
    assert [new is old for new, old in zip(after.blocks, before.blocks, strict=True)] == [1, 1, 1, 0, 1]


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [("ret i64 0", "ret i64 1", [True, False]), ("i64 0\n  declare", "i64 100\n  declare", [True, True])],
)
def test_an_edit_in_the_ir_redoes_only_the_functions_that_read_it(old, new, kept):
    engine = Engine(OPTIONS)
    before, after = (engine.analyze(text).model for text in (LOOP, LOOP.replace(old, new)))
    assert [a.body is b.body for a, b in zip(after.functions, before.functions, strict=True)] == kept
    assert all(function.module is after.parts[0].module for function in after.functions)


def test_an_instruction_check_reads_other_blocks_only_if_it_says_so():
    for text in samples():
        for function in Engine(OPTIONS).analyze(text).model.functions:
            run_local_checks(function)


def run_local_checks(function):
    """On a copy that has lost its graph, so that reading it raises."""
    plugin, instructions = function.target.plugin, list(function.instructions())
    local = [check for check in plugin.members("checks", InstructionCheck) if not check.reads_other_blocks]
    blind = copy(function)
    blind.memo = {}
    del blind.blocks, blind.positions, blind.successors, blind.predecessors
    Runner(
        function.target, CheckIndex(plugin.members("checks", OperationCheck), local, [])
    ).check_instructions(blind, instructions)
