"""A folder for each target. Its `machine.py` has the `MACHINE`, and any other module there may have:

- `SOURCES`: functions from a `Random` to C that defines `u64 f0(u64 a, u64 b, u64 *memory)`, `f1` and so on.
- `SHAPES`: functions from a `Random` to a `Shape`, which the machine's scaffold makes a function of.
- `DISTURBANCES`: functions like the machine's `disturb`.
"""

from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

from tests.campaigns.execution.machine import Machine

TARGETS = ("SystemZ", "X86", "AArch64", "RISCV")


def machine_of(target: str) -> Machine:
    return import_module(f"{__name__}.{target.lower()}.machine").MACHINE


def modules_of(target: str) -> dict[str, ModuleType]:
    package = import_module(f"{__name__}.{target.lower()}")
    return {
        name: import_module(f"{package.__name__}.{name}") for _, name, _ in iter_modules(package.__path__)
    }
