//! A smooth curve through timed values.

/// The value at `time` of a curve through `(time, value)` keys. It never overshoots a key, and it starts and
/// ends at rest.
pub(crate) fn curve(keys: &[(f64, f64)], time: f64) -> f64 {
    let next = keys.partition_point(|(at, _)| *at <= time).clamp(1, keys.len() - 1);
    let ((start_time, start), (end_time, end)) = (keys[next - 1], keys[next]);
    let length = end_time - start_time;
    let t = ((time - start_time) / length).clamp(0.0, 1.0);
    let [start_slope, end_slope] = [next - 1, next].map(|key| slope_at(keys, key) * length);
    let rest = 1.0 - t;
    start + (end - start) * super::scalar::smoothstep(t) + t * rest * (start_slope * rest - end_slope * t)
}

/// The harmonic mean of the slopes on both sides, or level where the curve turns back.
fn slope_at(keys: &[(f64, f64)], key: usize) -> f64 {
    if key == 0 || key == keys.len() - 1 {
        return 0.0;
    }
    let slope = |from: usize| {
        let ((start_time, start), (end_time, end)) = (keys[from], keys[from + 1]);
        (end - start) / (end_time - start_time)
    };
    let before = slope(key - 1);
    let after = slope(key);
    if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_passes_through_its_keys_and_stays_between_them() {
        let keys = [(0.0, 0.0), (1.0, 9.0), (1.2, 10.0), (3.0, -4.0)];
        for (time, value) in keys {
            assert_eq!(curve(&keys, time), value);
        }
        let values: Vec<_> = (0..=120).map(|step| curve(&keys, f64::from(step) / 100.0)).collect();
        assert!(values.is_sorted());
        assert_eq!([curve(&keys, -5.0), curve(&keys, 50.0)], [0.0, -4.0]);
    }
}
