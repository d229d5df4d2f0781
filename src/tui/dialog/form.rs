//! Fields to fill in: text, a path, one of some choices, or a grid of things to type.

use crossterm::event::Event;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};

use super::path_field::{Listing, PathField};
use super::text_field::TextField;
use super::window::window;
use crate::base::geometry::Color;
use crate::editor::{Outcome, Refused, cycled};
use crate::tui::context::{Context, Dialog};
use crate::tui::env::Env;
use crate::tui::keymap;
use crate::tui::surface::{Surface, clicked, row, scroll, take_right, width, wrapped};

/// Columns inside the box. With its border, it fits a terminal of 80.
const WIDTH: u16 = 58;
/// Columns for a field's label.
const LABEL_WIDTH: usize = 9;
/// Rows for the files that a path could become.
const LISTED_FILES: usize = 8;

pub(in crate::tui) struct Choice {
    pub value: String,
    pub label: String,
    pub swatch: Option<Color>,
}

impl Choice {
    pub fn new(value: &str, label: &str) -> Self {
        Self { value: value.into(), label: label.into(), swatch: None }
    }

    /// One that is shown as its value.
    pub fn plain(value: &str) -> Self {
        Self::new(value, value)
    }
}

struct Choices {
    all: Vec<Choice>,
    selected: usize,
    /// Whether picking one types it into the first field.
    inserts: bool,
}

enum Widget {
    Text(TextField),
    Path(PathField),
    Choices(Choices),
}

struct Field {
    label: &'static str,
    widget: Widget,
}

/// What was filled in.
pub(in crate::tui) struct Answers<'a>(&'a [Field]);

impl Answers<'_> {
    /// The field with a label. It is empty if the form has none.
    pub fn of(&self, label: &str) -> &str {
        match self.0.iter().find(|field| field.label == label).map(|field| &field.widget) {
            Some(Widget::Text(field) | Widget::Path(PathField { field, .. })) => field.text(),
            Some(Widget::Choices(choices)) => choices.all.get(choices.selected).map_or("", |it| &it.value),
            None => "",
        }
    }
}

#[derive(Clone, Copy)]
enum Click {
    Field(usize),
    /// A choice or a listed file.
    Item {
        field: usize,
        index: usize,
    },
    Submit,
    Cancel,
}

type Submit<S> = Box<dyn Fn(&mut S, &mut Context<'_, S>, &Answers<'_>) -> Outcome>;

/// A refusal is shown in the form, which stays open with what was typed.
pub(in crate::tui) struct Form<S> {
    title: String,
    fields: Vec<Field>,
    focus: usize,
    submit: Submit<S>,
    /// It is shown until something is changed.
    refusal: String,
    buttons: Vec<(Rect, Click)>,
}

impl<S> Form<S> {
    pub fn new(
        title: &str,
        submit: impl Fn(&mut S, &mut Context<'_, S>, &Answers<'_>) -> Outcome + 'static,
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
        self.fields.push(Field { label, widget });
        self
    }

    /// A value that typing replaces.
    pub fn text(self, label: &'static str, value: &str) -> Self {
        self.with(label, Widget::Text(TextField::selected_from(value, 0)))
    }

    /// Words that typing adds to.
    pub fn prose(self, label: &'static str, value: &str) -> Self {
        self.with(label, Widget::Text(TextField::new(value)))
    }

