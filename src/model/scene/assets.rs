//! The props, figures, clips and sounds that a scene refers to, each loaded once.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::object::SolidProp;
use super::parameter::ClipRef;
use crate::base::escape::excerpt;
use crate::base::geometry::{reduced_hull, vec2};
use crate::base::kind::FileKind;
use crate::json::{Diagnostic, Document, Error, Finding, Findings, Node, lfs, limits};
use crate::model::builtin::Builtin;
use crate::model::clip::Clip;
use crate::model::prop::{Material, NO_HULL, Prop};
use crate::model::rig::Figure;
use crate::model::sound::AudioFile;
use crate::sources::Locator;

/// Every copy of a prop walks its hull on every tick. A circle keeps 99.99% of its area with this many.
const HULL_CORNERS: u16 = 256;

/// The asset, or why it can't be used.
type Loaded<T> = Result<Arc<T>, String>;

#[derive(Clone, Default)]
pub(crate) struct Assets {
    /// `None` in a take, which has only the files that it brought.
    locator: Option<Locator>,
    /// The files that are in use, by reference.
    files: BTreeMap<String, Arc<Document>>,
    /// Whether the files came from a take, so that there may be none on disk.
    is_embedded: bool,
    props: BTreeMap<String, Loaded<SolidProp>>,
    figures: BTreeMap<String, Loaded<Figure>>,
    /// Props that are only drawn, and so need no hull.
    art: BTreeMap<String, Loaded<Prop>>,
    clips: BTreeMap<String, Result<ClipRef, String>>,
    sounds: BTreeMap<String, Result<AudioFile, String>>,
    faults: BTreeMap<String, Vec<Diagnostic>>,
    builtins: BTreeMap<(Builtin, Option<Material>), Arc<SolidProp>>,
}

/// Whether a reference names a file, and not something built in.
pub(crate) fn is_path(reference: &str) -> bool {
    reference.contains(['/', '\\', '.']) && Builtin::name_in_kit(reference).is_none()
}

impl Assets {
    /// Those that are found from a scene's own place.
    pub fn beside(locator: Locator) -> Self {
        Self { locator: Some(locator), ..Self::default() }
    }

    pub fn embedded(files: impl Iterator<Item = (String, Document)>) -> Self {
        Self {
            files: files.map(|(reference, file)| (reference, Arc::new(file))).collect(),
            is_embedded: true,
            ..Self::default()
        }
    }

    /// With the sound files of a take.
    pub fn with_sounds(self, sounds: Vec<AudioFile>) -> Self {
        Self {
            sounds: sounds.into_iter().map(|file| (file.reference.to_string(), Ok(file))).collect(),
            ..self
        }
    }

    /// The same files, with any others found from another place.
    pub fn moved(&self, locator: Locator) -> Self {
        Self {
            files: self.files.clone(),
            sounds: self.sounds_where(|file| file.bytes.is_some() || !locator.finds(&file.reference)),
            locator: Some(locator),
            is_embedded: self.is_embedded,
            ..Self::default()
        }
    }

    /// Forgets the files that can be found, so that they are read again.
    pub fn refreshed(&self) -> Self {
        let mut files = self.files.clone();
        files.retain(|reference, _| self.is_embedded && self.existing(reference).is_none());
        let sounds = self.sounds_where(|file| self.is_embedded && self.existing(&file.reference).is_none());
        Self {
            locator: self.locator.clone(),
            files,
            sounds,
            is_embedded: self.is_embedded,
            ..Self::default()
        }
    }

    /// The sound files that are in use.
    pub fn sounds(&self) -> impl Iterator<Item = &AudioFile> {
        self.sounds.values().flatten()
    }

