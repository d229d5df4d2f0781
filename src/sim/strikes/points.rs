//! The places on a prop that strike.

use crate::base::geometry::Vec2;
use crate::model::prop::Role;
use crate::model::scene::Object;

/// Places on a shaft that are tested, from its head to its grip.
const SHAFT_POINTS: u8 = 10;
/// What an `impact` names as its anchor when a prop has none with that role.
const FAR_END: &str = "far_end";

/// A place on a prop that strikes.
#[derive(Clone, Copy)]
pub(in crate::sim) struct StrikingPoint<'a> {
    pub(super) name: &'a str,
    pub position: Vec2,
}

pub(super) fn impact_anchors(prop: &Object) -> Vec<StrikingPoint<'_>> {
    let anchors = prop.prop().into_iter().flat_map(|prop| &prop.anchors).filter(|it| it.role == Role::Impact);
    let mut points: Vec<_> =
        anchors.map(|it| StrikingPoint { name: &it.id, position: it.position }).collect();
    // Which of two strikes first must not depend on the order of the file's keys.
    points.sort_by_key(|point| point.name);
    points
}

/// What an aimed swing strikes with: the impact anchors, or else the end that is farthest from the grip.
pub(in crate::sim) fn striking_points(prop: &Object, grip: Vec2) -> Vec<StrikingPoint<'_>> {
    let mut points = impact_anchors(prop);
    if points.is_empty() {
        let far_end = prop.outline().into_iter().max_by(|a, b| a.distance(grip).total_cmp(&b.distance(grip)));
        points.push(StrikingPoint { name: FAR_END, position: far_end.unwrap_or(grip) });
    }
    points
}

/// Places between each striking point and the grip, under that point's name.
pub(super) fn along_shaft<'a>(points: &[StrikingPoint<'a>], grip: Vec2) -> Vec<StrikingPoint<'a>> {
    let shares = (1..=SHAFT_POINTS).map(|step| f64::from(step) / f64::from(SHAFT_POINTS));
    let at =
        |share| points.iter().map(move |it| StrikingPoint { position: it.position.lerp(grip, share), ..*it });
    shares.flat_map(at).collect()
}
