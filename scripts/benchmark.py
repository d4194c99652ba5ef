"""Times regviz beside its peers and prints Markdown tables. docs/performance.md has the method and the results."""

import argparse
import os
from importlib import import_module

PARTS = ("solver", "window", "stalls", "features")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--quick", action="store_true", help="fewer repeats and smaller inputs")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()!r}")
    # As in the app, and for every peer alike. It has to be set before NumPy is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for part in arguments.parts or PARTS:
        import_module(f"benchmarks.{part}").run(arguments.quick)


if __name__ == "__main__":
    main()
