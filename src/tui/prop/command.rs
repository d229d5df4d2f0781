//! What the prop editor can be told to do.

use crate::base::geometry::Vec2;
use crate::editor::prop::Mode;
use crate::tui::files::FileCommand;
use crate::tui::inspector::InspectorCommand;
use crate::tui::panels::GridCommand;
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
    Hand,
    Fullscreen,
    Findings,
    Normalize,
    Inspector(InspectorCommand),
    Holding(HoldingCommand),
    View(ViewCommand),
    Grid(GridCommand),
    File(FileCommand),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::tui) enum HoldingCommand {
    Toggle,
    Focus,
    Hand,
    Facing,
    Framing,
    TwoHands,
    Animate,
    Reset,
    Nudge(Vec2),
    Resize(i16),
    View(ViewCommand),
}
