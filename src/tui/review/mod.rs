//! Stepping through props, each shown in hand with its own grip or a suggested one.

mod case;

use std::path::PathBuf;

use crossterm::event::MouseEvent;
use ratatui::layout::{Constraint, Layout, Rect};
use rayon::prelude::*;

use super::context::{Context, Navigation};
use super::env::Env;
use super::keymap::{Section, bind};
use super::panels::{self, Item, ListState};
use super::picture::Viewport;
use super::raster::{DrawContext, Mark, Slot};
use super::screen::{Screen, Status};
use super::surface::{Focus, Surface};
use crate::base::escape::shown;
use crate::base::geometry::{tidy, wrap_degrees};
use crate::base::words::counted;
use crate::editor::{Outcome, refuse};
use crate::json::Document;
use crate::model::prop::Anchor;
use crate::model::rig::{Facing, Wielding};
use crate::picture::Preview;
use crate::project::Configs;
use case::{Case, Wishes};

/// What one press multiplies or divides the size by.
const SIZE_STEP: f64 = 1.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Command {
    Accept,
    Next,
    /// A suggestion, or the prop's own grip.
    Choose(Option<usize>),
    Turn,
    Flip,
    Larger,
    Smaller,
    LifeSize,
    Edit,
    Move(isize),
    Row(usize),
    Undo,
    Quit,
}

pub(super) struct Review {
    /// Those with no grip and then the others, each with the least certain first.
    cases: Vec<Case>,
    current: usize,
    /// The cases that were accepted, each with its file as it was before.
    undo: Vec<(usize, Document)>,
}

fn percent(confidence: f64) -> String {
    format!("{:.0}%", confidence * 100.0)
}

impl Review {
    pub fn open(paths: &[PathBuf], configs: &Configs) -> Outcome<Self> {
        let mut cases: Vec<_> = paths.par_iter().filter_map(|path| Case::open(path, configs)).collect();
        if cases.is_empty() {
            return refuse("there is no prop here with art to hold");
        }
        cases.sort_by(|a, b| a.has_grip().cmp(&b.has_grip()).then(a.confidence().total_cmp(&b.confidence())));
        Ok(Self { cases, current: 0, undo: Vec::new() })
    }

    fn reload(&mut self, env: &Env) -> Outcome {
        let case = &mut self.cases[self.current];
        match Case::open(&case.path, &env.workspace.configs) {
            Some(fresh) if fresh.document != case.document => *case = fresh,
            Some(_) => {}
            None => return refuse(format!("{} can no longer be used", shown(&case.path))),
        }
        Ok(())
    }

    fn left(&self) -> usize {
        self.cases.iter().filter(|case| !case.is_accepted).count()
    }

    fn select(&mut self, index: usize) -> Outcome {
        self.current = index.min(self.cases.len() - 1);
        Ok(())
    }

    fn move_on(&mut self) {
        let mut onward = (self.current..self.cases.len()).chain(0..self.current);
        self.current = onward.find(|index| !self.cases[*index].is_accepted).unwrap_or(self.current);
    }

    /// Puts a text in the file of the current case, unless it has that already.
    fn write(&mut self, document: &Document, env: &Env) -> Outcome {
        let case = &self.cases[self.current];
        if case.document == *document {
            return Ok(());
        }
        let written = env.workspace.writer.replace(&case.path, &case.document, document);
        self.reload(env)?;
        written?;
        Ok(())
    }

    fn accept(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        let Case { document: before, wished, .. } = &self.cases[self.current];
        let before = before.clone();
        self.write(&wished.clone(), cx.env)?;
        self.undo.push((self.current, before));
        self.cases[self.current].is_accepted = true;
        self.move_on();
        if self.left() == 0 { cx.say("Every grip is accepted. q goes back to the library") } else { Ok(()) }
    }

    fn undo(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        let Some((index, before)) = self.undo.pop() else { return refuse("nothing has been accepted") };
        self.current = index;
        self.write(&before, cx.env)?;
        self.cases[index].is_accepted = false;
        cx.say(format!("{} is as it was", shown(&self.cases[index].path)))
    }

    fn draw_lists(&self, area: Rect, surface: &mut Surface<'_, Command>) {
        let look = surface.look;
        let case = &self.cases[self.current];
        let [top, bottom] = Layout::vertical([Constraint::Fill(1), Constraint::Length(6)]).areas(area);
        let inner = surface.frame(top, "Least certain first", Focus::Active);
        let state = ListState { count: self.cases.len(), selected: Some(self.current), focus: Focus::Active };
        panels::list(surface, inner, state, |index| {
            let other = &self.cases[index];
            let name = other.path.file_stem().unwrap_or_default().to_string_lossy();
            let sign = match (other.is_accepted, other.has_grip()) {
                (true, _) => "✓",
                (false, false) => "+",
                (false, true) => " ",
            };
            let note = if other.is_accepted { String::new() } else { percent(other.confidence()) };
            (Item::new(sign, look.accent, name, note), Command::Row(index))
        });

        let own = case.has_grip().then_some(None);
        let choices: Vec<_> = own.into_iter().chain((0..case.suggestions.len()).map(Some)).collect();
        let selected = choices.iter().position(|choice| *choice == case.wishes.choice);
        let inner = surface.frame(bottom, "Grips", Focus::Inactive);
        panels::list(
            surface,
            inner,
            ListState { count: choices.len(), selected, focus: Focus::Inactive },
            |row| {
                let item = match choices[row] {
                    None => Item::new(" ", look.muted, "its own", percent(case.confidence())),
                    Some(index) => {
                        let suggestion = &case.suggestions[index];
                        Item::new(index + 1, look.muted, suggestion.hold, percent(suggestion.confidence))
                    }
                };
                (item, Command::Choose(choices[row]))
            },
        );
    }

