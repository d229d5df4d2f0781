//! The interface, driven by keys and clicks on a screen in memory.

mod action_forms;
mod browser;
mod characters;
mod film;
mod holding;
mod lanes;
mod machines;
mod objects;
mod prompts;
mod prop;
mod random;
mod recovery;
mod review;
mod skit;
mod stage;
mod themes;
mod timed_edits;

use std::fs;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::{Buffer, Cell};
use serde_json::Value;
use tempfile::TempDir;

use super::display::{Depth, Glyphs};
use super::{App, Display, Env};
use crate::editor::Workspace;
use crate::model::rig::Figure;
use crate::model::theme::{Bundled, Theme};
use crate::project::samples;
use crate::sim::{Until, take};

const LEFT: MouseButton = MouseButton::Left;
const GREETING: &str = "scenes/greeting.scene";
const SWORD: &str = "props/sword.prop";

struct Session {
    app: App,
    terminal: Terminal<TestBackend>,
    /// The backend keeps what a wide character has covered, which a real terminal erases.
    frame: Buffer,
    folder: Rc<TempDir>,
    now: Instant,
}

/// A key by its name in the keymaps.
fn key(name: &str) -> Event {
    let prefixes = [("ctrl-", KeyModifiers::CONTROL), ("shift-", KeyModifiers::SHIFT)];
    let (name, modifiers) = prefixes
        .into_iter()
        .find_map(|(prefix, held)| Some((name.strip_prefix(prefix)?, held)))
        .unwrap_or((name, KeyModifiers::NONE));
    use KeyCode::*;
    let named = [
        Enter, Esc, Tab, BackTab, Left, Right, Up, Down, Home, End, PageUp, PageDown, Delete, Insert,
        Backspace,
    ];
    let code = named.into_iter().find(|code| format!("{code:?}").to_lowercase() == name);
    Event::Key(KeyEvent::new(
        code.unwrap_or_else(|| Char(if name == "space" { ' ' } else { name.chars().next().unwrap() })),
        modifiers,
    ))
}

impl Session {
    /// Opens a path in a fresh copy of the samples, with one faulty prop among them.
    fn open(path: &str) -> Self {
        let folder = tempfile::Builder::new().prefix("stickstage").rand_bytes(8).tempdir().unwrap();
        let faulty = (
            PathBuf::from("props/a_faulty.prop"),
            &include_bytes!("../../../tests/fixtures/faulty/anchors.prop")[..],
        );
        let assets = samples::files().into_iter().filter(|(relative, _)| !relative.starts_with("skits"));
        for (relative, content) in assets.chain([faulty]) {
            fs::create_dir_all(folder.path().join(&relative).parent().unwrap()).unwrap();
            fs::write(folder.path().join(relative), content).unwrap();
        }
        Self::within(folder, path)
    }

    fn within(folder: impl Into<Rc<TempDir>>, path: &str) -> Self {
        // Without colour, pictures are braille, which shows their shapes in a text snapshot.
        let display = Display { protocol: None, glyphs: Glyphs::Octants, depth: Depth::Mono, cell: [10, 20] };
        Self::styled(folder.into(), path, Bundled::Dark.theme(), display)
    }

    fn styled(folder: Rc<TempDir>, path: &str, theme: Theme, display: Display) -> Self {
        let workspace = Workspace::in_folder(folder.path().join(".state"));
        let env = Env::new(theme, Figure::default(), workspace, display);
        let app = App::open(&folder.path().join(path), env).unwrap();
        let mut session = Self {
            app,
            terminal: Terminal::new(TestBackend::new(80, 24)).unwrap(),
            frame: Buffer::default(),
            folder,
            now: Instant::now(),
        };
        session.pass(0.0);
        session
    }

    /// Lets time go by, and draws. Returns whether the app wants to be woken again.
    fn pass(&mut self, seconds: f64) -> bool {
        let end = self.now + Duration::from_secs_f64(seconds);
        let mut deadline = self.app.tick(self.now);
        while let Some(due) = deadline.filter(|due| *due <= end) {
            deadline = self.app.tick(due);
        }
        self.now = end;
        self.frame = self.terminal.draw(|frame| self.app.draw(frame)).unwrap().buffer.clone();
        deadline.is_some()
    }

    fn send(&mut self, event: Event) -> &mut Self {
        self.app.handle(&event);
        self.pass(0.0);
        self
    }

    fn keys(&mut self, names: &str) -> &mut Self {
        names.split_whitespace().for_each(|name| _ = self.send(key(name)));
        self
    }

