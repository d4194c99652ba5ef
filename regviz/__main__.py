import sys

from regviz.cli import main

sys.exit(main())
