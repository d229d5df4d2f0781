//! One page that plays a film, or two side by side. It loads nothing else.

use super::animator::Viewer;
use super::picture::svg;
use super::sound;
use crate::base::escape::xml;
use crate::base::words::counted;
use crate::export::bake::Reel;
use crate::export::timeline;
use crate::fs::output::RECORDING_STAMP;
use crate::model::scene::time::{TICKS_PER_SECOND, timestamp};
use crate::sound::Track;

/// The most lines in a list of events.
const MAX_LISTED: usize = 3000;
const SPEEDS: [&str; 5] = ["0.1", "0.25", "0.5", "1", "2"];

pub(crate) struct Screen<'a> {
    pub reel: &'a Reel,
    /// What tells it from the one beside it.
    pub caption: Option<&'a str>,
}

pub(crate) struct Page<'a> {
    pub title: &'a str,
    /// They begin at the same tick.
    pub screens: &'a [Screen<'a>],
    /// The tick of the run that it starts to play from.
    pub start: u32,
    /// It begins with the screens.
    pub sound: Option<&'a Track>,
}

impl Page<'_> {
    pub fn html(&self) -> String {
        let Self { screens, start, .. } = self;
        let title = xml(self.title);
        let first = screens.iter().map(|screen| screen.reel.first_tick).min().unwrap_or(0);
        let last = screens.iter().map(|screen| screen.last_tick()).max().unwrap_or(0);
        let pictures: String =
            screens.iter().enumerate().map(|(place, screen)| screen.figure(place, self.title)).collect();
        let lists: String = screens.iter().map(Screen::events).collect();
        let option = |speed| {
            format!(
                r#"<option value="{speed}"{}>{speed}×</option>"#,
                if speed == "1" { " selected" } else { "" }
            )
        };
        let speeds = SPEEDS.map(option).concat();
        let sound = self.sound.filter(|track| !track.is_silent()).map(sound::button).unwrap_or_default();
        let style = include_str!("player.css");
        let script = include_str!("player.js");
        format!(
            r#"<!doctype html>
<!-- {RECORDING_STAMP} -->
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
<main data-ticks-per-second="{TICKS_PER_SECOND}" data-start="{start}">
<div id="screens">{pictures}</div>
<div id="controls">
<input id="scrub" type="range" min="{first}" max="{last}" aria-label="Time">
<button id="play" title="Play or pause (Space)">Play</button>
<button id="back" title="One tick back (←)" aria-label="One tick back">−1</button>
<button id="forward" title="One tick on (→)" aria-label="One tick on">+1</button>
<select id="speed" title="Speed (− and +)" aria-label="Speed">{speeds}</select>
{sound}<span id="time"></span>
</div>
<div id="events">{lists}</div>
</main>
<script>
{script}</script>
"#
        )
    }
}

impl Screen<'_> {
    fn last_tick(&self) -> u32 {
        self.reel.first_tick + self.reel.length
    }

    fn figure(&self, place: usize, title: &str) -> String {
        let caption =
            self.caption.map(|text| format!("<figcaption>{}</figcaption>", xml(text))).unwrap_or_default();
        let picture = svg(self.reel, title, &format!("s{place}"), Viewer::Player);
        format!("<figure data-last=\"{}\">{caption}{picture}</figure>\n", self.last_tick())
    }

    fn events(&self) -> String {
        let mut lines = Vec::new();
        for together in self.reel.events.chunk_by(|(a, _), (b, _)| a == b) {
            let tick = self.reel.first_tick + together[0].0;
            let events = Vec::from_iter(together.iter().map(|(_, event)| event.clone()));
            lines.extend(
                timeline::lines(&events, timeline::Places::Shown).into_iter().map(|(_, line)| (tick, line)),
            );
        }
        let item = |(tick, line): &(u32, String)| {
            format!(
                "<li><button data-tick=\"{tick}\"><time>{}</time> <bdi>{}</bdi></button>\n",
                timestamp(*tick),
                xml(line)
            )
        };
        let mut items: String = lines.iter().take(MAX_LISTED).map(item).collect();
        if lines.len() > MAX_LISTED {
            items += &format!("<li>and {}\n", counted(lines.len() - MAX_LISTED, "later event"));
        }
        format!("<ol aria-label=\"Events\">\n{items}</ol>\n")
    }
}
