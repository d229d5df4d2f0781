//! Values through time, without the keys that interpolation restores.

/// Ticks before its own tick at which a sudden change happens. A player's rounding of time can't then show it late.
const LEAD: f64 = 0.5;
/// Ticks that a jump takes. Godot wants no two keys at one time.
const JUMP: f64 = 0.01;

/// When a sample is taken.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub tick: u32,
    /// Whether the picture jumps here, so that nothing may glide from the tick before.
    pub is_cut: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Key {
    pub tick: f64,
    pub values: Vec<f64>,
}

/// Some numbers that change together. Straight lines between its keys pass within its tolerance of every sample.
pub(crate) struct Curve {
    tolerance: f64,
    /// The last is the latest sample, which the next one replaces if it can.
    keys: Vec<Key>,
    /// For each number, the least and the greatest slope from the key before the last that suit every sample
    /// since. It is empty if the last key has to stay.
    slopes: Vec<[f64; 2]>,
    varies: bool,
}

fn is_within(tolerance: f64, a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() <= tolerance)
}

impl Curve {
    pub(super) fn new(tolerance: f64) -> Self {
        Self { tolerance, keys: Vec::new(), slopes: Vec::new(), varies: false }
    }

    pub(super) fn add(&mut self, moment: Moment, values: &[f64]) {
        let key = Key { tick: moment.tick.into(), values: values.into() };
        let Some(last) = self.keys.last() else { return self.keys.push(key) };
        self.varies |= !is_within(self.tolerance, &self.keys[0].values, values);
        if moment.is_cut && !is_within(self.tolerance, &last.values, values) {
            let before = Key { tick: key.tick - LEAD, values: last.values.clone() };
            let after = Key { tick: before.tick + JUMP, values: values.into() };
            self.keys.extend([before, after, key]);
            return self.slopes.clear();
        }
        if self.may_replace_last(&key) {
            self.keys.pop();
        } else {
            self.slopes = vec![[f64::MIN, f64::MAX]; values.len()];
        }
        let from = &self.keys[self.keys.len() - 1];
        let ticks = key.tick - from.tick;
        for ([least, most], (value, start)) in self.slopes.iter_mut().zip(values.iter().zip(&from.values)) {
            *least = least.max((value - self.tolerance - start) / ticks);
            *most = most.min((value + self.tolerance - start) / ticks);
        }
        self.keys.push(key);
    }

    fn may_replace_last(&self, key: &Key) -> bool {
        let [.., from, _] = &self.keys[..] else { return false };
        let slopes =
            key.values.iter().zip(&from.values).map(|(to, start)| (to - start) / (key.tick - from.tick));
        !self.slopes.is_empty()
            && slopes.zip(&self.slopes).all(|(slope, [least, most])| (*least..=*most).contains(&slope))
    }

    /// In order of time. One that never changes has one.
    pub fn keys(&self) -> &[Key] {
        if self.varies { &self.keys } else { &self.keys[..self.keys.len().min(1)] }
    }

    pub fn varies(&self) -> bool {
        self.varies
    }

    /// The decimals to write, so that rounding adds at most a quarter to the tolerance.
    pub fn decimals(&self) -> usize {
        libm::log10(2.0 / self.tolerance).ceil().clamp(0.0, 9.0) as usize
    }
}

/// A value that changes in steps.
pub(crate) struct Steps<T>(Vec<(u32, T)>);

impl<T: Copy + PartialEq> Steps<T> {
    pub(super) fn starting_with(value: T) -> Self {
        Self(vec![(0, value)])
    }

    pub(super) fn add(&mut self, tick: u32, value: T) {
        self.0.pop_if(|(last_tick, _)| *last_tick == tick);
        if self.0.last().is_none_or(|(_, last)| *last != value) {
            self.0.push((tick, value));
        }
    }

    pub fn first(&self) -> T {
        self.0[0].1
    }

    /// Each value, with the time in ticks that it begins at. The first begins at zero.
    pub fn keys(&self) -> impl Iterator<Item = (f64, T)> {
        self.0.iter().map(|&(tick, value)| ((f64::from(tick) - LEAD).max(0.0), value))
    }

    pub fn map<U: Copy + PartialEq>(&self, convert: impl Fn(T) -> U) -> Steps<U> {
        let mut mapped = Steps(Vec::new());
        for &(tick, value) in &self.0 {
            mapped.add(tick, convert(value));
        }
        mapped
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value_at(curve: &Curve, tick: f64) -> f64 {
        let keys = curve.keys();
        let next = keys.partition_point(|key| key.tick <= tick);
        let from = &keys[next - 1];
        let Some(to) = keys.get(next) else { return from.values[0] };
        from.values[0] + (to.values[0] - from.values[0]) * (tick - from.tick) / (to.tick - from.tick)
    }

    fn curve_of(samples: &[f64], cuts: &[u32]) -> Curve {
        let mut curve = Curve::new(0.1);
        for (tick, sample) in (0..).zip(samples) {
            curve.add(Moment { tick, is_cut: cuts.contains(&tick) }, &[*sample]);
        }
        curve
    }

    #[test]
    fn every_sample_is_restored_within_the_tolerance() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let roughness = rng.f64() * rng.f64();
            let mut state = [0.0; 2];
            let step = |_| {
                state[1] += (rng.f64() - 0.5) * roughness;
                state[0] += state[1];
                state[0]
            };
            let samples: Vec<_> = (0..200).map(step).collect();
            let curve = curve_of(&samples, &[rng.u32(..200), rng.u32(..200)]);
            for (tick, sample) in (0..).zip(&samples) {
                assert!((value_at(&curve, f64::from(tick)) - sample).abs() < 0.1 + 1e-9, "tick {tick}");
            }
        }
    }

    #[test]
    fn only_the_corners_of_straight_lines_are_kept() {
        let samples = [0.0, 1.0, 2.0, 3.0, 3.0, 3.0, 3.0];
        assert_eq!(
            Vec::from_iter(curve_of(&samples, &[]).keys().iter().map(|key| key.tick)),
            [0.0, 3.0, 6.0]
        );
        assert_eq!(curve_of(&[5.0, 5.05, 4.95], &[]).keys().len(), 1);
    }

    #[test]
    fn nothing_glides_over_a_cut() {
        let curve = curve_of(&[0.0, 0.0, 100.0, 100.0], &[2]);
        assert_eq!([1.4, 1.6].map(|tick| value_at(&curve, tick)), [0.0, 100.0]);
    }
}
