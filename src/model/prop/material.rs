//! What props are made of.

use crate::base::words::keywords;

keywords! {
    /// What a prop is made of. It sets the physics, and never a custom prop's colours.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Material {
        /// No particular material.
        #[default]
        None = "none",
        /// Medium weight, little bounce.
        Wood = "wood",
        /// Grippy and bouncy.
        Rubber = "rubber",
        /// Light.
        Cardboard = "cardboard",
        /// Heavy and slippery.
        Metal = "metal",
    }
}
