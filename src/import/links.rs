//! Which props are made of which art.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::content::Content;
use crate::base::escape::portable;
use crate::base::paths::flattened;
use crate::json::Document;
use crate::model::prop::ImportRecord;
use crate::model::prop::import_record::ArtLink;
use crate::project::Asset;

/// How a prop names its art. Both have the links in their folders resolved.
pub(crate) fn source_between(prop: &Path, art: &Path) -> String {
    let relative = prop.parent().and_then(|folder| pathdiff::diff_paths(art, folder));
    portable(&relative.unwrap_or_else(|| art.into()))
}

pub(crate) fn art_of(prop: &Path, link: &ArtLink) -> PathBuf {
    flattened(&prop.with_file_name(link.source.replace('\\', "/")))
}

/// A prop that names its art.
pub(crate) struct Linked {
    pub path: PathBuf,
    pub place: PathBuf,
    pub record: ImportRecord,
    /// The place of the art, which may be gone.
    pub art: PathBuf,
    /// Whether it has left the folder that it was imported into.
    pub is_moved: bool,
}

impl Linked {
    /// The error is the text that can't be read.
    fn read(prop: &Asset) -> Result<Option<Self>, Document> {
        let Some(document) = Document::open(&prop.path).ok().filter(|it| it.text().contains("\"source\""))
        else {
            return Ok(None);
        };
        let reading = document.read(|root, _| Ok(root.as_object().and_then(ImportRecord::read)));
        Ok(reading.value.ok_or(document)?.and_then(|record| {
            let link = record.link.as_ref()?;
            let art = art_of(&prop.place, link);
            Some(Self {
                path: prop.path.clone(),
                place: prop.place.clone(),
                is_moved: link.is_moved,
                art,
                record,
            })
        }))
    }

    pub fn sprite(&self) -> Option<&str> {
        self.record.link.as_ref()?.sprite.as_deref()
    }
}

#[derive(Default)]
pub(crate) struct Links {
    /// In path order.
    pub props: Vec<Linked>,
    /// The text of each prop that may name its art, but is not valid JSON.
    unread: Vec<Document>,
    by_art: HashMap<PathBuf, Vec<usize>>,
    by_place: HashMap<PathBuf, usize>,
}

impl Links {
    /// `art` is where a prop's own is looked for, if its path leads nowhere.
    pub fn among(props: &[Asset], art: &[&Asset]) -> Self {
        let mut links = Self::default();
        let distinct = props.par_iter().filter(|prop| !prop.is_alias);
        for reading in distinct.map(Linked::read).collect::<Vec<_>>() {
            match reading {
                Ok(linked) => links.props.extend(linked),
                Err(document) => links.unread.push(document),
            }
        }
        links.find_lost_art(art);
        for (index, prop) in links.props.iter().enumerate() {
            links.by_art.entry(prop.art.clone()).or_default().push(index);
            links.by_place.insert(prop.place.clone(), index);
        }
        links
    }

    /// A prop or its art may have been moved by other means than `mv`. The art is then known by its checksum, if
    /// no other prop has it.
    fn find_lost_art(&mut self, art: &[&Asset]) {
        let mut unclaimed: HashMap<_, _> = art.iter().map(|asset| (asset.place.as_path(), *asset)).collect();
        let mut lost = Vec::new();
        for prop in &mut self.props {
            if unclaimed.remove(prop.art.as_path()).is_none() && !prop.art.exists() {
                lost.push(prop);
            }
        }
        if lost.is_empty() {
            return;
        }
        let mut candidates: Vec<_> = unclaimed.into_values().collect();
        candidates.sort_by(|a, b| b.path.cmp(&a.path));
        let checksum = |asset: &Asset| Some(Content::read(asset).ok()?.checksum());
        let by_checksum: HashMap<_, _> =
            candidates.iter().filter_map(|asset| Some((checksum(asset)?, &asset.place))).collect();
        for prop in lost {
            if let Some(place) = prop.record.link.as_ref().and_then(|link| by_checksum.get(&link.checksum)) {
                prop.art = place.to_path_buf();
                prop.is_moved = true;
            }
        }
    }

    pub fn of_art(&self, place: &Path) -> impl Iterator<Item = &Linked> + Clone {
        self.by_art.get(place).into_iter().flatten().map(|index| &self.props[*index])
    }

    /// Whether a prop that can't be read names a file like this one.
    pub fn may_be_unread(&self, art: &Path) -> bool {
        let name = format!("{}\"", art.file_name().unwrap_or_default().to_string_lossy());
        self.unread.iter().any(|document| document.text().contains(&name))
    }

    pub fn at(&self, place: &Path) -> Option<&Linked> {
        self.by_place.get(place).map(|index| &self.props[*index])
    }
}
