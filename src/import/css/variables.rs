//! Custom properties, and the `var()`s that stand for them.

use std::collections::HashMap;

use super::budget::Budget;
use super::syntax::{self, Declaration};
use crate::import::unusable::Unusable;

/// How many variables and fallbacks a value may lead through.
const MAX_DEPTH: usize = 32;

/// What each element declares, from the root down to the one that is being written.
#[derive(Default)]
pub(super) struct Variables {
    scopes: Vec<HashMap<String, String>>,
}

impl Variables {
    /// Goes into an element. Its cascade has the weakest declaration first.
    pub fn enter(&mut self, cascade: &[Declaration<'_>]) {
        let custom = cascade.iter().filter(|it| it.name.starts_with("--"));
        self.scopes.push(custom.map(|it| (it.name.into(), it.value.into())).collect());
    }

    pub fn leave(&mut self) {
        self.scopes.pop();
    }

    /// A value with each `var()` replaced. `None` if one has neither a definition nor a fallback.
    pub fn substituted(&self, value: &str, budget: &mut Budget) -> Result<Option<String>, Unusable> {
        Expansion { budget, open: Vec::new() }.text(value, &self.scopes, 0)
    }
}

type Scopes = [HashMap<String, String>];

struct Expansion<'a> {
    budget: &'a mut Budget,
    /// The variables that are being expanded, each with the number of its scope. One that recurs has no value.
    open: Vec<(&'a str, usize)>,
}

impl<'a> Expansion<'a> {
    fn text(&mut self, text: &'a str, scopes: &'a Scopes, depth: usize) -> Result<Option<String>, Unusable> {
        self.budget.spend(text.len())?;
        if depth > MAX_DEPTH {
            return Ok(None);
        }
        let mut expanded = String::new();
        let mut rest = text;
        while let Some((before, call)) = rest.split_once("var(") {
            let Some((arguments, after)) = syntax::split_once(call, ')') else { return Ok(None) };
            let Some(value) = self.call(arguments, scopes, depth + 1)? else { return Ok(None) };
            expanded.extend([before, &value]);
            rest = after;
        }
        Ok(Some(expanded + rest))
    }

    /// What `var(arguments)` stands for.
    fn call(
        &mut self,
        arguments: &'a str,
        scopes: &'a Scopes,
        depth: usize,
    ) -> Result<Option<String>, Unusable> {
        let (name, fallback) = match arguments.split_once(',') {
            Some((name, fallback)) => (name.trim(), Some(fallback.trim())),
            None => (arguments.trim(), None),
        };
        self.budget.spend(scopes.len())?;
        if let Some(scope) = scopes.iter().rposition(|scope| scope.contains_key(name))
            && !self.open.contains(&(name, scope))
        {
            // A definition sees the variables of the element that it is on.
            self.open.push((name, scope));
            let value = self.text(&scopes[scope][name], &scopes[..=scope], depth)?;
            self.open.pop();
            if value.is_some() {
                return Ok(value);
            }
        }
        fallback.map_or(Ok(None), |fallback| self.text(fallback, scopes, depth))
    }
}
