//! Placing new objects, and painting terrain along a line.

use std::path::Path;

use serde_json::{Value, json};

use super::{Mode, StageEditor};
use crate::document::Document;
use crate::document::words::Keyword;
use crate::editor::{Editor, Outcome, refuse};
use crate::geometry::{Rect, Vec2, overlap_depth, vec2};
use crate::rig::Pose;
use crate::scene::{Kind, Object, ObjectRole, Scene, Template};

/// The most pieces that one stroke paints.
const MAX_STROKE: f64 = 200.0;
const AREA_SIZE: Vec2 = vec2(120.0, 200.0);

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
    /// The stem of its ID, and its entry without one.
    pub fn entry(&self, at: Vec2) -> (&str, Value) {
        let position = at.to_json();
        match self {
            Self::Terrain(template) => {
                (template.name(), json!({"type": "terrain", "template": template, "position": position}))
            }
            Self::Prop(asset) => {
                let stem = Path::new(asset).file_stem().and_then(|stem| stem.to_str()).unwrap_or("prop");
                (stem, json!({"type": "prop", "asset_id": asset, "position": position}))
            }
            Self::Area => {
                ("area", json!({"type": "area", "position": position, "size": AREA_SIZE.to_json()}))
            }
            Self::Stickman(asset) => {
                let mut entry = json!({"type": "stickman", "position": position, "facing": "right"});
                if !asset.is_empty() {
                    entry["asset_id"] = json!(asset);
                }
                ("stickman", entry)
            }
        }
    }
}

/// The centres of the pieces on a line, each one stride of the piece's size from the last.
pub(crate) fn stroke(template: Template, from: Vec2, to: Vec2, lock_axis: bool) -> Vec<Vec2> {
    let (stride, reach) = (template.size(), to - from);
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
    /// The outline of what a stamp places, about the point that it is placed at.
    pub fn outline_of(&self, stamp: &Stamp) -> Vec<Vec2> {
        let mut entry = stamp.entry(Vec2::ZERO).1;
        entry["id"] = json!("ghost");
        let text = json!({"version": "1.0", "objects": [entry]}).to_string();
        let ghost = Scene::read(&Document::new(text), self.scene.contents().assets.clone()).value;
        let outline = |object: &Object| match &object.kind {
            Kind::Stickman { figure, facing, .. } => {
                Pose::standing(figure, *facing).bounds(figure, |_| true).corners().into()
            }
            _ => object.outline(),
        };
        ghost.and_then(|scene| scene.objects().first().map(outline)).unwrap_or_default()
    }

    /// Only terrain can fail to fit. Pieces that just touch don't overlap.
    pub fn fit(&self, stamp: &Stamp, at: Vec2) -> Fit {
        let Stamp::Terrain(template) = *stamp else { return Fit::Free };
        let (outline, bounds) = (
            template.outline().into_iter().map(|point| point + at).collect::<Vec<_>>(),
            Rect::centered(at, template.size()),
        );
        let solids = self
            .scene
            .objects()
            .iter()
            .enumerate()
            .filter(|(_, object)| matches!(object.role(), ObjectRole::Terrain | ObjectRole::Prop));
        let mut overlapping = solids.filter(|(index, object)| {
            self.run().bounds(*index).overlaps(bounds)
                && overlap_depth(&outline, &object.placed(&object.transform())) > 0.5
        });
        match overlapping.next() {
            None => Fit::Free,
            Some((_, object))
                if matches!(object.kind, Kind::Terrain(other) if other == template)
                    && object.position.distance(at) < 0.5 =>
            {
                Fit::Same
            }
            Some(_) => Fit::Blocked,
        }
    }

    /// Adds one object at each place where it fits, as one step, and selects the last.
    pub fn place(&mut self, stamp: &Stamp, places: &[Vec2]) -> Outcome<usize> {
        if self.mode != Mode::Edit {
            return refuse("objects can only be placed in Edit");
        }
        let entries: Vec<_> = places
            .iter()
            .filter(|at| self.fit(stamp, **at) == Fit::Free)
            .map(|at| stamp.entry(*at).1)
            .collect();
        if entries.is_empty() {
            return refuse("something is already there");
        }
        let (patch, ids) = self.scene.adding(stamp.entry(Vec2::ZERO).0, entries);
        self.apply(&patch)?;
        self.selected = ids.last().and_then(|id| self.scene.find(id));
        Ok(ids.len())
    }
}
