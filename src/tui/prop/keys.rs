//! The prop editor's commands and keys.

use super::PropScreen;
use super::holding::Command as Hold;
use crate::editor::prop::Mode;
use crate::geometry::{Vec2, vec2};
use crate::tui::files::{FileCommand, file_keys};
use crate::tui::keymap::{ARROWS, Section, bind};
use crate::tui::panels::{GridCommand, InspectorCommand, inspector_keys, view_keys};
use crate::tui::picture::ViewCommand;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::tui) enum Command {
    Mode(Mode),
    Cycle(isize),
    CycleShape(isize),
    /// An anchor or a shape, as the mode has it.
    Select(usize),
    Nudge(Vec2),
    StepSize,
    Rotate {
        by: f64,
        snapped: bool,
    },
    Scale(f64),
    /// -1 on the axis that is reversed.
    Mirror(Vec2),
    Tick,
    TickAll,
    Untick,
    Collider,
    Reorder(isize),
    Add,
    Duplicate,
    Delete,
    Rename,
    Presets,
    Inactive,
    Findings,
    Normalize,
    Inspector(InspectorCommand),
    Holding(Hold),
    View(ViewCommand),
    Grid(GridCommand),
    File(FileCommand),
}

use Command::*;

const NUDGES: &[Command] = &[Nudge(ARROWS[0]), Nudge(ARROWS[1]), Nudge(ARROWS[2]), Nudge(ARROWS[3])];
const SNAPPED_TURNS: &[Command] = &[Rotate { by: -1.0, snapped: true }, Rotate { by: 1.0, snapped: true }];
const FINE_TURNS: &[Command] = &[Rotate { by: -1.0, snapped: false }, Rotate { by: 1.0, snapped: false }];

const fn hold_view(command: ViewCommand) -> Command {
    Holding(Hold::View(command))
}

