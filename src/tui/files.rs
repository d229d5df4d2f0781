//! What both editors do with their file: history, saving, autosave, recovery and leaving.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use ratatui::layout::Rect;

use super::Env;
use super::dialog::{Form, Menu};
use super::layer::{Context, Navigation, Screen};
use super::surface::{Surface, width};
use crate::document::escape::{portable, shown};
use crate::editor::{Editor, OpenFile, Outcome, refuse};

/// An autosave waits for a pause this long in the editing.
const AUTOSAVE_DELAY: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FileCommand {
    Undo,
    Redo,
    Save,
    SaveAs,
    New,
    Open,
    Close,
}

/// The same keys in both editors, for a command type with a `File` variant.
macro_rules! file_keys {
    ($command:ident) => {{
        use $crate::tui::files::FileCommand::*;
        &[
            bind("u ctrl-z", &[$command::File(Undo)], "undo", "Undo"),
            bind("U ctrl-r ctrl-y", &[$command::File(Redo)], "", "Redo"),
            bind("ctrl-s", &[$command::File(Save)], "save", "Save"),
            bind("S", &[$command::File(SaveAs)], "", "Save as"),
            bind("ctrl-n", &[$command::File(New)], "", "New file"),
            bind("ctrl-o", &[$command::File(Open)], "", "Open a file"),
            bind("q ctrl-q", &[$command::File(Close)], "close", "Close"),
        ]
    }};
}
pub(super) use file_keys;

/// A screen that edits a file.
pub(super) trait Editing: Screen {
    const EXTENSION: &'static str;
    fn editor(&mut self) -> &mut dyn Editor;
}

type Then<S> = Rc<dyn Fn(&mut S, &mut Context<'_, S>) -> Outcome>;

pub(super) fn run<S: Editing>(command: FileCommand, screen: &mut S, cx: &mut Context<'_, S>) -> Outcome {
    let path = screen.editor().file().path().to_owned();
    let folder = path.with_file_name("");
    match command {
        FileCommand::Undo => screen.editor().undo(),
        FileCommand::Redo => screen.editor().redo(),
        FileCommand::Save => save(screen, cx, Rc::new(|_, _| Ok(()))),
        FileCommand::Close => leave(screen, cx, Rc::new(|_, cx| cx.go(Navigation::Back))),
        FileCommand::SaveAs => cx.ask(ask_path("Save as", &path, S::EXTENSION, |screen: &mut S, cx, to| {
            overwriting(to, screen, cx, |screen, cx, to| {
                screen.editor().prepare_move(to).and_then(|()| write(screen, cx, to))
            })
        })),
        FileCommand::New | FileCommand::Open => {
            let title = if command == FileCommand::New { "New file" } else { "Open" };
            cx.ask(ask_path(title, &folder, S::EXTENSION, move |screen: &mut S, cx, path| {
                match (command, path.exists()) {
                    (FileCommand::New, true) => refuse(format!("{} already exists", shown(&path))),
                    (FileCommand::Open, false) => refuse(format!("there is no {}", shown(&path))),
                    _ => leave(screen, cx, Rc::new(move |_, cx| cx.go(Navigation::Replace(path.clone())))),
                }
            }))
        }
    }
}

/// What dialogs call a file. Its folder would only crowd out the question.
fn name(path: &Path) -> String {
    shown(path.file_name().map_or(path, Path::new))
}

/// Asks for a path. One without an extension gets this one.
pub(super) fn ask_path<S>(
    title: &str,
    start: &Path,
    extension: &'static str,
    then: impl Fn(&mut S, &mut Context<'_, S>, PathBuf) -> Outcome + 'static,
) -> Form<S> {
    Form::new(title, move |screen, cx, answers| {
        let typed = answers.text(0).trim().trim_matches(['"', '\'']);
        if typed.is_empty() || typed.ends_with(['/', '\\']) {
            return refuse("type a file name");
        }
        let path = typed
            .strip_prefix("~/")
            .and_then(|rest| Some(dirs::home_dir()?.join(rest)))
            .unwrap_or_else(|| typed.into());
        then(screen, cx, if path.extension().is_none() { path.with_added_extension(extension) } else { path })
    })
    .path("File", &portable(start))
}

/// Does `then` with a path, once the user has agreed to lose whatever is there.
pub(super) fn overwriting<S: 'static>(
    path: PathBuf,
    screen: &mut S,
    cx: &mut Context<'_, S>,
    then: impl Fn(&mut S, &mut Context<'_, S>, &Path) -> Outcome + 'static,
) -> Outcome {
    if !path.exists() {
        return then(screen, cx, &path);
    }
    cx.ask(Menu::new("Replace the file?", format!("{} already exists.", name(&path))).cancel().item(
        'r',
        "Replace it",
        move |screen, cx| then(screen, cx, &path),
    ))
}

fn write<S: Editing>(screen: &mut S, cx: &mut Context<'_, S>, path: &Path) -> Outcome {
    match screen.editor().file_mut().save_as(path) {
        Ok(()) => cx.say(format!("Saved {}", shown(path))),
        Err(error) => refuse(format!("Not saved, and your changes are still here. {error}")),
    }
}

fn save<S: Editing>(screen: &mut S, cx: &mut Context<'_, S>, then: Then<S>) -> Outcome {
    let path = screen.editor().file().path().to_owned();
    let text =
        format!("{} has changed on disk since it was opened. Saving replaces those changes.", name(&path));
    let proceed = move |screen: &mut S, cx: &mut Context<'_, S>| {
        write(screen, cx, &path).and_then(|()| then(screen, cx))
    };
    if !screen.editor().file().changed_on_disk() {
        return proceed(screen, cx);
    }
    let menu = Menu::new("Overwrite the file?", text).cancel().item('o', "Overwrite it", proceed);
    cx.ask(menu.item('a', "Save as another file", |screen, cx| run(FileCommand::SaveAs, screen, cx)))
}

fn leave<S: Editing>(screen: &mut S, cx: &mut Context<'_, S>, then: Then<S>) -> Outcome {
    let file = screen.editor().file();
    let (is_dirty, text, after_saving) =
        (file.is_dirty(), format!("{} has unsaved changes.", name(file.path())), then.clone());
    let discard = move |screen: &mut S, cx: &mut Context<'_, S>| {
        screen.editor().file_mut().discard_autosave();
        then(screen, cx)
    };
    if !is_dirty {
        return discard(screen, cx);
    }
    let menu = Menu::new("Save first?", text)
        .item('s', "Save", move |screen, cx| save(screen, cx, after_saving.clone()));
    cx.ask(menu.item('d', "Discard the changes", discard).cancel())
}

