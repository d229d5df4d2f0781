//! The one check of a file, behind `validate`, the editor, its browser and the library. And a scene's expectations.

mod advice;
pub(crate) mod beats;
mod checker;
pub(crate) mod expect;
pub(crate) mod forecast;
mod glyphs;
mod house;
pub(crate) mod known;
pub(crate) mod letter_case;
mod lints;
mod projectiles;
#[cfg(feature = "cli")]
pub(crate) mod reference;
mod routes;
mod settings;
mod table;
pub(crate) mod verdict;

pub(crate) use advice::off_art;
pub(crate) use checker::{Checked, Checker, Depth, Model, Request, Searched};
pub(crate) use glyphs::missing_glyphs;
pub(crate) use house::Requirement;
pub(crate) use routes::may_find_more;
pub(crate) use settings::{Level, Settings};
pub(crate) use table::{GROUPS, find_rule};

#[cfg(test)]
mod tests;
