//! Owning the terminal: the event loop, and giving the terminal back however the loop ends.

use std::io::{self, BufWriter};
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyEventKind, MouseEventKind};
use crossterm::{cursor, execute, terminal};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use super::{App, keymap};

/// Input that is already waiting is handled before drawing, but for no longer than this.
const LONGEST_BATCH: Duration = Duration::from_millis(30);

enum Wake {
    Input(Event),
    /// A picture is ready.
    Picture,
    /// Ctrl-C, a signal, or a terminal that has gone away.
    Stop,
}

/// What to tell the user once the terminal is theirs again.
pub(crate) struct Farewell {
    pub notes: Vec<String>,
    pub interrupted: bool,
}

pub(crate) fn run(mut app: App) -> Farewell {
    // A panic's message would be lost with the alternate screen, so it is kept for afterwards.
    let panics = Arc::new(Mutex::new(Vec::new()));
    let (log, old_hook) = (panics.clone(), panic::take_hook());
    panic::set_hook(Box::new(move |info| {
        log.lock().into_iter().for_each(|mut log| log.push(format!("stickstage has a bug, and {info}")))
    }));
    let ending = panic::catch_unwind(AssertUnwindSafe(|| drive(&mut app)));
    let interrupted = !matches!(ending, Ok(Ok(true)));
    let mut notes = if interrupted { app.rescue() } else { Vec::new() };
    restore();
    panic::set_hook(old_hook);

    notes.extend(ending.ok().and_then(Result::err).map(|error| format!("the terminal failed: {error}")));
    notes.extend(panics.lock().map(|log| log.clone()).unwrap_or_default());
    if !interrupted {
        let jobs = app.env.jobs.drain(..).filter_map(|job| job.join().ok());
        notes.extend(jobs.map(|outcome| outcome.unwrap_or_else(|refused| refused.0)));
    }
    Farewell { notes, interrupted }
}

fn restore() {
    let _ = execute!(
        io::stdout(),
        event::DisableMouseCapture,
        event::DisableFocusChange,
        event::DisableBracketedPaste,
        terminal::LeaveAlternateScreen,
        cursor::Show
    );
    let _ = terminal::disable_raw_mode();
}

/// Returns whether the user left by the front door.
fn drive(app: &mut App) -> io::Result<bool> {
    let (sender, wakes) = mpsc::channel();
    listen_for_signals(sender.clone())?;
    terminal::enable_raw_mode()?;
    execute!(
        io::stdout(),
        terminal::EnterAlternateScreen,
        event::EnableMouseCapture,
        event::EnableFocusChange,
        event::EnableBracketedPaste
    )?;
    // Left to `restore`, because dropping it on a terminal that has hung up would print, and panic.
    let mut terminal = std::mem::ManuallyDrop::new(Terminal::new(CrosstermBackend::new(
        BufWriter::with_capacity(1 << 18, io::stdout()),
    ))?);

    let pictures = sender.clone();
    app.env.painter.start_thread(move || drop(pictures.send(Wake::Picture)));
    thread::spawn(move || while sender.send(event::read().map_or(Wake::Stop, Wake::Input)).is_ok() {});

    let mut held = None;
    while !app.is_over() {
        let deadline = app.tick(Instant::now());
        terminal.draw(|frame| app.draw(frame))?;
        let mut wake = held.take().or_else(|| wait(&wakes, deadline));
        let (began, mut is_first) = (Instant::now(), true);
        while let Some(now) = wake {
            match now {
                Wake::Stop => return Ok(false),
                Wake::Input(Event::Key(key))
                    if key.kind != KeyEventKind::Release && keymap::name(key) == "ctrl-c" =>
                {
                    return Ok(false);
                }
                // A click means what is under it on a frame that shows everything before it.
                Wake::Input(Event::Mouse(mouse))
                    if !is_first && matches!(mouse.kind, MouseEventKind::Down(_)) =>
                {
                    held = Some(now);
                    break;
                }
                Wake::Input(event) => app.handle(&event),
                Wake::Picture => {}
            }
            is_first = false;
            wake =
                (began.elapsed() < LONGEST_BATCH && !app.is_over()).then(|| wakes.try_recv().ok()).flatten();
        }
    }
    Ok(true)
}

fn wait(wakes: &Receiver<Wake>, deadline: Option<Instant>) -> Option<Wake> {
    let Some(deadline) = deadline else { return Some(wakes.recv().unwrap_or(Wake::Stop)) };
    match wakes.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
        Err(RecvTimeoutError::Timeout) => None,
        other => Some(other.unwrap_or(Wake::Stop)),
    }
}

#[cfg(unix)]
fn listen_for_signals(sender: Sender<Wake>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    thread::spawn(move || {
        // Once the loop has ended, a signal does what it always did.
        for signal in signals.forever().filter(|_| sender.send(Wake::Stop).is_err()) {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}

#[cfg(not(unix))]
fn listen_for_signals(_: Sender<Wake>) -> io::Result<()> {
    Ok(())
}
