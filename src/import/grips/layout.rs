//! The anchors that a preset gives a prop.

use std::path::Path;

use super::suggestion::{Suggestion, suggest};
use crate::base::geometry::{Transform, wrap_degrees};
use crate::base::words::counted;
use crate::json::Document;
use crate::model::prop::edit::{self, Change};
use crate::model::prop::{self, Anchor, PRIMARY_GRIP, Preset, Prop, Role};
use crate::project::things::{Hold, Named, Work};

/// Why there is no suggestion.
pub(crate) const NO_ART: &str = "it draws nothing, so there is no handle to find";

/// Pixels between two hands at most, so that both can reach. A guitar's body is nearer to its player.
const HAND_SPACING: f64 = 48.0;
/// A grip is about at a suggestion within this share of the art's size, and this many degrees.
const SAME_PLACE: f64 = 0.06;
const SAME_DEGREES: f64 = 20.0;

#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub preset: Preset,
    /// Whether any preset goes on the handle that is found, as `auto` does.
    pub fit: bool,
    /// Which suggestion, from 0.
    pub pick: usize,
}

impl From<Preset> for Request {
    fn from(preset: Preset) -> Self {
        Self { preset, fit: false, pick: 0 }
    }
}

pub(crate) struct Layout {
    preset: Preset,
    pub anchors: Vec<Anchor>,
    /// The prop's anchors that are exactly as some suggestion has them. Nobody's work is lost with those.
    suggested_before: Vec<String>,
    /// What placed the anchors, if anything did.
    pub suggestion: Option<Suggestion>,
}

impl Suggestion {
    /// The anchors of a preset, on this handle and its working end.
    fn anchors(&self, preset: Preset) -> Vec<Anchor> {
        let (work, takes_two_hands) = match preset {
            Preset::Auto => (self.work, self.takes_two_hands),
            Preset::OneHanded => (Work::None, false),
            Preset::TwoHanded => (Work::None, true),
            Preset::Tool => (Work::Emitter, false),
            Preset::Melee => (Work::Impact, false),
        };
        let mut anchors = vec![self.grip.clone()];
        if takes_two_hands {
            let first = self.grip.position;
            let spacing = first.distance(self.second_hand);
            let is_too_far = spacing > HAND_SPACING && self.hold != Hold::Neck;
            let share = if is_too_far { HAND_SPACING / spacing } else { 1.0 };
            let position = first.lerp(self.second_hand, share).snapped(0.01);
            anchors.push(Anchor { id: "secondary_grip".into(), position, ..self.grip.clone() });
        }
        let role = match work {
            Work::None => None,
            Work::Impact => Some(Role::Impact),
            Work::Emitter => Some(Role::Emitter),
        };
        anchors.extend(role.map(|role| Anchor { id: role.to_string(), role, ..self.working.clone() }));
        anchors
    }
}

impl Layout {
    pub fn of(prop: &Prop, names: &[Named<'_>], request: Request) -> Result<Self, String> {
        if request.preset == Preset::Auto || request.fit {
            return Self::among(prop, &suggest(prop, names), request);
        }
        let anchors = request.preset.layout(prop.bounds().unwrap_or_default());
        Ok(Self { preset: request.preset, anchors, suggested_before: Vec::new(), suggestion: None })
    }

    /// `suggestions` are those for `prop`.
    pub fn among(prop: &Prop, suggestions: &[Suggestion], request: Request) -> Result<Self, String> {
        let Some(picked) = suggestions.get(request.pick) else {
            let too_few = format!("it has only {}", counted(suggestions.len(), "suggestion"));
            return Err(if suggestions.is_empty() { NO_ART.into() } else { too_few });
        };
        let all = suggestions.iter().flat_map(|it| it.anchors(Preset::Auto));
        let mut suggested_before: Vec<_> =
            all.filter(|it| prop.anchors.contains(it)).map(|it| it.id).collect();
        suggested_before.sort();
        suggested_before.dedup();
        let anchors = picked.anchors(request.preset);
        Ok(Self { preset: request.preset, anchors, suggested_before, suggestion: Some(picked.clone()) })
    }

    /// The prop that this is for, transformed and without its suggested anchors, which are then to be laid out anew.
    pub fn redrawn(
        &self,
        document: &Document,
        path: &Path,
        transform: &Transform,
    ) -> Result<Document, String> {
        let read = |document: &Document| document.read(prop::read).usable(path).map_err(|it| it.to_string());
        let mut document = document.clone();
        for id in &self.suggested_before {
            let removed = edit::change(&document, &read(&document)?.0.prop, &Change::Remove { id });
            document.apply(&removed.map_err(|refusal| refusal.to_string())?.patch);
        }
        let patch = prop::transform::patch(&document, &read(&document)?.0, transform);
        Ok(document.patched(&patch.map_err(|refusal| refusal.to_string())?))
    }

    pub fn change(&self, force: bool) -> Change<'_> {
        match self.preset {
            Preset::Auto => Change::Suggest { anchors: &self.anchors, stale: &self.suggested_before, force },
            _ => Change::Preset { anchors: &self.anchors, force },
        }
    }
}

/// The place among some suggestions of the one that a grip is about at.
pub(crate) fn matching(prop: &Prop, grip: &Anchor, suggestions: &[Suggestion]) -> Option<usize> {
    let near = SAME_PLACE * prop.length();
    suggestions.iter().position(|Suggestion { grip: suggested, .. }| {
        suggested.position.distance(grip.position) <= near
            && wrap_degrees(suggested.rotation_deg - grip.rotation_deg).abs() <= SAME_DEGREES
    })
}

/// Whether a grip is still at a first suggestion that is unsure. Any other was placed by a person.
pub(crate) fn is_unsure(prop: &Prop, grip: &Anchor, names: &[Named<'_>]) -> bool {
    if grip.id != PRIMARY_GRIP {
        return false;
    }
    let suggestions = suggest(prop, names);
    matching(prop, grip, &suggestions) == Some(0) && suggestions[0].is_unsure()
}
