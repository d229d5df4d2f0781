//! Changing the marked props.

use std::path::{Path, PathBuf};

use super::state::Browser;
use crate::base::escape::shown;
use crate::base::kind::FileKind;
use crate::base::words::counted;
use crate::editor::{Outcome, Refused, refuse};
use crate::fs::transaction::Concluded;
use crate::import::grips::Layout;
use crate::json::{Document, Patch};
use crate::model::prop::edit::{self, Refusal};
use crate::model::prop::{self, Preset, Prop};
use crate::project::Configs;
use crate::tui::context::Context;
use crate::tui::dialog::Menu;
use crate::tui::normalizing;

/// The patch that gives a file a preset's anchors. The inner error is the refusal to replace anchors without `force`.
fn preset_patch(
    document: &Document,
    path: &Path,
    preset: Preset,
    force: bool,
    configs: &Configs,
) -> Outcome<Result<Patch, Refusal>> {
    let (prop, _) = Prop::from_document(document, path)?;
    let layout = Layout::of(&prop, &configs.of(path)?.things_named(&prop, path), preset.into());
    let layout = layout.or_else(|cause| refuse(format!("{}: {cause}", shown(path))))?;
    let changed = edit::change(document, &prop, &layout.change(force));
    Ok(changed.map(|changed| changed.patch))
}

impl Browser {
    /// The marked props, or else the selected one.
    pub(super) fn targets(&mut self) -> Outcome<Vec<PathBuf>> {
        let mut paths: Vec<_> = self.marked.iter().cloned().collect();
        if paths.is_empty() {
            paths.extend(self.current().map(|entry| entry.asset.path.clone()));
        }
        let strays: Vec<_> = self.entries.iter().filter_map(|entry| entry.stray.as_ref()).collect();
        paths.retain(|path| {
            FileKind::of(path) == Some(FileKind::Prop) && strays.iter().all(|stray| stray.copy != *path)
        });
        if paths.is_empty() { refuse("select or mark some props first") } else { Ok(paths) }
    }

    /// A file that can't be read or refuses the change doesn't stop the rest. One that can't be written does.
    fn rewrite(
        &mut self,
        paths: &[PathBuf],
        cx: &mut Context<'_, Self>,
        patch: impl Fn(&Document, &Path) -> Outcome<Patch> + Sync,
    ) -> Outcome {
        let plan = |index: usize, document: &Document| -> Outcome<_> {
            let patch = patch(document, &paths[index])?;
            let is_change = !patch.is_empty();
            Ok((patch, is_change))
        };
        let files: Vec<_> = paths.iter().map(PathBuf::as_path).collect();
        let Concluded { plan: results, result } =
            cx.env.workspace.writer.rewrite_each(std::slice::from_ref(&self.folder), &files, &plan);
        if let Some(error) = result.err().into_iter().flatten().next() {
            return refuse(format!("Nothing was changed. {error}"));
        }
        self.marked.clear();
        self.scan(cx.env)?;
        let count = results.iter().filter(|result| **result == Ok(true)).count();
        let changed = format!("Changed {count} of {}", counted(paths.len(), "file"));
        match results.into_iter().find_map(Result::err) {
            Some(Refused(reason)) => refuse(format!("{changed}. {reason}")),
            None => cx.say(changed),
        }
    }

    pub(super) fn normalize(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        let paths = self.targets()?;
        let loaded = paths.iter().filter_map(|path| Prop::load(path).ok());
        let findings: Vec<_> = loaded.flat_map(|(_, findings)| findings).collect();
        normalizing::confirm(findings, self, cx, move |browser, cx, loss| {
            browser.rewrite(&paths, cx, |document, path| {
                Prop::from_document(document, path)?;
                Ok(prop::repairs(document, loss))
            })
        })
    }

    /// Asks first if the preset would replace anchors.
    pub(super) fn preset(&mut self, cx: &mut Context<'_, Self>, preset: Preset) -> Outcome {
        let paths = self.targets()?;
        let configs = cx.env.workspace.configs.clone();
        let would_replace = |path: &&PathBuf| {
            Document::open(path).is_ok_and(|document| {
                matches!(preset_patch(&document, path, preset, false, &configs), Ok(Err(_)))
            })
        };
        let count = paths.iter().filter(would_replace).count();
        let apply = move |browser: &mut Self, cx: &mut Context<'_, Self>| {
            let force = count > 0;
            browser.rewrite(&paths, cx, |document, path| {
                Ok(preset_patch(document, path, preset, force, &configs)??)
            })
        };
        if count == 0 {
            return apply(self, cx);
        }
        let question = format!(
            "The {preset} preset replaces the anchors of {}. This can't be undone.",
            counted(count, "file")
        );
        cx.ask(Menu::new("Replace anchors?", question).cancel().item('r', "Replace them", apply))
    }
}
