//! The best candidates, and the anchors that they give.

use super::candidate::{Candidate, HandleKind};
use super::silhouette::Silhouette;
use super::{limbs, loops, whole};
use crate::base::geometry::{Vec2, snap, tidy, wrap_degrees};
use crate::model::prop::{Anchor, Preset, Prop, Role};

const PRIMARY_GRIP: &str = "primary_grip";
/// Why there is no suggestion.
pub(crate) const NO_ART: &str = "it draws nothing, so there is no handle to find";

const MAX_SUGGESTIONS: usize = 3;
/// Grips that are closer than this share of the art's length are the same one.
const SAME_PLACE: f64 = 0.12;
/// The score of "none of these", which keeps a lone, poor candidate from seeming sure.
const DOUBT: f64 = 0.45;
/// A candidate that scores less is not suggested.
const LEAST_SCORE: f64 = 0.05;
/// Pixels between two hands on one shaft, at most.
const HAND_SPACING: f64 = 48.0;
/// The share of the way from the first hand to the tip at which the second goes, if that is nearer.
const SECOND_HAND_SHARE: f64 = 0.4;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Suggestion {
    pub kind: HandleKind,
    /// From 0 to 1.
    pub confidence: f64,
    /// As `primary_grip`.
    pub grip: Anchor,
    /// The end that strikes or emits, if it has one.
    pub tip: Option<Vec2>,
    /// Whether the art must be mirrored before a figure in a scene can hold it the right way up.
    pub faces_left: bool,
}

fn rounded_degrees(degrees: f64) -> f64 {
    wrap_degrees(tidy(snap(degrees, 1.0)))
}

/// Up to three, the best first. There are none only if the prop draws nothing.
pub(crate) fn suggest(prop: &Prop) -> Vec<Suggestion> {
    let Some(art) = Silhouette::of(prop) else { return Vec::new() };
    let mut found = limbs::find(&art);
    found.extend(loops::find(&art));
    found.extend(whole::pistol(&art));
    found.push(whole::body(&art));
    found.retain(|candidate| candidate.score >= LEAST_SCORE);
    found.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut best: Vec<Candidate> = Vec::new();
    for candidate in found {
        let is_new = best.iter().all(|better| better.grip.distance(candidate.grip) > SAME_PLACE * art.length);
        if is_new && best.len() < MAX_SUGGESTIONS {
            best.push(candidate);
        }
    }
    // Cubing makes a small lead in score a clear lead in confidence.
    let weight = |score: f64| score * score * score;
    let total = best.iter().map(|candidate| weight(candidate.score)).sum::<f64>() + weight(DOUBT);
    // Decimals beyond the raster's precision would only be noise.
    let grid = [0.1, 0.01].into_iter().find(|grid| *grid < art.to_prop.zoom()).unwrap_or(1e-6);
    let place = |cell: Vec2| art.to_prop.apply(cell).snapped(grid);
    let suggestion = |candidate: Candidate| Suggestion {
        kind: candidate.kind,
        confidence: tidy(snap(weight(candidate.score) / total, 0.01)),
        grip: Anchor {
            role: Role::Grip,
            position: place(candidate.grip),
            rotation_deg: rounded_degrees(candidate.forearm_deg),
            ..Anchor::new(PRIMARY_GRIP)
        },
        tip: candidate.tip.map(place),
        faces_left: candidate.faces_left,
    };
    best.into_iter().map(suggestion).collect()
}

impl Suggestion {
    /// The anchors of a preset, on this handle and its tip.
    pub fn anchors(&self, preset: Preset, prop: &Prop) -> Vec<Anchor> {
        let hand = self.grip.position;
        let forearm = Vec2::from_degrees(self.grip.rotation_deg);
        let farthest = |direction: Vec2| {
            let hull = prop.hull().unwrap_or_default().into_iter();
            hull.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).unwrap_or(hand)
        };
        let tip = self.tip.unwrap_or_else(|| farthest(forearm));
        let onward = (tip - hand).direction().unwrap_or(forearm);
        let at_tip = |id, role| {
            let direction = if self.kind == HandleKind::Pistol { forearm } else { onward };
            Anchor {
                role,
                position: tip,
                rotation_deg: rounded_degrees(direction.degrees()),
                ..Anchor::new(id)
            }
        };
        let second = match preset {
            Preset::Auto | Preset::OneHanded => None,
            Preset::TwoHanded => {
                let spacing = (hand.distance(tip) * SECOND_HAND_SHARE).min(HAND_SPACING);
                let position = (hand + onward * spacing).snapped(0.01);
                Some(Anchor { id: "secondary_grip".into(), position, ..self.grip.clone() })
            }
            Preset::Tool => Some(at_tip("emitter", Role::Emitter)),
            Preset::Melee => Some(at_tip("impact", Role::Impact)),
        };
        [self.grip.clone()].into_iter().chain(second).collect()
    }
}

/// A preset's anchors, with the suggestion that placed them if it is `auto` or is to `fit`. `None` if that
/// needs a suggestion and there is none.
pub(crate) fn layout(prop: &Prop, preset: Preset, fit: bool) -> Option<(Vec<Anchor>, Option<Suggestion>)> {
    if preset != Preset::Auto && !fit {
        return Some((preset.layout(prop.bounds().unwrap_or_default()), None));
    }
    let best = suggest(prop).into_iter().next()?;
    Some((best.anchors(preset, prop), Some(best)))
}
