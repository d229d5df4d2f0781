//! How long a WAV, Ogg Vorbis or MP3 file lasts, from its headers alone.
//!
//! That sets the length of a line and of a film, so it must be the same in a build that has no decoder.

use std::ops::RangeInclusive;

const NOT_SOUND: &str = "it is no WAV, Ogg Vorbis or MP3 file";
const DAMAGED: &str = "it is damaged or cut short";
/// Samples a second.
const RATES: RangeInclusive<u32> = 4_000..=192_000;
const CHANNELS: RangeInclusive<u32> = 1..=8;

struct Stream {
    rate: u32,
    channels: u32,
    /// Of each channel.
    samples: u64,
}

pub(super) fn seconds(bytes: &[u8]) -> Result<f64, &'static str> {
    let Stream { rate, channels, samples } = match bytes {
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', chunks @ ..] => wav(chunks)?,
        [b'O', b'g', b'g', b'S', ..] => ogg(bytes)?,
        _ => mp3(bytes).ok_or(NOT_SOUND)?,
    };
    if !RATES.contains(&rate) {
        Err("its sample rate is outside the limits of 4 to 192 kHz")
    } else if !CHANNELS.contains(&channels) {
        Err("it doesn't have from 1 to 8 channels")
    } else if samples == 0 {
        Err("it has no samples")
    } else {
        Ok(samples as f64 / f64::from(rate))
    }
}

/// The little-endian number of `size` bytes at some place.
fn number(bytes: &[u8], at: usize, size: usize) -> Result<u64, &'static str> {
    let digits = bytes.get(at..at + size).ok_or(DAMAGED)?;
    Ok(digits.iter().rfold(0, |number, byte| number << 8 | u64::from(*byte)))
}

fn wav(mut chunks: &[u8]) -> Result<Stream, &'static str> {
    /// Whole numbers, floats, A-law and µ-law.
    const PLAIN_CODINGS: [u64; 4] = [1, 3, 6, 7];
    const EXTENSIBLE: u64 = 0xfffe;
    let mut format: &[u8] = &[];
    let data = loop {
        let size = number(chunks, 4, 4)? as usize;
        // A file that was written to a pipe claims more than it has.
        let (body, rest) = chunks[8..].split_at(size.min(chunks.len() - 8));
        match &chunks[..4] {
            b"fmt " => format = body,
            b"data" => break body,
            _ => {}
        }
        chunks = rest.get(size % 2..).ok_or(DAMAGED)?;
    };
    let coding = number(format, 0, 2)?;
    let coding = if coding == EXTENSIBLE { number(format, 24, 2)? } else { coding };
    if !PLAIN_CODINGS.contains(&coding) {
        return Err("it is a compressed WAV file, and only PCM is read");
    }
    let samples = (data.len() as u64).checked_div(number(format, 12, 2)?).ok_or(DAMAGED)?;
    Ok(Stream { rate: number(format, 4, 4)? as u32, channels: number(format, 2, 2)? as u32, samples })
}

struct OggPage<'a> {
    stream: u64,
    /// Samples up to its end, if a packet ends in it.
    position: Option<u64>,
    body: &'a [u8],
    rest: &'a [u8],
}

impl<'a> OggPage<'a> {
    fn at_start_of(bytes: &'a [u8]) -> Option<Self> {
        const HEADER_BYTES: usize = 27;
        let (header, rest) = bytes.split_at_checked(HEADER_BYTES)?;
        if !header.starts_with(b"OggS") {
            return None;
        }
        let (sizes, rest) = rest.split_at_checked(header[HEADER_BYTES - 1].into())?;
        let (body, rest) = rest.split_at_checked(sizes.iter().copied().map(usize::from).sum())?;
        let position = number(header, 6, 8).ok().filter(|position| *position != u64::MAX);
        Some(Self { stream: number(header, 14, 4).ok()?, position, body, rest })
    }
}

fn ogg(bytes: &[u8]) -> Result<Stream, &'static str> {
    let first = OggPage::at_start_of(bytes).ok_or(DAMAGED)?;
    if !first.body.starts_with(b"\x01vorbis") {
        return Err("it is an Ogg file of Opus or another codec, and only Vorbis is read");
    }
    let pages =
        std::iter::successors(OggPage::at_start_of(first.rest), |page| OggPage::at_start_of(page.rest));
    let samples = pages.filter(|page| page.stream == first.stream).filter_map(|page| page.position).last();
    Ok(Stream {
        rate: number(first.body, 12, 4)? as u32,
        channels: number(first.body, 11, 1)? as u32,
        samples: samples.ok_or(DAMAGED)?,
    })
}

struct Mp3Frame {
    rate: u32,
    samples: u64,
    bytes: usize,
}

impl Mp3Frame {
    fn at_start_of(bytes: &[u8]) -> Option<Self> {
        const KILOBITS_1: [u32; 14] = [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
        const KILOBITS_2: [u32; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
        let [0xff, kind, rates, _, ..] = *bytes else { return None };
        // The last bit only says whether there is a checksum. These are layer III of MPEG 1, 2 and 2.5.
        let (kilobits, samples, divisor) = match kind | 1 {
            0xfb => (KILOBITS_1, 1152, 1),
            0xf3 => (KILOBITS_2, 576, 2),
            0xe3 => (KILOBITS_2, 576, 4),
            _ => return None,
        };
        let bits_per_second = kilobits.get(usize::from(rates >> 4).checked_sub(1)?)? * 1000;
        let rate = [44_100, 48_000, 32_000].get(usize::from(rates >> 2 & 3))? / divisor;
        let padding = u32::from(rates >> 1 & 1);
        Some(Self {
            rate,
            samples: samples.into(),
            bytes: (samples / 8 * bits_per_second / rate + padding) as usize,
        })
    }

    /// One that another follows, which chance is unlikely to give.
    fn begins_a_run(bytes: &[u8]) -> Option<Self> {
        let frame = Self::at_start_of(bytes)?;
        (Self::at_start_of(bytes.get(frame.bytes..)?)?.rate == frame.rate).then_some(frame)
    }
}

/// The encoder's padding counts, so this is up to a tenth of a second more than is heard.
fn mp3(mut bytes: &[u8]) -> Option<Stream> {
    /// Bytes of padding or damage that are searched for the next frame.
    const LONGEST_GAP: usize = 4096;
    /// Bytes into a frame, within which the name of an encoder's notes ends.
    const NOTES_END: usize = 42;
    while let [b'I', b'D', b'3', _, _, _, rest @ ..] = bytes {
        let size = rest.get(..4)?.iter().fold(0, |size, byte| size << 7 | usize::from(byte & 0x7f));
        bytes = rest.get(4 + size..)?;
    }
    let after_gap = |bytes: &[u8]| {
        (0..bytes.len().min(LONGEST_GAP)).find(|gap| Mp3Frame::begins_a_run(&bytes[*gap..]).is_some())
    };
    bytes = &bytes[after_gap(bytes)?..];
    let Mp3Frame { rate, bytes: size, .. } = Mp3Frame::at_start_of(bytes)?;
    // An encoder keeps its notes in a first frame that is not played.
    if bytes[..size.min(NOTES_END)].windows(4).any(|word| word == b"Xing" || word == b"Info") {
        bytes = &bytes[size..];
    }
    let mut samples = 0;
    while let Some(gap) = after_gap(bytes) {
        bytes = &bytes[gap..];
        while let Some(frame) = Mp3Frame::at_start_of(bytes) {
            samples += frame.samples;
            bytes = bytes.get(frame.bytes..).unwrap_or_default();
        }
    }
    Some(Stream { rate, channels: 2, samples })
}
