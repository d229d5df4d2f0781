//! Reading text as it is typed: what a place in it is, what may stand there, and what it names.

pub(super) mod choices;
mod guide;
pub(super) mod names;
pub(super) mod paths;
mod spot;
mod view;

pub(super) use guide::{Guide, PARAMS};
pub(super) use spot::{Focus, Spot, inside_quotes, is_closed};
pub(super) use view::View;
