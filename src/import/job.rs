//! Making one prop from a file of art, or giving the new art to one that exists.

use std::path::{Path, PathBuf};

use super::{Art, Earlier, Imported, Options, Unusable};
use crate::base::escape::excerpt;
use crate::base::kind::FileKind;
use crate::check::off_art;
use crate::fs::read::read_bytes;
use crate::json::{Document, Patch};
use crate::model::prop::{ImportRecord, Prop, edit_art};
use crate::project::Asset;
use crate::project::problem::Problem;

pub(crate) struct Job<'a> {
    pub art: &'a Asset,
    pub options: Options,
    pub output: PathBuf,
}

pub(crate) struct Updated {
    pub prop: Prop,
    /// Empty if the art is the same.
    pub patch: Patch,
    pub notes: Vec<String>,
}

impl Job<'_> {
    pub fn create(&self) -> Result<Imported, Problem> {
        self.import(&self.options, None)
    }

    /// Replaces the shapes of the prop whose text is `document`, and keeps all else.
    pub fn update(&self, document: &Document) -> Result<Updated, Problem> {
        let (old, _) = Prop::from_document(document, &self.output)?;
        let earlier = Earlier { record: ImportRecord::of(document), bounds: old.bounds() };
        let mut options = self.options.clone();
        if let Some(record) = &earlier.record {
            options.select = options.select.or(record.select.clone());
            options.drop_background |= record.drop_background;
        }
        let Imported { prop: art, record, mut notes, .. } = self.import(&options, Some(&earlier))?;
        let prop = Prop { shapes: art.shapes, ..old.clone() };
        let were_off = off_art(&old);
        for (anchor, _) in off_art(&prop) {
            let was_on_art = were_off.iter().all(|(other, _)| *other != anchor);
            if was_on_art {
                notes.push(format!("anchor \"{}\" is no longer on the art", excerpt(&anchor.id)));
            }
        }
        let patch = if prop.shapes == old.shapes {
            Patch::default()
        } else {
            edit_art::replace_shapes(document, &prop.shapes, &record)
        };
        Ok(Updated { prop, patch, notes })
    }

    fn import(&self, options: &Options, earlier: Option<&Earlier>) -> Result<Imported, Problem> {
        let name = self.art.path.file_stem().unwrap_or_default().to_string_lossy();
        super::import(&self.read_art()?, &name, options, earlier).map_err(|unusable| self.refusal(unusable))
    }

    fn read_art(&self) -> Result<Art, Problem> {
        let bytes = read_bytes(&self.art.path)?;
        if self.art.kind == FileKind::Png {
            return Art::png(&bytes).map_err(|unusable| self.refusal(unusable));
        }
        let xml = Art::unpacked(bytes).map_err(|unusable| self.refusal(unusable))?;
        let encoding = Art::declared_encoding(&xml).unwrap_or(encoding_rs::UTF_8);
        Ok(Art::Svg(Document::from_bytes(&xml, encoding, &self.art.path)?.text().into()))
    }

    fn refusal(&self, unusable: Unusable) -> Problem {
        match unusable.place {
            Some(place) => {
                Problem::refused(Path::new(&format!("{}:{place}", self.art.path.display())), unusable)
            }
            None => Problem::refused(&self.art.path, unusable),
        }
    }
}