pub(super) const KEYMAP: &[Section<PropScreen, Command>] = &[
    Section {
        title: "In the preview",
        when: |screen| screen.shows_preview() && screen.holding.focused,
        bindings: &[
            bind(
                "left right up down",
                &[
                    Holding(Hold::Nudge(ARROWS[0])),
                    Holding(Hold::Nudge(ARROWS[1])),
                    Holding(Hold::Nudge(ARROWS[2])),
                    Holding(Hold::Nudge(ARROWS[3])),
                ],
                "hand target",
                "Move the hand target",
            ),
            bind("w esc", &[Holding(Hold::Focus)], "back to canvas", "Back to the canvas"),
            bind("b", &[Holding(Hold::Hand)], "hand", "Other hand"),
            bind("f", &[Holding(Hold::Facing)], "facing", "Next facing"),
            bind("space", &[Holding(Hold::Animate)], "animate", "Animate Arm"),
            bind("R", &[Holding(Hold::Reset)], "reset arm", "Reset Arm"),
            bind(
                "+ - =",
                &[hold_view(ViewCommand::Zoom(1)), hold_view(ViewCommand::Zoom(-1))],
                "zoom",
                "Zoom the preview",
            ),
            bind("0", &[hold_view(ViewCommand::Fit)], "", "Reset its view"),
            bind(
                "shift-left shift-right shift-up shift-down",
                &[
                    hold_view(ViewCommand::Pan(ARROWS[0])),
                    hold_view(ViewCommand::Pan(ARROWS[1])),
                    hold_view(ViewCommand::Pan(ARROWS[2])),
                    hold_view(ViewCommand::Pan(ARROWS[3])),
                ],
                "",
                "Pan the preview",
            ),
        ],
    },
    Section {
        title: "Attach",
        when: |screen| screen.editor.mode == Mode::Attach,
        bindings: &[
            bind("tab backtab", &[Cycle(1), Cycle(-1)], "anchor", "Next or previous anchor"),
            bind("left right up down", NUDGES, "move", "Move the anchor"),
            bind("[ ]", SNAPPED_TURNS, "turn", "Turn to the next 15°"),
            bind("{ }", FINE_TURNS, "", "Turn by one step"),
            bind("a", &[Add], "add", "Add an anchor"),
            bind("r f2", &[Rename], "rename", "Rename it"),
            bind("x delete", &[Delete], "delete", "Delete it"),
            bind("p", &[Presets], "preset", "Apply a preset"),
            bind("i", &[Inactive], "", "Show or hide other gizmos"),
            bind("v", &[Holding(Hold::Toggle)], "", "Show or hide the preview"),
        ],
    },
    Section {
        title: "Arrange",
        when: |screen| screen.editor.mode == Mode::Arrange,
        bindings: &[
            bind("tab backtab", &[Cycle(1), Cycle(-1)], "shape", "Next or previous shape"),
            bind("a", &[Add], "add", "Add a polygon, circle or line"),
            bind("left right up down", NUDGES, "move", "Move the selection"),
            bind("space", &[Tick], "tick", "Tick the shape, to select several"),
            bind("A ctrl-a", &[TickAll], "all", "Select the whole prop, with its anchors"),
            bind("esc", &[Untick], "", "Untick all"),
            bind("[ ]", SNAPPED_TURNS, "turn", "Turn by 15°"),
            bind("{ }", FINE_TURNS, "", "Turn by one step"),
            bind("< >", &[Scale(1.0 / 1.1), Scale(1.1)], "scale", "Scale down or up"),
            bind(
                "m M",
                &[Mirror(vec2(-1.0, 1.0)), Mirror(vec2(1.0, -1.0))],
                "",
                "Mirror across or upside down",
            ),
            bind("J K pagedown pageup", &[Reorder(-1), Reorder(1)], "order", "Send back or bring forward"),
            bind("d", &[Duplicate], "", "Duplicate it"),
            bind("x delete", &[Delete], "delete", "Delete it"),
        ],
    },
    Section {
        title: "Reshape",
        when: |screen| screen.editor.mode == Mode::Reshape,
        bindings: &[
            bind("tab backtab", &[Cycle(1), Cycle(-1)], "vertex", "Next or previous vertex"),
            bind("[ ]", &[CycleShape(1), CycleShape(-1)], "shape", "Next or previous shape"),
            bind("left right up down", NUDGES, "move", "Move the vertex"),
            bind("a insert", &[Add], "insert", "Insert a vertex after it"),
            bind("x delete", &[Delete], "delete", "Delete it"),
        ],
    },
    Section { title: "Inspector", when: |_| true, bindings: inspector_keys!(Command) },
    Section { title: "File", when: |_| true, bindings: file_keys!(Command) },
    Section {
        title: "Editor",
        when: |_| true,
        bindings: &[
            bind(
                "1 2 3",
                &[Mode(Mode::Arrange), Mode(Mode::Reshape), Mode(Mode::Attach)],
                "mode",
                "Arrange, Reshape or Attach",
            ),
            bind(".", &[StepSize], "", "Step by 1, 10 or 0.1"),
            bind("c", &[Collider], "", "Show or hide the collider"),
            bind("!", &[Findings], "", "List the findings"),
            bind("N", &[Normalize], "", "Normalize the anchors"),
        ],
    },
    Section {
        title: "Preview",
        when: PropScreen::shows_preview,
        bindings: &[
            bind("w", &[Holding(Hold::Focus)], "preview", "Give it the keys"),
            bind("b", &[Holding(Hold::Hand)], "", "Other hand"),
            bind("f", &[Holding(Hold::Facing)], "", "Next facing"),
            bind("t", &[Holding(Hold::TwoHands)], "", "One hand or two"),
            bind("F", &[Holding(Hold::Framing)], "", "Upper body or full figure"),
            bind("space", &[Holding(Hold::Animate)], "", "Animate Arm"),
            bind("R", &[Holding(Hold::Reset)], "", "Reset Arm"),
            bind("< >", &[Holding(Hold::Resize(5)), Holding(Hold::Resize(-5))], "", "Move the divider"),
        ],
    },
    Section { title: "View", when: |_| true, bindings: view_keys!(Command) },
];
