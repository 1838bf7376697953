"""The numbers from which new virtual registers and slots can be named."""

from mirls_backend.model import Function, analysis


@analysis
def first_free_number(function: Function) -> int:
    return max((int(name[1:]) for name in function.virtuals if name[1:].isdecimal()), default=-1) + 1


@analysis
def first_free_slot(function: Function) -> int:
    names = [name for name, slot in function.frame.objects.items() if not slot.is_fixed]
    return max((int(name.partition(".")[2]) for name in names), default=-1) + 1