pub(super) fn offer_recovery<S: Editing>(screen: &mut S, cx: &mut Context<'_, S>) -> Outcome {
    let file = screen.editor().file();
    let Some(autosave) = file.recoverable() else { return Ok(()) };
    let menu = Menu::new(
        "Recover unsaved work?",
        format!("An earlier session left changes to {} that were never saved.", name(file.path())),
    );
    let recover = move |screen: &mut S, cx: &mut Context<'_, S>| {
        screen.editor().replace_text(&autosave)?;
        screen.editor().file_mut().claim_autosave();
        cx.say("Recovered. Save to keep it, or undo to go back to the file.")
    };
    cx.ask(menu.item('r', "Recover them", recover).item('d', "Discard them", |screen: &mut S, _| {
        screen.editor().file_mut().claim_autosave();
        screen.editor().file_mut().discard_autosave();
        Ok(())
    }))
}

/// Writes the autosave a moment after the last change.
#[derive(Default)]
pub(super) struct Autosaver {
    seen: Option<u64>,
    due: Option<Instant>,
}

impl Autosaver {
    pub fn tick(&mut self, file: &mut OpenFile, now: Instant, env: &mut Env) -> Option<Instant> {
        if self.seen.replace(file.revision()).is_some_and(|seen| seen != file.revision()) {
            self.due = Some(now + AUTOSAVE_DELAY);
        }
        if self.due.take_if(|due| *due <= now).is_some()
            && let Err(error) = file.autosave()
        {
            env.message = Some(refuse(format!("The autosave failed. {error}")));
        }
        self.due
    }
}

pub(super) fn rescue(file: &mut OpenFile) -> Option<String> {
    let name = shown(file.path());
    match file.autosave() {
        Ok(()) => file
            .is_dirty()
            .then(|| format!("Unsaved changes were kept. Run `stickstage edit {name}` to recover them.")),
        Err(error) => Some(format!("Unsaved changes to {name} could not be kept: {error}")),
    }
}

/// The file's name at the right of the top bar, as far as there is room, with a dot if it is unsaved.
pub(super) fn title<C>(file: &OpenFile, mut line: Rect, surface: &mut Surface<'_, C>) {
    let name = file.path().file_name().unwrap_or_default().to_string_lossy();
    let dot = Surface::<C>::right(&mut line, 3);
    surface.text(dot, if file.is_dirty() { " ●" } else { "" }, surface.look.warning);
    surface.text(Surface::<C>::right(&mut line, width(&name)), &name, surface.look.text.bold());
}
