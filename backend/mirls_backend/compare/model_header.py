"""The rows of a header that has no YAML, as in llc's listings."""

from collections.abc import Iterator

from mirls_backend.compare.rows import Row
from mirls_backend.compare.tokens import Metadata, meaning_of
from mirls_backend.source.map import SourceMap


def model_header_rows(source: SourceMap) -> Iterator[Row]:
    header = source.function.header

    def row(place: str, text: str, name: str = "") -> Row:
        """Shown by the line that declares `name`, or else as `text`."""
        declaration = source.declarations.get(name)
        meaning = meaning_of(f"{name} = {text}" if name else text, Metadata())
        shown = "" if declaration else f"{name}: {text}" if name else text
        key = "" if name else text.partition(":")[0]
        return Row(meaning, declaration or source.name_span, "header", place, key, text=shown)

    for place, values in (
        ("", header.switches),
        ("frameInfo", header.frame.info),
        ("machineFunctionInfo", header.target_info),
    ):
        yield from (row(place, f"{key}: {str(value).lower()}") for key, value in values.items() if value)
    for name, slot in header.frame.objects.items():
        fields = slot._asdict() | {"slot": "", "callee_saved": slot.callee_saved and slot.callee_saved.name}
        text = ", ".join(f"{key}: {value}" for key, value in fields.items() if value)
        yield row("fixedStack" if slot.is_fixed else "stack", text, name)
    for name, value in header.constants.items():
        yield row("constants", value, name)
    for name, blocks in header.jump_tables.items():
        yield row("jumpTable", ", ".join(f"%bb.{number}" for number in blocks), name)
    for register, virtual in header.live_ins:
        yield row("liveins", f"${register.name}: {virtual}" if virtual else f"${register.name}")
    if header.callee_saved is not None:
        yield row("", f"calleeSavedRegisters: {', '.join(f'${each.name}' for each in header.callee_saved)}")
