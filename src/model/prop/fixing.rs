//! `fixed` and `passable`, which a prop's file and an object of a scene may both have.

use super::lints;
use crate::json::{Findings, Object};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Fixing {
    /// Nothing moves it.
    pub is_fixed: bool,
    /// Figures walk in front of it, and of what rests on it.
    pub is_passable: bool,
}

impl Fixing {
    /// What `object` leaves out stays as it is here.
    pub fn overridden_by(self, object: Object<'_>, findings: &mut Findings) -> Self {
        let mut flag = |key: &str, default: bool| {
            let Some(node) = object.given(key) else { return default };
            node.as_bool().unwrap_or_else(|| {
                let problem = format!("\"{key}\" is {}, and acts as {default}", node.quoted());
                findings.push(lints::INVALID_COLLISION.at(
                    node.span(),
                    problem,
                    "write true or false, without quotes",
                ));
                default
            })
        };
        Self { is_fixed: flag("fixed", self.is_fixed), is_passable: flag("passable", self.is_passable) }
    }

    /// Each with its key.
    pub fn flags(self) -> [(&'static str, bool); 2] {
        [("fixed", self.is_fixed), ("passable", self.is_passable)]
    }
}
