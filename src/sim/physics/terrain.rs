//! Terrain as one solid, however many pieces it is made of.
//!
//! Pieces whose union is convex, such as a row of tiles, are merged into one slab. Where other pieces
//! meet, a contact with a side or a corner that lies inside the solid is told from a real one.

use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::parry::partitioning::{Bvh, BvhBuildStrategy};

use super::shape::vector;
use crate::base::geometry::{
    Rect, Vec2, convex_hull, distance_to_path, distance_to_polygon, edges, overlap_depth,
};
use crate::model::scene::{ByEntity, EntityId, Object, ObjectKind};

/// Pixels of gap or step between two pieces that a merge smooths over.
const MERGE_TOLERANCE: f64 = 0.05;
/// A slab with more corners would make each of its contacts slow.
const MAX_CORNERS: usize = 16;
/// Pixels of gap or step between two pieces that count as a closed seam.
const SEAM_TOLERANCE: f64 = 0.5;
/// Pixels to each side of a contact at which the neighbouring pieces are looked for.
const PROBE_DISTANCE: f64 = 2.0;
/// The most pixels of other slabs that a body is pushed out of a seam through.
const THICKEST_COVER: f64 = 60.0;
/// Radians within which a contact's normal is that of a side.
const PARALLEL: f64 = 0.001;

struct Piece {
    owner: EntityId,
    /// Clockwise.
    outline: Vec<Vec2>,
    slab: usize,
}

pub(super) struct Slab {
    /// Clockwise.
    pub outline: Vec<Vec2>,
    /// The objects that it is made of, in order.
    pub owners: Vec<EntityId>,
    /// Whether it touches another slab.
    pub has_seams: bool,
}

pub(super) struct Terrain {
    pieces: Vec<Piece>,
    index: Bvh,
    /// In the order of their first objects.
    pub slabs: Vec<Slab>,
}

fn aabb(points: &[Vec2], margin: f64) -> Aabb {
    let bounds = Rect::around(points.iter().copied()).unwrap_or_default().grown(margin);
    Aabb::new(vector(bounds.min), vector(bounds.max))
}

