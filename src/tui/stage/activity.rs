//! What the user is in the middle of on the stage.

use serde_json::Value;

use super::command::Tool;
use super::draft::RuleDraft;
use crate::base::geometry::Vec2;
use crate::base::words::Keyword;
use crate::editor::stage::placement::Stamp;
use crate::model::scene::{EntityId, JointKind, ObjectRole, Parameter, ParameterKind};
use crate::sim::QueueEntryId;

#[derive(Default)]
pub(super) enum Activity {
    #[default]
    Idle,
    Placing(Placing),
    Dragging(Drag),
    DraggingCard {
        tool: Tool,
        /// Until it has moved, letting go is a click.
        has_moved: bool,
        is_over_stage: bool,
        /// The placing that goes on once the card is let go.
        before: Option<Placing>,
    },
    Picking {
        pick: Pick,
        /// The rule that it is for, if any.
        draft: Option<RuleDraft>,
    },
    Drafting(RuleDraft),
}

pub(super) struct Placing {
    /// What each click places, until Esc.
    pub stamp: Stamp,
    pub line_start: Option<Vec2>,
    /// Whether the button is down on a line of terrain.
    pub is_painting: bool,
}

/// What the left button holds. Each remembers where it took hold, so that a drag is one change from there.
#[derive(Clone, Copy)]
pub(super) enum Drag {
    Move { grabbed: Vec2, from: Vec2 },
    Turn { grabbed: Vec2, center: Vec2, from: f64 },
    Scale { grabbed: Vec2, center: Vec2, from: Vec2 },
    Timeline,
    Row { from: usize, to: usize, was_selected: bool },
}

impl Activity {
    pub fn placing_with(stamp: Stamp) -> Self {
        Self::Placing(Placing { stamp, line_start: None, is_painting: false })
    }

    pub fn placing(&self) -> Option<&Placing> {
        if let Self::Placing(placing) = self { Some(placing) } else { None }
    }

    pub fn pick(&self) -> Option<&Pick> {
        if let Self::Picking { pick, .. } = self { Some(pick) } else { None }
    }

    pub fn draft(&self) -> Option<&RuleDraft> {
        match self {
            Self::Drafting(draft) | Self::Picking { draft: Some(draft), .. } => Some(draft),
            _ => None,
        }
    }

    pub fn draft_mut(&mut self) -> Option<&mut RuleDraft> {
        match self {
            Self::Drafting(draft) | Self::Picking { draft: Some(draft), .. } => Some(draft),
            _ => None,
        }
    }

    /// Whether the cursor is what the arrow keys move.
    pub fn is_pointing(&self) -> bool {
        matches!(self, Self::Placing(_) | Self::Picking { .. })
    }

    pub fn begin_card_drag(&mut self, tool: Tool) {
        let before = if let Self::Placing(placing) = std::mem::take(self) { Some(placing) } else { None };
        *self = Self::DraggingCard { tool, has_moved: false, is_over_stage: false, before };
    }

    pub fn begin_pick(&mut self, pick: Pick) {
        self.end_pick();
        let draft = if let Self::Drafting(draft) = std::mem::take(self) { Some(draft) } else { None };
        *self = Self::Picking { pick, draft };
    }

    /// Goes back to the rule that the pick was for, if there is one.
    pub fn end_pick(&mut self) {
        if let Self::Picking { draft, .. } = self {
            *self = draft.take().map_or(Self::Idle, Self::Drafting);
        }
    }

    /// Lets go of what the mouse holds. Returns whether it held anything.
    pub fn end_drag(&mut self) -> bool {
        match self {
            Self::Dragging(_) => *self = Self::Idle,
            Self::DraggingCard { before, .. } => *self = before.take().map_or(Self::Idle, Self::Placing),
            Self::Placing(placing) if placing.is_painting => {
                placing.is_painting = false;
                placing.line_start = None;
            }
            _ => return false,
        }
        true
    }

    /// Ends the innermost thing that is going on. Returns whether there was one.
    pub fn step_back(&mut self) -> bool {
        match self {
            Self::Idle => return false,
            Self::Picking { .. } => self.end_pick(),
            Self::Placing(placing) if placing.line_start.is_some() => placing.line_start = None,
            Self::Placing(_) | Self::Drafting(_) => *self = Self::Idle,
            Self::Dragging(_) | Self::DraggingCard { .. } => _ = self.end_drag(),
        }
        true
    }
}

/// What the stage is being asked for.
#[derive(Clone)]
pub(super) enum Pick {
    /// A place or an object for an action. `index` is that of the parameter.
    Argument { action: Value, parameter: &'static Parameter, index: usize, destination: Destination },
    /// An object of one of these kinds, for the rule that is being drafted.
    Object { roles: &'static [ObjectRole], part: RulePart },
    /// Another prop, or a place, to join a prop to.
    JointEnd { kind: JointKind, from: EntityId },
}

impl Pick {
    pub fn prompt(&self) -> &'static str {
        match self {
            Self::Argument { parameter, .. } if parameter.key == "prop_id" => "Pick the prop to take.",
            Self::Argument { parameter, .. } if parameter.key == "to_id" => "Pick who gets it.",
            Self::Argument { action, .. } if action["type"] == "face" => "Pick what to face.",
            Self::Argument { action, .. } if action["type"] == "go_to" => "Pick where to go.",
            Self::Argument { action, .. } if action["type"] == "jump" => "Pick where to land.",
            Self::Argument { action, .. } if action["type"] == "walk_to" => "Pick where to walk to.",
            Self::Argument { action, .. } if action["type"] == "block" || action["type"] == "dodge" => {
                "Pick who attacks."
            }
            Self::Argument { .. } => "Pick the target.",
            Self::JointEnd { kind: JointKind::Hinge, .. } => "Pick where it turns, on a prop or in the air.",
            Self::JointEnd { .. } => "Pick the other end: a prop, or a place.",
            Self::Object { part: RulePart::Source, .. } => "Pick who sets the rule off.",
            Self::Object { part: RulePart::Target, .. } => "Pick what they meet.",
            Self::Object { part: RulePart::Actor, .. } => "Pick the stickman who acts.",
        }
    }

    pub fn roles(&self) -> &'static [ObjectRole] {
        match self {
            Self::Argument { parameter: Parameter { kind: ParameterKind::Object(roles), .. }, .. }
            | Self::Object { roles, .. } => roles,
            Self::Argument { .. } => ObjectRole::ALL,
            Self::JointEnd { .. } => &[ObjectRole::Prop],
        }
    }

    pub fn is_for_place(&self) -> bool {
        matches!(self, Self::Argument { parameter, .. } if parameter.kind == ParameterKind::Place)
    }
}

/// What an object is being picked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RulePart {
    Source,
    Target,
    Actor,
}

/// Where an action goes once it is made. A queue entry is named by its ID, never its place, because
/// the queue may have changed by then.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Destination {
    Append {
        actor: EntityId,
    },
    Insert {
        actor: EntityId,
        beside: QueueEntryId,
        after: bool,
    },
    Replace {
        actor: EntityId,
        id: QueueEntryId,
    },
    /// In the rule that is being drafted: a new action, or in place of one.
    Rule {
        actor: EntityId,
        replacing: Option<usize>,
    },
}

impl Destination {
    pub fn actor(self) -> EntityId {
        let (Self::Append { actor }
        | Self::Insert { actor, .. }
        | Self::Replace { actor, .. }
        | Self::Rule { actor, .. }) = self;
        actor
    }
}
