"""Keep right-to-left names from reordering the formula or the list that holds them."""

import re

_RTL_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_RTL_WORD = f"{_RTL_LETTER}++[0-9]*+"  # a number that is attached belongs to the name
_RTL_RUN = re.compile(rf"{_RTL_WORD}(?:[ _\u200c]{_RTL_WORD})*")


def isolate_rtl(text: str) -> str:
    """Enclose each run of right-to-left words in Unicode's invisible isolate characters."""
    return text if text.isascii() else _RTL_RUN.sub("\u2068\\g<0>\u2069", text)
