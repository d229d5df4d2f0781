//! The part of a scene that the stage shows until the user steers it.

use crate::base::geometry::{Rect, Vec2, vec2};
use crate::editor::stage::{Mode, StageEditor};
use crate::film::waypoints;
use crate::model::scene::ObjectRole;

/// Scene pixels: beside the action, and over it for tags and speech.
const BESIDE: f64 = 70.0;
const HEADROOM: f64 = 65.0;
/// The least that is shown, which has room for a figure.
const SMALLEST: Vec2 = vec2(480.0, 370.0);
const EMPTY_STAGE: Rect = Rect { min: vec2(0.0, -55.0), max: vec2(1200.0, 365.0) };
/// Low and to the left, so that ground that is laid from there fills the picture and leaves room for a figure.
const FIRST_PIECE: Vec2 = vec2(240.0, 360.0);
/// Scene pixels. Ground that is farther below the action is not what it will land on.
const LONGEST_DROP: f64 = 1000.0;
/// Scene pixels that the bounds of something that stands on the ground may reach into it.
const SINKING: f64 = 20.0;

/// The bounds to frame: the figures, props and joints, and everywhere that the figures go.
/// Terrain only counts where there is nothing else.
pub(super) fn subject(editor: &StageEditor) -> Rect {
    let run = editor.run();
    let is_editing = editor.mode() == Mode::Edit;
    let floor_y = run.scene().lowest_y();
    let mut action = Vec::new();
    let mut terrain = Vec::new();
    for (index, object) in run.entities().with_ids() {
        let bounds = run.bounds(index);
        match object.role() {
            ObjectRole::Terrain => terrain.push(bounds),
            ObjectRole::Area if !is_editing => {}
            _ if !is_editing && !run.is_subject(index) => {}
            // It has fallen out of the scene.
            _ if run.tick() > 0 && bounds.center().y > floor_y => {}
            _ => action.push(bounds),
        }
    }
    action.extend(run.joints().flat_map(|(_, ends)| ends).filter(|end| end.y <= floor_y).map(Rect::at));
    let targets = run.actors().iter().flat_map(|actor| waypoints(run, actor));
    action.extend(targets.filter(|waypoint| waypoint.is_walk).map(|waypoint| Rect::at(waypoint.at)));
    if !is_editing {
        action.extend(editor.timeline.forecast.figures);
    }

    let all = |parts: &[Rect]| parts.iter().copied().reduce(Rect::union);
    // Bare terrain is shown whole, with room for a figure on it.
    let bare =
        all(&terrain).map(|bounds| bounds.union(Rect::at(bounds.min - vec2(0.0, SMALLEST.y - HEADROOM))));
    let Some(action) = all(&action).or(bare) else { return EMPTY_STAGE };
    let under = terrain.iter().filter(|ground| ground.min.x < action.max.x && ground.max.x > action.min.x);
    let tops = under.map(|ground| ground.min.y).filter(|top| *top < action.max.y + LONGEST_DROP);
    let ground_y = tops.reduce(f64::max).filter(|top| *top > action.max.y - SINKING);
    let bottom = ground_y.unwrap_or(action.max.y);
    let half_width = (action.size().x / 2.0 + BESIDE).max(SMALLEST.x / 2.0);
    Rect {
        min: vec2(action.center().x - half_width, (action.min.y - HEADROOM).min(bottom - SMALLEST.y)),
        max: vec2(action.center().x + half_width, bottom),
    }
}

/// Just above the ground, or where an empty stage is begun.
pub(super) fn first_cursor(subject: Rect) -> Vec2 {
    if subject == EMPTY_STAGE {
        FIRST_PIECE
    } else {
        vec2(subject.center().x, subject.max.y - 30.0).snapped(10.0)
    }
}
