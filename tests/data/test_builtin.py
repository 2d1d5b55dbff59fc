import numpy as np
import pytest

from descent_lab.data.builtin import BUILT_IN
from descent_lab.data.selection import select
from descent_lab.locales import LANGUAGES, say


@pytest.mark.parametrize("dataset", BUILT_IN.values(), ids=BUILT_IN)
def test_each_set_reads_cleanly_and_has_its_words(dataset):
    assert dataset.table() is dataset.table()
    assert not dataset.table().warnings
    assert select(dataset.table(), None, None).target == dataset.target
    for lang in LANGUAGES:
        assert say(f"dataset.{dataset.name}.title", lang)
        assert say(f"dataset.{dataset.name}.teaches", lang)


@pytest.mark.parametrize(
    ("name", "rows", "intercept", "slope"),
    [
        ("boston", 506, -34.6706, 9.1021),
        ("penguins", 342, -5780.8314, 49.6856),
        ("auto_mpg", 392, 39.9359, -0.1578),
        ("anscombe1", 11, 3.0001, 0.5001),
        ("anscombe2", 11, 3.0009, 0.5000),
        ("anscombe3", 11, 3.0025, 0.4997),
        ("anscombe4", 11, 3.0017, 0.4999),
    ],
)
def test_each_set_gives_its_well_known_line(name, rows, intercept, slope):
    dataset = BUILT_IN[name]
    chosen = select(dataset.table(), dataset.target, dataset.features)
    assert len(chosen.y) == rows
    assert np.polyfit(chosen.x[:, 0], chosen.y, 1) == pytest.approx([slope, intercept], abs=5e-5)
