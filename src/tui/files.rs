//! What both editors do with their file: history, saving and leaving.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use ratatui::layout::Rect;

use super::dialog::{Form, Menu};
use super::layer::{Context, Navigation, Screen};
use super::surface::{Surface, width};
use crate::document::escape::{portable, shown};
use crate::editor::{Editor, OpenFile, Outcome, Refused, refuse};
use crate::project::output::has_extension;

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
            require_extension(&to, S::EXTENSION)?;
            overwriting(to, screen, cx, |screen, cx, to| report_saved(screen.editor().save_as(to), to, cx))
        })),
        FileCommand::New => {
            cx.ask(ask_path("New file", &folder, S::EXTENSION, |screen: &mut S, cx, path| {
                if path.exists() {
                    return refuse(format!("{} already exists", shown(&path)));
                }
                leave_for(path, screen, cx)
            }))
        }
        FileCommand::Open => cx.ask(ask_path("Open", &folder, S::EXTENSION, |screen: &mut S, cx, path| {
            if !path.exists() {
                return refuse(format!("there is no {}", shown(&path)));
            }
            leave_for(path, screen, cx)
        })),
    }
}

/// Refuses a name under which the file could not be opened again.
pub(super) fn require_extension(path: &Path, extension: &str) -> Outcome {
    if has_extension(path, &[extension]) {
        Ok(())
    } else {
        refuse(format!("the name must end in .{extension}"))
    }
}

/// What dialogs call a file. Its folder would only crowd out the question.
pub(super) fn name(path: &Path) -> String {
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

fn report_saved<S>(saved: Outcome, path: &Path, cx: &mut Context<'_, S>) -> Outcome {
    match saved {
        Ok(()) => cx.say(format!("Saved {}", shown(path))),
        Err(Refused(reason)) => refuse(format!("Not saved, and your changes are still here. {reason}")),
    }
}

fn save<S: Editing>(screen: &mut S, cx: &mut Context<'_, S>, then: Then<S>) -> Outcome {
    let file = screen.editor().file_mut();
    let path = file.path().to_owned();
    if !file.changed_on_disk() {
        report_saved(file.save().map_err(Refused::from), &path, cx)?;
        return then(screen, cx);
    }
    let text =
        format!("{} has changed on disk since it was opened. Saving replaces those changes.", name(&path));
    let overwrite = move |screen: &mut S, cx: &mut Context<'_, S>| {
        report_saved(screen.editor().save_as(&path), &path, cx)?;
        then(screen, cx)
    };
    let menu = Menu::new("Overwrite the file?", text).cancel().item('o', "Overwrite it", overwrite);
    cx.ask(menu.item('a', "Save as another file", |screen, cx| run(FileCommand::SaveAs, screen, cx)))
}

fn leave_for<S: Editing>(path: PathBuf, screen: &mut S, cx: &mut Context<'_, S>) -> Outcome {
    leave(screen, cx, Rc::new(move |_, cx| cx.go(Navigation::Replace(path.clone()))))
}

/// Discarded work keeps its autosave until the screen has really closed.
fn leave<S: Editing>(screen: &mut S, cx: &mut Context<'_, S>, then: Then<S>) -> Outcome {
    let file = screen.editor().file();
    if !file.is_dirty() {
        return then(screen, cx);
    }
    let after_saving = then.clone();
    let menu = Menu::new("Save first?", format!("{} has unsaved changes.", name(file.path())))
        .item('s', "Save", move |screen, cx| save(screen, cx, after_saving.clone()))
        .item('d', "Discard the changes", move |screen, cx| then(screen, cx));
    cx.ask(menu.cancel())
}

/// The file's name at the right of the top bar, as far as there is room, with a dot if it is unsaved.
pub(super) fn title<C>(file: &OpenFile, mut line: Rect, surface: &mut Surface<'_, C>) {
    let name = file.path().file_name().unwrap_or_default().to_string_lossy();
    let dot = Surface::<C>::right(&mut line, 3);
    surface.text(dot, if file.is_dirty() { " ●" } else { "" }, surface.look.warning);
    surface.text(Surface::<C>::right(&mut line, width(&name)), &name, surface.look.text.bold());
}
