//! Stepping through the props that have no grip, each shown in hand with a suggested one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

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
use crate::base::geometry::{Transform, wrap_degrees};
use crate::base::words::counted;
use crate::editor::{Outcome, fresh_revision, refuse};
use crate::import::grips::{self, Suggestion};
use crate::json::Document;
use crate::model::prop::edit::{self, Change};
use crate::model::prop::{self, Anchor, Preset, Prop, Role};
use crate::model::rig::Stance;
use crate::picture::Preview;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Command {
    Accept,
    Next,
    Choose(usize),
    Turn,
    Mirror,
    Edit,
    Move(isize),
    Row(usize),
    Undo,
    Quit,
}

/// One prop, and the grip that is on offer for it.
struct Case {
    path: PathBuf,
    /// As it is on disk.
    document: Document,
    prop: Arc<Prop>,
    suggestions: Vec<Suggestion>,
    choice: usize,
    is_turned: bool,
    is_mirrored: bool,
    /// Changes with whatever its picture shows.
    revision: u64,
}

fn has_grip(prop: &Prop) -> bool {
    prop.anchors.iter().any(|anchor| anchor.role == Role::Grip)
}

impl Case {
    /// `None` if the file can't be read, or draws nothing. A prop that has a grip gets no suggestions.
    fn open(path: &Path) -> Option<Self> {
        let document = Document::open(path).ok()?;
        let (prop, _) = Prop::from_document(&document, path).ok()?;
        let mut suggestions = Vec::new();
        if !has_grip(&prop) {
            suggestions = grips::suggest(&prop);
            if suggestions.is_empty() {
                return None;
            }
        }
        Some(Self {
            path: path.into(),
            document,
            prop: Arc::new(prop),
            suggestions,
            choice: 0,
            is_turned: false,
            is_mirrored: false,
            revision: fresh_revision(),
        })
    }

    fn is_done(&self) -> bool {
        self.suggestions.is_empty()
    }

    /// The suggested grip, or the prop's own once it has one. The arm is posed for this.
    fn unturned_grip(&self) -> Option<&Anchor> {
        match self.suggestions.get(self.choice) {
            Some(suggestion) => Some(&suggestion.grip),
            None => self.prop.anchors.iter().find(|anchor| anchor.role == Role::Grip),
        }
    }

    /// The grip that is shown, and that accepting writes.
    fn grip(&self) -> Option<Anchor> {
        let mut grip = self.unturned_grip()?.clone();
        if !self.is_done() {
            let turn = if self.is_turned { 180.0 } else { 0.0 };
            grip.rotation_deg = wrap_degrees(grip.rotation_deg + turn);
        }
        Some(grip)
    }

    fn mirror(&mut self) {
        self.prop = Arc::new(self.prop.transformed(&Transform::MIRROR));
        self.is_mirrored = !self.is_mirrored;
        // A mirrored grip would suit the other hand, so grips are suggested again and the nearest is chosen.
        let was = self.suggestions[self.choice].grip.position.mirrored();
        self.suggestions = grips::suggest(&self.prop);
        let distance = |index: &usize| self.suggestions[*index].grip.position.distance(was);
        self.choice =
            (0..self.suggestions.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
    }

    /// The file with what is shown.
    fn accepted(&self) -> Outcome<Document> {
        let mut document = self.document.clone();
        if self.is_mirrored {
            let (file, _) = document.read(prop::read).usable(&self.path)?;
            document.apply(&prop::transform::patch(&document, &file, &Transform::MIRROR)?);
        }
        let anchors = Vec::from_iter(self.grip());
        let add_grip = Change::Preset { preset: Preset::Auto, anchors: &anchors, force: false };
        let changed = edit::change(&document, &self.prop, &add_grip)?;
        Ok(document.patched(&changed.patch))
    }
}

pub(super) struct Review {
    /// The least certain first.
    cases: Vec<Case>,
    current: usize,
    /// The cases that were accepted, each with its file as it was before.
    undo: Vec<(usize, Document)>,
}

impl Review {
    pub fn open(paths: &[PathBuf]) -> Outcome<Self> {
        let mut cases: Vec<_> =
            paths.par_iter().filter_map(|path| Case::open(path)).filter(|case| !case.is_done()).collect();
        if cases.is_empty() {
            return refuse("there is no prop here that lacks a grip");
        }
        cases.sort_by(|a, b| a.suggestions[0].confidence.total_cmp(&b.suggestions[0].confidence));
        Ok(Self { cases, current: 0, undo: Vec::new() })
    }

    fn reload(&mut self) -> Outcome {
        let case = &mut self.cases[self.current];
        match Case::open(&case.path) {
            Some(fresh) if fresh.document != case.document => *case = fresh,
            Some(_) => {}
            None => return refuse(format!("{} can no longer be used", shown(&case.path))),
        }
        Ok(())
    }

    fn left(&self) -> usize {
        self.cases.iter().filter(|case| !case.is_done()).count()
    }

    fn move_on(&mut self) {
        let mut onward = (self.current..self.cases.len()).chain(0..self.current);
        self.current = onward.find(|index| !self.cases[*index].is_done()).unwrap_or(self.current);
    }

