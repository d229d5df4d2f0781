//! Placing new objects, and painting terrain along a line.

use std::path::Path;

use serde_json::{Value, json};

use super::{Mode, StageEditor};
use crate::base::escape::shown;
use crate::base::geometry::{Rect, Vec2, overlap_depth, vec2};
use crate::base::words::Keyword;
use crate::editor::{Editor, Outcome, refuse};
use crate::json::Document;
use crate::model::builtin::Builtin;
use crate::model::prop::{NO_HULL, Prop};
use crate::model::rig::{Figure, Pose};
use crate::model::scene::{EntityId, Object, ObjectKind, ObjectRole, Scene, Template};

/// The most pieces that one stroke paints.
const MAX_STROKE: f64 = 200.0;
/// Scene pixels, of a new area. A figure fits inside.
const AREA_SIZE: Vec2 = vec2(120.0, 200.0);
/// Scene pixels. Pieces that overlap by less only touch, and pieces that are closer are in the same place.
const FIT_TOLERANCE: f64 = 0.5;

/// What a click on the stage adds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Stamp {
    Terrain(Template),
    /// By its `asset_id`, which is empty for the built-in figure.
    Prop(String),
    Stickman(String),
    Area,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fit {
    Free,
    /// The same piece is already there.
    Same,
    /// It would overlap other terrain or a prop.
    Blocked,
}

impl Stamp {
    /// What the IDs of its objects start with.
    fn id_stem(&self) -> &str {
        match self {
            Self::Terrain(template) => template.name(),
            Self::Prop(asset) => {
                Path::new(asset).file_stem().and_then(|stem| stem.to_str()).unwrap_or("prop")
            }
            Self::Area => "area",
            Self::Stickman(_) => "stickman",
        }
    }

    /// Its entry in a scene's objects, without an ID.
    fn entry(&self, at: Vec2) -> Value {
        let position = at.to_json();
        match self {
            Self::Terrain(template) => json!({"type": "terrain", "template": template, "position": position}),
            Self::Prop(asset) => json!({"type": "prop", "asset_id": asset, "position": position}),
            Self::Area => json!({"type": "area", "position": position, "size": AREA_SIZE.to_json()}),
            Self::Stickman(asset) => {
                let mut entry = json!({"type": "stickman", "position": position, "facing": "right"});
                if !asset.is_empty() {
                    entry["asset_id"] = json!(asset);
                }
                entry
            }
        }
    }
}

/// Refuses a prop that can't be placed in a scene.
pub(crate) fn load_prop(path: &Path) -> Outcome<Prop> {
    let (prop, _) = Prop::load(path)?;
    if prop.collider().is_none() { refuse(format!("{}: {NO_HULL}", shown(path))) } else { Ok(prop) }
}

/// The centres of the pieces on a line, each one stride of the piece's size from the last.
pub(crate) fn stroke(template: Template, from: Vec2, to: Vec2, lock_axis: bool) -> Vec<Vec2> {
    let stride = template.size();
    let reach = to - from;
    let mut cells = vec2(reach.x / stride.x, reach.y / stride.y).snapped(1.0);
    if lock_axis {
        cells = if reach.x.abs() >= reach.y.abs() { vec2(cells.x, 0.0) } else { vec2(0.0, cells.y) };
    }
    let steps = cells.x.abs().max(cells.y.abs());
    let cell = |step: u32| (cells * (f64::from(step) / steps.max(1.0))).snapped(1.0);
    (0..=steps.min(MAX_STROKE - 1.0) as u32)
        .map(cell)
        .map(|cell| (from + vec2(cell.x * stride.x, cell.y * stride.y)).tidy())
        .collect()
}

impl StageEditor {
    /// What a stamp would add at a point.
    fn ghost(&self, stamp: &Stamp, at: Vec2) -> Option<Object> {
        let mut entry = stamp.entry(at);
        entry["id"] = json!("ghost");
        let text = json!({"version": "1.0", "objects": [entry]}).to_string();
        let scene = Scene::read(&Document::new(text), self.scene.contents().assets.clone()).value?;
        scene.objects().iter().next().cloned()
    }

    /// The outline of what a stamp places, about the point that it is placed at.
    pub fn outline_of(&self, stamp: &Stamp) -> Vec<Vec2> {
        let outline = |object: Object| match &object.kind {
            ObjectKind::Stickman { figure, facing, .. } => {
                Pose::standing(figure, *facing).bounds(figure, |_| true).corners().into()
            }
            _ => object.silhouette(&object.transform()),
        };
        self.ghost(stamp, Vec2::ZERO).map(outline).unwrap_or_default()
    }

    /// Where a figure or a prop lands if it is let go at a point. Anything else stays there.
    pub fn landing(&self, stamp: &Stamp, at: Vec2) -> Vec2 {
        if matches!(stamp, Stamp::Terrain(_) | Stamp::Area) {
            return at;
        }
        self.ghost(stamp, at).and_then(|ghost| self.resting_place(&ghost, None)).unwrap_or(at)
    }

    /// Where the feet of the built-in figure land if it is let go at a point.
    pub fn footing(&self, at: Vec2) -> Vec2 {
        self.landing(&Stamp::Stickman(String::new()), at)
    }

    /// Refuses a prop or a figure whose file has gone or broken since it was chosen.
    fn check_asset(&self, stamp: &Stamp) -> Outcome {
        let path = |reference: &str| self.locator().locate(reference);
        match stamp {
            Stamp::Prop(asset) if Builtin::parse(asset).is_none() => load_prop(&path(asset)).map(drop),
            Stamp::Stickman(asset) if !asset.is_empty() => Ok(Figure::load(&path(asset)).map(drop)?),
            _ => Ok(()),
        }
    }

    /// Only terrain can fail to fit. Pieces that just touch don't overlap.
    pub fn fit(&self, stamp: &Stamp, at: Vec2) -> Fit {
        let Stamp::Terrain(template) = *stamp else { return Fit::Free };
        let outline: Vec<_> = template.outline().into_iter().map(|point| point + at).collect();
        let bounds = Rect::centered(at, template.size());
        let is_in_the_way = |(index, object): &(EntityId, &Object)| {
            matches!(object.role(), ObjectRole::Terrain | ObjectRole::Prop)
                && self.run().bounds(*index).overlaps(bounds)
                && overlap_depth(&outline, &object.placed(&object.transform())) > FIT_TOLERANCE
        };
        let Some((_, obstacle)) = self.scene.objects().with_ids().find(is_in_the_way) else {
            return Fit::Free;
        };
        let is_same_piece = matches!(obstacle.kind, ObjectKind::Terrain(other) if other == template);
        if is_same_piece && obstacle.position.distance(at) < FIT_TOLERANCE { Fit::Same } else { Fit::Blocked }
    }

    /// Adds one object at each place where it fits, as one step, and selects the last.
    pub fn place(&mut self, stamp: &Stamp, places: &[Vec2]) -> Outcome<usize> {
        if self.mode != Mode::Edit {
            return refuse("objects can only be placed in Edit");
        }
        self.check_asset(stamp)?;
        let entries: Vec<_> = places
            .iter()
            .filter(|at| self.fit(stamp, **at) == Fit::Free)
            .map(|at| stamp.entry(*at))
            .collect();
        if entries.is_empty() {
            return refuse("something is already there");
        }
        let (patch, ids) = self.scene.adding(stamp.id_stem(), entries);
        self.apply(&patch)?;
        self.selected = ids.last().and_then(|id| self.scene.find(id));
        Ok(ids.len())
    }
}
