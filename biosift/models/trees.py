"""Grows the trees of a random forest.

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
_LOW_HALF = 0xFFFFFFFF
_LANE_BITS = WINDOW * WINDOW - 1


@step
def _below(state: int, limit: int) -> Any:
    """A number below `limit`, from the high bits of a linear congruential state."""
    return unsigned((((state >> 32) & _LOW_HALF) * limit) >> 32)


@step
def _advance(state: int) -> int:
    return state * 6364136223846793005 + 1442695040888963407


@instruction
def _best_of_window(context: Any, ranks: Any, node: Any, loads: Any, cuts: Any, task: Any) -> Any:
    """Tries WINDOW features of a node, each at WINDOW cuts, all at once.

    loads: each member's weight, and its weight as a case. cuts: twice a sample to cut below it,
    and one more to cut above it. task: the first column of `ranks`, how many columns count, the
    node's weight and case weight, and how many members' weights surely fit in a byte.
    Returns the best Gini gain as float bits, which sort as the gains do; the last bits are its
    lane, counted backwards.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        byte, short, whole, long = (ir.IntType(bits) for bits in (8, 16, 32, 64))
        bytes_, shorts, ints, floats = (
            ir.VectorType(own, WINDOW * WINDOW) for own in (byte, short, whole, ir.FloatType())
        )
        ranks, node, loads, cuts = (
            context.make_array(signature.args[at])(context, builder, args[at]) for at in range(4)
        )
        column, columns, size, cases, run = cgutils.unpack_tuple(builder, args[4])
        corner, stride = builder.gep(ranks.data, [column]), builder.extract_value(ranks.shape, 1)

        def item(array: Any, index: Any) -> Any:
            return builder.load(builder.gep(array.data, [index]))

        def window_of(sample: Any) -> Any:
            start = builder.gep(corner, [builder.mul(builder.zext(sample, long), stride)])
            return builder.load(builder.bitcast(start, long.as_pointer()), align=1)

        def spread(value: Any, lanes: int = WINDOW * WINDOW) -> Any:
            lone = builder.insert_element(ir.VectorType(value.type, lanes)(None), value, whole(0))
            return builder.shuffle_vector(lone, lone, ir.VectorType(whole, lanes)(None))

        bounds = raises = ir.VectorType(long, WINDOW)(None)
        for at in range(WINDOW):
            own = builder.zext(item(cuts, long(at)), long)
            bounds = builder.insert_element(
                bounds, window_of(builder.lshr(own, long(1))), whole(at)
            )
            raises = builder.insert_element(
                raises, builder.neg(builder.and_(own, long(1))), whole(at)
            )
        bounds = builder.sub(builder.bitcast(bounds, bytes_), builder.bitcast(raises, bytes_))
        sums = [cgutils.alloca_once_value(builder, shorts(None)) for _ in range(2)]
        with cgutils.for_range_slice(builder, long(0), node.nitems, run) as (start, _):
            parts = [cgutils.alloca_once_value(builder, bytes_(None)) for _ in range(2)]
            stop = builder.add(start, run)
            stop = builder.select(builder.icmp_signed("<", stop, node.nitems), stop, node.nitems)
            with cgutils.for_range_slice(builder, start, stop, long(1)) as (member, _):
                own = builder.bitcast(spread(window_of(item(node, member)), WINDOW), bytes_)
                below = builder.sext(builder.icmp_signed("<", own, bounds), bytes_)
                for at, part in enumerate(parts):
                    load = item(loads, builder.add(builder.add(member, member), long(at)))
                    load = builder.and_(below, spread(builder.trunc(load, byte)))
                    builder.store(builder.add(builder.load(part), load), part)
            for total, part in zip(sums, parts, strict=True):
                added = builder.zext(builder.load(part), shorts)
                builder.store(builder.add(builder.load(total), added), total)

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

    return types.int64(ranks, node, loads, cuts, types.UniTuple(types.int64, 5)), emit


@step
def _list_cuts(node: Ints, case: Bools, rare: bool, cuts: Ints) -> int:
    """The best cut lies beside a sample of the rarer class. If there are too many of those, the
    node is cut at its first samples, which are random ones. Returns the number of cuts.
    """
    count, most = 0, min(len(node), 4 * WINDOW) if len(node) <= 8 * WINDOW else 2 * WINDOW
    for sample in node:
        cuts[unsigned(count)], cuts[unsigned(count + 1)] = 2 * sample, 2 * sample + 1
        count += 2 * (case[sample] == rare)
        if count > most:
            count = most
            for index in range(most):
                cuts[index] = 2 * node[index]
            break
    for index in range(WINDOW):
        cuts[unsigned(count + index)] = cuts[0]
    return count


