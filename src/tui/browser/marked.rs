//! Changing the marked props.

use std::path::{Path, PathBuf};

use super::state::Browser;
use crate::document::escape::shown;
use crate::document::words::counted;
use crate::document::{Diagnostic, Document, Patch};
use crate::editor::{Outcome, Refused, refuse};
use crate::handle::{self, NO_ART};
use crate::library::Kind;
use crate::project::change;
use crate::prop::edit::{self, Change};
use crate::prop::{self, Preset, Prop};
use crate::tui::context::Context;
use crate::tui::dialog::Menu;

impl Browser {
    /// The marked props, or else the selected one.
    pub(super) fn targets(&mut self) -> Outcome<Vec<PathBuf>> {
        let mut paths: Vec<_> = self.marked.iter().cloned().collect();
        if paths.is_empty() {
            paths.extend(self.current().map(|entry| entry.asset.path.clone()));
        }
        let strays: Vec<_> = self.entries.iter().filter_map(|entry| entry.stray.as_ref()).collect();
        paths.retain(|path| {
            Kind::of(path) == Some(Kind::Prop) && strays.iter().all(|stray| stray.copy != *path)
        });
        if paths.is_empty() { refuse("select or mark some props first") } else { Ok(paths) }
    }

    /// Rewrites files one by one. One that fails doesn't stop the rest.
    fn rewrite(
        &mut self,
        paths: &[PathBuf],
        cx: &mut Context<'_, Self>,
        patch: impl Fn(&Document, &Path) -> Outcome<Patch>,
    ) -> Outcome {
        let rewrite = |path: &PathBuf| -> Outcome<bool> {
            change::rewrite(path, |document| {
                let patch = patch(document, path)?;
                let is_change = !patch.is_empty();
                Ok((patch, is_change))
            })
        };
        let results: Vec<_> = paths.iter().map(rewrite).collect();
        self.marked.clear();
        self.scan(cx.env)?;
        let changed = format!(
            "Changed {} of {}",
            results.iter().filter(|result| **result == Ok(true)).count(),
            counted(paths.len(), "file")
        );
        match results.into_iter().find_map(Result::err) {
            Some(Refused(reason)) => refuse(format!("{changed}. {reason}")),
            None => cx.say(changed),
        }
    }

    pub(super) fn normalize(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        let paths = self.targets()?;
        let findings =
            paths.iter().filter_map(|path| Prop::load(path).ok()).flat_map(|(_, findings)| findings);
        let lossy: Vec<_> = findings.filter(Diagnostic::is_lossy).collect();
        let question = lossy.first().map(|first| {
            format!("{} would discard a value. The first: {}.", counted(lossy.len(), "repair"), first.problem)
        });
        let repair = move |browser: &mut Self, cx: &mut Context<'_, Self>| {
            browser
                .rewrite(&paths, cx, |document, path| Ok(document.read(prop::read).usable(path)?.0.repairs))
        };
        match question {
            Some(question) => {
                cx.ask(Menu::new("Normalize?", question).cancel().item('n', "Normalize anyway", repair))
            }
            None => repair(self, cx),
        }
    }

    pub(super) fn preset(&mut self, preset: Preset, force: bool, cx: &mut Context<'_, Self>) -> Outcome {
        let paths = self.targets()?;
        let change = |document: &Document, path: &Path, force| {
            let (prop, _) = Prop::from_document(document, path)?;
            let Some((anchors, _)) = handle::layout(&prop, preset, false) else {
                return refuse(format!("{}: {NO_ART}", shown(path)));
            };
            Ok(edit::change(document, &prop, &Change::Preset { preset, anchors: &anchors, force }))
        };
        let would_replace = |path: &&PathBuf| {
            Document::open(path).is_ok_and(|document| matches!(change(&document, path, false), Ok(Err(_))))
        };
        let count = paths.iter().filter(would_replace).count();
        if count > 0 && !force {
            let menu = Menu::new(
                "Replace anchors?",
                format!(
                    "The {preset} preset replaces the anchors of {}. This can't be undone.",
                    counted(count, "file")
                ),
            );
            return cx.ask(
                menu.cancel().item('r', "Replace them", move |browser: &mut Self, cx| {
                    browser.preset(preset, true, cx)
                }),
            );
        }
        self.rewrite(&paths, cx, |document, path| Ok(change(document, path, force)??.patch))
    }
}