    fn accept(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        let case = &self.cases[self.current];
        if !case.is_done() {
            let written = cx.env.workspace.writer.replace(&case.path, &case.document, &case.accepted()?);
            if written.is_ok() {
                self.undo.push((self.current, case.document.clone()));
            }
            self.reload()?;
            written?;
        }
        self.move_on();
        if self.left() == 0 { cx.say("Every prop has a grip. q goes back to the library") } else { Ok(()) }
    }

    fn undo(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        let Some((index, before)) = self.undo.pop() else { return refuse("nothing has been accepted") };
        self.current = index;
        cx.env.workspace.writer.replace(&self.cases[index].path, &self.cases[index].document, &before)?;
        self.reload()?;
        cx.say(format!("{} is as it was", shown(&self.cases[index].path)))
    }

    fn draw_lists(&self, area: Rect, surface: &mut Surface<'_, Command>) {
        let look = surface.look;
        let case = &self.cases[self.current];
        let [top, bottom] = Layout::vertical([Constraint::Fill(1), Constraint::Length(5)]).areas(area);
        let percent = |suggestion: &Suggestion| format!("{:.0}%", suggestion.confidence * 100.0);
        let inner = surface.frame(top, "Without a grip", Focus::Active);
        let state = ListState { count: self.cases.len(), selected: Some(self.current), focus: Focus::Active };
        panels::list(surface, inner, state, |index| {
            let other = &self.cases[index];
            let name = other.path.file_stem().unwrap_or_default().to_string_lossy();
            let (sign, note) =
                other.suggestions.first().map_or(("✓", String::new()), |best| (" ", percent(best)));
            (Item::new(sign, look.accent, name, note), Command::Row(index))
        });
        let inner = surface.frame(bottom, "Suggestions", Focus::Inactive);
        let state =
            ListState { count: case.suggestions.len(), selected: Some(case.choice), focus: Focus::Inactive };
        panels::list(surface, inner, state, |index| {
            let suggestion = &case.suggestions[index];
            let turned = if case.is_turned && index == case.choice { ", turned" } else { "" };
            let text = format!("{}{turned}", suggestion.kind);
            (Item::new(index + 1, look.muted, text, percent(suggestion)), Command::Choose(index))
        });
    }

    fn draw_picture(&self, area: Rect, surface: &mut Surface<'_, Command>) {
        let case = &self.cases[self.current];
        let theme = surface.env.theme.clone();
        let figure = surface.env.figure.clone();
        let title = format!("{}{}", case.prop.name, if case.is_mirrored { ", mirrored" } else { "" });
        let inner = surface.frame(area, &title, Focus::Inactive);
        let (Some(grip), Some(unturned)) = (case.grip(), case.unturned_grip()) else { return };
        let stance = Stance::natural(&case.prop, unturned, &figure, None, None);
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
                bind("enter a", &[Accept], "accept", "Write this grip, and go to the next prop"),
                bind("n space tab", &[Next], "next try", "Try the next suggestion"),
                bind("t", &[Turn], "turn round", "Turn it round in the hand"),
                bind("m", &[Mirror], "mirror", "Mirror the art"),
                bind("e", &[Edit], "edit", "Open it in the prop editor"),
                bind("up down k j", &[Move(-1), Move(1)], "skip", "{previous|next} prop"),
                bind("u ctrl-z", &[Undo], "undo", "Take back the last grip that was written"),
                bind("q esc ctrl-q", &[Quit], "back", "Back to the library"),
            ],
        }]
    };

    fn command(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        let last = self.cases.len() - 1;
        let case = &mut self.cases[self.current];
        case.revision = fresh_revision();
        match command {
            Command::Next | Command::Choose(_) | Command::Turn | Command::Mirror if case.is_done() => {
                return refuse("it has a grip now; e edits it");
            }
            Command::Next => {
                case.choice = (case.choice + 1) % case.suggestions.len();
                case.is_turned = false;
            }
            Command::Choose(index) => {
                case.choice = index;
                case.is_turned = false;
            }
            Command::Turn => case.is_turned = !case.is_turned,
            Command::Mirror => case.mirror(),
            Command::Edit => return cx.go(Navigation::Open(case.path.clone())),
            Command::Move(by) => self.current = self.current.saturating_add_signed(by).min(last),
            Command::Row(index) => self.current = index,
            Command::Accept => return self.accept(cx),
            Command::Undo => return self.undo(cx),
            Command::Quit => return cx.go(Navigation::Back),
        }
        Ok(())
    }

    fn mouse(&mut self, _: MouseEvent, _: &mut Context<'_, Self>) -> Outcome {
        Ok(())
    }

    fn resumed(&mut self, _: &mut Context<'_, Self>) -> Outcome {
        let before = self.cases[self.current].document.clone();
        self.reload()?;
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
        let advice = match case.suggestions.get(case.choice) {
            Some(suggestion) if suggestion.faces_left => {
                "It faces left, so scenes need it mirrored: m".into()
            }
            _ => shown(&case.path),
        };
        let detail = format!("{} of {} left", self.left(), counted(self.cases.len(), "prop"));
        Status { detail, ..Status::of(advice) }
    }
}
