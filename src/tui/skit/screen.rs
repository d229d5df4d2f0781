//! The screen of a skit: its keys, its clock, and keeping up with its file.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use crossterm::event::{MouseEvent, MouseEventKind};
use ratatui::layout::Rect;

use super::draw::{self, Showing};
use super::production::{Production, same_beat};
use crate::base::escape::shown;
use crate::base::kind::FileKind;
use crate::base::words::counted;
use crate::editor::{Outcome, refuse};
use crate::json::{Document, Error};
use crate::model::scene::time::{TICK, TICKS_PER_SECOND, timestamp};
use crate::project::compiled;
use crate::project::index::paths_used_by;
use crate::tui::context::{Context, Navigation};
use crate::tui::dialog::Menu;
use crate::tui::env::Env;
use crate::tui::keymap::{Section, bind};
use crate::tui::screen::{Screen, Status};
use crate::tui::surface::Surface;
use crate::tui::text_editor;

/// Between looks at whether its files have changed.
const FILE_POLL: Duration = Duration::from_millis(200);
/// Between pictures.
const FRAME: Duration = Duration::from_millis(33);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::tui) enum Command {
    PlayOrPause,
    Beat(isize),
    /// Goes to the beat on a line, or to the next one.
    Line(usize),
    Step(i32),
    Start,
    End,
    EditText,
    Compile,
    Quit,
}

/// What tells that a file has been written.
#[derive(PartialEq)]
struct FileVersion {
    modified: SystemTime,
    bytes: u64,
}

/// The skit, or a file that it uses.
struct Watched {
    path: PathBuf,
    /// When the skit was last read. A missing file has none.
    version: Option<FileVersion>,
}

pub(in crate::tui) struct SkitScreen {
    path: PathBuf,
    production: Production,
    /// Rises each time that the text is read.
    revision: u64,
    /// The beats of the last text that could be played. `beat` is a place among them.
    beats: Vec<String>,
    beat: usize,
    tick: u32,
    is_playing: bool,
    /// When `tick` was due. `None` until the clock has been looked at.
    clock: Option<Instant>,
    watched: Vec<Watched>,
    next_look: Option<Instant>,
}

fn version_of(path: &Path) -> Option<FileVersion> {
    let found = std::fs::metadata(path).ok()?;
    Some(FileVersion { modified: found.modified().ok()?, bytes: found.len() })
}

fn files_to_watch(skit: &Path, env: &Env) -> Vec<Watched> {
    let files = paths_used_by(skit, FileKind::Skit, &env.workspace.roots).into_iter().chain([skit.into()]);
    files.map(|path: PathBuf| Watched { version: version_of(&path), path }).collect()
}

impl SkitScreen {
    pub fn open(path: &Path, env: &Env) -> Result<Self, Error> {
        let watched = files_to_watch(path, env);
        let production = Production::of(Document::open(path)?, path, env);
        Ok(Self {
            path: path.into(),
            revision: 0,
            beats: production.beats().into_iter().map(String::from).collect(),
            beat: 0,
            tick: 0,
            is_playing: production.show.is_some(),
            clock: None,
            production,
            watched,
            next_look: None,
        })
    }

    /// It stays at the same beat, wherever that is now.
    fn read_again(&mut self, env: &Env) -> Outcome<String> {
        self.watched = files_to_watch(&self.path, env);
        self.production = Production::of(Document::open(&self.path)?, &self.path, env);
        self.revision += 1;
        if self.production.show.is_none() {
            return refuse("the skit has an error, and plays again once that is mended");
        }
        let new = self.production.beats();
        let beat = same_beat(self.beat, &Vec::from_iter(self.beats.iter().map(String::as_str)), &new);
        self.beats = new.into_iter().map(String::from).collect();
        self.go_to_beat(beat);
        Ok(format!("Read {} again", shown(&self.path)))
    }

    fn go_to_beat(&mut self, index: usize) {
        let timings = self.production.timings();
        self.beat = index.min(timings.len().saturating_sub(1));
        // What a beat sets off shows from the tick after the one that the last ended in.
        self.tick =
            timings.get(self.beat).map_or(0, |timing| timing.ticks.start + u32::from(timing.ticks.start > 0));
        self.clock = None;
    }

    fn seek(&mut self, tick: u32) {
        let Some(show) = &self.production.show else { return };
        self.tick = tick.min(show.last_tick);
        self.beat = show.book.beat_at(self.tick).unwrap_or(0);
    }

    fn is_at_end(&self) -> bool {
        self.production.show.as_ref().is_none_or(|show| self.tick >= show.last_tick)
    }

    fn advance(&mut self, now: Instant) {
        let due = *self.clock.get_or_insert(now);
        let ticks = (now.saturating_duration_since(due).as_secs_f64() / TICK) as u32;
        if ticks > 0 {
            self.clock = Some(due + Duration::from_secs_f64(f64::from(ticks) * TICK));
            self.seek(self.tick.saturating_add(ticks));
        }
        self.is_playing = !self.is_at_end();
    }

