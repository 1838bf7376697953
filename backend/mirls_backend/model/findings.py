"""What readers and checks find, and the fixes that they offer."""

from collections.abc import Iterable, Sequence

from mirls_backend.model.changes import Change
from mirls_backend.model.damage import Damage
from mirls_backend.model.place import Place
from mirls_backend.model.rule import Rule
from mirls_backend.model.spelling import Misspelling
from mirls_grammar.named_tuple import NamedTuple


class Fix(NamedTuple):
    name: str
    """Public and permanent, such as `long-displacement`: the end of its LSP kind."""
    title: str
    changes: tuple[Change, ...]
    """They do not overlap."""
    is_safe: bool = False
    """Whether it is so plainly right that it may be applied with nobody looking."""


UPGRADE = "upgrade"


def upgrade(title: str, *changes: Change, is_certain: bool = True) -> Fix:
    """From an older LLVM's spelling. A certain one stays safe only if the user has chosen the version."""
    return Fix(UPGRADE, title, changes, is_certain)


class Related(NamedTuple):
    place: Place
    message: str


class Finding(NamedTuple):
    rule: Rule
    place: Place
    message: str
    help: str = ""
    related: tuple[Related, ...] = ()
    fixes: tuple[Fix, ...] = ()
    right_in: tuple[int, ...] = ()
    """The other shipped versions of LLVM that accept what is written here, oldest first."""
    novelty: str = ""
    """What another LLVM may have added to make this right, where the rule alone does not tell."""
    misspelling: Misspelling | None = None
    is_misprint: bool = False
    """The code is right, and LLVM prints it so, but cannot load it."""


class Report(list[Finding]):
    """Where checks put what they find. Messages start in lower case, with MIR in backquotes."""

    __slots__ = ("damages", "earlier")

    def __init__(self, earlier: Sequence[Finding] = ()) -> None:
        self.earlier = earlier
        """What the reader and the earlier phases have found."""
        self.damages: list[Damage] = []

    def add(
        self,
        rule: Rule,
        place: Place,
        message: str,
        *,
        help: str = "",
        related: Iterable[Related] = (),
        fixes: Iterable[Fix] = (),
        novelty: str = "",
    ) -> None:
        self.append(Finding(rule, place, message, help, tuple(related), tuple(fixes), novelty=novelty))

    def add_unknown_name(
        self,
        rule: Rule,
        place: Place,
        message: str,
        written: str,
        known: Iterable[str],
        *,
        help: str = "",
        novelty: str = "",
    ) -> None:
        """`place` covers `written`. `known` is spelt in the same way, and is read late or never."""
        misspelling = Misspelling(written, known)
        self.append(Finding(rule, place, message, help, novelty=novelty, misspelling=misspelling))

    def distrust(self, damage: Damage) -> None:
        """It takes effect in the next phase."""
        self.damages.append(damage)
