//! A prop's own mass, friction and so on, which its file and an object of a scene may both give.

use std::ops::RangeInclusive;

use super::lints;
use super::material::Material;
use crate::base::words::{Keyword, keywords};
use crate::json::{Findings, Object};

/// Pixels along each side of the crate whose mass a material gives.
const CRATE_SIDE: f64 = 96.0;
/// The share of its speed that a body loses in a second.
pub(crate) const USUAL_DRAG: f64 = 0.1;

keywords! {
    pub(crate) enum Quality {
        /// A wooden crate has 12, and a figure 24. By default it follows from the material and the area.
        Mass = "mass",
        /// From 0 for ice to 1 for rough ground. By default the material's.
        Friction = "friction",
        /// From 0 for clay to 1 for a ball that never stops. By default the material's.
        Bounce = "bounce",
        /// How hard gravity pulls on it. By default 1. Below 0 it rises.
        GravityScale = "gravity_scale",
        /// The share of its speed that the air takes in a second. By default 0.1.
        Drag = "drag",
    }
}

impl Quality {
    pub fn range(self) -> RangeInclusive<f64> {
        match self {
            Self::Mass => 0.001..=100_000.0,
            Self::Friction => 0.0..=10.0,
            Self::Bounce => 0.0..=1.0,
            Self::GravityScale => -10.0..=10.0,
            Self::Drag => 0.0..=100.0,
        }
    }
}

/// Those that are given.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Physique([Option<f64>; Quality::ALL.len()]);

/// All of them, for one body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Physics {
    pub mass: f64,
    pub friction: f32,
    pub bounce: f32,
    pub gravity_scale: f32,
    pub drag: f32,
}

impl Physique {
    pub fn read(object: Object<'_>, findings: &mut Findings) -> Self {
        let mut physique = Self::default();
        for &quality in Quality::ALL {
            let Some(node) = object.given(quality.name()) else { continue };
            let range = quality.range();
            physique.0[quality as usize] = node.as_f64().filter(|number| range.contains(number));
            if physique.get(quality).is_none() {
                let problem = format!("\"{quality}\" is {}, and is not used", node.quoted());
                let remedy =
                    format!("write a number from {} to {}, without quotes", range.start(), range.end());
                findings.push(lints::INVALID_PHYSICS.at(node.span(), problem, remedy));
            }
        }
        physique
    }

    pub fn get(&self, quality: Quality) -> Option<f64> {
        self.0[quality as usize]
    }

    pub fn given(&self) -> impl Iterator<Item = (Quality, f64)> {
        Quality::ALL.iter().filter_map(|quality| Some((*quality, self.get(*quality)?)))
    }

    pub fn with(mut self, quality: Quality, value: Option<f64>) -> Self {
        self.0[quality as usize] = value;
        self
    }

    /// What it leaves out comes from `other`.
    pub fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index].or(other.0[index])))
    }

    /// Without what a material decides.
    pub fn for_another_material(self) -> Self {
        self.with(Quality::Mass, None).with(Quality::Friction, None).with(Quality::Bounce, None)
    }

    /// For a copy that has so many times the area.
    pub fn enlarged(self, factor: f64) -> Self {
        let range = Quality::Mass.range();
        self.with(Quality::Mass, self.get(Quality::Mass).map(|mass| (mass * factor).max(*range.start())))
    }

    /// `area` is in square pixels.
    pub fn physics(&self, material: Material, area: f64) -> Physics {
        let (crate_mass, friction, bounce) = match material {
            Material::None => (10.0, 0.7, 0.0),
            Material::Wood => (12.0, 0.6, 0.05),
            Material::Rubber => (8.0, 0.9, 0.7),
            Material::Cardboard => (3.0, 0.5, 0.02),
            Material::Metal => (90.0, 0.4, 0.02),
        };
        let or = |quality, default: f64| self.get(quality).unwrap_or(default);
        Physics {
            mass: or(Quality::Mass, area.max(1.0) * crate_mass / (CRATE_SIDE * CRATE_SIDE)),
            friction: or(Quality::Friction, friction) as f32,
            bounce: or(Quality::Bounce, bounce) as f32,
            gravity_scale: or(Quality::GravityScale, 1.0) as f32,
            drag: or(Quality::Drag, USUAL_DRAG) as f32,
        }
    }
}

impl Physics {
    pub fn get(&self, quality: Quality) -> f64 {
        match quality {
            Quality::Mass => self.mass,
            Quality::Friction => self.friction.into(),
            Quality::Bounce => self.bounce.into(),
            Quality::GravityScale => self.gravity_scale.into(),
            Quality::Drag => self.drag.into(),
        }
    }

    /// The moment of inertia of a shape with this area, and this second moment of area.
    pub fn inertia(&self, area: f64, moment: f64) -> f64 {
        self.mass * moment.max(1.0) / area.max(1.0)
    }
}
