"""Whether a matrix has its samples in rows."""

import numpy as np

from biosift.core.arrays import Floats
from biosift.core.errors import InputError
from biosift.core.naming import named
from biosift.stats.ranks import average_ranks
from biosift.study.files.cells import is_gap
from biosift.study.files.facts import Facts
from biosift.study.files.splitting import Parts
from biosift.study.files.words import ASIDE, leaning, plain

_FEW_CELLS = 200  # Along each side: enough to see which way the levels differ.


def unclear_orientation() -> InputError:
    return InputError(
        "The file does not show whether its rows are samples or features.",
        f"Say so with {named('samples_in', 'rows')} or {named('samples_in', 'columns')}.",
    )


def level_spreads(values: Floats) -> tuple[float, float]:
    """How much the rows, and the columns, differ in level. Features do far more than samples."""
    steps = [-(-side // _FEW_CELLS) for side in values.shape]
    few = values[:: steps[0], :: steps[1]]
    ranks = average_ranks(few.ravel()).reshape(few.shape) / few.size
    return ranks.mean(axis=1).std(), ranks.mean(axis=0).std()


def has_samples_in_rows(parts: Parts) -> bool:
    """For a table that came without metadata: by its facts' names and by its levels."""
    beside, above = (_telling(facts) for facts in (parts.row_facts, parts.column_facts))
    # MetaboAnalyst writes 'Sample' in the corner either way.
    corner = [parts.matrix.corner] * (plain(parts.matrix.corner) not in ("sample", "samples"))
    of_columns = sum(leaning([name]) or 1 for name in above)
    by_names = np.sign(leaning(beside if above else corner + beside) - of_columns)
    rows, columns = level_spreads(parts.matrix.values)
    is_clear = max(rows, columns) > max(0.2, 2 * min(rows, columns))
    by_levels = np.sign(columns - rows) * (is_clear and min(parts.matrix.values.shape) > 3)
    if not beside and not above:  # W4M's way, unless something says otherwise.
        return bool((by_names or by_levels) > 0)
    if by_names + by_levels:
        return bool(by_names + by_levels > 0)
    # What is left can only be MetaboAnalyst's: ids, one fact with a few values, and measures.
    facts = dict(parts.row_facts + parts.column_facts)
    has_class = [1 < len(set(facts[name])) <= len(facts[name]) / 2 for name in beside + above]
    if by_names or has_class != [True] or (corner and (columns > rows) != bool(beside)):
        raise unclear_orientation()
    return bool(beside)


def _telling(facts: Facts) -> list[str]:
    filled = (name for name, cells in facts if 2 * sum(map(is_gap, cells)) <= len(cells))
    return [name for name in filled if name not in ASIDE]
