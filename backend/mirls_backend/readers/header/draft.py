"""A header while it is being read."""

from typing import Any

from mirls_backend.model import NO_DAMAGE, Annotation, Damage, Frame, Header, StackObject
from mirls_backend.tables import Register


class HeaderDraft:
    """Its fields are those of `Header`."""

    def __init__(self) -> None:
        self.switches: dict[str, bool] = {}
        self.objects: dict[str, StackObject] = {}
        self.frame_info: dict[str, bool | int | str] = {}
        self.virtuals: dict[str, Annotation | None] = {}
        self.constants: dict[str, str] = {}
        self.jump_tables: dict[str, list[int]] = {}
        self.metadata: set[int] = set()
        self.live_ins: list[tuple[Register, str | None]] = []
        self.callee_saved: tuple[Register, ...] | None = None
        self.target_info: dict[str, Any] = {}

        self.declarations: dict[str, tuple[int, int]] = {}
        self.has_lost_keys = False
        self.has_lost_slots = False
        self.classless_virtuals: set[str] = set()

    def header(self) -> Header:
        return Header(
            switches=self.switches,
            frame=Frame(self.objects, self.frame_info),
            virtuals=self.virtuals,
            constants=self.constants,
            jump_tables=self.jump_tables,
            metadata=self.metadata,
            live_ins=self.live_ins,
            callee_saved=self.callee_saved,
            target_info=self.target_info,
        )

    def damage(self) -> Damage:
        if not (self.has_lost_keys or self.has_lost_slots or self.classless_virtuals):
            return NO_DAMAGE
        return Damage(virtuals=self.classless_virtuals, header=self.has_lost_keys, frame=self.has_lost_slots)
