//! Looping GIF and APNG files, written a frame at a time. Each frame holds only what changed.

mod lzw;
mod palette;

use std::io::{self, Write};
use std::path::Path;

use foldhash::HashMap;
use palette::Palette;
use rayon::prelude::*;

use super::frame_rate::FrameRate;
use crate::fs::output::OutputKind;
use crate::raster::Image;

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

/// How many frames of a size are worked on at once: enough for every core, within some 64 MB.
pub(super) fn frames_at_once([width, height]: [u32; 2]) -> usize {
    let affordable = (16 << 20) / (width as usize * height as usize).max(1);
    affordable.clamp(1, 3 * rayon::current_num_threads())
}

/// Writes `count` opaque frames of one size.
pub(crate) fn write(
    out: &mut (dyn Write + Send),
    container: Container,
    rate: FrameRate,
    count: u32,
    frames: impl Iterator<Item = Image>,
) -> io::Result<()> {
    let mut frames = frames.peekable();
    let Some(&Image { width, height, .. }) = frames.peek() else { return Ok(()) };
    match container {
        Container::Apng => {
            let mut encoder = Image::encoder(out, width, height, png::Compression::Fast);
            encoder.set_animated(count, 0)?;
            encoder.set_frame_delay(rate.seconds, rate.frames)?;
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
        Container::Gif => write_gif(out, [width, height], rate, frames).map_err(io::Error::other),
    }
}

fn write_gif(
    out: &mut dyn Write,
    size: [u32; 2],
    rate: FrameRate,
    mut frames: impl Iterator<Item = Image>,
) -> Result<(), gif::EncodingError> {
    let [width, height] = size.map(|side| side as u16);
    let mut encoder = gif::Encoder::new(out, width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    // Delays are whole hundredths of a second, so they vary to keep the total true.
    let start = |index: u64| index * 100 * u64::from(rate.seconds) / u64::from(rate.frames);
    let mut last = None;
    let mut index = 0;
    loop {
        let mut batch: Vec<_> = frames.by_ref().take(frames_at_once(size)).collect();
        let before = |at: usize| at.checked_sub(1).map(|before| &batch[before]).or(last.as_ref());
        let compressed: Vec<_> =
            batch.par_iter().enumerate().map(|(at, now)| Change::new(before(at), now).compressed()).collect();
        for frame in compressed {
            encoder.write_lzw_pre_encoded_frame(&gif::Frame {
                delay: (start(index + 1) - start(index)) as u16,
                ..frame
            })?;
            index += 1;
        }
        last = batch.pop();
        if last.is_none() {
            return encoder.into_inner().map(drop);
        }
    }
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

/// The first and the last column in which two rows differ.
fn changed_columns(old: &[[u8; 4]], new: &[[u8; 4]]) -> [u32; 2] {
    let blocks = || old.chunks(BLOCK).zip(new.chunks(BLOCK));
    let first_block = blocks().position(|(old, new)| old != new).unwrap_or(0);
    let last_block = blocks().rposition(|(old, new)| old != new).unwrap_or(0);
    let columns = || first_block * BLOCK..old.len().min((last_block + 1) * BLOCK);
    let differs = |x: &usize| old[*x] != new[*x];
    [columns().find(differs), columns().rfind(differs)].map(|x| x.unwrap_or(0) as u32)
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
        let mut spans = changed_rows.map(|((old, new), y)| (changed_columns(old, new), y));
        let ([mut left, mut right], top) = spans.next().unwrap_or_default();
        let mut bottom = top;
        for ([first, last], y) in spans {
            left = left.min(first);
            right = right.max(last);
            bottom = y;
        }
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

    /// The frame with its own palette, ready to be written.
    fn compressed(&self) -> gif::Frame<'static> {
        let mut places = HashMap::default();
        let mut colors = Vec::<([u8; 3], usize)>::new();
        let colored_runs = self.runs();
        let mut runs = Vec::with_capacity(colored_runs.len());
        for (color, pixels) in colored_runs {
            let Some([red, green, blue, _]) = color else {
                runs.push((None, pixels));
                continue;
            };
            let place = *places.entry(u32::from_le_bytes([red, green, blue, 0])).or_insert(colors.len());
            if place == colors.len() {
                colors.push(([red, green, blue], 0));
            }
            let (_, total) = &mut colors[place];
            *total += pixels;
            runs.push((Some(place), pixels));
        }
        let Palette { entries, nearest } = Palette::new(&colors);
        let buffer = lzw::compress(
            runs.into_iter().map(|(place, pixels)| (place.map_or(UNCHANGED, |it| nearest[it]), pixels)),
        );
        let mut palette = entries.into_flattened();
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
            let frames = speckles(seed);
            let mut bytes = Vec::new();
            write(&mut bytes, Container::Gif, FrameRate::whole(30), 12, frames.iter().cloned()).unwrap();
            let mut options = gif::DecodeOptions::new();
            options.set_color_output(gif::ColorOutput::RGBA);
            let mut decoder = options.read_info(&bytes[..]).unwrap();
            let mut screen = vec![[0; 4]; WIDTH * 5];
            let mut hundredths = 0;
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
    fn runs_of_any_lengths_decode_to_their_pixels() {
        for seed in 0..60 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let indices = [2, 9, 255][rng.usize(..3)];
            let longest = [2, 30, 900][rng.usize(..3)];
            let runs: Vec<_> =
                (0..rng.usize(1..9000)).map(|_| (rng.u8(..=indices), rng.usize(1..longest))).collect();
            let mut pixels: Vec<_> =
                runs.iter().flat_map(|(index, count)| std::iter::repeat_n(*index, *count)).collect();
            let width = 100;
            let height = pixels.len().div_ceil(100);
            let padding = (0, width * height - pixels.len());
            pixels.resize(width * height, 0);
            let buffer = lzw::compress(runs.into_iter().chain([padding])).into();
            let frame =
                gif::Frame { width: width as u16, height: height as u16, buffer, ..gif::Frame::default() };
            let mut encoder = gif::Encoder::new(Vec::new(), frame.width, frame.height, &[0; 768]).unwrap();
            encoder.write_lzw_pre_encoded_frame(&frame).unwrap();
            let bytes = encoder.into_inner().unwrap();
            let mut decoder = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap();
            assert!(decoder.read_next_frame().unwrap().unwrap().buffer == pixels, "seed {seed}");
        }
    }

    #[test]
    fn a_full_disk_stops_an_endless_gif_with_its_own_error() {
        let endless = speckles(1).into_iter().cycle();
        let error = write(&mut &mut [0; 2000][..], Container::Gif, FrameRate::whole(30), u32::MAX, endless)
            .unwrap_err();
        assert!(error.to_string().contains("failed to write whole buffer"), "{error}");
    }
}
