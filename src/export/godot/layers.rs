//! Baked layers as nodes, with a track for each of their properties.

use super::animation::{Keys, Track};
use super::fingerprint::DRIVEN_PARENT;
use super::links::Links;
use super::tscn::{PROCESS_DISABLED, ROOT, Tscn, child_path, property};
use super::value::{self, Names, float, node_path, string};
use crate::base::geometry::{Color, Vec2, vec2};
use crate::drawing::Lettering;
use crate::export::bake::{Layer, Mark, Motion, Paint, Part, Skeleton, TEXT_SIZE};
use crate::model::prop::{Geometry, Hand};
use crate::model::rig::Bone;
use crate::model::scene::scenery::Sky;

/// Godot's numbers.
const TEXTURE_TILED: u8 = 1;
const TEXTURE_REPEATED: u8 = 2;
const CONSTANT_GRADIENT: u8 = 1;
const CENTERED: u8 = 1;
const GROW_BOTH_WAYS: u8 = 2;
const IGNORE_MOUSE: u8 = 2;
/// Pixels across the texture of a dashed line.
const DASH_TEXELS: f64 = 16.0;

fn side(hand: Hand) -> &'static str {
    if hand == Hand::Left { "Left" } else { "Right" }
}

/// Of its node, and of the marker at its end if it has one.
fn bone_names(bone: Bone) -> (String, Option<String>) {
    let sided = |hand, name: &str| format!("{}{name}", side(hand));
    match bone {
        Bone::Torso => ("Torso".into(), None),
        Bone::Head => ("Neck".into(), Some("Head".into())),
        Bone::UpperArm(hand) => (sided(hand, "UpperArm"), None),
        Bone::Forearm(hand) => (sided(hand, "Forearm"), Some(sided(hand, "Hand"))),
        Bone::Thigh(hand) => (sided(hand, "Thigh"), None),
        Bone::Shin(hand) => (sided(hand, "Shin"), Some(sided(hand, "Foot"))),
    }
}

/// From the figure.
fn bone_path(bone: Option<Bone>) -> String {
    bone.map_or("Hip".into(), |bone| format!("{}/{}", bone_path(bone.follows()), bone_names(bone).0))
}

/// From the figure.
pub(super) fn hand_path(hand: Hand) -> String {
    format!("{}/{}Hand", bone_path(Some(Bone::Forearm(hand))), side(hand))
}

pub(super) struct LayerWriter<'a, 'b> {
    pub scene: &'a mut Tscn,
    /// `None` where there can be no prop and no text.
    pub links: Option<&'a mut Links<'b>>,
    /// Those that never change too.
    pub tracks: Vec<Track>,
}

impl LayerWriter<'_, '_> {
    /// For the node that was begun last. `default` is the value that needn't be written.
    pub fn animate(&mut self, node: &str, key: &str, keys: Keys, default: &str) {
        let Some(first) = keys.first() else { return };
        if first != default {
            self.scene.set(key, first);
        }
        self.tracks.push(Track { path: format!("{node}:{key}"), keys });
    }

    pub fn set_motion(&mut self, node: &str, motion: &Motion) {
        self.animate(node, "position", Keys::vectors(&motion.position), "Vector2(0, 0)");
        self.animate(node, "rotation", Keys::radians(&motion.rotation), "0.0");
        self.animate(node, "scale", Keys::vectors(&motion.scale), "Vector2(1, 1)");
        self.animate(node, "skew", Keys::radians(&motion.skew), "0.0");
    }

    /// Begins the node for a layer, which is its prop if it has nothing else. [`Self::add_content`] follows.
    pub fn begin(&mut self, name: &str, layer: &Layer) -> String {
        self.begin_in(ROOT, name, layer)
    }

    pub fn begin_in(&mut self, parent: &str, name: &str, layer: &Layer) -> String {
        let (node, motion) = match (&layer.parts()[..], &layer.object_id) {
            ([part @ Part { mark: Mark::Prop(_), .. }], Some(_)) => {
                (self.begin_part(parent, name, part), &layer.motion)
            }
            ([part @ Part { mark: Mark::Prop(_), .. }], None) => {
                (self.begin_part(parent, name, part), &part.motion)
            }
            _ => (self.scene.node(parent, name, "Node2D"), &layer.motion),
        };
        self.set_motion(&node, motion);
        node
    }

