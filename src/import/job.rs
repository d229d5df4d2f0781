//! Making one prop from a piece of art, or giving the new art to one that exists.

use std::path::PathBuf;
use std::sync::Arc;

use super::content::{Content, refusal};
use super::links::source_between;
use super::merge::{Merge, OldShapes};
use super::sheet::{self, Sprite};
use super::{Art, Earlier, Imported, Options, warnings};
use crate::base::escape::excerpt;
use crate::base::geometry::Vec2;
use crate::base::words::Keyword;
use crate::check::off_art;
use crate::json::{Document, Patch};
use crate::model::prop::import_record::{ArtLink, is_as_built, work_fingerprint};
use crate::model::prop::{ImportRecord, Prop};
use crate::project::Asset;
use crate::project::problem::Problem;
use crate::project::settings::{ImportSettings, Tracing};

/// What a prop is made of, in a file of art.
#[derive(Clone)]
pub(crate) enum Part {
    /// Or the element that the prop records.
    Whole,
    Element(String),
    Sprite(Arc<Sprite>),
}

#[derive(Clone)]
pub(crate) struct Job {
    pub art: Arc<Asset>,
    pub settings: Arc<ImportSettings>,
    pub part: Part,
    pub output: PathBuf,
    /// With the links in its folders resolved.
    pub output_place: PathBuf,
}

/// `build` may remove a prop that it made, once the art is gone.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Maker {
    Import,
    Build,
}

pub(crate) struct Created {
    pub imported: Imported,
    pub document: Document,
}

pub(crate) struct Updated {
    pub prop: Prop,
    /// Empty if the art is the same.
    pub patch: Patch,
    pub notes: Vec<String>,
    /// What both the user and the artist have changed. The prop keeps its own.
    pub conflicts: Vec<String>,
}

impl Job {
    pub fn create(&self, maker: Maker) -> Result<Created, Problem> {
        let (content, link) = self.read(None)?;
        let art = self.decode(content)?;
        let mut imported = self.import(&art, &self.options(None), None)?;
        imported.record.link = Some(link);
        imported.record.metadata = self.settings.metadata.clone();
        let mut document = imported.prop.to_imported_document(&imported.record);
        if maker == Maker::Build {
            imported.record.built = Some(work_fingerprint(&document));
            document = imported.prop.to_imported_document(&imported.record);
        }
        warnings::note(&document, &mut imported.notes);
        if let Art::Png { image, .. } = &art
            && !self.is_of_sprite()
        {
            imported.notes.extend(sheet::note_if_sheet(image));
        }
        Ok(Created { imported, document })
    }

    /// Whether an update would leave a prop with this record as it is.
    pub fn is_current(&self, record: &ImportRecord) -> Result<bool, Problem> {
        let (_, link) = self.read(Some(record))?;
        Ok(self.has_same_art(record, &link)
            && record.link == Some(link)
            && self.settings.metadata == record.metadata)
    }

    fn has_same_art(&self, record: &ImportRecord, link: &ArtLink) -> bool {
        record.shapes.is_some()
            && record.link.as_ref().is_some_and(|earlier| earlier.checksum == link.checksum)
            && record.reading == self.options(Some(record)).reading()
    }

