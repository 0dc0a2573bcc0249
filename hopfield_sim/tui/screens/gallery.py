"""The lectures, the blank page and the scenarios, to search and to choose from."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import groupby
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from hopfield_sim.errors import HopfieldError, InputError
from hopfield_sim.experiment.experiment import load_experiment
from hopfield_sim.experiment.lecture import Lecture, Page
from hopfield_sim.experiment.point import Point
from hopfield_sim.report.words import counted, one_line, printable
from hopfield_sim.scenario.bundled import BLANK
from hopfield_sim.scenario.contents import Entry, contents
from hopfield_sim.scenario.loading import blank_page
from hopfield_sim.tui.screens.base import FullScreen
from hopfield_sim.tui.screens.dialogs import Ask
from hopfield_sim.tui.widgets.footer import ElasticFooter
from hopfield_sim.tui.widgets.patterns import PatternsView, Shelf
from hopfield_sim.tui.widgets.picky import PickyInput
from hopfield_sim.tui.widgets.status import Heading

Found = Point | Page | HopfieldError


class _Search(PickyInput):
    """It keeps the focus, so that every key is dealt with in the order in which it was typed."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "screen.open", "Open")]

    def takes(self, character: str) -> bool:
        return character != "?" and (character != "q" or bool(self.value))

    def watch_value(self) -> None:
        self.refresh_bindings()


class Gallery(FullScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open", tooltip="Open what is highlighted"),
        Binding("up", "move('cursor_up')", "Up", tooltip="Highlight the one above"),
        Binding("down", "move('cursor_down')", "Down", tooltip="Highlight the one below"),
        Binding("pageup", "move('page_up')", "Page up", tooltip="Go up a page"),
        Binding("pagedown", "move('page_down')", "Page down", tooltip="Go down a page"),
        Binding("escape", "escape", "Clear the search", tooltip="Close a message or the search"),
    ]

    def __init__(self, plugins: list[str], open_: Callable[[Point | Page], object]) -> None:
        super().__init__()
        self._plugins, self._open = plugins, open_
        self._entries: list[Entry] = []
        self._listed: list[Entry | None] = []  # None for a heading
        self._query = ""

    def compose(self) -> ComposeResult:
        heading = Heading()
        heading.subject = ("hopfield-sim", "Hopfield networks, update by update")
        yield heading
        with Horizontal():
            with self.panel(Vertical(id="choices"), "Gallery"):
                yield _Search(placeholder="Type to search", compact=True, select_on_focus=False)
                yield OptionList(compact=True)
            with Vertical():
                yield self.panel(Static(id="blurb", markup=False), "About")
                yield self.panel(PatternsView(), "Patterns")
        yield ElasticFooter(self.footer_keys)

    def footer_keys(self) -> Mapping[str, str]:
        return {"screen.open": "Open", **({"escape": "Clear"} if self._query else {})}

    def on_mount(self) -> None:
        self.query_one(OptionList).can_focus = False

    def on_screen_resume(self) -> None:
        if self.is_active and (entries := contents(Path())) != self._entries:
            self._entries = entries
            self._list(self._highlighted)

    def on_input_changed(self) -> None:
        self._search()

    def step_out(self) -> None:
        self.query_one(Input).clear()

    def action_move(self, how: str) -> None:
        self._search()
        choices = self.query_one(OptionList)
        getattr(choices, f"action_{how}")()
        if choices.highlighted == 1:
            choices.scroll_home(animate=False)  # The first heading would be out of sight.

    def action_open(self) -> None:
        self._search()
        if entry := self._highlighted:
            self._choose(entry)

    def on_option_list_option_highlighted(self) -> None:
        if entry := self._highlighted:
            self._load(entry, self._preview)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if entry := self._listed[event.option_index]:
            self._choose(entry)

    @property
    def _highlighted(self) -> Entry | None:
        position = self.query_one(OptionList).highlighted
        return None if position is None else self._listed[position]

    def _search(self) -> None:
        if (query := self.query_one(Input).value) != self._query:
            self._query = query
            self._list(None)

    def _list(self, wanted: Entry | None) -> None:
        """`wanted` stays highlighted if it is there. Otherwise the best match is."""
        found = [entry for entry in self._entries if entry.matches(self._query)]
        options, self._listed = [], []
        for topic, group in groupby(found, lambda entry: entry.topic):
            entries = list(group)
            options.append(Option(Text(one_line(topic), "bold underline"), disabled=True))
            options += [Option(Text(f" {_words(entry)}")) for entry in entries]
            self._listed += [None, *entries]
        choices = self.query_one(OptionList).set_options(options)
        if found:
            best = max(found, key=lambda entry: entry.relevance(self._query))
            choices.highlighted = self._listed.index(wanted if wanted in found else best)
        else:
            self._describe(Text("Nothing matches. Escape clears the search."))

    def _choose(self, entry: Entry) -> None:
        if entry.name == BLANK:
            self._ask_for_a_size("Rows × columns, such as 12x10:", "8x8")
        else:
            self._load(entry, self._show, whole=True)

    def _ask_for_a_size(self, question: str, size: str) -> None:
        def chosen(size: str) -> None:
            try:
                self._open(load_experiment(blank_page(size), plugins=self._plugins).first)
            except InputError as error:
                self._ask_for_a_size(printable(error), size)

        self.ask(Ask("Draw your own", question, size), chosen)

    @work(thread=True)
    def _load(
        self, entry: Entry, then: Callable[[Entry, Found], None], whole: bool = False
    ) -> None:
        """Of a lecture, the first page; but if it is read `whole`, a mistake in any page."""
        found: Found
        try:
            if entry.is_lecture:
                lecture = Lecture(entry.path, self._plugins)
                found = lecture.pages()[0] if whole else lecture.page(0)
            else:
                found = load_experiment(entry.path, plugins=self._plugins).first
        except HopfieldError as error:
            found = error
        self.call_later(then, entry, found)

    def _show(self, entry: Entry, found: Found) -> None:
        if isinstance(found, HopfieldError):
            self.tell(str(found), failed=True)
        elif self.is_active:
            self._open(found)

    def _preview(self, entry: Entry, found: Found) -> None:
        if entry != self._highlighted:
            return
        if isinstance(found, HopfieldError):
            self._describe(Text(printable(found)))
            return
        point = found.experiment.first
        patterns = point.patterns(0)
        facts = f"{counted(point.size, 'unit')} · {counted(len(patterns or ()), 'pattern')}"
        if isinstance(found, Page):
            facts = f"a lecture of {counted(len(found.lecture), 'page')}"
        elif keys := ", ".join(point.experiment.axes):
            facts = f"an experiment of {point.experiment.rows:,} trials over {keys}"
        description = entry.description if isinstance(found, Page) else point.scenario.description
        parts = (entry.title, "bold"), (description, ""), (f"{entry.name} · {facts}", "dim")
        judge = point.task.judge(point.outline(), point.scenario.max_wrong)
        worded = bool(patterns and judge.decode(patterns.compact[0]) is not None)
        self._describe(
            Text("\n").join(Text(one_line(text), style) for text, style in parts if text),
            Shelf(patterns, worded=worded) if patterns else None,
        )

    def _describe(self, text: Text, shelf: Shelf | None = None) -> None:
        self.query_one("#blurb", Static).update(text)
        self.query_one(PatternsView).show(shelf)


def _words(entry: Entry) -> str:
    title = f"{'Lecture: ' * entry.is_lecture}{entry.title}"
    is_a_file = entry.name == entry.path.name and entry.name != entry.title
    return one_line(
        f"{entry.path.stem}: {title}" if is_a_file and title != entry.path.stem else title
    )
