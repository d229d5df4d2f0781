//! Reading a file, and finding everything that is wrong with it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use super::letter_case::Spellings;
use super::projectiles;
use super::settings::Settings;
use super::{advice, glyphs, routes};
use crate::base::kind::{FileKind, scene_of_edits};
use crate::json::{Diagnostic, Document, Error, Reading};
use crate::model::clip::Clip;
use crate::model::prop::{self, PropFile};
use crate::model::rig::Figure;
use crate::model::scene::{self, Assets, Scene};
use crate::model::theme::{Bundled, Theme};
use crate::sim::take;
use crate::skit::Skit;
use crate::sources::Roots;

/// It remembers the folders and the themes that it has looked at, so make a new one once files have changed.
pub(crate) struct Checker {
    roots: Roots,
    spellings: Arc<Spellings>,
    /// Those whose fonts have been needed so far.
    themes: Mutex<BTreeMap<Option<PathBuf>, Arc<Theme>>>,
}

pub(crate) struct Request<'a> {
    /// The file need not exist, or have this text.
    pub path: &'a Path,
    pub kind: FileKind,
    pub document: &'a Document,
    /// Without it, only the file's own name is compared with its neighbours'.
    pub found: Option<Searched<'a>>,
    /// Those that a scene has loaded already.
    pub assets: Option<Assets>,
    pub depth: Depth,
    /// Once this is set, a full check stops playing the scene, and its findings are of no use.
    pub is_cancelled: Option<&'a AtomicBool>,
}

/// Where a search found a file.
#[derive(Clone, Copy)]
pub(crate) struct Searched<'a> {
    /// With the links in its folders resolved.
    pub place: &'a Path,
    /// The end of `place` that is under the searched folder.
    pub relative: &'a Path,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    /// Leaves out the checks that may play a scene, which can take longer than a key press should.
    Quick,
    Full,
}

impl<'a> Request<'a> {
    pub fn new(path: &'a Path, kind: FileKind, document: &'a Document) -> Self {
        Self { path, kind, document, found: None, assets: None, depth: Depth::Full, is_cancelled: None }
    }
}

pub(crate) enum Model {
    Prop(Box<PropFile>),
    Scene(Scene),
    Skit(Box<Skit>),
    /// Of any other kind.
    Other,
    /// With the reason, whatever level the settings give that.
    Unusable(Box<Diagnostic>),
}

impl Model {
    /// Whether its JSON is worth a second reading, to look for paths. That of most props is not.
    fn may_name_files(&self, kind: FileKind) -> bool {
        match self {
            Self::Prop(file) => !file.prop.emitters.is_empty(),
            _ => matches!(kind, FileKind::Scene | FileKind::Figure | FileKind::Edits | FileKind::Theme),
        }
    }
}

pub(crate) struct Checked {
    pub model: Model,
    /// In file order, at the levels that the settings give them.
    pub findings: Vec<Diagnostic>,
}

impl Checked {
    /// For the check of a prop.
    pub fn into_prop(self, path: &Path) -> Result<(PropFile, Vec<Diagnostic>), Error> {
        match self.model {
            Model::Prop(file) => Ok((*file, self.findings)),
            Model::Unusable(reason) => Err(Error::invalid(path, *reason)),
            Model::Scene(_) | Model::Skit(_) | Model::Other => unreachable!("it was checked as a prop"),
        }
    }

    /// For the check of a scene.
    pub fn into_scene(self, path: &Path) -> Result<(Scene, Vec<Diagnostic>), Error> {
        match self.model {
            Model::Scene(scene) => Ok((scene, self.findings)),
            Model::Unusable(reason) => Err(Error::invalid(path, *reason)),
            Model::Prop(_) | Model::Skit(_) | Model::Other => unreachable!("it was checked as a scene"),
        }
    }

    fn of<T>(reading: Reading<T>, model: impl FnOnce(T) -> Model) -> Self {
        let model = match reading.value {
            Some(value) => model(value),
            None => {
                let fatal = reading.diagnostics.iter().find(|found| found.fatal);
                Model::Unusable(Box::new(fatal.expect("a reader that gives up says why").clone()))
            }
        };
        Self { model, findings: reading.diagnostics }
    }
}

impl Checker {
    /// For when files hold other text, and none has come or gone. It needn't list their folders again.
    pub fn for_same_files(&self) -> Self {
        self.for_same_files_in(self.roots.clone())
    }

    /// Likewise, with the other text in other sources.
    pub fn for_same_files_in(&self, roots: Roots) -> Self {
        Self { roots, spellings: self.spellings.clone(), themes: Mutex::default() }
    }

    pub fn new(roots: Roots) -> Self {
        Self { spellings: Arc::new(Spellings::new(roots.sources.clone())), roots, themes: Mutex::default() }
    }

