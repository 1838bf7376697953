"""What a function is compiled with: its attributes and convention, the module's flags and llc's flags."""

from functools import lru_cache

from mirls_backend.model import Function
from mirls_grammar.harness.run_lines import read_options

_TRUE = ("", "true", "True", "TRUE", "1")
_PATHS = ("%s", "%t", "%S", "%T", "%p", "%/")

_llc_flags = lru_cache(maxsize=64)(read_options)


def attributes_of(function: Function) -> dict[str, str]:
    return function.ir.attributes if function.ir else {}


def convention_of(function: Function) -> str:
    return function.ir.calling_convention if function.ir else "ccc"


def is_processor_known(function: Function) -> bool:
    """Whether its target is no guess, and every `RUN:` line has the same CPU and features."""
    processors = {command.processor for command in function.surroundings.commands}
    return function.target.is_cpu_known and len(processors) < 2


def surely_has(function: Function, *features: str) -> bool:
    """Whether every CPU that it is compiled for has one of them."""
    return not function.target.tables.features.isdisjoint(features) and is_processor_known(function)


def has_swift_error(function: Function) -> bool:
    return function.ir is not None and function.ir.has_parameter_attribute("swifterror")


def module_flag(function: Function, name: str) -> str | None:
    return function.module.flags.get(name) if function.module else None


def exception_model(function: Function) -> str:
    chosen = llc_flag(function, "exception-model")
    return chosen if chosen and chosen != "default" else function.target.tables.exception_model


def llc_flag(function: Function, name: str) -> str | None:
    """Its last value; the empty string if it stands alone, None if it is absent."""
    return _llc_flags(function.llc_arguments).get(name)


def is_switched_on(arguments: tuple[str, ...], name: str, *, by_default: bool = False) -> bool:
    """For one of llc's boolean flags."""
    value = _llc_flags(arguments).get(name)
    return by_default if value is None else value in _TRUE


@lru_cache(maxsize=64)
def has_hidden_flags(arguments: tuple[str, ...]) -> bool:
    """Whether lit fills in a part of the command, other than a path."""
    values = (argument.rpartition("=")[2] for argument in arguments)
    return any(value.startswith("%") and not value.startswith(_PATHS) for value in values)
