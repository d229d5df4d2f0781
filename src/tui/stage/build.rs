//! Edit mode: the palette, the asset selectors, and changing the selected object.

use std::path::Path;
use std::sync::Arc;

use super::StageScreen;
use super::mouse::Drag;
use crate::document::escape::shown;
use crate::document::words::{Keyword, counted};
use crate::editor::stage::placement::{self, Stamp};
use crate::editor::{Outcome, next_multiple, refuse};
use crate::geometry::{Vec2, tidy, wrap_degrees};
use crate::library::{Builtin, Kind};
use crate::project::{self, Configs};
use crate::prop::{NO_HULL, Prop};
use crate::rig::Figure;
use crate::scene::Template;
use crate::tui::dialog::{Card, Gallery};
use crate::tui::layer::{Context, Navigation};
use crate::tui::picture::Portrait;
use crate::tui::turning::SNAP_ANGLE;

/// Each card's sign and name.
pub(super) const CARDS: [(&str, &str); 6] =
    [("▄", "Ground"), ("◢", "Ramp"), ("▂", "Step"), ("■", "Prop"), ("☺", "Stickman"), ("□", "Area")];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::tui) enum Command {
    Arm(usize),
    /// The button went down on a card, which may become a click or a drag.
    Press(usize),
    Place,
    Line,
    LockAxis,
    Rotate(f64),
    Scale(f64),
    Mirror,
    Delete,
    OpenProp,
    Refresh,
}

pub(super) struct Palette {
    /// What each click places, until Esc.
    pub armed: Option<Stamp>,
    pub line_start: Option<Vec2>,
    pub lock_axis: bool,
    /// The assets that the prop and stickman cards stand for.
    prop: String,
    figure: String,
}

impl Default for Palette {
    fn default() -> Self {
        Self {
            armed: None,
            line_start: None,
            lock_axis: false,
            prop: Builtin::Crate.to_string(),
            figure: String::new(),
        }
    }
}

impl Palette {
    pub fn stamp(&self, card: usize) -> Stamp {
        match card {
            0..3 => Stamp::Terrain(Template::ALL[card]),
            3 => Stamp::Prop(self.prop.clone()),
            4 => Stamp::Stickman(self.figure.clone()),
            _ => Stamp::Area,
        }
    }

    /// Where the armed stamp would go with the cursor here.
    pub fn places(&self, cursor: Vec2, shift: bool) -> Vec<Vec2> {
        match (&self.armed, self.line_start) {
            (Some(Stamp::Terrain(template)), Some(start)) => {
                placement::stroke(*template, start, cursor, self.lock_axis || shift)
            }
            _ => vec![cursor],
        }
    }
}

fn prop_card(path: &Path) -> Outcome<(String, Portrait)> {
    match Prop::load(path)?.0 {
        prop if prop.collider().is_none() => refuse(format!("{}: {NO_HULL}", shown(path))),
        prop => Ok((prop.name.clone(), Portrait::prop(Arc::new(prop)))),
    }
}

fn figure_card(path: &Path) -> Outcome<(String, Portrait)> {
    let (figure, _) = Figure::load(path)?;
    Ok((figure.name.clone(), Portrait::figure(figure)))
}

type Load = fn(&Path) -> Outcome<(String, Portrait)>;

impl StageScreen {
    /// The usable assets beside the scene and in the project's usual folders, by name.
    fn cards(&self, kind: Kind, load: Load) -> Vec<Card> {
        let locator = self.editor.locator();
        let folders =
            [".", "res://props", "res://stickmen"].map(|folder| Path::new(".").join(locator.locate(folder)));
        let assets = project::discover(&folders, &[kind], &Configs::default()).assets;
        let card = |path: &Path| {
            load(path).ok().map(|(name, portrait)| Card { name, value: locator.reference(path), portrait })
        };
        let mut cards: Vec<_> = assets.iter().filter_map(|asset| card(&asset.path)).collect();
        cards.sort_by_cached_key(|card| card.name.to_lowercase());
        cards
    }

