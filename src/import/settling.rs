//! Settling what the options leave to the art: its size in life, and whether to mirror it.

use super::grips;
use super::options::{DEFAULT_TOLERANCE, Options};
use super::placement::DEFAULT_SIZE;
use crate::base::geometry::{snap, tidy};
use crate::model::prop::size::{PIXELS_PER_CM, visible_length};
use crate::model::prop::{Preset, Prop, Size};
use crate::project::settings::Mirror;

/// What the art marks, which shows that its artist has settled something.
#[derive(Clone, Copy)]
pub(super) struct Marks {
    pub origin: bool,
    pub grip: bool,
}

/// The options for a new prop, with `auto` filled in where it is the default.
fn with_defaults(options: &Options, marks: Marks) -> Options {
    let mut options = options.clone();
    if options.preset == Some(Preset::Auto) && !marks.origin {
        if options.scale.is_none() {
            options.size.get_or_insert(Size::Auto);
        }
        options.mirror.get_or_insert(Mirror::Auto);
    }
    if marks.grip && options.mirror == Some(Mirror::Auto) {
        options.mirror = None;
    }
    options
}

/// Options with nothing left to settle. `draft` makes the art as some options place it.
pub(super) fn settled<E>(
    options: &Options,
    marks: Marks,
    draft: impl FnOnce(&Options) -> Result<Prop, E>,
) -> Result<Options, E> {
    let mut options = with_defaults(options, marks);
    let goes_by_art = options.mirror == Some(Mirror::Auto) || options.size == Some(Size::Auto);
    if !goes_by_art && !matches!(options.size, Some(Size::Centimetres(_))) {
        return Ok(options);
    }
    let art = draft(&Options { size: Some(Size::Pixels(DEFAULT_SIZE)), tolerance: None, ..options.clone() })?;
    let suggestions =
        if goes_by_art { grips::suggest(&art, &options.things_named(&art.name)) } else { Vec::new() };
    let best = suggestions.first();
    if options.mirror == Some(Mirror::Auto) && best.is_some_and(|best| best.faces_left) {
        options.mirror = Some(Mirror::X);
    }
    let length_cm = match options.size {
        Some(Size::Centimetres(length)) => Some(length),
        Some(Size::Auto) => best.map(|best| visible_length(best.length_cm)),
        Some(Size::Pixels(_)) | None => None,
    };
    if let Some(length_cm) = length_cm {
        let zoom = length_cm * PIXELS_PER_CM / art.length();
        options.size = Some(Size::Pixels(zoom * DEFAULT_SIZE));
        // A small thing's curves stay as smooth in its thumbnail as any other's.
        if zoom < 1.0 {
            options.tolerance.get_or_insert(tidy(snap(DEFAULT_TOLERANCE * zoom, 0.001)).max(0.001));
        }
    }
    Ok(options)
}
