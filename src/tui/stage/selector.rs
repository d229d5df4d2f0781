//! The galleries from which a prop or a figure is chosen.

use std::path::Path;
use std::sync::Arc;

use super::state::StageScreen;
use crate::base::escape::shown;
use crate::base::kind::FileKind;
use crate::base::words::Keyword;
use crate::editor::stage::placement::load_prop;
use crate::editor::{Outcome, refuse};
use crate::model::builtin::Builtin;
use crate::model::prop::Prop;
use crate::model::rig::Figure;
use crate::project::{self, Configs};
use crate::tui::dialog::{Card, Source, typed_path};
use crate::tui::files;
use crate::tui::picture::Thumbnail;

pub(super) const PROPS: Source<StageScreen> = Source {
    title: "Choose a prop",
    extensions: &["prop"],
    scan: |screen| {
        let card = |builtin: Builtin| prop_card(builtin.prop(), builtin.to_string());
        let own = screen.cards(FileKind::Prop, load_prop_card);
        // A project that began with the samples has those already.
        let is_new = |kit: &Card| own.iter().all(|card| card.name != kit.name);
        let kit = Builtin::ALL.iter().copied().filter(|builtin| builtin.text().is_some()).map(card);
        let kit: Vec<_> = kit.filter(is_new).collect();
        Builtin::plain().map(card).chain(own).chain(kit).collect()
    },
    browse: |screen, typed| screen.browse(typed, load_prop_card),
};

pub(super) const FIGURES: Source<StageScreen> = Source {
    title: "Choose a figure",
    extensions: &["stk"],
    scan: |screen| {
        let builtin = figure_card(Figure::default(), String::new());
        [builtin].into_iter().chain(screen.cards(FileKind::Figure, load_figure_card)).collect()
    },
    browse: |screen, typed| screen.browse(typed, load_figure_card),
};

/// From a file and the scene's reference to it.
type Load = fn(&Path, String) -> Outcome<Card>;

fn prop_card(prop: Prop, value: String) -> Card {
    let note = prop.material.to_string();
    Card { name: prop.name.clone(), note, value, thumbnail: Ok(Thumbnail::prop(Arc::new(prop))) }
}

fn figure_card(figure: Figure, value: String) -> Card {
    Card { name: figure.name.clone(), note: String::new(), value, thumbnail: Ok(Thumbnail::figure(figure)) }
}

fn load_prop_card(path: &Path, value: String) -> Outcome<Card> {
    Ok(prop_card(load_prop(path)?, value))
}

fn load_figure_card(path: &Path, value: String) -> Outcome<Card> {
    Ok(figure_card(Figure::load(path)?.0, value))
}

impl StageScreen {
    /// The assets beside the scene and in the project's usual folders, by name. Those that can't be used come last.
    fn cards(&self, kind: FileKind, load: Load) -> Vec<Card> {
        let locator = self.editor.locator();
        let folders =
            [".", "res://props", "res://stickmen"].map(|folder| Path::new(".").join(locator.locate(folder)));
        let mut cards = Vec::new();
        for asset in project::discover(&folders, &[kind], &Configs::default()).assets {
            let value = locator.reference(&asset.path);
            cards.push(load(&asset.path, value.clone()).unwrap_or_else(|refused| Card {
                name: files::name(&asset.path),
                note: String::new(),
                value,
                thumbnail: Err(refused),
            }));
        }
        cards.sort_by_cached_key(|card| (card.thumbnail.is_err(), card.name.to_lowercase()));
        cards
    }

    /// A typed path starts at the working folder, unless it has a scheme.
    fn browse(&self, typed: &str, load: Load) -> Outcome<String> {
        let locator = self.editor.locator();
        let path = if typed.contains("://") { locator.locate(typed.trim()) } else { typed_path(typed) };
        if !path.is_file() {
            return refuse(format!("there is no file {}", shown(&path)));
        }
        load(&path, locator.reference(&path)).map(|card| card.value)
    }
}
