"""Who is in the class, what each of them sees, and what they have answered. On the event loop."""

import asyncio
from collections.abc import Callable
from itertools import count

from ...runs.polls import Poll
from ...runs.questions import Question, Truth
from ...worlds.errors import InputError
from ..protocol import Hello, Refusal, encode_message
from ..sessions import new_key
from .letters import Offered
from .parcels import Newest, Parcel
from .protocol import OfferView, PollView, Register, Seat, Vote
from .student import Mailbox, Student
from .workshop import Workshop

MOST_STUDENTS, MOST_COPIES, MOST_OFFERS = 1_000, 250, 30
SECONDS_BETWEEN_REGISTERS = 0.1


class Room:
    soon: Callable[..., object]
    """Has the event loop call a function. It is all that another thread may use."""

    def __init__(self, tell_teacher: Callable[[Register], None]) -> None:
        self.workshop = Workshop()
        self.poll: Poll | None = None
        self.poll_number = 0
        self.offers: dict[str, tuple[int, Offered]] = {}
        self._students: dict[str, Student] = {}
        """In the order in which they last came or went."""
        self._frames = Newest()
        self._teacher_here, self._cannot_copy, self._about = False, "", ""
        self._tell_teacher, self._numbers, self._register_due = tell_teacher, count(1), False

    @property
    def present(self) -> list[Student]:
        return [student for student in self._students.values() if student.mailbox]

    def enter(self, key: str, mailbox: Mailbox) -> Student:
        student = self._students.pop(key, None)
        if student and student.mailbox:
            # A duplicated tab, or a socket that is not yet known to be dead: the newer one wins.
            student.mailbox.reply(encode_message(Hello("", False)))
        elif not student and len(self._students) >= MOST_STUDENTS:
            self._forget(self._longest_away(lambda _: True, "this class is full"))
        student = student or Student(new_key())
        student.mailbox, self._students[student.key] = mailbox, student
        mailbox.reply(encode_message(Hello(student.key, False)))
        self.turn(student, student.following)
        return student

    def leave(self, student: Student, mailbox: Mailbox) -> None:
        if student.mailbox is mailbox:
            student.mailbox, self._students[student.key] = None, self._students.pop(student.key)
            if student.has_copy:
                self.workshop.tell(student.key, "leave")
            self.call_register()

    def give_copy(self, student: Student, bundle: bytes) -> None:
        self.workshop.check_room()
        copies = sum(each.has_copy for each in self._students.values())
        if not student.has_copy and copies >= MOST_COPIES:
            full = f"all {MOST_COPIES} copies are in use"
            self._take_copy(self._longest_away(lambda each: each.has_copy, full))
        student.has_copy = True
        self.workshop.tell(student.key, "open", bundle)

    def turn(self, student: Student, following: bool, command: int = 0) -> None:
        """To the teacher's run, or to their own copy."""
        if not (following or student.has_copy):
            raise InputError("take a copy first")
        student.following = following
        if student.has_copy:
            self.workshop.tell(student.key, "leave" if following else "watch", command)
        if student.mailbox:
            student.mailbox.start_over(self._frames.parcels if following else ())
        self._show_seats([student])

    def vote(self, student: Student, vote: Vote) -> None:
        if not self.poll or vote.poll != self.poll_number:
            raise InputError("that question is closed")
        self.poll.vote(student.key, vote.answer)
        self._show_seats([student])

    def hear(self, key: str, news: Parcel | Refusal | Offered | None) -> None:
        """From a student's copy."""
        student = self._students.get(key)
        if student and news is None:
            self._take_copy(student)
        elif student and isinstance(news, Offered):
            self._take_offer(student, news)
        elif student and student.mailbox and isinstance(news, Refusal):
            student.mailbox.reply(encode_message(news))
        elif student and student.mailbox and isinstance(news, Parcel) and not student.following:
            student.mailbox.post(news)

    def lose_copies(self) -> None:
        for student in [each for each in self._students.values() if each.has_copy]:
            self.hear(student.key, None)

    def broadcast(self, parcel: Parcel) -> int:
        """Returns how many follow it."""
        self._frames.add(parcel)
        mailboxes = [s.mailbox for s in self._students.values() if s.mailbox and s.following]
        for mailbox in mailboxes:
            mailbox.post(parcel)
        return len(mailboxes)

    def note_teacher(self, here: bool, cannot_copy: str) -> None:
        self._teacher_here, self._cannot_copy = here, cannot_copy
        self._show_seats(self.present)

    def put(self, question: Question | None, about: str = "") -> None:
        """Ask a new question, or take the last one away."""
        self.poll, self._about = question and Poll(question), about
        self.poll_number = next(self._numbers)
        self._show_seats(self.present)

    def lock(self) -> None:
        if self.poll:
            self.poll.locked = True

    def settle(self, truth: Truth) -> None:
        if self.poll:
            self.poll.truth = truth
            self._show_seats(self.present)

    def take_offered(self, number: int) -> Offered:
        for key, (its_number, offered) in self.offers.items():
            if its_number == number:
                del self.offers[key]
                self._show_seats([self._students[key]] if key in self._students else [])
                return offered
        raise InputError("that offer has been replaced")

    def call_register(self) -> None:
        """Soon, so that a hundred votes make one message."""
        if not self._register_due:
            self._register_due = True
            asyncio.get_running_loop().call_later(SECONDS_BETWEEN_REGISTERS, self._send_register)

    def _send_register(self) -> None:
        self._register_due, present = False, self.present
        offers = [OfferView(n, each.note, each.summary) for n, each in self.offers.values()]
        on_copies = sum(not student.following for student in present)
        self._tell_teacher(Register(len(present), on_copies, self._poll_view(True), offers))

    def _show_seats(self, students: list[Student]) -> None:
        poll, truth = self.poll, self.poll and self.poll.truth
        view = self._poll_view(with_bars=truth is not None)
        for student in students:
            answer = poll.answers.get(student.key) if poll else None
            seat = Seat(
                following=student.following,
                teacher_here=self._teacher_here,
                cannot_copy=self._cannot_copy,
                has_copy=student.has_copy,
                offered=student.key in self.offers,
                poll=view,
                answer=answer,
                right=truth.accepts(answer)
                if truth and truth.answers and answer is not None
                else None,
            )
            if student.mailbox:
                student.mailbox.seat(encode_message(seat))
        self.call_register()

    def _poll_view(self, with_bars: bool) -> PollView | None:
        if (poll := self.poll) is None:
            return None
        bars, closed = poll.histogram() if with_bars else [], poll.truth is not None
        prompt, choices = poll.question.prompt, poll.question.choices
        return PollView(self.poll_number, prompt, choices, closed, bars, self._about)

    def _take_offer(self, student: Student, offered: Offered) -> None:
        if student.key not in self.offers and len(self.offers) >= MOST_OFFERS:
            self.hear(student.key, Refusal(f"the teacher has {MOST_OFFERS} offers waiting already"))
        else:
            self.offers[student.key] = next(self._numbers), offered
            self._show_seats([student])

    def _longest_away(self, fits: Callable[[Student], bool], refusal: str) -> Student:
        away = (each for each in self._students.values() if not each.mailbox and fits(each))
        # Someone with no copy to lose goes first.
        if (student := min(away, key=lambda each: each.has_copy, default=None)) is None:
            raise InputError(refusal)
        return student

    def _take_copy(self, student: Student) -> None:
        self.workshop.tell(student.key, "clear")
        student.has_copy = False
        self.turn(student, following=True)

    def _forget(self, student: Student) -> None:
        self._take_copy(student)
        del self._students[student.key]
        if self.poll and not self.poll.truth:
            self.poll.answers.pop(student.key, None)
