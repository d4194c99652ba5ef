"""The data that is one click away."""

from collections.abc import Callable
from functools import partial

from regviz.data.examples import EXAMPLES, Example, example_for
from regviz.data.options import Selection
from regviz.data.source import Source
from regviz.scene.scene import Data
from regviz.scene.simulated import Polynomial, Simulation
from regviz.scene.sources import Sandbox, TableData

ONE_FEATURE = Sandbox(minimum=(0.8,))


def example_data(example: Example) -> TableData:
    return TableData(example.source(), selection=example.selection())


STARTS: dict[str, Callable[[], Data]] = {
    Sandbox().title: Sandbox,
    ONE_FEATURE.title: lambda: ONE_FEATURE,
    **{example.title: partial(example_data, example) for example in EXAMPLES.values()},
    Polynomial.title: Polynomial,
    Simulation.title: Simulation,
}


def table_data(source: Source, target: str | None = None) -> TableData:
    return TableData(source, selection=Selection(target))


def credit_of(data: Data) -> str:
    example = example_for(data.source) if isinstance(data, TableData) else None
    return example.credit if example else ""