    pub fn path(
        self,
        label: &'static str,
        start: &str,
        extensions: &'static [&'static str],
        listing: Listing,
    ) -> Self {
        self.with(label, Widget::Path(PathField::new(start, extensions, listing)))
    }

    /// A present value that is not among the choices is offered too, so that it isn't lost.
    pub fn choices(self, label: &'static str, mut all: Vec<Choice>, value: &str) -> Self {
        let selected =
            all.iter().position(|choice| choice.value.eq_ignore_ascii_case(value)).unwrap_or(all.len());
        if selected == all.len() {
            all.push(Choice { swatch: Color::parse(value), ..Choice::plain(value) });
        }
        self.with(label, Widget::Choices(Choices { all, selected, inserts: false }))
    }

    /// Texts such as emoji, each of which is typed into the first field when it is picked.
    pub fn inserts(self, label: &'static str, texts: &[String]) -> Self {
        let all = texts.iter().map(|text| Choice::plain(text)).collect();
        self.with(label, Widget::Choices(Choices { all, selected: 0, inserts: true }))
    }

    /// Gives an input to the focused field, and returns whether it took it.
    fn edit(&mut self, event: &Event, key: &str, item: Option<usize>) -> bool {
        let is_alone = self.fields.len() == 1;
        let mut inserted = None;
        match (&mut self.fields[self.focus].widget, key) {
            (Widget::Text(field), _) => return field.handle(event),
            (Widget::Path(path), "tab") => path.complete(),
            (Widget::Path(path), "down") if is_alone => path.step(1),
            (Widget::Path(path), "up" | "backtab") if is_alone => path.step(-1),
            (Widget::Path(path), "enter") if path.has_chosen_folder() => path.list(),
            (Widget::Path(path), _) => {
                let Some(index) = item else { return path.handle(event) };
                path.choose(index);
                if path.has_chosen_folder() {
                    path.list();
                }
            }
            (Widget::Choices(choices), "left" | "right") => {
                choices.selected =
                    cycled(Some(choices.selected), if key == "left" { -1 } else { 1 }, choices.all.len());
            }
            (Widget::Choices(choices), _) if key == "space" || item.is_some() => {
                choices.selected = item.unwrap_or(choices.selected);
                if choices.inserts {
                    inserted = choices.all.get(choices.selected).map(|it| it.value.clone());
                }
            }
            (Widget::Choices(_), _) => return false,
        }
        if let (Some(text), Widget::Text(first)) = (inserted, &mut self.fields[0].widget) {
            first.handle(&Event::Paste(text));
        }
        true
    }

    /// The path field whose files are shown, with its place.
    fn listed(&self) -> Option<(usize, &PathField)> {
        self.fields.iter().enumerate().find_map(|(place, field)| match &field.widget {
            Widget::Path(path) if path.listing == Listing::Always => Some((place, path)),
            _ => None,
        })
    }
}

