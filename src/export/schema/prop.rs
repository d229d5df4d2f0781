//! The schemas of props and figures.

use serde_json::{Value, json};

use super::parts::{color_of, described, list, number, object, or, point, text, version, with, words};
use crate::base::words::Keyword;
use crate::json::limits;
use crate::model::prop::{AllowedHands, Anchor, Collision, Field, Material, Role, Z_RANGE};
use crate::model::rig::{Figure, MAX_LENGTH};

pub(super) fn prop() -> Value {
    let length = |description| number(description, [0.0, limits::COORDINATE]);
    let shape = json!({
        "shape_type": {"description": "Its geometry", "enum": ["polygon", "circle", "line"]},
        "points": described(list(point("A corner")), "Three or more for a polygon, two or more for a line"),
        "center": point("A circle's centre"),
        "radius": length("A circle's radius"),
        "fill_color": color_of("Its inside"),
        "outline_color": color_of("Its edge"),
        "outline_width": length("How thick its edge is, in pixels"),
        "solid": {"description": "With false it is drawn, and left out of the collider", "type": "boolean", "default": true},
    });
    let mut anchor = json!({
        "role": words::<Role>("What it is for. Only `origin` is a pivot"),
        "x": {"description": "Pixels right of the origin", "type": "number"},
        "y": {"description": "Pixels below the origin", "type": "number"},
        "rotation_deg": {"description": "The direction of its +X, clockwise", "type": "number", "minimum": -180, "exclusiveMaximum": 180},
        "z_index_offset": {"description": "Positive is in front of the figure", "type": "integer", "minimum": Z_RANGE.start(), "maximum": Z_RANGE.end()},
        "allowed_hands": words::<AllowedHands>("Which hands may use it"),
    });
    let blank = Anchor::new("");
    for field in Field::ALL {
        anchor[field.name()]["default"] = field.get(&blank);
    }
    let anchors = json!({
        "description": "Named points, by ID",
        "type": "object",
        "maxProperties": limits::PROP_ANCHORS,
        "propertyNames": {"pattern": "^[a-z][a-z0-9_]{0,31}$"},
        "additionalProperties": described(object(&[], anchor), "A named point of the prop"),
    });
    let properties = json!({
        "version": version(),
        "prop_name": text("The name that people see"),
        "material_preset": or(words::<Material>("Sets mass, friction and bounce"), Material::default()),
        "collision": or(words::<Collision>("Whether it collides as the hull of its shapes, or as their outline"), Collision::default()),
        "shapes": described(list(object(&[], shape)), "The art, back to front"),
        "anchors": anchors,
        "metadata": {"description": "Your own data"},
    });
    object(&["version"], properties)
}

pub(super) fn figure() -> Value {
    let length = |(key, default): (&'static str, &mut f64)| {
        let least = if key == "neck" { 0.0 } else { 1.0 };
        (key, with(number("Pixels", [least, MAX_LENGTH]), json!({"default": default})))
    };
    let mut proportions: Value = Figure::default().lengths().into_iter().map(length).collect();
    let line_width = proportions.as_object_mut().and_then(|lengths| lengths.shift_remove("line_width"));
    let properties = json!({
        "version": version(),
        "stickman_name": text("The name that people see"),
        "proportions": described(object(&[], proportions), "The sizes of its parts"),
        "color": color_of("Its lines, in place of the theme's colour"),
        "line_width": line_width,
    });
    object(&["version"], properties)
}
