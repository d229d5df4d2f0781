//! The open files, over the disk.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use gen_lsp_types::Uri;

use super::client::Client;
use super::file::File;
use super::listings::Listings;
use super::settings::{Options, Settings};
use super::text::Text;
use super::uri;
use crate::base::kind::FileKind;
use crate::check::Checker;
use crate::fs::paths::resolved;
use crate::json::{Diagnostic, Document, Error, lints};
use crate::model::references;
use crate::project::problem::Problem;
use crate::sources::{Locator, Overlay, Roots, Sources};

/// A clone is a snapshot, and shares its data.
#[derive(Clone)]
pub(in crate::lsp) struct Workspace {
    pub client: Arc<Client>,
    pub options: Arc<Options>,
    pub settings: Result<Arc<Settings>, Problem>,
    pub listings: Arc<Listings>,
    /// Their sources have the text of the open files.
    pub roots: Roots,
    /// By URI.
    open: BTreeMap<String, Arc<File>>,
    last_checker: Arc<Mutex<Option<LastChecker>>>,
}

/// It has looked through folders for names that differ only in case, which is slow in a large one.
struct LastChecker {
    checker: Checker,
    /// Of the listings.
    revision: u64,
}

impl Workspace {
    pub fn new(client: Client, options: Arc<Options>) -> Self {
        let mut workspace = Self {
            client: Arc::new(client),
            settings: Settings::load(&options).map(Arc::new),
            listings: Arc::default(),
            roots: options.roots.clone(),
            options,
            open: BTreeMap::new(),
            last_checker: Arc::default(),
        };
        workspace.lay_over_disk();
        workspace
    }

    /// Reads again what it keeps from the disk.
    pub fn reload(&mut self) {
        self.settings = Settings::load(&self.options).map(Arc::new);
        for file in self.open.values_mut() {
            *file = Arc::new(File {
                encoding_fault: encoding_fault(&file.place, file.kind),
                ..File::clone(file)
            });
        }
    }

    fn lay_over_disk(&mut self) {
        let unsaved =
            self.open_files().map(|file| (file.target.clone(), file.text.document.clone())).collect();
        self.roots.sources = Arc::new(Overlay { saved: self.listings.clone(), unsaved });
    }

    /// `None` for a file that is no asset, as most JSON is not.
    fn kind_of(&self, place: &Path) -> Option<FileKind> {
        let is_theme = || self.settings.as_ref().is_ok_and(|settings| settings.has_theme(place));
        match FileKind::of_found(place) {
            Some(kind) if FileKind::ASSETS.contains(&kind) => Some(kind),
            None if is_theme() => Some(FileKind::Theme),
            _ => None,
        }
    }

    /// Anything but an asset is left alone.
    pub fn open(&mut self, uri: Uri, written: String, version: i32) -> Option<Arc<File>> {
        let place = resolved(&uri::to_path(&uri)?);
        let kind = self.kind_of(&place)?;
        self.last_checker = Arc::default();
        Some(self.insert(File {
            uri,
            target: self.listings.target(&place),
            kind,
            text: Arc::new(Text::new(written, self.client.encoding)),
            version: Some(version),
            encoding_fault: encoding_fault(&place, kind),
            place,
        }))
    }

    /// Gives an open file other text.
    pub fn change(&mut self, file: &File, text: Arc<Text>, version: i32) {
        self.insert(File { text, version: Some(version), ..file.clone() });
    }

    fn insert(&mut self, file: File) -> Arc<File> {
        let file = Arc::new(file);
        self.open.insert(file.uri.to_string(), file.clone());
        self.lay_over_disk();
        file
    }

    pub fn close(&mut self, uri: &Uri) -> Option<Arc<File>> {
        let file = self.open.remove(uri.as_ref())?;
        self.last_checker = Arc::default();
        self.lay_over_disk();
        Some(file)
    }

    pub fn open_files(&self) -> impl Iterator<Item = &Arc<File>> {
        self.open.values()
    }

    pub fn opened(&self, uri: &Uri) -> Option<Arc<File>> {
        self.open.get(uri.as_ref()).cloned()
    }

    pub fn opened_at(&self, path: &Path) -> Option<Arc<File>> {
        let target = self.listings.target(path);
        self.open_files().find(|file| file.target == target).cloned()
    }

    /// An open file, or else the saved one, unless that can't be read as this kind of asset.
    pub fn file(&self, path: &Path, kind: FileKind) -> Option<Arc<File>> {
        if let Some(file) = self.opened_at(path) {
            return Some(file);
        }
        let document = self.listings.open(kind, path).ok()?;
        let place = resolved(path);
        Some(Arc::new(File {
            uri: self.uri_of(&place)?,
            target: self.listings.target(path),
            kind,
            text: Arc::new(Text::new(document.text().into(), self.client.encoding)),
            version: None,
            encoding_fault: encoding_fault(&place, kind),
            place,
        }))
    }

    /// The editor may have reached its folder through a link, and would take another spelling for another file.
    pub fn uri_of(&self, path: &Path) -> Option<Uri> {
        let place = resolved(path);
        if let Some(file) = self.open_files().find(|file| file.place == place) {
            return Some(file.uri.clone());
        }
        let respelled = |root: &Path| Some(root.join(place.strip_prefix(resolved(root)).ok()?));
        uri::of_path(self.client.root.as_deref().and_then(respelled).as_ref().unwrap_or(&place))
    }

    pub fn checker(&self) -> Checker {
        let revision = self.listings.revision();
        let mut last = self.last_checker.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|last| last.revision != revision);
        let last =
            last.get_or_insert_with(|| LastChecker { checker: Checker::new(self.roots.clone()), revision });
        last.checker.for_same_files_in(self.roots.clone())
    }

    pub fn locator(&self, file: &File) -> Locator {
        references::locator(&file.place, file.kind, &self.roots)
    }
}

fn encoding_fault(place: &Path, kind: FileKind) -> Option<Diagnostic> {
    if !place.is_file() {
        return None;
    }
    match Document::open(place) {
        Ok(saved) if kind.is_read_by_godot() => saved.encoding_for_godot(),
        Err(Error::Invalid { diagnostic, .. }) if diagnostic.rule == &lints::INVALID_ENCODING => {
            Some(*diagnostic)
        }
        _ => None,
    }
}
