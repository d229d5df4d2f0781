//! The keys of a costume, which a figure's file and a stickman in a scene both have.

use serde_json::{Value, json};

use super::parts::{color_of, described, flag, list, number, object, or, point, switch, with, words};
use super::text_kind::TextKind;
use crate::base::kind::FileKind;
use crate::base::words::Keyword;
use crate::json::limits;
use crate::model::builtin::Builtin;
use crate::model::rig::BoneName;
use crate::model::scene::WORN_SCALES;

/// The name of a prop, or an object with that, the keys that place it, and `more`.
fn art(description: &str, more: Value) -> Value {
    let wearable = Builtin::ALL.iter().filter(|builtin| builtin.seen_from_front().is_some());
    let path = TextKind::File(FileKind::Prop).schema("The path of a .prop file, or a kit:// name");
    let asset = with(path, json!({"examples": Vec::from_iter(wearable.map(|builtin| builtin.name()))}));
    let properties = json!({
        "asset_id": asset,
        "color": color_of("In place of the prop's main colour"),
        "offset": point("Pixels of the built-in figure that it is moved by"),
        "rotation_deg": or(json!({"description": "Degrees clockwise that it is turned by", "type": "number"}), 0),
        "scale": or(number("A factor on its size", WORN_SCALES), 1),
    });
    json!({"description": description, "anyOf": [asset, object(&["asset_id"], with(properties, more))]})
}

pub(super) fn keys() -> Value {
    let how_worn = json!({
        "on": words::<BoneName>("The bone. Left out, the one that a mount anchor of the prop is named after"),
        "behind": switch("Whether it is behind the whole figure"),
        "cloth": switch("Whether it trails as the figure moves"),
    });
    let wears = with(list(art("A prop on a bone", how_worn)), json!({"maxItems": limits::WORN_PROPS}));
    let skins =
        BoneName::NAMES.iter().map(|bone| (*bone, art("Art in place of this bone's stroke", json!({}))));
    json!({
        "wears": described(wears, "Props that are drawn on its bones, back to front"),
        "skin": described(object(&[], skins.collect()), "Art that is drawn in place of its strokes, by bone"),
        "face": flag("Whether a face is drawn. A skin for the head may have its own", true),
    })
}
