"""The facts about a frame that make targets keep a frame pointer or a base pointer."""

from mirls_backend.model import Function
from mirls_backend.model.compilation import attributes_of, is_switched_on, llc_flag, module_flag

_NOT_COMPUTED = 2**32 - 1
_ON_THE_STACK = ("default", "scalable-vector", "scalable-predicate-vector")


def has_flag(function: Function, *keys: str) -> bool:
    """Whether the header or its `frameInfo` sets any of these."""
    return any(function.frame.info.get(key) or function.says(key) for key in keys)


def is_outlined(function: Function) -> bool:
    """Whether it has been cut out of other functions. Only its name may tell."""
    return has_flag(function, "isOutlined") or function.name.startswith("OUTLINED_FUNCTION")


def frame_number(function: Function, key: str) -> int:
    value = function.frame.info.get(key)
    return value if isinstance(value, int) else 0


def largest_call_frame(function: Function) -> int | None:
    """None until a pass has measured it."""
    size = function.frame.info.get("maxCallFrameSize")
    return size if isinstance(size, int) and size != _NOT_COMPUTED else None


def has_dynamic_slot(function: Function) -> bool:
    return any(slot.kind == "variable-sized" for slot in function.frame.objects.values())


def _frame_pointer_policy(function: Function) -> str:
    written = function.frame.info.get("framePointerPolicy", "none")
    if written != "none":
        return str(written)
    return attributes_of(function).get("frame-pointer") or llc_flag(function, "frame-pointer") or "none"


def asks_for_frame_pointer(function: Function) -> bool:
    policy = _frame_pointer_policy(function)
    return policy == "all" or (policy.startswith("non-leaf") and has_flag(function, "hasCalls"))


def asks_to_spare_frame_register(function: Function) -> bool:
    """Some targets then reserve it even in a function that does not set it up."""
    return _frame_pointer_policy(function) in ("all", "non-leaf", "reserved")


def overriding_alignment(function: Function) -> int | None:
    value = module_flag(function, "override-stack-alignment") or ""
    return (int(value[:20]) or None) if value.isdecimal() else None


def needs_realignment(function: Function, stack_alignment: int) -> bool:
    """For a stack that arrives with this alignment. Whether it may be realigned is another question."""
    attributes = attributes_of(function)
    slots = function.frame.objects.values()
    return (
        "alignstack" in attributes
        or "stackrealign" in attributes
        or frame_number(function, "maxAlignment") > stack_alignment
        or any(slot.alignment > stack_alignment and slot.stack_id in _ON_THE_STACK for slot in slots)
        or is_switched_on(function.llc_arguments, "stackrealign")
    )