    /// A typed path starts at the working folder, unless it has a scheme.
    fn browse(&self, typed: &str, load: Load) -> Outcome<String> {
        let locator = self.editor.locator();
        let path = if typed.contains("://") { locator.locate(typed) } else { typed.into() };
        if !path.is_file() {
            return refuse(format!("there is no file {}", shown(&path)));
        }
        load(&path).map(|_| locator.reference(&path))
    }

    pub(super) fn arm(&mut self, card: usize, cx: &mut Context<'_, Self>) -> Outcome {
        self.palette.line_start = None;
        self.viewport.reveal(self.cursor);
        let choose = move |screen: &mut Self, asset: &str| {
            *(if card == 3 { &mut screen.palette.prop } else { &mut screen.palette.figure }) = asset.into();
            screen.palette.armed = Some(screen.palette.stamp(card));
            screen.editor.refresh_assets()
        };
        match self.palette.stamp(card) {
            Stamp::Prop(now) => {
                let scan = |screen: &Self| {
                    let card = |builtin: &Builtin| Card {
                        name: builtin.prop().name,
                        value: builtin.to_string(),
                        portrait: Portrait::prop(Arc::new(builtin.prop())),
                    };
                    Builtin::ALL.iter().map(card).chain(screen.cards(Kind::Prop, prop_card)).collect()
                };
                cx.ask(Gallery::new(
                    "Choose a prop",
                    self,
                    &now,
                    scan,
                    |screen, path| screen.browse(path, prop_card),
                    choose,
                ))
            }
            Stamp::Stickman(now) => {
                let scan = |screen: &Self| {
                    let builtin = Card {
                        name: Figure::default().name,
                        value: String::new(),
                        portrait: Portrait::figure(Figure::default()),
                    };
                    [builtin].into_iter().chain(screen.cards(Kind::Figure, figure_card)).collect()
                };
                cx.ask(Gallery::new(
                    "Choose a figure",
                    self,
                    &now,
                    scan,
                    |screen, path| screen.browse(path, figure_card),
                    choose,
                ))
            }
            stamp => {
                self.palette.armed = Some(stamp);
                Ok(())
            }
        }
    }

    /// Places the armed stamp at the cursor, or along the line that ends there.
    pub(super) fn place(&mut self, shift: bool, cx: &mut Context<'_, Self>) -> Outcome {
        let Some(stamp) = self.palette.armed.clone() else { return Ok(()) };
        let places = self.palette.places(self.cursor, shift);
        self.palette.line_start = None;
        let placed = self.editor.place(&stamp, &places)?;
        match places.len() - placed {
            0 => Ok(()),
            skipped => cx.say(format!(
                "Placed {}, and skipped {skipped} where something already is",
                counted(placed, "piece")
            )),
        }
    }

    pub(super) fn build(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        let grown = |scale: f64, by: f64| tidy(scale + scale.signum() * by * 0.1);
        match command {
            Command::Arm(card) => self.arm(card, cx)?,
            Command::Press(card) => self.drag = Some(Drag::Card { card, over_stage: None }),
            Command::Place => self.place(false, cx)?,
            Command::Line => self.palette.line_start = Some(self.cursor),
            Command::LockAxis => {
                self.palette.lock_axis ^= true;
                cx.say(if self.palette.lock_axis { "Lines keep to one axis" } else { "Lines go any way" })?;
            }
            Command::Rotate(by) => self.editor.transform(|object| {
                object.rotation_deg = wrap_degrees(next_multiple(object.rotation_deg, SNAP_ANGLE, by))
            })?,
            Command::Scale(by) => self.editor.transform(|object| {
                object.scale = Vec2::new(grown(object.scale.x, by), grown(object.scale.y, by))
            })?,
            Command::Mirror => self.editor.transform(|object| object.scale.x = -object.scale.x)?,
            Command::Delete => self.editor.delete_object()?,
            Command::Refresh => {
                self.editor.refresh_assets().and_then(|()| cx.say("Loaded the props and figures again"))?
            }
            Command::OpenProp => cx.go(Navigation::Open(self.editor.selected_prop_file()?, None))?,
        }
        Ok(())
    }
}
