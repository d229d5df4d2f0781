//! Looping GIF and APNG files, written a frame at a time. Each frame holds only what changed.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use super::Image;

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
}

/// The palette index for "as in the last frame".
const UNCHANGED: u8 = 255;

/// Writes `count` opaque frames of one size.
pub(crate) fn write(
    out: &mut dyn Write,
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
                Ok(writer.write_image_data(
                    change.pixels(change.now).copied().collect::<Vec<_>>().as_flattened(),
                )?)
            })?;
            Ok(writer.finish()?)
        }
        Container::Gif => {
            let mut encoder =
                gif::Encoder::new(out, width as u16, height as u16, &[]).map_err(io::Error::other)?;
            encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
            // Delays are whole hundredths of a second, so they vary to keep the total true.
            let mut delays = (0u64..)
                .map(|frame| ((frame + 1) * 100 / u64::from(fps) - frame * 100 / u64::from(fps)) as u16);
            each_change(frames, |change| {
                encoder
                    .write_frame(&gif::Frame { delay: delays.next().unwrap_or(0), ..change.indexed() })
                    .map_err(io::Error::other)
            })?;
            encoder.into_inner().map(drop).map_err(io::Error::other)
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

    fn pixels(&self, image: &'a Image) -> impl Iterator<Item = &'a [u8; 4]> + use<'a> {
        let columns = self.left as usize..(self.left + self.width) as usize;
        image
            .rows()
            .skip(self.top as usize)
            .take(self.height as usize)
            .flat_map(move |row| &row[columns.clone()])
    }

    /// The frame with its own palette. The most common colours are kept exactly, so flat art doesn't
    /// flicker, and the rest take the nearest of those.
    fn indexed(&self) -> gif::Frame<'static> {
        let mut old = self.before.map(|before| self.pixels(before));
        let mut runs: Vec<(Option<[u8; 4]>, usize)> = Vec::new();
        for pixel in self.pixels(self.now) {
            let color = (old.as_mut().and_then(Iterator::next) != Some(pixel)).then_some(*pixel);
            match runs.last_mut() {
                Some((last, length)) if *last == color => *length += 1,
                _ => runs.push((color, 1)),
            }
        }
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
