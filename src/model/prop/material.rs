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

pub(crate) struct Physics {
    /// The mass of a 96 × 96 px crate.
    crate_mass: f64,
    pub friction: f32,
    pub bounce: f32,
}

impl Physics {
    /// The mass of so many square pixels. Of a second moment of area, it gives the moment of inertia.
    pub fn mass_of(&self, area: f64) -> f64 {
        area.max(1.0) * self.crate_mass / (96.0 * 96.0)
    }
}

impl Material {
    pub(crate) fn physics(self) -> Physics {
        let (crate_mass, friction, bounce) = match self {
            Self::None => (10.0, 0.7, 0.0),
            Self::Wood => (12.0, 0.6, 0.05),
            Self::Rubber => (8.0, 0.9, 0.7),
            Self::Cardboard => (3.0, 0.5, 0.02),
            Self::Metal => (90.0, 0.4, 0.02),
        };
        Physics { crate_mass, friction, bounce }
    }
}
