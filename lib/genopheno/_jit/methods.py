"""Let compiled code call the methods of a NamedTuple, which numba by itself cannot."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.extending import lower_builtin, models, register_model

_METHODS: dict[Any, type] = {}
_PARTS: set[type] = set()


def register_method(cls: type, name: str) -> None:
    """Make known a method that compiled code can already call as a function."""
    _PARTS.add(cls)
    _METHODS[getattr(cls, name)] = _method_type(getattr(cls, name), (cls, name))


def _method_type(method: Callable[..., Any], identity: tuple[type, str]) -> type:
    """Type and lower `part.method(...)` as the plain call `method(part, ...)`."""

    class Bound(AbstractTemplate):
        key = identity

        def generic(self, arguments: Any, _keywords: Any) -> Any:
            function = self.context.resolve_value_type(method)
            return function.get_call_type(self.context, (self.this, *arguments), {}).as_method()

    @lower_builtin(identity, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        function = context.typing_context.resolve_value_type(method)
        signature = function.get_call_type(context.typing_context, signature.args, {})
        compiled = context.get_function(function, signature)
        context.add_linking_libs(getattr(compiled, "libs", ()))
        return compiled(builder, values)

    return Bound


@infer_getattr
class _Methods(AttributeTemplate):
    key = types.BaseNamedTuple

    def generic_resolve(self, owner: Any, name: str) -> Any:
        bound = _METHODS.get(getattr(owner.instance_class, name, None))
        return bound and types.BoundFunction(bound, owner)


class _Whole(models.TupleModel):
    """A part is passed as one value. numba would take it apart for each call, and rebuild it."""

    def get_argument_type(self) -> Any:
        return self.get_value_type()

    def as_argument(self, _builder: Any, value: Any) -> Any:
        return value

    from_argument = as_argument


@register_model(types.NamedTuple)
def _model(manager: Any, kind: Any) -> Any:
    return (_Whole if kind.instance_class in _PARTS else models.TupleModel)(manager, kind)
