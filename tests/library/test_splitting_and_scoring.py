import math

import numpy as np
import pytest
from sklearn import metrics, preprocessing

import descent_lab
from descent_lab import StandardScaler, r2_score, train_test_split

pytestmark = pytest.mark.filterwarnings("error")

ROWS = np.arange(23.0)


@pytest.mark.parametrize("seed", [0, 666])
def test_the_test_rows_are_the_first_of_the_seeds_permutation(seed):
    order = np.random.RandomState(seed).permutation(23)
    parts = train_test_split(ROWS, -ROWS, seed=seed)
    expected = (order[4:], order[:4], -order[4:], -order[:4])
    assert [part.tolist() for part in parts] == [part.tolist() for part in expected]


def test_numpys_global_state_is_untouched():
    before = np.random.get_state()  # noqa: NPY002
    first, second = (train_test_split(ROWS, ROWS)[0].tolist() for _ in range(2))
    train_test_split(ROWS, ROWS, seed=1)
    np.testing.assert_equal(np.random.get_state(), before)  # noqa: NPY002
    assert first != second


@pytest.mark.parametrize("ratio", [-0.1, 1, math.nan, "0.2"])
def test_a_ratio_must_leave_rows_to_train_on(ratio):
    with pytest.raises(ValueError, match="test_ratio"):
        train_test_split(ROWS, ROWS, ratio)


def test_the_scaler_is_scikit_learns_even_on_a_constant_column():
    x = np.random.RandomState(0).standard_normal((30, 3)) * [5, 1e-9, 0] + [100, 0, 0.1]
    ours, theirs = StandardScaler().fit(x[:20]), preprocessing.StandardScaler().fit(x[:20])
    np.testing.assert_allclose(ours.mean_, theirs.mean_)
    np.testing.assert_allclose(ours.scale_, theirs.scale_)
    np.testing.assert_allclose(ours.transform(x[20:]), theirs.transform(x[20:]), atol=1e-12)


def test_the_scaler_keeps_a_flat_list_flat_and_refuses_bad_input():
    assert StandardScaler().fit_transform([1, 3]).tolist() == [-1, 1]
    with pytest.raises(ValueError, match="has not been fitted"):
        StandardScaler().transform([1, 3])
    with pytest.raises(ValueError, match="X holds NaN"):
        StandardScaler().fit([1, math.nan])


@pytest.mark.parametrize(
    "name", ["mean_squared_error", "root_mean_squared_error", "mean_absolute_error", "r2_score"]
)
def test_the_metrics_are_scikit_learns(name):
    y, predicted = np.random.RandomState(0).standard_normal((2, 40))
    ours = getattr(descent_lab, name)
    assert ours(y.tolist(), predicted[:, None]) == pytest.approx(
        getattr(metrics, name)(y, predicted)
    )
    with pytest.raises(ValueError, match="y_true has 40 rows and y_predict has 1"):
        ours(y, [1])


def test_r2_of_a_constant_is_nan_with_a_warning():
    with pytest.warns(UserWarning, match="no meaning"):
        assert math.isnan(r2_score([0.1, 0.1, 0.1], [1, 2, 3]))
    assert r2_score([1, 2], [1e200, 0]) == -math.inf
