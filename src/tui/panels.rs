//! Parts that more than one screen has: lists, the inspector, findings, and the grid's switches.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::context::Context;
use super::dialog::Form;
use super::look::Look;
use super::surface::{Surface, row, scroll, take_right, width};
use crate::document::{Diagnostic, Severity};
use crate::editor::{Entry, Outcome, Property, cycled, refuse, typed_number};
use crate::geometry::Color;

/// One row of a list: a sign in its own style, the text, and a note at the right.
pub(super) struct Item {
    pub sign: (String, Style),
    pub text: String,
    pub note: String,
    /// Of the text, if it is not the usual one.
    pub style: Option<Style>,
}

impl Item {
    pub fn new(sign: impl ToString, style: Style, text: impl ToString, note: impl ToString) -> Self {
        Self { sign: (sign.to_string(), style), text: text.to_string(), note: note.to_string(), style: None }
    }
}

/// Draws the rows around the selected one. Only those are asked for.
pub(super) fn list<C>(
    surface: &mut Surface<'_, C>,
    area: Rect,
    (selected, count): (Option<usize>, usize),
    focused: bool,
    mut item: impl FnMut(usize) -> (Item, C),
) {
    let (look, first) = (surface.look, scroll(selected.unwrap_or(0), count, area.height));
    for index in (first..count).take(area.height.into()) {
        let ((Item { sign, text, note, style }, command), mut line) = (item(index), row(area, index - first));
        let highlight =
            (Some(index) == selected).then_some(if focused { look.selected } else { look.marked });
        surface.fill(line, highlight.unwrap_or(look.text));
        surface.buttons.push((line, command));
        let sign_style =
            highlight.map_or(
                sign.1,
                |highlight| if focused { highlight } else { Style { fg: sign.1.fg, ..highlight } },
            );
        surface.put(&mut line, &format!("{} ", sign.0), sign_style);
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
pub(super) enum InspectorCommand {
    Focus(isize),
    /// The focused row, or this one.
    Step(Option<usize>, f64),
    Type(Option<usize>),
}

/// The same keys in both editors, for a command type with an `Inspector` variant.
macro_rules! inspector_keys {
    ($command:ident) => {{
        use $crate::tui::panels::InspectorCommand::*;
        &[
            bind(
                "j k",
                &[$command::Inspector(Focus(1)), $command::Inspector(Focus(-1))],
                "field",
                "{next|previous} field",
            ),
            bind(
                "h l",
                &[$command::Inspector(Step(None, -1.0)), $command::Inspector(Step(None, 1.0))],
                "step",
                "Step the field {down|up}",
            ),
            bind("enter", &[$command::Inspector(Type(None))], "type", "Type the field's value"),
        ]
    }};
}
pub(super) use inspector_keys;

/// A screen with an inspector.
pub(super) trait Inspecting: Sized + 'static {
    fn properties(&self) -> Vec<Property>;
    /// The focused row, and how far one step goes.
    fn focus(&mut self) -> (&mut usize, f64);
    fn enter(&mut self, row: usize, entry: Entry<'_>, cx: &mut Context<'_, Self>) -> Outcome;
}

pub(super) fn inspect<S: Inspecting>(
    command: InspectorCommand,
    screen: &mut S,
    cx: &mut Context<'_, S>,
) -> Outcome {
    let properties = screen.properties();
    let Some(last) = properties.len().checked_sub(1) else { return refuse("nothing is selected") };
    let (focus, step) = screen.focus();
    let row = match command {
        InspectorCommand::Focus(by) => cycled(Some((*focus).min(last)), by, properties.len()),
        InspectorCommand::Step(row, _) | InspectorCommand::Type(row) => row.unwrap_or(*focus).min(last),
    };
    *focus = row;
    match command {
        InspectorCommand::Focus(_) => Ok(()),
        InspectorCommand::Step(_, direction) => screen.enter(row, Entry::Stepped(direction * step), cx),
        InspectorCommand::Type(_) => {
            let Property { label, ref value, .. } = properties[row];
            cx.ask(
                Form::new(label, move |screen: &mut S, cx, answers| {
                    screen.enter(row, Entry::Typed(answers.of(label)), cx)
                })
                .text(label, value),
            )
        }
    }
}

pub(super) fn inspector<C>(
    surface: &mut Surface<'_, C>,
    area: Rect,
    properties: &[Property],
    focus: usize,
    wrap: fn(InspectorCommand) -> C,
) {
    let (look, focus) = (surface.look, focus.min(properties.len().saturating_sub(1)));
    let first = scroll(focus, properties.len(), area.height);
    for (index, property) in properties.iter().enumerate().skip(first).take(area.height.into()) {
        let mut line = row(area, index - first);
        let style = if index == focus {
            look.marked
        } else if property.muted {
            look.muted
        } else {
            look.text
        };
        surface.fill(line, style);
        surface.buttons.push((line, wrap(InspectorCommand::Type(Some(index)))));
        let arrows = if index == focus {
            style.patch(Style { fg: look.accent.fg, ..Style::new() })
        } else {
            look.border
        };
        surface.put(
            &mut line,
            &format!("{:8}", property.label),
            if index == focus { style } else { look.muted },
        );
        surface.button(&mut line, " ‹ ", arrows, wrap(InspectorCommand::Step(Some(index), -1.0)));
        surface.button(
            &mut take_right(&mut line, 2),
            " ›",
            arrows,
            wrap(InspectorCommand::Step(Some(index), 1.0)),
        );
        if let Some(color) = Color::parse(&property.value).filter(|_| property.value.starts_with('#')) {
            surface.put(&mut line, "■", Style { fg: look.ink(color).fg, ..style });
        }
        surface.text(line, &property.value, style);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum GridCommand {
    Show,
    Snap,
    Size,
}

pub(super) fn grid<S: 'static>(command: GridCommand, cx: &mut Context<'_, S>) -> Outcome {
    match command {
        GridCommand::Show => cx.env.change_settings(|settings| settings.show_grid ^= true),
        GridCommand::Snap => cx.env.change_settings(|settings| settings.snap ^= true),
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
        surface.button(
            line,
            &format!(" {tab} "),
            if *tab == chosen { look.selected } else { look.text },
            wrap(*tab),
        );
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