impl<S> Dialog<S> for Form<S> {
    fn hints(&self) -> &'static str {
        match (&self.fields[self.focus].widget, self.fields.len()) {
            (Widget::Text(_), 1) => " enter OK   esc cancel",
            (Widget::Text(_), _) => " ↑↓ field   enter OK   esc cancel",
            (Widget::Path(_), 1) => " tab complete   ↑↓ choose   enter OK   esc cancel",
            (Widget::Path(_), _) => " tab complete   ↑↓ field   enter OK   esc cancel",
            (Widget::Choices(Choices { inserts: false, .. }), _) => {
                " ←→ choose   ↑↓ field   enter OK   esc cancel"
            }
            (Widget::Choices(_), _) => {
                " ←→ choose   space add it to the text   ↑↓ field   enter OK   esc cancel"
            }
        }
    }

    fn handle(&mut self, event: &Event, screen: &mut S, cx: &mut Context<'_, S>) -> Option<Outcome> {
        let key = keymap::name_of_event(event);
        let click = event.as_mouse_event().and_then(|mouse| clicked(&self.buttons, mouse));
        let mut item = None;
        match click {
            Some(Click::Field(field)) => self.focus = field,
            Some(Click::Item { field, index }) => {
                self.focus = field;
                item = Some(index);
            }
            _ => {}
        }
        let is_edited = self.edit(event, &key, item);
        if is_edited {
            self.refusal.clear();
            return None;
        }
        match (key.as_str(), click) {
            ("esc", _) | (_, Some(Click::Cancel)) => return Some(Ok(())),
            ("enter", _) | (_, Some(Click::Submit)) => {
                match (self.submit)(screen, cx, &Answers(&self.fields)) {
                    Ok(()) => return Some(Ok(())),
                    Err(Refused(reason)) => self.refusal = reason,
                }
            }
            ("tab" | "down", _) => self.focus = cycled(Some(self.focus), 1, self.fields.len()),
            ("backtab" | "up", _) => self.focus = cycled(Some(self.focus), -1, self.fields.len()),
            _ => {}
        }
        None
    }

    fn draw(&mut self, area: Rect, buffer: &mut Buffer, env: &mut Env, accent: Color) -> Option<Position> {
        let look = env.look(&env.theme.popups.dialog, accent);
        let mut surface = Surface::new(buffer, env, look);
        let refusal_rows = match self.refusal.as_str() {
            "" => 0,
            text => wrapped(text, WIDTH.min(area.width.saturating_sub(4))).len(),
        };
        let file_rows = if self.listed().is_some() { LISTED_FILES } else { 0 };
        // A blank row and the buttons come last.
        let rows = self.fields.len() + file_rows + refusal_rows + 2;
        let inner = window(&mut surface, area, &self.title, Size::new(WIDTH, rows as u16));
        for (place, field) in self.fields.iter().enumerate() {
            let mut line = row(inner, place);
            let focused = place == self.focus;
            surface.buttons.push((line, Click::Field(place)));
            let label_style = if focused { look.accent } else { look.muted };
            surface.put(&mut line, &format!("{:LABEL_WIDTH$}", field.label), label_style);
            match &field.widget {
                Widget::Text(field) | Widget::Path(PathField { field, .. }) => {
                    field.draw(&mut surface, line, look.marked, focused)
                }
                Widget::Choices(choices) => choices.draw(&mut surface, line, place, focused),
            }
        }
        if let Some((field, path)) = self.listed() {
            let first = scroll(path.chosen.unwrap_or(0), path.names.len(), LISTED_FILES as u16);
            for (index, name) in path.names.iter().enumerate().skip(first).take(LISTED_FILES) {
                let mut line = row(inner, self.fields.len() + index - first);
                surface.put(&mut line, &" ".repeat(LABEL_WIDTH), look.text);
                surface.buttons.push((line, Click::Item { field, index }));
                surface.text(line, name, if path.chosen == Some(index) { look.selected } else { look.text });
            }
        }
        let refusal = Rect { height: refusal_rows as u16, ..row(inner, self.fields.len() + file_rows) };
        surface.paragraph(refusal.intersection(inner), &self.refusal, look.error);
        let ok = "  OK  ";
        let cancel = "  Cancel  ";
        let mut buttons = take_right(&mut row(inner, rows - 1), width(ok) + width(cancel));
        surface.button(&mut buttons, ok, look.selected, Click::Submit);
        surface.button(&mut buttons, cancel, look.text, Click::Cancel);
        self.buttons = surface.buttons;
        surface.cursor
    }
}

impl Choices {
    fn draw(&self, surface: &mut Surface<'_, Click>, mut line: Rect, field: usize, focused: bool) {
        let look = surface.look;
        let columns_from = |first: usize| -> usize {
            self.all[first..=self.selected].iter().map(|choice| usize::from(width(&choice.label)) + 2).sum()
        };
        let first = (0..self.selected)
            .find(|first| columns_from(*first) <= line.width.into())
            .unwrap_or(self.selected);
        for (index, choice) in self.all.iter().enumerate().skip(first) {
            let (text, style) = match (index == self.selected, focused) {
                (true, true) => (format!("[{}]", choice.label), look.selected),
                (true, false) if !self.inserts => (format!("[{}]", choice.label), look.marked),
                _ => (format!(" {} ", choice.label), look.text),
            };
            let style = choice.swatch.map_or(style, |color| look.badge(color));
            surface.button(&mut line, &text, style, Click::Item { field, index });
        }
    }
}
