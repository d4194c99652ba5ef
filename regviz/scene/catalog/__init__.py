"""The list of views. View `name` is `build` in scene/views/name.py and `View` in ui/panels/name.py."""

from regviz.scene.catalog import analysis, demonstrations, experiments
from regviz.scene.choices import ViewInfo

VIEWS = {
    "geometry": ViewInfo("Geometry", "Main"),
    "coefficient": ViewInfo("One coefficient", "Main"),
    "path": ViewInfo("Path", "Main"),
    **analysis.VIEWS,
    **demonstrations.VIEWS,
    **experiments.VIEWS,
}

LAYERS = {
    "contours": "Loss contours",
    "touching": "Touching contours",
    "balls": "Balls",
    "trails": "Trails",
    "solutions": "Solutions",
    "slopes": "Slopes at the kink",
    "lasso": "Lasso (L1)",
    "ridge": "Ridge (L2)",
    "labels": "Labels",
    "captions": "Captions",
    "summary": "The objective",
}
