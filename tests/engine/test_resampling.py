import numpy as np
import pytest

from regviz.engine.penalties import LASSO
from regviz.engine.resampling import selection_frequency


@pytest.mark.parametrize("loss", ["squared", "logistic"])
def test_signal_is_always_chosen_noise_seldom_and_twins_share(loss):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 4))
    X[:, 2] = X[:, 1] + 0.01 * rng.normal(size=300)
    y = X[:, 0] + X[:, 1] + rng.normal(size=300)
    arguments = X, y if loss == "squared" else y > 0, loss, True, LASSO, [0.1, 10.0], 40
    shares = selection_frequency(*arguments)
    assert shares[0, 0] == 1 and shares[0, 3] < 0.5 and not shares[1].any()
    assert shares[0, 1:3].max() < 1 <= shares[0, 1:3].sum()
    assert (shares == selection_frequency(*arguments)).all()
