//! The properties that change how a shape is drawn, and the values of each that usvg reads.

use svgtypes::{FuncIRI, Length, LengthListParser, Transform, TransformOrigin};

use super::colors;
use super::losses::Losses;

/// The value that stands for having none.
pub(super) const UNSET: &str = "unset";

/// What CSS may set on a rectangle, a circle or an ellipse.
const SHAPE_LENGTHS: [&str; 9] = ["x", "y", "width", "height", "cx", "cy", "r", "rx", "ry"];
/// What only an attribute can set.
const ATTRIBUTE_LENGTHS: [&str; 8] = ["x1", "y1", "x2", "y2", "fx", "fy", "fr", "offset"];

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Paint,
    Color,
    /// A number, a percentage or a length.
    Length,
    Dashes,
    /// To a definition in the same file.
    Link,
    Transform,
    TransformOrigin,
    /// usvg reads it only from a `style`.
    BlendMode,
    OneOf(&'static [&'static str]),
    Any,
}

/// `None` for a property that makes no difference to a prop.
pub(super) fn kind(name: &str) -> Option<Kind> {
    Some(match name {
        "fill" | "stroke" => Kind::Paint,
        "color" | "stop-color" | "background-color" => Kind::Color,
        "opacity" | "fill-opacity" | "stroke-opacity" | "stop-opacity" => Kind::Length,
        "stroke-width" | "stroke-dashoffset" | "stroke-miterlimit" => Kind::Length,
        _ if SHAPE_LENGTHS.contains(&name) || ATTRIBUTE_LENGTHS.contains(&name) => Kind::Length,
        "stroke-dasharray" => Kind::Dashes,
        "clip-path" | "mask" | "filter" => Kind::Link,
        "transform" => Kind::Transform,
        "transform-origin" => Kind::TransformOrigin,
        "mix-blend-mode" => Kind::BlendMode,
        "fill-rule" | "clip-rule" => Kind::OneOf(&["nonzero", "evenodd"]),
        "stroke-linecap" => Kind::OneOf(&["butt", "round", "square"]),
        "stroke-linejoin" => Kind::OneOf(&["miter", "miter-clip", "round", "bevel"]),
        "display" | "visibility" | "overflow" | "paint-order" | "mask-type" | "font-size" => Kind::Any,
        // usvg ignores these, so only their defaults are drawn rightly.
        "vector-effect" | "mask-image" | "rotate" | "scale" | "translate" => Kind::OneOf(&["none"]),
        "transform-box" => Kind::OneOf(&["view-box"]),
        _ => return None,
    })
}

/// Whether a style, and not only an attribute, can set a property of this kind of element.
pub(super) fn can_be_styled(name: &str, tag: &str) -> bool {
    if SHAPE_LENGTHS.contains(&name) {
        matches!(tag, "rect" | "circle" | "ellipse")
    } else {
        !ATTRIBUTE_LENGTHS.contains(&name)
    }
}

impl Kind {
    /// A value as usvg reads it, or `None` if it is not understood.
    pub fn read(self, value: &str, losses: &mut Losses) -> Option<String> {
        let word = value.to_ascii_lowercase();
        let kept_if = |is_understood: bool| is_understood.then(|| value.to_owned());
        match (self, word.as_str()) {
            (_, "inherit") | (Self::Link | Self::Dashes, "none") => Some(word),
            (_, "unset" | "revert") | (Self::Length, "auto") | (Self::Transform, "none") => {
                Some(UNSET.into())
            }
            (Self::Paint, _) => colors::paint(value, losses),
            (Self::Color, _) => colors::color(value, losses),
            (Self::Length, _) => kept_if(value.parse::<Length>().is_ok()),
            (Self::Dashes, _) => kept_if(LengthListParser::from(value).all(|length| length.is_ok())),
            (Self::Link, _) => kept_if(FuncIRI::from_str(value).is_ok()),
            (Self::Transform, _) => {
                let unitless = value.replace("px", "").replace("deg", "");
                unitless.parse::<Transform>().is_ok().then_some(unitless)
            }
            (Self::TransformOrigin, _) => kept_if(value.parse::<TransformOrigin>().is_ok()),
            (Self::OneOf(words), _) => words.contains(&word.as_str()).then_some(word),
            (Self::BlendMode | Self::Any, _) => Some(word),
        }
    }
}
