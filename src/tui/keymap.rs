//! Keys as data. One table per screen drives dispatch, the hint bar and the help.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};

use crate::base::geometry::{Vec2, vec2};

/// Keys that work while `when` holds. Earlier sections win.
pub(super) struct Section<S: 'static, C: 'static> {
    pub title: &'static str,
    pub when: fn(&S) -> bool,
    /// Commands that make `when` hold, by which the palette offers these keys from another mode.
    pub opened_by: &'static [C],
    pub bindings: &'static [Binding<C>],
}

pub(super) struct Binding<C: 'static> {
    /// Key names with spaces between, paired with `commands` in order. Further keys start over at the first
    /// command, so `up down k j` gives each of two commands two keys.
    pub keys: &'static str,
    pub commands: &'static [C],
    /// For several commands, it has a word for each, like `{next|previous} shape`.
    wording: &'static str,
    /// Its word in the hint bar, if it matters enough to be there.
    pub hint: &'static str,
}

pub(super) const fn bind<C>(
    keys: &'static str,
    commands: &'static [C],
    hint: &'static str,
    wording: &'static str,
) -> Binding<C> {
    Binding { keys, commands, wording, hint }
}

impl<C: Copy> Binding<C> {
    pub fn command_for(&self, key: &str) -> Option<C> {
        self.keys
            .split(' ')
            .position(|name| name == key)
            .map(|index| self.commands[index % self.commands.len()])
    }

    /// Its wording, capitalized, with each `{a|b}` replaced by what `choose` makes of the alternatives.
    fn worded(&self, choose: impl Fn(&[&str]) -> String) -> String {
        let mut text = String::new();
        for (index, part) in self.wording.split(['{', '}']).enumerate() {
            let is_in_braces = index % 2 == 1;
            if is_in_braces {
                text += &choose(&part.split('|').collect::<Vec<_>>());
            } else {
                text += part;
            }
        }
        let mut letters = text.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    /// What all of its keys do.
    pub fn label(&self) -> String {
        self.worded(|words| {
            let last = words.len() - 1;
            format!("{} or {}", words[..last].join(", "), words[last])
        })
    }

    /// What one of its commands does.
    pub fn name_of(&self, command: usize) -> String {
        self.worded(|words| words[command].into())
    }

    /// Each command with its key as it is shown.
    pub fn shown_keys(&self) -> impl Iterator<Item = (String, C)> {
        self.keys.split(' ').map(shown).zip(self.commands.iter().copied())
    }

    pub fn caption(&self) -> String {
        let keys: Vec<_> = self.shown_keys().map(|(key, _)| key).collect();
        keys.join(if keys.iter().all(|key| key.ends_with(['←', '→', '↑', '↓'])) { "" } else { " " })
    }
}

/// The bindings that work just now, each with its section's title. One that an earlier binding shadows is left out.
pub(super) fn active_bindings<S, C: Copy>(
    keymap: &'static [Section<S, C>],
    screen: &S,
) -> Vec<(&'static str, &'static Binding<C>)> {
    let mut active: Vec<(_, &Binding<C>)> = Vec::new();
    for section in keymap.iter().filter(|section| (section.when)(screen)) {
        for binding in section.bindings {
            let key = binding.keys.split(' ').next().unwrap_or_default();
            if active.iter().all(|(_, earlier)| earlier.command_for(key).is_none()) {
                active.push((section.title, binding));
            }
        }
    }
    active
}

pub(super) fn command_for<S, C: Copy>(keymap: &[Section<S, C>], screen: &S, key: &str) -> Option<C> {
    let active = keymap.iter().filter(|section| (section.when)(screen));
    active.flat_map(|section| section.bindings).find_map(|binding| binding.command_for(key))
}

fn shown(name: &str) -> String {
    let replacements = [("shift-", "⇧"), ("ctrl-", "^"), ("left", "←"), ("right", "→"), ("backtab", "⇧tab")];
    match name {
        "up" | "shift-up" => name.replace("shift-", "⇧").replace("up", "↑"),
        "down" | "shift-down" => name.replace("shift-", "⇧").replace("down", "↓"),
        _ => replacements.iter().fold(name.into(), |name, (long, short)| name.replace(long, short)),
    }
}

/// A key as the tables name it: `a`, `A`, `ctrl-s`, `shift-left`, `space`.
pub(super) fn name(key: KeyEvent) -> String {
    // On Windows, AltGr arrives as Ctrl and Alt, with the character that it types.
    if let KeyCode::Char(c) = key.code
        && key.modifiers.contains(KeyModifiers::CONTROL | KeyModifiers::ALT)
        && !c.is_ascii_alphanumeric()
    {
        return c.into();
    }
    let base = match key.code {
        KeyCode::Char(' ') => "space".into(),
        KeyCode::Char(c) => c.to_string(),
        KeyCode::F(number) => format!("f{number}"),
        other => format!("{other:?}").to_lowercase(),
    };
    let is_shifted = key.modifiers.contains(KeyModifiers::SHIFT)
        && !matches!(key.code, KeyCode::Char(_) | KeyCode::BackTab);
    let control = if key.modifiers.contains(KeyModifiers::CONTROL) { "ctrl-" } else { "" };
    let alt = if key.modifiers.contains(KeyModifiers::ALT) { "alt-" } else { "" };
    let shift = if is_shifted { "shift-" } else { "" };
    format!("{control}{alt}{shift}{base}")
}

/// The [`name`] of a key, and empty for any other event.
pub(super) fn name_of_event(event: &Event) -> String {
    event.as_key_event().map(name).unwrap_or_default()
}

/// The directions of `left right up down`.
pub(super) const ARROWS: [Vec2; 4] = [vec2(-1.0, 0.0), vec2(1.0, 0.0), vec2(0.0, -1.0), vec2(0.0, 1.0)];
