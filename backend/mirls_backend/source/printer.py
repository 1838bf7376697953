"""Prints a function that was built without text, in the short form that people write."""

import re

from mirls_backend.model.block import Block
from mirls_backend.model.frame import StackObject
from mirls_backend.model.function import Function


def print_function(function: Function) -> str:
    is_plain = re.fullmatch(r"[A-Za-z_][\w.$]*", function.name, re.ASCII) and function.name.lower() != "null"
    name = function.name if is_plain else "'" + function.name.replace("'", "''") + "'"
    lines = ["---", f"name: {name}"]
    lines += [f"{key}: true" for key, is_on in function.header.switches.items() if is_on]
    # The others are off unless they are written, but llc would work this one out.
    lines += ["noPhis: false"] * (function.header.switches.get("noPhis") is False)
    lines += _list("registers", _unannotated_registers(function))
    if frame_info := _frame_info(function):
        lines += ["frameInfo:", *(f"  {key}: {str(value).lower()}" for key, value in frame_info.items())]
    objects = function.frame.objects.values()
    lines += _list("fixedStack", [_slot(each) for each in objects if each.is_fixed])
    lines += _list("stack", [_slot(each) for each in objects if not each.is_fixed])
    lines += ["body: |", "\n\n".join(map(_block, function.blocks)), "...\n"]
    return "\n".join(filter(None, lines))


def _list(key: str, entries: list[str]) -> list[str]:
    return [f"{key}:", *(f"  - {{ {entry} }}" for entry in entries)] if entries else []


def _unannotated_registers(function: Function) -> list[str]:
    return [
        f"id: {virtual.name[1:]}, class: {virtual.register_class.name}"
        for virtual in function.virtuals.values()
        if virtual.register_class
        and (virtual.uses or virtual.definitions)
        and not any(
            (operand := site[0].register(site[1])) and operand.annotation for site in virtual.definitions
        )
    ]


def _frame_info(function: Function) -> dict[str, bool | int | str]:
    opcodes = {instruction.opcode for instruction in function.instructions()}
    has_calls = any(opcode.is_call and not opcode.is_return for opcode in opcodes)
    has_call_frames = any(opcode.name == function.target.tables.call_frame_setup for opcode in opcodes)
    implied = {"adjustsStack": has_calls or has_call_frames, "hasCalls": has_calls}
    return {key: True for key, holds in implied.items() if holds} | dict(function.frame.info)


def _slot(slot: StackObject) -> str:
    fields = [f"id: {slot.slot.partition('.')[2]}", *[f"type: {slot.kind}"] * (slot.kind != "default")]
    fields += [f"offset: {slot.offset}"] * slot.is_fixed + [f"size: {slot.size}"] * (
        slot.kind != "variable-sized"
    )
    return ", ".join([*fields, f"alignment: {slot.alignment}"])


def _block(block: Block) -> str:
    attributes = ", ".join(f"{key} {value}".strip() for key, value in block.attributes.items())
    lines = [f"  bb.{block.number}{f' ({attributes})' if attributes else ''}:"]
    if block.listed_successors is not None:
        successors = ", ".join(f"%bb.{successor.number}" for successor in block.listed_successors)
        lines.append(f"successors: {successors}".rstrip())
    if block.live_ins:
        lines.append(f"liveins: {', '.join(f'${live_in.register.name}' for live_in in block.live_ins)}")
    return "\n    ".join([*lines, *(str(instruction.operation) for instruction in block.instructions)])
