//! Finished pictures: thumbnails, previews, sheets and the frames of a film.

mod clip;
mod figure;
mod filming;
mod gridded;
mod preview;
mod prop;
mod sequence;
mod sheet;
mod storyboard;
mod subtitles;

pub(crate) use clip::ClipPreview;
pub(crate) use figure::FigurePreview;
pub(crate) use filming::{Clock, Filming, of_frame, of_stage};
pub(crate) use preview::{Easing, NO_GRIP_HINT, Preview, holding_sheet};
pub use prop::thumbnail;
pub(crate) use prop::{annotated, contact_sheet};
pub(crate) use sequence::{Position, Segment, Sequence};
pub(crate) use sheet::{Caption, Sheets, TooMany};
pub(crate) use subtitles::SubtitleFormat;

/// Rises with each release that draws the same thing differently. Baselines and the cache record it.
pub(crate) const REVISION: u32 = 3;
