//! A film at a glance: one labelled panel for each shot, line and title, or for each beat of a skit.

use std::ops::Range;

use super::sequence::{Segment, Sequence};
use crate::base::geometry::{Rect, vec2};
use crate::base::words::grouped;
use crate::drawing::{Drawing, Typeface};
use crate::film::{Cued, Film};
use crate::json::limits;
use crate::model::scene::shots::{Shot, Subject};
use crate::model::scene::source::{Highlight, Source};
use crate::model::scene::time::{TICKS_PER_SECOND, timestamp};
use crate::raster::{Canvas, Image};

/// Pixels along the long side of a panel, at most and at least. Panels shrink to keep the sheet within the image limit.
const PANEL_SIDE: u32 = 480;
const SMALLEST_SIDE: u32 = 160;
/// Pixels around each panel, and the size of its label's text.
const GAP: u32 = 12;
const TEXT_SIZE: f64 = 15.0;
/// Under the heading of a label.
const DETAIL_LINES: usize = 3;
const LABEL_HEIGHT: u32 = 92;
/// A shot is drawn this many ticks after the camera has got there, when what it was cut to has begun.
const SETTLING_TICKS: u32 = TICKS_PER_SECOND / 3;

#[derive(Debug, thiserror::Error)]
#[error("{} panels don't fit one storyboard within the limit of {} px a side", grouped(*.0), grouped(limits::IMAGE_SIDE as usize))]
pub(crate) struct TooManyPanels(usize);

struct Panel {
    /// The ticks of the run at which its subject begins, and at which it is drawn.
    start: u32,
    tick: u32,
    heading: String,
    detail: String,
}

impl Panel {
    /// It is drawn halfway through, or at the end of the segment.
    fn halfway(ticks: Range<u32>, segment: &Segment<'_>, heading: String, detail: String) -> Option<Self> {
        let start = ticks.start.max(*segment.ticks.start());
        let end = ticks.end.min(segment.ticks.end() + 1);
        (start < end).then(|| Self { start, tick: start.midpoint(end - 1), heading, detail })
    }
}

struct Grid {
    columns: u32,
    rows: u32,
    panel: [u32; 2],
}

impl Grid {
    /// A little wider than tall, which suits a screen.
    fn of(count: usize, [width, height]: [u32; 2]) -> Option<Self> {
        let count = u32::try_from(count).ok()?.max(1);
        let with_side = |side: u32| {
            let panel = [width, height].map(|it| (it * side / width.max(height)).max(side / 4));
            let [across, down] = Self::steps(panel).map(f64::from);
            let wanted = (f64::from(count) * 1.5 * down / across).sqrt().ceil() as u32;
            let rows = count.div_ceil(wanted.min((limits::IMAGE_SIDE - GAP) / across as u32));
            Self { columns: count.div_ceil(rows), rows, panel }
        };
        let fits = |grid: &Self| grid.size().iter().all(|side| *side <= limits::IMAGE_SIDE);
        (SMALLEST_SIDE..=PANEL_SIDE).rev().step_by(16).map(with_side).find(fits)
    }

    fn steps([width, height]: [u32; 2]) -> [u32; 2] {
        [width + GAP, height + LABEL_HEIGHT + GAP]
    }

    fn size(&self) -> [u32; 2] {
        let [across, down] = Self::steps(self.panel);
        [GAP + across * self.columns, down.saturating_mul(self.rows).saturating_add(GAP)]
    }

    fn corner(&self, place: u32) -> [u32; 2] {
        let [across, down] = Self::steps(self.panel);
        [GAP + across * (place % self.columns), GAP + down * (place / self.columns)]
    }
}

impl Sequence<'_> {
    /// The sheet, and how many panels it has.
    pub fn storyboard(&mut self) -> Result<(Image, usize), TooManyPanels> {
        let panels: Vec<_> = self.segments.iter().map(panels_of).collect();
        let count = panels.iter().map(Vec::len).sum();
        let grid = Grid::of(count, self.opening().size).ok_or(TooManyPanels(count))?;
        let theme = self.opening().theme;
        let style = &theme.global;
        let face = Typeface::new(theme.title_font(), TEXT_SIZE);
        let [width, height] = grid.size();
        let mut sheet = Canvas::filled(width, height, style.bg_color.opaque());
        let mut place = 0;
        for (segment, panels) in self.segments.iter_mut().zip(panels) {
            // Going back would play the run again, so they are drawn in order of time.
            let mut numbered: Vec<_> = (place..).zip(&panels).collect();
            numbered.sort_by_key(|(_, panel)| panel.tick);
            place += panels.len() as u32;
            for (place, panel) in numbered {
                let [x, y] = grid.corner(place);
                let frame = segment.filming.film.frame(panel.tick.into(), grid.panel);
                sheet.paste(&segment.filming.canvas(&frame, grid.panel), x, y);

                let time = timestamp(segment.film_ticks(panel.start.into()).round() as u32);
                let mut label = Drawing::new([grid.panel[0], LABEL_HEIGHT]);
                let room = label.bounds().grown(-6.0);
                let heading =
                    face.shortened(&format!("{} · {time} · {}", place + 1, panel.heading), room.size().x);
                let line = Rect::sized(room.min, vec2(room.size().x, face.line_height()));
                face.draw(&mut label, &heading, line.center(), style.muted_text_color);
                let detail = face.wrapped(&panel.detail, room.size().x, DETAIL_LINES);
                let below = face.line_height() * (detail.len() as f64 + 1.0) / 2.0;
                face.draw_lines(&mut label, &detail, line.center() + vec2(0.0, below), style.text_color);
                sheet.paste(&Canvas::of(&label, style.surface_color.opaque()), x, y + grid.panel[1]);
            }
        }
        Ok((sheet.into_image(), count))
    }
}

