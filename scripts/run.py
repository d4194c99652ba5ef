"""Run regviz from this checkout, installing what it needs first: python scripts/run.py [ARGUMENTS]"""

import sys

import environment
import system_libraries

WINDOWLESS = {"fit", "inspect", "render", "lessons", "--help", "--version"}

if __name__ == "__main__":
    if not system_libraries.provide() and WINDOWLESS.isdisjoint(sys.argv[1:2]):
        sys.exit(1)
    environment.hand_over(environment.prepare("run"), "-P", "-m", "regviz", *sys.argv[1:])
