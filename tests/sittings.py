"""A lesson driven as the server drives it, but in this thread."""

from sessions import Screen

from bellmap.runs.lessons.course import FOLDER
from bellmap.runs.lessons.lesson_file import load_lesson, read_lesson
from bellmap.runs.lessons.live import open_lesson


def lesson_of(*steps):
    """Each step is its prose and its TOML, or the TOML alone."""
    steps = [("Words.", step) if isinstance(step, str) else step for step in steps]
    text = "# A lesson\n" + "".join(
        f"\n## Step {n}\n\n{prose}\n\n```toml\n{toml}\n```\n\n{' '.join(sequel)}\n"
        for n, (prose, toml, *sequel) in enumerate(steps, 1)
    )
    return read_lesson(text.encode(), "mine.md")


def shipped(number):
    [path] = FOLDER.glob(f"{number:02}-*.md")
    return load_lesson(path)


def text_of(prose):
    return "".join(node if isinstance(node, str) else text_of(node[2]) for node in prose)


class Sitting(Screen):
    def __init__(self, lesson, index=0):
        super().__init__("cat")
        open_lesson(self.session, lesson, index)
        self.settle()

    @property
    def lesson(self):
        return self.session.lesson

    def do(self, type, **fields):
        super().do(type, **fields)
        self.settle()

    def settle(self):
        while self.session.transport.staging:
            self._news.clear()
            if (wait := self.session.transport.turn()) and self.session.transport.staging:
                self._news.wait(min(wait, 5))

    def at(self, step, revealed=False):
        """Go to a step, counted from 1."""
        self.do("lesson-step", index=step - 1)
        if revealed:
            self.do("lesson-reveal")
        assert self.lesson.problem == ""
        return self
