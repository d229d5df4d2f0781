//! Plays a run and films it.

use std::cell::Cell;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};
use std::{fs, io};

use rayon::prelude::*;

use super::animation::{self, Container};
use super::video::{self, Codec};
use crate::base::geometry::Transform;
use crate::fs::output::{self, Destination, OutputKind};
use crate::fs::{special, write};
use crate::json::Error;
use crate::model::scene::time::TICKS_PER_SECOND;
use crate::model::theme::Theme;
use crate::render::{Camera, Frame, Image, Overlay};
use crate::sim::{Player, Run, Until};

/// Frames per second. A GIF can't go faster than 50, because viewers slow shorter delays down.
const MAX_GIF_FPS: u16 = 50;

/// Where a recording goes.
#[derive(Clone)]
pub(crate) struct Recording {
    pub path: PathBuf,
    format: Format,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Animation(Container),
    Video(Codec),
    /// A folder of PNG files.
    Frames,
}

impl Recording {
    /// A `.gif`, a `.png` or `.apng`, an `.mp4` or `.webm`, a device, which gets a GIF, or a folder of frames.
    pub fn to(path: &Path) -> Result<Self, Error> {
        let format = match Destination::of(path, &["gif", "png", "apng", "mp4", "webm"])? {
            Destination::File if output::has_extension(path, &["mp4"]) => Format::Video(Codec::Mp4),
            Destination::File if output::has_extension(path, &["webm"]) => Format::Video(Codec::Webm),
            Destination::File => Format::Animation(Container::of(path).unwrap_or(Container::Gif)),
            Destination::Folder => Format::Frames,
        };
        if matches!(format, Format::Video(_)) {
            video::check_installed().map_err(|cause| Error::write(path, cause))?;
        }
        Ok(Self { path: path.into(), format })
    }

    /// The size of its frames. Those of a video have even sides.
    pub fn size_for(&self, wanted: [u32; 2]) -> [u32; 2] {
        wanted
            .map(|side| if matches!(self.format, Format::Video(_)) { side.next_multiple_of(2) } else { side })
    }

    /// Refuses to replace anything but recordings of the same format.
    pub fn check(&self, force: bool) -> Result<(), Error> {
        let check = |path: &Path, kind: OutputKind| {
            kind.check(path, force).and_then(|()| output::check_writable(path))
        };
        match self.format {
            Format::Animation(container) => return check(&self.path, container.output_kind()),
            Format::Video(Codec::Mp4) => return check(&self.path, OutputKind::Mp4),
            Format::Video(Codec::Webm) => return check(&self.path, OutputKind::Webm),
            Format::Frames => {}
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
        self.format == Format::Frames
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
    pub overlay: Overlay,
    pub has_timestamp: bool,
}

impl<'a> Filming<'a> {
    /// With the camera of [`Camera::of_scene`], and a timestamp.
    pub fn fitted(
        player: Player,
        last_tick: u32,
        theme: &'a Theme,
        size: [u32; 2],
        overlay: Overlay,
    ) -> Self {
        let camera = Camera::of_scene(&player, last_tick, aspect(size), theme, overlay);
        Self { player, camera, theme, size, overlay, has_timestamp: true }
    }

    /// Plays on to a tick, and returns the view there.
    fn advance(&mut self, tick: u32, size: [u32; 2]) -> Transform {
        self.player.play(Until::Tick(tick), |moment| self.camera.track(moment.run));
        self.camera.view(size)
    }

    fn draw(&self, run: &Run, view: Transform, size: [u32; 2]) -> Image {
        let is_shown = self.overlay == Overlay::Shown;
        Frame {
            run,
            theme: self.theme,
            view,
            areas: is_shown,
            paths: is_shown,
            timestamp: self.has_timestamp,
        }
        .image(size)
    }

    /// Plays on to a tick, and draws it.
    pub fn shoot(&mut self, tick: u32) -> Image {
        let view = self.advance(tick, self.size);
        self.draw(&self.player.run, view, self.size)
    }

    /// Holds a few frames at a time, and returns how many there were. `progress` hears how many are done and
    /// how many there are, and may stop it. No file is then written.
    pub fn record(
        &mut self,
        recording: &Recording,
        ticks: RangeInclusive<u32>,
        fps: u16,
        progress: impl Fn(u32, u32) -> ControlFlow<()>,
    ) -> Result<u32, Error> {
        let (path, size) = (&recording.path, recording.size_for(self.size));
        let fps =
            if recording.format == Format::Animation(Container::Gif) { fps.min(MAX_GIF_FPS) } else { fps };
        let (first_tick, last_tick) = ticks.into_inner();
        let count = ((last_tick - first_tick) * u32::from(fps)).div_ceil(TICKS_PER_SECOND) + 1;
        let tick_of = |frame: u32| {
            last_tick.min(first_tick + (frame * TICKS_PER_SECOND + u32::from(fps) / 2) / u32::from(fps))
        };

        let (is_stopped, batch) = (Cell::new(false), animation::frames_at_once(size));
        let batches = (0..count).step_by(batch).map_while(|first| {
            is_stopped.set(progress(first, count).is_break());
            if is_stopped.get() {
                return None;
            }
            let mut moments = Vec::new();
            for frame in (first..count).take(batch) {
                let view = self.advance(tick_of(frame), size);
                moments.push((view, self.player.run.clone()));
            }
            let images: Vec<_> =
                moments.into_par_iter().map(|(view, run)| self.draw(&run, view, size)).collect();
            Some(images)
        });
        let frames = batches.flatten();
        let unless_stopped = |written| {
            if is_stopped.get() { Err(io::Error::other("the recording was stopped")) } else { written }
        };
        match recording.format {
            Format::Animation(container) => {
                write::streamed(path, |file| {
                    unless_stopped(animation::write(file, container, fps, count, frames))
                })?;
            }
            Format::Video(codec) => {
                write::streamed(path, |file| unless_stopped(video::write(file, codec, size, fps, frames)))?;
            }
            Format::Frames => {
                for (index, frame) in frames.enumerate() {
                    write::derived(&recording.frame(index), &frame.to_png())?;
                }
            }
        }
        Ok(count)
    }
}

pub(crate) fn aspect([width, height]: [u32; 2]) -> f64 {
    f64::from(width) / f64::from(height)
}
