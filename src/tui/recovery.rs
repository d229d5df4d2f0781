//! Keeping unsaved work while it is edited, and offering it back.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::context::Context;
use super::dialog::Menu;
use super::env::Env;
use super::files::{FileScreen, name};
use crate::base::escape::shown;
use crate::editor::{Editor, Outcome, Recovery, refuse};

/// The longest that a change stays out of the autosave.
const AUTOSAVE_DELAY: Duration = Duration::from_secs(1);

pub(super) fn offer<S: FileScreen>(screen: &mut S, cx: &mut Context<'_, S>) -> Outcome {
    let file = screen.editor().file();
    let Some(leftover) = file.leftover() else { return Ok(()) };
    let question = format!("An earlier session left changes to {} that were never saved.", name(file.path()));
    // Whichever answer is chosen takes the leftover out of the cell that they share.
    let to_recover = Rc::new(Cell::new(Some(leftover)));
    let to_discard = to_recover.clone();
    let recover = move |screen: &mut S, cx: &mut Context<'_, S>| {
        let Some(leftover) = to_recover.take() else { return Ok(()) };
        cx.say(match screen.editor().recover(leftover)? {
            Recovery::Plain => "Recovered. Save to keep it, or undo to go back to the file.",
            Recovery::Merged => "Recovered, together with what has changed on disk since. Save to keep both.",
            Recovery::Conflicting => {
                "Recovered, without what has changed on disk since. Saving will ask first."
            }
        })
    };
    let discard = move |screen: &mut S, cx: &mut Context<'_, S>| {
        if let Some(leftover) = to_discard.take() {
            leftover.discard();
        }
        offer(screen, cx)
    };
    let menu = Menu::new("Recover unsaved work?", question)
        .item('r', "Recover them", recover)
        .item('d', "Discard them", discard)
        .item('l', "Leave them for later", |_, _| Ok(()));
    cx.ask(menu)
}

/// Writes the autosave a moment after the first change that it lacks.
#[derive(Default)]
pub(super) struct Autosaver {
    /// The revision of the text, and the tick that its run was paused at.
    seen: Option<(u64, Option<u32>)>,
    due: Option<Instant>,
}

impl Autosaver {
    pub fn tick(&mut self, editor: &mut dyn Editor, now: Instant, env: &mut Env) -> Option<Instant> {
        let paused_at = if editor.file().is_dirty() { editor.paused_at() } else { None };
        let state = (editor.file().revision(), paused_at);
        if self.seen.is_some_and(|seen| seen != state) && self.due.is_none() {
            self.due = Some(now + AUTOSAVE_DELAY);
        }
        self.seen = Some(state);
        if self.due.is_some_and(|due| due <= now) {
            self.due = None;
            if let Err(error) = editor.autosave() {
                env.message = Some(refuse(format!("The autosave failed. {error}")));
            }
        }
        self.due
    }
}

/// Autosaves at once, and says how to get the work back.
pub(super) fn rescue(editor: &mut dyn Editor) -> Option<String> {
    let name = shown(editor.file().path());
    match editor.autosave() {
        Ok(()) if editor.file().is_dirty() => {
            Some(format!("Unsaved changes were kept. Run `stickstage edit {name}` to recover them."))
        }
        Ok(()) => None,
        Err(error) => Some(format!("Unsaved changes to {name} could not be kept: {error}")),
    }
}
