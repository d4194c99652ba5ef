"""The experiments' views, and their settings."""

from typing import Annotated

import msgspec

from regviz.scene.choices import Button, Choices, Dial, Switch, ViewInfo

ALL_FOLDS = 1000


class Experiment(Choices, frozen=True):
    per_sd: bool = False
    """Draw each weight as the change in the prediction for one standard deviation of its feature."""
    shift: Annotated[float, msgspec.Meta(ge=-10, le=10)] = 0.0
    """Standard deviations added to the target, to see what that does to a penalised intercept."""
    batch: Annotated[float, msgspec.Meta(ge=1, le=100)] = 25.0
    """The percentage of test rows, from the top of the selected feature down, that arrive as new rows."""
    folds_done: Annotated[int, msgspec.Meta(ge=1, le=ALL_FOLDS)] = ALL_FOLDS


GROUP = "Experiments"
FOLD_KNOBS = (
    Button("experiment.folds_done", "First fold", lambda done: 1),
    Button("experiment.folds_done", "Next fold", lambda done: min(done + 1, ALL_FOLDS)),
    Button("experiment.folds_done", "All folds", lambda done: ALL_FOLDS),
)

VIEWS: dict[str, ViewInfo] = {
    "curve": ViewInfo("Fitted curve", GROUP),
    "degrees": ViewInfo("Error by degree", GROUP),
    "errors": ViewInfo("Training and test error", GROUP),
    "weights": ViewInfo("Weights", GROUP, (Switch("experiment.per_sd", "Weights per sd"),)),
    "closed_form": ViewInfo("Ridge’s closed form", GROUP),
    "cloud": ViewInfo("Cloud of estimates", GROUP),
    "tradeoff": ViewInfo("Bias and variance", GROUP),
    "intercept": ViewInfo("The intercept", GROUP, (Dial("experiment.shift", "Shift the target (sd)", -10, 10, 0.1),)),
    "new_rows": ViewInfo("Scaling new rows", GROUP, (Dial("experiment.batch", "Top % of test rows", 1, 100, 1),)),
    "folds": ViewInfo("Fold by fold", GROUP, FOLD_KNOBS),
}
