import numpy as np
import pytest
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from biosift import BiosiftSelector, InputError
from tests.studies import QUICK, frames, select


@pytest.mark.parametrize("method", list(QUICK))
def test_each_method_works_in_a_pipeline_and_selects_as_the_command_does(method):
    matrix, samples = frames()
    matrix.iloc[0, 0] = np.nan
    selector = BiosiftSelector(method, QUICK[method])
    pipeline = make_pipeline(selector, SimpleImputer(), LogisticRegression())
    assert cross_val_score(pipeline, matrix.T.to_numpy(), samples["group"], cv=2).mean() > 0.75
    names = clone(selector).fit(matrix.T.iloc[:, ::-1], samples["group"]).get_feature_names_out()
    assert set(names) == set(select(matrix, samples, method, folds=0).selected)


def test_options_can_be_tuned():
    matrix, samples = frames(shifts=(2, 2, 2))
    grid = {"biosiftselector__options": [{"max_features": 1}, {"max_features": 3}]}
    search = GridSearchCV(make_pipeline(BiosiftSelector(), LogisticRegression()), grid, cv=4)
    assert search.fit(matrix.T, samples["group"]).best_estimator_[0].support_.sum() == 3


def test_an_empty_selection_can_be_padded_and_groups_are_subjects():
    matrix, samples = frames(shifts=())
    assert BiosiftSelector().fit(matrix.T, samples["group"]).support_.sum() == 0
    assert BiosiftSelector(min_features=2).fit(matrix.T, samples["group"]).support_.sum() == 2
    with pytest.raises(InputError, match="has 4 subjects"):
        BiosiftSelector().fit(matrix.T, samples["group"], groups=np.arange(40) // 5)


TOO_SMALL = {"check_fit2d_1feature": "It has three samples in a class, and selection needs five."}


@parametrize_with_checks(
    [BiosiftSelector(min_features=1)], expected_failed_checks=lambda _: TOO_SMALL
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)
