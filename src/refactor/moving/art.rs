//! Keeping the link between a prop and its art, whichever of them moves.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::mover::Mover;
use crate::base::kind::FileKind;
use crate::fs::paths::from_here;
use crate::import::links::{art_of, source_between};
use crate::json::Document;
use crate::model::prop::ImportRecord;
use crate::project::plan::Rewrite;

impl Mover<'_> {
    pub fn mend_links_to_art(&mut self, moved: &[&PathBuf]) {
        let has_art_moved =
            moved.iter().any(|file| matches!(FileKind::of(file), Some(FileKind::Svg | FileKind::Png)));
        let is_concerned = |file: &Path| {
            FileKind::of(file) == Some(FileKind::Prop) && (has_art_moved || self.mapping.get(file).is_some())
        };
        let props = self.inventory.distinct_files(is_concerned);
        let rewrites: Vec<_> = props.par_iter().filter_map(|place| self.relinked(place)).collect();
        self.plan.rewrites.extend(rewrites);
    }

    fn relinked(&self, place: &Path) -> Option<Rewrite> {
        let path = from_here(place);
        let document = Document::open_newest(&path, &*self.request.roots.sources).ok();
        let document = document.filter(|it| it.text().contains("\"source\""))?;
        let mut record = ImportRecord::of(&document)?;
        let link = record.link.as_mut()?;
        let earlier = link.clone();
        let art = art_of(place, link);
        let new_place = self.mapping.apply(place);
        let new_art = self.mapping.apply(&art);
        if art_of(&new_place, link) != new_art {
            link.source = source_between(&new_place, &new_art);
        }
        link.is_moved |=
            new_place.parent() != place.parent() && (new_art == art || link.source != earlier.source);
        if *link == earlier {
            return None;
        }
        let patch = record.patch(&document);
        let rewrite = Rewrite::new(&path, document, patch, "mended the link to its art".into());
        Some(Rewrite { moved_to: self.mapping.get(place).as_deref().map(from_here), ..rewrite })
    }
}
