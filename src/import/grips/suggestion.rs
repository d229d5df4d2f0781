//! The best choices, in the prop's own pixels.

use serde_json::{Value, json};

use super::candidates;
use super::carry::{Carry, Spot};
use super::measures::{Ruler, symmetry};
use super::picture::Picture;
use super::profile::Profile;
use super::ranking::{self, Choice, Scored, UNSURE};
use super::silhouette::Silhouette;
use super::weights::{Way, Weights};
use crate::base::geometry::{Vec2, snap, tidy, wrap_degrees};
use crate::base::words::keywords;
use crate::model::prop::{Anchor, PRIMARY_GRIP, Prop, Role};
use crate::project::things::{End, Hold, Named, Work};

/// With no name to go by, a thing gets a working anchor only if its way of holding has this chance.
const LIKELY: f64 = 0.5;
/// Pixels. The hand would hide most of a shorter prop, so that is drawn in front of it.
const HIDDEN_BY_HAND: f64 = 36.0;
/// A pan hangs below its handle. Art with more symmetry than this about its long axis is none.
const EVEN_SIDED: f64 = 0.93;
/// How many measures `--explain` names.
const REASONS: usize = 5;

keywords! {
    /// What the hand closes on.
    pub(crate) enum HandleKind {
        Shaft = "shaft",
        Loop = "loop",
        Pistol = "pistol",
        Body = "body",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Suggestion {
    pub hold: Hold,
    /// Of being right, from 0 to 1.
    pub chance: f64,
    /// The same, but below a half if it is worth a look.
    pub confidence: f64,
    /// The name that it was taken for.
    pub object: Option<String>,
    /// In life.
    pub length_cm: f64,
    /// As `primary_grip`.
    pub grip: Anchor,
    /// The far end, if it is a long thing.
    pub tip: Option<Vec2>,
    /// Whether the art must be mirrored before a figure can hold it the right way round.
    pub faces_left: bool,
    /// Where it would strike or emit, and whether it does.
    pub(super) working: Anchor,
    pub(super) work: Work,
    /// Where the other hand would go, and whether it does.
    pub(super) second_hand: Vec2,
    pub(super) takes_two_hands: bool,
}

impl Suggestion {
    pub fn kind(&self) -> HandleKind {
        match self.hold {
            Hold::Shaft | Hold::Pointer | Hold::Pan | Hold::Neck | Hold::Bow => HandleKind::Shaft,
            Hold::Side | Hold::Top => HandleKind::Loop,
            Hold::Pistol => HandleKind::Pistol,
            Hold::Body => HandleKind::Body,
        }
    }

    pub fn is_unsure(&self) -> bool {
        self.confidence < UNSURE
    }
}

/// A prop's art, with every candidate measured and scored.
pub(crate) struct Study {
    art: Silhouette,
    measure_names: Vec<&'static str>,
    scored: Vec<Scored>,
}

/// Up to three, the best first. There are none only if the prop draws nothing.
pub(crate) fn suggest(prop: &Prop, names: &[Named<'_>]) -> Vec<Suggestion> {
    Study::of(prop).map_or(Vec::new(), |study| study.suggestions(names))
}

/// What a thing does, going by its art alone.
fn likely_work(choice: &Choice<'_>) -> Work {
    match (choice.way.hold, choice.way.end) {
        _ if choice.chance_of_way < LIKELY => Work::None,
        (Hold::Pistol | Hold::Bow, _) => Work::Emitter,
        (_, Some(End::Face | End::Edge | End::Blade)) => Work::Impact,
        _ => Work::None,
    }
}

impl Study {
    /// `None` if the prop draws nothing.
    pub fn of(prop: &Prop) -> Option<Self> {
        let art = Silhouette::of(Picture::of(prop)?)?;
        let ruler = Ruler::new(&art);
        let is_even_sided = symmetry(&art, art.centroid, art.axis.perpendicular()) > EVEN_SIDED;
        let mut measure_names = Vec::new();
        let mut scored = Vec::new();
        for candidate in candidates::all(&art) {
            let profile = Profile::of(&art, candidate);
            let measures = ruler.measure(candidate, &profile);
            let mut verdict = Weights::fitted().verdict(&measures.values);
            if is_even_sided {
                verdict.rule_out(Hold::Pan);
            }
            measure_names = measures.names;
            scored.push(Scored {
                candidate,
                heavy_side: profile.heavy_side,
                measures: measures.values,
                verdict,
            });
        }
        Some(Self { art, measure_names, scored })
    }

    fn choices<'a>(&'a self, names: &[Named<'a>]) -> Vec<Choice<'a>> {
        ranking::choices(&self.scored, self.art.length, names)
    }

    pub fn suggestions(&self, names: &[Named<'_>]) -> Vec<Suggestion> {
        self.choices(names).iter().map(|choice| self.suggestion(choice)).collect()
    }

    fn suggestion(&self, choice: &Choice<'_>) -> Suggestion {
        let thing = choice.taken_for.map(|named| named.thing);
        let length_cm =
            thing.map_or(choice.scored.verdict.length_cm.round().clamp(8.0, 200.0), |it| it.length_cm);
        let carry = Carry::of(&self.art, choice, length_cm);
        let to_prop = &self.art.picture.to_prop;
        // Decimals beyond the raster's precision would only be noise.
        let grid = [0.1, 0.01].into_iter().find(|grid| *grid < to_prop.zoom()).unwrap_or(1e-6);
        let place = |cell: Vec2| to_prop.apply(cell).snapped(grid);
        let anchor = |id: &str, Spot { place: cell, heading }: Spot, turn_deg: f64| Anchor {
            position: place(cell),
            rotation_deg: wrap_degrees(tidy(snap(to_prop.turn(heading).degrees() + turn_deg, 1.0))),
            ..Anchor::new(id)
        };
        let hand = Spot { place: choice.scored.candidate.place, heading: carry.reference };
        let is_anticlockwise = |side: Vec2| to_prop.turn(carry.reference).cross(to_prop.turn(side)) < 0.0;
        let hold = choice.way.hold;
        // A guitar is played in front of the body.
        let is_in_front = hold == Hold::Neck || self.art.length * to_prop.zoom() < HIDDEN_BY_HAND;
        Suggestion {
            hold,
            chance: tidy(snap(choice.chance, 0.01)).min(0.99),
            confidence: tidy(snap(choice.confidence, 0.01)).min(0.99),
            object: choice.taken_for.map(|named| named.name.into()),
            length_cm,
            grip: Anchor {
                role: Role::Grip,
                z_index_offset: is_in_front.into(),
                ..anchor(PRIMARY_GRIP, hand, carry.turn_deg)
            },
            tip: carry.tip.map(place),
            faces_left: carry.clockwise.is_some_and(is_anticlockwise),
            working: anchor("", carry.working, 0.0),
            work: thing.map_or_else(|| likely_work(choice), |thing| thing.work),
            second_hand: place(carry.second_hand),
            takes_two_hands: thing
                .map_or(hold == Hold::Neck && choice.chance_of_way >= LIKELY, |it| it.takes_two_hands),
        }
    }

    /// For each suggestion, the measures that it gains most by, with the score that it would lose if each were usual.
    pub fn reasons(&self, names: &[Named<'_>]) -> Vec<Vec<(&'static str, f64)>> {
        let weights = Weights::fitted();
        let of_choice = |Choice { scored, way, .. }: &Choice<'_>| {
            let way = Way::all().iter().position(|it| it == way).unwrap_or_default();
            let gain = |(index, name): (usize, &&'static str)| {
                let mut usual = scored.measures.clone();
                usual[index] = weights.mean(index);
                (*name, tidy(snap(scored.verdict.scores[way] - weights.verdict(&usual).scores[way], 0.1)))
            };
            let mut gains: Vec<_> = self.measure_names.iter().enumerate().map(gain).collect();
            gains.sort_by(|a, b| b.1.total_cmp(&a.1));
            gains.truncate(REASONS);
            gains
        };
        self.choices(names).iter().map(of_choice).collect()
    }

    /// All that the weights are fitted to. A candidate is its place, its two directions, and then its measures.
    pub fn measurements(&self, names: &[Named<'_>]) -> Value {
        let to_prop = &self.art.picture.to_prop;
        let row = |Scored { candidate, heavy_side, measures, .. }: &Scored| {
            let turned = |direction| to_prop.turn(direction) * (1.0 / to_prop.zoom());
            let points = [to_prop.apply(candidate.place), turned(candidate.onward), turned(*heavy_side)];
            let numbers =
                points.into_iter().flat_map(|point| [point.x, point.y]).chain(measures.iter().copied());
            numbers.map(|number| (number * 1e4).round() / 1e4).collect::<Vec<_>>()
        };
        let ways = Way::all();
        let named = ways.iter().filter(|way| names.iter().any(|named| way.suits(named.thing)));
        json!({
            "length": self.art.length * to_prop.zoom(),
            "ways": ways.map(Way::name),
            "named_ways": named.map(|way| way.name()).collect::<Vec<_>>(),
            "measures": self.measure_names,
            "candidates": self.scored.iter().map(row).collect::<Vec<_>>(),
        })
    }
}
