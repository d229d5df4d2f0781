//! The stage's keys.

use super::activity::Activity;
use super::command::{
    BuildCommand as B, Command, DirectCommand as D, DraftCommand as R, Panel, TimeCommand as T, Tool,
};
use super::state::StageScreen;
use crate::editor::stage::Mode;
use crate::editor::stage::placement::Stamp;
use crate::model::scene::time::TICKS_PER_SECOND;
use crate::tui::files::file_keys;
use crate::tui::inspector::inspector_keys;
use crate::tui::keymap::{ARROWS, Section, bind};
use crate::tui::panels::{GridCommand, view_keys};

use Command::*;

const SECOND: i32 = TICKS_PER_SECOND as i32;
const NUDGES: &[Command] = &[Nudge(ARROWS[0]), Nudge(ARROWS[1]), Nudge(ARROWS[2]), Nudge(ARROWS[3])];

fn stamp_in_use(screen: &StageScreen) -> Option<&Stamp> {
    screen.activity.placing().map(|placing| &placing.stamp)
}

pub(super) const KEYMAP: &[Section<StageScreen, Command>] = &[
    Section {
        title: "Picking",
        when: |screen| screen.activity.pick().is_some(),
        opened_by: &[],
        bindings: &[
            bind("left right up down", NUDGES, "move", "Move the cursor {left|right|up|down}"),
            bind(
                "tab backtab",
                &[Direct(D::CycleTarget(1)), Direct(D::CycleTarget(-1))],
                "next object",
                "Go to the {next|previous} object",
            ),
            bind("enter", &[Direct(D::Pick)], "pick", "Pick what is at the cursor"),
            bind("esc", &[Escape], "cancel", "Cancel"),
        ],
    },
    Section {
        title: "Placing",
        when: |screen| stamp_in_use(screen).is_some(),
        opened_by: &[],
        bindings: &[
            bind("left right up down", NUDGES, "move", "Move the cursor {left|right|up|down}"),
            bind("enter", &[Build(B::Place)], "place", "Place it"),
            bind("esc", &[Escape], "done", "Stop placing"),
        ],
    },
    Section {
        title: "Painting",
        when: |screen| matches!(stamp_in_use(screen), Some(Stamp::Terrain(_))),
        opened_by: &[],
        bindings: &[
            bind("v", &[Build(B::Line)], "start a line", "Start a line here"),
            bind(
                "L",
                &[Build(B::LockAxis)],
                "lock axis",
                "Lock the line to an axis, as Ctrl does with the mouse",
            ),
        ],
    },
    Section {
        title: "Dropping",
        when: |screen| matches!(stamp_in_use(screen), Some(Stamp::Prop(_) | Stamp::Stickman(_))),
        opened_by: &[],
        bindings: &[bind("f", &[Build(B::MidAir)], "mid-air", "Leave it in mid-air, or let it drop")],
    },
    Section {
        title: "Rule",
        when: |screen| matches!(screen.activity, Activity::Drafting(_)),
        opened_by: &[],
        bindings: &[
            bind("up down k j", &[Draft(R::Move(-1)), Draft(R::Move(1))], "row", "{previous|next} row"),
            bind("enter", &[Draft(R::Change(None))], "change", "Change the row"),
            bind("a", &[Draft(R::AddAction)], "add action", "Add an action"),
            bind("t", &[Draft(R::AddEffect)], "", "Add an action on a prop or a joint"),
            bind("x delete", &[Draft(R::Clear)], "clear", "Remove the action, or match anything"),
            bind("o", &[Draft(R::Commit)], "done", "Keep the rule"),
            bind("esc", &[Escape], "cancel", "Drop the changes"),
        ],
    },
    Section {
        title: "Palette",
        when: |screen| screen.editor.mode() == Mode::Edit,
        opened_by: &[Mode(Mode::Edit)],
        bindings: &[bind(
            "1 2 3 4 5 6",
            &[
                Build(B::Choose(Tool::Ground)),
                Build(B::Choose(Tool::Ramp)),
                Build(B::Choose(Tool::Step)),
                Build(B::Choose(Tool::Prop)),
                Build(B::Choose(Tool::Stickman)),
                Build(B::Choose(Tool::Area)),
            ],
            "add",
            "Add {ground|a ramp|a step|a prop|a stickman|an area}",
        )],
    },
    Section {
        title: "Edit",
        when: |screen| screen.is_in(Mode::Edit),
        opened_by: &[Mode(Mode::Edit)],
        bindings: &[
            bind("d", &[Mode(Mode::Direct)], "direct", "Direct"),
            bind("space", &[PlayPause], "play", "Play"),
            bind("tab backtab", &[Cycle(1), Cycle(-1)], "select", "{next|previous} object"),
            bind("left right up down", NUDGES, "move", "Move the object {left|right|up|down}"),
            bind("r f2", &[Build(B::Rename)], "rename", "Rename the object"),
            bind("D", &[Build(B::Duplicate)], "copy", "Duplicate the object"),
            bind("f", &[Build(B::PutDown)], "", "Put the object down on the surface"),
            bind("/", &[Build(B::Find)], "", "Find an object by name"),
            bind(
                "[ ]",
                &[Build(B::Rotate(-1.0)), Build(B::Rotate(1.0))],
                "turn",
                "Turn {left|right} to the next 15°",
            ),
            bind("< >", &[Build(B::Scale(-1.0)), Build(B::Scale(1.0))], "", "Scale {down|up}"),
            bind("J", &[Build(B::Join)], "", "Join the prop to something, or change its joints"),
            bind("m", &[Build(B::Mirror)], "", "Mirror the object"),
            bind("x delete", &[Build(B::Delete)], "delete", "Delete the object, with its rules"),
            bind("o", &[Build(B::OpenProp)], "", "Open its prop in the prop editor"),
            bind("f5", &[Build(B::Refresh)], "", "Load props and figures again"),
            bind(".", &[StepSize], "", "Step by 10, 100 or 1"),
        ],
    },
    Section {
        title: "Inspector",
        when: |screen| screen.is_in(Mode::Edit) && screen.editor.selected.is_some(),
        opened_by: &[],
        bindings: inspector_keys!(Command),
    },
    Section {
        title: "Play",
        when: |screen| screen.is_in(Mode::Play),
        opened_by: &[],
        bindings: &[
            bind("space esc", &[PlayPause], "pause", "Pause"),
            bind("tab backtab", &[Cycle(1), Cycle(-1)], "figure", "{next|previous} figure"),
        ],
    },
    Section {
        title: "Queue",
        when: |screen| screen.is_in(Mode::Direct) && screen.panel == Panel::Queue,
        opened_by: &[Mode(Mode::Direct), Direct(D::Show(Panel::Queue))],
        bindings: &[
            bind("space", &[PlayPause], "play", "Play on"),
            bind("a", &[Direct(D::Add)], "add", "Add an action at the end"),
            bind("i", &[Direct(D::Insert { after: false })], "", "Insert an action before this one"),
            bind("I", &[Direct(D::Insert { after: true })], "", "Insert an action after this one"),
            bind("enter", &[Direct(D::Edit)], "edit", "Edit the action"),
            bind("w", &[Direct(D::Rewind)], "", "Rewind here and edit"),
            bind("c", &[Direct(D::Replace)], "", "Change the action to another kind"),
            bind("x delete", &[Direct(D::Delete)], "delete", "Delete the action"),
            bind("K J", &[Direct(D::Reorder(-1)), Direct(D::Reorder(1))], "", "Move the action {up|down}"),
            bind("X", &[Direct(D::Clear)], "", "Clear All"),
            bind("tab backtab", &[Cycle(1), Cycle(-1)], "figure", "{next|previous} figure"),
            bind("r", &[Direct(D::Show(Panel::Rules))], "rules", "Show the rules"),
        ],
    },
    Section {
        title: "Rules",
        when: |screen| screen.is_in(Mode::Direct) && screen.panel == Panel::Rules,
        opened_by: &[Mode(Mode::Direct), Direct(D::Show(Panel::Rules))],
        bindings: &[
            bind("space", &[PlayPause], "play", "Play on"),
            bind("a", &[Direct(D::Add)], "add", "Add a rule"),
            bind("enter", &[Direct(D::Edit)], "edit", "Edit the rule"),
            bind("x delete", &[Direct(D::Delete)], "delete", "Delete the rule"),
            bind("r", &[Direct(D::Show(Panel::Queue))], "queue", "Show the queue"),
        ],
    },
    Section {
        title: "Time",
        when: |screen| screen.is_in(Mode::Direct) || screen.is_in(Mode::Play),
        opened_by: &[Mode(Mode::Direct)],
        bindings: &[
            bind("V", &[Time(T::Record)], "record", "Record the run, or stop recording"),
            bind("C", &[Time(T::Shot)], "", "Make this view a shot of the camera"),
            bind("L", &[Time(T::Viewfinder)], "", "Look through the camera"),
            bind("up down k j", &[Direct(D::Move(-1)), Direct(D::Move(1))], "", "{previous|next} row"),
            bind(
                "left right",
                &[Time(T::Step(-SECOND)), Time(T::Step(SECOND))],
                "second",
                "{back|on} a second",
            ),
            bind(", .", &[Time(T::Step(-1)), Time(T::Step(1))], "tick", "{back|on} a tick"),
            bind("[ ]", &[Time(T::Event(-1)), Time(T::Event(1))], "", "{previous|next} event"),
            bind("home end", &[Time(T::Start), Time(T::End)], "", "Go to {the start|as far as was played}"),
            bind("t", &[Time(T::Ask)], "", "Go to a time"),
            bind("E", &[Time(T::Events)], "", "Go to an event"),
            bind("< >", &[Time(T::Speed(0.5)), Time(T::Speed(2.0))], "", "{slower|faster}"),
            bind("e R", &[Mode(Mode::Edit)], "build", "Reset, and go back to Edit"),
            bind("T", &[Time(T::SaveTake)], "", "Save the run as a take"),
        ],
    },
    Section { title: "File", when: |_| true, opened_by: &[], bindings: file_keys!(Command) },
    Section { title: "View", when: |_| true, opened_by: &[], bindings: view_keys!(Command) },
    Section {
        title: "Stage",
        when: |_| true,
        opened_by: &[],
        bindings: &[
            bind("d", &[Mode(Mode::Direct)], "", "Direct"),
            bind("space", &[PlayPause], "", "Play or pause"),
            bind("p", &[Mode(Mode::Play)], "", "Play"),
            bind("esc", &[Escape], "", "Deselect"),
            bind("F", &[Film], "", "Sky, scenery, titles and fades"),
            bind("!", &[Findings], "", "List the findings"),
        ],
    },
];
