//! A film's speech and titles as a subtitle file.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use super::sequence::Sequence;
use crate::base::escape::is_unsafe;
use crate::model::scene::time::TICKS_PER_SECOND;

/// It is not seen. SubRip has no escapes, so this is put inside whatever a player would take for markup.
const WORD_JOINER: char = '\u{2060}';

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SubtitleFormat {
    SubRip,
    WebVtt,
}

struct Subtitle {
    /// Of the film.
    milliseconds: Range<u64>,
    speaker: Option<Arc<str>>,
    /// None is blank, since that would end it.
    lines: Vec<String>,
}

impl Sequence<'_> {
    pub fn subtitles(&self, format: SubtitleFormat) -> String {
        let mut text = String::from(if format == SubtitleFormat::WebVtt { "WEBVTT\n\n" } else { "" });
        for (number, Subtitle { milliseconds, speaker, lines }) in (1..).zip(self.gathered()) {
            let [start, end] = [milliseconds.start, milliseconds.end].map(|time| format.time(time));
            let words = Vec::from_iter(lines.iter().map(|line| format.escaped(line))).join("\n");
            let voice = match speaker {
                Some(id) if format == SubtitleFormat::WebVtt => format!("<v {}>", format.escaped(&id)),
                _ => String::new(),
            };
            let _ = write!(text, "{number}\n{start} --> {end}\n{voice}{words}\n\n");
        }
        text
    }

    /// In order of their starts.
    fn gathered(&self) -> Vec<Subtitle> {
        let mut subtitles = Vec::new();
        for segment in &self.segments {
            let time = |tick: u32| {
                (segment.film_ticks(tick.into()) * 1000.0 / f64::from(TICKS_PER_SECOND)).round() as u64
            };
            let mut add = |ticks: Range<u32>, speaker, text: &str| {
                let lines = text.lines().map(str::trim).filter(|line| line.chars().any(|c| !is_unsafe(c)));
                let lines = lines.map(String::from).collect();
                subtitles.push(Subtitle { milliseconds: time(ticks.start)..time(ticks.end), speaker, lines });
            };
            let film = &segment.filming.film;
            for title in &film.cues.titles {
                add(title.ticks(), None, &title.what.text);
            }
            for line in film.lines(*segment.ticks.end()) {
                add(line.ticks, Some(line.speaker), &line.text);
            }
        }
        subtitles.retain(|subtitle| !subtitle.milliseconds.is_empty() && !subtitle.lines.is_empty());
        subtitles.sort_by_key(|subtitle| subtitle.milliseconds.start);
        subtitles
    }
}

impl SubtitleFormat {
    fn time(self, milliseconds: u64) -> String {
        let point = if self == Self::SubRip { ',' } else { '.' };
        let seconds = milliseconds / 1000;
        format!(
            "{:02}:{:02}:{:02}{point}{:03}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60,
            milliseconds % 1000
        )
    }

    /// One line, which a player shows as it is.
    fn escaped(self, line: &str) -> String {
        let line = line.replace(is_unsafe, " ");
        if self == Self::WebVtt {
            return line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        }
        let mut escaped = String::new();
        let mut chars = line.chars().peekable();
        while let Some(c) = chars.next() {
            escaped.push(c);
            let opens_markup = match (c, chars.peek()) {
                ('<' | '{' | '\\', Some(next)) => next.is_ascii_alphabetic() || matches!(next, '/' | '\\'),
                ('-', Some('>')) => escaped.ends_with("--"),
                _ => false,
            };
            if opens_markup {
                escaped.push(WORD_JOINER);
            }
        }
        escaped
    }
}
