//! Writing a film as an animation, a video, a page, a sound file or a folder of frames.

use std::cell::Cell;
use std::convert::identity;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rayon::prelude::*;

use super::animation::{self, Container};
use super::bake::Reel;
use super::frame_rate::FrameRate;
use super::video::{self, Codec};
use super::web::{self, Page, Screen};
use super::yuv::YuvFrame;
use crate::fs::output::{self, Destination, OutputKind};
use crate::fs::{special, write};
use crate::json::Error;
use crate::picture::{Position, Sequence};
use crate::raster::Image;
use crate::sound::{Soundtrack, Track};

/// A GIF can't go faster, because viewers slow shorter delays down.
const MAX_GIF_RATE: FrameRate = FrameRate::whole(50);

/// Where a recording goes.
#[derive(Clone)]
pub(crate) struct Recording {
    pub path: PathBuf,
    format: Format,
    is_muted: bool,
}

pub(crate) struct Recorded {
    /// A sound file has none.
    pub frames: u32,
    /// What its sound lacks, and why.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Animation(Container),
    Video(Codec),
    Page,
    Svg,
    Wav,
    /// A folder of PNG files.
    Frames,
}

impl Recording {
    /// A `.gif`, a `.png` or `.apng`, an `.mp4` or `.webm`, an `.html` or `.svg`, a `.wav`, or a folder of frames.
    /// A device gets a GIF.
    pub fn to(path: &Path) -> Result<Self, Error> {
        let format =
            match Destination::of(path, &["gif", "png", "apng", "mp4", "webm", "html", "svg", "wav"])? {
                Destination::File if output::has_extension(path, &["mp4"]) => Format::Video(Codec::Mp4),
                Destination::File if output::has_extension(path, &["webm"]) => Format::Video(Codec::Webm),
                Destination::File if output::has_extension(path, &["html"]) => Format::Page,
                Destination::File if output::has_extension(path, &["svg"]) => Format::Svg,
                Destination::File if output::has_extension(path, &["wav"]) => Format::Wav,
                Destination::File => Format::Animation(Container::of(path).unwrap_or(Container::Gif)),
                Destination::Folder => Format::Frames,
            };
        if matches!(format, Format::Video(_)) {
            video::check_installed().map_err(|cause| Error::write(path, cause))?;
        }
        Ok(Self { path: path.into(), format, is_muted: false })
    }