impl Terrain {
    pub fn new(objects: &ByEntity<Object>) -> Self {
        let terrain = objects.with_ids().filter(|(_, object)| matches!(object.kind, ObjectKind::Terrain(_)));
        let piece = |(owner, object): (EntityId, &Object)| {
            let corners = object.placed(&object.transform());
            Piece { owner, outline: convex_hull(corners.clone()).unwrap_or(corners), slab: 0 }
        };
        let pieces: Vec<_> = terrain.map(piece).collect();
        let bounds: Vec<_> = pieces.iter().map(|piece| aabb(&piece.outline, SEAM_TOLERANCE)).collect();
        let index = Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds);
        let mut terrain = Self { pieces, index, slabs: Vec::new() };
        terrain.merge();
        terrain
    }

    fn near(&self, points: &[Vec2], margin: f64) -> Vec<usize> {
        self.index.intersect_aabb(&aabb(points, margin)).map(|piece| piece as usize).collect()
    }

    /// The pairs of pieces that touch. Those side by side come first, so that floors become long slabs.
    fn seams(&self) -> Vec<(usize, usize)> {
        let outline = |piece: usize| &self.pieces[piece].outline;
        let mut seams = Vec::new();
        for piece in 0..self.pieces.len() {
            let touches = |other: &usize| {
                *other > piece && overlap_depth(outline(piece), outline(*other)) > -SEAM_TOLERANCE
            };
            seams.extend(
                self.near(outline(piece), 0.0).into_iter().filter(touches).map(|other| (piece, other)),
            );
        }
        let top = |piece: usize| outline(piece).iter().map(|corner| corner.y).fold(f64::MAX, f64::min);
        seams.sort_by_cached_key(|&(a, b)| ((top(a) - top(b)).abs() > MERGE_TOLERANCE, a, b));
        seams
    }

    fn merge(&mut self) {
        let seams = self.seams();
        // Each piece points to an earlier one of its slab, and the first of a slab has its outline.
        let mut earlier: Vec<usize> = (0..self.pieces.len()).collect();
        let mut outlines: Vec<_> = self.pieces.iter().map(|piece| piece.outline.clone()).collect();
        for &(a, b) in &seams {
            let [a, b] = [a, b].map(|piece| first_of_slab(&mut earlier, piece));
            if a != b
                && let Some(union) = convex_union(&outlines[a], &outlines[b])
            {
                earlier[a.max(b)] = a.min(b);
                outlines[a.min(b)] = union;
            }
        }
        for (piece, outline) in outlines.into_iter().enumerate() {
            let first = first_of_slab(&mut earlier, piece);
            if first == piece {
                self.pieces[piece].slab = self.slabs.len();
                self.slabs.push(Slab { outline, owners: Vec::new(), has_seams: false });
            }
            self.pieces[piece].slab = self.pieces[first].slab;
            self.slabs[self.pieces[piece].slab].owners.push(self.pieces[piece].owner);
        }
        for (a, b) in seams {
            let [a, b] = [a, b].map(|piece| self.pieces[piece].slab);
            if a != b {
                self.slabs[a].has_seams = true;
                self.slabs[b].has_seams = true;
            }
        }
    }

    /// The object of a slab that a point of its surface belongs to.
    pub fn owner_at(&self, slab: usize, point: Vec2) -> EntityId {
        let owners = &self.slabs[slab].owners;
        if owners.len() == 1 {
            return owners[0];
        }
        let near = self.near(&[point], PROBE_DISTANCE).into_iter().map(|piece| &self.pieces[piece]);
        let distances = near
            .filter(|piece| piece.slab == slab)
            .map(|piece| (distance_to_polygon(point, &piece.outline), piece.owner));
        distances.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map_or(owners[0], |(_, owner)| owner)
    }

    /// Tells whether a probe near a point of a slab is inside another slab.
    fn cover(&self, slab: usize, point: Vec2) -> impl Fn(Vec2) -> bool {
        let mut others = self.near(&[point], PROBE_DISTANCE);
        others.retain(|piece| self.pieces[*piece].slab != slab);
        move |probe| {
            others.iter().any(|piece| distance_to_polygon(probe, &self.pieces[*piece].outline) == 0.0)
        }
    }

    fn sides(&self, slab: usize) -> impl Iterator<Item = Side> {
        edges(&self.slabs[slab].outline).filter_map(|(from, to)| {
            Some(Side { from, along: (to - from).direction()?, length: from.distance(to) })
        })
    }

    /// Whether a side is covered on both hands of a point. A wall that stands on a floor is not.
    fn is_covered(&self, slab: usize, side: &Side, point: Vec2) -> bool {
        let is_covered = self.cover(slab, side.nearest(point, 0.0));
        let probe =
            |aside| side.nearest(point + side.along * aside, SEAM_TOLERANCE) + side.normal() * SEAM_TOLERANCE;
        is_covered(probe(-PROBE_DISTANCE)) && is_covered(probe(PROBE_DISTANCE))
    }

    /// Whether a contact at a point of a slab, with this outward normal, is with the inside of a seam.
    pub fn is_inner(&self, slab: usize, point: Vec2, normal: Vec2) -> bool {
        let Some(side) = self.sides(slab).find(|side| side.normal().distance(normal) < PARALLEL) else {
            // A corner is inner if the solid goes on past the line that the contact would hold things behind.
            let is_covered = self.cover(slab, point);
            let probe = |aside| point + normal.perpendicular() * aside + normal * PARALLEL;
            return is_covered(probe(-PROBE_DISTANCE)) || is_covered(probe(PROBE_DISTANCE));
        };
        // A floor still bears what has been wedged under the thin end of a ramp.
        let is_floor =
            normal.y < -0.7 && side.nearest(point, 2.0 * PROBE_DISTANCE).distance(point) < SEAM_TOLERANCE;
        !is_floor && self.is_covered(slab, &side, point)
    }

    /// The side of a slab through which the air is nearest, which is the way out of a seam. That may lead through
    /// another slab, such as the thin end of a ramp.
    pub fn way_out(&self, slab: usize, point: Vec2) -> Option<Side> {
        let ways = self.sides(slab).filter_map(|side| {
            let to_air = side.nearest(point, 0.0).distance(point) + self.cover_depth(slab, &side, point)?;
            Some((to_air, side))
        });
        ways.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, side)| side)
    }

    /// Pixels of other slabs between a side and the air, near a point. `None` if they are too thick to leave through.
    fn cover_depth(&self, slab: usize, side: &Side, point: Vec2) -> Option<f64> {
        if !self.is_covered(slab, side, point) {
            return Some(0.0);
        }
        let from = side.nearest(point, SEAM_TOLERANCE) + side.normal() * SEAM_TOLERANCE;
        let to = from + side.normal() * THICKEST_COVER;
        let pieces = self.near(&[from, to], 0.0).into_iter().map(|piece| &self.pieces[piece]);
        let share = covered_share((from, to), pieces.map(|piece| piece.outline.as_slice()));
        (share < 1.0).then_some(SEAM_TOLERANCE + share * THICKEST_COVER)
    }
}

