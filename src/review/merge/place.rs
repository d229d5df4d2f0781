//! Where in a prop or a scene a value is, and what that means for merging it.

use crate::base::escape::excerpt;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PlaceKind {
    /// The table of anchors, whose order decides which is used by default.
    Anchors,
    /// An anchor, an object, a rule or a shot. Two that were added under one ID or time are not blended.
    Named,
    /// A list in which things have IDs.
    ById,
    /// Shots, titles, fades or sound cues, which go by their times or their events.
    ByTime,
    /// Shapes, which are drawn in order.
    Shapes,
    /// One of them.
    Shape,
    /// A size or a scale, whose `x` and `y` are two values and not one place.
    Extent,
    /// A list of steps. If both sides add some at one spot, nobody has said which come first.
    Steps,
    /// A list that only makes sense whole.
    Whole,
    Other,
}

#[derive(Clone)]
pub(super) struct Place {
    pub kind: PlaceKind,
    /// What one item of this list is called.
    noun: &'static str,
    /// From the inside out, as in "`x` of anchor `tip`". The top level has none.
    name: Option<String>,
    /// The name of what holds it.
    holder: Option<String>,
}

fn within(name: String, holder: Option<&String>) -> Option<String> {
    Some(holder.map_or(name.clone(), |holder| format!("{name} of {holder}")))
}

impl Place {
    pub const TOP: Self = Self { kind: PlaceKind::Other, noun: "item", name: None, holder: None };

    pub fn name(&self) -> String {
        self.name.clone().unwrap_or_else(|| "the file".into())
    }

    pub fn is_top(&self) -> bool {
        self.name.is_none()
    }

    pub fn member(&self, key: &str) -> Self {
        let quoted = format!("`{}`", excerpt(key));
        if self.kind == PlaceKind::Anchors {
            return Self { kind: PlaceKind::Named, name: Some(format!("anchor {quoted}")), ..Self::TOP };
        }
        let (kind, noun) = match (key, self.is_top()) {
            ("anchors", true) => (PlaceKind::Anchors, "anchor"),
            ("objects", true) => (PlaceKind::ById, "object"),
            ("rules", true) => (PlaceKind::ById, "rule"),
            ("joints", true) => (PlaceKind::ById, "joint"),
            ("shapes", true) => (PlaceKind::Shapes, "shape"),
            ("camera", true) => (PlaceKind::ByTime, "shot"),
            ("titles", true) => (PlaceKind::ByTime, "title"),
            ("fades", true) => (PlaceKind::ByTime, "fade"),
            ("cues", false) if self.name.as_deref() == Some("`sound`") => (PlaceKind::ByTime, "cue"),
            ("size" | "scale", _) => (PlaceKind::Extent, "item"),
            ("expect", true) => (PlaceKind::Other, "expectation"),
            ("action_queue" | "actions", _) => (PlaceKind::Steps, "action"),
            ("points", _) => (PlaceKind::Whole, "item"),
            _ => (PlaceKind::Other, "item"),
        };
        Self { kind, noun, name: within(quoted, self.name.as_ref()), holder: self.name.clone() }
    }

    pub fn element(&self, index: usize, id: Option<&str>) -> Self {
        // A noun of its own says which list it is in: "shape 2", but "item 2 of `tags`".
        let holder = if self.noun == "item" { &self.name } else { &self.holder };
        let (kind, label) = match (self.kind, id) {
            (PlaceKind::ById | PlaceKind::Anchors, Some(id)) => {
                (PlaceKind::Named, format!("`{}`", excerpt(id)))
            }
            (PlaceKind::ByTime, _) => (PlaceKind::Named, index.to_string()),
            (PlaceKind::Shapes, _) => (PlaceKind::Shape, index.to_string()),
            _ => (PlaceKind::Other, index.to_string()),
        };
        Self { kind, name: within(format!("{} {label}", self.noun), holder.as_ref()), ..Self::TOP }
    }
}
