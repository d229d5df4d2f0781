//! Looping GIF and APNG files, written a frame at a time. Each frame holds only what changed.

use std::collections::HashMap;
use std::io::{self, Write};
use std::panic::resume_unwind;
use std::path::Path;
use std::sync::mpsc;
use std::thread;

use super::Image;
use crate::project::output::OutputKind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Container {
    Gif,
    Apng,
}

impl Container {
    /// What a file's name asks for.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "gif" => Some(Self::Gif),
            "png" | "apng" => Some(Self::Apng),
            _ => None,
        }
    }

    pub fn output_kind(self) -> OutputKind {
        match self {
            Self::Gif => OutputKind::Gif,
            Self::Apng => OutputKind::Png,
        }
    }
}

/// The palette index for "as in the last frame".
const UNCHANGED: u8 = 255;

/// Pixels that are compared at once, because most of a frame is as it was.
const BLOCK: usize = 64;

/// Writes `count` opaque frames of one size.
pub(crate) fn write(
    out: &mut (dyn Write + Send),
    container: Container,
    fps: u16,
    count: u32,
    frames: impl Iterator<Item = Image>,
) -> io::Result<()> {
    let mut frames = frames.peekable();
    let Some(&Image { width, height, .. }) = frames.peek() else { return Ok(()) };
    match container {
        Container::Apng => {
            let mut encoder = Image::encoder(out, width, height, png::Compression::Fast);
            encoder.set_animated(count, 0)?;
            encoder.set_frame_delay(1, fps)?;
            let mut writer = encoder.write_header()?;
            each_change(frames, |change| {
                writer.reset_frame_position()?;
                writer.set_frame_dimension(change.width, change.height)?;
                writer.set_frame_position(change.left, change.top)?;
                Ok(writer
                    .write_image_data(change.rows(change.now).collect::<Vec<_>>().concat().as_flattened())?)
            })?;
            Ok(writer.finish()?)
        }
        // Compressing a frame takes about as long as drawing the next, so the two overlap.
        Container::Gif => thread::scope(|scope| {
            let (sender, indexed) = mpsc::sync_channel(0);
            let compressor = thread::Builder::new()
                .spawn_scoped(scope, move || write_gif(out, width, height, fps, indexed))?;
            let sent =
                each_change(frames, move |change| sender.send(change.indexed()).map_err(io::Error::other));
            let written = compressor.join().unwrap_or_else(|panic| resume_unwind(panic));
            written.map_err(io::Error::other).and(sent)
        }),
    }
}

