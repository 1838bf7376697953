"""Convergent operations, and the tokens that control them."""

from mirls_backend.analyses.dominators import dominators, reachable, reached_avoiding, reverse_post_order
from mirls_backend.analyses.opcodes import has_any_opcode
from mirls_backend.checks.kinds import Phase, function_check, operation_check
from mirls_backend.model import Block, Function, Instruction, RegisterOperand, Target
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.place import Place, at_opcode, at_word, line_of
from mirls_backend.model.rule import Rule
from mirls_backend.model.terminators import members

CONVERGENCE = Rule(
    "convergence",
    "error",
    "A convergence token, or the `noconvergent` flag, is misused.",
    """
    `CONVERGENCECTRL_ENTRY`, `_ANCHOR` and `_LOOP` define tokens. In a function that has one, every other
    convergent operation uses exactly one token, which dominates it, and the regions of tokens nest. A
    token from outside a cycle enters it only through a `CONVERGENCECTRL_LOOP` in the cycle's header.
    """,
    """
    %0:sgpr_64 = CONVERGENCECTRL_ANCHOR
    %1:sgpr_64 = CONVERGENCECTRL_ENTRY
    """,
    "-mtriple=amdgcn -mcpu=gfx900",
)

_ENTRY, _ANCHOR, _LOOP = _PRODUCERS = tuple(f"CONVERGENCECTRL_{kind}" for kind in ("ENTRY", "ANCHOR", "LOOP"))
_ASM_IS_CONVERGENT = 32


@operation_check(lambda opcode, target: not opcode.is_convergent)
def check_flag(target: Target, instruction: Instruction, report: Report) -> None:
    if "noconvergent" in instruction.operation.flags:
        message = f"`{instruction.opcode.name}` is not convergent, so it cannot be `noconvergent`"
        report.add(CONVERGENCE, at_word(instruction, "noconvergent"), message)


@function_check(Phase.FLOW)
def check_tokens(function: Function, report: Report) -> None:
    if not has_any_opcode(function, _PRODUCERS):
        return
    if not function.broken.instructions:
        checker = _Tokens(function, report)
        checker.check_operations()
        if not function.broken.successors:
            checker.check_regions()


def _is_producer(instruction: Instruction) -> bool:
    return instruction.opcode.name in _PRODUCERS


def _is_convergent(instruction: Instruction) -> bool:
    if instruction.is_inline_asm and (instruction.immediate(1) or 0) & _ASM_IS_CONVERGENT:
        return True
    is_convergent = any(member.opcode.is_convergent for member in members(instruction))
    return is_convergent and "noconvergent" not in instruction.operation.flags


class _Tokens:
    def __init__(self, function: Function, report: Report) -> None:
        self.function = function
        self.report = report
        self.uses: dict[Instruction, tuple[int, Instruction]] = {}
        """For each operation with a token: the operand, and the token's definition."""
        self.hearts: dict[frozenset[Block], Instruction] = {}

    def _add(self, place: Place, message: str, other: Instruction | None = None, note: str = "") -> None:
        self.report.add(CONVERGENCE, place, message, related=[Related(other, note)] if other else [])

    def check_operations(self) -> None:
        producer = next(filter(_is_producer, self.function.instructions()))
        for block in self.function.blocks:
            earlier = None
            for instruction in block.instructions:
                has_sound_tokens = self._read_tokens(instruction)
                if has_sound_tokens and _is_producer(instruction):
                    self._check_producer(instruction, earlier)
                elif has_sound_tokens and _is_convergent(instruction) and instruction not in self.uses:
                    message = f"`{instruction.opcode.name}` is convergent, so it needs a token as an operand"
                    self._add(at_opcode(instruction), message, producer, "the function has tokens")
                if earlier is None and _is_convergent(instruction):
                    earlier = instruction

    def _read_tokens(self, instruction: Instruction) -> bool:
        tokens = []
        for index, operand in instruction.operation.virtuals:
            definers = {definer for definer, _ in self.function.virtuals[operand.text].definitions}
            if not operand.is_def and len(definers) == 1 and _is_producer(definer := definers.pop()):
                tokens.append((index, definer))
        if tokens and not _is_convergent(instruction):
            message = f"`{instruction.opcode.name}` is not convergent, so it cannot use a token"
            self._add((instruction, tokens[0][0]), message, tokens[0][1], "the token")
            return False
        if len(tokens) > 1:
            self._add((instruction, tokens[1][0]), "an operation can use only one token")
            return False
        if tokens:
            self.uses[instruction] = tokens[0]
        return True

    def _check_producer(self, producer: Instruction, earlier: Instruction | None) -> None:
        name, place, result = producer.opcode.name, at_opcode(producer), self.function.virtual_at(producer, 0)
        if name == _ENTRY and self.function.positions[producer.block]:
            self._add(place, f"`{name}` belongs in the function's first block")
        elif name != _ANCHOR and earlier:
            message = f"`{name}` must come before the convergent operation on {line_of(earlier)}"
            self._add(place, message, earlier, "convergent")
        elif name == _LOOP and producer not in self.uses:
            self._add(place, f"`{name}` needs a token as its operand")
        elif name != _LOOP and producer in self.uses:
            self._add((producer, self.uses.pop(producer)[0]), f"`{name}` takes no token")
        elif any(isinstance(o, RegisterOperand) and o.is_def and o.is_implicit for o in producer.operands):
            self._add(place, f"`{name}` defines its token, and nothing implicitly")
        elif result is None or any(definer is not producer for definer, _ in result.definitions):
            self._add((producer, 0), "a token must be a virtual register with one definition")

    def check_regions(self) -> None:
        """The open tokens form a stack, and a use of one ends the regions of those above it."""
        dominates = dominators(self.function).dominates
        open_at: dict[Block, list[Instruction]] = {}
        for block in reverse_post_order(self.function):
            stack = open_at.pop(block, [])
            for instruction in block.instructions:
                if instruction in self.uses and not instruction.is_inside_bundle:
                    self._check_use(instruction, stack)
                if _is_producer(instruction):
                    stack.append(instruction)
            for successor in self.function.successors[block]:
                earlier = open_at.get(successor, stack)
                open_at[successor] = [t for t in earlier if t in stack and dominates(t.block, successor)]

    def _check_use(self, user: Instruction, stack: list[Instruction]) -> None:
        index, token = self.uses[user]
        if not dominators(self.function).instruction_dominates(token, user) or token is user:
            problem: str | None = "is not defined on every path to this use"
        elif token not in stack:
            problem = "is used after a use of an older token has ended its region"
        else:
            del stack[stack.index(token) + 1 :]
            problem = self._cycle_problem(user, token.block)
        if problem:
            message = f"the token `{user.operands[index].text}` {problem}"
            self._add((user, index), message, token, "defined here")

    def _cycle_problem(self, user: Instruction, home: Block) -> str | None:
        block = user.block
        if block is home:
            return None
        cycle = reached_avoiding(self.function, home, self.function.successors[block]) & reached_avoiding(
            self.function, home, self.function.predecessors[block], backwards=True
        )
        if not cycle:
            return None
        if user.opcode.name != _LOOP:
            return f"comes from outside this cycle, so only a `{_LOOP}` may use it"
        outside = reachable(self.function) - cycle
        if any(
            other is not block and not outside.isdisjoint(self.function.predecessors[other])
            for other in cycle
        ):
            return f"must enter this cycle in its only entry block, which `{block}` is not"
        heart = self.hearts.setdefault(cycle, user)
        return None if heart is user else f"enters a cycle that has its `{_LOOP}` on {line_of(heart)}"