    fn offer_to_compile(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        if self.production.show.is_none() {
            return refuse("mend its errors first");
        }
        self.is_playing = false;
        let scene = self.path.with_extension("scene");
        let write = |screen: &mut Self, cx: &mut Context<'_, Self>| screen.compile(cx);
        let menu = match compiled::replaced_at(&scene, false) {
            Ok(_) => {
                let question = format!(
                    "Write {} and open it? What you change there is not in the script.",
                    shown(&scene)
                );
                Menu::new("Compile", question).item('c', "Compile it, and edit the scene", write)
            }
            Err(_) => Menu::new("Compile", format!("{} has changes that the script doesn't.", shown(&scene)))
                .item('o', "Open it as it is", move |_, cx: &mut Context<'_, Self>| {
                    cx.go(Navigation::Open(scene.clone()))
                })
                .item('r', "Replace it, and lose those changes", write),
        };
        cx.ask(menu.cancel())
    }

    fn compile(&self, cx: &mut Context<'_, Self>) -> Outcome {
        let Some(show) = &self.production.show else { return refuse("mend its errors first") };
        let path = self.path.with_extension("scene");
        compiled::text_of(show.film.scene(), &path, &cx.env.workspace.roots).save(&path)?;
        cx.go(Navigation::Open(path))
    }
}

impl Screen for SkitScreen {
    type Command = Command;
    const KEYMAP: &'static [Section<Self, Command>] = {
        use Command::*;
        const SECOND: i32 = TICKS_PER_SECOND as i32;
        &[Section {
            title: "Skit",
            when: |_| true,
            opened_by: &[],
            bindings: &[
                bind("space", &[PlayOrPause], "play", "Play or pause"),
                bind("up down k j", &[Beat(-1), Beat(1)], "beat", "{previous|next} beat"),
                bind("left right", &[Step(-SECOND), Step(SECOND)], "second", "A second {back|on}"),
                bind(", .", &[Step(-1), Step(1)], "", "A tick {back|on}"),
                bind("home end", &[Start, End], "", "Go to the {start|end}"),
                bind("e ctrl-e", &[EditText], "edit text", "Open the script in your text editor"),
                bind("c", &[Compile], "compile", "Compile it to a scene, and edit that"),
                bind("q esc ctrl-q", &[Quit], "quit", "Leave"),
            ],
        }]
    };

    fn command(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        match command {
            Command::EditText => {
                return text_editor::command_line()
                    .and_then(|_| cx.go(Navigation::EditText(self.path.clone())));
            }
            Command::Compile => return self.offer_to_compile(cx),
            Command::Quit => return cx.go(Navigation::Back),
            _ if self.production.show.is_none() => return refuse("the skit has an error; e opens its text"),
            Command::PlayOrPause if self.is_at_end() => self.seek(0),
            Command::PlayOrPause => {}
            Command::Beat(by) => self.go_to_beat(self.beat.saturating_add_signed(by)),
            Command::Line(line) => {
                self.go_to_beat(self.production.timings().partition_point(|timing| timing.line < line))
            }
            Command::Step(by) => self.seek(self.tick.saturating_add_signed(by)),
            Command::Start => self.go_to_beat(0),
            Command::End => self.seek(u32::MAX),
        }
        self.is_playing = command == Command::PlayOrPause && !self.is_playing;
        self.clock = None;
        Ok(())
    }

    fn mouse(&mut self, event: MouseEvent, cx: &mut Context<'_, Self>) -> Outcome {
        match event.kind {
            MouseEventKind::ScrollUp => self.command(Command::Beat(-1), cx),
            MouseEventKind::ScrollDown => self.command(Command::Beat(1), cx),
            _ => Ok(()),
        }
    }

    fn reload(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        let message = self.read_again(cx.env)?;
        cx.say(message)
    }

    fn tick(&mut self, now: Instant, env: &mut Env) -> Option<Instant> {
        if self.next_look.is_none_or(|due| due <= now) {
            self.next_look = Some(now + FILE_POLL);
            // An editor that saves by renaming leaves no file for a moment.
            if self.watched.iter().any(|file| version_of(&file.path) != file.version) && self.path.is_file() {
                env.message = Some(self.read_again(env));
            }
        }
        if self.is_playing && self.production.show.is_some() {
            self.advance(now);
            return Some(now + FRAME);
        }
        self.next_look
    }

    fn draw(&mut self, area: Rect, surface: &mut Surface<'_, Command>) {
        let showing = Showing { path: &self.path, revision: self.revision, beat: self.beat, tick: self.tick };
        draw::all(&mut self.production, showing, area, surface, Command::Line);
    }

    fn status(&self, _: &Env) -> Status {
        let (badge, detail) = match &self.production.show {
            Some(show) => {
                let time = format!("{} of {}", timestamp(self.tick), timestamp(show.last_tick));
                (if self.is_playing { "PLAY" } else { "PAUSED" }, time)
            }
            None => ("STOPPED", counted(self.production.findings.len(), "finding")),
        };
        Status { badge: badge.into(), text: shown(&self.path), detail }
    }
}
