"""The permutation importances of grown trees, whose layout `trees` describes."""

from typing import Any

from numba import types

from biosift.core.arrays import Bools, Floats, Ints
from biosift.core.jit import instruction, kernel, unsigned
from biosift.models.trees import LEAF_SLOTS, WORD


@instruction
def _count_bits(context: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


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
    """Add each tree's loss of out-of-bag accuracy, averaged over every permutation, to its
    forest's row of `importances`.

    Permuting a feature sends each sample down both sides of that feature's splits, weighted
    by the share of out-of-bag values that fall there. That is the mean of the usual random
    estimate, without its noise. `above`, `masks` and `tallies` are scratch space, by slot.
    """
    each = (len(starts) - 1) // len(importances)
    truth, right, reach, routed = masks[0], masks[1], masks[2], masks[3]
    higher, ends, covered, most, least = tallies[0], tallies[1], tallies[2], tallies[3], tallies[4]
    for tree in range(len(starts) - 1):
        shift, unused = starts[tree] - LEAF_SLOTS, spare_counts[tree]
        slots = starts[tree + 1] - shift
        words, own = (unused + WORD - 1) // WORD, importances[tree // each]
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
                own[feature] += loss / (unused * unused)
