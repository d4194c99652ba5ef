"""The data sets that ship with regviz, as listed in their manifest."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from regviz.data.options import Selection
from regviz.data.source import Source

FOLDER = files("regviz.resources") / "examples"


@dataclass(frozen=True)
class Example:
    key: str
    title: str
    target: str
    features: tuple[str, ...]
    credit: str
    file: str

    def source(self) -> Source:
        return _bundled(self.file)

    def selection(self) -> Selection:
        return Selection(target=self.target, features=self.features)


@cache
def _bundled(file: str) -> Source:
    return Source.from_bytes((FOLDER / file).read_bytes(), file)


EXAMPLES = {
    key: Example(key=key, **{**entry, "features": tuple(entry["features"])})
    for key, entry in tomllib.loads((FOLDER / "manifest.toml").read_text(encoding="utf-8")).items()
}


def example_for(source: Source) -> Example | None:
    """The example with the same bytes as `source`, wherever that came from."""
    return next((example for example in EXAMPLES.values() if example.source().checksum == source.checksum), None)
