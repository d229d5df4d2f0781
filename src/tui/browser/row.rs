//! One row of the browser, and what is shown of its file.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use crate::base::escape::{portable, shown};
use crate::base::kind::FileKind;
use crate::check::{Checked, Checker, Model};
use crate::editor::Stray;
use crate::json::{Diagnostic, Document, Error};
use crate::model::prop::Prop;
use crate::model::scene::Scene;
use crate::project::Asset;
use crate::project::filter::art_fingerprint;
use crate::sim::Run;
use crate::tui::anchors::anchor_mark;
use crate::tui::env::Env;
use crate::tui::picture::Thumbnail;
use crate::tui::raster::Mark;

/// What is shown of one file. It is read when its row first comes into view.
#[derive(Default)]
pub(super) struct Details {
    pub title: String,
    pub prop: Option<Arc<Prop>>,
    scene: Option<Scene>,
    /// Made when the row is first selected.
    thumbnail: Option<Thumbnail>,
    pub findings: Vec<Diagnostic>,
    /// Why it can't be read, if that is not a finding.
    pub failure: Option<String>,
}

/// What the filters need of a prop.
pub(super) struct Summary {
    /// Without its shapes, which would fill the memory.
    pub prop: Prop,
    pub art: u128,
}

pub(super) struct BrowserRow {
    pub asset: Asset,
    pub name: String,
    /// For unsaved work whose file is gone. The asset is then the autosave.
    pub stray: Option<Stray>,
    pub details: Option<Details>,
    /// Read when a filter first needs it. There is none for what is not a readable prop.
    summary: OnceCell<Option<Summary>>,
}

impl BrowserRow {
    pub fn of(asset: Asset) -> Self {
        Self { name: portable(&asset.relative), asset, stray: None, details: None, summary: OnceCell::new() }
    }

    pub fn of_stray(stray: Stray) -> Option<Self> {
        let file_name = PathBuf::from(stray.origin.file_name()?);
        let name = format!("unsaved: {}", portable(&file_name));
        let asset = Asset {
            path: stray.copy.clone(),
            kind: FileKind::of(&stray.copy)?,
            place: stray.copy.clone(),
            relative: file_name,
            is_alias: false,
            is_link: false,
            is_ignored: false,
            config: Arc::default(),
        };
        Some(Self { name, asset, stray: Some(stray), details: None, summary: OnceCell::new() })
    }

    /// Reads the summaries of many at once.
    pub fn summarize(entries: &[Self]) {
        let unread: Vec<_> = entries.iter().filter(|entry| entry.summary.get().is_none()).collect();
        let assets: Vec<_> = unread.iter().map(|entry| &entry.asset).collect();
        let read = |asset: &&Asset| {
            if asset.kind != FileKind::Prop {
                return None;
            }
            let (prop, _) = Prop::load(&asset.path).ok()?;
            Some(Summary { art: art_fingerprint(&prop), prop: Prop { shapes: Vec::new(), ..prop } })
        };
        for (entry, summary) in unread.iter().zip(assets.par_iter().map(read).collect::<Vec<_>>()) {
            entry.summary.get_or_init(|| summary);
        }
    }

    pub fn summary(&self) -> Option<&Summary> {
        self.summary.get()?.as_ref()
    }

    pub fn details(&mut self, env: &Env) -> &mut Details {
        self.details.get_or_insert_with(|| {
            let mut details = Details::of(&self.asset, &env.checker);
            if let Some(stray) = &self.stray {
                details.title = format!("Unsaved work on {}", shown(&stray.origin));
            }
            details
        })
    }
}

impl Details {
    fn of(asset: &Asset, checker: &Checker) -> Self {
        let document = match Document::open(&asset.path) {
            Ok(document) => document,
            Err(Error::Invalid { diagnostic, .. }) => {
                return Self { findings: vec![*diagnostic], ..Self::default() };
            }
            Err(error) => return Self { failure: Some(error.to_string()), ..Self::default() },
        };
        let Checked { model, findings } = checker.check(asset.request(&document), &asset.settings());
        let details = Self { findings, ..Self::default() };
        match model {
            Model::Scene(scene) => Self { title: scene.name().into(), scene: Some(scene), ..details },
            Model::Prop(file) => {
                let title = format!("{} · {}", file.prop.name, file.prop.material);
                Self { title, prop: Some(Arc::new(file.prop)), ..details }
            }
            Model::Skit(skit) => {
                let scene = skit.staged.map(|staged| staged.scene);
                Self { title: skit.script.header.title.unwrap_or_default(), scene, ..details }
            }
            Model::Other | Model::Unusable(_) => details,
        }
    }

    pub fn thumbnail(&mut self, env: &Env) -> Option<&Thumbnail> {
        if self.thumbnail.is_none() {
            if let Some(prop) = &self.prop {
                let mark = |anchor| Mark { pictured: false, ..anchor_mark(anchor, &env.theme) };
                let mut thumbnail = Thumbnail::prop(prop.clone());
                thumbnail.marks = prop.anchors.iter().map(mark).collect();
                self.thumbnail = Some(thumbnail);
            } else if let Some(scene) = &self.scene {
                self.thumbnail = Some(Thumbnail::scene(Run::start(scene)));
            }
        }
        self.thumbnail.as_ref()
    }
}
