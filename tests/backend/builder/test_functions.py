import pytest

from mirls import BuildError, ModuleBuilder
from tests.campaigns.builder_programs import random_module
from tests.support import SYSTEMZ, llc_complaint


def start():
    module = ModuleBuilder("s390x-linux-gnu", cpu="z15")
    return module, module.function("f")


def test_a_loop_with_target_opcodes():
    module, function = start()
    entry, loop, done = function.block(["$r2d"]), function.block(), function.block()
    first, following = entry.copy("gr64bit", "$r2d"), function.register("gr64bit")
    count = loop.value("PHI", first, entry, following, loop, result="gr64bit")
    loop.value("AGHI", f"killed {count}", -1, result=following, flags=["nsw"])
    loop.emit("BRC", 15, 6, loop)
    done.emit("STG", following, function.stack_slot(8, 8, is_spill=True), 0, "$noreg", memory="(store (s64))")
    done.emit("Return")
    text = module.text()
    assert (
        "    %1:gr64bit = nsw AGHI killed %2, -1, implicit-def $cc\n    BRC 15, 6, %bb.1, implicit $cc\n"
        in text
    )
    assert llc_complaint(text) is None


def test_a_call_gets_its_implicit_operands_and_a_declaration():
    module, function = start()
    function.block().emit("CallBRASL", module.declare('odd "name"', is_function=True), "csr_systemz_elf")
    text = module.text()
    assert 'CallBRASL @"odd \\22name\\22", csr_systemz_elf, implicit-def $r14d' in text
    assert llc_complaint(text) is None


def test_what_only_the_whole_function_shows_is_refused_when_it_is_printed():
    module, function = start()
    entry = function.block()
    entry.value("LGR", "$r2d")
    with pytest.raises(BuildError, match=r"\$r2d") as refusal:
        module.text()
    assert refusal.value.rule == "undefined-register"
    entry.add_live_in("$r2d")
    assert llc_complaint(module.text()) is None


@pytest.mark.parametrize("operand", ["1, 2", "1\nReturn", "", "1 :: (load 4)", 1.5])
def test_text_cannot_become_more_than_one_operand(operand):
    with pytest.raises(BuildError, match="is not an operand"):
        start()[1].block().value("LGHI", operand)


def test_registers_and_blocks_stay_in_their_function():
    module, function = start()
    own, other = function.block(), module.function("g").block()
    own.value("LGHI", 0)
    with pytest.raises(BuildError, match="another function"):
        own.value("LGR", other.value("LGHI", 0))
    with pytest.raises(BuildError, match="another function"):
        own.add_successor(other)


@pytest.mark.parametrize(
    "call",
    [
        lambda: ModuleBuilder("toy"),
        lambda: ModuleBuilder("s390x", cpu="z15; rm"),
        lambda: ModuleBuilder("s390x", cpu="z99"),
        lambda: start()[0].function("f"),
        lambda: start()[1].block(["$r99d"]),
        lambda: start()[1].stack_slot(8, 3),
        lambda: start()[1].register("ccr"),
    ],
)
def test_refusals_outside_blocks(call):
    with pytest.raises(BuildError):
        call()


def test_seeded_random_programs_pass_the_verifier():
    module, made, refused = random_module(range(25))
    assert min(made, refused) > 100
    assert llc_complaint(module.text(), SYSTEMZ) is None


@pytest.mark.parametrize(
    ("opcode", "inputs", "memory", "operand", "words"),
    [
        ("LG", ["$r99d", 0, "$noreg"], (), 1, "^operand 1: .*did you mean"),
        ("LG", ["$r2d", 0, "$f0d"], (), 3, "^operand 3 "),
        ("LG", ["$r2d", 0], (), 3, "^operand 3 .* is missing"),
        ("LG", ["%stack.7", 0, "$noreg"], (), 1, "^operand 1: `%stack.7` needs an entry"),
        ("LG", ["$r2d", 0, "$noreg"], "(load (s64) from %stack.7)", None, "^the memory operand: "),
        ("LG", ["$r2d", 0, "$noreg"], "(load (s64), align 3)", None, "^the memory operand: "),
    ],
)
def test_a_refusal_names_the_part_at_fault(opcode, inputs, memory, operand, words):
    with pytest.raises(BuildError, match=words) as refusal:
        start()[1].block().value(opcode, *inputs, memory=memory)
    assert refusal.value.operand == operand


def test_a_check_sees_the_earlier_instructions_of_its_block():
    block = start()[1].block()
    value = block.value("LGHI", 0)
    with pytest.raises(BuildError, match="PHIs come first") as refusal:
        block.value("PHI", value, block, result="gr64bit")
    assert "line" not in str(refusal.value)


def test_a_refused_call_leaves_a_register_without_the_type_that_it_wrote():
    block = start()[1].block()
    value = block.value("LGHI", 0)
    with pytest.raises(BuildError):
        block.value("LG", f"{value}(s64)", 0, "$f0d")
    assert value.type is None
