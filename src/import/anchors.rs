//! The elements that mark anchors.

use std::collections::{HashMap, HashSet, VecDeque};

use usvg::tiny_skia_path::PathSegment;
use usvg::{Group, Node};

use super::flatten::{center, point, transform};
use super::marker;
use super::placement::Placement;
use super::selection::{self, Selected};
use super::source::Source;
use super::unusable::Unusable;
use crate::base::escape::excerpt;
use crate::base::geometry::{Transform, Vec2, snap, tidy, wrap_degrees};
use crate::model::prop::{Anchor, Role};

/// Degrees. An SVG's numbers are single precision, so further decimals would be noise.
const ANGLE_GRID: f64 = 0.001;

#[derive(Default)]
pub(super) struct Markers {
    /// In file order, and in the coordinates of the viewport.
    anchors: Vec<Anchor>,
    /// The IDs of their elements.
    elements: HashSet<String>,
}

/// Where a marker is and which way it points, in the viewport.
struct Pose {
    position: Vec2,
    direction: Vec2,
}

impl Markers {
    /// Hidden markers count too. Those outside the selected element don't.
    pub fn find(
        source: &Source<'_>,
        selected: Option<&Selected>,
        notes: &mut Vec<String>,
    ) -> Result<Self, Unusable> {
        let is_selected = |node: &usvg::roxmltree::Node<'_, '_>| {
            selected.is_some_and(|it| node.attribute("id") == Some(&it.id))
        };
        let scope = source.xml.descendants().find(is_selected).unwrap_or(source.xml.root());
        let mut named = Vec::new();
        for node in scope.descendants() {
            if let Some(id) = node.attribute("id")
                && let Some(anchor) = selection::names(node).find_map(|name| marker::parse(&name, notes))
            {
                named.push((id, anchor));
            }
        }
        Unusable::check_anchor_count(named.len())?;
        let mut markers =
            Self { elements: named.iter().map(|(id, _)| id.to_string()).collect(), anchors: Vec::new() };
        let mut poses = HashMap::new();
        if !named.is_empty() {
            markers.locate(source.revealed()?.root(), &Transform::IDENTITY, &mut poses);
        }
        for (id, anchor) in named {
            let pose = poses.get_mut(id).and_then(VecDeque::pop_front);
            match pose {
                None => notes.push(format!(
                    "\"{}\" is left out, because it has no shape to take a place from",
                    excerpt(id)
                )),
                Some(_) if anchor.role == Role::Pivot && markers.origin().is_some() => {
                    notes.push(format!("\"{}\" is left out, because a prop has one pivot", excerpt(id)));
                }
                Some(Pose { position, direction }) => {
                    markers.anchors.push(Anchor { position, rotation_deg: direction.degrees(), ..anchor })
                }
            }
        }
        Ok(markers)
    }

    /// Adds the pose of each marker under its ID, which several may share.
    fn locate(&self, group: &Group, outer: &Transform, poses: &mut HashMap<String, VecDeque<Pose>>) {
        let placed = outer.after(&transform(group.transform()));
        for node in group.children() {
            match node {
                _ if self.is_marker(node.id()) => {
                    poses.entry(node.id().into()).or_default().extend(pose(node, &placed))
                }
                Node::Group(inner) => self.locate(inner, &placed, poses),
                _ => {}
            }
        }
    }

    pub fn is_marker(&self, id: &str) -> bool {
        self.elements.contains(id)
    }

    pub fn has_grip(&self) -> bool {
        self.anchors.iter().any(|anchor| anchor.role == Role::Grip)
    }

    pub fn origin(&self) -> Option<Vec2> {
        self.anchors.iter().find(|anchor| anchor.role == Role::Pivot).map(|pivot| pivot.position)
    }

    /// The anchors besides the origin, where the prop has them.
    pub fn placed(&self, placement: &Placement) -> Vec<Anchor> {
        let place = |anchor: &Anchor| {
            let degrees = anchor.heading(&placement.transform).degrees();
            let position = placement.transform.apply(anchor.position).snapped(placement.grid);
            Anchor { position, rotation_deg: wrap_degrees(tidy(snap(degrees, ANGLE_GRID))), ..anchor.clone() }
        };
        self.anchors.iter().filter(|anchor| anchor.role != Role::Pivot).map(place).collect()
    }
}

/// A straight line marks its start and points to its end. Any other shape marks its centre and points
/// along its own +X. A group goes by its first shape, or points along a line that follows it.
fn pose(node: &Node, outer: &Transform) -> Option<Pose> {
    let mut paths = Vec::new();
    let mut pending = vec![(node, *outer)];
    while let Some((node, outer)) = pending.pop() {
        match node {
            Node::Group(group) => {
                let placed = outer.after(&transform(group.transform()));
                pending.extend(group.children().iter().rev().map(|child| (child, placed)));
            }
            Node::Path(path) => paths.push((path, outer)),
            _ => {}
        }
    }
    let line = |path: &usvg::Path| match path.data().segments().take(3).collect::<Vec<_>>()[..] {
        [PathSegment::MoveTo(from), PathSegment::LineTo(to)] => {
            Some(Pose { position: point(from), direction: point(to) - point(from) })
        }
        _ => None,
    };
    let (first, placed) = paths.first()?;
    let center = center(first.data())?;
    let position = placed.apply(line(first).map_or(center, |line| line.position));
    let along_line = paths.iter().find_map(|(path, placed)| Some(placed.turn(line(path)?.direction)));
    let direction = along_line.unwrap_or(placed.x_axis);
    (position.is_finite() && direction.is_finite()).then_some(Pose { position, direction })
}
