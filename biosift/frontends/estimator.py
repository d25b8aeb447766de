"""Any biosift method as a scikit-learn feature selector."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import ClassifierTags
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from biosift.api import take_options
from biosift.core.arrays import Bools
from biosift.core.parallel import using
from biosift.core.settings import Checking
from biosift.evaluation.analysis import analyse
from biosift.outcomes.base import MORE_CLASSES
from biosift.selectors import selector_class
from biosift.study.files.frames import study_from_frames


class BiosiftSelector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Keeps the columns that `method` selects, as they are: it neither imputes nor logs them.

    `options` are those of `biosift.select`, such as {"max_features": 3, "log": "log10"}, but
    for those that name a metadata column, such as covariates. Validation is left to
    scikit-learn. After `fit`, `support_` is the mask and `ranking_` the ranks from 1. An empty
    selection leaves no columns, unless `min_features` keeps some of the best-ranked ones for a
    next step that cannot do without.
    """

    def __init__(
        self, method: str = "panel", options: Mapping[str, Any] | None = None, min_features: int = 0
    ) -> None:
        self.method = method
        self.options = options
        self.min_features = min_features

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """X: (samples, features). `groups` gives each sample's subject.

        y: classes, numbers, or scikit-survival's structured array of the event and the time.
        """
        index = X.index if isinstance(X, pd.DataFrame) else None
        events = None
        if fields := getattr(getattr(y, "dtype", None), "names", None):
            events, y = (y[field] for field in fields)
        X, y = validate_data(self, X, y, ensure_all_finite="allow-nan", ensure_min_samples=2)
        type_of_target(y, raise_unknown=True)
        samples = _ids(index, len(y))
        features = _ids(getattr(self, "feature_names_in_", None), X.shape[1])
        metadata = pd.DataFrame({"y": y}, samples)
        design_options = {"response": "y"}
        if events is not None:
            metadata["event"], design_options["event"] = events, "event"
        if groups is not None:
            metadata["groups"], design_options["subject"] = np.asarray(groups), "groups"
        settings, resources = take_options(
            "select", {**(self.options or {}), **design_options}, self.method
        )
        contrast, selector, preprocessing, _, _, seeded, _ = settings
        study = study_from_frames(pd.DataFrame(X.T, features, samples), metadata)
        with using(resources):
            unchecked = Checking(folds=0)
            (analysis,) = analyse(
                study, contrast, preprocessing, [selector], unchecked, seeded.seed
            )
        fitted = analysis.fitted
        in_order = np.argsort(study.feature_rows)
        self.ranking_ = fitted.rank[in_order]
        self.support_ = fitted.mask[in_order] | (self.ranking_ <= self.min_features)
        return self

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.required = True
        if MORE_CLASSES not in selector_class(self.method).outcomes:
            tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags


def _ids(names: Any, count: int) -> list[str]:
    """The user's own ids, which give the command line's result; else positions that sort right."""
    own = [] if names is None else [str(name).strip() for name in names]
    return own if len(set(own)) == count else [f"{position:09}" for position in range(count)]