/// In order of their starts.
fn panels_of(segment: &Segment<'_>) -> Vec<Panel> {
    let film = &segment.filming.film;
    if let Some(source) =
        film.scene().contents().source.as_ref().filter(|source| !source.highlights.is_empty())
    {
        return beat_panels(source, segment);
    }
    let mut panels = Vec::new();
    for title in &film.cues.titles {
        panels.extend(Panel::halfway(
            title.ticks(),
            segment,
            title.what.kind.to_string(),
            title.what.text.clone(),
        ));
    }
    panels.extend(shot_panels(segment));
    let lines = film.lines(*segment.ticks.end());
    // The automatic camera's cut to a speaker is seen in the panel of the line.
    let is_for_a_line = |cut: &u32| lines.iter().any(|line| line.ticks.start.abs_diff(*cut) < SETTLING_TICKS);
    let is_authored = |cut: &u32| film.cues.shots.iter().any(|shot| shot.from == *cut);
    let cuts = segment.ticks.clone().filter(|tick| *tick > 0 && film.cuts_at(*tick));
    for cut in cuts.filter(|cut| !is_for_a_line(cut) && !is_authored(cut)) {
        panels.extend(Panel::halfway(
            cut..cut + 2 * SETTLING_TICKS,
            segment,
            "shot".into(),
            "automatic".into(),
        ));
    }
    for line in lines {
        panels.extend(Panel::halfway(line.ticks, segment, line.speaker.to_string(), line.text));
    }
    panels.sort_by_key(|panel| panel.start);
    panels
}

/// A skit has a panel for each beat, with its line of the script.
fn beat_panels(source: &Source, segment: &Segment<'_>) -> Vec<Panel> {
    let panel = |beat: &Highlight| Panel {
        start: beat.start.max(*segment.ticks.start()),
        tick: beat.tick.min(*segment.ticks.end()),
        heading: format!("line {}", beat.line),
        detail: source.script.text()[beat.span.clone()].replace('\t', " "),
    };
    let is_shown =
        |beat: &&Highlight| beat.tick >= *segment.ticks.start() && beat.start <= *segment.ticks.end();
    source.highlights.iter().filter(is_shown).map(panel).collect()
}

/// Each is drawn once no card or fade hides it.
fn shot_panels(segment: &Segment<'_>) -> Vec<Panel> {
    let film = &segment.filming.film;
    let shots = &film.cues.shots;
    let opening =
        shots.first().is_none_or(|shot| shot.from > 0).then(|| (0, 0, "the whole scene".to_string()));
    let authored = shots.iter().map(|Cued { from, what: shot, .. }| {
        (*from, shot.view.as_ref().map_or(0, |view| view.move_ticks), description(shot, film))
    });
    let mut panels = Vec::new();
    let mut all = opening.into_iter().chain(authored).peekable();
    while let Some((from, move_ticks, detail)) = all.next() {
        let next = all.peek().map_or(u32::MAX, |(from, ..)| *from);
        let mut shown = from.max(*segment.ticks.start())..next.min(segment.ticks.end() + 1);
        let Some(last) = shown.clone().next_back() else { continue };
        let first = shown.start;
        let start = shown.find(|tick| !film.cues.is_covered(*tick)).unwrap_or(first);
        let tick = (start.max(from + move_ticks) + SETTLING_TICKS).min(last);
        panels.push(Panel { start, tick, heading: "shot".into(), detail });
    }
    panels
}

fn description(shot: &Shot, film: &Film) -> String {
    let mut parts = Vec::from_iter(shot.view.as_ref().map(|view| match &view.subject {
        Subject::Action => "automatic".into(),
        Subject::Everything => "the whole scene".into(),
        Subject::Place(place) => format!("at ({:.0}, {:.0})", place.x, place.y),
        Subject::Objects(objects) => {
            let ids = Vec::from_iter(objects.iter().map(|id| &*film.scene().objects()[*id].id));
            format!("{} on {}", view.size, ids.join(" and "))
        }
    }));
    if shot.shake > 0.0 {
        parts.push("shake".into());
    }
    if shot.speed != 1.0 || parts.is_empty() {
        parts.push(format!("speed {}", shot.speed));
    }
    parts.join(", ")
}
