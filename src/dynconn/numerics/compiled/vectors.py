"""The processor's vector registers as a Numba type, for loops that must keep many of them busy.

Inside a kernel, vectors take ``+ - * /``, ``min``, ``max`` and ``math.copysign``, lane by lane, and
``>`` gives 1 or 0 in each lane. No index is checked, and the last axis of an array must be
contiguous.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_jitable, register_model

from dynconn.numerics.arrays import Floats
from dynconn.numerics.compiled import CPU_FEATURES, cgutils

HAS_AVX512 = "+avx512f" in CPU_FEATURES
#: The size of a register. Where it is smaller still, the compiler uses two for each vector.
BYTES = 64 if HAS_AVX512 else 32
#: Double-precision numbers in a vector.
LANES = BYTES // 8


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype, self.count = dtype, 8 * BYTES // dtype.bitwidth
        super().__init__(f"Vector({self.count} x {dtype})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        number = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(number, vector.count))


def _address(context: Any, builder: Any, signature: Any, arguments: Any, count: int = 1) -> Any:
    """Of ``count`` numbers from ``array[index]`` on, which are the first two arguments."""
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, arguments[0])
    index = [(arguments[1], index_type)]
    if array_type.ndim > 1:
        index = list(zip(cgutils.unpack_tuple(builder, arguments[1]), index_type, strict=True))
    places = [context.cast(builder, value, kind, types.intp) for value, kind in index]
    pointer = cgutils.get_item_pointer(context, builder, array_type, array, places)
    numbers = ir.VectorType(context.get_value_type(array_type.dtype), count)
    return builder.bitcast(pointer, numbers.as_pointer())


def _convert(builder: Any, vector: Any, number: Any) -> Any:
    """To this kind of number. Whole numbers are taken to be unsigned."""
    own, wanted = vector.type.element, ir.VectorType(number, vector.type.count)
    if own == number:
        return vector
    if isinstance(own, ir.IntType):
        return builder.uitofp(vector, wanted)
    if isinstance(number, ir.IntType):
        return builder.fptoui(vector, wanted)
    return (builder.fpext if own == ir.FloatType() else builder.fptrunc)(vector, wanted)


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    places = ir.Constant(ir.VectorType(ir.IntType(32), len(order)), order)
    return builder.shuffle_vector(vector, vector, places)


def _repeat(builder: Any, number: Any, count: int) -> Any:
    empty = ir.Constant(ir.VectorType(number.type, count), ir.Undefined)
    return _shuffle(builder, builder.insert_element(empty, number, cgutils.int32_t(0)), [0] * count)


def _call(builder: Any, name: str, result: Any, operands: list[Any]) -> Any:
    kind = ir.FunctionType(result, [operand.type for operand in operands])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), operands)


@intrinsic
def lanes_of(_: Any, array: Any) -> Any:
    """How many of the array's numbers fill a vector, as a constant."""
    count = Vector(array.dtype).count
    return types.intp(array), lambda context, *_: context.get_constant(types.intp, count)


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The vector that starts at ``array[index]``."""
    vector = Vector(array.dtype)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments, vector.count), align=1)

    return vector(array, index), generate


@intrinsic
def load_as(_: Any, array: Any, index: Any, like: Any) -> Any:
    """The numbers from ``array[index]`` on, as a vector of the same kind as ``like``."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments, like.count)
        return _convert(builder, builder.load(address, align=1), arguments[2].type.element)

    return like(array, index, like), generate


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write a vector from ``array[index]`` on, as the array's kind of number."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, vector.count)
        numbers = _convert(builder, arguments[2], context.get_value_type(array.dtype))
        builder.store(numbers, address, align=1)

    return types.void(array, index, vector), generate


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start fetching ``array[index]`` from memory. An index past the end does no harm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(
            _address(context, builder, signature, arguments), cgutils.voidptr_t
        )
        for_reading, second_level_cache, data = map(cgutils.int32_t, (0, 2, 1))
        operands = [address, for_reading, second_level_cache, data]
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), operands)

    return types.void(array, index), generate


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """A vector with this number in every lane."""
    vector = Vector(number)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _repeat(builder, arguments[0], vector.count)

    return vector(number), generate


@intrinsic
def total(_: Any, vector: Any) -> Any:
    """The sum of a vector's lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums, lanes = arguments[0], list(range(vector.count))
        while half := len(lanes) // 2:
            lanes, upper = lanes[:half], lanes[half:]
            sums = builder.fadd(_shuffle(builder, sums, lanes), _shuffle(builder, sums, upper))
        return builder.extract_element(sums, ir.IntType(32)(0))

    return vector.dtype(vector), generate


@intrinsic
def look_up(_: Any, low: Any, high: Any, words: Any, shift: Any) -> Any:
    """Of the 16 numbers in two vectors, those that four bits of each word name. Needs AVX-512."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        low, high, words, shift = arguments
        shift = context.cast(builder, shift, signature.args[3], types.uint64)
        operands = [low, builder.lshr(words, _repeat(builder, shift, LANES)), high]
        return _call(builder, "llvm.x86.avx512.vpermi2var.pd.512", low.type, operands)

    return low(low, high, words, shift), generate


def _define(symbol: Callable[..., Any], build: Callable[[Any, Any, Any], Any]) -> None:
    """Let ``symbol`` take two vectors of one kind."""

    @intrinsic
    def lane_by_lane(_: Any, a: Any, b: Any) -> Any:
        return a(a, b), lambda context, builder, signature, pair: build(builder, *pair)

    @overload(symbol)
    def of_vectors(a, b):  # type: ignore[no-untyped-def]
        return (lambda a, b: lane_by_lane(a, b)) if isinstance(a, Vector) and a == b else None


def _function(builder: Any, name: str, *vectors: Any) -> Any:
    kind = vectors[0].type
    full_name = f"llvm.{name}.v{kind.count}{kind.element.intrinsic_name}"
    return _call(builder, full_name, kind, list(vectors))


_define(operator.add, lambda builder, a, b: builder.fadd(a, b, flags=["contract"]))
_define(operator.sub, lambda builder, a, b: builder.fsub(a, b, flags=["contract"]))
_define(operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=["contract"]))
_define(operator.truediv, lambda builder, a, b: builder.fdiv(a, b))
_define(operator.gt, lambda builder, a, b: builder.uitofp(builder.fcmp_ordered(">", a, b), a.type))
_define(min, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
_define(max, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
_define(math.copysign, lambda builder, a, b: _function(builder, "copysign", a, b))


@intrinsic
def where(_: Any, condition: Any, chosen: Any, other: Any) -> Any:
    """``chosen`` in the lanes where the result of a ``>`` is 1, and ``other`` in the rest."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", given[0], given[0].type(None)), *given[1:])

    return chosen(condition, chosen, other), generate


@intrinsic
def square_root(_: Any, vector: Any) -> Any:
    return vector(vector), lambda context, builder, _, given: _function(builder, "sqrt", *given)


@register_jitable
def aligned_zeros(rows: int, columns: int, dtype: Any = np.float64) -> Floats:
    """A matrix that is widened so that each row starts at a whole vector.

    Products of such rows are a quarter faster. Kernels can call this, and so can plain Python.
    """
    lanes = BYTES // np.empty(0, dtype).itemsize
    width = -(-columns // lanes) * lanes
    room = np.zeros(rows * width + lanes, dtype)
    first = -np.intp(room.ctypes.data) % BYTES // room.itemsize
    return room[first : first + rows * width].reshape(rows, width)