    fn draw_picture(&self, area: Rect, surface: &mut Surface<'_, Command>) {
        let case = &self.cases[self.current];
        let theme = surface.env.theme.clone();
        let figure = surface.env.figure.clone();
        let Wishes { is_turned, is_flipped, .. } = case.wishes;
        let turned = if is_turned { ", turned" } else { "" };
        let flipped = if is_flipped { ", flipped" } else { "" };
        let title = format!("{}, {:.0} cm{turned}{flipped}", case.prop.name, case.length_cm());
        let inner = surface.frame(area, &title, Focus::Inactive);
        let Some(grip) = case.grip().cloned() else { return };
        // As a scene holds it. The arm stays still when the prop is turned round.
        let unturned = wrap_degrees(grip.rotation_deg + if is_turned { 180.0 } else { 0.0 });
        let posed_for = Anchor { rotation_deg: unturned, ..grip.clone() };
        let stance = Wielding::natural(&case.prop, &posed_for, &figure, None, Some(Facing::Right));
        let preview = Preview::new(&case.prop, &figure, &theme).held(&grip, stance);
        let marks = Vec::from_iter(
            preview.holding().map(|holding| Mark::new(holding.target, "◉", theme.gizmos.grip)),
        );
        let mut viewport = Viewport::new(preview.subject());
        viewport.place(inner, surface.env.display);
        surface.picture(Slot::Main, &viewport, &case.path, case.revision, &marks, || {
            let prop = case.prop.clone();
            move |DrawContext { drawing, view, theme, .. }: &mut DrawContext<'_>| {
                Preview::new(&prop, &figure, theme).held(&grip, stance).draw(drawing, view, None);
            }
        });
    }
}

impl Screen for Review {
    type Command = Command;
    const KEYMAP: &'static [Section<Self, Command>] = {
        use Command::*;
        &[Section {
            title: "Review",
            when: |_| true,
            opened_by: &[],
            bindings: &[
                bind("enter a", &[Accept], "accept", "Write what is shown, and go to the next prop"),
                bind("n space tab", &[Next], "next try", "Try the next suggestion"),
                bind("t", &[Turn], "turn round", "Turn it round in the hand"),
                bind("f m", &[Flip], "flip", "Turn it over in the hand, by mirroring the art"),
                bind("- + _ =", &[Smaller, Larger], "size", "Make it {smaller|larger}"),
                bind("s", &[LifeSize], "life size", "Make it as long as such a thing is"),
                bind("e", &[Edit], "edit", "Open it in the prop editor"),
                bind("up down k j", &[Move(-1), Move(1)], "skip", "{previous|next} prop"),
                bind("u ctrl-z", &[Undo], "undo", "Take back the last prop that was accepted"),
                bind("q esc ctrl-q", &[Quit], "back", "Back to the library"),
            ],
        }]
    };

    fn command(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        let case = &mut self.cases[self.current];
        let mut wishes = case.wishes;
        match command {
            Command::Next => wishes = Wishes { choice: case.next_choice(), is_turned: false, ..wishes },
            Command::Choose(choice) => wishes = Wishes { choice, is_turned: false, ..wishes },
            Command::Turn => wishes.is_turned = !wishes.is_turned,
            Command::Flip => wishes.is_flipped = !wishes.is_flipped,
            Command::Larger => wishes.scale = tidy(wishes.scale * SIZE_STEP),
            Command::Smaller => wishes.scale = tidy(wishes.scale / SIZE_STEP),
            Command::LifeSize => wishes.scale = case.life_scale(),
            Command::Edit => return cx.go(Navigation::Open(case.path.clone())),
            Command::Move(by) => return self.select(self.current.saturating_add_signed(by)),
            Command::Row(index) => return self.select(index),
            Command::Accept => return self.accept(cx),
            Command::Undo => return self.undo(cx),
            Command::Quit => return cx.go(Navigation::Back),
        }
        case.wish(wishes)?;
        case.is_accepted = false;
        Ok(())
    }

    fn mouse(&mut self, _: MouseEvent, _: &mut Context<'_, Self>) -> Outcome {
        Ok(())
    }

    fn resumed(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        let before = self.cases[self.current].document.clone();
        self.reload(cx.env)?;
        // Undo must not overwrite what was saved in the prop editor.
        if self.cases[self.current].document != before {
            self.undo.retain(|(index, _)| *index != self.current);
        }
        Ok(())
    }

    fn draw(&mut self, area: Rect, surface: &mut Surface<'_, Command>) {
        let [left, right] =
            Layout::horizontal([Constraint::Length((area.width / 3).clamp(24, 40)), Constraint::Fill(1)])
                .areas(area);
        self.draw_lists(left, surface);
        self.draw_picture(right, surface);
    }

    fn status(&self, _: &Env) -> Status {
        let case = &self.cases[self.current];
        let faces_left = case.suggestion().is_some_and(|it| it.faces_left) && !case.wishes.is_flipped;
        let advice =
            if faces_left { "It faces left, so it needs flipping: f".into() } else { shown(&case.path) };
        let detail = format!("{} of {} left", self.left(), counted(self.cases.len(), "prop"));
        Status { detail, ..Status::of(advice) }
    }
}