fn write_gif(
    out: &mut dyn Write,
    width: u32,
    height: u32,
    fps: u16,
    frames: impl IntoIterator<Item = gif::Frame<'static>>,
) -> Result<(), gif::EncodingError> {
    let mut encoder = gif::Encoder::new(out, width as u16, height as u16, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    // Delays are whole hundredths of a second, so they vary to keep the total true.
    let start = |index: u64| index * 100 / u64::from(fps);
    for (frame, index) in frames.into_iter().zip(0..) {
        encoder.write_frame(&gif::Frame { delay: (start(index + 1) - start(index)) as u16, ..frame })?;
    }
    encoder.into_inner().map(drop)
}

fn each_change(
    frames: impl Iterator<Item = Image>,
    mut write: impl FnMut(Change<'_>) -> io::Result<()>,
) -> io::Result<()> {
    let mut before = None;
    for now in frames {
        write(Change::new(before.as_ref(), &now))?;
        before = Some(now);
    }
    Ok(())
}

/// The rectangle in which a frame differs from the one before: at least one pixel.
struct Change<'a> {
    before: Option<&'a Image>,
    now: &'a Image,
    left: u32,
    top: u32,
    width: u32,
    height: u32,
}

impl<'a> Change<'a> {
    fn new(before: Option<&'a Image>, now: &'a Image) -> Self {
        let Some(old) = before else {
            return Self { before, now, left: 0, top: 0, width: now.width, height: now.height };
        };
        let changed_rows = old.rows().zip(now.rows()).zip(0u32..).filter(|((old, new), _)| old != new);
        let spans = changed_rows.map(|((old, new), y)| {
            let differs = |x: &u32| old[*x as usize] != new[*x as usize];
            [(0..now.width).find(differs).unwrap_or(0), y, (0..now.width).rfind(differs).unwrap_or(0), y]
        });
        let [left, top, right, bottom] =
            spans.reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]]).unwrap_or_default();
        Self { before, now, left, top, width: right - left + 1, height: bottom - top + 1 }
    }

    fn rows(&self, image: &'a Image) -> impl Iterator<Item = &'a [[u8; 4]]> + use<'a> {
        let columns = self.left as usize..(self.left + self.width) as usize;
        image.rows().skip(self.top as usize).take(self.height as usize).map(move |row| &row[columns.clone()])
    }

    /// Each stretch of one colour, or of pixels that are unchanged, with its length.
    fn runs(&self) -> Vec<(Option<[u8; 4]>, usize)> {
        let mut runs = Vec::new();
        let mut extend = |color, pixels| match runs.last_mut() {
            Some((last, length)) if *last == color => *length += pixels,
            _ => runs.push((color, pixels)),
        };
        let blocks = |image| self.rows(image).flat_map(|row| row.chunks(BLOCK));
        let mut old_blocks = self.before.into_iter().flat_map(blocks);
        for new in blocks(self.now) {
            let old = old_blocks.next().unwrap_or_default();
            if old == new {
                extend(None, new.len());
            } else {
                for (x, pixel) in new.iter().enumerate() {
                    extend((old.get(x) != Some(pixel)).then_some(*pixel), 1);
                }
            }
        }
        runs
    }

    /// The frame with its own palette. The most common colours are kept exactly, so flat art doesn't
    /// flicker, and the rest take the nearest of those.
    fn indexed(&self) -> gif::Frame<'static> {
        let runs = self.runs();
        let mut counts: HashMap<[u8; 4], usize> = HashMap::new();
        runs.iter()
            .filter_map(|(color, length)| Some(((*color)?, length)))
            .for_each(|(color, length)| *counts.entry(color).or_default() += length);
        let mut colors: Vec<_> =
            counts.iter().map(|(color, count)| (std::cmp::Reverse(*count), *color)).collect();
        colors.sort_unstable();
        let palette: Vec<_> = colors.iter().take(UNCHANGED.into()).map(|(_, color)| *color).collect();
        let nearest = |color: [u8; 4]| {
            let distance = |other: &[u8; 4]| {
                (0..3).map(|channel| u32::from(color[channel].abs_diff(other[channel])).pow(2)).sum::<u32>()
            };
            palette
                .iter()
                .zip(0..UNCHANGED)
                .min_by_key(|(other, _)| distance(other))
                .map_or(0, |(_, index)| index)
        };
        let indices: HashMap<_, _> = colors.iter().map(|(_, color)| (*color, nearest(*color))).collect();

        let mut buffer = Vec::with_capacity((self.width * self.height) as usize);
        for (color, length) in runs {
            buffer.resize(buffer.len() + length, color.map_or(UNCHANGED, |color| indices[&color]));
        }
        let mut palette: Vec<_> = palette.iter().flat_map(|color| &color[..3]).copied().collect();
        palette.resize(256 * 3, 0);
        let [left, top, width, height] =
            [self.left, self.top, self.width, self.height].map(|pixels| pixels as u16);
        gif::Frame {
            left,
            top,
            width,
            height,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            palette: Some(palette),
            buffer: buffer.into(),
            ..gif::Frame::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WIDTH: usize = 150;

    /// Twelve frames in which up to three pixels change at a time.
    fn speckles(seed: u64) -> Vec<Image> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut pixels = vec![[9, 9, 9, 255]; WIDTH * 5];
        let frame = |_| {
            for _ in 0..rng.usize(..4) {
                pixels[rng.usize(..WIDTH * 5)] = [rng.u8(..), rng.u8(..), rng.u8(..), 255];
            }
            Image { width: WIDTH as u32, height: 5, rgba: pixels.concat() }
        };
        (0..12).map(frame).collect()
    }

    #[test]
    fn a_gif_of_few_colours_plays_back_exactly_and_on_time() {
        for seed in 0..20 {
            let (frames, mut bytes) = (speckles(seed), Vec::new());
            write(&mut bytes, Container::Gif, 30, 12, frames.iter().cloned()).unwrap();
            let mut options = gif::DecodeOptions::new();
            options.set_color_output(gif::ColorOutput::RGBA);
            let mut decoder = options.read_info(&bytes[..]).unwrap();
            let (mut screen, mut hundredths) = (vec![[0; 4]; WIDTH * 5], 0);
            for expected in &frames {
                let frame = decoder.read_next_frame().unwrap().unwrap();
                let [left, top, width] = [frame.left, frame.top, frame.width].map(usize::from);
                for (at, pixel) in frame.buffer.as_chunks::<4>().0.iter().enumerate() {
                    if pixel[3] != 0 {
                        screen[(top + at / width) * WIDTH + left + at % width] = *pixel;
                    }
                }
                hundredths += frame.delay;
                assert_eq!(screen.concat(), expected.rgba, "seed {seed}");
            }
            assert_eq!(hundredths, 40);
        }
    }

    #[test]
    fn a_full_disk_stops_an_endless_gif_with_its_own_error() {
        let endless = speckles(1).into_iter().cycle();
        let error = write(&mut &mut [0; 2000][..], Container::Gif, 30, u32::MAX, endless).unwrap_err();
        assert!(error.to_string().contains("failed to write whole buffer"), "{error}");
    }
}
