"""The passes that an llc command names."""

from collections.abc import Iterator

from mirls_grammar.harness.excerpt import Excerpt
from mirls_grammar.harness.shell import ShellCommand
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

PIPELINE_FLAGS = ("passes", "p")
LIMIT_FLAGS = ("start-before", "start-after", "stop-before", "stop-after")
PRINT_FLAGS = ("print-before", "print-after")
PASS_FLAGS = frozenset(("run-pass", *PIPELINE_FLAGS, *LIMIT_FLAGS, *PRINT_FLAGS))
MACHINE_NESTING = "machine-function"
NESTINGS = (
    MACHINE_NESTING,
    "function",
    "module",
    "cgscc",
    "loop",
    "loop-mssa",
    "coro-cond",
    "devirt",
    "repeat",
)
"""What may stand before a `(` in a pipeline."""
_ELEMENT = lazy_pattern(r"([^,()]++)(\()?|(\))")


class PassName(NamedTuple):
    flag: str
    word: Excerpt
    """With its parameters, as in `greedy<sgpr>`."""
    is_new: bool
    """Whether it is for the new pass manager."""
    first: str = ""
    """The name that its list starts with; empty for that one itself."""
    nesting: str = ""
    """The innermost that it stands in, such as `function`."""
    is_nesting: bool = False

    @property
    def stem(self) -> Excerpt:
        return self.word.split("<")[0]

    def is_among_machine_passes(self, is_first_one: bool | None) -> bool | None:
        """Outside all brackets, the pipeline's first pass decides. None if it cannot be told."""
        if self.nesting:
            return self.nesting == MACHINE_NESTING if self.nesting in NESTINGS else None
        return False if self.first.partition("<")[0] in NESTINGS else is_first_one


def pass_names(command: ShellCommand) -> Iterator[PassName]:
    flags = [*command.flags(PASS_FLAGS)]
    is_new = any(
        (name in PIPELINE_FLAGS and value and value.text)
        or (name == "enable-new-pm" and not (value and value.text.lower() in ("0", "false")))
        for name, _, value in flags
    )
    first_run = ""
    for flag, _, value in flags:
        if value is None or flag not in PASS_FLAGS:
            continue
        if flag in PIPELINE_FLAGS:
            yield from _in_pipeline(flag, value)
            continue
        # After a limit, the comma is followed by the number of an instance.
        for word in value.split(",")[: 1 if flag in LIMIT_FLAGS else None]:
            if word.text and flag != "run-pass":
                yield PassName(flag, word, is_new)
            elif word.text and not is_new:
                yield PassName(flag, word, is_new=False, first=first_run)
                first_run = first_run or word.text


def _in_pipeline(flag: str, pipeline: Excerpt) -> Iterator[PassName]:
    nestings, first = [""], ""
    for element in _ELEMENT.finditer(pipeline.text):
        if element[3]:
            nestings = nestings[:-1] or [""]
            continue
        name = PassName(flag, pipeline.cut(*element.span(1)), True, first, nestings[-1], bool(element[2]))
        yield name
        first = first or name.word.text
        if name.is_nesting:
            nestings.append(name.stem.text)
