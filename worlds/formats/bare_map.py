"""Makes a grid from a map that brings no rules of its own."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain

import numpy as np

from ..errors import InputError, counted, listed, shown
from ..grid import Grid
from ..settings import reward_setting
from ..terrain import MAX_SIDE, NOWHERE, Terrain
from .cells import Line, plain_number
from .reading import Reading

WALLS = ("#", "NONE", "█")
FLOORS = (".", "_", "0", "F")
LETTERS = (*WALLS, *FLOORS, "S", "G", "H")
NUMBER = re.compile(r"[-+−–]?(?=[.,]?[0-9])[0-9.,]++([eE][-+]?[0-9]+)?")
CELL_WORDS = ("start", "goal", "wall", "hole", "none", "null")
REWARD = reward_setting("a cell's reward", "", "")
MAX_MARGIN = 100
"""Room around the largest map for titles and empty cells."""
TOO_LARGE = f"a map is limited to {MAX_SIDE}×{MAX_SIDE} cells"
NOT_A_MAP = (
    "a map needs an S, and a table the header state, action, next_state, probability, reward"
)


def is_symbol(cell: str) -> bool:
    return cell.upper() in LETTERS or bool(NUMBER.fullmatch(cell))


def is_prose(cells: list[str]) -> bool:
    """Whether a row is a title or a remark. A row of the map with a slip in it is not."""
    filled = [cell for cell in cells if cell]
    words = sum(map(_is_word, filled))
    symbols = sum(map(is_symbol, filled)) if words else 0
    return words > symbols or (words == symbols > 0 and _is_word(filled[0]))


def _is_word(cell: str) -> bool:
    """True for `Rooms`, but not for mistyped cells such as `HFQFG`, `XXXX` or `wall`."""
    if len(cell) < 3 or (word := cell.lower()) in CELL_WORDS:
        return False
    letters = set(filter(str.isalpha, word))
    return len(letters) > 2 and sum(map(word.count, "sfhg#.")) <= len(word) / 2


def read_map(lines: Iterable[Line], name: str, comma_locale: bool = False) -> Reading:
    rows, notes = _without_prose(within_limit(line for line in lines if line.cells))
    _refuse_ragged(rows)
    cells: np.ndarray = np.array([row.cells for row in rows], np.object_)
    filled = cells != ""
    down, across = np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))
    box = slice(down[0], down[-1] + 1), slice(across[0], across[-1] + 1)
    height, width = cells[box].shape
    if max(height, width) > MAX_SIDE:
        raise InputError(f"{TOO_LARGE}, and this one is {height}×{width}")
    for edge in cells[box][0], cells[box][:, 0]:
        _refuse_numbering(edge.tolist(), rows[down[0]].number)

    meanings = _meanings(rows, comma_locale)
    used = {meanings[cell][0] for cell in set(cells[box].flat)}
    if "S" not in used:
        raise InputError(f"found no start: {NOT_A_MAP}")
    lake = bool(used & {"F", "H"})
    if lake and not used <= set("SFHG"):
        line, cell = next((n, c) for n, row in rows for c in row if meanings[c][0] in ("F", "H"))
        why = "has a meaning only in a FrozenLake, which is all S, F, H and G"
        raise InputError(f"line {line}: {shown(cell)} {why}; write a number for an end")

    letters = np.array([meanings[cell][0] for cell in cells.flat]).reshape(cells.shape)
    if cells[box].size < cells.size:
        if "." not in used and not lake:
            _refuse_doubtful_margin(letters != "#", box, rows[box[0].start].number)
        notes.append(
            "Empty rows and columns at the edge are margin; write . to keep them as floor."
        )
    if gaps := [str(rows[n].number) for n in range(down[0], down[-1]) if not filled[n].any()]:
        notes.append(f"An empty row within the map is a row of floor: line {listed(gaps)}.")
    letters = letters[box].ravel()
    rewards = np.array([meanings[cell][1] for cell in cells[box].flat])
    terrain = Terrain(
        height,
        width,
        wall=letters == "#",
        end=~np.isnan(rewards),
        start=letters == "S",
        sends_to=np.full(len(letters), NOWHERE, np.int32),
        slip=2 / 3 if lake else 0.0,
    )
    labels = np.select([letters == "G", letters == "H"], ["goal", "hole"], "").astype(np.object_)
    grid = Grid(name=name, terrain=terrain, cell_rewards=rewards, labels=labels)
    if np.count_nonzero(rewards < 0) > len(rewards) / 2:
        notes.append(
            "Most cells are pits. If they are the cost of a step, write . and set step_reward."
        )
    return Reading(grid, [*_rules(grid, used), *notes])


def within_limit(lines: Iterable[Line]) -> list[Line]:
    """Stops at the first line past the limit, without reading the rest."""
    rows = []
    for line in lines:
        if len(rows) > MAX_SIDE + MAX_MARGIN or len(line.cells) > MAX_SIDE + MAX_MARGIN:
            if any(line.cells):
                raise InputError(f"line {line.number}: {TOO_LARGE}; {NOT_A_MAP}")
        else:
            rows.append(line)
    return rows


def _without_prose(rows: list[Line]) -> tuple[list[Line], list[str]]:
    """Drop the titles above the map and the remarks below it, with the gaps that set them off."""
    prose = [is_prose(row.cells) for row in rows]
    drawn = [n for n, row in enumerate(rows) if any(row.cells) and not prose[n]]
    if not drawn:
        raise InputError(f"found no world: {NOT_A_MAP}")
    for n, beside in (drawn[0] - 1, drawn[0]), (drawn[-1] + 1, drawn[-1]):
        # A row as full as the map's, with a cell of the map in it, has a slip; it is no title.
        cells = rows[n].cells if 0 <= n < len(rows) else []
        if len(cells) == len(rows[beside].cells) and all(cells) and {*cells} & {*LETTERS}:
            prose[n], drawn = False, sorted([*drawn, n])
    first = drawn[0] if any(prose[: drawn[0]]) else 0
    stop = drawn[-1] + 1 if any(prose[drawn[-1] :]) else len(rows)
    skipped = [row for row in chain(rows[:first], rows[stop:]) if any(row.cells)]
    notes = [f"Skipped line {n}, {shown(' '.join(filter(None, row)))}." for n, row in skipped[:3]]
    if len(skipped) > 3:
        notes.append(f"Skipped {counted(len(skipped) - 3, 'more line')} of text.")
    kept = [row for row in rows[first:stop] if row.cells != [""] or len(rows[drawn[0]].cells) == 1]
    return kept, notes


def _refuse_ragged(rows: list[Line]) -> None:
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    for line, cells in rows:
        if len(cells) != width:
            raise InputError(
                f"line {line} has {counted(len(cells), 'cell')}, but others have {width}"
            )


def _refuse_numbering(edge: list[str], line: int) -> None:
    """Row and column numbers, as pandas writes them, would be read as rewards."""
    cells = edge if edge[0] else edge[1:]
    counts = [str(n) for n in range(len(cells) + 1)]
    if len(cells) > 2 and cells in (counts[1:], counts[:-1]):
        fix = "Remove row and column numbers, or write rewards with a sign, as in +1"
        raise InputError(f"line {line}: are {', '.join(cells[:3])} numbering or rewards? {fix}")


def _refuse_doubtful_margin(free: np.ndarray, box: tuple[slice, slice], line: int) -> None:
    """Where blanks are floor, an empty edge may be floor too: ask if it joins parts of the map."""
    from scipy import ndimage  # few maps need it, and it is slow to import

    within, whole = (ndimage.label(part)[0] for part in (free[box], free))  # pyright: ignore
    if len(np.unique(within)) != len(np.unique(whole[box])):
        fix = "Write . in its cells if they are floor, or else in a floor cell of the map"
        raise InputError(f"line {line}: is the empty edge of this map floor or margin? {fix}")


def _meanings(rows: list[Line], comma_locale: bool) -> dict[str, tuple[str, float]]:
    """For each distinct cell, its letter and what it pays. Only ends pay, and the rest are NaN."""
    meanings = {}
    for line, cells in rows:
        for cell in cells:
            if cell not in meanings:
                try:
                    meanings[cell] = _meaning(cell, comma_locale)
                except InputError as error:
                    raise InputError(f"line {line}: {error}") from None
    return meanings


def _meaning(cell: str, comma_locale: bool) -> tuple[str, float]:
    letter = cell.upper()
    if letter in WALLS:
        return "#", np.nan
    if letter in ("", "S", "F", "G", "H"):
        return letter, {"G": 1.0, "H": 0.0}.get(letter, np.nan)
    if letter in FLOORS:
        return ".", np.nan
    if not NUMBER.fullmatch(number := plain_number(cell, comma_locale)):
        known = "a map has S (start), G (goal), # (wall), . (floor) and numbers"
        raise InputError(f"{shown(cell)} has no meaning here; {known}")
    reward = REWARD.check(number)
    return ("$", reward) if reward else (".", np.nan)


def _rules(grid: Grid, used: set[str]) -> list[str]:
    terrain = grid.terrain
    size = f"{counted(terrain.height, 'row')} and {counted(terrain.width, 'column')}"
    legend = {
        "S": "S is the start" if terrain.start.sum() == 1 else "every S is a start, equally likely",
        "#": "# or None is a wall",
        "": "a blank is floor",
        ".": "., _ or 0 is floor",
        "F": "F is ice",
        "H": "H is a hole, which ends the episode",
        "G": "G pays 1 and ends the episode",
        "$": "any number but 0 pays itself and ends the episode",
    }
    notes = [
        f"Read as a {'FrozenLake' if terrain.slip else 'map'} of {size}: "
        f"{'; '.join(rule for letter, rule in legend.items() if letter in used)}.",
        f"Assumed step_reward 0, slip {'2/3' if terrain.slip else 0} and gamma {grid.gamma}.",
    ]
    if "#" not in used and (grid.cell_rewards == 1).sum() > 2 and "$" in used:
        notes.append("Each 1 is read as a goal; if it stands for a wall, write # in its place.")
    return notes
