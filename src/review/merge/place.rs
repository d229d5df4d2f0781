//! Where in a prop or a scene a value is, and what that means for merging it.

use crate::base::escape::excerpt;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ListKind {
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
    pub kind: ListKind,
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
    pub const TOP: Self = Self { kind: ListKind::Other, noun: "item", name: None, holder: None };

    pub fn name(&self) -> String {
        self.name.clone().unwrap_or_else(|| "the file".into())
    }

    pub fn is_top(&self) -> bool {
        self.name.is_none()
    }

    pub fn member(&self, key: &str) -> Self {
        let quoted = format!("`{}`", excerpt(key));
        if self.kind == ListKind::Anchors {
            return Self { kind: ListKind::Named, name: Some(format!("anchor {quoted}")), ..Self::TOP };
        }
        let (kind, noun) = match (key, self.is_top()) {
            ("anchors", true) => (ListKind::Anchors, "anchor"),
            ("objects", true) => (ListKind::ById, "object"),
            ("rules", true) => (ListKind::ById, "rule"),
            ("joints", true) => (ListKind::ById, "joint"),
            ("shapes", true) => (ListKind::Shapes, "shape"),
            ("camera", true) => (ListKind::ByTime, "shot"),
            ("titles", true) => (ListKind::ByTime, "title"),
            ("fades", true) => (ListKind::ByTime, "fade"),
            ("cues", false) if self.name.as_deref() == Some("`sound`") => (ListKind::ByTime, "cue"),
            ("size" | "scale", _) => (ListKind::Extent, "item"),
            ("expect", true) => (ListKind::Other, "expectation"),
            ("action_queue" | "actions", _) => (ListKind::Steps, "action"),
            ("points", _) => (ListKind::Whole, "item"),
            _ => (ListKind::Other, "item"),
        };
        Self { kind, noun, name: within(quoted, self.name.as_ref()), holder: self.name.clone() }
    }

    pub fn element(&self, index: usize, id: Option<&str>) -> Self {
        // A noun of its own says which list it is in: "shape 2", but "item 2 of `tags`".
        let holder = if self.noun == "item" { &self.name } else { &self.holder };
        let (kind, label) = match (self.kind, id) {
            (ListKind::ById | ListKind::Anchors, Some(id)) => (ListKind::Named, format!("`{}`", excerpt(id))),
            (ListKind::ByTime, _) => (ListKind::Named, index.to_string()),
            (ListKind::Shapes, _) => (ListKind::Shape, index.to_string()),
            _ => (ListKind::Other, index.to_string()),
        };
        Self { kind, name: within(format!("{} {label}", self.noun), holder.as_ref()), ..Self::TOP }
    }
}