@step
def _best_split(
    ranks: Ints,
    node: Ints,
    loads: Ints,
    cuts: Ints,
    weighing: tuple[int, int, int],
    plan: tuple[int, int, int, int],
) -> tuple[int, int]:
    """The column of `ranks`, which is -1 if no feature varies, and the rank to cut it at.

    plan: the first column of a deck, its features, the place to start in it, and how many to try.
    """
    (size, cases, run), (deck, features, start, tries) = weighing, plan
    perfect = signed(np.float32(cases * (size - cases) * (1 - 1e-5)).view(np.int32))
    best, chosen, cut, tried = 0, 0, 0, 0
    while tried < features and best < perfect and (tried < tries or not best):
        column = deck + start + tried - features * (start + tried >= features)
        columns = min(tries - tried, WINDOW) if tried < tries else 1
        for first in range(0, len(cuts), WINDOW):
            key = _best_of_window(
                ranks, node, loads, cuts[first:], (column, columns, size, cases, run)
            )
            if key > best | _LANE_BITS:
                best, chosen, cut = key, column, first
        tried += columns
    if not best:
        return -1, 0
    lane = ~best & _LANE_BITS
    chosen, cut = chosen + lane // WINDOW, cuts[cut + lane % WINDOW]
    return chosen, ranks[cut >> 1, chosen] + (cut & 1)


@step
def _shuffle(items: Ints, state: int) -> int:
    for last in range(len(items) - 1, 0, -1):
        state = _advance(state)
        other = _below(state, last + 1)
        items[unsigned(last)], items[other] = items[other], items[unsigned(last)]
    return state


@step
def _deal(
    by_sample: Ints, counts: Ints, state: int, rows: Ints, decks: Ints, ranks: Ints
) -> tuple[int, int]:
    """Start a forest: shuffle its rows and decks, and lay the ranks out in the decks' order.

    Returns the number of rows, and the state.
    """
    total, features = 0, by_sample.shape[1]
    for first in range(0, len(decks), features + WINDOW):
        state = _shuffle(decks[first : first + features], state)
        for place in range(first, first + WINDOW):
            decks[place + features] = decks[place]
    for sample in range(len(counts)):
        own, dealt = by_sample[sample], ranks[sample]
        for column in range(len(decks) * (counts[sample] > 0)):
            dealt[column] = own[decks[column]]
        for _ in range(counts[sample]):
            rows[total] = sample
            total += 1
    return total, _shuffle(rows[:total], state)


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
    case: Bools,
    counts: Ints,
    tries: int,
    state: int,
    starts: Ints,
    features: Ints,
    thresholds: Floats,
    children: Ints,
    spare: Ints,
    spare_counts: Ints,
    decks: Ints,
    rows: Ints,
    ranks: Ints,
    weights: Ints,
    members: Ints,
    loads: Ints,
    cuts: Ints,
    stack: Ints,
) -> None:
    """Grow len(starts) - 1 trees: as many, in turn, for each resample of `counts`.

    by_sample: (samples, features) ranks. Fills starts, features, thresholds and children, and
    each tree's out-of-bag samples in spare and spare_counts. `decks` holds all features several
    times, each time with room for the first WINDOW again. A node tries a run of one shuffled deck,
    which lies together in memory. The arguments from `rows` on are scratch space.
    """
    total, splits, width, each = 0, 0, len(values) + WINDOW, (len(starts) - 1) // len(counts)
    for tree in range(len(starts) - 1):
        if tree % each == 0:
            total, state = _deal(by_sample, counts[tree // each], state, rows, decks, ranks)
        for row in range(total):
            loads[row] = 0
        for _ in range(total):
            state = _advance(state)
            loads[_below(state, total)] += 1
        state = _advance(state)
        distinct, unused, cases = _fill_bag(
            rows[:total], signed(_below(state, total)), loads, case, weights, members, spare[tree]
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
            heaviest = 1
            for index in range(len(node)):
                sample = node[index]
                heaviest = max(heaviest, weights[sample])
                loads[2 * index], loads[2 * index + 1] = (
                    weights[sample],
                    weights[sample] * case[sample],
                )
            deck = width * signed(_below(_advance(state), len(decks) // width))
            state = _advance(_advance(state))
            plan = deck, len(values), signed(_below(state, len(values))), tries
            count = _list_cuts(node, case, 2 * cases < size, cuts)
            run = 255 // heaviest if size > 255 else len(node)  # No bag holds 256 of one sample.
            column, cut = _best_split(ranks, node, loads, cuts[:count], (size, cases, run), plan)
            if column < 0:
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
