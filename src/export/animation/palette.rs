//! Choosing at most 255 of a frame's colours to stand for all of them.
//!
//! Every entry is a colour of the frame, so flat art keeps its exact colour and doesn't flicker. The entry
//! that is added next is the colour with the largest error: its squared distance from the nearest entry so far,
//! times the number of pixels that have it.

const MAX_ENTRIES: usize = 255;
/// A colour with more pixels than this counts no more, so that a wide sky can't starve a small prop.
const MOST_PIXELS: usize = 400;

pub(super) struct Palette {
    pub entries: Vec<[u8; 3]>,
    /// For each colour of the frame, the place of its entry.
    pub nearest: Vec<u8>,
}

impl Palette {
    /// `colors` are distinct, each with its number of pixels.
    pub fn new(colors: &[([u8; 3], usize)]) -> Self {
        if colors.len() <= MAX_ENTRIES {
            return Self {
                entries: colors.iter().map(|(color, _)| *color).collect(),
                nearest: (0..colors.len() as u8).collect(),
            };
        }
        // One list for each channel lets the compiler work on several colours at once.
        let [red, green, blue] = [0, 1, 2]
            .map(|channel| colors.iter().map(|(color, _)| f32::from(color[channel])).collect::<Vec<_>>());
        let weights: Vec<_> = colors.iter().map(|(_, pixels)| (*pixels).min(MOST_PIXELS) as f32).collect();
        let mut errors = vec![f32::MAX; colors.len()];
        let mut nearest = vec![0.0_f32; colors.len()];
        let mut next = (0..colors.len()).max_by_key(|index| colors[*index].1).unwrap_or(0);
        let mut entries = Vec::new();
        while entries.len() < MAX_ENTRIES {
            let entry = entries.len() as f32;
            let [r, g, b] = colors[next].0.map(f32::from);
            entries.push(colors[next].0);
            let channels = red.iter().zip(&green).zip(&blue);
            for ((error, nearest), ((red, green), blue)) in errors.iter_mut().zip(&mut nearest).zip(channels)
            {
                let squared = (red - r) * (red - r) + (green - g) * (green - g) + (blue - b) * (blue - b);
                *nearest = if squared < *error { entry } else { *nearest };
                *error = if squared < *error { squared } else { *error };
            }
            // Numbers that are not negative compare as their bits do.
            let weighted_errors =
                || errors.iter().zip(&weights).map(|(error, weight)| (error * weight).to_bits() as i32);
            let worst = weighted_errors().max();
            next = weighted_errors().position(|error| Some(error) == worst).unwrap_or(0);
        }
        Self { entries, nearest: nearest.into_iter().map(|entry| entry as u8).collect() }
    }
}
