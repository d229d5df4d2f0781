//! How many frames a recording has in a second.

use std::fmt;
use std::str::FromStr;

use crate::model::scene::time::TICKS_PER_SECOND;

const HIGHEST: u16 = 60;
/// Television's rates are these, times 1000/1001. People write them rounded, as 23.976 or 29.97.
const TELEVISION: [u16; 4] = [24, 30, 48, 60];

/// So many frames in so many seconds. An animated PNG has 16 bits for each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FrameRate {
    pub frames: u16,
    pub seconds: u16,
}

impl FrameRate {
    pub const fn whole(frames: u16) -> Self {
        Self { frames, seconds: 1 }
    }

    pub fn per_second(self) -> f64 {
        f64::from(self.frames) / f64::from(self.seconds)
    }

    /// The time of a frame, in ticks from the first.
    pub fn ticks_to(self, frame: u32) -> f64 {
        f64::from(frame) * f64::from(TICKS_PER_SECOND) * f64::from(self.seconds) / f64::from(self.frames)
    }

    /// How many frames it takes to show both ends of a stretch of ticks.
    pub fn frames_over(self, ticks: u32) -> u32 {
        let steps = (u64::from(ticks) * u64::from(self.frames))
            .div_ceil(u64::from(TICKS_PER_SECOND) * u64::from(self.seconds));
        steps as u32 + 1
    }

    fn near(rate: f64) -> Option<Self> {
        let television = TELEVISION.map(|whole| Self { frames: whole * 1000, seconds: 1001 });
        let decimals = [1, 10, 100, 1000]
            .map(|seconds| Self { frames: (rate * f64::from(seconds)).round() as u16, seconds });
        let is_within = |tolerance: f64| move |it: &Self| (it.per_second() - rate).abs() < tolerance;
        television.into_iter().find(is_within(0.005)).or(decimals.into_iter().find(is_within(0.0005)))
    }
}

impl FromStr for FrameRate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || match text.split_once('/') {
            Some((frames, seconds)) => {
                Some(Self { frames: frames.trim().parse().ok()?, seconds: seconds.trim().parse().ok()? })
            }
            None => Self::near(text.trim().parse().ok()?),
        };
        let rate = read().filter(|rate| (1.0..=HIGHEST.into()).contains(&rate.per_second()));
        rate.ok_or_else(|| format!("give a rate from 1 to {HIGHEST}, such as 25, 23.976 or 30000/1001"))
    }
}

/// As ffmpeg takes it.
impl fmt::Display for FrameRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.frames, self.seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_is_a_whole_number_a_decimal_or_a_fraction() {
        let read = |text: &str| text.parse::<FrameRate>().map(|rate| rate.to_string());
        for (text, rate) in [
            ("24", "24/1"),
            ("12.5", "125/10"),
            ("23.976", "24000/1001"),
            ("23.98", "24000/1001"),
            ("29.97", "30000/1001"),
            ("30000/1001", "30000/1001"),
            ("59.94", "60000/1001"),
        ] {
            assert_eq!(read(text).as_deref(), Ok(rate));
        }
        for text in ["0", "0.5", "61", "1/0", "0/0", "-24", "nan", "inf", "23,976", "1e9", ""] {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
