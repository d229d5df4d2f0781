//! What both editors do with their file: history, saving and leaving.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use ratatui::layout::Rect;

use super::context::{Context, Navigation};
use super::dialog::{Answers, Form, Listing, Menu, typed_path};
use super::screen::Screen;
use super::surface::{Surface, take_right, width};
use super::text_editor;
use crate::base::escape::{portable, shown};
use crate::base::geometry::Color;
use crate::editor::{Editor, OpenFile, Outcome, Refused, refuse};
use crate::fs::output::has_extension;
use crate::json::Document;
use crate::review::changes;

/// The changes that a message spells out.
const NAMED_CHANGES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FileCommand {
    Undo,
    Redo,
    Save,
    SaveAs,
    New,
    Open,
    EditText,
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
            bind("ctrl-e", &[$command::File(EditText)], "", "Open the text in $EDITOR"),
            bind("q ctrl-q", &[$command::File(Close)], "close", "Close"),
        ]
    }};
}
pub(super) use file_keys;

/// A screen that edits a file.
pub(super) trait FileScreen: Screen {
    /// Of the files that it opens. It saves the first kind.
    const EXTENSIONS: &'static [&'static str];
    fn editor(&mut self) -> &mut dyn Editor;
}

/// What to do once a save or a question has ended well.
type Then<S> = Rc<dyn Fn(&mut S, &mut Context<'_, S>) -> Outcome>;

pub(super) fn run<S: FileScreen>(command: FileCommand, screen: &mut S, cx: &mut Context<'_, S>) -> Outcome {
    let path = screen.editor().file().path().to_owned();
    let folder = path.with_file_name("");
    let writable = &S::EXTENSIONS[..1];
    match command {
        FileCommand::Undo => report_change("After undo", screen, cx, |screen| screen.editor().undo()),
        FileCommand::Redo => report_change("After redo", screen, cx, |screen| screen.editor().redo()),
        FileCommand::Save => save(screen, cx, Rc::new(|_, _| Ok(()))),
        FileCommand::Close => leave(screen, cx, Rc::new(|_, cx| cx.go(Navigation::Back))),
        FileCommand::SaveAs => cx.ask(ask_path("Save as", &path, writable, |screen: &mut S, cx, to| {
            require_extension(&to, S::EXTENSIONS[0])?;
            confirm_overwrite(to, screen, cx, |screen, cx, to| {
                report_saved(screen.editor().save_as(to), to, cx)
            })
        })),
        FileCommand::New => cx.ask(ask_path("New file", &folder, writable, |screen: &mut S, cx, path| {
            require_new(&path)?;
            leave_for(path, screen, cx)
        })),
        FileCommand::Open => {
            let form = Form::new("Open", |screen: &mut S, cx, answers| {
                match answered_path(answers, S::EXTENSIONS)? {
                    path if path.exists() => leave_for(path, screen, cx),
                    path => refuse(format!("there is no {}", shown(&path))),
                }
            });
            cx.ask(form.path("File", &portable(&folder), S::EXTENSIONS, Listing::Always))
        }
        FileCommand::EditText => edit_text(screen, cx),
    }
}

/// Says what has changed between two texts, after a heading.
fn describe(heading: &str, editor: &dyn Editor, old: &Document, new: &Document) -> String {
    let changes = changes::of_one_step(editor.changes(old, new));
    let mut parts: Vec<_> =
        changes.iter().take(NAMED_CHANGES).map(|change| change.message.replace('`', "")).collect();
    if changes.len() > NAMED_CHANGES {
        parts.push(format!("and {} more", changes.len() - NAMED_CHANGES));
    }
    if parts.is_empty() {
        format!("{heading}: only the text has changed")
    } else {
        format!("{heading}: {}", parts.join("; "))
    }
}

/// Makes a change, and says what it did.
pub(super) fn report_change<S: FileScreen>(
    heading: &str,
    screen: &mut S,
    cx: &mut Context<'_, S>,
    change: fn(&mut S) -> Outcome,
) -> Outcome {
    let before = screen.editor().file().document().clone();
    change(screen)?;
    let editor = screen.editor();
    cx.say(describe(heading, editor, &before, editor.file().document()))
}

fn edit_text<S: FileScreen>(screen: &mut S, cx: &mut Context<'_, S>) -> Outcome {
    text_editor::command_line()?;
    let file = screen.editor().file();
    let path = file.path().to_owned();
    if !file.is_dirty() && path.exists() {
        return cx.go(Navigation::EditText(path));
    }
    let menu = Menu::new("Save first?", format!("Your text editor opens {} as it is on disk.", name(&path)));
    let open: Then<S> = Rc::new(move |_, cx| cx.go(Navigation::EditText(path.clone())));
    cx.ask(menu.item('s', "Save, and open it", move |screen, cx| save(screen, cx, open.clone())).cancel())
}

/// Loads what the text editor has saved.
pub(super) fn reload<S: FileScreen>(screen: &mut S, cx: &mut Context<'_, S>) -> Outcome {
    let editor = screen.editor();
    let before = editor.file().document().clone();
    match editor.reload() {
        Ok(true) => cx.say(describe("Reloaded", editor, &before, editor.file().document())),
        Ok(false) => cx.say("The text is as it was"),
        Err(Refused(reason)) => refuse(format!("Not reloaded; ^e opens it again. {reason}")),
    }
}

pub(super) fn require_new(path: &Path) -> Outcome {
    if path.exists() { refuse(format!("{} already exists", shown(path))) } else { Ok(()) }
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

/// The path in a form's `File`. One without an extension gets the first of these.
pub(super) fn answered_path(answers: &Answers<'_>, extensions: &[&str]) -> Outcome<PathBuf> {
    let typed = answers.of("File").trim();
    let path = typed_path(answers.of("File"));
    if path.as_os_str().is_empty() || typed.ends_with(['/', '\\']) {
        return refuse("type a file name");
    }
    Ok(if path.extension().is_none() { path.with_added_extension(extensions[0]) } else { path })
}

/// Asks for a path to write to.
pub(super) fn ask_path<S: 'static>(
    title: &str,
    start: &Path,
    extensions: &'static [&'static str],
    then: impl Fn(&mut S, &mut Context<'_, S>, PathBuf) -> Outcome + Clone + 'static,
) -> Form<S> {
    let form = Form::new(title, move |screen, cx, answers| {
        confirm_folder(answered_path(answers, extensions)?, screen, cx, then.clone())
    });
    form.path("File", &portable(start), extensions, Listing::AfterTab)
}

/// Does `then` with a path whose folder exists, or once the user has agreed to have it made.
pub(super) fn confirm_folder<S: 'static>(
    path: PathBuf,
    screen: &mut S,
    cx: &mut Context<'_, S>,
    then: impl Fn(&mut S, &mut Context<'_, S>, PathBuf) -> Outcome + 'static,
) -> Outcome {
    let Some(folder) = path.parent().filter(|folder| !Path::new(".").join(folder).exists()) else {
        return then(screen, cx, path);
    };
    let menu = Menu::new("Make the folder?", format!("There is no folder {}.", shown(folder)));
    cx.ask(menu.item('m', "Make it", move |screen, cx| then(screen, cx, path.clone())).cancel())
}

/// Does `then` with a path, once the user has agreed to lose whatever is there.
pub(super) fn confirm_overwrite<S: 'static>(
    path: PathBuf,
    screen: &mut S,
    cx: &mut Context<'_, S>,
    then: impl Fn(&mut S, &mut Context<'_, S>, &Path) -> Outcome + 'static,
) -> Outcome {
    if !path.exists() {
        return then(screen, cx, &path);
    }
    let menu = Menu::new("Replace the file?", format!("{} already exists.", name(&path)));
    cx.ask(menu.cancel().item('r', "Replace it", move |screen, cx| then(screen, cx, &path)))
}

fn report_saved<S>(saved: Outcome, path: &Path, cx: &mut Context<'_, S>) -> Outcome {
    match saved {
        Ok(()) => cx.say(format!("Saved {}", shown(path))),
        Err(Refused(reason)) => refuse(format!("Not saved, and your changes are still here. {reason}")),
    }
}

fn save<S: FileScreen>(screen: &mut S, cx: &mut Context<'_, S>, then: Then<S>) -> Outcome {
    let file = screen.editor().file();
    let path = file.path().to_owned();
    if !file.changed_on_disk() {
        screen.editor().prepare_to_save()?;
        report_saved(screen.editor().file_mut().save().map_err(Refused::from), &path, cx)?;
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

fn leave_for<S: FileScreen>(path: PathBuf, screen: &mut S, cx: &mut Context<'_, S>) -> Outcome {
    leave(screen, cx, Rc::new(move |_, cx| cx.go(Navigation::Replace(path.clone()))))
}

/// Discarded work keeps its autosave until the screen has really closed.
fn leave<S: FileScreen>(screen: &mut S, cx: &mut Context<'_, S>, then: Then<S>) -> Outcome {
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

/// Draws an editor's `controls`, and the file's name at the right as far as there is room, with a dot if it is unsaved.
pub(super) fn top_bar<C>(
    file: &OpenFile,
    mut line: Rect,
    accent: Color,
    surface: &mut Surface<'_, C>,
    controls: impl FnOnce(&mut Surface<'_, C>, &mut Rect),
) {
    let body_look = surface.look;
    surface.look = surface.env.look(&surface.env.theme.chrome.top_bar, accent);
    surface.fill(line, surface.look.text);
    controls(surface, &mut line);
    let name = file.path().file_name().unwrap_or_default().to_string_lossy();
    let dot = take_right(&mut line, 3);
    surface.text(dot, if file.is_dirty() { " ●" } else { "" }, surface.look.warning);
    surface.text(take_right(&mut line, width(&name)), &name, surface.look.text.bold());
    surface.look = body_look;
}