pub(super) struct Side {
    from: Vec2,
    along: Vec2,
    length: f64,
}

impl Side {
    /// Outward.
    pub fn normal(&self) -> Vec2 {
        -self.along.perpendicular()
    }

    /// How far outside its line a point is.
    pub fn height_of(&self, point: Vec2) -> f64 {
        (point - self.from).dot(self.normal())
    }

    /// Its nearest point that is at least `inset` from its ends.
    fn nearest(&self, point: Vec2, inset: f64) -> Vec2 {
        let inset = inset.min(self.length / 2.0);
        self.from + self.along * (point - self.from).dot(self.along).clamp(inset, self.length - inset)
    }
}

fn first_of_slab(earlier: &mut [usize], mut piece: usize) -> usize {
    while earlier[piece] != piece {
        earlier[piece] = earlier[earlier[piece]];
        piece = earlier[piece];
    }
    piece
}

/// The union of two convex outlines, if that is convex too.
fn convex_union(a: &[Vec2], b: &[Vec2]) -> Option<Vec<Vec2>> {
    let mut hull = convex_hull([a, b].concat())?;
    if edges(&hull).any(|edge| covered_share(edge, [a, b]) < 1.0) {
        return None;
    }
    // Rounding leaves a corner where a turned side runs on straight.
    let is_straight = |hull: &[Vec2], at: usize| {
        let neighbours = [hull[(at + hull.len() - 1) % hull.len()], hull[(at + 1) % hull.len()]];
        distance_to_path(hull[at], &neighbours) < MERGE_TOLERANCE / 10.0
    };
    while let Some(straight) = (0..hull.len()).find(|at| hull.len() > 3 && is_straight(&hull, *at)) {
        hull.remove(straight);
    }
    (hull.len() <= MAX_CORNERS).then_some(hull)
}

/// How far along a segment, from 0 to 1, some convex outlines cover it without a gap.
fn covered_share<'a>(segment: (Vec2, Vec2), outlines: impl IntoIterator<Item = &'a [Vec2]>) -> f64 {
    let mut parts: Vec<_> =
        outlines.into_iter().filter_map(|outline| part_inside(segment, outline)).collect();
    parts.sort_by(|a, b| a.start.total_cmp(&b.start));
    parts
        .iter()
        .fold(0.0, |reached, part| if part.start <= reached { part.end.max(reached) } else { reached })
}

/// The stretch of a segment, from 0 to 1, that is within the merge tolerance of a convex outline.
fn part_inside((from, to): (Vec2, Vec2), outline: &[Vec2]) -> Option<std::ops::Range<f64>> {
    let mut part = 0.0..1.0_f64;
    for (corner, next) in edges(outline) {
        let inward = (next - corner).perpendicular().direction()?;
        let [start, end] = [from, to].map(|point| (point - corner).dot(inward) + MERGE_TOLERANCE);
        match (start < 0.0, end < 0.0) {
            (true, true) => return None,
            (true, false) => part.start = (start / (start - end)).max(part.start),
            (false, true) => part.end = part.end.min(start / (start - end)),
            (false, false) => {}
        }
    }
    (part.start <= part.end).then_some(part)
}