    pub fn add_content(&mut self, node: &str, layer: &Layer) {
        match (&layer.parts()[..], &layer.skeleton) {
            ([Part { mark: Mark::Prop(_), shown, .. }], _) => {
                self.animate(node, "visible", Keys::steps(shown), "true")
            }
            (parts, Some(skeleton)) => self.add_figure(node, skeleton, parts),
            (parts, None) => self.add_parts(node, parts),
        }
    }

    /// The markers of a figure that is the root have unique names.
    fn add_figure(&mut self, figure: &str, skeleton: &Skeleton, parts: &[&Part]) {
        let hip = self.scene.node(figure, &bone_path(None), "Node2D");
        self.animate(&hip, "position", Keys::vectors(&skeleton.hip), "Vector2(0, 0)");
        let end_of = |bone| value::vector(vec2(skeleton.figure.length(bone), 0.0));
        for bone in Bone::ALL {
            let (name, marker) = bone_names(bone);
            let node = self.scene.node(&child_path(figure, &bone_path(bone.follows())), &name, "Node2D");
            if let Some(parent) = bone.follows() {
                self.scene.set("position", end_of(parent));
            }
            self.animate(&node, "rotation", Keys::radians(&skeleton.angles[bone.index()]), "0.0");
            let Some(marker) = marker else { continue };
            self.scene.node(&node, &marker, "Marker2D");
            if figure == ROOT {
                self.scene.set("unique_name_in_owner", true);
            }
            self.scene.set("position", end_of(bone));
        }
        self.add_art_on_bones(figure, parts);
    }

    /// The art isn't painted in the order of the bones, so it has a branch of its own, which they move.
    fn add_art_on_bones(&mut self, figure: &str, parts: &[&Part]) {
        let art = self.scene.node(figure, DRIVEN_PARENT, "Node2D");
        let mut names = Names::default();
        for parts in parts.chunk_by(|a, b| a.bone == b.bone) {
            let bone = bone_path(parts[0].bone);
            let name = names.take(bone.rsplit('/').next().unwrap_or_default());
            self.scene.node(&child_path(figure, &bone), &format!("Moves{name}"), "RemoteTransform2D");
            let up = "../".repeat(bone.split('/').count() + 1);
            self.scene.set("remote_path", node_path(&format!("{up}{DRIVEN_PARENT}/{name}")));
            let holder = self.scene.node(&art, &name, "Node2D");
            self.add_parts(&holder, parts);
        }
    }

    pub fn add_parts(&mut self, parent: &str, parts: &[&Part]) {
        let mut names = Names::default();
        for part in parts {
            let name = names.take(match part.mark {
                Mark::Prop(_) => "Prop",
                Mark::Text(_) => "Text",
                Mark::Path { paint: Paint::Stroke { .. }, .. } => "Line",
                Mark::Path { .. } | Mark::Disc { .. } => "Fill",
            });
            let node = self.begin_part(parent, &name, part);
            self.set_motion(&node, &part.motion);
            self.animate(&node, "visible", Keys::steps(&part.shown), "true");
            if let Mark::Text(lettering) = &part.mark {
                self.add_label(&node, lettering);
            }
        }
    }

    fn begin_part(&mut self, parent: &str, name: &str, part: &Part) -> String {
        let colors = Keys::of(&part.color, |channels, _| value::channels(channels));
        let points =
            Keys::of(&part.points, |values, decimals| value::call("PackedVector2Array", values, decimals));
        let (node, color_key) = match part.mark {
            Mark::Prop(ref prop) => {
                let path = self.links.as_mut().map(|links| links.prop(prop)).unwrap_or_default();
                let node = self.scene.instance(parent, name, path);
                self.scene.set("process_mode", PROCESS_DISABLED);
                return node;
            }
            Mark::Text(_) => (self.scene.node(parent, name, "Node2D"), "modulate"),
            Mark::Disc { radius } => {
                let node = self.scene.node(parent, name, "Polygon2D");
                let circle = Geometry::Circle { center: Vec2::ZERO, radius };
                self.scene.set_points(
                    "polygon",
                    &Vec::from_iter(circle.points().iter().map(|point| point.snapped(0.01).tidy())),
                );
                (node, "color")
            }
            Mark::Path { paint: Paint::Stroke { width, dash }, is_closed } => {
                let node = self.scene.node(parent, name, "Line2D");
                self.animate(&node, "points", points, "");
                self.scene.set_stroke((width * 1000.0).round() / 1000.0, is_closed);
                if let Some(dash) = dash {
                    self.set_dashes(dash);
                }
                (node, "default_color")
            }
            Mark::Path { .. } => {
                let node = self.scene.node(parent, name, "Polygon2D");
                if let [only] = part.points.keys() {
                    let pairs = only.values.as_chunks().0.iter();
                    self.scene
                        .set_filled(&Vec::from_iter(pairs.map(|&[x, y]| vec2(x, y).snapped(0.01).tidy())));
                } else {
                    self.animate(&node, "polygon", points, "");
                }
                (node, "color")
            }
        };
        self.animate(&node, color_key, colors, &value::color(Color::WHITE));
        node
    }

