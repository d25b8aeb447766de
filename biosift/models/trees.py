"""Compiled kernels of the random forest.

A tree is its splits in depth-first order. A split's two children are slots: 0 is a leaf
that votes control, 1 a leaf that votes case, and 2 + k the tree's split k. Sets of samples
are bit masks, so one operation sends 64 of them through a split.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from biosift.core.arrays import Bools, Floats, Ints
from biosift.core.jit import instruction, kernel, signed, step, unsigned

LEAF_SLOTS = 2
WORD = 64
LANES = 16
_MOST_JUDGES = 2 * WORD  # Out-of-bag rows. With more, trees differ more than their estimates err.
_INT = ir.IntType(32)
_RANK_BITS = 0xFFFF
_LOW_HALF = 0xFFFFFFFF
_CACHED_RANKS, _LINE = 1 << 20, 64


@instruction
def _count_bits(context: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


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


@step
def _below(state: int, limit: int) -> Any:
    """A number below `limit`, from the high bits of a linear congruential state."""
    return unsigned((((state >> 32) & _LOW_HALF) * limit) >> 32)


@step
def _advance(state: int) -> int:
    return state * 6364136223846793005 + 1442695040888963407


@instruction
def _best_of_lanes(
    context: Any, ranks: Any, loads: Any, count: Any, first: Any, size: Any, cases: Any
) -> Any:
    """Tries ranks[first : first + LANES] as cuts of `count` samples, all at once.

    A load packs a sample's weight (low half) and, for a case, its weight again (high half).
    Returns the best Gini gain as float bits, which sort as the gains do, above the cut's rank.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        ints, longs, floats = (
            ir.VectorType(own, LANES) for own in (_INT, ir.IntType(64), ir.FloatType())
        )
        ranks, loads = (
            context.make_array(signature.args[at])(context, builder, args[at]).data for at in (0, 1)
        )

        def spread(value: Any) -> Any:
            lone = builder.insert_element(ints(None), value, _INT(0))
            return builder.shuffle_vector(lone, lone, ints(None))

        cuts = builder.load(
            builder.bitcast(builder.gep(ranks, [args[3]]), ints.as_pointer()), align=4
        )
        left = cgutils.alloca_once_value(builder, ints(None))
        with cgutils.for_range(builder, args[2]) as loop:
            rank, load = (
                spread(builder.load(builder.gep(own, [loop.index]))) for own in (ranks, loads)
            )
            below = builder.select(builder.icmp_signed("<", rank, cuts), load, ints(None))
            builder.store(builder.add(builder.load(left), below), left)
        size, cases = (spread(builder.trunc(own, _INT)) for own in args[4:])
        weight = builder.and_(builder.load(left), ints(_RANK_BITS))
        own_cases = builder.lshr(builder.load(left), ints(16))
        pull = builder.sitofp(
            builder.sub(builder.mul(own_cases, size), builder.mul(weight, cases)), floats
        )
        sides = builder.mul(weight, builder.sub(size, weight))
        # The small constant ranks a split without gain above no split.
        gain = builder.fdiv(
            builder.fadd(builder.fmul(pull, pull), floats(2.0**-10)), builder.sitofp(sides, floats)
        )
        bits = builder.select(
            builder.icmp_signed(">", sides, ints(None)), builder.bitcast(gain, ints), ints(None)
        )
        keys = builder.or_(
            builder.shl(builder.zext(bits, longs), longs(16)), builder.zext(cuts, longs)
        )
        kind = ir.FunctionType(longs.element, [longs])
        name = f"llvm.vector.reduce.smax.v{LANES}i64"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [keys])

    return types.int64(ranks, loads, *[types.int64] * 4), emit


@step
def _best_cut(ranks: Ints, node: Ints, loads: Ints, size: int, cases: int, own: Ints) -> int:
    """Of one feature. A large node is cut only at its first samples, which are random ones.

    Lanes beyond a small node hold ranks left in `own`, which repeat cuts that it has.
    """
    count = len(node)
    for index in range(count):
        own[index] = ranks[node[index]]
    best = _best_of_lanes(own, loads, count, 0, size, cases)
    if LANES < count <= 4 * LANES:
        best = max(best, _best_of_lanes(own, loads, count, LANES, size, cases))
    return best


