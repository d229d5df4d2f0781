//! A piece of art as it is read from the disk, before it is understood.

use std::path::Path;
use std::sync::Arc;

use super::art::Art;
use super::sheet::Sprite;
use super::unusable::Unusable;
use crate::base::kind::FileKind;
use crate::fs::checksum;
use crate::fs::read::read_bytes;
use crate::json::Document;
use crate::project::Asset;
use crate::project::problem::Problem;

pub(super) enum Content {
    Svg(String),
    Png(Vec<u8>),
    Sprite(Arc<Sprite>),
}

impl Content {
    pub fn read(art: &Asset) -> Result<Self, Problem> {
        let bytes = read_bytes(&art.path)?;
        if art.kind == FileKind::Png {
            return Ok(Self::Png(bytes));
        }
        let xml = Art::unpacked(bytes).map_err(|unusable| refusal(&art.path, unusable))?;
        let encoding = Art::declared_encoding(&xml).unwrap_or(encoding_rs::UTF_8);
        Ok(Self::Svg(Document::from_bytes(&xml, encoding, &art.path)?.text().into()))
    }

    /// It doesn't depend on an SVG's encoding or line ends, which git and editors change unasked.
    pub fn checksum(&self) -> String {
        match self {
            Self::Svg(text) => checksum::of(text.trim().replace("\r\n", "\n").replace('\r', "\n").as_bytes()),
            Self::Png(bytes) => checksum::of(bytes),
            Self::Sprite(sprite) => sprite.checksum(),
        }
    }
}

pub(super) fn refusal(art: &Path, unusable: Unusable) -> Problem {
    match unusable.place {
        Some(place) => Problem::refused(Path::new(&format!("{}:{place}", art.display())), unusable),
        None => Problem::refused(art, unusable),
    }
}
