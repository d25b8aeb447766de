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
WINDOW = 8  # Features that are tried at once, and the cuts of each.
_MOST_JUDGES = 2 * WORD  # Out-of-bag rows. With more, trees differ more than their estimates err.
_LINE = 8  # Floats in a line of the processor's cache.
_LOW_HALF = 0xFFFFFFFF
_LANE_BITS = WINDOW * WINDOW - 1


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
def _best_of_window(context: Any, ranks: Any, members: Any, loads: Any, task: Any) -> Any:
    """Tries WINDOW features of a node, each cut at WINDOW of its members, all at once.

    loads: each member's weight, and its weight as a case. task: the first column of `ranks`,
    how many columns count, the first member to cut at, and the node's weight and case weight.
    Returns the best Gini gain as float bits, which sort as the gains do; the last bits are its
    lane, counted backwards.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        byte, short, whole, long = (ir.IntType(bits) for bits in (8, 16, 32, 64))
        bytes_, shorts, ints, floats = (
            ir.VectorType(own, WINDOW * WINDOW) for own in (byte, short, whole, ir.FloatType())
        )
        ranks, members, loads = (
            context.make_array(signature.args[at])(context, builder, args[at]) for at in range(3)
        )
        column, columns, first, size, cases = cgutils.unpack_tuple(builder, args[3])
        corner, stride = builder.gep(ranks.data, [column]), builder.extract_value(ranks.shape, 1)

        def window_of(member: Any) -> Any:
            sample = builder.zext(builder.load(builder.gep(members.data, [member])), long)
            start = builder.gep(corner, [builder.mul(sample, stride)])
            return builder.load(builder.bitcast(start, long.as_pointer()), align=1)

        def spread(value: Any, lanes: int = WINDOW * WINDOW) -> Any:
            lone = builder.insert_element(ir.VectorType(value.type, lanes)(None), value, whole(0))
            return builder.shuffle_vector(lone, lone, ir.VectorType(whole, lanes)(None))

        cuts, last = ir.VectorType(long, WINDOW)(None), builder.sub(members.nitems, long(1))
        for at in range(WINDOW):
            member = builder.add(first, long(at))
            member = builder.select(builder.icmp_signed("<", member, last), member, last)
            cuts = builder.insert_element(cuts, window_of(member), whole(at))
        sums = [cgutils.alloca_once_value(builder, shorts(None)) for _ in range(2)]
        with cgutils.for_range(builder, members.nitems) as loop:
            pair = spread(window_of(loop.index), WINDOW), cuts
            below = builder.icmp_unsigned("<", *(builder.bitcast(own, bytes_) for own in pair))
            for at, total in enumerate(sums):
                place = builder.add(builder.add(loop.index, loop.index), long(at))
                load = spread(builder.load(builder.gep(loads.data, [place])))
                before = builder.load(total)
                builder.store(builder.select(below, builder.add(before, load), before), total)

        weight, own = (builder.sitofp(builder.load(total), floats) for total in sums)
        size, cases = (spread(builder.sitofp(total, floats.element)) for total in (size, cases))
        pull = builder.fsub(builder.fmul(own, size), builder.fmul(weight, cases))
        sides = builder.fmul(weight, builder.fsub(size, weight))
        # The small constant ranks a split without gain above no split.
        gain = builder.fdiv(builder.fadd(builder.fmul(pull, pull), floats(2.0**-10)), sides)
        cut, feature = np.divmod(np.arange(WINDOW * WINDOW), WINDOW)
        counts = builder.and_(
            builder.fcmp_ordered(">", sides, floats(None)),
            builder.icmp_signed("<", ints(feature.tolist()), spread(builder.trunc(columns, whole))),
        )
        keys = builder.or_(builder.bitcast(gain, ints), ints(_LANE_BITS))
        keys = builder.sub(keys, ints((feature * WINDOW + cut).tolist()))
        name = f"llvm.vector.reduce.smax.v{WINDOW * WINDOW}i32"
        most = cgutils.get_or_insert_function(builder.module, ir.FunctionType(whole, [ints]), name)
        return builder.sext(builder.call(most, [builder.select(counts, keys, ints(None))]), long)

    return types.int64(ranks, members, loads, types.UniTuple(types.int64, 5)), emit


@step
def _best_split(
    ranks: Ints, node: Ints, loads: Ints, size: int, cases: int, plan: tuple[int, int, int, int]
) -> tuple[int, int]:
    """The column of `ranks` and the rank to cut it at, which is 0 if no feature varies.

    plan: the first column of a deck, its features, the place to start in it, and how many to try.
    A large node is cut only at its first samples, which are random ones.
    """
    deck, features, start, tries = plan
    perfect = signed(np.float32(cases * (size - cases) * (1 - 1e-5)).view(np.int32))
    cuts = min(len(node), 4 * WINDOW) if len(node) <= 8 * WINDOW else 2 * WINDOW
    best, chosen, cut, tried = 0, 0, 0, 0
    while tried < features and best < perfect and (tried < tries or not best):
        column = deck + start + tried - features * (start + tried >= features)
        columns = min(tries - tried, WINDOW) if tried < tries else 1
        for first in range(0, cuts, WINDOW):
            key = _best_of_window(ranks, node, loads, (column, columns, first, size, cases))
            if key > best | _LANE_BITS:
                best, chosen, cut = key, column, first
        tried += columns
    lane = ~best & _LANE_BITS if best else 0
    chosen += lane // WINDOW
    return chosen, (best > 0) * ranks[node[min(cut + lane % WINDOW, len(node) - 1)], chosen]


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
    by_sample: Ints,
    decks: Ints,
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
    ranks: Ints,
    weights: Ints,
    members: Ints,
    loads: Ints,
    stack: Ints,
) -> None:
    """Grow len(starts) - 1 trees on `rows`, the resample's samples and copies in random order.

    by_sample: (samples, features) ranks. `decks` holds shuffles of the features end to end, each
    followed by its first WINDOW again. A node tries a run of one deck, which lies together in
    memory. Fills starts, features, thresholds and children, and each tree's out-of-bag samples in
    spare and spare_counts. The arguments from `ranks` on are scratch space, and `weights` starts 0.
    """
    for sample in rows:
        if not weights[sample]:
            weights[sample], own, dealt = 1, by_sample[sample], ranks[sample]
            for column in range(len(decks)):
                dealt[column] = own[decks[column]]
    total, splits, width = len(rows), 0, len(values) + WINDOW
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
                loads[2 * index], loads[2 * index + 1] = (
                    weights[sample],
                    weights[sample] * case[sample],
                )
            deck = width * signed(_below(_advance(state), len(decks) // width))
            state = _advance(_advance(state))
            plan = deck, len(values), signed(_below(state, len(values))), tries
            column, cut = _best_split(ranks, node, loads, size, cases, plan)
            if not cut:
                continue

            feature = decks[column]
            left, left_size, left_cases, thresholds[splits] = _partition(
                node, ranks[:, column], cut, values[feature], weights, case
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
        upcoming = values[used[min(index + 1, len(used) - 1)]]
        for sample in range(0, len(upcoming), _LINE):
            _prefetch(upcoming, sample)
        sources = donors[starts[feature] :] if shuffled[feature] else test
        for t in range(len(test)):
            table[index, t] = values[feature, sources[t]]
