"""Tables in LaTeX, written in ASCII so that every engine compiles them."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

MOST_ROWS_ON_A_PAGE = 40

Row = Sequence[str | float | None]

_SIGNS = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    # Braces stop the end of a row from reading these as its own, and dashes from joining.
    **{sign: f"{{{sign}}}" for sign in "[*-`"},
    **{sign: f"${sign}$" for sign in "<>|"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "−": "$-$",
    "×": r"$\times$",
    "←": r"$\leftarrow$",
    "↑": r"$\uparrow$",
    "→": r"$\rightarrow$",
    "↓": r"$\downarrow$",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "æ": r"\ae{}",
    "λ": r"$\lambda$",  # Unicode spells it "lamda"
    **{
        letter: f"$\\{unicodedata.name(letter).split()[-1].lower()}$"
        for letter in "αβγδεζηθικμνξπρστυφχψω"
    },
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))
_SPECIAL = re.compile(r"[^A-Za-z0-9 ,.()]")


def tabular(headings: Row, rows: Sequence[Row]) -> str:
    """Names are set to the left, and numbers to the right."""
    long = len(rows) > MOST_ROWS_ON_A_PAGE
    kind, packages = ("longtable", "booktabs,longtable") if long else ("tabular", "booktabs")
    columns = "".join("l" if isinstance(cell, str) else "r" for cell in [*rows, headings][0])
    lines = [
        rf"% Needs \usepackage{{{packages}}}",
        rf"\begin{{{kind}}}{{{columns}}}",
        r"\toprule",
        _line(headings),
        r"\midrule" + long * r"\endhead",
        *map(_line, rows),
        r"\bottomrule",
        rf"\end{{{kind}}}",
    ]
    return "\n".join(lines) + "\n"


def _line(row: Row) -> str:
    return " & ".join(map(_cell, row)) + r" \\"


def _cell(cell: str | float | None) -> str:
    if cell is None:
        return ""
    if isinstance(cell, str):
        return _SPECIAL.sub(lambda found: _sign(found[0]), unicodedata.normalize("NFC", cell))
    if abs(cell) < 1e7:
        return f"${cell:z.3f}$"
    if math.isinf(cell):
        return r"$\infty$" if cell > 0 else r"$-\infty$"
    digits, power = f"{cell:.3e}".split("e")
    return rf"${digits} \times 10^{{{int(power)}}}$"


@lru_cache(1024)
def _sign(sign: str) -> str:
    if sign in _SIGNS:
        return _SIGNS[sign]
    if sign.isspace():
        return " "
    if sign.isascii() and sign.isprintable():
        return sign
    letter, *marks = unicodedata.normalize("NFD", sign)
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"{{[U+{ord(sign):04X}]}}"  # pdfLaTeX would stop at the character itself
