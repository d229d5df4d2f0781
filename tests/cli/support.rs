//! A scratch folder to run the binary in, and small helpers for its inputs and outputs.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The relative path of everything under a folder but its folders, in order.
pub fn files_under(folder: &Path) -> Vec<String> {
    let walk = ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_name(Ord::cmp).build();
    let files = walk.map(Result::unwrap).filter(|entry| !entry.file_type().unwrap().is_dir());
    files.map(|file| file.path().strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/")).collect()
}

pub struct Sandbox(TempDir);

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in stdout:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in stderr:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn lacks(self, text: &str) -> Self {
        assert!(!self.stdout.contains(text), "{text:?} is in stdout:\n{}", self.stdout);
        assert!(!self.stderr.contains(text), "{text:?} is in stderr:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}:\n{}{}", self.stdout, self.stderr))
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("stickstage").tempdir().unwrap())
    }

    /// A sandbox with copies of files or folders of the repository, under their last names.
    pub fn with(sources: &[&str]) -> Self {
        let sandbox = Self::new();
        for source in sources {
            sandbox.copy_in(&repository().join(source), source.rsplit('/').next().unwrap());
        }
        sandbox
    }

    /// Copies a file or a folder to `name`.
    pub fn copy_in(&self, source: &Path, name: &str) {
        if source.is_file() {
            self.write(name, fs::read(source).unwrap());
            return;
        }
        for file in files_under(source) {
            self.copy_in(&source.join(&file), Path::new(name).join(&file).to_str().unwrap());
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    #[track_caller]
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    pub fn image(&self, name: &str) -> Picture {
        let mut decoder = png::Decoder::new(Cursor::new(self.bytes(name)));
        decoder.set_transformations(png::Transformations::ALPHA);
        let mut reader = decoder.read_info().unwrap();
        let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut rgba).unwrap();
        assert_eq!(info.color_type, png::ColorType::Rgba);
        Picture { width: info.width as usize, height: info.height as usize, rgba }
    }

    /// The binary, with arguments split at spaces and none of the user's own settings.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_stickstage"));
        command.args(args.split_whitespace()).current_dir(self.0.path());
        command
            .env("STICKSTAGE_CACHE_DIR", self.path(".cache"))
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    /// Replaces the first `old` in a file.
    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) -> &Self {
        let text = self.text(name);
        assert!(text.contains(old), "no {old:?} in {name}");
        self.write(name, text.replacen(old, new, 1))
    }

    /// Changes a JSON file, which also lays it out afresh.
    pub fn edit(&self, name: &str, change: impl FnOnce(&mut Value)) -> &Self {
        let mut json = self.json(name);
        change(&mut json);
        self.write(name, pretty(&json))
    }

    /// Runs git with none of the user's own settings.
    #[track_caller]
    pub fn git(&self, args: &str) -> Output {
        self.try_git(args).exits(0)
    }

    pub fn try_git(&self, args: &str) -> Output {
        let mut command = Command::new("git");
        command.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        command.args(args.split_whitespace()).current_dir(self.0.path());
        command.env("GIT_CONFIG_GLOBAL", self.path(".git/no-settings")).env("GIT_CONFIG_NOSYSTEM", "1");
        finish(&mut command, b"")
    }

    /// Commits everything, to a new repository if there is none.
    pub fn commit(&self) -> &Self {
        for args in
            ["init --initial-branch main", "add --all -- . :!.cache", "commit --allow-empty -m assets"]
        {
            self.git(args);
        }
        self
    }

    pub fn run(&self, args: &str) -> Output {
        finish(&mut self.command(args), b"")
    }

    /// Every file with its content, apart from the cache.
    pub fn everything(&self) -> BTreeMap<String, Vec<u8>> {
        let names = files_under(&self.path("")).into_iter().filter(|name| !name.starts_with(".cache"));
        names.map(|name| (name.clone(), self.bytes(&name))).collect()
    }

    /// Runs the binary in a folder of the sandbox.
    pub fn run_in(&self, folder: &str, args: &str) -> Output {
        finish(self.command(args).current_dir(self.path(folder)), b"")
    }

    #[cfg(unix)]
    pub fn link(&self, name: &str, target: &str) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
        self
    }
}

pub fn finish(command: &mut Command, stdin: &[u8]) -> Output {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(stdin).unwrap();
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Output { code: output.status.code().unwrap(), stdout, stderr }
}

#[derive(PartialEq)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub rgba: Vec<u8>,
}

impl Picture {
    pub fn at(&self, x: usize, y: usize) -> [u8; 4] {
        self.rgba.as_chunks().0[y * self.width + x]
    }

    /// The left, top, right and bottom of the pixels that differ from the top left one.
    pub fn content(&self) -> [usize; 4] {
        let all = (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y)));
        all.filter(|&(x, y)| self.at(x, y) != self.at(0, 0))
            .fold([usize::MAX, usize::MAX, 0, 0], |[l, t, r, b], (x, y)| {
                [l.min(x), t.min(y), r.max(x), b.max(y)]
            })
    }
}

pub fn anchor(role: &str, x: f64, y: f64, rotation_deg: f64) -> Value {
    json!({"role": role, "x": x, "y": y, "rotation_deg": rotation_deg, "z_index_offset": 0, "allowed_hands": "both"})
}

/// A clean prop: a red bar, 200 × 20 about its origin, with the given anchors after the origin.
pub fn bar(anchors: Value) -> Value {
    let points = [(-100, -10), (100, -10), (100, 10), (-100, 10)].map(|(x, y)| json!({"x": x, "y": y}));
    let mut all = json!({"origin": anchor("pivot", 0.0, 0.0, 0.0)});
    all.as_object_mut().unwrap().extend(anchors.as_object().unwrap().clone());
    json!({
        "version": "1.0",
        "prop_name": "Bar",
        "shapes": [{"shape_type": "polygon", "points": points, "fill_color": "#ff0000"}],
        "anchors": all,
    })
}

/// A scene with a prop for each reference.
pub fn scene_of(assets: &[&str]) -> String {
    let object = |(index, asset): (usize, &&str)| {
        let position = json!({"x": index * 300, "y": 0});
        json!({"id": format!("p{index}"), "type": "prop", "asset_id": asset, "position": position})
    };
    pretty(&json!({"version": "1.0", "objects": Vec::from_iter(assets.iter().enumerate().map(object))}))
}

pub fn pretty(value: &Value) -> String {
    format!("{value:#}\n")
}

/// One key's value from each object of a list.
pub fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a Value> {
    rows.as_array().unwrap().iter().map(|row| &row[key]).collect()
}
