//! What the stage can be told to do.

use crate::base::geometry::Vec2;
use crate::base::words::keywords;
use crate::editor::stage::Mode;
use crate::model::scene::EntityId;
use crate::tui::files::FileCommand;
use crate::tui::inspector::InspectorCommand;
use crate::tui::panels::GridCommand;
use crate::tui::picture::ViewCommand;

keywords! {
    pub(in crate::tui) enum Panel {
        Queue = "Queue",
        Rules = "Rules",
    }
}

keywords! {
    /// A card of the palette.
    pub(in crate::tui) enum Tool {
        Ground = "Ground",
        Ramp = "Ramp",
        Step = "Step",
        Prop = "Prop",
        Stickman = "Stickman",
        Area = "Area",
    }
}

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
    Film,
    Fullscreen,
    Build(BuildCommand),
    Direct(DirectCommand),
    Draft(DraftCommand),
    Time(TimeCommand),
    Inspector(InspectorCommand),
    View(ViewCommand),
    Grid(GridCommand),
    File(FileCommand),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::tui) enum BuildCommand {
    Choose(Tool),
    /// The button went down on a card, which may become a click or a drag.
    Press(Tool),
    Place,
    Line,
    LockAxis,
    MidAir,
    Select(EntityId),
    Find,
    Rename,
    Duplicate,
    PutDown,
    Rotate(f64),
    Scale(f64),
    Mirror,
    Join,
    Delete,
    OpenProp,
    Refresh,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::tui) enum DirectCommand {
    Show(Panel),
    Move(isize),
    /// The button went down on a row, which may become a click or a drag.
    Press(usize),
    Menu,
    Add,
    Insert {
        after: bool,
    },
    Edit,
    Rewind,
    Replace,
    StartTime,
    Delete,
    Reorder(isize),
    Clear,
    Pick,
    CycleTarget(isize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::tui) enum DraftCommand {
    Move(isize),
    /// The selected row, or this one.
    Change(Option<usize>),
    Clear,
    AddAction,
    AddEffect,
    Commit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::tui) enum TimeCommand {
    Step(i32),
    Event(i8),
    Start,
    End,
    /// The start of one of the forecast's bars.
    Bar(usize),
    /// A figure's lane.
    Lane(EntityId),
    Ask,
    Events,
    Speed(f64),
    Shot,
    Viewfinder,
    SaveTake,
    Record,
}
