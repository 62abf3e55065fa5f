"""Everything that is due to happen, in an order that the seed picks."""

from collections import Counter, deque
from collections.abc import Callable, Coroutine
from random import Random
from types import coroutine


class Violation(AssertionError):
    """A promise was broken."""


def require(holds: object, what: str) -> None:
    if not holds:
        raise Violation(what)


class Scheduler:
    def __init__(self, seed: int, trace: Callable[[str], None] | None) -> None:
        self.random = Random(seed)
        self.trace = trace
        self.now = 1_800_000_000_000
        self.faults: Counter[str] = Counter()
        self.fault_rate = 0.0
        self._due: list[Callable[[], object]] = []

    def later(self, action: Callable[[], object]) -> None:
        self._due.append(action)

    def step(self) -> bool:
        """Do any one thing that is due; false if nothing is."""
        due = self._due
        if not due:
            return False
        place = int(self.random.random() * len(due))
        due[place], due[-1] = due[-1], due[place]
        self.now += 1
        due.pop()()
        return True

    def strikes(self, fault: str, weight: float = 1.0) -> bool:
        if self.random.random() >= self.fault_rate * weight:
            return False
        self.faults[fault] += 1
        if self.trace:
            self.trace(f"fault: {fault}")
        return True


class Pipe:
    """Delivers in order, but at any later time. What is in it when it is cut is lost."""

    def __init__(self, scheduler: Scheduler, deliver: Callable[[bytes], None]) -> None:
        self._scheduler, self._deliver = scheduler, deliver
        self._messages: deque[bytes] = deque()
        self._open = True

    def send(self, message: bytes) -> None:
        self._messages.append(message)
        self._scheduler.later(self._arrive)

    def cut(self) -> None:
        self._open = False

    def _arrive(self) -> None:
        if self._open:
            self._deliver(self._messages.popleft())


class Task:
    """Runs the server's own coroutines with no event loop."""

    def __init__(self, scheduler: Scheduler, work: Coroutine) -> None:
        self._work = work
        self._cancelled = False
        scheduler.later(self._resume)

    def cancel(self) -> None:
        self._cancelled = True

    def _resume(self, outcome: object = None) -> None:
        if self._cancelled:
            return self._work.close()
        try:
            start = self._work.throw(outcome) if isinstance(outcome, Exception) else self._work.send(outcome)
        except StopIteration:
            return None
        return start(self._resume)


@coroutine
def wait_for(start: Callable[[Callable], object]):
    """Suspends a task. `start` gets the function that resumes it, with a result or an exception."""
    return (yield start)
