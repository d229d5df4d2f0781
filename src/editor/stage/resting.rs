//! Resting things on what is under them, and finding those that are buried.

use crate::base::geometry::{Rect, Vec2, centroid, vec2, vertical_overlap};
use crate::model::rig::{Bone, Pose};
use crate::model::scene::{EntityId, ObjectKind, ObjectRole};
use crate::sim::Run;

/// Pixels that two outlines may overlap or be apart, and still just touch.
const SLACK: f64 = 0.05;

/// How far down an outline goes to rest on terrain or a prop. It is negative for one that must come up out of
/// something, and `None` if there is nothing under it. It passes the objects that are its `own`.
pub(super) fn drop_distance(run: &Run, outline: &[Vec2], own: &[EntityId], is_figure: bool) -> Option<f64> {
    let span = Rect::around(outline.iter().copied())?;
    let mut overlaps = Vec::new();
    for (index, object) in run.entities().with_ids() {
        let is_solid =
            matches!(object.kind, ObjectKind::Terrain(_) | ObjectKind::Prop { .. }) && !run.is_carried(index);
        if !is_solid || (is_figure && run.is_behind_figures(index)) || own.contains(&index) {
            continue;
        }
        let bounds = run.bounds(index);
        if bounds.min.x + SLACK < span.max.x && bounds.max.x - SLACK > span.min.x {
            overlaps.extend(
                object
                    .placed_parts(&object.transform())
                    .iter()
                    .filter_map(|part| vertical_overlap(outline, part)),
            );
        }
    }
    // From the lowest solid upward, so that a stack is left by its top.
    overlaps.sort_by(|a, b| b.start.total_cmp(&a.start));
    let mut rest = overlaps.iter().rfind(|overlap| overlap.end > SLACK)?.start;
    for overlap in &overlaps {
        if overlap.start < rest && overlap.end > rest - SLACK {
            rest = overlap.start;
        }
    }
    Some(rest)
}

/// Points well inside an object. It is buried if one of them is in terrain.
fn probes(run: &Run, index: EntityId) -> Vec<Vec2> {
    let object = &run.entities()[index];
    if let ObjectKind::Stickman { figure, facing, .. } = &object.kind {
        let pose = Pose::standing(figure, *facing).moved(object.position);
        let ankle = object.position - vec2(0.0, figure.shin / 4.0);
        return vec![ankle, pose.hip, pose.end(figure, Bone::Head)];
    }
    if object.role() != ObjectRole::Prop || run.is_carried(index) {
        return Vec::new();
    }
    let mut probes = Vec::new();
    for part in &object.placed_parts(&object.transform()) {
        let middle = centroid(part);
        let lowest = part.iter().max_by(|a, b| a.y.total_cmp(&b.y));
        let near_bottom = lowest.map_or(middle, |lowest| middle.lerp(*lowest, 0.75));
        probes.extend([middle, near_bottom]);
    }
    probes
}

/// The figures and loose props that start well inside terrain.
pub(super) fn buried(run: &Run) -> Vec<EntityId> {
    let is_buried = |index: &EntityId| probes(run, *index).into_iter().any(|probe| run.is_terrain(probe));
    run.entities().ids().filter(is_buried).collect()
}
