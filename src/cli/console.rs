//! What every command works with: standard output and error, the exit code and the global options.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::num::NonZeroU8;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use clap::ColorChoice;
use serde::Serialize;

use crate::base::escape::{JsonWriter, is_unsafe, shown};
use crate::fs::special;
use crate::fs::transaction::Writer;
use crate::json::{Diagnostic, Error, Severity};
use crate::project::problem::{Problem, Status};
use crate::project::{ConfigChoice, Configs, Ignoring};

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const RED: Style = AnsiColor::Red.on_default();
pub(super) const GREEN: Style = AnsiColor::Green.on_default();
pub(super) const YELLOW: Style = AnsiColor::Yellow.on_default();
pub(super) const CYAN: Style = AnsiColor::Cyan.on_default();

/// Styles text, or leaves it plain where colour is off.
#[derive(Clone, Copy)]
pub(super) struct Ink {
    pub color: bool,
}

impl Ink {
    pub fn paint(self, style: Style, text: impl Display) -> String {
        if self.color { format!("{style}{text}{style:#}") } else { text.to_string() }
    }

    pub fn severity(self, severity: Severity) -> String {
        self.paint(if severity == Severity::Error { RED } else { YELLOW }.bold(), severity)
    }
}

pub(super) struct Console {
    out: Box<dyn Write + Sync>,
    /// Set once stdout has failed. The command carries on, so that its exit code is still right.
    out_closed: bool,
    /// For stdout.
    pub ink: Ink,
    error_ink: Ink,
    pub jobs: Option<NonZeroU8>,
    pub configs: Arc<Configs>,
    pub writer: Writer,
    /// Whether a change to several files was given up.
    has_changed_nothing: bool,
    status: Status,
    problems_reported: usize,
}

impl Console {
    pub fn new(command: &str, choice: ColorChoice, jobs: Option<NonZeroU8>) -> Self {
        let ink_for = |detected| Ink {
            color: match choice {
                ColorChoice::Auto => detected != anstream::ColorChoice::Never,
                _ => choice == ColorChoice::Always,
            },
        };
        let ink = ink_for(AutoStream::choice(&io::stdout()));
        let error_ink = ink_for(AutoStream::choice(&io::stderr()));
        // Escape codes are never stripped, even with colour off, because a file's own bytes pass through here.
        let stream =
            if ink.color { AutoStream::always(io::stdout()) } else { AutoStream::always_ansi(io::stdout()) };
        Self {
            out: Box::new(BufWriter::new(stream)),
            out_closed: false,
            ink,
            error_ink,
            jobs,
            configs: Arc::default(),
            writer: Writer::for_command(command),
            has_changed_nothing: false,
            status: Status::Fine,
            problems_reported: 0,
        }
    }

    pub fn load_configs(&mut self, choice: ConfigChoice, ignoring: Ignoring) -> Result<(), Problem> {
        self.configs = Arc::new(Configs::load(choice, ignoring)?);
        Ok(())
    }

    /// Like [`Writer::recover_around`], and says what it did.
    pub fn recover_around<'a>(&mut self, folders: impl IntoIterator<Item = &'a Path>) -> Result<bool, Error> {
        let recovered = self.writer.recover_around(folders);
        self.pass_on_notes();
        recovered
    }

    pub fn pass_on_notes(&mut self) {
        for note in self.writer.take_notes() {
            self.note(note);
        }
    }

    /// This is said last, after the errors.
    pub fn note_that_nothing_changed(&mut self) {
        self.has_changed_nothing = true;
    }

    pub fn reload_configs(&mut self) -> Result<(), Problem> {
        self.configs = Arc::new(self.configs.reloaded()?);
        Ok(())
    }

    /// If a file is to be written to stdout, sends everything else to stderr, so that the file stays whole.
    pub fn make_way_for(&mut self, output: &Path) {
        if special::is_stdout(output) {
            self.flush();
            self.out = Box::new(AutoStream::always(io::stderr()));
            self.ink = self.error_ink;
        }
    }

    /// Whether nobody reads stdout any more.
    pub fn is_closed(&self) -> bool {
        self.out_closed
    }

    fn write_out(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        if !self.out_closed
            && let Err(error) = write(&mut self.out)
        {
            self.out_closed = true;
            if error.kind() != ErrorKind::BrokenPipe {
                self.report(Problem::failure(format!("can't write to standard output: {error}")));
            }
        }
    }

    pub fn flush(&mut self) {
        self.write_out(|out| out.flush());
    }

    pub fn print(&mut self, text: impl Display) {
        self.write_out(|out| write!(out, "{text}"));
    }

    pub fn line(&mut self, text: impl Display) {
        self.write_out(|out| writeln!(out, "{text}"));
    }

    pub fn json(&mut self, value: &impl Serialize) {
        self.write_out(|out| serde_json::to_writer_pretty(JsonWriter(out), value).map_err(io::Error::from));
        self.line("");
    }

    /// Text from a file, exact for a pipe and with control characters escaped for a terminal.
    pub fn verbatim(&mut self, text: &str) {
        if !io::stdout().is_terminal() {
            return self.print(text);
        }
        for c in text.chars().filter(|c| *c != '\r') {
            if is_unsafe(c) && !matches!(c, '\n' | '\t') {
                self.print(c.escape_default())
            } else {
                self.print(c)
            }
        }
    }

    /// A whole file's bytes.
    pub fn bytes(&mut self, bytes: &[u8]) {
        if io::stdout().is_terminal() {
            self.verbatim(&String::from_utf8_lossy(bytes));
        } else {
            self.write_out(|out| out.write_all(bytes));
        }
    }

    /// A line on stderr, after whatever stdout has so far.
    pub fn note(&mut self, text: impl Display) {
        self.flush();
        let _ = AutoStream::always(io::stderr()).write_all(format!("{text}\n").as_bytes());
    }

    pub fn warn(&mut self, text: impl Display) {
        self.note(format!("{}: {text}", self.error_ink.severity(Severity::Warning)));
    }

    pub fn warn_about<'a>(&mut self, path: &Path, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
        for diagnostic in diagnostics {
            self.warn(format!("{}:{diagnostic}", shown(path)));
        }
    }

    pub fn report(&mut self, problem: impl Into<Problem>) {
        let Problem { status, message } = problem.into();
        self.note(format!("{}: {message}", self.error_ink.severity(Severity::Error)));
        self.raise(status);
        self.problems_reported += 1;
    }

    pub fn problems_reported(&self) -> usize {
        self.problems_reported
    }

    /// The value, or `None` after reporting the problem, so that a batch can go on to its next file.
    pub fn ok_or_report<T>(&mut self, result: Result<T, impl Into<Problem>>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(problem) => {
                self.report(problem);
                None
            }
        }
    }

    /// Makes the exit code at least this bad.
    pub fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    pub fn finish(mut self) -> ExitCode {
        self.pass_on_notes();
        let signal = self.writer.caught_signal();
        match (signal, self.has_changed_nothing) {
            _ if self.writer.is_half_done() => {
                self.note("The change is not wholly undone yet. The next command here will undo the rest")
            }
            (Some(_), true) => self.note("Interrupted, so nothing was changed"),
            (Some(_), false) => self.note("Interrupted, once the change was finished"),
            (None, true) => self.note("Nothing was changed"),
            (None, false) => self.flush(),
        }
        // A shell stops its script only if the command dies of the signal.
        if let Some(signal) = signal {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
            self.raise(Status::Failure);
        }
        ExitCode::from(self.status as u8)
    }
}
