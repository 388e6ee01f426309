"""LaTeX as MathML, with nothing in it but notation."""

import html
import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ...worlds.errors import InputError, shown

LONGEST_FORMULA = 2_000
TAGS = frozenset(
    {"math", "mi", "mn", "mo", "mtext", "mspace", "mrow", "mstyle", "mpadded", "mphantom"}
    | {"mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"}
    | {"mtable", "mtr", "mtd"}
)
ATTRIBUTES = frozenset(
    {"display", "displaystyle", "scriptlevel", "mathvariant", "linethickness", "width"}
    | {"stretchy", "fence", "form", "accent", "movablelimits", "minsize", "maxsize"}
    | {"lspace", "rspace", "columnalign"}
)
PRIMES = {"&#x02032;": "′", "&#x02033;": "″"}
TIGHT = {"lspace": "0", "rspace": "0"}
CHARACTER = re.compile(r"&#x[0-9A-Fa-f]{1,6};")
"""The converter leaves its symbols spelt like this."""


class Node(NamedTuple):
    """An element. The page builds it node by node, and never parses markup."""

    tag: str
    attributes: dict[str, str]
    children: list[Node | str]


def formula_of(latex: str, block: bool = False) -> Node:
    from latex2mathml.converter import convert_to_element  # or every start would wait for it

    if len(latex) > LONGEST_FORMULA:
        raise InputError(f"a formula is longer than {LONGEST_FORMULA:,} characters")
    try:
        return _node(convert_to_element(latex, display="block" if block else "inline"))
    except InputError:
        raise
    except Exception:  # the converter has an exception of its own for each kind of slip
        raise InputError(f"cannot read the formula {shown(latex.strip())}") from None


def _node(element: Element) -> Node:
    text = CHARACTER.sub(lambda found: html.unescape(found[0]), element.text or "")
    if element.tag != "mtext" and re.match(r"\\[A-Za-z]", text):
        raise InputError(f"a formula has the unknown command {text[:40]}")
    attributes = {name: value for name, value in element.items() if name in ATTRIBUTES}
    children = [*filter(None, [text]), *map(_node, element)]
    if element.tag == "msup" and "".join(element[-1].itertext()) in PRIMES:
        # A prime is drawn high already, and only a true mathematics font makes up for that.
        prime = Node("mo", TIGHT, [PRIMES["".join(element[-1].itertext())]])
        return Node("mrow", {}, [children[0], prime])
    if element.tag == "mi" and len(text) > 1 and text.isalpha():  # as in log x
        return Node("mo", TIGHT | {"rspace": "0.17em"}, [text])
    return Node(element.tag if element.tag in TAGS else "mrow", attributes, children)
