//! An asset, read as far as it takes to know what its snapshots depend on.

use std::path::Path;

use super::capture::{self, Snapshot};
use crate::base::kind::FileKind;
use crate::json::{Diagnostic, Document, Error};
use crate::model::clip::Clip;
use crate::model::prop::Prop;
use crate::model::rig::Figure;
use crate::model::scene::{Assets, Scene};
use crate::model::theme::Theme;
use crate::picture::Sheets;
use crate::project::Asset;
use crate::project::problem::Problem;
use crate::skit;
use crate::sources::Roots;

pub(super) struct Loaded<'a> {
    path: &'a Path,
    document: Document,
    model: Model,
}

/// A clip or a prop uses no other file, so it is read only if the cache has no verdict on it.
enum Model {
    Scene {
        scene: Scene,
        /// The checksums of its sound files, as text.
        sounds: String,
    },
    Figure {
        figure: Box<Figure>,
        wardrobe: Box<Assets>,
    },
    Clip,
    Prop,
}

impl<'a> Loaded<'a> {
    /// The findings are those of a scene, a skit or a figure.
    pub fn open(asset: &'a Asset, roots: &Roots) -> Result<(Self, Vec<Diagnostic>), Error> {
        let path = &asset.path;
        let document = Document::open(path)?;
        let (model, findings) = match asset.kind {
            kind if kind.is_played() => {
                let (scene, findings) = skit::read_scene(&document, path, roots)?;
                let sounds =
                    scene.contents().assets.sounds().map(|file| format!("{:x} ", file.checksum)).collect();
                (Model::Scene { scene, sounds }, findings)
            }
            FileKind::Figure => {
                let mut wardrobe = Box::new(Assets::beside(roots.locator(path)));
                let (figure, findings) = Figure::read_dressed(&document, &mut wardrobe).usable(path)?;
                (Model::Figure { figure: Box::new(figure), wardrobe }, findings)
            }
            FileKind::Clip => (Model::Clip, Vec::new()),
            _ => (Model::Prop, Vec::new()),
        };
        Ok((Self { path, document, model }, findings))
    }

    pub fn scene(&self) -> Option<&Scene> {
        if let Model::Scene { scene, .. } = &self.model { Some(scene) } else { None }
    }

    /// All that it is made from: the name and the text of each file that it uses, its own text, and its sounds.
    /// Baselines record a checksum of these, in this order.
    pub fn texts(&self) -> Vec<&str> {
        let (assets, own, sounds) = match &self.model {
            // What a skit is compiled to has its set in it.
            Model::Scene { scene, sounds } => {
                (Some(&scene.contents().assets), scene.contents().document.text(), sounds.as_str())
            }
            Model::Figure { wardrobe, .. } => (Some(&**wardrobe), self.document.text(), ""),
            Model::Clip | Model::Prop => (None, self.document.text(), ""),
        };
        let mut texts = Vec::new();
        for (reference, text) in assets.into_iter().flat_map(Assets::files) {
            texts.extend([reference, text]);
        }
        texts.extend([own, sounds]);
        texts
    }

    pub fn capture(&self, theme: &Theme, sheets: &Sheets) -> Result<Vec<Snapshot>, Problem> {
        let captured = match &self.model {
            Model::Scene { scene, .. } => Ok(capture::of_scene(scene, theme)),
            Model::Figure { figure, .. } => capture::of_figure(figure, theme),
            Model::Clip => {
                let (clip, _) = self.document.read(Clip::read).usable(self.path)?;
                capture::of_clip(&clip, theme)
            }
            Model::Prop => {
                let (prop, _) = Prop::from_document(&self.document, self.path)?;
                capture::of_prop(&prop, theme, sheets)
            }
        };
        captured.map_err(|error| Problem::refused(self.path, error))
    }
}