    /// Merges the art into the prop whose text is `document`.
    pub fn update(&self, document: &Document, old_shapes: OldShapes) -> Result<Updated, Problem> {
        let (old, _) = Prop::from_document(document, &self.output)?;
        let earlier = ImportRecord::of(document);
        let (content, link) = self.read(earlier.as_ref())?;
        let options = self.options(earlier.as_ref());
        let mut merge = Merge::new(document);
        if old_shapes != OldShapes::MergedUnasked {
            merge.notes.extend(earlier.as_ref().and_then(|record| options.note_if_placed_otherwise(record)));
        }
        let mut record = match &earlier {
            Some(record) if old_shapes != OldShapes::Replaced && self.has_same_art(record, &link) => {
                record.clone()
            }
            _ => {
                let placed = Earlier { record: earlier.clone(), bounds: old.bounds() };
                let mut art = self.import(&self.decode(content)?, &options, Some(&placed))?;
                merge.notes.append(&mut art.notes);
                merge.take_art(&self.output, earlier.as_ref(), &mut art, old_shapes)?;
                art.record
            }
        };
        let given = earlier.as_ref().map(|record| record.metadata.clone()).unwrap_or_default();
        merge.take_metadata(&given, &self.settings.metadata);
        let Merge { document: mut merged, mut notes, conflicts } = merge;
        record.link = Some(link);
        record.metadata = self.settings.metadata.clone();
        if merged.text() != document.text() {
            record.built = is_as_built(document).then(|| work_fingerprint(&merged));
        } else {
            record.built = earlier.as_ref().and_then(|earlier| earlier.built.clone());
        }
        if earlier.as_ref() != Some(&record) {
            merged = merged.patched(&record.patch(&merged));
        }
        let (prop, _) = Prop::from_document(&merged, &self.output)?;
        let were_off = off_art(&old);
        for (anchor, _) in off_art(&prop) {
            if were_off.iter().all(|(other, _)| other.id != anchor.id) {
                notes.push(format!("anchor \"{}\" is no longer on the art", excerpt(&anchor.id)));
            }
        }
        Ok(Updated { patch: Patch::between(document.text(), merged.text()), prop, notes, conflicts })
    }

    /// What the settings leave open is as it was for the `earlier` import.
    fn options(&self, earlier: Option<&ImportRecord>) -> Options {
        let element = if let Part::Element(id) = &self.part { Some(id.as_str()) } else { None };
        let mut options = Options::new(&self.settings, element);
        options.config = self.art.config.clone();
        // The name of a file that holds several things says nothing of any one.
        let files = if matches!(self.part, Part::Whole) { &[&self.art.path, &self.output][..] } else { &[] };
        options.file_names =
            files.iter().flat_map(|it| it.file_stem()).map(|it| it.to_string_lossy().into()).collect();
        if let Some(ImportRecord { reading, .. }) = earlier {
            options.select = options.select.or(reading.select.clone());
            options.drop_background = self.settings.drop_background.unwrap_or(reading.drop_background);
            options.tolerance = options.tolerance.or(reading.tolerance);
            options.tracing = options.tracing.or(reading.trace.as_deref().and_then(Tracing::parse));
        }
        options
    }

    /// The art, and the link to it.
    fn read(&self, earlier: Option<&ImportRecord>) -> Result<(Content, ArtLink), Problem> {
        let (content, sprite) = match &self.part {
            Part::Sprite(sprite) => (Content::Sprite(sprite.clone()), Some(sprite.name.clone())),
            Part::Whole | Part::Element(_) => (Content::read(&self.art)?, None),
        };
        let checksum = content.checksum();
        let source = source_between(&self.output_place, &self.art.place);
        // A path that has changed shows that the prop or its art was moved by other means than `mv`.
        let earlier = earlier.and_then(|record| record.link.as_ref());
        let is_moved =
            earlier.is_some_and(|link| link.is_moved || (link.source != source && link.checksum == checksum));
        Ok((content, ArtLink { source, checksum, sprite, is_moved }))
    }

    fn is_of_sprite(&self) -> bool {
        matches!(self.part, Part::Sprite(_))
    }

    fn decode(&self, content: Content) -> Result<Art, Problem> {
        Ok(match content {
            Content::Svg(text) => Art::Svg(text),
            Content::Sprite(sprite) => Art::Png { image: sprite.image.clone(), corner: sprite.corner },
            Content::Png(bytes) => {
                let image = Art::image(&bytes).map_err(|unusable| refusal(&self.art.path, unusable))?;
                Art::Png { image, corner: Vec2::ZERO }
            }
        })
    }

    fn import(&self, art: &Art, options: &Options, earlier: Option<&Earlier>) -> Result<Imported, Problem> {
        let namesake = if self.is_of_sprite() { &self.output } else { &self.art.path };
        let name = namesake.file_stem().unwrap_or_default().to_string_lossy();
        super::import(art, &name, options, earlier).map_err(|unusable| refusal(&self.art.path, unusable))
    }
}
