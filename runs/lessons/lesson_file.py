"""Reads a lesson's Markdown. docs/lessons.md describes the format."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from ...worlds.errors import InputError
from .directions import KEYS, Director, keys_of
from .lesson import Lesson, Passage, Step
from .measures import Measure, measure_of
from .prose import blocks_of, figures_in, line_of, prose_of, words_of

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

SUFFIXES = (".md", ".markdown")
MAX_LESSON_BYTES = 200_000
MOST_STEPS = 60
LONGEST_STEP = 6_000
"""Characters of prose. A step travels in every frame, to every student."""
LONGEST_TITLE = 100

DIRECTION = re.compile(rf"\s*(\[ask\]|({'|'.join(KEYS)})\s*[=:])")

type Blocks = list[SyntaxTreeNode]


def is_lesson(word: str) -> bool:
    return PurePath(word).suffix.lower() in SUFFIXES


def load_lesson(path: Path) -> Lesson:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_LESSON_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return replace(read_lesson(content, path.name), path=path)


def read_lesson(content: bytes, filename: str) -> Lesson:
    if len(content) > MAX_LESSON_BYTES:
        raise InputError(f"{filename} is larger than a lesson's limit of 200 kB")
    try:
        source = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{filename}, line {line}: not UTF-8 text; save it as UTF-8") from None
    preamble, *sections = _sections(blocks_of(source))
    if not 0 < len(sections) <= MOST_STEPS:
        raise InputError(f"{filename} needs from 1 to {MOST_STEPS} steps, each under a ## heading")
    if stray := next(filter(_directs, preamble), None):
        raise InputError(f"{filename}, line {line_of(stray)}: put this block under a ## heading")
    director = Director()
    steps = (
        _step(blocks, director, f"{filename}, step {n}") for n, blocks in enumerate(sections, 1)
    )
    title = heading_of(preamble)[0] or PurePath(filename).stem
    return Lesson(filename, source, title, tuple(steps))


def heading_of(blocks: Blocks) -> tuple[str, str]:
    """A lesson's title, and the sentence under it."""
    preamble = _sections(blocks)[0]
    title, summary = (
        next((words_of(block) for block in preamble if block.tag == tag), "") for tag in ("h1", "p")
    )
    return title[:LONGEST_TITLE], summary


def _sections(blocks: Blocks) -> list[Blocks]:
    """What comes before the first step, and then each step."""
    sections: list[Blocks] = [[]]
    for block in blocks:
        if block.tag == "h2":
            sections.append([])
        sections[-1].append(block)
    return sections


def _directs(block: SyntaxTreeNode) -> bool:
    return block.type == "fence" and block.info.strip().lower() == "toml"


def _step(section: Blocks, director: Director, where: str) -> Step:
    heading, *blocks = section
    fences = list(filter(_directs, blocks))
    if len(fences) > 1:
        one = "a step has only one toml block; the next begins with ## and a space"
        raise InputError(f"{where}, line {line_of(fences[1])}: {one}")
    prose = [block for block in blocks if block not in fences]
    for block in prose:
        if block.type == "fence" and not fences and DIRECTION.match(block.content):
            raise InputError(f"{where}, line {line_of(block)}: begin directions with ```toml")
    if sum(len(words_of(block)) for block in prose) > LONGEST_STEP:
        raise InputError(f"{where}: a step has at most {LONGEST_STEP:,} characters of text")
    line = line_of((fences or section)[0])
    keys = keys_of(fences[0].content if fences else "", line + 1, where)
    director.direct(keys)
    # What comes after a question would give its answer away.
    later = [block for block in prose if "ask" in keys and line_of(block) > line]
    passage = _passage([block for block in prose if block not in later], director, where)
    prediction = director.ask(keys) if "ask" in keys else None
    return Step(
        title=words_of(heading)[:LONGEST_TITLE],
        passage=passage,
        prediction=prediction,
        sequel=_passage(later, director, where),
        controls=director.controls,
        speed=director.speed,
        plays=keys.flag("play"),
        chosen=director.chosen,
    )


def _passage(blocks: Blocks, director: Director, where: str) -> Passage:
    figures: dict[str, Measure] = {}
    for words, line in figures_in(blocks):
        with _blaming(where, line):
            figures[words] = measure_of(words, director.setups)
    return Passage(prose_of(blocks, partial(_blaming, where)), figures, director.scene)


@contextmanager
def _blaming(where: str, line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}, line {line}: {error}") from None
