//! How the browser and the prop editor show anchors.

use super::context::Context;
use super::dialog::Menu;
use super::look::Look;
use super::panels::Item;
use super::raster::Mark;
use crate::base::words::Keyword;
use crate::drawing::gizmos::anchor_color;
use crate::editor::Outcome;
use crate::model::prop::{Anchor, ORIGIN, Preset, Role};
use crate::model::theme::Theme;

fn sign(anchor: &Anchor) -> &'static str {
    match anchor.role {
        Role::Pivot => "┼",
        Role::Grip if anchor.is_secondary_grip() => "◐",
        Role::Grip => "◉",
        Role::Emitter => "◎",
        Role::Impact => "◆",
        Role::Mount => "○",
        Role::Custom => "◇",
    }
}

pub(super) fn anchor_mark(anchor: &Anchor, theme: &Theme) -> Mark {
    let mark = Mark::new(anchor.position, sign(anchor), anchor_color(anchor, theme));
    Mark { label: anchor.id.clone(), pictured: true, ..mark }
}

pub(super) fn anchor_item(anchor: &Anchor, look: &Look, theme: &Theme) -> Item {
    let note = if anchor.id == ORIGIN { "locked".into() } else { anchor.role.to_string() };
    Item::new(sign(anchor), look.ink(anchor_color(anchor, theme)), &anchor.id, note)
}

/// The presets, to choose from.
pub(super) fn preset_menu<S: 'static>(apply: fn(&mut S, &mut Context<'_, S>, Preset) -> Outcome) -> Menu<S> {
    let labels = [
        ('1', "One-Handed"),
        ('2', "Two-Handed"),
        ('t', "Tool / Nozzle"),
        ('m', "Melee Edge"),
        ('a', "Auto: find the handle"),
    ];
    let mut menu = Menu::new("Preset", "");
    for (&preset, (key, label)) in Preset::ALL.iter().zip(labels) {
        menu = menu.item(key, label, move |screen, cx| apply(screen, cx, preset));
    }
    menu
}
