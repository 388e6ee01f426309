"""Markdown as a tree of a few harmless elements, with blanks for the figures of a run."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from functools import cache
from typing import TYPE_CHECKING

from ...worlds.errors import InputError
from .formulas import Node, formula_of

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.tree import SyntaxTreeNode

Prose = list[Node | str]
Blame = Callable[[int], AbstractContextManager[None]]
"""Puts a line's number on any error."""

FIGURE = re.compile(r"\{\{([^{}\n]{1,200})\}\}")
COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
BLANK = "data"
"""The element that holds a figure."""
WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)


def _read_figure(state: StateInline, silent: bool) -> bool:
    """A rule of its own keeps the star of `{{V*(2)}}` from starting an emphasis."""
    if found := FIGURE.match(state.src, state.pos, state.posMax):
        if not silent:
            state.push("figure", "", 0).content = found[1].strip()
        state.pos = found.end()
    return bool(found)


@cache
def _parser() -> MarkdownIt:
    """CommonMark with tables, and HTML left as text. A start with no lesson never imports it."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin
    from mdit_py_plugins.front_matter import front_matter_plugin

    parser = MarkdownIt("js-default").use(front_matter_plugin)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    parser.inline.ruler.before("emphasis", "figure", _read_figure)
    return parser


def blocks_of(text: str) -> list[SyntaxTreeNode]:
    from markdown_it.tree import SyntaxTreeNode

    # A comment leaves its line breaks, so that errors still name the right line.
    text = COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text.replace("#\u00a0", "# "))
    return SyntaxTreeNode(_parser().parse(text)).children


def line_of(block: SyntaxTreeNode) -> int:
    return block.map[0] + 1 if block.map else 1


def words_of(block: SyntaxTreeNode) -> str:
    """Its text, without any markup."""
    leaves = (node for node in block.walk() if not node.children and node.token)
    return "".join(" " if "break" in node.type else node.content for node in leaves).strip()


def prose_of(blocks: Iterable[SyntaxTreeNode], blaming: Blame) -> Prose:
    prose: Prose = []
    for block in blocks:
        with blaming(line_of(block)):
            prose += _nodes(block)
    return prose


def figures_in(blocks: Iterable[SyntaxTreeNode]) -> Iterator[tuple[str, int]]:
    """The words of each, and the line on which its paragraph begins."""
    for block in blocks:
        yield from (
            (each.content, line_of(block)) for each in block.walk() if each.type == "figure"
        )


def filled(prose: Prose, figures: Mapping[str, str]) -> Prose:
    """With each figure in its blank, or dots while it is being worked out."""

    def fill(node: Node | str) -> Node | str:
        if isinstance(node, str):
            return node
        if node.tag == BLANK:
            return Node(BLANK, {}, [figures.get(str(node.children[0]), "…")])
        return node._replace(children=filled(node.children, figures))

    return list(map(fill, prose))


def _nodes(node: SyntaxTreeNode) -> Prose:
    if node.type == "image":
        raise InputError("a lesson has no images: its pictures are those of the run")
    inside = [each for child in node.children for each in _nodes(child)]
    match node.type:
        case "text":
            return [node.content.replace(" = ", "\u00a0=\u00a0")] if node.content else []
        case "softbreak":
            return [" "]
        case "figure":
            return [Node(BLANK, {}, [node.content])]
        case "code_inline":
            return [Node("code", {}, [node.content])]
        case "fence" | "code_block":
            return [Node("pre", {}, [node.content])]
        case kind if kind.startswith("math"):
            if found := re.search(r"(?<![\w}^])\{\{[^{}\\]+\}\}", node.content):
                raise InputError(f"put {found[0]} beside the formula, not inside it")
            return [formula_of(node.content, block=kind != "math_inline")]
        case "link" if WEB_ADDRESS.match(address := str(node.attrs["href"])):
            return [Node("a", {"href": address, "target": "_blank", "rel": "noreferrer"}, inside)]
        case "link" | "inline":
            return inside
        case "heading":
            return [Node("h3", {}, inside)]
    return inside if node.hidden else [Node(node.tag, {}, inside)]
