//! The types of object.

use crate::base::words::keywords;

keywords! {
    /// An object's `type`, which decides what rules may ask of it.
    pub(crate) enum ObjectRole {
        /// Fixed ground to stand on.
        Terrain = "terrain",
        /// A thing that falls, and may be held.
        Prop = "prop",
        /// An unseen box that notices what enters it.
        Area = "area",
        /// A figure that follows a queue of actions.
        Stickman = "stickman",
    }
}
