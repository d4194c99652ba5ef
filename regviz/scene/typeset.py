"""LaTeX → SVG."""

import re
import threading
from functools import lru_cache

FONT_SIZE = 20
MAX_LENGTH = 600
INK = "black"
# As in Pandoc: a formula hugs its dollar signs and no digit follows, so that "$5 or $10" is money.
FORMULA = re.compile(r"\$(?P<latex>[^\s$](?:[^$\n]*[^\s$])?)\$(?!\d)")

_one_at_a_time = threading.Lock()  # Every formula reads the same open font file.


@lru_cache(maxsize=512)
def typeset(latex: str) -> str | None:
    """An SVG in `INK` at `FONT_SIZE` with its baseline at y = 0, or None if `latex` isn't a formula."""
    import ziamath

    ziamath.config.svg2 = False  # Qt's SVG renderer doesn't know <symbol>.
    if len(latex) > MAX_LENGTH:
        return None
    try:
        with _one_at_a_time:
            return ziamath.Latex(latex, size=FONT_SIZE, inline=True, color=INK).svg()
    except Exception:  # The LaTeX parser's errors share no base class, and a lesson's author may type anything.
        return None
