//! The stage's commands and keys.

use super::StageScreen;
use super::build::Command as B;
use super::direct::{Command as D, Panel};
use super::rule_draft::Command as R;
use super::transport::Command as T;
use crate::editor::stage::Mode;
use crate::editor::stage::placement::Stamp;
use crate::geometry::Vec2;
use crate::tui::files::{FileCommand, file_keys};
use crate::tui::keymap::{ARROWS, Section, bind};
use crate::tui::panels::{GridCommand, InspectorCommand, inspector_keys, view_keys};
use crate::tui::picture::ViewCommand;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::tui) enum Command {
    Mode(Mode),
    PlayPause,
    Escape,
    Cycle(isize),
    /// The cursor while placing or picking, and otherwise the selected object.
    Nudge(Vec2),
    StepSize,
    Findings,
    Build(B),
    Direct(D),
    Draft(R),
    Time(T),
    Inspector(InspectorCommand),
    View(ViewCommand),
    Grid(GridCommand),
    File(FileCommand),
}

use Command::*;

const NUDGES: &[Command] = &[Nudge(ARROWS[0]), Nudge(ARROWS[1]), Nudge(ARROWS[2]), Nudge(ARROWS[3])];

impl StageScreen {
    fn is_in(&self, mode: Mode) -> bool {
        self.editor.mode() == mode && !self.is_pointing() && self.draft.is_none()
    }
}

