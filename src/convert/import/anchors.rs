//! The elements that mark anchors.

use std::collections::{HashMap, HashSet};

use usvg::tiny_skia_path::PathSegment;
use usvg::{Group, Node};

use super::flatten::{point, transform};
use super::placement::Placement;
use super::selection::{self, Selected};
use super::source::Source;
use super::unusable::Unusable;
use crate::convert::marker;
use crate::document::escape::excerpt;
use crate::geometry::{Rect, Transform, Vec2, snap, tidy, vec2, wrap_degrees};
use crate::prop::{Anchor, Role};

/// Degrees. An SVG's numbers are single precision, so further decimals would be noise.
const ANGLE_GRID: f64 = 0.001;

#[derive(Default)]
pub(super) struct Markers {
    /// In file order, and in the coordinates of the viewport.
    anchors: Vec<Anchor>,
    /// The IDs of their elements.
    elements: HashSet<String>,
}

impl Markers {
    /// They count whether they are hidden or not. Of those outside the selected element, none does.
    pub fn find(
        source: &Source<'_>,
        selected: Option<&Selected>,
        notes: &mut Vec<String>,
    ) -> Result<Self, Unusable> {
        let is_selected = |node: &usvg::roxmltree::Node<'_, '_>| {
            selected.is_some_and(|it| node.attribute("id") == Some(&it.id))
        };
        let scope = source.xml.descendants().find(is_selected).unwrap_or(source.xml.root());
        let named = scope.descendants().filter_map(|node| {
            Some((
                node.attribute("id")?,
                selection::names(node).find_map(|name| marker::parse(&name, notes))?,
            ))
        });
        let named: Vec<_> = named.collect();
        Unusable::unless_few_anchors(named.len())?;
        let mut markers =
            Self { elements: named.iter().map(|(id, _)| id.to_string()).collect(), anchors: Vec::new() };
        let mut poses = HashMap::new();
        if !named.is_empty() {
            markers.locate(source.revealed()?.root(), &Transform::IDENTITY, &mut poses);
        }
        for (id, anchor) in named {
            match poses.get_mut(id).filter(|copies| !copies.is_empty()).map(|copies| copies.remove(0)) {
                None => notes.push(format!(
                    "\"{}\" is left out, because it has no shape to take a place from",
                    excerpt(id)
                )),
                Some(_) if anchor.role == Role::Pivot && markers.origin().is_some() => {
                    notes.push(format!("\"{}\" is left out, because a prop has one pivot", excerpt(id)));
                }
                Some((position, along)) => {
                    markers.anchors.push(Anchor { position, rotation_deg: along.degrees(), ..anchor })
                }
            }
        }
        Ok(markers)
    }

    fn locate(&self, group: &Group, outer: &Transform, poses: &mut HashMap<String, Vec<(Vec2, Vec2)>>) {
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
fn pose(node: &Node, outer: &Transform) -> Option<(Vec2, Vec2)> {
    let mut paths = Vec::new();
    let mut pending = vec![(node, *outer)];
    while let Some((node, outer)) = pending.pop() {
        match node {
            Node::Group(group) => pending.extend(
                group
                    .children()
                    .iter()
                    .rev()
                    .map(|child| (child, outer.after(&transform(group.transform())))),
            ),
            Node::Path(path) => paths.push((path, outer)),
            _ => {}
        }
    }
    let line = |path: &usvg::Path| match path.data().segments().take(3).collect::<Vec<_>>()[..] {
        [PathSegment::MoveTo(from), PathSegment::LineTo(to)] => Some((point(from), point(to) - point(from))),
        _ => None,
    };
    let (first, placed) = paths.first()?;
    let bounds = first.data().compute_tight_bounds()?;
    let center = Rect {
        min: vec2(bounds.left().into(), bounds.top().into()),
        max: vec2(bounds.right().into(), bounds.bottom().into()),
    }
    .center();
    let along =
        paths.iter().find_map(|(path, placed)| Some(placed.turn(line(path)?.1))).unwrap_or(placed.x_axis);
    let position = placed.apply(line(first).map_or(center, |(from, _)| from));
    (position.is_finite() && along.is_finite()).then_some((position, along))
}
