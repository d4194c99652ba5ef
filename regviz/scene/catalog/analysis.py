"""The views for analysing a table."""

from regviz.scene.choices import ViewInfo

VIEWS = {
    "validation": ViewInfo("Validation", "Analysis"),
    "stability": ViewInfo("Stability", "Analysis"),
    "predictions": ViewInfo("Predictions", "Analysis"),
    "columns": ViewInfo("Columns", "Analysis", side=True),
    "coefficients": ViewInfo("Coefficients", "Analysis", side=True),
    "choosing": ViewInfo("Choose λ", "Analysis", side=True),
}