pub(super) const KEYMAP: &[Section<StageScreen, Command>] = &[
    Section {
        title: "Picking",
        when: |screen| screen.pick.is_some(),
        bindings: &[
            bind("left right up down", NUDGES, "move", "Move the cursor"),
            bind(
                "tab backtab",
                &[Direct(D::Hop(1)), Direct(D::Hop(-1))],
                "next object",
                "Go to the next or previous object",
            ),
            bind("enter", &[Direct(D::Pick)], "pick", "Pick what is at the cursor"),
            bind("esc", &[Escape], "cancel", "Cancel"),
        ],
    },
    Section {
        title: "Placing",
        when: |screen| screen.palette.armed.is_some(),
        bindings: &[
            bind("left right up down", NUDGES, "move", "Move the cursor"),
            bind("enter", &[Build(B::Place)], "place", "Place it"),
            bind("esc", &[Escape], "done", "Stop placing"),
        ],
    },
    Section {
        title: "Painting",
        when: |screen| matches!(screen.palette.armed, Some(Stamp::Terrain(_))),
        bindings: &[
            bind("v", &[Build(B::Line)], "start a line", "Start a line here"),
            bind("L", &[Build(B::LockAxis)], "lock axis", "Lock the line to an axis, as Shift does"),
        ],
    },
    Section {
        title: "Rule",
        when: |screen| screen.draft.is_some() && screen.pick.is_none(),
        bindings: &[
            bind("up down k j", &[Draft(R::Move(-1)), Draft(R::Move(1))], "row", "Previous or next row"),
            bind("enter", &[Draft(R::Change(None))], "change", "Change the row"),
            bind("a", &[Draft(R::AddAction)], "add action", "Add an action"),
            bind("x delete", &[Draft(R::Clear)], "clear", "Remove the action, or match anything"),
            bind("o", &[Draft(R::Commit)], "done", "Keep the rule"),
            bind("esc", &[Escape], "cancel", "Drop the changes"),
        ],
    },
    Section {
        title: "Palette",
        when: |screen| screen.editor.mode() == Mode::Edit,
        bindings: &[bind(
            "1 2 3 4 5 6",
            &[
                Build(B::Arm(0)),
                Build(B::Arm(1)),
                Build(B::Arm(2)),
                Build(B::Arm(3)),
                Build(B::Arm(4)),
                Build(B::Arm(5)),
            ],
            "add",
            "Ground, ramp, step, prop, stickman, area",
        )],
    },
    Section {
        title: "Edit",
        when: |screen| screen.is_in(Mode::Edit),
        bindings: &[
            bind("d", &[Mode(Mode::Direct)], "direct", "Direct"),
            bind("space", &[PlayPause], "play", "Play"),
            bind("tab backtab", &[Cycle(1), Cycle(-1)], "select", "Next or previous object"),
            bind("left right up down", NUDGES, "move", "Move it"),
            bind("[ ]", &[Build(B::Rotate(-1.0)), Build(B::Rotate(1.0))], "turn", "Turn to the next 15°"),
            bind("< >", &[Build(B::Scale(-1.0)), Build(B::Scale(1.0))], "", "Scale down or up"),
            bind("m", &[Build(B::Mirror)], "", "Mirror it"),
            bind("x delete", &[Build(B::Delete)], "delete", "Delete it, with its rules"),
            bind("o", &[Build(B::OpenProp)], "", "Open its prop in the prop editor"),
            bind("f5", &[Build(B::Refresh)], "", "Load props and figures again"),
            bind(".", &[StepSize], "", "Step by 10, 100 or 1"),
        ],
    },
    Section {
        title: "Inspector",
        when: |screen| screen.is_in(Mode::Edit) && screen.editor.selected.is_some(),
        bindings: inspector_keys!(Command),
    },
    Section {
        title: "Play",
        when: |screen| screen.is_in(Mode::Play),
        bindings: &[
            bind("space esc", &[PlayPause], "pause", "Pause"),
            bind("tab backtab", &[Cycle(1), Cycle(-1)], "figure", "Next or previous figure"),
        ],
    },
    Section {
        title: "Queue",
        when: |screen| screen.is_in(Mode::Direct) && screen.panel == Panel::Queue,
        bindings: &[
            bind("space", &[PlayPause], "play", "Play on"),
            bind("a", &[Direct(D::Add)], "add", "Add an action at the end"),
            bind("i", &[Direct(D::Insert { after: false })], "", "Insert before this one"),
            bind("I", &[Direct(D::Insert { after: true })], "", "Insert after this one"),
            bind("enter", &[Direct(D::Edit)], "edit", "Edit it"),
            bind("c", &[Direct(D::Replace)], "", "Change it to another kind"),
            bind("x delete", &[Direct(D::Delete)], "delete", "Delete it"),
            bind("K J", &[Direct(D::Reorder(-1)), Direct(D::Reorder(1))], "", "Move it up or down"),
            bind("X", &[Direct(D::Clear)], "", "Clear All"),
            bind("tab backtab", &[Cycle(1), Cycle(-1)], "figure", "Next or previous figure"),
            bind("r", &[Direct(D::Show(Panel::Rules))], "rules", "Show the rules"),
        ],
    },
    Section {
        title: "Rules",
        when: |screen| screen.is_in(Mode::Direct) && screen.panel == Panel::Rules,
        bindings: &[
            bind("space", &[PlayPause], "play", "Play on"),
            bind("a", &[Direct(D::Add)], "add", "Add a rule"),
            bind("enter", &[Direct(D::Edit)], "edit", "Edit it"),
            bind("x delete", &[Direct(D::Delete)], "delete", "Delete it"),
            bind("r", &[Direct(D::Show(Panel::Queue))], "queue", "Show the queue"),
        ],
    },
    Section {
        title: "Time",
        when: |screen| screen.is_in(Mode::Direct) || screen.is_in(Mode::Play),
        bindings: &[
            bind("up down k j", &[Direct(D::Move(-1)), Direct(D::Move(1))], "", "Previous or next row"),
            bind("left right", &[Time(T::Step(-60)), Time(T::Step(60))], "second", "Back or on a second"),
            bind(", .", &[Time(T::Step(-1)), Time(T::Step(1))], "tick", "Back or on a tick"),
            bind("[ ]", &[Time(T::Event(-1)), Time(T::Event(1))], "event", "Previous or next event"),
            bind("home end", &[Time(T::Start), Time(T::End)], "", "The start, or as far as was played"),
            bind("t", &[Time(T::Ask)], "", "Go to a time"),
            bind("E", &[Time(T::Events)], "", "Go to an event"),
            bind("< >", &[Time(T::Speed(0.5)), Time(T::Speed(2.0))], "", "Slower or faster"),
            bind("e R", &[Mode(Mode::Edit)], "reset and edit", "Reset, and go back to Edit"),
            bind("T", &[Time(T::SaveTake)], "take", "Save the run as a take"),
            bind("V", &[Time(T::Record)], "", "Record the run so far"),
        ],
    },
    Section { title: "File", when: |_| true, bindings: file_keys!(Command) },
    Section { title: "View", when: |_| true, bindings: view_keys!(Command) },
    Section {
        title: "Stage",
        when: |_| true,
        bindings: &[
            bind("d", &[Mode(Mode::Direct)], "", "Direct"),
            bind("space", &[PlayPause], "", "Play or pause"),
            bind("p", &[Mode(Mode::Play)], "", "Play"),
            bind("esc", &[Escape], "", "Deselect"),
            bind("!", &[Findings], "", "List the findings"),
        ],
    },
];
