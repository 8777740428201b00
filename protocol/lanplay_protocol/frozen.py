"""Dataclasses that never change, and are quick to define and to make.

`dataclass(frozen=True)` compiles six methods for each class, which is a sixth of a launch, and its
objects take four times as long to make. Here only `__init__` is compiled, and it is mypy that
refuses an assignment. Every field must be a positional argument.
"""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    # With no docstring, `dataclass` would spend longer on making one up than on all the rest.
    cls.__doc__ = cls.__doc__ or cls.__name__
    made: Any = dataclass(cls, repr=False, eq=False)
    values = made._values = attrgetter("__class__", *made.__match_args__)

    def equals(self: object, other: object) -> bool:
        return type(other) is type(self) and values(self) == values(other)

    for name, method in (
        ("__eq__", equals),
        ("__hash__", lambda self: hash(values(self))),
        ("__repr__", _describe),
    ):
        if name not in vars(cls):
            setattr(cls, name, method)
    return cls


if TYPE_CHECKING:
    # mypy checks the changes only for this one, which does the same in thrice the time.
    from dataclasses import replace as replace
else:

    def replace(value, /, **changes):
        cls, *values = value._values(value)
        return cls(**dict(zip(cls.__match_args__, values), **changes))  # noqa: B905


def _describe(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__name__}({', '.join(shown)})"
