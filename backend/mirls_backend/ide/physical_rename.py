"""Rename on a physical register: its live range moves to the register that the user names."""

from mirls_backend.analyses.physical_ranges import LiveInSite, range_of
from mirls_backend.engine import CheckedFile
from mirls_backend.following.result import note_of
from mirls_backend.following.rewrites import doubts_about
from mirls_backend.ide.cursor import Cursor, cursor_at
from mirls_backend.ide.rename import CannotRename, Renaming
from mirls_backend.model import Site
from mirls_backend.rewrites import Offers
from mirls_backend.rewrites.rename_register import movable_whole, plan_choice
from mirls_backend.rewrites.rewrite import Unsafe
from mirls_backend.rewrites.text import edits_of
from mirls_backend.tables import Register
from mirls_grammar.text import Span


class RegisterMention:
    def __init__(self, cursor: Cursor, span: Span, register: Register, seed: Site | LiveInSite) -> None:
        self.span = cursor.placed(span)
        """In the file, with the `$`."""
        self._cursor = cursor
        self._register = register
        self._range = range_of(cursor.function, seed)
        try:
            movable_whole(self._range)
        except Unsafe as unsafe:
            raise self._refusal(str(unsafe)) from None

    def rename(self, written: str) -> Renaming:
        """`written` is the new register, with or without its sigil."""
        cursor, name = self._cursor, written.strip().removeprefix("$")
        new = cursor.tables.register(name)
        if new is None:
            raise CannotRename(f"{cursor.tables.name} has no register `${name}`")
        if new is self._register:
            return Renaming((), "")
        try:
            rewrite = plan_choice(self._range, self._register, new)
        except Unsafe as unsafe:
            raise self._refusal(str(unsafe)) from None
        checked = cursor.analysis.documents[cursor.analysis.offsets.index(cursor.base)].checked
        if obstacle := checked and Offers(cursor.function, checked.findings).obstacle_to(rewrite):
            raise self._refusal(obstacle)
        edits = cursor.analysis.place_edits(edits_of(cursor.source, rewrite), cursor.base)
        return Renaming(edits, note_of(doubts_about(cursor.analysis, edits)))

    def _refusal(self, reason: str) -> CannotRename:
        cursor = self._cursor
        return CannotRename(cursor.analysis.place_words(cursor.source.with_offsets(reason), cursor.base))


def register_at(analysis: CheckedFile, offset: int) -> RegisterMention | None:
    """In an operand or a block's `liveins:`. It raises if the range there cannot leave its register."""
    cursor = cursor_at(analysis, offset)
    word = cursor and cursor.word
    register = cursor.tables.register(word.text[1:]) if cursor and word and word.text[0] == "$" else None
    if not (cursor and word and register):
        return None
    instruction, index, block = (
        cursor.instruction,
        cursor.operand_index,
        cursor.source.block_at(cursor.offset),
    )
    if instruction is None:
        is_listed = block and any(each.register is register for each in block.live_ins)
        return (
            RegisterMention(cursor, word.span, register, (block, register)) if block and is_listed else None
        )
    operand = None if index is None else instruction.register(index)
    if index is None or operand is None or operand.physical is not register or instruction.is_debug:
        raise CannotRename("a register is renamed from an instruction that reads or writes it")
    return RegisterMention(cursor, word.span, register, (instruction, index))
