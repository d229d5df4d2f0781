//! The words for how a throw, an aim or a swing is done.

use crate::base::words::keywords;

keywords! {
    /// Where on a stickman something is aimed.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Part {
        /// The middle of its head.
        Head = "head",
        /// The upper part of its torso.
        #[default]
        Chest = "chest",
        /// Its knees.
        Legs = "legs",
    }
}

keywords! {
    /// The `arc` of a throw.
    #[non_exhaustive]
    pub enum Trajectory {
        /// High and slow.
        Lob = "lob",
        /// Low and fast.
        Flat = "flat",
    }
}

keywords! {
    /// How a prop is swung.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum SwingStyle {
        /// Down from above the head.
        #[default]
        Overhead = "overhead",
        /// Straight ahead, point first.
        Thrust = "thrust",
        /// From low behind, rising.
        Sweep = "sweep",
    }
}
