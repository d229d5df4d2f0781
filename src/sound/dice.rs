//! Seeded chance, so that no two footsteps are alike and every recording of them is.

/// SplitMix64.
pub(super) struct Dice(pub u64);

impl Dice {
    pub fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// From -1 to 1.
    pub fn signed(&mut self) -> f64 {
        f64::from(self.roll() as i32) / f64::from(i32::MAX)
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.signed() + 1.0) / 2.0
    }

    /// A factor that is within some share of 1.
    pub fn near_one(&mut self, share: f64) -> f64 {
        1.0 + share * self.signed()
    }
}