    fn sounds_where(
        &self,
        is_kept: impl Fn(&AudioFile) -> bool,
    ) -> BTreeMap<String, Result<AudioFile, String>> {
        let kept = self.sounds().filter(|file| is_kept(file));
        kept.map(|file| (file.reference.to_string(), Ok(file.clone()))).collect()
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(reference, file)| (reference.as_str(), file.text()))
    }

    /// What reading a figure or a clip had to forgive.
    pub(super) fn faults(&self, reference: &str) -> Vec<Diagnostic> {
        self.faults.get(reference).cloned().unwrap_or_default()
    }

    /// How the scene names the file of a prop that it has loaded. A built-in one has none.
    pub fn reference_of(&self, prop: &Arc<Prop>) -> Option<&str> {
        let solid = self
            .props
            .iter()
            .filter_map(|(reference, loaded)| Some((reference, &loaded.as_ref().ok()?.prop)));
        let art = self.art.iter().filter_map(|(reference, loaded)| Some((reference, loaded.as_ref().ok()?)));
        solid.chain(art).find(|(_, known)| Arc::ptr_eq(known, prop)).map(|(reference, _)| reference.as_str())
    }

    pub fn locate(&self, reference: &str) -> Option<PathBuf> {
        self.locator.as_ref().map(|locator| locator.locate(reference))
    }

    /// The file that a reference leads to, if there is one.
    pub fn existing(&self, reference: &str) -> Option<PathBuf> {
        let locator = self.locator.as_ref()?;
        locator.finds(reference).then(|| locator.locate(reference))
    }

    fn open(&self, reference: &str, kind: FileKind) -> Loaded<Document> {
        match (self.files.get(reference), &self.locator) {
            (Some(file), _) => Ok(file.clone()),
            (None, Some(locator)) => {
                let opened = locator.sources.open(kind, &locator.locate(reference));
                opened.map(Arc::new).map_err(|error| error.about(Path::new(reference)).to_string())
            }
            (None, None) => Err(missing_from_take(reference)),
        }
    }

    fn load<T>(
        &mut self,
        reference: &str,
        kind: FileKind,
        read: impl FnOnce(&Document, &Path) -> Result<T, String>,
    ) -> Loaded<T> {
        let label = Path::new(reference);
        let file = self.open(reference, kind)?;
        let asset = read(&file, label)?;
        self.files.insert(reference.into(), file);
        Ok(Arc::new(asset))
    }

    pub(super) fn prop(&mut self, reference: &str) -> Loaded<SolidProp> {
        if !self.props.contains_key(reference) {
            let loaded = self.unarmed_prop(reference).map(|body| self.armed(body, reference));
            self.props.insert(reference.into(), loaded);
        }
        self.props[reference].clone()
    }

    /// Loads what a prop fires. A projectile never fires in its turn.
    fn armed(&mut self, mut body: Arc<SolidProp>, reference: &str) -> Arc<SolidProp> {
        let prop = body.prop.clone();
        let file_name = reference.rsplit(['/', '\\']).next().unwrap_or_default();
        for emitter in &prop.emitters {
            let Some(written) = emitter.projectile() else { continue };
            let path = beside(reference, written);
            let projectile = match Builtin::parse(written) {
                Some(builtin) => Ok(Arc::new(solid(builtin, None))),
                None if !is_path(written) => Err(format!("\"{}\" is not known", excerpt(written))),
                None if path == beside(reference, file_name) => Err("it would fire itself".into()),
                None => self.unarmed_prop(&path),
            };
            Arc::make_mut(&mut body).projectiles.insert(emitter.anchor_id.clone(), projectile);
        }
        body
    }

    fn unarmed_prop(&mut self, reference: &str) -> Loaded<SolidProp> {
        self.load(reference, FileKind::Prop, |file, label| {
            let (mut prop, _) = Prop::from_document(file, label).map_err(|error| error.to_string())?;
            // A file's anchor may be any finite distance away, which would overflow once it is placed.
            let within = |at: f64| at.clamp(-limits::COORDINATE, limits::COORDINATE);
            for anchor in &mut prop.anchors {
                anchor.position = vec2(within(anchor.position.x), within(anchor.position.y));
            }
            let mut collider = prop.collider().ok_or_else(|| format!("{reference}: {NO_HULL}"))?;
            collider.hull = reduced_hull(collider.hull, HULL_CORNERS);
            Ok(SolidProp::new(prop, collider, None))
        })
    }

    pub(super) fn art(&mut self, reference: &str) -> Loaded<Prop> {
        if !self.art.contains_key(reference) {
            let loaded = self.load(reference, FileKind::Prop, |file, label| {
                Prop::from_document(file, label).map(|(prop, _)| prop).map_err(|error| error.to_string())
            });
            self.art.insert(reference.into(), loaded);
        }
        self.art[reference].clone()
    }

    /// Loads a figure or a clip, and keeps what is wrong in it. `read` may load more.
    fn load_noting_faults<T>(
        &mut self,
        reference: &str,
        kind: FileKind,
        read: impl FnOnce(Node<'_>, &mut Findings, &mut Self) -> Result<T, Finding>,
    ) -> Loaded<T> {
        let file = self.open(reference, kind)?;
        let reading = file.read(|root, findings| read(root, findings, self));
        let (asset, faults) = reading.usable(Path::new(reference)).map_err(|error| error.to_string())?;
        self.files.insert(reference.into(), file);
        self.faults.insert(reference.into(), faults);
        Ok(Arc::new(asset))
    }

    pub(super) fn figure(
        &mut self,
        reference: &str,
        read: impl FnOnce(Node<'_>, &mut Findings, &mut Self) -> Result<Figure, Finding>,
    ) -> Loaded<Figure> {
        if !self.figures.contains_key(reference) {
            let loaded = self.load_noting_faults(reference, FileKind::Figure, read);
            self.figures.insert(reference.into(), loaded);
        }
        self.figures[reference].clone()
    }

    pub(super) fn clip(&mut self, reference: &str) -> Result<ClipRef, String> {
        if !self.clips.contains_key(reference) {
            let loaded = self.load_noting_faults(reference, FileKind::Clip, |root, findings, _| {
                Clip::read(root, findings)
            });
            let file = self.files.get(reference).cloned();
            self.clips.insert(reference.into(), loaded.map(|clip| ClipRef::new(reference, Some(clip), file)));
        }
        self.clips[reference].clone()
    }

    pub(super) fn sound(&mut self, reference: &str) -> Result<AudioFile, String> {
        let load = || match &self.locator {
            Some(locator) => read_sound(reference, locator).map_err(|error| error.to_string()),
            None => Err(missing_from_take(reference)),
        };
        self.sounds.entry(reference.into()).or_insert_with(load).clone()
    }

    pub(super) fn builtin(&mut self, builtin: Builtin, material: Option<Material>) -> Arc<SolidProp> {
        if !self.builtins.contains_key(&(builtin, material)) {
            let body = self.armed(Arc::new(solid(builtin, material)), "");
            self.builtins.insert((builtin, material), body);
        }
        self.builtins[&(builtin, material)].clone()
    }
}

fn missing_from_take(reference: &str) -> String {
    format!("{reference}: it was missing when the take was saved")
}

fn read_sound(reference: &str, locator: &Locator) -> Result<AudioFile, Error> {
    let label = Path::new(reference);
    let unusable = |cause: String| Error::unreadable(label, io::Error::other(cause));
    let bytes = locator.sources.read(&locator.locate(reference), limits::SOUND_FILE_BYTES);
    let bytes = bytes.map_err(|cause| match cause.kind() {
        ErrorKind::FileTooLarge => {
            unusable(format!("it is larger than the limit of {} MiB", limits::SOUND_FILE_BYTES >> 20))
        }
        _ => Error::unreadable(label, cause),
    })?;
    lfs::refuse_pointer(label, &bytes)?;
    AudioFile::new(reference, bytes).map_err(unusable)
}

fn solid(builtin: Builtin, material: Option<Material>) -> SolidProp {
    let prop = material.map_or_else(|| builtin.prop(), |material| builtin.made_of(material));
    let radius = if builtin.is_round() { prop.bounds().map(|bounds| bounds.max.x) } else { None };
    let collider = prop.collider().unwrap_or_default();
    SolidProp::new(prop, collider, radius)
}

/// How a scene names the file that is `written` in the one that it names `reference`.
fn beside(reference: &str, written: &str) -> String {
    if written.contains("://") || written.starts_with('/') {
        return written.into();
    }
    let folder_end = reference.rfind(['/', '\\']).map_or(0, |slash| slash + 1);
    format!("{}{}", &reference[..folder_end], written.trim_start_matches("./"))
}
