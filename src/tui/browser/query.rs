//! What is typed in the browser's filter: words of a path, and the filters of `list`.

use super::row::BrowserRow;
use crate::base::kind::FileKind;
use crate::base::words::Keyword;
use crate::project::Index;
use crate::project::filter::{Filter, Standing, duplicate_groups};
use crate::tui::fuzzy;

#[derive(Default)]
pub(super) struct Query {
    words: Vec<String>,
    filter: Filter,
    /// What is wrong with a term. Such a term is passed over, since it may be half typed.
    pub advice: Option<String>,
}

impl Query {
    pub fn parse(text: &str) -> Self {
        let mut query = Self::default();
        for term in text.to_lowercase().split_whitespace() {
            if let Err(advice) = query.add(term) {
                query.advice = Some(format!("{term}: {advice}"));
            }
        }
        query
    }

    fn add(&mut self, term: &str) -> Result<(), String> {
        fn words<K: Keyword>(list: &str) -> Result<Vec<K>, String> {
            list.split(',').map(|word| K::parse(word).ok_or_else(|| K::advice(word))).collect()
        }
        match term.split_once(':') {
            Some(("role", roles)) => self.filter.roles.append(&mut words(roles)?),
            Some(("without-role", roles)) => self.filter.without_roles.append(&mut words(roles)?),
            Some(("material", materials)) => self.filter.materials.append(&mut words(materials)?),
            Some(("is", "unused")) => self.filter.unused = true,
            Some(("is", "duplicate")) => self.filter.duplicates = true,
            Some(("is", _)) => return Err("use unused or duplicate".into()),
            _ => self.words.push(term.into()),
        }
        Ok(())
    }

    /// The entries whose paths have every word or, if none has, those that match loosely.
    fn named(&self, entries: &[BrowserRow]) -> Vec<usize> {
        let has_words =
            |place: &usize| self.words.iter().all(|word| entries[*place].name.to_lowercase().contains(word));
        let exact: Vec<_> = (0..entries.len()).filter(has_words).collect();
        if exact.is_empty() {
            fuzzy::ranked(&self.words.join(" "), entries.iter().map(|entry| &entry.name))
        } else {
            exact
        }
    }

    /// The places of the entries that pass.
    pub fn run(&self, entries: &[BrowserRow], index: &Index) -> Vec<usize> {
        let named = self.named(entries);
        if self.filter == Filter::default() {
            return named;
        }
        BrowserRow::summarize(entries);
        let art = |entry: &BrowserRow| {
            if entry.asset.is_alias { None } else { entry.summary().map(|summary| summary.art) }
        };
        let groups = duplicate_groups(&entries.iter().map(art).collect::<Vec<_>>());
        let passes = |place: &usize| {
            let entry = &entries[*place];
            let is_unused = index.is_unused(&entry.asset.place);
            let standing = Standing { is_unused, is_duplicate: groups[*place].is_some() };
            entry.asset.kind == FileKind::Prop
                && entry.summary().is_some_and(|summary| self.filter.admits(&summary.prop, standing))
        };
        let mut passing: Vec<_> = named.into_iter().filter(passes).collect();
        if self.filter.duplicates {
            passing.sort_by_key(|place| groups[*place]);
        }
        passing
    }
}
