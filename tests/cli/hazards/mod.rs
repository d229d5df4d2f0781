//! Every command that writes, against everything that may be in the place where it writes. Signals, kills and two
//! commands at once have their table in `interruption`.

#[cfg(unix)]
mod unix;

use std::fs;
use std::process::Stdio;

use serde_json::json;

use crate::support::{Output, Sandbox, bar, files_under, pretty};

/// How a command comes by the file that it writes.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    /// It reads the file, and writes it back changed.
    Rewritten,
    /// The command line names the file.
    Named,
    /// The command chooses the name, in a folder.
    InFolder,
}
use Target::{InFolder, Named, Rewritten};

struct Writer {
    /// `{}` stands for the file.
    args: &'static str,
    file: &'static str,
    target: Target,
    /// The exit code when it has written the file, and when a file of another kind is in the way.
    success: i32,
}

const fn writer(args: &'static str, file: &'static str, target: Target) -> Writer {
    Writer { args, file, target, success: 0 }
}

const WRITERS: &[Writer] = &[
    writer("normalize {}", "out.prop", Rewritten),
    writer("preset melee {} --force", "out.prop", Rewritten),
    writer("preset auto {} --force", "out.prop", Rewritten),
    writer("transform {} --scale 2", "out.prop", Rewritten),
    writer("import a.svg --update -o {}", "out.prop", Rewritten),
    writer("anchor add {} tip --role impact --at 1,2", "out.prop", Rewritten),
    writer("anchor set {} grip --at 1,2", "out.prop", Rewritten),
    writer("anchor rename {} grip handle", "out.prop", Rewritten),
    writer("anchor flip {} grip", "out.prop", Rewritten),
    writer("anchor remove {} grip", "out.prop", Rewritten),
    writer("set {} --material metal", "out.prop", Rewritten),
    writer("fmt {}", "out.prop", Rewritten),
    writer("thumbnail a.prop -o {}", "out.png", Named),
    writer("thumbnail a.prop --sheet {}", "out.png", Named),
    writer("thumbnail a.prop -o out", "out/a.png", InFolder),
    writer("preview a.prop --size 64 -o {}", "out.png", Named),
    writer("preview a.prop --size 64 --sheet {}", "out.png", Named),
    writer("preview a.prop --size 32 --animate -o {}", "out.gif", Named),
    writer("preview wave --size 32 -o {}", "out.png", Named),
    writer("preview nod --size 32 -o {}", "out.gif", Named),
    writer("simulate a.scene --trace {}", "out.jsonl", Named),
    writer("simulate a.scene --save-take {}", "out.take", Named),
    writer("simulate a.scene --save-scene {}", "out.scene", Named),
    writer("simulate a.scene --size 64 --png {}", "out.png", Named),
    writer("simulate a.scene --size 64 --record {}", "out.gif", Named),
    writer("simulate a.scene --size 64 --record {}", "out.apng", Named),
    writer("simulate a.scene --size 64 --record out", "out/frame_000000.png", InFolder),
    writer("simulate a.scene --record {}", "out.html", Named),
    writer("simulate a.scene --record {}", "out.wav", Named),
    writer("simulate a.scene --record {}", "out.svg", Named),
    writer("simulate a.scene --captions {}", "out.vtt", Named),
    writer("simulate a.scene --storyboard {}", "out.png", Named),
    writer("compile a.skit -o {}", "out.scene", Named),
    writer("export godot a.scene -o {}", "out.tscn", Named),
    writer("export svg a.prop -o {}", "out.svg", Named),
    writer("export godot a.prop -o {}", "out.tscn", Named),
    writer("export godot --helper -o {}", "out.gd", Named),
    writer("export atlas a.prop -o out.png", "out.json", InFolder),
    writer("import a.svg -o {}", "out.prop", Named),
    writer("snapshot a.scene --update --dir out", "out/a.scene.timeline.txt", InFolder),
    Writer { success: 1, ..writer("snapshot a.prop --report out", "out/index.html", InFolder) },
    writer("validate a.prop --write-baseline {}", "out.json", Named),
    writer("diff --files a.prop a.prop --report out", "out/index.html", InFolder),
    writer("man -o out", "out/stickstage.1", InFolder),
];

const NOTES: &str = "My notes on stickstage.\n";

struct Trial {
    sandbox: Sandbox,
    writer: &'static Writer,
}

