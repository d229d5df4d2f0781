//! Menus that are made from a screen's keymap: the help, the palette and those of a right click.

use super::context::Context;
use super::dialog::{Menu, Search};
use super::keymap::{Binding, active_bindings};
use super::screen::Screen;

/// The keys that work just now, by section.
pub(super) fn help<S: Screen>(screen: &S) -> Menu<S> {
    let mut menu = Menu::new("Keys", "").searchable(Search::AfterShortcuts);
    let mut heading = "";
    for (title, binding) in active_bindings(S::KEYMAP, screen) {
        if heading != title {
            heading = title;
            menu = menu.heading(title);
        }
        let command = binding.commands[0];
        menu = menu
            .row(binding.caption(), binding.label(), move |screen: &mut S, cx| screen.command(command, cx));
    }
    menu
}

/// Every command with its key. One of another mode goes to that mode first.
pub(super) fn palette<S: Screen>(screen: &S) -> Menu<S> {
    let here = active_bindings(S::KEYMAP, screen).into_iter().map(|(_, binding)| (None, binding));
    let reachable =
        S::KEYMAP.iter().filter(|section| !section.opened_by.is_empty() && !(section.when)(screen));
    let elsewhere =
        reachable.flat_map(|section| section.bindings.iter().map(move |binding| (Some(section), binding)));

    let mut menu = Menu::new("Commands", "").searchable(Search::Always);
    let mut listed = Vec::new();
    for (section, binding) in here.chain(elsewhere) {
        for (index, (key, command)) in binding.shown_keys().enumerate() {
            let mut name = binding.name_of(index);
            if listed.contains(&(command, name.clone())) {
                continue;
            }
            listed.push((command, name.clone()));
            if let Some(section) = section {
                name = format!("{}: {name}", section.title);
            }
            let opened_by = section.map_or(&[][..], |section| section.opened_by);
            menu = menu.row(key, name, move |screen: &mut S, cx: &mut Context<'_, S>| {
                for &opening in opened_by {
                    screen.command(opening, cx)?;
                }
                screen.command(command, cx)
            });
        }
    }
    menu
}

/// A menu of some commands, each under its usual key. One that has no key just now is left out.
pub(super) fn menu_of<S: Screen>(title: &str, screen: &S, commands: &[S::Command]) -> Menu<S> {
    let bindings = active_bindings(S::KEYMAP, screen);
    let mut menu = Menu::new(title, "");
    for &command in commands {
        let place_in = |binding: &Binding<S::Command>| binding.commands.iter().position(|it| *it == command);
        let found = bindings.iter().find_map(|(_, binding)| Some((*binding, place_in(binding)?)));
        if let Some((binding, index)) = found {
            let key = binding.keys.split(' ').nth(index).unwrap_or_default();
            menu =
                menu.item(key, binding.name_of(index), move |screen: &mut S, cx| screen.command(command, cx));
        }
    }
    menu
}
