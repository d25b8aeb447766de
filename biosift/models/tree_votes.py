"""The votes of grown trees, whose layout `trees` describes."""

from typing import Any

from llvmlite import ir
from numba import types

from biosift.core.arrays import Bools, Floats, Ints
from biosift.core.jit import instruction, kernel, signed, step, unsigned
from biosift.models.trees import LEAF_SLOTS, WORD

_LINE = 8  # Floats in a line of the processor's cache.


@step
def _word_above(values: Floats, threshold: float) -> int:
    """The mask of the first 64 values > threshold."""
    mask = 0
    for bit in range(WORD):
        mask |= signed(values[bit] > threshold) << bit
    return mask


@instruction
def _prefetch(context: Any, row: Any, index: Any) -> Any:
    """Start loading row[index] into the processor's cache."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        address, flag = builder.gep(data, [args[1]]), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch", (), kind)
        builder.call(prefetch, [address, flag(0), flag(3), flag(1)])  # To read; keep it; data.

    return types.void(row, types.int64), emit


@kernel
def count_votes(
    table: Floats,
    starts: Ints,
    features: Ints,
    thresholds: Floats,
    children: Ints,
    votes: Ints,
    says_case: Ints,
) -> None:
    """Count the trees that vote case for each column of `table`, whose width is whole words."""
    says_case[0], says_case[1] = 0, -1
    for start in range(0, table.shape[1], WORD):
        word_votes = votes[start:]
        for tree in range(len(starts) - 1):
            shift = starts[tree] - LEAF_SLOTS
            for place in range(starts[tree + 1] - 1, starts[tree] - 1, -1):
                split = unsigned(place)
                goes_right = _word_above(table[features[split], start:], thresholds[split])
                low, high = says_case[children[2 * split]], says_case[children[2 * split + 1]]
                says_case[unsigned(place - shift)] = (low & ~goes_right) | (high & goes_right)
            mask = says_case[LEAF_SLOTS]
            for bit in range(WORD):
                word_votes[bit] += (mask >> bit) & 1


@kernel
def gather_test_set(
    values: Floats,
    used: Ints,
    shuffled: Bools,
    test: Ints,
    donors: Ints,
    starts: Ints,
    table: Floats,
) -> None:
    """Fill a row of `table` for each used feature, from the test samples or their donors."""
    for index in range(len(used)):
        feature = used[index]
        upcoming = values[used[min(index + 1, len(used) - 1)]]
        for sample in range(0, len(upcoming), _LINE):
            _prefetch(upcoming, sample)
        sources = donors[starts[feature] :] if shuffled[feature] else test
        for t in range(len(test)):
            table[index, t] = values[feature, sources[t]]