    fn typing(&mut self, text: &str) -> &mut Self {
        self.send(Event::Paste(text.into()))
    }

    fn mouse(&mut self, kind: MouseEventKind, (column, row): (u16, u16)) -> &mut Self {
        self.send(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }))
    }

    fn click(&mut self, at: (u16, u16)) -> &mut Self {
        self.mouse(MouseEventKind::Down(LEFT), at).mouse(MouseEventKind::Up(LEFT), at)
    }

    #[track_caller]
    fn click_on(&mut self, text: &str) -> &mut Self {
        self.click(self.find(text))
    }

    fn drag(&mut self, from: (u16, u16), to: (u16, u16)) -> &mut Self {
        let halfway = (from.0.midpoint(to.0), from.1.midpoint(to.1));
        self.mouse(MouseEventKind::Down(LEFT), from).mouse(MouseEventKind::Drag(LEFT), halfway);
        self.mouse(MouseEventKind::Drag(LEFT), to).mouse(MouseEventKind::Up(LEFT), to)
    }

    fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.terminal.backend_mut().resize(width, height);
        self.send(Event::Resize(width, height))
    }

    fn screen(&self) -> String {
        let buffer = &self.frame;
        // The cell after a wide character is hidden behind it, whatever it holds.
        let visible = |row: &[Cell]| {
            let before = [""].into_iter().chain(row.iter().map(Cell::symbol));
            row.iter()
                .zip(before)
                .filter(|(_, before)| super::surface::width(before) < 2)
                .map(|(cell, _)| cell.symbol())
                .collect::<String>()
        };
        let lines = buffer.content.chunks(usize::from(buffer.area.width.max(1))).map(visible);
        lines.map(|line| line.trim_end().to_owned() + "\n").collect()
    }

    /// The first place where some text shows.
    #[track_caller]
    fn find(&self, text: &str) -> (u16, u16) {
        let screen = self.screen();
        let found = screen
            .lines()
            .zip(0..)
            .find_map(|(line, row)| Some((line[..line.find(text)?].chars().count() as u16, row)));
        found.unwrap_or_else(|| panic!("no {text:?} on the screen:\n{screen}"))
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        self.find(text);
        self
    }

    #[track_caller]
    fn lacks(&mut self, text: &str) -> &mut Self {
        assert!(!self.screen().contains(text), "{text:?} is on the screen:\n{}", self.screen());
        self
    }

    #[track_caller]
    fn snapshot(&mut self, name: &str) -> &mut Self {
        assert!(
            !self.screen().contains("stickstage") || self.screen().contains("`stickstage"),
            "a scratch path is on the screen"
        );
        insta::assert_snapshot!(name, self.screen());
        self
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    fn file(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Saves, and reads the file back.
    fn saved(&mut self, relative: &str) -> Value {
        self.keys("ctrl-s").file(relative).parse().unwrap()
    }

    fn play_for(&mut self, seconds: f64) -> &mut Self {
        self.keys("space").pass(seconds + 0.001);
        self.keys("d")
    }

    fn go_to(&mut self, time: &str) -> &mut Self {
        self.keys("t").typing(time).keys("enter")
    }

    /// Selects an object of a scene by its name.
    fn select(&mut self, typed: &str) -> &mut Self {
        self.keys("/").typing(typed).keys("enter")
    }

    fn right_click(&mut self, at: (u16, u16)) -> &mut Self {
        self.mouse(MouseEventKind::Down(MouseButton::Right), at)
            .mouse(MouseEventKind::Up(MouseButton::Right), at)
    }

    /// Saves a scene, and gives one of its objects.
    fn saved_object(&mut self, scene: &str, id: &str) -> Value {
        let saved = self.saved(scene);
        saved["objects"]
            .as_array()
            .unwrap()
            .iter()
            .find(|object| object["id"] == id)
            .cloned()
            .unwrap_or_default()
    }

    /// Saves a take, replays it as `simulate` would, and returns its hash.
    fn take_hash(&mut self) -> String {
        self.take_hash_in("a.take")
    }

    fn take_hash_in(&mut self, name: &str) -> String {
        let path = self.path(name);
        let _ = fs::remove_file(&path);
        self.keys("T ctrl-u").typing(&path.display().to_string()).keys("enter");
        let (mut take, _) = crate::json::Document::open(&path)
            .unwrap()
            .read(take::read)
            .usable(std::path::Path::new("take"))
            .unwrap();
        take.player.play(Until::Tick(take.tick), |moment| assert!(moment.notices.is_empty()));
        take.player.run.state_hash()
    }
}