    pub fn check(&self, request: Request<'_>, settings: &Settings) -> Checked {
        let Request { path, kind, document, found, .. } = request;
        let Checked { model, mut findings } = self.read(request, settings);
        if kind.is_read_by_godot() && !matches!(model, Model::Unusable(_)) {
            findings.extend(document.unreadable_in_godot());
        }
        findings.extend(self.collision(path, found));
        if model.may_name_files(kind) {
            findings.extend(self.spellings.wrong_references(document, kind, path, &self.roots));
        }
        if matches!(kind, FileKind::Scene | FileKind::Edits) && glyphs::may_be_missing(document) {
            findings.extend(glyphs::missing_glyphs(document, &self.theme(settings)));
        }
        if let Model::Skit(skit) = &model {
            let used = &skit.inventory.contents().document;
            let mut found = self.spellings.wrong_references(used, FileKind::Scene, path, &self.roots);
            if glyphs::may_be_missing(used) {
                found.extend(glyphs::missing_glyphs(used, &self.theme(settings)));
            }
            findings.extend(skit.inventory.traced(found));
        }
        findings.sort_by_key(|found| found.span.start);
        settings.apply_levels(&mut findings);
        Checked { model, findings }
    }

    fn read(&self, request: Request<'_>, settings: &Settings) -> Checked {
        let Request { path, kind, document, assets, depth, is_cancelled, .. } = request;
        match kind {
            FileKind::Prop => Checked::of(read_prop(document, path, &self.roots, settings), |file| {
                Model::Prop(Box::new(file))
            }),
            FileKind::Scene => {
                let assets = assets.unwrap_or_else(|| Assets::beside(self.roots.locator(path)));
                let reading = match depth {
                    Depth::Quick => Scene::read(document, assets),
                    Depth::Full => Scene::read_and_check(document, assets, |scene, root, findings| {
                        routes::check(scene, root, findings, is_cancelled)
                    }),
                };
                Checked::of(reading, Model::Scene)
            }
            FileKind::Skit => {
                let read = if depth == Depth::Quick { Skit::checked } else { Skit::read };
                Checked::of(read(document, path, &self.roots), |skit| Model::Skit(Box::new(skit)))
            }
            FileKind::Figure => {
                let reading = Figure::read_dressed(document, &mut Assets::beside(self.roots.locator(path)));
                Checked::of(reading, |_| Model::Other)
            }
            FileKind::Clip => Checked::of(document.read(Clip::read), |_| Model::Other),
            FileKind::Theme => Checked::of(Theme::read_at(document, path, &self.roots), |_| Model::Other),
            FileKind::Take => Checked::of(document.read(take::read), |_| Model::Other),
            FileKind::Edits => Checked::of(self.read_edits(document, path), |()| Model::Other),
            FileKind::Svg | FileKind::Png => Checked { model: Model::Other, findings: Vec::new() },
        }
    }

    /// The IDs in `x.edits.json` are checked against `x.scene`, if there is one.
    fn read_edits(&self, document: &Document, path: &Path) -> Reading<()> {
        let scene = Scene::open(&scene_of_edits(path), &self.roots);
        document.read(|root, findings| match &scene {
            Ok((scene, _)) => scene.read_edits(root, findings).map(drop),
            Err(_) => scene::edits::check_without_scene(root, findings),
        })
    }

    fn collision(&self, path: &Path, found: Option<Searched<'_>>) -> Option<Diagnostic> {
        match found {
            Some(Searched { place, relative }) => self.spellings.collision(place, relative),
            None => self.spellings.collision(&self.roots.sources.place(path), path.file_name()?.as_ref()),
        }
    }

    /// A theme that can't be used has findings of its own, and the default one stands in.
    fn theme(&self, settings: &Settings) -> Arc<Theme> {
        let load = || match settings.theme.as_deref().map(|path| Theme::open(path, &self.roots)) {
            Some(Ok((theme, _))) => Arc::new(theme),
            _ => Arc::new(Bundled::Dark.theme()),
        };
        let mut themes = self.themes.lock().unwrap_or_else(PoisonError::into_inner);
        themes.entry(settings.theme.clone()).or_insert_with(load).clone()
    }
}

fn read_prop(document: &Document, path: &Path, roots: &Roots, settings: &Settings) -> Reading<PropFile> {
    document.read(|root, findings| {
        let file = prop::read(root, findings)?;
        advice::check(&file, findings);
        if !file.prop.emitters.is_empty() {
            projectiles::check(root.top_object("prop")?, path, roots, findings);
        }
        for requirement in &settings.requirements {
            requirement.check(&file, root.top_object("prop")?, findings);
        }
        Ok(file)
    })
}
