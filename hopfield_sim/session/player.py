"""Playing a recall or a training on a thread of its own, so that a viewer never waits."""

from __future__ import annotations

import math
import queue
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

from hopfield_sim.components.validation import dotted
from hopfield_sim.errors import InputError, blame
from hopfield_sim.session.session import Session
from hopfield_sim.session.training import Training

SPEEDS = (1, 3, 10, 30, 100, 300, 1e3, 1e4, 1e5, 1e6, math.inf)
"""Updates or iterations a second."""

_SLICE = 0.015  # seconds of work between looks at the queue

T = TypeVar("T", Session, Training)


def explained(error: Exception) -> str:
    """With the setting or the plugin that is at fault."""
    key = dotted(error.key) if isinstance(error, InputError) else ""
    return f"{key}: {error}" if key else str(blame(error))


class Player(Generic[T]):
    """Send it commands; read `frame` and `messages`. A failure becomes a message."""

    def __init__(self, on_frame: Callable[[Any], None]) -> None:
        """`on_frame` is called on the player's own thread."""
        self.frame: Any = None
        self._on_frame = on_frame
        self.session: T | None = None
        """For the player's own thread, or for others while it is `idle`."""
        self.messages: queue.SimpleQueue[tuple[str, bool]] = queue.SimpleQueue()
        """Each text, and whether it is about a failure."""
        self.speed: float = 30
        self.playing = False
        self.hurrying = False
        """Whether it is running to the end, whatever the speed."""
        self._publishing = 0.0  # seconds that the last frame took; the run gets as many
        self._job: Iterator[None] | None = None
        self._commands: queue.Queue[Callable[[], Any] | None] = queue.Queue()
        threading.Thread(target=self._work, daemon=True, name="player").start()

    @property
    def idle(self) -> bool:
        return not self._commands.unfinished_tasks and self._job is None

    def open(self, make: Callable[[], T]) -> None:
        """Switch to a new session. If making it fails, the old one stays."""

        def switch() -> None:
            self.session = make()
            self._pause()

        self._commands.put(switch)

    def send(self, command: Callable[[T], Any], *, pause: bool = False) -> None:
        """Run `command`. It may give a text to show, or an iterator to run until interrupted."""

        def obey() -> None:
            if pause:
                self._pause()
            answer = command(self.session) if self.session else None
            if isinstance(answer, str):
                self.messages.put((answer, False))
            elif isinstance(answer, Iterator):
                self._job = answer

        self._commands.put(obey)

    def refresh(self) -> None:
        """Publish a frame again."""
        self.send(lambda session: None)

    def pause(self) -> None:
        self.send(lambda session: None, pause=True)

    def toggle(self) -> None:
        self.send(lambda session: self._pause() if self._job else self._play(session))

    def run_to_end(self) -> None:
        self.send(lambda session: self._play(session, flat_out=True))

    def close(self) -> None:
        self._commands.put(None)

    def _pause(self) -> None:
        self._job, self.playing, self.hurrying = None, False, False

    def _play(self, session: T, *, flat_out: bool = False) -> Iterator[None]:
        self.playing, self.hurrying = True, flat_out
        owed, most, then = 1.0, 64.0, time.monotonic()
        while True:
            speed, now = math.inf if self.hurrying else self.speed, time.monotonic()
            owed, then = min(owed + speed * max(now - then, 1e-9), most), now
            if owed >= 1:
                before = session.step
                session.forward(int(owed))
                done, took = session.step - before, time.monotonic() - now
                owed -= min(done, speed + 1)  # A large synchronous step waits a second at most.
                most = max(1.0, min(2 * most, done * _SLICE / max(took, 1e-6)))
            if session.stopped and (self.hurrying or not session.cycling):
                return
            if speed < math.inf:
                time.sleep(max(0.0, now + _SLICE / 2 - time.monotonic()))
            yield

    def _work(self) -> None:
        while True:
            try:
                command = self._commands.get(block=self._job is None)
            except queue.Empty:
                self._attempt(self._continue)
                continue
            if command is None:
                return
            self._attempt(command)
            self._commands.task_done()

    def _continue(self) -> None:
        deadline = time.monotonic() + max(_SLICE, self._publishing)
        for _ in self._job or ():
            if time.monotonic() > deadline or not self._commands.empty():
                return
        self._publish()
        self._pause()

    def _attempt(self, action: Callable[[], Any]) -> None:
        for part in action, self._publish:
            try:
                part()
            except SystemExit:
                self.messages.put(("a plugin tried to exit", True))
                self._pause()
            except Exception as error:
                self.messages.put((explained(error), True))
                self._pause()

    def _publish(self) -> None:
        if self.session:
            start = time.monotonic()
            self.frame = self.session.frame()
            self._publishing = time.monotonic() - start
            self._on_frame(self.frame)
