//! Plays a run and films it.

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::animation::{self, Container};
use super::{Camera, Frame, Image, Survey};
use crate::document::{Error, limits, special, write};
use crate::project::output::{self, Destination, OutputKind};
use crate::scene::time::TICKS_PER_SECOND;
use crate::sim::{Player, Run, Until};
use crate::theme::{Bundled, Theme};

/// Frames per second. A GIF can't go faster than 50, because viewers slow shorter delays down.
const MAX_GIF_FPS: u16 = 50;

/// A picture of a run as it stands, in the default theme, fitted to its props, its figures and where
/// they are going.
///
/// Each side is brought within 1 to 8,192 px.
///
/// ```
/// let (scene, _) = stickstage::Scene::load("scenes/greeting.scene")?;
/// let mut run = stickstage::Run::start(&scene);
/// let before = stickstage::frame(&run, 320, 180);
/// (0..30).for_each(|_| drop(run.step()));
/// assert_ne!(stickstage::frame(&run, 320, 180), before);
/// # Ok::<(), stickstage::Error>(())
/// ```
pub fn frame(run: &Run, width: u32, height: u32) -> Image {
    let (theme, size) =
        (&Bundled::Dark.theme(), [width, height].map(|side| side.clamp(1, limits::IMAGE_SIDE)));
    let view = Camera::Fixed(Survey::at_a_glance(run, theme)).view(size);
    Frame { run, theme, view, areas: false, paths: false }.image(size)
}

/// Where a recording goes.
#[derive(Clone)]
pub(crate) struct Recording {
    pub path: PathBuf,
    /// `None` for a folder of frames.
    container: Option<Container>,
}

impl Recording {
    /// A `.gif`, a `.png` or `.apng`, a device, which gets a GIF, or a folder of frames.
    pub fn to(path: &Path) -> Result<Self, Error> {
        let container = match Destination::of(path, &["gif", "png", "apng"])? {
            Destination::File => Some(Container::of(path).unwrap_or(Container::Gif)),
            Destination::Folder => None,
        };
        Ok(Self { path: path.into(), container })
    }

    /// Refuses to replace anything but pictures of the same format.
    pub fn check(&self, force: bool) -> Result<(), Error> {
        let check = |path: &Path, kind: OutputKind| {
            kind.check(path, force).and_then(|()| output::check_writable(path))
        };
        if let Some(container) = self.container {
            return check(&self.path, container.output_kind());
        }
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        let mut frames: Vec<_> =
            entries.map(|entry| entry.path()).filter(|path| self.has_frame(path)).collect();
        frames.sort();
        frames.iter().try_for_each(|frame| check(frame, OutputKind::Png))
    }

    /// Whether one of the frames may be written to a path.
    pub fn has_frame(&self, path: &Path) -> bool {
        let index = path.file_stem().and_then(|stem| stem.to_str()?.strip_prefix("frame_")?.parse().ok());
        self.container.is_none()
            && !special::is_stream(path)
            && index.is_some_and(|index| output::is_same_file(&self.frame(index), path))
    }

    fn frame(&self, index: usize) -> PathBuf {
        self.path.join(format!("frame_{index:06}.png"))
    }
}

pub(crate) struct Filming<'a> {
    /// At time zero.
    pub player: Player,
    pub camera: Camera,
    pub theme: &'a Theme,
    pub size: [u32; 2],
    pub overlay: bool,
}

impl<'a> Filming<'a> {
    /// With a camera that holds still and shows everything that happens up to a tick.
    pub fn fitted(player: Player, last_tick: u32, theme: &'a Theme, size: [u32; 2], overlay: bool) -> Self {
        let (mut rehearsal, mut survey) = (player.clone(), Survey::new(&player.run));
        rehearsal.play(Until::Tick(last_tick), |moment| survey.observe(moment.run, theme));
        Self { player, camera: Camera::Fixed(survey.bounds(overlay)), theme, size, overlay }
    }

    /// Plays on to a tick, and draws it.
    pub fn shoot(&mut self, tick: u32) -> Image {
        self.player.play(Until::Tick(tick), |moment| self.camera.track(moment.run));
        Frame {
            run: &self.player.run,
            theme: self.theme,
            view: self.camera.view(self.size),
            areas: self.overlay,
            paths: self.overlay,
        }
        .image(self.size)
    }

    /// Holds one frame at a time. `progress` hears how many frames are done, and how many there are.
    pub fn record(
        &mut self,
        recording: &Recording,
        ticks: RangeInclusive<u32>,
        fps: u16,
        progress: impl Fn(u32, u32),
    ) -> Result<u32, Error> {
        let Recording { path, container } = recording;
        let container = *container;
        let fps = if container == Some(Container::Gif) { fps.min(MAX_GIF_FPS) } else { fps };
        let (first_tick, last_tick) = ticks.into_inner();
        let count = ((last_tick - first_tick) * u32::from(fps)).div_ceil(TICKS_PER_SECOND) + 1;
        let mut frames = (0..count).map(|frame| {
            progress(frame, count);
            let tick = first_tick + (frame * TICKS_PER_SECOND + u32::from(fps) / 2) / u32::from(fps);
            self.shoot(tick.min(last_tick))
        });
        match container {
            Some(container) => {
                write::streamed(path, |file| animation::write(file, container, fps, count, frames))?
            }
            None => frames
                .by_ref()
                .enumerate()
                .try_for_each(|(index, frame)| write::derived(&recording.frame(index), &frame.to_png()))?,
        }
        Ok(count)
    }
}
