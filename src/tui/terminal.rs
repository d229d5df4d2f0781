//! Owning the terminal: the event loop, and giving the terminal back however the loop ends.

use std::collections::VecDeque;
use std::io::{self, BufWriter, Stdout};
use std::mem::ManuallyDrop;
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyEventKind, MouseEventKind};
use crossterm::{cursor, execute, terminal};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use super::app::App;
use super::{keymap, text_editor};
use crate::editor::Refused;

/// Input that is already waiting is handled before drawing, but for no longer than this.
const LONGEST_BATCH: Duration = Duration::from_millis(30);

/// Events that are read in one go, so that a flood of them can't hold up the loop.
const MAX_WAITING_EVENTS: usize = 1000;
/// Enough for a whole frame, so that the terminal gets it in one write.
const OUTPUT_BUFFER_BYTES: usize = 256 * 1024;

/// How the event loop ended.
enum Ending {
    Closed,
    /// By Ctrl-C, a signal, or a terminal that has gone away.
    Interrupted,
}

enum Wake {
    /// All that was waiting. No more is read until it has been handled, so none is taken from a text editor.
    Input(Vec<Event>),
    /// A picture is ready.
    Picture,
    /// A signal, or a terminal that has gone away.
    Stop,
}

/// What to tell the user once the terminal is theirs again.
pub(crate) struct ExitReport {
    pub notes: Vec<String>,
    pub interrupted: bool,
}

pub(crate) fn run(mut app: App) -> ExitReport {
    // A panic's message would be lost with the alternate screen, so it is kept for afterwards.
    let panics = Arc::new(Mutex::new(Vec::new()));
    let log = panics.clone();
    let old_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if let Ok(mut log) = log.lock() {
            log.push(format!("stickstage has a bug, and {info}"));
        }
    }));
    let ending = panic::catch_unwind(AssertUnwindSafe(|| event_loop(&mut app)));
    let interrupted = !matches!(ending, Ok(Ok(Ending::Closed)));
    let mut notes = if interrupted { app.rescue() } else { Vec::new() };
    restore();
    panic::set_hook(old_hook);

    if let Ok(Err(error)) = ending {
        notes.push(format!("the terminal failed: {error}"));
    }
    notes.extend(panics.lock().map(|log| log.clone()).unwrap_or_default());
    if !interrupted {
        for job in app.env.jobs.drain(..) {
            if let Ok(Ok(note) | Err(Refused(note))) = job.thread.join() {
                notes.push(note);
            }
        }
    }
    ExitReport { notes, interrupted }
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

/// The terminal is never dropped, because after a hang-up its `Drop` would print and panic. `restore` does that work.
fn take_terminal() -> io::Result<ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>> {
    terminal::enable_raw_mode()?;
    execute!(
        io::stdout(),
        terminal::EnterAlternateScreen,
        event::EnableMouseCapture,
        event::EnableFocusChange,
        event::EnableBracketedPaste
    )?;
    let output = BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, io::stdout());
    Terminal::new(CrosstermBackend::new(output)).map(ManuallyDrop::new)
}

fn read_waiting_input() -> io::Result<Vec<Event>> {
    let mut events = vec![event::read()?];
    // With no time at all, `poll` would not look at what has already been read from the terminal.
    while events.len() < MAX_WAITING_EVENTS && event::poll(Duration::from_micros(100))? {
        events.push(event::read()?);
    }
    Ok(events)
}

fn event_loop(app: &mut App) -> io::Result<Ending> {
    let (sender, wakes) = mpsc::channel();
    let (ask_for_input, requests) = mpsc::channel();
    listen_for_signals(sender.clone())?;
    let mut terminal = take_terminal()?;
    let pictures = sender.clone();
    app.env.painter.start_thread(move || drop(pictures.send(Wake::Picture)));
    thread::spawn(move || {
        for () in requests {
            let _ = sender.send(read_waiting_input().map_or(Wake::Stop, Wake::Input));
        }
    });

    let mut input = VecDeque::new();
    let mut is_reading = false;
    while !app.is_over() {
        if let Some(path) = app.text_to_edit.take() {
            restore();
            let outcome = text_editor::run(&path);
            terminal = take_terminal()?;
            execute!(io::stdout(), terminal::Clear(terminal::ClearType::All))?;
            app.text_edited(outcome);
        }
        let mut deadline = app.tick(Instant::now());
        terminal.draw(|frame| app.draw(frame))?;
        if !input.is_empty() {
            deadline = Some(Instant::now());
        } else if !is_reading {
            is_reading = ask_for_input.send(()).is_ok();
        }
        for wake in wait(&wakes, deadline).into_iter().chain(wakes.try_iter()) {
            match wake {
                Wake::Stop => return Ok(Ending::Interrupted),
                Wake::Input(events) => {
                    input = events.into();
                    is_reading = false;
                }
                Wake::Picture => {}
            }
        }
        let flow = handle_batch(app, &mut input);
        if flow.is_break() {
            return Ok(Ending::Interrupted);
        }
    }
    Ok(Ending::Closed)
}

/// Handles input until a frame is due. It breaks on Ctrl-C.
fn handle_batch(app: &mut App, input: &mut VecDeque<Event>) -> ControlFlow<()> {
    let began = Instant::now();
    while let Some(event) = input.pop_front() {
        let pressed = event.as_key_event().filter(|key| key.kind != KeyEventKind::Release);
        if pressed.is_some_and(|key| keymap::name(key) == "ctrl-c") {
            return ControlFlow::Break(());
        }
        app.handle(&event);
        // A click is looked up in the last frame, so a frame is drawn before each one.
        let next = input.front().and_then(Event::as_mouse_event);
        let is_click_next = next.is_some_and(|mouse| matches!(mouse.kind, MouseEventKind::Down(_)));
        if is_click_next || app.is_over() || app.text_to_edit.is_some() || began.elapsed() > LONGEST_BATCH {
            break;
        }
    }
    ControlFlow::Continue(())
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
        for signal in signals.forever() {
            let sent = sender.send(Wake::Stop);
            // Once the event loop has ended, a signal has its default effect.
            if sent.is_err() {
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        }
    });
    Ok(())
}

#[cfg(not(unix))]
fn listen_for_signals(_: Sender<Wake>) -> io::Result<()> {
    Ok(())
}
