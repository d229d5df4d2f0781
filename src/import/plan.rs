//! Which props a batch of art is for: one for each file or part of it, wherever that has gone since.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::content::refusal;
use super::job::{Job, Part};
use super::links::{Linked, Links};
use super::sheet::{self, Known};
use super::{Art, Unusable};
use crate::base::escape::shown;
use crate::base::geometry::Rect;
use crate::base::kind::FileKind;
use crate::fs::read::read_bytes;
use crate::project::Asset;
use crate::project::problem::Problem;
use crate::project::settings::{ImportSettings, Split};

/// What one prop is to be made of.
pub(crate) struct Wanted {
    pub art: Arc<Asset>,
    pub settings: Arc<ImportSettings>,
    pub part: Part,
    /// Its path under the output folder, with any extension.
    pub name: PathBuf,
}

/// Leaves out each PNG beside an SVG of the same name, which is taken to be a picture of it.
pub(crate) fn without_pictures_of_svgs(art: &mut Vec<Asset>, is_named: impl Fn(&Asset) -> bool) {
    let stem = |asset: &Asset| asset.path.with_extension("");
    let svg_stems: HashSet<_> = art.iter().filter(|asset| asset.kind == FileKind::Svg).map(stem).collect();
    art.retain(|asset| asset.kind == FileKind::Svg || !svg_stems.contains(&stem(asset)) || is_named(asset));
}

/// One for the file, or for each of its sprites or selected elements.
pub(crate) fn wanted(art: &Asset, settings: ImportSettings, links: &Links) -> Result<Vec<Wanted>, Problem> {
    let numbered = |suffix: &str| {
        let mut name = art.relative.with_extension("").into_os_string();
        name.push(format!("-{}.png", suffix.replace(|c: char| !c.is_alphanumeric() && c != '_', "-")));
        PathBuf::from(name)
    };
    let parts: Vec<_> = match (&settings.split, settings.select.as_deref().unwrap_or_default()) {
        (Some(split), _) => {
            let name = |sprite: &str| match split {
                Split::Atlas(_) => art.relative.with_file_name("").join(sheet::file_name(sprite)),
                Split::Islands | Split::Grid(_) => numbered(sprite),
            };
            sprites(art, split, links)?
                .into_iter()
                .map(|it| (name(&it.name), Part::Sprite(Arc::new(it))))
                .collect()
        }
        (None, []) => vec![(art.relative.clone(), Part::Whole)],
        (None, [id]) => vec![(art.relative.clone(), Part::Element(id.clone()))],
        (None, ids) => ids.iter().map(|id| (numbered(id), Part::Element(id.clone()))).collect(),
    };
    let art = Arc::new(art.clone());
    let settings = Arc::new(settings);
    let one = |(name, part)| Wanted { art: art.clone(), settings: settings.clone(), part, name };
    Ok(parts.into_iter().map(one).collect())
}

fn sprites(art: &Asset, split: &Split, links: &Links) -> Result<Vec<sheet::Sprite>, Problem> {
    let refused = |unusable| refusal(&art.path, unusable);
    if art.kind != FileKind::Png {
        return Err(refused(Unusable::because("--split takes a PNG; for the parts of an SVG, use --select")));
    }
    let image = Art::image(&read_bytes(&art.path)?).map_err(refused)?;
    let known = |prop: &Linked| {
        let bounds = prop.record.shapes.iter().flatten().map(|shape| shape.bounds).reduce(Rect::union)?;
        Some(Known { number: prop.sprite()?.parse().ok()?, bounds })
    };
    match split {
        Split::Islands => {
            let known: Vec<_> = links.of_art(&art.place).filter_map(known).collect();
            sheet::islands(&image, &known).map_err(refused)
        }
        Split::Grid(cell) => sheet::cells(&image, *cell).map_err(refused),
        Split::Atlas(file) => sheet::framed(&image, file),
    }
}

impl Wanted {
    pub fn job(&self, output: PathBuf, output_place: PathBuf) -> Job {
        Job {
            art: self.art.clone(),
            settings: self.settings.clone(),
            part: self.part.clone(),
            output,
            output_place,
        }
    }

    /// The props that are made of it already.
    pub fn props<'a>(&self, links: &'a Links) -> Vec<&'a Linked> {
        let is_of_it = |prop: &&Linked| match &self.part {
            Part::Whole => prop.sprite().is_none(),
            Part::Element(id) => prop.record.reading.select.as_ref() == Some(id),
            Part::Sprite(sprite) => prop.sprite() == Some(&sprite.name),
        };
        links.of_art(&self.art.place).filter(is_of_it).collect()
    }

    /// Those of them that take the place of a new prop in `folder`, which has its links resolved.
    pub fn stand_ins<'a>(&self, links: &'a Links, folder: &Path) -> Vec<&'a Linked> {
        let mut props = self.props(links);
        props.retain(|prop| prop.is_moved || prop.place.starts_with(folder));
        props
    }

    /// Refuses to make one prop of a sheet that has been split into `folder`.
    pub fn check_not_split(&self, links: &Links, folder: &Path) -> Result<(), Problem> {
        let mut sprites = links.of_art(&self.art.place).filter(|prop| prop.sprite().is_some());
        match (&self.part, sprites.find(|prop| prop.place.starts_with(folder))) {
            (Part::Whole, Some(prop)) => Err(Problem::refused(
                &self.art.path,
                format!("{} is one of its sprites, so say how to split it", shown(&prop.path)),
            )),
            _ => Ok(()),
        }
    }
}

/// For art whose prop would go where that of other art is.
pub(crate) fn taken(art: &Path, other: &Linked) -> Problem {
    let source = other.record.link.as_ref().map_or("", |link| &link.source);
    let reason = format!(
        "{} is made of {}; move that with `stickstage mv`",
        shown(&other.path),
        shown(Path::new(source))
    );
    Problem::refused(art, reason)
}
