"""Writes a header's keys as llc does: one entry of a list to a line."""

Value = str | list["Value"] | dict[str, "Value"]
"""A string is a scalar as it is written, with any quotes."""


def _flow(value: Value) -> str:
    if isinstance(value, list):
        return f"[ {', '.join(map(_flow, value))} ]" if value else "[]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key}: {_flow(each)}' for key, each in value.items())} }}"
    return value


def lines_of(keys: dict[str, Value], margin: str = "") -> list[str]:
    lines = []
    for key, value in keys.items():
        if isinstance(value, dict) and (not margin or len(_flow(value)) > 80):
            lines += [f"{margin}{key}:", *lines_of(value, margin + "  ")]
        elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
            lines += [f"{margin}{key}:", *(f"{margin}  - {_flow(item)}" for item in value)]
        else:
            lines.append(f"{margin}{key}: {_flow(value)}")
    return lines
