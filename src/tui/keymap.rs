//! Keys as data. One table per screen drives dispatch, the hint bar and the help.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::geometry::{Vec2, vec2};

/// Keys that work while `when` holds. Earlier sections win.
pub(super) struct Section<S: 'static, C: 'static> {
    pub title: &'static str,
    pub when: fn(&S) -> bool,
    pub bindings: &'static [Binding<C>],
}

pub(super) struct Binding<C: 'static> {
    /// Names with spaces between. They take `commands` in turn, so any after the first round are other
    /// names for the same.
    pub keys: &'static str,
    pub commands: &'static [C],
    pub label: &'static str,
    /// Its word in the hint bar, if it matters enough to be there.
    pub hint: &'static str,
}

pub(super) const fn bind<C>(
    keys: &'static str,
    commands: &'static [C],
    hint: &'static str,
    label: &'static str,
) -> Binding<C> {
    Binding { keys, commands, label, hint }
}

impl<C: Copy> Binding<C> {
    pub fn command_for(&self, key: &str) -> Option<C> {
        self.keys
            .split(' ')
            .position(|name| name == key)
            .map(|index| self.commands[index % self.commands.len()])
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
    let base = match key.code {
        KeyCode::Char(' ') => "space".into(),
        KeyCode::Char(c) => c.to_string(),
        KeyCode::F(number) => format!("f{number}"),
        other => format!("{other:?}").to_lowercase(),
    };
    let is_shifted = key.modifiers.contains(KeyModifiers::SHIFT)
        && !matches!(key.code, KeyCode::Char(_) | KeyCode::BackTab);
    let prefixes = [
        (key.modifiers.contains(KeyModifiers::CONTROL), "ctrl-"),
        (key.modifiers.contains(KeyModifiers::ALT), "alt-"),
        (is_shifted, "shift-"),
    ];
    prefixes.into_iter().filter(|(held, _)| *held).map(|(_, prefix)| prefix).chain([base.as_str()]).collect()
}

/// The directions of `left right up down`.
pub(super) const ARROWS: [Vec2; 4] = [vec2(-1.0, 0.0), vec2(1.0, 0.0), vec2(0.0, -1.0), vec2(0.0, 1.0)];
