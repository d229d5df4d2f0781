//! What a skit starts from: a stock set, or another scene.

use std::ops::RangeInclusive;
use std::path::Path;

use serde_json::{Value, json};

use super::lints;
use super::read::Given;
use super::script::{Header, Role, SetChoice, StockSet};
use crate::base::kind::FileKind;
use crate::json::Finding;
use crate::model::builtin::Builtin;
use crate::model::scene::{Assets, ObjectRole, Scene, Template};
use crate::sources::Roots;

/// What a scene does, as against what it has. A skit leaves these behind.
const DIRECTION: [&str; 6] = ["$schema", "camera", "titles", "fades", "duration", "expect"];
/// Pixels from the top of a stock floor to its bottom. A tall picture shows that much of it.
const FLOOR_DEPTH: f64 = 1200.0;
/// Pixels across one piece of distant scenery.
const BACKDROP_WIDTH: f64 = 4400.0;

#[derive(Clone)]
pub(super) enum Set {
    Stock(StockSet),
    /// The JSON of a scene without its direction, with paths that start at the skit.
    Scene(Value),
}

impl Set {
    pub fn of(header: &Header, skit: &Path, roots: &Roots) -> Result<(Self, Given), Finding> {
        let stock = |set| Ok((Self::Stock(set), Given::Objects(Vec::new())));
        let Some(choice) = &header.set else { return stock(StockSet::default()) };
        let reference = match &choice.what {
            SetChoice::Stock(set) => return stock(*set),
            SetChoice::Scene(reference) => reference,
        };
        let unusable = |cause: String| {
            let remedy = "give the path of a .scene file that has terrain, or use field, room or night";
            lints::UNKNOWN_THING.at(choice.span.clone(), format!("this set can't be used: {cause}"), remedy)
        };
        let locator = roots.locator(skit);
        let path = locator.locate(reference);
        let open = || {
            let document = roots.sources.open(FileKind::Scene, &path)?;
            Scene::read(&document, Assets::beside(roots.locator(&path))).usable(&path)
        };
        let (scene, _) = open().map_err(|error| unusable(error.about(Path::new(reference)).to_string()))?;
        if scene.objects().iter().all(|object| object.role() != ObjectRole::Terrain) {
            return Err(unusable("it has no terrain to stand on".into()));
        }
        let role = |role| if role == ObjectRole::Stickman { Role::Figure } else { Role::Thing };
        let objects = scene.objects().iter().map(|object| (object.id.to_string(), role(object.role())));
        let json = scene.relocated(&scene.contents().document, &locator).to_value().unwrap_or_default();
        Ok((Self::Scene(without_direction(json)), Given::Objects(objects.collect())))
    }

    /// The scene so far. A stock set has nothing until it is known how large it must be.
    pub fn json(&self) -> Value {
        match self {
            Self::Stock(_) => json!({}),
            Self::Scene(json) => json.clone(),
        }
    }
}

fn without_direction(mut scene: Value) -> Value {
    fn remove(holder: &mut Value, key: &str) {
        holder.as_object_mut().and_then(|members| members.shift_remove(key));
    }
    for key in DIRECTION {
        remove(&mut scene, key);
    }
    scene.get_mut("sound").into_iter().for_each(|sound| remove(sound, "cues"));
    for object in scene.get_mut("objects").and_then(Value::as_array_mut).into_iter().flatten() {
        remove(object, "action_queue");
    }
    if let Some(rules) = scene.get_mut("rules").and_then(Value::as_array_mut) {
        rules.retain(|rule| rule["trigger"]["action_id"].is_null());
    }
    scene
}

/// Where the things and the cast are, and how far to each side of them the ground goes.
pub(super) struct Extent {
    pub used: RangeInclusive<f64>,
    pub margin: f64,
    /// What stands as high as a window, each from its left to its right.
    pub tall_things: Vec<[f64; 2]>,
}