impl Trial {
    fn new(writer: &'static Writer) -> Self {
        let sandbox = Sandbox::new();
        let figure = json!({"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0}});
        let floor =
            json!({"id": "floor", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 30}});
        sandbox.write("a.skit", "cast:\n  Sam\n");
        sandbox.write("a.prop", pretty(&bar(json!({}))));
        sandbox.write("a.scene", pretty(&json!({"version": "1.0", "objects": [figure, floor]})));
        sandbox
            .write("a.svg", r#"<svg xmlns="http://www.w3.org/2000/svg"><rect width="9" height="9"/></svg>"#);
        fs::create_dir_all(sandbox.path(writer.file).parent().unwrap()).unwrap();
        Self { sandbox, writer }
    }

    /// Puts a file there that the command may replace, and returns its content.
    fn place_own_file(&self, name: &str) -> Vec<u8> {
        let content = match self.writer.target {
            Rewritten => pretty(&bar(json!({"grip": {"role": "GRIP"}}))),
            Named | InFolder => String::new(),
        };
        self.sandbox.write(name, &content);
        content.into()
    }

    fn run_on(&self, file: &str, options: &str) -> Output {
        self.sandbox.run(&format!("{} {options}", self.writer.args.replace("{}", file)))
    }

    fn run(&self) -> Output {
        self.run_on(self.writer.file, "")
    }

    #[track_caller]
    fn writes(&self) -> Vec<u8> {
        self.run().exits(self.writer.success);
        self.sandbox.bytes(self.writer.file)
    }
}

/// Tries a hazard on each writer whose target is one of `targets`. None may leave a temporary file.
fn try_writers(targets: &[Target], hazard: fn(&Trial)) {
    for writer in WRITERS.iter().filter(|writer| targets.contains(&writer.target)) {
        println!("stickstage {}", writer.args);
        let trial = Trial::new(writer);
        hazard(&trial);
        assert!(
            !files_under(&trial.sandbox.path(""))
                .iter()
                .any(|file| file.contains(".tmp") || file.contains(".stickstage-"))
        );
    }
}

const ALL: &[Target] = &[Rewritten, Named, InFolder];

#[test]
fn a_file_of_another_kind_is_replaced_only_with_force() {
    try_writers(&[Named, InFolder], |trial| {
        let Trial { sandbox, writer } = trial;
        sandbox.write(writer.file, NOTES);
        trial.run().exits(2).complains("--force");
        assert_eq!(sandbox.text(writer.file), NOTES);
        trial.run_on(writer.file, "--force").exits(writer.success);
        assert_ne!(sandbox.bytes(writer.file), NOTES.as_bytes());
    });
}

#[test]
fn an_empty_file_and_then_the_earlier_output_are_replaced() {
    try_writers(&[Named, InFolder], |trial| {
        trial.place_own_file(trial.writer.file);
        let first = trial.writes();
        assert!(!first.is_empty());
        // An imported prop is a source, which people go on to edit.
        if !trial.writer.args.starts_with("import") {
            assert_eq!(trial.writes(), first);
        }
    });
}

#[test]
fn a_read_only_file_is_refused() {
    try_writers(ALL, |trial| {
        let old = trial.place_own_file(trial.writer.file);
        let path = trial.sandbox.path(trial.writer.file);
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(path, permissions).unwrap();
        trial.run().exits(2).complains("read-only");
        assert_eq!(trial.sandbox.bytes(trial.writer.file), old);
    });
}

#[test]
fn a_hard_link_gets_the_new_content_too() {
    try_writers(ALL, |trial| {
        let old = trial.place_own_file("twin");
        fs::hard_link(trial.sandbox.path("twin"), trial.sandbox.path(trial.writer.file)).unwrap();
        let new = trial.writes();
        assert_ne!(new, old);
        assert_eq!(trial.sandbox.bytes("twin"), new);
    });
}

#[test]
fn a_folder_in_the_way_keeps_its_files() {
    try_writers(&[InFolder], |trial| {
        let inner = format!("{}/notes.md", trial.writer.file);
        trial.sandbox.write(&inner, NOTES);
        trial.run_on(trial.writer.file, "--force").exits(2);
        assert_eq!(trial.sandbox.text(&inner), NOTES);
    });
}

#[test]
fn a_picture_or_video_format_that_is_not_written_is_an_error() {
    let sandbox = Trial::new(&WRITERS[0]).sandbox;
    for args in [
        "simulate a.scene --record out.mov",
        "simulate a.scene --record out.flac",
        "thumbnail a.prop -o out.jpg",
        "thumbnail a.prop -o out.v2",
        "preview a.prop -o out.WEBP",
    ] {
        sandbox.run(args).exits(2).complains("must be");
    }
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 4);
    sandbox.run("simulate a.scene --size 32 --record take.v2/").exits(0);
    sandbox.run("thumbnail a.prop -o take.v2").exits(0);
    assert_eq!(files_under(&sandbox.path("take.v2"))[..2], ["a.png", "frame_000000.png"]);
}

#[test]
fn writers_at_the_same_time_all_keep_their_changes() {
    let sandbox = Trial::new(&WRITERS[0]).sandbox;
    let start = |number| {
        let args = format!("anchor add a.prop mount_{number} --role mount --at {number},0");
        sandbox.command(&args).stdout(Stdio::null()).spawn().unwrap()
    };
    let children: Vec<_> = (0..20).map(start).collect();
    for mut child in children {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(sandbox.json("a.prop")["anchors"].as_object().unwrap().len(), 21);
}

#[test]
fn a_file_that_another_program_has_open_for_a_moment_is_written() {
    try_writers(ALL, |trial| {
        let old = trial.place_own_file(trial.writer.file);
        let open = fs::File::open(trial.sandbox.path(trial.writer.file)).unwrap();
        let (writing, written) = std::sync::mpsc::channel::<()>();
        // The moment ends early on a system that lets an open file be replaced.
        let closing = std::thread::spawn(move || {
            let _ = written.recv_timeout(std::time::Duration::from_millis(500));
            drop(open);
        });
        assert_ne!(trial.writes(), old);
        drop(writing);
        closing.join().unwrap();
    });
}
