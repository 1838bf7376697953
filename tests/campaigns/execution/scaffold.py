"""Makes a whole function of a shape, in which all that the shape does can be observed."""

import re
from collections.abc import Callable
from itertools import count
from textwrap import indent
from typing import NamedTuple


class Shape(NamedTuple):
    """A scrap of MIR with physical registers, which an action looks for or must refuse."""

    lines: list[str]
    later: tuple[list[str], ...] = ()
    """`bb.1` and `bb.2`, if there are such blocks. Each returns."""
    is_physical: bool = False
    """It has no form with virtual registers."""
    is_virtual: bool = False
    """It has virtual registers of its own, numbered from 1000, and so no form without."""
    is_frameless: bool = False
    """It leaves on a condition, where no epilogue can go. It has only the arguments."""
    mistake: tuple[str, str] | None = None
    """Some of its text, and a wrong way to write that for a repair to mend."""


class Scaffold(NamedTuple):
    arguments: tuple[str, str, str]
    """Two numbers and the address of the observed memory."""
    result: str
    start: list[str]
    """Gives values to some more registers, and to the slots."""
    end: list[str]
    """Stores those in the observed memory. The last line returns."""
    slots: tuple[tuple[int, int], ...]
    """The size and alignment of each spill slot."""
    flags: str
    """The register that holds the conditions."""
    registers: str
    """A pattern for the registers that become virtual in SSA form."""
    family: Callable[[str], str]
    """What a register has in common with those that it overlaps."""
    class_of: Callable[[str, str], str]
    """The class that stands for a register, given the rest of the instruction that writes it."""
    subregister: Callable[[str], str]
    """The index that reads a register out of a wider one."""

    def function(self, name: str, shape: Shape, *, is_virtual: bool, with_mistake: bool = False) -> str:
        head = "\n".join(shape.lines)
        if with_mistake and shape.mistake:
            head = head.replace(*shape.mistake)
        first = [*self.start, *head.split("\n")]
        blocks = (
            [first, *([*lines, *self.end] for lines in shape.later)] if shape.later else [first + self.end]
        )
        if shape.is_frameless:
            blocks = [shape.lines, [*shape.later[0], self.end[-1]]]
        if is_virtual:
            blocks = self._in_ssa_form(blocks)
        body = ""
        for number, lines in enumerate(blocks):
            successors = [f"%bb.{later}" for later in range(1, len(blocks))] if number == 0 else []
            live = self._live_ins(lines) if number else self.arguments
            heading = [
                f"{key}: {', '.join(names)}"
                for key, names in (("successors", successors), ("liveins", live))
                if names
            ]
            body += f"bb.{number}:\n" + indent("\n".join([*heading, *lines]), "  ") + "\n"
        slots = "".join(
            f"  - {{ id: {n}, type: spill-slot, size: {size}, alignment: {alignment} }}\n"
            for n, (size, alignment) in enumerate(self.slots)
        )
        stack = "" if shape.is_frameless else f"stack:\n{slots}"
        return f"---\nname: {name}\ntracksRegLiveness: true\n{stack}body: |\n{indent(body, '  ')}...\n"

    @property
    def _mention(self) -> re.Pattern[str]:
        return re.compile(rf"(?P<undef>undef )?(?P<name>{self.registers})\b")

    def _live_ins(self, lines: list[str]) -> list[str]:
        live, written = {}, set()
        for line in lines:
            results, _, inputs = line.rpartition(" = ")
            names = [found["name"] for found in self._mention.finditer(inputs) if not found["undef"]]
            names += [self.flags] * (f"implicit {self.flags}" in inputs)
            live |= {name: None for name in names if name not in written}
            written.update(found["name"] for found in self._mention.finditer(results))
            written.update([self.flags] * (f"implicit-def {self.flags}" in inputs))
        return list(live)

    def _in_ssa_form(self, blocks: list[list[str]]) -> list[list[str]]:
        """Only the first block has successors, so no PHI is needed."""
        numbers = count()

        def convert(line: str, current: dict[str, tuple[str, str]]) -> str:
            results, equals, rest = line.rpartition(" = ")

            def read(found: re.Match[str]) -> str:
                name = found["name"]
                if found["undef"]:
                    return f"undef %{next(numbers)}:{self.class_of(name, rest)}"
                virtual, written = current[self.family(name)]
                return virtual if written == name else f"{virtual}.{self.subregister(name)}"

            def write(found: re.Match[str]) -> str:
                name, virtual = found["name"], f"%{next(numbers)}"
                current[self.family(name)] = virtual, name
                return f"{virtual}:{self.class_of(name, rest)}"

            if line == self.end[-1]:
                return f"{self.result} = COPY {current[self.family(self.result)][0]}\n{line}"
            inputs = self._mention.sub(read, rest)
            return f"{self._mention.sub(write, results)}{equals}{inputs}"

        at_end = {self.family(name): (f"%{next(numbers)}", name) for name in self.arguments}
        first = [f"{virtual}:{self.class_of(name, '')} = COPY {name}" for virtual, name in at_end.values()]
        first += [convert(line, at_end) for line in blocks[0]]
        later = [(lines, dict(at_end)) for lines in blocks[1:]]
        return [first, *([convert(line, current) for line in lines] for lines, current in later)]
