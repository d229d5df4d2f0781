//! The real binary in a pseudo-terminal.
#![cfg(unix)]

use std::io::{Read, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::Sandbox;

struct Terminal {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    input: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    raw: Vec<u8>,
    /// The terminal's modes before the editor started.
    modes: String,
}

impl Terminal {
    fn start(sandbox: &Sandbox, args: &str, variables: &[(&str, &str)]) -> Self {
        let pair = native_pty_system()
            .openpty(PtySize { rows: 24, cols: 80, pixel_width: 640, pixel_height: 384 })
            .unwrap();
        let modes = format!("{:?}", pair.master.get_termios().unwrap());
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_stickstage"));
        command.args(args.split_whitespace());
        command.cwd(sandbox.path(""));
        command.env_clear();
        [("TERM", "xterm-256color"), ("STICKSTAGE_STATE_DIR", ".state")]
            .iter()
            .chain(variables)
            .for_each(|(name, value)| command.env(name, value));
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) = (pair.master.try_clone_reader().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        Self {
            input: pair.master.take_writer().unwrap(),
            master: pair.master,
            child,
            output,
            parser: vt100::Parser::default(),
            raw: Vec::new(),
            modes,
        }
    }

    fn read(&mut self) -> bool {
        let Ok(bytes) = self.output.recv_timeout(Duration::from_secs(60)) else { return false };
        self.parser.process(&bytes);
        self.raw.extend(bytes);
        true
    }

    #[track_caller]
    fn expect(&mut self, text: &str) -> &mut Self {
        while !self.parser.screen().contents().contains(text) {
            assert!(self.read(), "no {text:?} on the screen:\n{}", self.parser.screen().contents());
        }
        self
    }

    #[track_caller]
    fn expect_bytes(&mut self, text: &str) -> &mut Self {
        while !String::from_utf8_lossy(&self.raw).contains(text) {
            assert!(self.read(), "no {text:?} in the output");
        }
        self
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.input.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Waits for the exit, and checks that the terminal is as it was found.
    fn ends_with(&mut self, code: u32) -> &mut Self {
        assert_eq!(self.child.wait().unwrap().exit_code(), code);
        self.expect_bytes("\x1b[?1049l\x1b[?25h");
        assert_eq!(self.parser.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(format!("{:?}", self.master.get_termios().unwrap()), self.modes);
        self
    }
}

#[test]
fn a_prop_is_opened_edited_saved_and_closed() {
    let sandbox = Sandbox::with(&["props/sword.prop"]);
    let before = sandbox.text("sword.prop");
    let mut terminal = Terminal::start(&sandbox, "edit", &[]);
    terminal
        .expect("sword.prop")
        .press("\r")
        .expect("Holding Preview")
        .press("\x1b[B\x1b[B")
        .expect("y 47")
        .press("\x13")
        .expect("Saved")
        .press("qq")
        .ends_with(0);
    assert_eq!(sandbox.text("sword.prop"), before.replace("\"y\": 45.0", "\"y\": 47.0"));
}

#[test]
fn the_text_editor_gets_the_terminal_and_its_change_is_one_step() {
    let sandbox = Sandbox::with(&["props/sword.prop"]);
    let before = sandbox.text("sword.prop");
    sandbox
        .write("my editor.sh", r#"echo Name it; read name; sed "s/Sword/$name/" "$1" > new; cat new > "$1""#);
    let variables = [("EDITOR", "sh 'my editor.sh'"), ("PATH", "/usr/bin:/bin")];
    let mut terminal = Terminal::start(&sandbox, "edit sword.prop", &variables);
    terminal.expect("Anchors").press("\x05").expect("Name it").press("Sabre\r").expect("Reloaded");
    assert_eq!(sandbox.text("sword.prop"), before.replace("Sword", "Sabre"));
    // The terminal has been restored once already, for the text editor.
    terminal.raw.clear();
    terminal.press("u").expect("After undo").press("\x13").expect("Saved").press("q").ends_with(0);
    assert_eq!(sandbox.text("sword.prop"), before);
}

#[test]
fn the_project_theme_is_the_default_and_a_rig_holds_the_prop() {
    let sandbox = Sandbox::with(&["props/sword.prop"]);
    sandbox.write("sandbox_theme.json", r##"{"version": "2.0", "mode_colors": {"edit": "#0a0b0c"}}"##);
    sandbox.write("stickstage.toml", "");
    sandbox.write("green.stk", r##"{"version": "1.0", "color": "#01fe02"}"##);
    let true_color = [("COLORTERM", "truecolor")];
    let mut terminal = Terminal::start(&sandbox, "edit sword.prop --rig green.stk", &true_color);
    terminal.expect_bytes("2;10;11;12").expect_bytes("2;1;254;2").press("q").ends_with(0);

    let mut terminal = Terminal::start(&sandbox, "edit sword.prop --theme dark", &true_color);
    terminal.expect("Anchors").press("q").ends_with(0);
    assert!(!String::from_utf8_lossy(&terminal.raw).contains("2;10;11;12"));
}

#[test]
fn ctrl_c_and_signals_restore_the_terminal_and_keep_the_work() {
    for ending in ["\x03", "-TERM", "-HUP"] {
        let sandbox = Sandbox::with(&["props/sword.prop"]);
        let mut terminal = Terminal::start(&sandbox, "edit sword.prop", &[]);
        terminal.expect("Anchors").press("\x1b[B").expect("y 46");
        if ending.starts_with('-') {
            Command::new("sh")
                .args(["-c", &format!("kill {ending} {}", terminal.child.process_id().unwrap())])
                .status()
                .unwrap();
        } else {
            terminal.press(ending);
        }
        terminal.ends_with(2).expect("Unsaved changes were kept");
        Terminal::start(&sandbox, "edit sword.prop", &[])
            .expect("Recover unsaved work?")
            .press("r")
            .expect("‹ 46")
            .press("qd")
            .ends_with(0);
    }
}

#[test]
fn pictures_use_the_protocol_and_colours_that_the_terminal_has() {
    let sandbox = Sandbox::with(&["props/sword.prop"]);
    for (args, variable, expected, absent) in [
        ("", ("TERM", "xterm-kitty"), "\x1b_G", "\x1bP"),
        ("", ("TERM_PROGRAM", "iTerm.app"), "\x1b]1337;File=", "\x1b_G"),
        ("--graphics sixel", ("TERM", "xterm"), "\x1bP", "\x1b_G"),
        ("", ("COLORTERM", "truecolor"), "▄", "38;5;"),
        ("", ("COLORTERM", ""), "▄", "38;2;"),
        ("", ("NO_COLOR", "1"), "⣿", "38;"),
    ] {
        let mut terminal = Terminal::start(&sandbox, &format!("edit sword.prop {args}"), &[variable]);
        terminal.expect_bytes(expected).press("q").ends_with(0);
        assert!(!String::from_utf8_lossy(&terminal.raw).contains(absent), "{variable:?}");
    }
}

#[test]
fn a_run_that_is_directed_here_resumes_in_simulate_with_the_same_hash() {
    let sandbox = Sandbox::with(&["scenes", "props"]);
    let mut terminal = Terminal::start(&sandbox, "edit scenes/bonk.scene", &[]);
    terminal
        .expect("Palette")
        .press("dt2\r")
        .expect("00:02.00")
        .press("ar\x1b[CT\r")
        .expect("Saved")
        .press("V\x1b[B\x1b[B3\r")
        .expect("Recorded 91 frames");
    terminal.press("qd").ends_with(0);
    let report = sandbox.run("simulate scenes/bonk.take --pause-at 3 --format json").exits(0);
    assert_eq!(
        (&report.json()["hash"], report.stderr.as_str()),
        (&sandbox.json("scenes/bonk.take")["hash"], "")
    );
    assert_eq!(report.json()["objects"]["sam"]["queue"][3]["type"], "ragdoll");
}

#[test]
fn without_a_terminal_or_on_a_broken_file_it_says_why() {
    let sandbox = Sandbox::with(&["props/sword.prop", "tests/fixtures/faulty/truncated.prop"]);
    sandbox.run("edit sword.prop").exits(2).complains("needs a terminal");
    sandbox.run("edit truncated.prop").exits(1).complains("truncated.prop:3:34");
    sandbox.run("edit nowhere").exits(2).complains("not a folder");
}
