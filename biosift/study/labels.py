"""What people call each feature. Ids stay the keys."""

import re
from collections import Counter
from dataclasses import replace

from biosift.core.text import MISSING, as_numbers
from biosift.study.annotations import NAME_COLUMN
from biosift.study.tables import Study

_LIKELY = (
    NAME_COLUMN,
    r"label|biochemical|metabolite[ _.]identification|(gene|protein)[ _.-]?(symbol|name)s?",
    r"genes?|symbol|identity|identification",
)


def with_labels(study: Study, column: str) -> Study:
    """A feature without a name goes by its id, and a name that repeats has the id beside it."""
    ids = list(study.feature_ids)
    given = [" ".join(name.split()) for name in _names(study, column)]
    if not given:
        return study
    names = [own if name in MISSING else name for name, own in zip(given, ids, strict=True)]
    times = Counter(names)
    labels = [
        f"{name} ({own})" if times[name] > 1 and name != own else name
        for name, own in zip(names, ids, strict=True)
    ]
    return replace(study, labels=labels)


def _names(study: Study, column: str) -> list[str]:
    features = study.features
    if column:
        is_off = column.casefold() in (
            "none",
            features.header[0].casefold(),
        ) and not features.locate(column)
        return [] if is_off else study.feature_column(features.require(column, "label_column"))
    for pattern in _LIKELY:
        for at, name in enumerate(features.columns, start=1):
            if re.fullmatch(pattern, name, re.IGNORECASE):
                names = study.feature_column(at)
                if names != list(study.feature_ids) and as_numbers(names) is None:
                    return names
    return []
