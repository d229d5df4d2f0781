//! One line of text that is being typed.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Rect;
use ratatui::style::Style;
use tui_input::{Input, InputRequest};
use unicode_segmentation::UnicodeSegmentation;

use crate::tui::keymap;
use crate::tui::surface::{Surface, width};

/// Characters.
const LONGEST_PASTE: usize = 4096;

#[derive(Clone, Default)]
pub(in crate::tui) struct TextField {
    input: Input,
    /// The byte from which the text is selected, to its end. Typing replaces that part.
    selection: Option<usize>,
}

fn request_of(key: KeyEvent) -> Option<InputRequest> {
    let holds = |modifier| key.modifiers.contains(modifier);
    Some(match (keymap::name(key).as_str(), key.code) {
        ("backspace" | "ctrl-h", _) => InputRequest::DeletePrevChar,
        ("delete", _) => InputRequest::DeleteNextChar,
        ("left", _) => InputRequest::GoToPrevChar,
        ("right", _) => InputRequest::GoToNextChar,
        ("ctrl-left" | "alt-left" | "alt-b", _) => InputRequest::GoToPrevWord,
        ("ctrl-right" | "alt-right" | "alt-f", _) => InputRequest::GoToNextWord,
        ("home" | "ctrl-a", _) => InputRequest::GoToStart,
        ("end" | "ctrl-e", _) => InputRequest::GoToEnd,
        ("ctrl-w" | "alt-backspace" | "ctrl-backspace", _) => InputRequest::DeletePrevWord,
        ("alt-d" | "ctrl-delete", _) => InputRequest::DeleteNextWord,
        ("ctrl-k", _) => InputRequest::DeleteTillEnd,
        ("ctrl-u", _) => InputRequest::DeleteLine,
        // Control and Alt together are AltGr, which types.
        (_, KeyCode::Char(c)) if holds(KeyModifiers::CONTROL) == holds(KeyModifiers::ALT) => {
            InputRequest::InsertChar(c)
        }
        _ => return None,
    })
}

impl TextField {
    pub fn new(text: &str) -> Self {
        Self { input: Input::new(text.into()), selection: None }
    }

    pub fn selected_from(text: &str, byte: usize) -> Self {
        Self { selection: Some(byte), ..Self::new(text) }
    }

    /// The search field after an input, or `None` if the input is not for it. Until the search has begun, `/`
    /// begins it and `shortcuts` keep their meaning.
    pub(super) fn search_after(search: Option<&Self>, event: &Event, shortcuts: &[&str]) -> Option<Self> {
        let key = keymap::name_of_event(event);
        match search {
            None if shortcuts.contains(&key.as_str()) => None,
            None if key == "/" => Some(Self::default()),
            _ => {
                let mut search = search.cloned().unwrap_or_default();
                let is_edit = search.handle(event);
                is_edit.then_some(search)
            }
        }
    }

    pub fn text(&self) -> &str {
        self.input.value()
    }

    /// The text before the selection, or `None` if nothing is selected.
    pub fn before_selection(&self) -> Option<&str> {
        self.selection.map(|start| &self.text()[..start])
    }

    /// Applies a key or a paste. Returns whether it was one that edits text.
    pub fn handle(&mut self, event: &Event) -> bool {
        let requests: Vec<_> = match event {
            Event::Paste(text) => {
                let typed = text.chars().take(LONGEST_PASTE).map(|c| if c.is_control() { ' ' } else { c });
                typed.map(InputRequest::InsertChar).collect()
            }
            Event::Key(key) => request_of(*key).into_iter().collect(),
            _ => Vec::new(),
        };
        for request in &requests {
            self.apply(*request);
        }
        !requests.is_empty()
    }

    fn apply(&mut self, request: InputRequest) {
        use InputRequest::{DeleteNextChar, DeletePrevChar, DeletePrevWord, InsertChar};
        let kept = self.before_selection().filter(|kept| kept.len() < self.text().len()).map(String::from);
        self.selection = None;
        match (kept, request) {
            (Some(kept), DeletePrevChar | DeleteNextChar | DeletePrevWord) => self.input = Input::new(kept),
            (Some(kept), InsertChar(c)) => self.input = Input::new(format!("{kept}{c}")),
            _ => _ = self.input.handle(request),
        }
    }

    /// Only as much before the cursor as fits is shown.
    pub fn draw<C>(&self, surface: &mut Surface<'_, C>, mut line: Rect, style: Style, focused: bool) {
        let text = self.text();
        let cursor = text.char_indices().nth(self.input.cursor()).map_or(text.len(), |(at, _)| at);
        let starts = text[..cursor].grapheme_indices(true).rev().map(|(at, _)| at);
        let start = starts.take_while(|at| width(&text[*at..cursor]) < line.width).last().unwrap_or(cursor);
        let selection = if focused { self.selection.unwrap_or(cursor).clamp(start, cursor) } else { cursor };
        surface.fill(line, style);
        surface.put(&mut line, &text[start..selection], style);
        surface.put(&mut line, &text[selection..cursor], surface.look.selected);
        if focused && !line.is_empty() {
            surface.cursor = Some(line.as_position());
        }
        surface.put(&mut line, &text[cursor..], style);
    }
}
