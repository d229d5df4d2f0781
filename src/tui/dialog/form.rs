//! Fields to fill in: text, one of some choices, or a grid of things to type.

use crossterm::event::{Event, KeyCode, KeyModifiers};
use ratatui::layout::{Position, Rect};
use tui_input::{Input, InputRequest};
use unicode_segmentation::UnicodeSegmentation;

use super::{Dialog, window};
use crate::editor::{Outcome, cycled};
use crate::geometry::Color;
use crate::tui::keymap;
use crate::tui::layer::{Context, clicked};
use crate::tui::surface::{Surface, row, width, wrapped};

const WIDTH: u16 = 58;
const LABEL_WIDTH: u16 = 9;

pub(in crate::tui) struct Choice {
    pub value: String,
    pub label: String,
    pub swatch: Option<Color>,
}

enum Widget {
    /// `fresh` until it is touched: typing then replaces the whole text.
    Text {
        input: Input,
        fresh: bool,
    },
    Choices(Vec<Choice>, usize),
    /// Picking one types it into the first field.
    Inserts(Vec<Choice>, usize),
}

/// What was filled in, by field.
pub(in crate::tui) struct Answers(Vec<(&'static str, String)>);

impl Answers {
    pub fn text(&self, field: usize) -> &str {
        &self.0[field].1
    }

    /// The field with a label. It is empty if the form has none.
    pub fn of(&self, label: &str) -> &str {
        self.0.iter().find(|(field, _)| *field == label).map_or("", |(_, answer)| answer)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Click {
    Field(usize, Option<usize>),
    Submit,
    Cancel,
}

type Submit<S> = Box<dyn Fn(&mut S, &mut Context<'_, S>, &Answers) -> Outcome>;

/// A refusal is shown in the form, which stays open with what was typed.
pub(in crate::tui) struct Form<S> {
    title: String,
    fields: Vec<(&'static str, Widget)>,
    focus: usize,
    submit: Submit<S>,
    refusal: String,
    buttons: Vec<(Rect, Click)>,
}

impl<S> From<Form<S>> for Dialog<S> {
    fn from(form: Form<S>) -> Self {
        Self::Form(form)
    }
}

/// Applies a key or a paste to a line of text. Returns whether it was one that edits text.
pub(in crate::tui) fn edit_text(input: &mut Input, event: &Event) -> bool {
    let requests = match event {
        Event::Paste(text) => text
            .chars()
            .take(4096)
            .map(|c| InputRequest::InsertChar(if c.is_control() { ' ' } else { c }))
            .collect(),
        Event::Key(key) => vec![match (keymap::name(*key).as_str(), key.code) {
            ("backspace" | "ctrl-h", _) => InputRequest::DeletePrevChar,
            ("delete", _) => InputRequest::DeleteNextChar,
            ("left", _) => InputRequest::GoToPrevChar,
            ("right", _) => InputRequest::GoToNextChar,
            ("home" | "ctrl-a", _) => InputRequest::GoToStart,
            ("end" | "ctrl-e", _) => InputRequest::GoToEnd,
            ("ctrl-w", _) => InputRequest::DeletePrevWord,
            ("ctrl-u", _) => InputRequest::DeleteLine,
            // Control and Alt together are AltGr, which types.
            (_, KeyCode::Char(c))
                if key.modifiers.contains(KeyModifiers::CONTROL)
                    == key.modifiers.contains(KeyModifiers::ALT) =>
            {
                InputRequest::InsertChar(c)
            }
            _ => return false,
        }],
        _ => return false,
    };
    requests.into_iter().for_each(|request| _ = input.handle(request));
    true
}

impl<S> Form<S> {
    pub fn new(
        title: &str,
        submit: impl Fn(&mut S, &mut Context<'_, S>, &Answers) -> Outcome + 'static,
    ) -> Self {
        Self {
            title: title.into(),
            fields: Vec::new(),
            focus: 0,
            submit: Box::new(submit),
            refusal: String::new(),
            buttons: Vec::new(),
        }
    }

    fn with(mut self, label: &'static str, widget: Widget) -> Self {
        self.fields.push((label, widget));
        self
    }

    pub fn text(self, label: &'static str, value: &str) -> Self {
        self.with(label, Widget::Text { input: Input::new(value.into()), fresh: true })
    }

    /// Text that typing adds to.
    pub fn path(self, label: &'static str, start: &str) -> Self {
        self.with(label, Widget::Text { input: Input::new(start.into()), fresh: false })
    }

    /// A present value that is not among the choices is offered too, so that it isn't lost.
    pub fn choices(self, label: &'static str, mut choices: Vec<Choice>, value: &str) -> Self {
        let selected = choices
            .iter()
            .position(|choice| choice.value.eq_ignore_ascii_case(value))
            .unwrap_or(choices.len());
        choices.extend((selected == choices.len()).then(|| Choice {
            value: value.into(),
            label: value.into(),
            swatch: Color::parse(value),
        }));
        self.with(label, Widget::Choices(choices, selected))
    }

    pub fn inserts(self, label: &'static str, texts: &[String]) -> Self {
        self.with(
            label,
            Widget::Inserts(
                texts
                    .iter()
                    .map(|text| Choice { value: text.clone(), label: text.clone(), swatch: None })
                    .collect(),
                0,
            ),
        )
    }

    pub(super) fn hints(&self) -> &'static str {
        match self.fields[self.focus].1 {
            Widget::Text { .. } if self.fields.len() == 1 => " enter OK   esc cancel",
            Widget::Text { .. } => " ↑↓ field   enter OK   esc cancel",
            Widget::Choices(..) => " ←→ choose   ↑↓ field   enter OK   esc cancel",
            Widget::Inserts(..) => " ←→ choose   space add it to the text   ↑↓ field   enter OK   esc cancel",
        }
    }

    /// `Some` once it closes.
    pub(super) fn handle(
        &mut self,
        event: &Event,
        screen: &mut S,
        cx: &mut Context<'_, S>,
    ) -> Option<Outcome> {
        let name = if let Event::Key(key) = event { keymap::name(*key) } else { String::new() };
        let click = if let Event::Mouse(mouse) = event { clicked(&self.buttons, *mouse) } else { None };
        match (name.as_str(), click) {
            ("esc", _) | (_, Some(Click::Cancel)) => return Some(Ok(())),
            ("enter", _) | (_, Some(Click::Submit)) => {
                let value = |widget: &Widget| match widget {
                    Widget::Text { input, .. } => input.value().to_owned(),
                    Widget::Choices(choices, selected) | Widget::Inserts(choices, selected) => {
                        choices[*selected].value.clone()
                    }
                };
                let answers = self.fields.iter().map(|(label, widget)| (*label, value(widget))).collect();
                match (self.submit)(screen, cx, &Answers(answers)) {
                    Ok(()) => return Some(Ok(())),
                    Err(refused) => self.refusal = refused.0,
                }
            }
            ("tab" | "down", _) => self.focus = cycled(Some(self.focus), 1, self.fields.len()),
            ("backtab" | "up", _) => self.focus = cycled(Some(self.focus), -1, self.fields.len()),
            (_, Some(Click::Field(field, choice))) => {
                self.focus = field;
                self.choose(|now, _| choice.unwrap_or(now), choice.is_some());
            }
            _ => match &mut self.fields[self.focus].1 {
                Widget::Text { input, fresh } => {
                    let mut edited = if *fresh && !matches!(name.as_str(), "left" | "right" | "home" | "end")
                    {
                        Input::default()
                    } else {
                        input.clone()
                    };
                    if edit_text(&mut edited, event) {
                        (*input, *fresh) = (edited, false);
                    }
                }
                _ => self.choose(
                    |now, count| {
                        cycled(Some(now), isize::from(name == "right") - isize::from(name == "left"), count)
                    },
                    name == "space",
                ),
            },
        }
        None
    }

    fn choose(&mut self, pick: impl Fn(usize, usize) -> usize, insert: bool) {
        let (Widget::Choices(choices, selected) | Widget::Inserts(choices, selected)) =
            &mut self.fields[self.focus].1
        else {
            return;
        };
        *selected = pick(*selected, choices.len());
        let text = choices[*selected].value.clone();
        if insert
            && matches!(self.fields[self.focus].1, Widget::Inserts(..))
            && let Widget::Text { input, fresh } = &mut self.fields[0].1
        {
            *fresh = !edit_text(input, &Event::Paste(text));
        }
    }

    pub(super) fn draw(&mut self, area: Rect, mut surface: Surface<'_, Click>) -> Option<Position> {
        let look = surface.look;
        let refusal = if self.refusal.is_empty() {
            0
        } else {
            wrapped(&self.refusal, WIDTH.min(area.width.saturating_sub(4))).len()
        };
        let inner =
            window(&mut surface, area, &self.title, [WIDTH, (self.fields.len() + refusal + 2) as u16]);
        for (field, (label, widget)) in self.fields.iter().enumerate() {
            let (mut line, focused) = (row(inner, field), field == self.focus);
            surface.buttons.push((line, Click::Field(field, None)));
            surface.put(
                &mut line,
                &format!("{label:0$}", usize::from(LABEL_WIDTH)),
                if focused { look.accent } else { look.muted },
            );
            match widget {
                Widget::Text { input, fresh } => {
                    surface.fill(line, look.marked);
                    // Only as much before the cursor as fits is shown.
                    let cursor = input
                        .value()
                        .char_indices()
                        .nth(input.cursor())
                        .map_or(input.value().len(), |(at, _)| at);
                    let (before, after) = input.value().split_at(cursor);
                    let starts = before
                        .grapheme_indices(true)
                        .rev()
                        .map(|(at, _)| at)
                        .take_while(|at| width(&before[*at..]) < line.width);
                    let start = starts.last().unwrap_or(cursor);
                    let style = if *fresh && focused { look.selected } else { look.marked };
                    surface.put(&mut line, &before[start..], style);
                    surface.cursor =
                        surface.cursor.or((focused && !line.is_empty()).then(|| line.as_position()));
                    surface.put(&mut line, after, style);
                }
                Widget::Choices(choices, selected) | Widget::Inserts(choices, selected) => {
                    let fits = |first: &usize| {
                        choices[*first..=*selected]
                            .iter()
                            .map(|choice| usize::from(width(&choice.label)) + 2)
                            .sum::<usize>()
                            <= line.width.into()
                    };
                    for (index, choice) in
                        choices.iter().enumerate().skip((0..*selected).find(fits).unwrap_or(*selected))
                    {
                        let chosen = index == *selected && (focused || matches!(widget, Widget::Choices(..)));
                        let plain = if !chosen {
                            look.text
                        } else if focused {
                            look.selected
                        } else {
                            look.marked
                        };
                        let text = if chosen {
                            format!("[{}]", choice.label)
                        } else {
                            format!(" {} ", choice.label)
                        };
                        surface.button(
                            &mut line,
                            &text,
                            choice.swatch.map_or(plain, |color| look.badge(color)),
                            Click::Field(field, Some(index)),
                        );
                    }
                }
            }
        }
        let below = row(inner, self.fields.len());
        surface.paragraph(
            Rect { height: refusal as u16, ..below }.intersection(inner),
            &self.refusal,
            look.error,
        );
        let mut buttons = Surface::<Click>::right(&mut row(inner, self.fields.len() + refusal + 1), 16);
        surface.button(&mut buttons, "  OK  ", look.selected, Click::Submit);
        surface.button(&mut buttons, "  Cancel  ", look.text, Click::Cancel);
        self.buttons = surface.buttons;
        surface.cursor
    }
}
