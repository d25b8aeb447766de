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
    values: Floats,
    starts: Ints,
    features: Ints,
    thresholds: Floats,
    children: Ints,
    tests: Ints,
    sizes: Ints,
    shuffled: Bools,
    donors: Ints,
    donor_starts: Ints,
    votes: Ints,
    table: Floats,
    row_of: Ints,
    used: Ints,
    says_case: Ints,
) -> None:
    """Count the trees of each forest that vote case for each of its `sizes` test samples.

    Shuffled features take their values from donors. The rows of `votes` and `table` are whole
    words. The arguments from `table` on are scratch space, and `row_of` starts 0.
    """
    says_case[0], says_case[1], each = 0, -1, (len(starts) - 1) // len(tests)
    for forest in range(len(tests)):
        own, count = starts[forest * each :], 1  # Row 0 stands for none.
        for place in range(own[0], own[each]):
            feature = used[unsigned(count)] = features[unsigned(place)]
            is_new = row_of[feature] == 0
            row_of[feature] += is_new * count
            count += is_new
        for row in range(1, count):
            feature, upcoming = used[row], values[used[min(row + 1, count - 1)]]
            for sample in range(0, len(upcoming), _LINE):
                _prefetch(upcoming, sample)
            sources = (
                donors[donor_starts[forest, feature] :] if shuffled[feature] else tests[forest]
            )
            for t in range(sizes[forest]):
                table[row, t] = values[feature, sources[t]]

        for start in range(0, sizes[forest], WORD):
            word_votes = votes[forest, start:]
            for tree in range(each):
                shift = own[tree] - LEAF_SLOTS
                for place in range(own[tree + 1] - 1, own[tree] - 1, -1):
                    split = unsigned(place)
                    goes_right = _word_above(
                        table[row_of[features[split]], start:], thresholds[split]
                    )
                    low, high = says_case[children[2 * split]], says_case[children[2 * split + 1]]
                    says_case[unsigned(place - shift)] = (low & ~goes_right) | (high & goes_right)
                mask = says_case[LEAF_SLOTS]
                for bit in range(WORD):
                    word_votes[bit] += (mask >> bit) & 1
        for row in range(1, count):
            row_of[used[row]] = 0
