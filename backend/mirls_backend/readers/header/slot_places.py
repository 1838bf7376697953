"""Mends a slot that a target's key names by its `id`, where llc reads its place in the list."""

from mirls_backend.model import Frame
from mirls_backend.model.changes import Replace
from mirls_backend.model.findings import Fix
from mirls_grammar.text import Span

SLOT_PLACE = "slot-place"


def slot_place_fix(frame: Frame, slot: str, value: Span) -> Fix:
    """llc itself writes the `id`. The two differ once a pass has removed a slot, which may be this one."""
    kind = slot.partition(".")[0]
    slots = [each for each in frame.objects if each.startswith(kind)]
    if slot not in slots:
        return Fix(SLOT_PLACE, "Name no slot", (Replace(value, "<none>"),))
    place = f"{kind}.{slots.index(slot)}"
    title = f"Change to `{place}`, the place of `{slot}` in its list"
    return Fix(SLOT_PLACE, title, (Replace(value, f"'{place}'"),), is_safe=True)