@step
def _fill_bag(
    rows: Ints, start: int, draws: Ints, case: Bools, weights: Ints, members: Ints, spare: Ints
) -> tuple[int, int, int]:
    """From each row's draws, list the samples in the bag with their weights, and the rows out.

    The lists start at the row `start`, and wrap around. Returns their lengths, and the weight of
    the cases.
    """
    distinct, unused, cases = 0, 0, 0
    for row in range(len(rows)):
        weights[rows[row]] = 0
    for row in range(len(rows)):
        turned = row + start - len(rows) * (row + start >= len(rows))
        sample = spare[unsigned(unused)] = members[unsigned(distinct)] = rows[unsigned(turned)]
        unused += draws[row] == 0
        distinct += (draws[row] > 0) & (weights[sample] == 0)
        weights[sample] += draws[row]
        cases += draws[row] * case[sample]
    return distinct, unused, cases


@step
def _partition(
    node: Ints, ranks: Ints, cut: int, values: Floats, weights: Ints, case: Bools
) -> tuple[int, int, int, float]:
    """Move the samples below the cut to the front of the node, without a branch.

    Returns their number, their weight, their cases' weight, and the threshold.
    """
    left, size, cases, below, above = 0, 0, 0, -np.inf, np.inf
    for index in range(len(node)):
        sample = node[index]
        goes_left, value = ranks[sample] < cut, values[sample]
        node[index], node[unsigned(left)] = node[unsigned(left)], sample
        left += goes_left
        size += goes_left * weights[sample]
        cases += (goes_left & case[sample]) * weights[sample]
        below = max(below, value if goes_left else -np.inf)
        above = min(above, np.inf if goes_left else value)
    middle = (below + above) / 2
    return left, size, cases, middle if middle < above else below


@kernel
def grow(
    values: Floats,
    ranks: Ints,
    case: Bools,
    rows: Ints,
    tries: int,
    state: int,
    starts: Ints,
    features: Ints,
    thresholds: Floats,
    children: Ints,
    spare: Ints,
    spare_counts: Ints,
    pool: Ints,
    weights: Ints,
    members: Ints,
    loads: Ints,
    own_ranks: Ints,
    stack: Ints,
) -> None:
    """Grow len(starts) - 1 trees on `rows`, the resample's samples and copies in random order.

    Fills starts, features, thresholds and children, and each tree's out-of-bag samples in
    spare and spare_counts. The arguments from `pool` on are scratch space.
    """
    total, splits, lines = len(rows), 0, (ranks.shape[1] + _LINE - 1) // _LINE
    for tree in range(len(starts) - 1):
        for row in range(total):
            loads[row] = 0
        for _ in range(total):
            state = _advance(state)
            loads[_below(state, total)] += 1
        state = _advance(state)
        distinct, unused, cases = _fill_bag(
            rows, signed(_below(state, total)), loads, case, weights, members, spare[tree]
        )
        spare_counts[tree] = min(unused, _MOST_JUDGES)

        # A tree without a split is stored as a split whose sides are the same leaf.
        root = splits
        features[root], thresholds[root] = 0, 0.0
        children[2 * root] = children[2 * root + 1] = 2 * cases > total
        stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = 0, distinct, total, cases
        stack[0, 4] = 2 * root
        depth = signed(0 < cases < total)
        while depth:
            depth -= 1
            entry = stack[depth]
            first, last, size, cases, link = entry[0], entry[1], entry[2], entry[3], entry[4]
            node = members[first:last]
            for index in range(len(node)):
                sample = node[index]
                loads[index] = weights[sample] * ((case[sample] << 16) + 1)

            perfect = signed(np.float32(cases * (size - cases) * (1 - 1e-6)).view(np.int32)) << 16
            best, feature = 0, pool[0]
            for tried in range(len(pool)):
                state = _advance(state)
                pick = unsigned(tried + _below(state, len(pool) - tried))
                candidate = pool[pick]
                pool[pick], pool[tried] = pool[tried], candidate
                # The next draws are known, so a large table's rows are fetched two tries ahead.
                if ranks.size > _CACHED_RANKS and tried + 2 < len(pool):
                    ahead = tried + 2 + _below(_advance(_advance(state)), len(pool) - tried - 2)
                    upcoming = ranks[pool[unsigned(ahead)]]
                    for index in range(min(len(node), lines)):
                        _prefetch(
                            upcoming, index * _LINE if len(node) > lines else signed(node[index])
                        )
                cut = _best_cut(ranks[candidate], node, loads, size, cases, own_ranks)
                if cut > best | _RANK_BITS:
                    best, feature = cut, candidate
                if best >= perfect or (best and tried + 1 >= tries):
                    break
            if not best:
                continue

            left, left_size, left_cases, thresholds[splits] = _partition(
                node, ranks[feature], best & _RANK_BITS, values[feature], weights, case
            )
            features[splits] = feature
            children[link] = LEAF_SLOTS + splits - root
            for side in range(1, -1, -1):
                part = size - left_size if side else left_size
                part_cases = cases - left_cases if side else left_cases
                state = _advance(state)
                children[2 * splits + side] = 2 * part_cases + _below(state, 2) > part
                entry = stack[depth]
                entry[0], entry[1] = (first + left, last) if side else (first, first + left)
                entry[2], entry[3], entry[4] = part, part_cases, 2 * splits + side
                depth += (part_cases > 0) & (part_cases < part)
            splits += 1
        splits = starts[tree + 1] = max(splits, root + 1)


