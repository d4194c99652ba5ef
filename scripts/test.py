"""Run the tests, installing what they need first: python scripts/test.py [PYTEST ARGUMENTS]"""

import os
import sys

import environment
import system_libraries

if __name__ == "__main__":
    system_libraries.provide()  # The tests draw offscreen, so they may pass even with some libraries missing.
    python = environment.prepare("test", "test,lint")
    os.chdir(environment.ROOT)
    environment.hand_over(python, "-m", "pytest", *sys.argv[1:])
