//! What a figure looks at.

use super::context::ActionContext;
use crate::base::geometry::Vec2;
use crate::model::scene::{Action, EntityId, Part};

/// In its own heights: how far away a figure notices one who speaks.
const EARSHOT: f64 = 5.0;

/// The heads of the figures who speak in a tick, from left to right.
pub(in crate::sim) struct Speakers(Vec<Vec2>);

impl Speakers {
    pub fn new(heads: impl Iterator<Item = Vec2>) -> Self {
        let mut heads = Vec::from_iter(heads);
        heads.sort_by(|a, b| a.x.total_cmp(&b.x));
        Self(heads)
    }

    /// The nearer of those next to a place, on each side.
    fn nearest(&self, place: Vec2) -> Option<Vec2> {
        let (left, right) = self.0.split_at(self.0.partition_point(|head| head.x < place.x));
        let neighbours = left.last().into_iter().chain(right.first()).copied();
        neighbours.min_by(|a, b| a.distance(place).total_cmp(&b.distance(place)))
    }
}

/// What its action handles or goes for, or else the nearest of `speakers`. `None` is straight ahead.
pub(in crate::sim) fn focus(
    cx: &ActionContext<'_, '_>,
    doing: Option<&Action>,
    speakers: Option<&Speakers>,
) -> Option<Vec2> {
    let place_of = |object: EntityId| match cx.others.body(object) {
        Some(other) => other.place_of(Part::Head),
        None => cx.bounds_of(object).center(),
    };
    let in_hand = || cx.body.held().map(|held| place_of(held.prop));
    let handled = doing.and_then(|action| match action {
        Action::Throw(throw) => throw.target.or_else(|| action.object().map(place_of)),
        Action::Aim(aim) => aim.target.or_else(|| action.object().map(place_of)),
        Action::Put(_) | Action::Use(_) => in_hand(),
        Action::Equip(_)
        | Action::Catch(_)
        | Action::Give(_)
        | Action::Swing(_)
        | Action::Play(_)
        | Action::Block(_)
        | Action::Dodge(_) => action.object().map(place_of),
        _ => None,
    });
    let head = cx.body.place_of(Part::Head);
    let speaker =
        || speakers?.nearest(head).filter(|it| it.distance(head) < EARSHOT * cx.body.figure.height());
    handled.or_else(speaker)
}
