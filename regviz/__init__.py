"""See how regularization works: `fit_path` and `cross_validate` for numbers, `show` for the window."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from regviz.engine.fitting import fit_path
    from regviz.engine.validation import cross_validate
    from regviz.ui.app import show

__all__ = ["cross_validate", "fit_path", "show"]
__version__ = "0.1.0"

_HOMES = {"fit_path": "engine.fitting", "cross_validate": "engine.validation", "show": "ui.app"}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that fitting never loads Qt.
    if name not in _HOMES:
        raise AttributeError(f"module 'regviz' has no attribute {name!r}")
    return getattr(import_module(f"regviz.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
