"""`typing.NamedTuple`, at a fifth of the cost of defining one.

The standard one compiles a constructor for each class, and a check defines over a hundred as it starts.
Here all classes with the same number of fields share one.
"""

from collections import namedtuple
from collections.abc import Iterable
from functools import cache
from types import FunctionType
from typing import TYPE_CHECKING, Any, Self

__all__ = ["NamedTuple"]


class _Record(tuple[Any, ...]):
    __slots__ = ()
    _fields: tuple[str, ...]

    @classmethod
    def _make(cls, values: Iterable[Any]) -> Self:
        return cls(*values)

    def _replace(self, /, **changes: Any) -> Self:
        changed = tuple.__new__(type(self), map(changes.pop, self._fields, self))
        if changes:
            raise TypeError(f"{type(self).__name__} has no field {min(changes)!r}")
        return changed

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map('{}={!r}'.format, self._fields, self))})"

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)


@cache
def _standard(count: int) -> Any:
    return namedtuple("_", [f"field{index}" for index in range(count)])


def _record_class(name: str, body: dict[str, Any]) -> type:
    # Since Python 3.14, a class's body leaves a function that gives its annotations.
    fields = tuple(body.get("__annotations__") or body["__annotate_func__"](1))
    defaults = {field: body[field] for field in fields if field in body}
    standard = _standard(len(fields))
    code = standard.__new__.__code__.replace(co_varnames=("_cls", *fields))
    construct = FunctionType(code, standard.__new__.__globals__, "__new__", (*defaults.values(),))
    construct.__qualname__ = f"{name}.__new__"
    body.update(zip(fields, map(vars(standard).get, standard._fields), strict=True))
    body.update(
        __slots__=(), __new__=construct, __match_args__=fields, _fields=fields, _field_defaults=defaults
    )
    return type(name, (_Record,), body)


class _MakesRecords(type):
    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        return _record_class(name, body) if bases else super().__new__(cls, name, bases, body)


if TYPE_CHECKING:
    from typing import NamedTuple
else:

    class NamedTuple(metaclass=_MakesRecords):
        pass