@kernel
def add_importances(
    values: Floats,
    case: Bools,
    starts: Ints,
    features: Ints,
    thresholds: Floats,
    children: Ints,
    spare: Ints,
    spare_counts: Ints,
    importances: Floats,
    above: Ints,
    masks: Ints,
    tallies: Ints,
) -> None:
    """Add each tree's loss of out-of-bag accuracy, averaged over every permutation.

    Permuting a feature sends each sample down both sides of that feature's splits, weighted
    by the share of out-of-bag values that fall there. That is the mean of the usual random
    estimate, without its noise. `above`, `masks` and `tallies` are scratch space, by slot.
    """
    truth, right, reach, routed = masks[0], masks[1], masks[2], masks[3]
    higher, ends, covered, most, least = tallies[0], tallies[1], tallies[2], tallies[3], tallies[4]
    for tree in range(len(starts) - 1):
        shift, unused = starts[tree] - LEAF_SLOTS, spare_counts[tree]
        slots = starts[tree + 1] - shift
        words = (unused + WORD - 1) // WORD
        for slot in range(slots - 1, LEAF_SLOTS - 1, -1):
            split = unsigned(shift + slot)
            row, threshold, count = values[features[split]], thresholds[split], 0
            for word in range(words):
                samples, mask = spare[tree, word * WORD : min(word * WORD + WORD, unused)], 0
                for bit in range(len(samples)):
                    mask += mask + (row[samples[bit]] > threshold)
                above[word, slot] = mask
                count += _count_bits(mask)
            higher[slot] = count
            ends[slot] = max(slot + 1, ends[children[2 * split]], ends[children[2 * split + 1]])

        for word in range(words):
            samples, cases = spare[tree, word * WORD : min(word * WORD + WORD, unused)], 0
            for bit in range(len(samples)):
                cases += cases + case[samples[bit]]
            everyone = (2 << (len(samples) - 1)) - 1
            truth[0] = right[0] = everyone & ~cases
            truth[1] = right[1] = cases
            goes_right, reach[LEAF_SLOTS] = above[word], everyone
            for slot in range(slots - 1, LEAF_SLOTS - 1, -1):
                low, high = children[2 * (shift + slot)], children[2 * (shift + slot) + 1]
                right[slot] = (right[low] & ~goes_right[slot]) | (right[high] & goes_right[slot])
                covered[slot] = 0
            for top in range(LEAF_SLOTS, slots):
                reach[children[2 * (shift + top)]] = reach[top] & ~goes_right[top]
                reach[children[2 * (shift + top) + 1]] = reach[top] & goes_right[top]
                if covered[top] or not reach[top]:
                    continue
                feature, permuted_hits = features[shift + top], 0
                routed[top], most[top], least[top] = reach[top], unused, 0
                for place in range(top, ends[top]):
                    slot, split = unsigned(place), unsigned(shift + place)
                    low, high = children[2 * split], children[2 * split + 1]
                    same = features[split] == feature
                    covered[slot] |= same
                    both_ways, here, upper, lower = -same, routed[slot], most[slot], least[slot]
                    to_low = here & (~goes_right[slot] | both_ways)
                    to_high = here & (goes_right[slot] | both_ways)
                    low_least = higher[slot] if same else lower
                    high_most = higher[slot] if same else upper
                    permuted_hits += _count_bits(to_low & truth[low]) * (upper - low_least)
                    permuted_hits += _count_bits(to_high & truth[high]) * (high_most - lower)
                    routed[low], most[low], least[low] = to_low, upper, low_least
                    routed[high], most[high], least[high] = to_high, high_most, lower
                loss = _count_bits(reach[top] & right[top]) * unused - permuted_hits
                importances[feature] += loss / (unused * unused)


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
        sources = donors[starts[feature] :] if shuffled[feature] else test
        for t in range(len(test)):
            table[index, t] = values[feature, sources[t]]
