//! The assets. Each is read forgivingly into a strict model, with a finding for whatever was forgiven.

pub(crate) mod builtin;
pub(crate) mod clip;
pub(crate) mod prop;
pub(crate) mod references;
pub(crate) mod rig;
pub(crate) mod scene;
pub(crate) mod sound;
pub(crate) mod theme;
