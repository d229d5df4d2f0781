//! The prop editor's keys.

use super::command::{Command, HoldingCommand as Hold};
use super::state::PropScreen;
use crate::base::geometry::vec2;
use crate::editor::prop::Mode;
use crate::tui::files::file_keys;
use crate::tui::inspector::inspector_keys;
use crate::tui::keymap::{ARROWS, Section, bind};
use crate::tui::panels::{GridCommand, view_keys};
use crate::tui::picture::ViewCommand;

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
        opened_by: &[],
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
                "Move the hand target {left|right|up|down}",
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
                "Zoom the preview {in|out}",
            ),
            bind("0", &[hold_view(ViewCommand::Fit)], "", "Reset the preview's view"),
            bind(
                "shift-left shift-right shift-up shift-down",
                &[
                    hold_view(ViewCommand::Pan(ARROWS[0])),
                    hold_view(ViewCommand::Pan(ARROWS[1])),
                    hold_view(ViewCommand::Pan(ARROWS[2])),
                    hold_view(ViewCommand::Pan(ARROWS[3])),
                ],
                "",
                "Pan the preview {left|right|up|down}",
            ),
        ],
    },
    Section {
        title: "Attach",
        when: |screen| screen.editor.mode == Mode::Attach,
        opened_by: &[Mode(Mode::Attach)],
        bindings: &[
            bind("tab backtab", &[Cycle(1), Cycle(-1)], "anchor", "{next|previous} anchor"),
            bind("left right up down", NUDGES, "move", "Move the anchor {left|right|up|down}"),
            bind("[ ]", SNAPPED_TURNS, "turn", "Turn {left|right} to the next 15°"),
            bind("{ }", FINE_TURNS, "", "Turn {left|right} by one step"),
            bind("a", &[Add], "add", "Add an anchor"),
            bind("r f2", &[Rename], "rename", "Rename the anchor"),
            bind("x delete", &[Delete], "delete", "Delete the anchor"),
            bind("p", &[Presets], "preset", "Apply a preset"),
            bind("i", &[Inactive], "", "Show or hide other gizmos"),
            bind("H", &[Hand], "", "Show or hide the hand on a grip"),
            bind("v", &[Holding(Hold::Toggle)], "", "Show or hide the preview"),
        ],
    },
    Section {
        title: "Arrange",
        when: |screen| screen.editor.mode == Mode::Arrange,
        opened_by: &[Mode(Mode::Arrange)],
        bindings: &[
            bind("tab backtab", &[Cycle(1), Cycle(-1)], "shape", "{next|previous} shape"),
            bind("a", &[Add], "add", "Add a polygon, circle or line"),
            bind("left right up down", NUDGES, "move", "Move the selection {left|right|up|down}"),
            bind("space", &[Tick], "tick", "Tick the shape, to select several"),
            bind("A ctrl-a", &[TickAll], "all", "Select the whole prop, with its anchors"),
            bind("esc", &[Untick], "", "Untick all"),
            bind("[ ]", SNAPPED_TURNS, "turn", "Turn {left|right} by 15°"),
            bind("{ }", FINE_TURNS, "", "Turn {left|right} by one step"),
            bind("< >", &[Scale(1.0 / 1.1), Scale(1.1)], "scale", "Scale {down|up}"),
            bind(
                "m M",
                &[Mirror(vec2(-1.0, 1.0)), Mirror(vec2(1.0, -1.0))],
                "",
                "Mirror {across|upside down}",
            ),
            bind("J K pagedown pageup", &[Reorder(-1), Reorder(1)], "order", "{send back|bring forward}"),
            bind("d", &[Duplicate], "", "Duplicate the selection"),
            bind("x delete", &[Delete], "delete", "Delete the selection"),
        ],
    },
    Section {
        title: "Reshape",
        when: |screen| screen.editor.mode == Mode::Reshape,
        opened_by: &[Mode(Mode::Reshape)],
        bindings: &[
            bind("tab backtab", &[Cycle(1), Cycle(-1)], "vertex", "{next|previous} vertex"),
            bind("[ ]", &[CycleShape(1), CycleShape(-1)], "shape", "{next|previous} shape"),
            bind("left right up down", NUDGES, "move", "Move the vertex {left|right|up|down}"),
            bind("a insert", &[Add], "insert", "Insert a vertex after it"),
            bind("x delete", &[Delete], "delete", "Delete the vertex"),
        ],
    },
    Section { title: "Inspector", when: |_| true, opened_by: &[], bindings: inspector_keys!(Command) },
    Section { title: "File", when: |_| true, opened_by: &[], bindings: file_keys!(Command) },
    Section {
        title: "Editor",
        when: |_| true,
        opened_by: &[],
        bindings: &[
            bind(
                "1 2 3",
                &[Mode(Mode::Arrange), Mode(Mode::Reshape), Mode(Mode::Attach)],
                "mode",
                "Go to {Arrange|Reshape|Attach}",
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
        opened_by: &[],
        bindings: &[
            bind("w", &[Holding(Hold::Focus)], "preview", "Give the keys to the preview"),
            bind("b", &[Holding(Hold::Hand)], "", "Other hand"),
            bind("f", &[Holding(Hold::Facing)], "", "Next facing"),
            bind("t", &[Holding(Hold::TwoHands)], "", "One hand or two"),
            bind("F", &[Holding(Hold::Framing)], "", "Upper body or full figure"),
            bind("space", &[Holding(Hold::Animate)], "", "Animate Arm"),
            bind("R", &[Holding(Hold::Reset)], "", "Reset Arm"),
            bind(
                "< >",
                &[Holding(Hold::Resize(5)), Holding(Hold::Resize(-5))],
                "",
                "Make the preview {wider|narrower}",
            ),
        ],
    },
    Section { title: "View", when: |_| true, opened_by: &[], bindings: view_keys!(Command) },
];
