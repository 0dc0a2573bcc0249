"""The keys of the run screen. The footer, the help and the command palette all read this table."""

from __future__ import annotations

from textual.binding import Binding

from hopfield_sim.tui.screens.staged import LEAVING, PRESENTING


def _key(keys: str, action: str, name: str, tooltip: str) -> Binding:
    return Binding(keys, action, name, tooltip=tooltip)


GROUPS = {
    "Time": [
        _key("space", "play", "Play", "Play or pause"),
        _key("left", "move('back')", "Back", "Go back one update"),
        _key("right", "step", "Step", "Do one update"),
        _key("comma", "move('back_change')", "Last change", "Go back to the change before"),
        _key("full_stop", "move('forward_change')", "Next change", "Go on to the next change"),
        _key("pageup", "move('back_sweep')", "Sweep back", "Go back to the start of the sweep"),
        _key("pagedown", "move('forward_sweep')", "Sweep on", "Go on to the end of the sweep"),
        _key("end", "end", "Run to the end", "Run flat out to the end"),
        _key("up,plus", "speed(1)", "Faster", "Play faster, up to flat out"),
        _key("down,minus", "speed(-1)", "Slower", "Play slower, down to one update a second"),
        _key("r,home", "move('restart')", "Restart", "Restart from the cue, or from your drawing"),
        _key("c", "new_cue", "New cue", "Make a new cue, or take the next of a file"),
        _key("b", "browse_cues", "Choose a cue", "Choose among the cues of a file"),
        _key("C", "cue_from", "Cue from a pattern", "Start from another pattern (or click it)"),
    ],
    "Interfere": [
        _key("p", "paint", "Paint", "Paint with the keyboard (or drag the mouse)"),
        _key("delete,backspace", "clear", "Clear", "Turn every unit off, to draw afresh"),
        _key("n", "harm('n')", "Add noise", "Flip a tenth of the units"),
        _key("x", "harm('x')", "Cut weights", "Delete a tenth of the weights"),
        _key("k", "harm('k')", "Kill units", "Kill a tenth of the units"),
        _key("d", "damage", "Damage", "Choose any damage, and how much"),
        _key("P", "push", "Push", "Push towards a memory with an input, or stop pushing"),
        _key("m", "memorise", "Store a memory", "Store the picture as a new memory"),
        _key("f", "forget", "Forget a memory", "Forget one of the memories"),
        _key("s", "scheduler", "Scheduler", "Change the scheduler"),
        _key("u", "units", "Units", "Change the units, their gain or their temperature"),
        _key("right_square_bracket", "nudge(1.25)", "Turn up", "Raise the gain or temperature"),
        _key("left_square_bracket", "nudge(0.8)", "Turn down", "Lower the gain or temperature"),
        _key("l", "rule", "Learning rule", "Learn the patterns again by another rule"),
        _key("L", "hold", "Hold every memory", "Learn by a rule that makes every memory stable"),
    ],
    "Look and keep": [
        _key("v", "next_view", "View", "Show the next view that suits this network"),
        _key("a", "view_on('a')", "All memories", "Show every memory, and where it settles"),
        _key("M", "more_memories", "More memories", "Show the memories that have no room"),
        _key("i", "inspect", "Inspect", "Inspect weights, overlaps and a unit (or right-click it)"),
        _key("t", "next_plot", "Next plot", "Show the next number that a monitor publishes"),
        *PRESENTING,
        _key("h", "marks", "Marks", "Hide or show the marks on wrong units"),
        _key("e", "export", "Export", "Write the view as a picture"),
        _key("w,ctrl+s", "save", "Save", "Write this moment as a new scenario"),
        *LEAVING,
    ],
}

FOOTER = {
    "play": "Play",
    "move('back')": "Back",
    "step": "Step",
    "move('restart')": "Restart",
    "paint": "Paint",
    "harm('n')": "Noise",
    "next_view": "View",
    "new_cue": "New cue",
    "damage": "Damage",
    "about": "About",
    "view_on('a')": "All memories",
    "inspect": "Inspect",
    "end": "Run to the end",
    "speed(1)": "Faster",
    "speed(-1)": "Slower",
    "save": "Save",
}
"""The most useful first."""

FOOTER_FOR_DRAWING = {
    "flip": "Flip",
    "paint": "Paint",
    "memorise": "Store",
    "clear": "Clear",
    "harm('n')": "Noise",
    "play": "Recall",
    "save": "Save",
}
