//! What is recorded of an asset.

use super::artifact::Artifact;
use super::gameplay;
use crate::base::kind::FileKind;
use crate::base::words::Keyword;
use crate::export::timeline::Places;
use crate::film::{Overlay, Rehearsal, aspect};
use crate::model::clip::Clip;
use crate::model::prop::Prop;
use crate::model::rig::{Facing, Figure, Framing};
use crate::model::scene::{FrameSize, Scene};
use crate::model::theme::Theme;
use crate::picture::{self, ClipPreview, Clock, FigurePreview, Filming, Preview, Sheets, TooMany};
use crate::raster::Image;
use crate::review::summary;
use crate::sim::{History, Player, Until};

/// Pixels along a thumbnail, and along each cell of a holding sheet.
const SIZE: u32 = 256;
const STRIP_SIZE: u32 = 128;
const FRAME_SIZE: FrameSize = FrameSize::ShortSide(360);
const KEY_FRAMES: u32 = 4;

const HOLDING: &str = "holding.png";
const THUMBNAIL: &str = "thumbnail.png";
const GAMEPLAY: &str = "gameplay.txt";
const FACINGS: &str = "facings.png";
const STRIP: &str = "strip.png";
const TIMELINE: &str = "timeline.txt";
/// What starts a timeline.
pub(super) const FIRST_HASH: &str = "Starts with hash ";

pub(crate) struct Snapshot {
    pub artifact: Artifact,
    pub(super) subject: Subject,
}

/// What a snapshot shows, as far as comparing it with another revision's depends on that.
pub(super) enum Subject {
    /// A prop, a figure or a clip on its own.
    Still,
    Frame,
    Timeline,
}

/// The grips of a sheet go by ID, so that the order of a file's keys doesn't matter.
fn holding_sheet(prop: &Prop, theme: &Theme, sheets: &Sheets) -> Result<Image, TooMany> {
    let mut sorted = prop.clone();
    sorted.anchors.sort_by(|a, b| a.id.cmp(&b.id));
    Preview::new(&sorted, &Figure::default(), theme).sheet(SIZE, sheets)
}

pub(super) fn of_prop(prop: &Prop, theme: &Theme, sheets: &Sheets) -> Result<Vec<Snapshot>, TooMany> {
    let artifacts = [
        Artifact::Picture(holding_sheet(prop, theme, sheets)?),
        Artifact::Picture(picture::thumbnail(prop, SIZE)),
        Artifact::Text(gameplay::of_prop(prop)),
    ];
    Ok(artifacts.map(|artifact| Snapshot { artifact, subject: Subject::Still }).into())
}

pub(crate) fn of_figure(figure: &Figure, theme: &Theme) -> Result<Vec<Snapshot>, TooMany> {
    let preview =
        FigurePreview { figure, facings: Facing::ALL, moods: &[figure.mood], framing: Framing::Full, theme };
    let artifacts = [Artifact::Picture(preview.image(SIZE)?), Artifact::Text(gameplay::of_figure(figure))];
    Ok(artifacts.map(|artifact| Snapshot { artifact, subject: Subject::Still }).into())
}

/// A strip, and the values that twelve frames can't show.
pub(super) fn of_clip(clip: &Clip, theme: &Theme) -> Result<Vec<Snapshot>, TooMany> {
    let strip =
        ClipPreview { clip, figure: &Figure::default(), facing: Facing::Right, theme }.strip(STRIP_SIZE)?;
    let artifacts = [Artifact::Picture(strip), Artifact::Text(gameplay::of_clip(clip))];
    Ok(artifacts.map(|artifact| Snapshot { artifact, subject: Subject::Still }).into())
}

/// What follows the file name in each baseline of an asset, in the order of its snapshots.
pub(super) fn suffixes(kind: FileKind) -> Vec<String> {
    match kind {
        FileKind::Scene | FileKind::Skit => {
            (0..KEY_FRAMES).map(|index| format!("frame-{index}.png")).chain([TIMELINE.into()]).collect()
        }
        FileKind::Clip => vec![STRIP.into(), GAMEPLAY.into()],
        FileKind::Figure => vec![FACINGS.into(), GAMEPLAY.into()],
        _ => [HOLDING, THUMBNAIL, GAMEPLAY].map(String::from).into(),
    }
}

/// Frames at equal steps through the run, and its timeline with the first and last hashes.
pub(crate) fn of_scene(scene: &Scene, theme: &Theme) -> Vec<Snapshot> {
    let limit = scene.usual_limit();
    let start = Player::new(scene);
    let mut player = start.clone();
    let mut history = History::default();
    let size = scene.pixels(FRAME_SIZE);
    let mut rehearsal = Rehearsal::new(&start, limit, aspect(size));
    player.play(Until::Rest { limit }, |moment| {
        rehearsal.observe(moment.run, theme);
        history.extend(moment.events);
    });
    let last_tick = rehearsal.cues.last_tick(player.run.tick()).min(limit);
    let mut cues = rehearsal.cues.listing();
    if !cues.is_empty() {
        cues.push('\n');
    }
    let film = rehearsal.finish(player.clone(), last_tick, theme, Overlay::Shown);
    // The first hash covers actions that have left no trace in the last one, such as speech that no frame shows.
    let first_line = format!("{FIRST_HASH}{}\n\n", start.run.state_hash());
    let mut filming = Filming { film, theme, size, clock: Clock::Shown };
    let frames = (0..KEY_FRAMES).map(|index| Snapshot {
        artifact: Artifact::Picture(filming.shoot(last_tick * index / (KEY_FRAMES - 1))),
        subject: Subject::Frame,
    });
    let timeline = Snapshot {
        artifact: Artifact::Text(first_line + &cues + &summary::text(&player.run, &history, Places::Hidden)),
        subject: Subject::Timeline,
    };
    frames.chain([timeline]).collect()
}
