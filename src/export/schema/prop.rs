//! The schemas of props and figures.

use serde_json::{Value, json};

use super::costume;
use super::parts::{
    FIXED, HEX, PASSABLE, amounts, color_of, described, flag, list, number, object, or, point, switch, text,
    version, voice, with, words,
};
use super::text_kind::TextKind;
use crate::base::kind::FileKind;
use crate::base::words::Keyword;
use crate::json::limits;
use crate::model::builtin::Builtin;
use crate::model::prop::{
    AllowedHands, Anchor, Collision, EmitterKind, Field, Material, Quality, RADIANS, Role, Setting, ShapeKey,
    Z_RANGE,
};
use crate::model::rig::{Figure, MAX_LENGTH, Mood};

/// A shape's point may also be `[x, y]`, or the text that Godot makes of a vector.
fn shape_point(description: &str) -> Value {
    let other_forms = json!({
        "type": ["object", "array", "string"],
        "items": number("x, then y", [-limits::COORDINATE, limits::COORDINATE]),
        "minItems": 2,
        "maxItems": 2,
        "pattern": r"^\([-+.0-9eE]+, [-+.0-9eE]+\)$",
    });
    with(point(description), other_forms)
}

fn shape_color(description: &str) -> Value {
    let pattern = format!(r"^({HEX}|[A-Za-z][-A-Za-z_ ]+|\([.0-9]+(, [.0-9]+){{3}}\))$");
    let description = format!("{description}: 3, 4, 6 or 8 hex digits with alpha last, or a name");
    with(color_of("A colour"), json!({"description": description, "pattern": pattern}))
}

fn shape_value(key: ShapeKey) -> Value {
    let length = |description| number(description, [0.0, limits::COORDINATE]);
    match key {
        ShapeKey::Type => json!({"description": "Its geometry", "enum": ["polygon", "circle", "line"]}),
        ShapeKey::Points => {
            described(list(shape_point("A corner")), "Three or more for a polygon, two or more for a line")
        }
        ShapeKey::Center => shape_point("A circle's centre"),
        ShapeKey::Radius => length("A circle's radius"),
        ShapeKey::Fill => shape_color("Its inside"),
        ShapeKey::Outline => shape_color("Its outline"),
        ShapeKey::Width => length("How thick its outline is, in pixels"),
        ShapeKey::Solid => flag("With false it is drawn, and left out of the collider", true),
        ShapeKey::Reshaped => switch("Marks a circle that has been given points"),
        ShapeKey::Closed => switch("With false a polygon is a line, and with true a line is a polygon"),
        ShapeKey::Visible => flag("With false it is neither drawn nor solid", true),
        ShapeKey::Position => shape_point("Where its own (0, 0) is in the prop"),
        ShapeKey::Rotation => {
            json!({"description": "Degrees clockwise, about its position", "type": "number"})
        }
        ShapeKey::Scale => with(
            shape_point("A factor, or one for each axis"),
            json!({"type": ["number", "object", "array", "string"]}),
        ),
    }
}

fn shape() -> Value {
    let member = |(spelling, key): (&'static str, ShapeKey)| {
        let description = match spelling {
            RADIANS => "Radians clockwise, about its position".into(),
            _ if spelling == key.name() => return (spelling, shape_value(key)),
            _ => format!("Another spelling of `{}`", key.name()),
        };
        (spelling, with(shape_value(key), json!({"description": description})))
    };
    object(&[], ShapeKey::all_spellings().map(member).collect())
}

fn emitters() -> Value {
    let projectile =
        TextKind::File(FileKind::Prop).schema("What it fires: a built-in prop, or a path from this file");
    let properties = json!({
        "kind": or(words::<EmitterKind>("What comes out of it"), EmitterKind::default()),
        "asset_id": with(projectile, json!({"examples": Builtin::NAMES})),
        "color": shape_color("That of a beam, a light or a spray"),
    });
    let emitter = object(&[], with(properties, amounts(Setting::range)));
    json!({
        "description": "What `use` does with each emitter anchor, by its ID",
        "type": "object",
        "additionalProperties": described(emitter, "What comes out of that anchor"),
    })
}

pub(super) fn prop() -> Value {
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
        "fixed": flag(FIXED, false),
        "passable": flag(PASSABLE, false),
        "shapes": described(list(shape()), "The art, back to front"),
        "anchors": anchors,
        "emitters": emitters(),
        "metadata": {"description": "Your own data"},
    });
    object(&["version"], with(properties, amounts(Quality::range)))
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
        "mood": or(words::<Mood>("The one that it starts in"), Mood::Neutral),
        "voice": voice(),
        "line_width": line_width,
    });
    object(&["version"], with(properties, costume::keys()))
}
