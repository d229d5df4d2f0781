//! Drawing a skit: its text with the current line marked, its film, and its findings.

use std::path::Path;

use ratatui::layout::{Constraint, Layout, Rect};

use super::production::{Production, Show};
use crate::base::geometry::{Rect as Bounds, Vec2, vec2};
use crate::drawing::{Stage, titles};
use crate::film::{Frame, Overlay};
use crate::model::scene::presentation::TitleKind;
use crate::model::scene::time;
use crate::tui::panels::{self, Item, ListState, finding_sign};
use crate::tui::picture::Viewport;
use crate::tui::raster::{DrawContext, Slot};
use crate::tui::surface::{Focus, Surface, row, wrapped};

/// The short side of the picture that the camera is asked for. It is then scaled to the pane.
const SIDE: f64 = 720.0;
/// Rows under a coarse picture, for what is said and shown in it.
const SUBTITLE_ROWS: u16 = 2;

#[derive(Clone, Copy)]
pub(super) struct Showing<'a> {
    pub path: &'a Path,
    pub revision: u64,
    pub beat: usize,
    pub tick: u32,
}

/// `on_line` is what a click on a line does.
pub(super) fn all<C>(
    production: &mut Production,
    showing: Showing<'_>,
    area: Rect,
    surface: &mut Surface<'_, C>,
    on_line: fn(usize) -> C,
) {
    let text_width = (area.width * 2 / 5).clamp(30, 76).min(area.width / 2);
    let [left, right] = Layout::horizontal([Constraint::Length(text_width), Constraint::Fill(1)]).areas(area);
    script(production, showing, left, surface, on_line);
    let rows = match (&production.show, production.findings.len()) {
        (None, _) => right.height,
        (_, 0) => 0,
        (_, count) => (2 * count.min(3) as u16 + 2).min(right.height / 3),
    };
    let [top, bottom] = Layout::vertical([Constraint::Fill(1), Constraint::Length(rows)]).areas(right);
    if rows > 0 {
        findings(production, bottom, surface);
    }
    if let Some(show) = &mut production.show {
        let inner = surface.frame(top, show.film.scene().name(), Focus::Inactive);
        film(show, showing, inner, surface);
    }
}

fn script<C>(
    production: &Production,
    showing: Showing<'_>,
    area: Rect,
    surface: &mut Surface<'_, C>,
    on_line: fn(usize) -> C,
) {
    let look = surface.look;
    let name = showing.path.file_name().unwrap_or_default().to_string_lossy();
    let inner = surface.frame(area, &name, Focus::Active);
    let lines = Vec::from_iter(production.lines());
    let timings = production.timings();
    let current =
        timings.get(showing.beat).map(|timing| timing.line).or(production.findings.first().map(|it| it.line));
    let state =
        ListState { count: lines.len(), selected: current.map(|line| line - 1), focus: Focus::Active };
    let digits = lines.len().to_string().len();
    panels::list(surface, inner, state, |index| {
        let number = index + 1;
        let timing = timings.binary_search_by_key(&number, |timing| timing.line).ok().map(|at| &timings[at]);
        let (sign, style) = match production.findings.iter().find(|found| found.line == number) {
            Some(found) => finding_sign(found, &look),
            None => (if current == Some(number) { "▶" } else { " " }, look.muted),
        };
        let note =
            timing.map(|timing| format!("{:.1}", time::seconds(timing.ticks.start))).unwrap_or_default();
        let item =
            Item::new(format!("{sign}{number:digits$}"), style, lines[index].text.replace('\t', "  "), note);
        (Item { style: timing.is_none().then_some(look.muted), ..item }, on_line(number))
    });
}

fn findings<C>(production: &Production, area: Rect, surface: &mut Surface<'_, C>) {
    let mut room = surface.frame(area, "Findings", Focus::Inactive);
    for found in production.findings.iter().take(room.height.into()) {
        let (_, style) = finding_sign(found, &surface.look);
        let used = surface
            .paragraph(room, &format!("{}:{}: {}", found.line, found.column, found.message()), style)
            .min(room.height);
        room = Rect { y: room.y + used, height: room.height - used, ..room };
    }
}

/// The largest part of an area that has a shape, in its middle.
fn fitted(area: Rect, aspect: f64, cell_aspect: f64) -> Rect {
    let columns_for_a_row = aspect * cell_aspect;
    let height = f64::from(area.height).min(f64::from(area.width) / columns_for_a_row).round() as u16;
    let width = ((f64::from(height) * columns_for_a_row).round() as u16).min(area.width);
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

fn film<C>(show: &mut Show, showing: Showing<'_>, area: Rect, surface: &mut Surface<'_, C>) {
    let rows = if surface.is_coarse() { SUBTITLE_ROWS } else { 0 };
    let [above, below] = Layout::vertical([Constraint::Fill(1), Constraint::Length(rows)]).areas(area);
    let size = vec2(show.aspect.max(1.0), (1.0 / show.aspect).max(1.0)) * SIDE;
    let frame = show.film.frame(showing.tick.into(), [size.x, size.y].map(|pixels| pixels.round() as u32));
    for (index, line) in wrapped(&words_in(&frame), below.width).iter().take(below.height.into()).enumerate()
    {
        surface.text(row(below, index), line, surface.look.text);
    }
    let picture = Bounds::sized(Vec2::ZERO, size);
    let mut viewport = Viewport::new(picture);
    viewport.place(fitted(above, show.aspect, surface.env.display.aspect()), surface.env.display);
    viewport.show_exactly(picture);
    surface.picture(Slot::Main, &viewport, showing.path, (showing.revision, showing.tick), &[], || {
        move |cx: &mut DrawContext<'_>| {
            let stage = Stage::new(&frame.still, cx.theme, cx.view.after(&frame.view), Overlay::Hidden);
            let is_covered =
                frame.darkness > 0.5 || frame.titles.iter().any(|(_, title)| title.kind == TitleKind::Card);
            if !cx.coarse {
                let size = cx.drawing.bounds().size();
                *cx.drawing = stage.compose([size.x as u32, size.y as u32]);
                titles(cx.drawing, &frame, cx.theme);
            } else if !is_covered {
                stage.scenery(cx.drawing);
            }
        }
    });
}

/// The titles and the speech of a frame.
fn words_in(frame: &Frame) -> String {
    let spoken = frame.still.figures().filter_map(|(id, figure)| {
        Some(format!("{}: {}", frame.still.entity(id)?.name, figure.speech.as_ref()?.text))
    });
    Vec::from_iter(frame.titles.iter().map(|(_, title)| title.text.clone()).chain(spoken)).join("  ·  ")
}
