//! Scene time, which is a count of ticks from zero.

pub(crate) const TICKS_PER_SECOND: u32 = 60;
/// Seconds in one tick.
pub(crate) const TICK: f64 = 1.0 / TICKS_PER_SECOND as f64;
/// The longest run: one hour.
pub(crate) const MAX_TICKS: u32 = 3600 * TICKS_PER_SECOND;
/// Where a scene that is still moving is stopped, if nobody has chosen a limit.
pub(crate) const USUAL_LIMIT: u32 = 60 * TICKS_PER_SECOND;
/// Ticks that a run goes on for, after the last thing that is known to happen in it.
pub(crate) const SETTLING_TICKS: u32 = 15 * TICKS_PER_SECOND;

/// The nearest tick to a time, if that is from zero to one hour.
pub(crate) fn ticks(seconds: f64) -> Option<u32> {
    let ticks = (seconds * f64::from(TICKS_PER_SECOND)).round();
    (seconds >= 0.0 && ticks <= f64::from(MAX_TICKS)).then_some(ticks as u32)
}

pub(crate) fn seconds(ticks: u32) -> f64 {
    f64::from(ticks) / f64::from(TICKS_PER_SECOND)
}

/// Seconds to three decimals, which is enough to read back as the same tick.
pub(crate) fn short_seconds(ticks: u32) -> f64 {
    (seconds(ticks) * 1000.0).round() / 1000.0
}

/// `00:04.25`, cut to hundredths of a second.
pub(crate) fn timestamp(tick: u32) -> String {
    let hundredths = u64::from(tick) * 100 / u64::from(TICKS_PER_SECOND);
    format!("{:02}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}

/// Reads a time as people type it: `4.25`, `4.25s` or `00:04.25`.
pub(crate) fn parse(text: &str) -> Option<u32> {
    let text = text.trim().trim_end_matches('s');
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let seconds = seconds.parse().ok().filter(|seconds| *seconds >= 0.0)?;
    ticks(f64::from(minutes.parse::<u16>().ok()?).mul_add(60.0, seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timestamps_are_cut_and_read_back_as_their_tick() {
        assert_eq!(
            [0, 1, 255, 3599, 360_000].map(timestamp),
            ["00:00.00", "00:00.01", "00:04.25", "00:59.98", "100:00.00"]
        );
        assert!((0..4000).all(|tick| ticks(short_seconds(tick)) == Some(tick)));
        assert!((0..4000).all(|tick| parse(&timestamp(tick)) == Some(tick)));
        assert_eq!(
            ["4.26s", "3600", "3601", "-1", "nan"].map(parse),
            [Some(256), Some(MAX_TICKS), None, None, None]
        );
    }
}
