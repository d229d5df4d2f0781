//! Gathering drawings, one for each tick, into layers.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::curve::{Moment, Steps};
use super::motion::{Motion, Skeleton};
use super::order::{Order, Slot};
use super::part::{Identity, Part};
use super::piece::{Figures, Piece, pieces, socket};
use crate::base::geometry::Transform;
use crate::drawing::{Content, Drawing, FigureArt, Group, Node};
use crate::model::rig::Bone;

#[derive(Clone, Copy)]
pub(crate) struct Quality {
    /// Pixels of the scene by which one curve may move what it moves.
    pub tolerance: f64,
    pub figures: Figures,
    /// Whether a shape is kept while it is clear, as most signs of a mood are.
    pub keeps_clear: bool,
}

/// One group of a drawing, through time.
pub(crate) struct Layer {
    pub group: Group,
    /// The ID of its object, if it is one.
    pub object_id: Option<Arc<str>>,
    pub motion: Motion,
    pub skeleton: Option<Skeleton>,
    /// For a morphed figure, by [`Bone::index`]: how the parts on each bone move.
    pub sockets: BTreeMap<usize, Motion>,
    /// The serial number of the slot that it is painted in.
    pub slot: Steps<usize>,
    /// By the place of its node in the group, and of its piece in the node.
    by_place: BTreeMap<(usize, usize, Identity), usize>,
    parts: Vec<Part>,
    /// From the scene to the layer, in the latest frame.
    inverse: Transform,
    has_slot: bool,
}

impl Layer {
    /// Back to front.
    pub fn parts(&self) -> Vec<&Part> {
        let mut order: Vec<_> =
            self.by_place.iter().map(|((node, piece, _), index)| (node, piece, *index)).collect();
        order.sort();
        order.into_iter().map(|(.., index)| &self.parts[index]).collect()
    }
}

/// An object, which has a layer whether or not it is drawn.
pub(super) struct Placement<'a> {
    pub group: Group,
    pub id: &'a Arc<str>,
    pub transform: Transform,
}

pub(crate) struct Baker {
    quality: Quality,
    layers: Vec<Layer>,
    by_group: BTreeMap<Group, usize>,
    order: Order,
    /// The layers of the latest frame, back to front.
    painted: Vec<usize>,
}

impl Baker {
    pub fn new(quality: Quality) -> Self {
        Self {
            quality,
            layers: Vec::new(),
            by_group: BTreeMap::new(),
            order: Order::default(),
            painted: Vec::new(),
        }
    }

    /// The layers in the order that they appeared, and their slots back to front.
    pub fn finish(self) -> (Vec<Layer>, Vec<Slot>) {
        (self.layers, self.order.slots)
    }

    /// What follows is of another scene, whose groups are other things.
    pub(super) fn change_scene(&mut self) {
        self.by_group.clear();
    }

    fn layer(&mut self, group: Group, reach: impl FnOnce() -> f64) -> usize {
        *self.by_group.entry(group).or_insert_with(|| {
            self.layers.push(Layer {
                group,
                object_id: None,
                motion: Motion::new(self.quality.tolerance, reach()),
                skeleton: None,
                sockets: BTreeMap::new(),
                slot: Steps::starting_with(0),
                by_place: BTreeMap::new(),
                parts: Vec::new(),
                inverse: Transform::IDENTITY,
                has_slot: false,
            });
            self.layers.len() - 1
        })
    }

    /// This comes before the drawing of the same moment. `reach` is how far the object extends from its origin.
    pub(super) fn place(&mut self, moment: Moment, placement: Placement<'_>, reach: impl FnOnce() -> f64) {
        let index = self.layer(placement.group, reach);
        let layer = &mut self.layers[index];
        layer.object_id.get_or_insert_with(|| placement.id.clone());
        layer.motion.add(moment, &placement.transform);
        layer.inverse = placement.transform.inverse();
    }

    /// For drawings that have no camera and no objects.
    pub fn add_plain(&mut self, tick: u32, drawing: &Drawing) {
        self.add(Moment { tick, is_cut: false }, drawing, &Transform::IDENTITY);
    }

    /// `view` goes from the scene to the drawing.
    pub(super) fn add(&mut self, moment: Moment, drawing: &Drawing, view: &Transform) {
        let to_scene = view.inverse();
        let mut painted = Vec::new();
        let nodes = drawing.nodes().chunk_by(|a, b| a.id.group == b.id.group);
        for nodes in nodes.filter(|nodes| nodes[0].id.group != Group::Sky) {
            let index = self.layer(nodes[0].id.group, || 0.0);
            painted.push(index);
            let to_scene = if nodes[0].id.group.is_on_screen() { Transform::IDENTITY } else { to_scene };
            for node in nodes {
                self.layers[index].add(moment, node, &to_scene, self.quality);
            }
        }
        for &index in &self.painted {
            for part in self.layers[index].parts.iter_mut().filter(|part| part.last_tick + 1 == moment.tick) {
                part.shown.add(moment.tick, false);
            }
        }
        if painted != self.painted {
            for Slot { layer, serial } in self.order.place(&painted) {
                let layer = &mut self.layers[layer];
                layer.slot.add(if layer.has_slot { moment.tick } else { 0 }, serial);
                layer.has_slot = true;
            }
            self.painted = painted;
        }
    }
}

impl Layer {
    fn add(&mut self, moment: Moment, node: &Node, to_scene: &Transform, quality: Quality) {
        let to_layer = self.inverse.after(&to_scene.after(&node.transform));
        if let Content::Figure(art) = &node.content {
            self.add_pose(moment, art, &to_layer, quality);
        }
        let pieces = pieces(&node.content, &to_layer, node.transform.zoom(), quality.figures);
        let is_wanted = |piece: &Piece<'_>| quality.keeps_clear || !piece.is_clear();
        for (place, piece) in pieces.iter().enumerate().filter(|(_, piece)| is_wanted(piece)) {
            let index =
                *self.by_place.entry((node.id.index, place, Identity::of(piece))).or_insert_with(|| {
                    self.parts.push(Part::new(piece, quality.tolerance));
                    self.parts.len() - 1
                });
            self.parts[index].add(moment, piece);
        }
    }

    fn add_pose(&mut self, moment: Moment, art: &FigureArt, to_layer: &Transform, quality: Quality) {
        let FigureArt { figure, pose, .. } = art;
        if quality.figures == Figures::Rigged {
            let skeleton = self.skeleton.get_or_insert_with(|| Skeleton::new(figure, quality.tolerance));
            return skeleton.add(moment, pose, to_layer.apply(pose.hip));
        }
        let is_dressed =
            |bone: &Bone| *bone == Bone::Head || figure.costume.all().any(|worn| worn.bone == *bone);
        for bone in Bone::ALL.into_iter().filter(is_dressed) {
            let reach = || figure.reach_of_art(bone);
            let motion =
                self.sockets.entry(bone.index()).or_insert_with(|| Motion::new(quality.tolerance, reach()));
            motion.add(moment, &to_layer.after(&socket(art, bone)));
        }
    }
}
