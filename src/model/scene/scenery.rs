//! What a scene asks to have drawn that takes no part in it: a sky or a wall, decorations, shadows and marks.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::assets::is_path;
use super::entity::EntityId;
use super::lints;
use super::reader::Reader;
use crate::base::geometry::{Color, Transform, Vec2};
use crate::base::words::keywords;
use crate::json::{Member, Node, Object, limits};
use crate::model::builtin::Builtin;
use crate::model::prop::Prop;

pub(crate) const PARALLAXES: std::ops::RangeInclusive<f64> = 0.0..=4.0;

keywords! {
    #[derive(Default)]
    pub(crate) enum Depth {
        #[default]
        Behind = "behind",
        Front = "front",
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sky {
    pub top: Color,
    pub bottom: Color,
}

/// A prop that is only drawn.
#[derive(Clone, Debug)]
pub(crate) struct Decoration {
    pub art: Arc<Prop>,
    /// Where it is when the camera is centred on it.
    pub transform: Transform,
    pub depth: Depth,
    /// How fast it passes when the camera moves: 1 with the scene, and 0 not at all.
    pub parallax: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scenery {
    pub sky: Option<Sky>,
    /// Indoors, it takes the place of the sky.
    pub wall: Option<Color>,
    /// Terrain that has one is plain, with no turf.
    pub terrain_colors: BTreeMap<EntityId, Color>,
    /// Back to front.
    pub decorations: Vec<Decoration>,
    pub has_shadows: bool,
    pub marks_impacts: bool,
}

impl Reader<'_> {
    pub(super) fn scenery(&mut self, root: Object<'_>, terrain: Vec<(EntityId, Object<'_>)>) -> Scenery {
        let nodes = self.limited_list(root, "scenery", limits::SCENE_OBJECTS, "pieces of scenery");
        let sky = root.given_member("sky").and_then(|member| self.sky(member));
        let wall = self.solid_color(root, "wall");
        let colored =
            terrain.into_iter().filter_map(|(id, entry)| Some((id, self.solid_color(entry, "color")?)));
        Scenery {
            terrain_colors: colored.collect(),
            sky: wall.map(|color| Sky { top: color, bottom: color }).or(sky),
            wall,
            decorations: nodes.into_iter().filter_map(|node| self.decoration(node)).collect(),
            has_shadows: self.flag(root, "shadows"),
            marks_impacts: self.flag(root, "impact_marks"),
        }
    }

    fn sky(&mut self, member: Member<'_>) -> Option<Sky> {
        let color = |node: Node<'_>| Some(Color::parse(node.as_str()?)?.opaque());
        let sky = match member.value.as_object() {
            Some(ends) => ends.get("top").and_then(color).zip(ends.get("bottom").and_then(color)),
            None => color(member.value).map(|color| (color, color)),
        };
        let expected = "a colour such as \"#87CEEB\", or {\"top\": colour, \"bottom\": colour}";
        sky.map(|(top, bottom)| Sky { top, bottom }).or_else(|| self.invalid(member, expected))
    }

    fn decoration(&mut self, node: Node<'_>) -> Option<Decoration> {
        let piece = self.object(node, "piece of scenery")?;
        self.known_keys(piece, &[&["asset_id", "position", "rotation_deg", "scale", "layer", "parallax"]]);
        let position = self.required(piece, "position").and_then(|member| self.point(member));
        let rotation_deg = piece.given_member("rotation_deg").and_then(|it| self.number(it)).unwrap_or(0.0);
        let scale = self.nonzero(piece, "scale").unwrap_or(Vec2::ONE);
        let depth = piece.given_member("layer").and_then(|member| self.word(member)).unwrap_or_default();
        let parallax =
            piece.given_member("parallax").and_then(|it| self.number_in(it, PARALLAXES)).unwrap_or(1.0);
        let art = self.required(piece, "asset_id").and_then(|member| self.art(member))?;
        Some(Decoration { art, transform: Transform::new(position?, rotation_deg, scale), depth, parallax })
    }

    fn art(&mut self, member: Member<'_>) -> Option<Arc<Prop>> {
        let reference = self.text(member)?;
        if let Some(builtin) = Builtin::parse(reference) {
            return Some(Arc::new(builtin.prop()));
        }
        if !is_path(reference) {
            return self.unknown_prop(member, reference);
        }
        match self.assets.as_mut()?.art(reference) {
            Ok(art) => Some(art),
            Err(cause) => {
                self.report_unusable_file(
                    &lints::MISSING_PROP,
                    member,
                    format!("this scenery is left out: {cause}"),
                );
                None
            }
        }
    }
}