impl StockSet {
    pub(super) fn floor(self, id: &str, extent: &Extent) -> Value {
        let size = Template::Ground.size();
        let width = extent.used.end() - extent.used.start() + 2.0 * extent.margin;
        let mut floor = json!({
            "id": id,
            "type": "terrain",
            "template": "ground",
            "position": {"x": extent.middle().round() as i64, "y": (FLOOR_DEPTH / 2.0) as i64},
            "scale": {"x": (width / size.x).ceil() as i64, "y": (FLOOR_DEPTH / size.y) as i64},
        });
        match self {
            Self::Room => floor["color"] = json!("#6B4A34"),
            Self::Field => floor["color"] = json!("#5C8A45"),
            Self::Night => {}
        }
        floor
    }

    /// The top-level keys that say how it looks.
    pub(super) fn look(self, extent: &Extent) -> Value {
        let middle = extent.middle();
        match self {
            Self::Room => json!({"wall": "#46606B", "scenery": extent.windows()}),
            Self::Field => {
                let far = [
                    extent.backdrop(Builtin::Clouds, -2000.0, 0.1),
                    extent.backdrop(Builtin::Meadow, -60.0, 0.4),
                ];
                let scenery = [far.concat(), extent.flanks(Builtin::Tree)].concat();
                json!({"sky": {"top": "#2F6FC0", "bottom": "#8FC1EA"}, "scenery": scenery})
            }
            Self::Night => {
                let moon = vec![piece(Builtin::Moon, middle + 5600.0, -3500.0, 0.05)];
                let far = [
                    extent.backdrop(Builtin::Mountains, 650.0, 0.2),
                    extent.backdrop(Builtin::Hills, 60.0, 0.45),
                ];
                let scenery = [moon, far.concat(), extent.flanks(Builtin::Pine)].concat();
                json!({"sky": {"top": "#141A3E", "bottom": "#5F68A8"}, "scenery": scenery})
            }
        }
    }
}

fn piece(art: Builtin, x: f64, y: f64, parallax: f64) -> Value {
    let mut piece = json!({"asset_id": art, "position": {"x": x.round() as i64, "y": y as i64}});
    if parallax != 1.0 {
        piece["parallax"] = json!(parallax);
    }
    piece
}

impl Extent {
    fn middle(&self) -> f64 {
        self.used.start().midpoint(*self.used.end())
    }

    /// Enough pieces side by side for wherever the camera can go.
    fn backdrop(&self, art: Builtin, y: f64, parallax: f64) -> Vec<Value> {
        let travel = self.used.end() - self.middle() + self.margin / 2.0;
        let to_each_side = (travel * parallax / BACKDROP_WIDTH + 0.25).floor() as i32;
        let at = |step| self.middle() + f64::from(step) * BACKDROP_WIDTH / parallax;
        (-to_each_side..=to_each_side).map(|step| piece(art, at(step), y, parallax)).collect()
    }

    /// Trees to both sides, which leave the middle clear.
    fn flanks(&self, art: Builtin) -> Vec<Value> {
        let left = [330.0, 900.0, 1750.0].map(|away| self.used.start() - away);
        let right = [380.0, 1150.0, 1600.0].map(|away| self.used.end() + away);
        left.into_iter().chain(right).map(|x| piece(art, x, 0.0, 1.0)).collect()
    }

    fn windows(&self) -> Vec<Value> {
        const APART: f64 = 760.0;
        const HALF_WIDTH: f64 = 150.0;
        let count = ((self.used.end() - self.used.start()) / APART).ceil() as i32 + 1;
        let places = (-1..=count).map(|step| self.used.start() + 160.0 + f64::from(step) * APART);
        let is_clear = |x: &f64| {
            self.tall_things.iter().all(|[left, right]| *x < left - HALF_WIDTH || *x > right + HALF_WIDTH)
        };
        places.filter(is_clear).map(|x| piece(Builtin::Window, x, -20.0, 1.0)).collect()
    }
}
