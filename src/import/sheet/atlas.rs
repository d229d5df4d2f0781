//! The sprites that an atlas describes: JSON from TexturePacker or Aseprite, or Starling's XML.

use std::collections::HashSet;
use std::path::Path;

use usvg::roxmltree;

use super::sprite::{Backdrop, MAX_SPRITES, Sprite, too_many};
use crate::base::escape::{excerpt, printable};
use crate::base::geometry::{Vec2, vec2};
use crate::json::{Document, Node, Object};
use crate::project::problem::Problem;
use crate::raster::Image;

/// The frames may cover a sheet this many times over, since several can share their pixels.
const MAX_COVERAGE: u64 = 16;

struct Frame {
    name: String,
    /// The corner in the sheet.
    place: [u32; 2],
    /// The sprite's own, before it was turned.
    size: [u32; 2],
    /// Whether it lies in the sheet a quarter turn clockwise.
    is_turned: bool,
    /// What was trimmed from its left and its top.
    trimmed: Vec2,
}

/// Empty frames are left out.
pub(crate) fn framed(sheet: &Image, atlas: &Path) -> Result<Vec<Sprite>, Problem> {
    let document = Document::open(atlas)?;
    let frames = if document.text().trim_start().starts_with('<') {
        xml_frames(document.text().trim_start())
    } else {
        document.read(|root, _| Ok(json_frames(root))).usable(atlas)?.0
    };
    let refused = |cause: String| Problem::refused(atlas, cause);
    let frames = frames.map_err(refused)?;
    let area = |[width, height]: [u32; 2]| u64::from(width) * u64::from(height);
    let covered = frames.iter().map(|frame| area(frame.size)).fold(0, u64::saturating_add);
    if frames.len() > MAX_SPRITES {
        return Err(Problem::refused(atlas, too_many()));
    }
    let mut names = HashSet::new();
    for frame in &frames {
        if !names.insert(&frame.name) {
            return Err(refused(format!("two frames are called \"{}\"", excerpt(&frame.name))));
        }
        frame.check_within(sheet).map_err(refused)?;
    }
    if covered > MAX_COVERAGE * area([sheet.width(), sheet.height()]).max(1 << 20) {
        return Err(refused("its frames cover the sheet more than the limit of 16 times".into()));
    }
    let backdrop = Backdrop::of(sheet);
    let is_empty = |sprite: &Sprite| backdrop.0[3] == 0 && backdrop.fills(&sprite.image);
    let with_pixels = frames.iter().filter(|frame| area(frame.size) > 0);
    let sprites: Vec<_> = with_pixels.map(|frame| frame.cut(sheet)).filter(|it| !is_empty(it)).collect();
    if sprites.is_empty() { Err(refused("it has no frame with anything in it".into())) } else { Ok(sprites) }
}

fn unreadable(name: &str) -> String {
    format!("the frame \"{}\" has no place and size in whole pixels", excerpt(name))
}

fn pixels(number: f64) -> Option<u32> {
    (number >= 0.0 && number.fract() == 0.0).then_some(number as u32)
}

/// `frames` is an object by name, or a list of objects with a `filename`.
fn json_frames(root: Node<'_>) -> Result<Vec<Frame>, String> {
    let root = root.as_object();
    let page = root.and_then(|root| root.children("textures").next()).or(root);
    let Some(frames) = page.and_then(|page| page.get("frames")) else {
        return Err("it has no \"frames\", so it is no atlas of TexturePacker's or Aseprite's".into());
    };
    let by_key = frames.as_object().into_iter().flat_map(Object::members).map(|it| (it.key, it.value));
    let listed = frames.as_array().into_iter().flatten();
    let by_field =
        listed.map(|node| (node.as_object().and_then(|it| it.text("filename")).unwrap_or(""), node));
    by_key
        .chain(by_field)
        .map(|(name, node)| json_frame(name, node).ok_or_else(|| unreadable(name)))
        .collect()
}

fn json_frame(name: &str, node: Node<'_>) -> Option<Frame> {
    let entry = node.as_object()?;
    let number = |object: &str, key: &str| entry.child(object)?.get(key)?.as_f64();
    let whole = |key| pixels(number("frame", key)?);
    let [left, top] = ["x", "y"].map(|key| number("spriteSourceSize", key).unwrap_or_default());
    Some(Frame {
        name: name.into(),
        place: [whole("x")?, whole("y")?],
        size: [whole("w")?, whole("h")?],
        is_turned: entry.get("rotated").and_then(Node::as_bool) == Some(true),
        trimmed: vec2(left, top),
    })
}

fn xml_frames(text: &str) -> Result<Vec<Frame>, String> {
    let xml = roxmltree::Document::parse(text)
        .map_err(|error| format!("this is not valid XML: {}", printable(&error.to_string())))?;
    let frame = |node: roxmltree::Node<'_, '_>| {
        let number = |key: &str| node.attribute(key)?.trim().parse::<f64>().ok().filter(|it| it.is_finite());
        let whole = |key| pixels(number(key)?);
        let is_turned = node.attribute("rotated") == Some("true");
        let [width, height] = [whole("width")?, whole("height")?];
        let [left, top] = ["frameX", "frameY"].map(|key| 0.0 - number(key).unwrap_or_default());
        Some(Frame {
            name: node.attribute("name")?.into(),
            place: [whole("x")?, whole("y")?],
            // Unlike the JSON, it gives the size that the sprite has in the sheet.
            size: if is_turned { [height, width] } else { [width, height] },
            is_turned,
            trimmed: vec2(left, top),
        })
    };
    let nodes = xml.descendants().filter(|node| node.has_tag_name("SubTexture"));
    nodes.map(|node| frame(node).ok_or_else(|| unreadable(node.attribute("name").unwrap_or("")))).collect()
}

impl Frame {
    fn check_within(&self, sheet: &Image) -> Result<(), String> {
        let [x, y] = self.place;
        let [width, height] = if self.is_turned { [self.size[1], self.size[0]] } else { self.size };
        if x.saturating_add(width) <= sheet.width() && y.saturating_add(height) <= sheet.height() {
            return Ok(());
        }
        let name = excerpt(&self.name);
        Err(format!(
            "the frame \"{name}\" is outside the sheet, which is {} × {} px",
            sheet.width(),
            sheet.height()
        ))
    }

    fn cut(&self, sheet: &Image) -> Sprite {
        let [left, top] = self.place;
        let [width, height] = self.size;
        let pixel = |x: u32, y: u32| {
            let [x, y] = if self.is_turned { [height - 1 - y, x] } else { [x, y] };
            sheet.pixel(left + x, top + y).unwrap_or_default()
        };
        Sprite { name: self.name.clone(), image: Image::from_fn(width, height, pixel), corner: self.trimmed }
    }
}
