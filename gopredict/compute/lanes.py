"""A row of a panel as one value inside kernels, so that it stays in vector registers.

A panel is a C-ordered array of WIDTH columns. Arithmetic on its rows never mixes columns, so a column's
result does not depend on its neighbours in the panel, nor therefore on threads or shards.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 32
_FUSE = ("contract",)


class Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.dtype).get_value_type(), WIDTH))


def _row_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    panel, row = signature.args[:2]
    data = context.make_array(panel)(context, builder, arguments[0]).data
    rows = builder.bitcast(data, context.get_value_type(Lanes(panel.dtype)).as_pointer())
    return builder.gep(rows, [context.cast(builder, arguments[1], row, types.intp)])


def _load(_: Any, panel: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row_pointer(context, builder, signature, arguments), align=4)

    return (Lanes(panel.dtype)(panel, row), generate) if panel.layout == "C" else None


def _store(_: Any, panel: Any, row: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _row_pointer(context, builder, signature, arguments), align=4)

    return (types.void(panel, row, Lanes(panel.dtype)), generate) if panel.layout == "C" else None


def _splat(_: Any, panel: Any, scalar: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        empty = ir.Constant(context.get_value_type(signature.return_type), ir.Undefined)
        value = context.cast(builder, arguments[1], scalar, panel.dtype)
        first = builder.insert_element(empty, value, ir.IntType(32)(0))
        return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), None))

    return Lanes(panel.dtype)(panel, scalar), generate


def _lanewise(emit: Callable[[Any, Any, Any], Any]) -> Any:
    def typed(_: Any, left: Any, right: Any) -> Any:
        return left(left, left), lambda context, builder, signature, arguments: emit(builder, *arguments)

    return intrinsic(typed)


def _where_at_most(_: Any, value: Any, cut: Any, low: Any, high: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<=", *arguments[:2]), *arguments[2:])

    return value(value, value, value, value), generate


def _define(python_operator: Any, instruction: str) -> None:
    apply = _lanewise(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=_FUSE))
    overload(python_operator)(lambda a, b: (lambda a, b: apply(a, b)) if isinstance(a, Lanes) else None)


load: Any = intrinsic(_load)  # load(panel, row)
store: Any = intrinsic(_store)  # store(panel, row, lanes)
splat: Any = intrinsic(_splat)  # splat(panel, scalar): the scalar in every lane, in the panel's precision
where_at_most: Any = intrinsic(_where_at_most)  # low where value <= cut, else high
larger: Any = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))

_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
