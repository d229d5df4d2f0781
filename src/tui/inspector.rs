//! The inspector of both editors: its keys, what they do, and its rows on the screen.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::context::Context;
use super::dialog::Form;
use super::surface::{Surface, row, scroll, take_right};
use crate::base::geometry::Color;
use crate::editor::{Outcome, Property, PropertyEdit, cycled, refuse};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum InspectorCommand {
    Move(isize),
    /// Without a `row`, these two act on the selected one.
    Step {
        row: Option<usize>,
        direction: f64,
    },
    Type {
        row: Option<usize>,
    },
}

/// The same keys in both editors, for a command type with an `Inspector` variant.
macro_rules! inspector_keys {
    ($command:ident) => {{
        use $crate::tui::inspector::InspectorCommand::*;
        &[
            bind(
                "j k",
                &[$command::Inspector(Move(1)), $command::Inspector(Move(-1))],
                "field",
                "{next|previous} field",
            ),
            bind(
                "h l",
                &[
                    $command::Inspector(Step { row: None, direction: -1.0 }),
                    $command::Inspector(Step { row: None, direction: 1.0 }),
                ],
                "step",
                "Step the field {down|up}",
            ),
            bind("enter", &[$command::Inspector(Type { row: None })], "type", "Type the field's value"),
        ]
    }};
}
pub(super) use inspector_keys;

/// A screen with an inspector.
pub(super) trait HasInspector: Sized + 'static {
    fn properties(&self) -> Vec<Property>;
    fn inspector_row(&mut self) -> &mut usize;
    /// How far one step changes a number.
    fn step_size(&self) -> f64;
    fn set_property(&mut self, row: usize, input: PropertyEdit<'_>, cx: &mut Context<'_, Self>) -> Outcome;
}

pub(super) fn run<S: HasInspector>(
    command: InspectorCommand,
    screen: &mut S,
    cx: &mut Context<'_, S>,
) -> Outcome {
    let properties = screen.properties();
    let Some(last) = properties.len().checked_sub(1) else { return refuse("nothing is selected") };
    let selected = (*screen.inspector_row()).min(last);
    let row = match command {
        InspectorCommand::Move(by) => cycled(Some(selected), by, properties.len()),
        InspectorCommand::Step { row, .. } | InspectorCommand::Type { row } => {
            row.unwrap_or(selected).min(last)
        }
    };
    *screen.inspector_row() = row;
    match command {
        InspectorCommand::Move(_) => Ok(()),
        InspectorCommand::Step { direction, .. } => {
            screen.set_property(row, PropertyEdit::Stepped(direction * screen.step_size()), cx)
        }
        InspectorCommand::Type { .. } => {
            let Property { label, ref value, .. } = properties[row];
            let form = Form::new(label, move |screen: &mut S, cx, answers| {
                screen.set_property(row, PropertyEdit::Typed(answers.of(label)), cx)
            });
            cx.ask(form.text(label, value))
        }
    }
}

pub(super) fn draw<C>(
    surface: &mut Surface<'_, C>,
    area: Rect,
    properties: &[Property],
    selected: usize,
    wrap: fn(InspectorCommand) -> C,
) {
    let look = surface.look;
    let selected = selected.min(properties.len().saturating_sub(1));
    let first = scroll(selected, properties.len(), area.height);
    for (index, property) in properties.iter().enumerate().skip(first).take(area.height.into()) {
        let (label_style, arrow_style, style) = if index == selected {
            (look.marked, look.marked.patch(Style { fg: look.accent.fg, ..Style::new() }), look.marked)
        } else {
            (look.muted, look.border, if property.muted { look.muted } else { look.text })
        };
        let step = |direction| wrap(InspectorCommand::Step { row: Some(index), direction });
        let mut line = row(area, index - first);
        surface.fill(line, style);
        surface.buttons.push((line, wrap(InspectorCommand::Type { row: Some(index) })));
        surface.put(&mut line, &format!("{:8}", property.label), label_style);
        surface.button(&mut line, " ‹ ", arrow_style, step(-1.0));
        surface.button(&mut take_right(&mut line, 2), " ›", arrow_style, step(1.0));
        if let Some(color) = Color::parse(&property.value)
            && property.value.starts_with('#')
        {
            surface.put(&mut line, "■", Style { fg: look.ink(color).fg, ..style });
        }
        surface.text(line, &property.value, style);
    }
}
