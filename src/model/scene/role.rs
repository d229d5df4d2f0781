//! The types of object.

use crate::base::words::keywords;

keywords! {
    /// An object's `type`, which decides what rules may ask of it.
    pub(crate) enum ObjectRole {
        Terrain = "terrain",
        Prop = "prop",
        Area = "area",
        Stickman = "stickman",
    }
}
