//! Parts that more than one screen has: lists, tabs, findings, and the grid's switches.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::context::Context;
use super::dialog::Form;
use super::look::Look;
use super::surface::{Focus, Surface, row, scroll, take_right, width};
use crate::editor::{Outcome, refuse, typed_number};
use crate::json::{Diagnostic, Severity};

/// The findings that a menu lists, since a generated file can have any number.
pub(super) const MAX_LISTED_FINDINGS: usize = 500;

/// One row of a list: a sign in its own style, the text, and a note at the right.
pub(super) struct Item {
    pub sign: String,
    pub sign_style: Style,
    pub text: String,
    pub note: String,
    /// Of the text, if it is not the usual one.
    pub style: Option<Style>,
}

impl Item {
    pub fn new(sign: impl ToString, sign_style: Style, text: impl ToString, note: impl ToString) -> Self {
        Self {
            sign: sign.to_string(),
            sign_style,
            text: text.to_string(),
            note: note.to_string(),
            style: None,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct ListState {
    pub count: usize,
    pub selected: Option<usize>,
    pub focus: Focus,
}

/// Draws the rows around the selected one. `item_at` is only called for those, and also gives what a click does.
pub(super) fn list<C>(
    surface: &mut Surface<'_, C>,
    area: Rect,
    state: ListState,
    mut item_at: impl FnMut(usize) -> (Item, C),
) {
    let ListState { count, selected, focus } = state;
    let look = surface.look;
    let first = scroll(selected.unwrap_or(0), count, area.height);
    for index in (first..count).take(area.height.into()) {
        let (Item { sign, sign_style, text, note, style }, command) = item_at(index);
        let (highlight, sign_style) = match focus {
            _ if Some(index) != selected => (None, sign_style),
            Focus::Active => (Some(look.selected), look.selected),
            Focus::Inactive => (Some(look.marked), Style { fg: sign_style.fg, ..look.marked }),
        };
        let mut line = row(area, index - first);
        surface.fill(line, highlight.unwrap_or(look.text));
        surface.buttons.push((line, command));
        surface.put(&mut line, &format!("{sign} "), sign_style);
        if width(&text).saturating_add(width(&note)) < line.width {
            surface.text(take_right(&mut line, width(&note)), &note, highlight.unwrap_or(look.muted));
        }
        surface.text(line, &text, highlight.or(style).unwrap_or(look.text));
    }
}

pub(super) fn finding_sign(finding: &Diagnostic, look: &Look) -> (&'static str, Style) {
    if finding.severity == Severity::Error { ("✗", look.error) } else { ("!", look.warning) }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum GridCommand {
    Show,
    Snap,
    Size,
}

pub(super) fn grid<S: 'static>(command: GridCommand, cx: &mut Context<'_, S>) -> Outcome {
    match command {
        GridCommand::Show => cx.env.change_settings(|settings| settings.show_grid = !settings.show_grid),
        GridCommand::Snap => cx.env.change_settings(|settings| settings.snap = !settings.snap),
        GridCommand::Size => {
            let form =
                Form::new("Grid size", |_: &mut S, cx, answers| match typed_number(answers.of("Pixels"))? {
                    size @ 1.0..=4096.0 => cx.env.change_settings(|settings| settings.grid_size = size),
                    _ => refuse("the grid size is from 1 to 4096 px"),
                });
            cx.ask(form.text("Pixels", &cx.env.settings.grid_size.to_string()))
        }
    }
}

/// A switch that shows whether it is on, without relying on colour.
pub(super) fn switch<C>(surface: &mut Surface<'_, C>, line: &mut Rect, label: &str, on: bool, command: C) {
    let (sign, style) = if on { ("■", surface.look.accent) } else { ("□", surface.look.muted) };
    surface.button(line, &format!(" {sign} {label}"), style, command);
}

pub(super) fn grid_switches<C>(surface: &mut Surface<'_, C>, line: &mut Rect, wrap: fn(GridCommand) -> C) {
    let settings = surface.env.settings;
    switch(surface, line, "grid", settings.show_grid, wrap(GridCommand::Show));
    switch(surface, line, "snap", settings.snap, wrap(GridCommand::Snap));
    surface.button(line, &format!(" {} ", settings.grid_size), surface.look.muted, wrap(GridCommand::Size));
}

/// `[ One | Two | Three ]`, with one of them chosen.
pub(super) fn tabs<C, T: Copy + PartialEq + std::fmt::Display>(
    surface: &mut Surface<'_, C>,
    line: &mut Rect,
    all: &[T],
    chosen: T,
    wrap: fn(T) -> C,
) {
    let look = surface.look;
    for (index, tab) in all.iter().enumerate() {
        surface.put(line, if index == 0 { "[" } else { "|" }, look.muted);
        let style = if *tab == chosen { look.selected } else { look.text };
        surface.button(line, &format!(" {tab} "), style, wrap(*tab));
    }
    surface.put(line, "]", look.muted);
}

/// The same keys in both editors, for a command type with `View`, `Grid` and `Fullscreen` variants.
macro_rules! view_keys {
    ($command:ident) => {{
        use $crate::tui::keymap::ARROWS;
        use $crate::tui::picture::ViewCommand::*;
        &[
            bind("+ - =", &[$command::View(Zoom(1)), $command::View(Zoom(-1))], "zoom", "Zoom {in|out}"),
            bind("z", &[$command::Fullscreen], "", "Give the picture the whole screen"),
            bind("0", &[$command::View(Fit)], "", "Fit everything"),
            bind(
                "shift-left shift-right shift-up shift-down",
                &[
                    $command::View(Pan(ARROWS[0])),
                    $command::View(Pan(ARROWS[1])),
                    $command::View(Pan(ARROWS[2])),
                    $command::View(Pan(ARROWS[3])),
                ],
                "",
                "Pan {left|right|up|down}",
            ),
            bind("g", &[$command::Grid(GridCommand::Show)], "", "Show or hide the grid"),
            bind("s", &[$command::Grid(GridCommand::Snap)], "", "Snap to the grid, or not"),
            bind("G", &[$command::Grid(GridCommand::Size)], "", "Set the grid size"),
        ]
    }};
}
pub(super) use view_keys;
