//! Places, which only make sense whole, and only against the art that they were chosen on.

use std::collections::HashSet;

use super::contests::Contest;
use super::identity::{Identity, Items, Label};
use super::sides::{Side, Versions};
use crate::base::geometry::{Vec2, vec2};
use crate::json::{Findings, Node};
use crate::model::prop::{self, Geometry, ORIGIN, ShapeKey};

/// A point of the art, by its place in its shape. Numbers are kept as bits, so that it can be hashed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Landmark {
    /// Counted from the shape's start, and as a negative number from its end, so that one is kept if a point is added.
    index: isize,
    x: u64,
    y: u64,
    radius: u64,
}

impl Landmark {
    fn new(index: isize, at: Vec2, radius: f64) -> Self {
        // Adding zero turns -0 into 0.
        Self { index, x: (at.x + 0.0).to_bits(), y: (at.y + 0.0).to_bits(), radius: radius.to_bits() }
    }

    fn mirror_images(self) -> [Self; 2] {
        let [x, y, radius] = [self.x, self.y, self.radius].map(f64::from_bits);
        [vec2(-x, y), vec2(x, -y)].map(|at| Self::new(self.index, at, radius))
    }
}

fn landmarks(root: Node<'_>) -> HashSet<Landmark> {
    let shapes = prop::read(root, &mut Findings::default()).map(|file| file.prop.shapes).unwrap_or_default();
    let mut landmarks = HashSet::new();
    for shape in shapes {
        match shape.geometry {
            Geometry::Circle { center, radius } => _ = landmarks.insert(Landmark::new(0, center, radius)),
            Geometry::Polygon(points) | Geometry::Line(points) => {
                for (index, point) in (0..).zip(&points) {
                    landmarks.extend(
                        [index, index - points.len() as isize].map(|it| Landmark::new(it, *point, 0.0)),
                    );
                }
            }
        }
    }
    landmarks
}

/// The side that has moved, turned, mirrored, scaled or redrawn the whole prop, if just one has.
pub(super) fn mover(roots: Versions<Node<'_>>) -> Option<Side> {
    let base = landmarks(roots.base);
    let has_moved = |root| {
        let side = landmarks(root);
        // A mirror puts a point where its image was, so such a point doesn't show that the art has stayed.
        let has_stayed = |it: &Landmark| it.mirror_images().iter().all(|image| !base.contains(image));
        !base.is_subset(&side) && !side.is_subset(&base) && !base.intersection(&side).any(has_stayed)
    };
    match (has_moved(roots.ours), has_moved(roots.theirs)) {
        (true, false) => Some(Side::Ours),
        (false, true) => Some(Side::Theirs),
        _ => None,
    }
}

/// A number that is left out is zero, and one in quotes is read.
fn number(node: Node<'_>, key: &str) -> Option<f64> {
    let Some(value) = node.as_object()?.get(key) else { return Some(0.0) };
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}

fn is_in_same_place(old: Node<'_>, new: Node<'_>) -> bool {
    let fingerprint = |node: Node<'_>, key| Some(node.as_object()?.get(key)?.fingerprint());
    let mut shape_keys =
        ShapeKey::all_spellings().filter(|(name, key)| key.is_geometry() && *name != "rotation_deg");
    ["x", "y", "rotation_deg"].iter().all(|key| number(old, key) == number(new, key))
        && shape_keys.all(|(name, _)| fingerprint(old, name) == fingerprint(new, name))
}

/// The anchors or shapes that the side which didn't move the prop has added or placed anew.
pub(super) fn placed_on_old_art<'a>(items: &Versions<Items<'a>>, mover: Side) -> Vec<Contest<'a>> {
    let placer = mover.other();
    let contest = |identity: &Identity<'a>| {
        let node = items.of(placer).get(identity)?.node;
        let is_as_in =
            |version: &Items<'a>| version.get(identity).is_some_and(|it| is_in_same_place(it.node, node));
        if identity.label == Label::Name(ORIGIN) || is_as_in(&items.base) || is_as_in(items.of(mover)) {
            return None;
        }
        let verb = if items.base.has(identity) { "moves" } else { "adds" };
        Some(Contest {
            items: vec![*identity],
            message: format!("{placer} {verb} it, and {mover} moves the whole prop"),
        })
    };
    items.of(placer).order.iter().filter_map(contest).collect()
}

/// Whether a prop's table of anchors has one that depends on where the art is.
pub(super) fn has_placed_anchors(table: Node<'_>) -> bool {
    table.as_object().is_some_and(|table| table.members().any(|member| member.key != ORIGIN))
}

/// Where both sides put something, if taking `x` and `y` each by itself would give neither place.
pub(super) fn moved_apart(nodes: Versions<Node<'_>>) -> Option<[Vec2; 2]> {
    let point = |node| Some(vec2(number(node, "x")?, number(node, "y")?));
    let base = point(nodes.base)?;
    let ours = point(nodes.ours)?;
    let theirs = point(nodes.theirs)?;
    let has_own_change = |own: Vec2, other: Vec2| {
        (own.x != base.x && own.x != other.x) || (own.y != base.y && own.y != other.y)
    };
    (has_own_change(ours, theirs) && has_own_change(theirs, ours)).then_some([ours, theirs])
}