    /// A `Line2D` has no dashes, so it repeats a texture that is partly clear.
    fn set_dashes(&mut self, [dash, gap]: [f64; 2]) {
        let gradient = [
            property("interpolation_mode", CONSTANT_GRADIENT),
            property("offsets", value::call("PackedFloat32Array", &[0.0, dash / (dash + gap)], 3)),
            property("colors", "PackedColorArray(1, 1, 1, 1, 1, 1, 1, 0)"),
        ];
        let texture = [
            property("gradient", self.scene.resource("Gradient", &gradient)),
            property("width", ((dash + gap) * DASH_TEXELS).round().clamp(2.0, 2048.0)),
            property("height", DASH_TEXELS),
        ];
        let texture = self.scene.resource("GradientTexture2D", &texture);
        self.scene.set("texture_repeat", TEXTURE_REPEATED);
        self.scene.set("texture", texture);
        self.scene.set("texture_mode", TEXTURE_TILED);
    }

    fn add_label(&mut self, parent: &str, lettering: &Lettering) {
        let Some(links) = &mut self.links else { return };
        let fonts: Vec<_> =
            lettering.fonts.iter().map(|font| self.scene.external("FontFile", links.font(font))).collect();
        let font = match &fonts[..] {
            [] => return,
            [only] => only.clone(),
            [base, fallbacks @ ..] => {
                let fallbacks = format!("[{}]", fallbacks.join(", "));
                self.scene.resource(
                    "FontVariation",
                    &[property("fallbacks", fallbacks), property("base_font", base)],
                )
            }
        };
        self.scene.node(parent, "Label", "Label");
        let half = vec2(lettering.width / 2.0 + TEXT_SIZE, 2.0 * TEXT_SIZE);
        for (edge, offset) in [
            ("left", -half.x),
            ("top", lettering.middle - half.y),
            ("right", half.x),
            ("bottom", lettering.middle + half.y),
        ] {
            self.scene.set(&format!("offset_{edge}"), float(offset, 1));
        }
        self.scene.set("grow_horizontal", GROW_BOTH_WAYS);
        self.scene.set("theme_override_colors/font_color", value::color(Color::WHITE));
        self.scene.set("theme_override_fonts/font", font);
        self.scene.set("theme_override_font_sizes/font_size", TEXT_SIZE);
        self.scene.set("text", string(&lettering.text));
        self.scene.set("horizontal_alignment", CENTERED);
        self.scene.set("vertical_alignment", CENTERED);
    }

    /// It fills the window, behind everything else.
    pub fn add_sky(&mut self, name: &str, Sky { top, bottom }: Sky) {
        let channels =
            [top, bottom].map(|Color { r, g, b, a }| [r, g, b, a].map(|channel| f64::from(channel) / 255.0));
        let colors = value::call("PackedColorArray", channels.as_flattened(), 6);
        let gradient = self.scene.resource("Gradient", &[property("colors", colors)]);
        let texture = [
            property("gradient", gradient),
            property("width", 1),
            property("height", 256),
            property("fill_to", "Vector2(0, 1)"),
        ];
        let texture = self.scene.resource("GradientTexture2D", &texture);
        let layer = self.scene.node(ROOT, name, "CanvasLayer");
        self.scene.set("layer", -1);
        self.scene.node(&layer, "Gradient", "TextureRect");
        self.scene.set("anchor_right", "1.0");
        self.scene.set("anchor_bottom", "1.0");
        self.scene.set("mouse_filter", IGNORE_MOUSE);
        self.scene.set("texture", texture);
    }
}