    /// With no sound.
    pub fn muted(self) -> Result<Self, Error> {
        if self.format == Format::Wav {
            return Err(Error::refusal(&self.path, "a .wav file has only sound; leave out --mute"));
        }
        Ok(Self { is_muted: true, ..self })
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
            Format::Page | Format::Svg => return check(&self.path, OutputKind::VectorRecording),
            Format::Wav => return check(&self.path, OutputKind::Wav),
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

    /// The end of a longer recording would play on after this one.
    fn remove_frames_from(&self, first: usize) -> Result<(), Error> {
        for frame in (first..).map(|index| self.frame(index)).take_while(|frame| frame.is_file()) {
            fs::remove_file(&frame).map_err(|cause| Error::write(&frame, cause))?;
        }
        Ok(())
    }

    /// `progress` hears how many frames are done and how many there are, and may stop it. No file is then written.
    pub fn record(
        &self,
        sequence: &mut Sequence<'_>,
        rate: FrameRate,
        progress: impl Fn(u32, u32) -> ControlFlow<()>,
    ) -> Result<Recorded, Error> {
        let has_sound =
            !self.is_muted && matches!(self.format, Format::Video(_) | Format::Page | Format::Wav);
        let Soundtrack { track, warnings } = if has_sound {
            Soundtrack::of(sequence).map_err(|too_long| {
                let cause =
                    if self.format == Format::Wav { too_long.to_string() } else { too_long.or_mute() };
                Error::refusal(&self.path, cause)
            })?
        } else {
            Soundtrack::default()
        };
        let frames = match (self.format, track) {
            (Format::Wav, Some(track)) => {
                write::streamed(&self.path, |file| track.write_wav(file)).map(|()| 0)?
            }
            (Format::Page | Format::Svg, track) => self.record_vectors(sequence, track.as_ref())?,
            (_, track) => self.record_pixels(sequence, rate, track, progress)?,
        };
        Ok(Recorded { frames, warnings })
    }

    fn record_vectors(&self, sequence: &mut Sequence<'_>, sound: Option<&Track>) -> Result<u32, Error> {
        let reel = Reel::bake(sequence, web::QUALITY);
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let name = sequence.opening().film.scene().name();
        let title = if name.trim().is_empty() { &stem } else { name };
        let text = if self.format == Format::Svg {
            web::animated_svg(&reel, title)
        } else {
            let screens = &[Screen { reel: &reel, caption: None }];
            Page { title, screens, start: reel.first_tick, sound }.html()
        };
        write::derived(&self.path, text.as_bytes())?;
        Ok(reel.length + 1)
    }

    fn record_pixels(
        &self,
        sequence: &mut Sequence<'_>,
        mut rate: FrameRate,
        sound: Option<Track>,
        progress: impl Fn(u32, u32) -> ControlFlow<()>,
    ) -> Result<u32, Error> {
        if self.format == Format::Animation(Container::Gif) && rate.per_second() > MAX_GIF_RATE.per_second() {
            rate = MAX_GIF_RATE;
        }
        let path = &self.path;
        let size = self.size_for(sequence.opening().size);
        let count = rate.frames_over(sequence.length());

        let is_stopped = Cell::new(false);
        let goes_on = |done| {
            is_stopped.set(progress(done, count).is_break());
            !is_stopped.get()
        };
        let shoot = Shoot { sequence, size, rate, count, goes_on: &goes_on };
        let unless_stopped = |written| {
            if is_stopped.get() { Err(io::Error::other("the recording was stopped")) } else { written }
        };
        match self.format {
            Format::Animation(container) => {
                write::streamed(path, |file| {
                    unless_stopped(animation::write(file, container, rate, count, shoot.frames(identity)))
                })?;
            }
            Format::Video(codec) => {
                let sound = sound.map(|track| track.lasting(f64::from(count) / rate.per_second()));
                write::streamed(path, |file| {
                    unless_stopped(video::write(
                        file,
                        codec,
                        size,
                        rate,
                        shoot.frames(|image| YuvFrame::of(&image)),
                        sound.as_ref(),
                    ))
                })?;
            }
            Format::Page | Format::Svg | Format::Wav => unreachable!("these have no pixels"),
            Format::Frames => {
                for (index, frame) in shoot.frames(|image| image.to_png()).enumerate() {
                    write::derived(&self.frame(index), &frame)?;
                }
                if !is_stopped.get() {
                    self.remove_frames_from(count as usize)?;
                }
            }
        }
        Ok(count)
    }
}

/// The frames of a recording.
struct Shoot<'a, 'b> {
    sequence: &'a mut Sequence<'b>,
    size: [u32; 2],
    rate: FrameRate,
    count: u32,
    /// It hears how many are done.
    goes_on: &'a dyn Fn(u32) -> bool,
}

impl Shoot<'_, '_> {
    /// They are drawn and finished in parallel, and only a few are held at a time.
    fn frames<T: Send>(self, finish: impl Fn(Image) -> T + Sync) -> impl Iterator<Item = T> {
        let Self { sequence, size, rate, count, goes_on } = self;
        let batch = animation::frames_at_once(size);
        (0..count).step_by(batch).take_while(|first| goes_on(*first)).flat_map(move |first| {
            let mut frames = Vec::new();
            for frame in (first..count).take(batch) {
                let Position { segment, run_ticks } = sequence.position(rate.ticks_to(frame));
                frames.push((segment, sequence.segments[segment].filming.film.frame(run_ticks, size)));
            }
            let segments = &sequence.segments;
            let finished = frames
                .par_iter()
                .map(|(segment, frame)| finish(segments[*segment].filming.image(frame, size)));
            finished.collect::<Vec<_>>()
        })
    }
}
