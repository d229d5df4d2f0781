//! Runs the commands of each guide in a shell, in order, in a project like the one that the guide describes.
//!
//! Those are the lines of its `sh` blocks, the `$` lines of its `console` blocks, the `run:` lines of a workflow, and each
//! `code span` that is a whole command. One that would wait for a user only has its options checked.

use std::collections::VecDeque;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::json;

use crate::support::{Sandbox, bar, files_under, finish, repository};
use crate::tutorial::code_blocks;

struct Step {
    command: String,
    /// What the guide shows it to print.
    output: Option<String>,
}

struct Guide<'a> {
    sandbox: &'a Sandbox,
    page: String,
    steps: VecDeque<Step>,
}

fn commands_in_prose(text: &str) -> impl Iterator<Item = Step> {
    let has_placeholder = |span: &str| span.split(' ').any(|word| ["FILE", "DIR"].contains(&word));
    let is_command = |span: &&str| span.starts_with("stickstage ") && span.split(' ').count() > 2;
    let spans =
        text.split('`').skip(1).step_by(2).filter(is_command).filter(move |span| !has_placeholder(span));
    spans.map(|span| Step { command: span.into(), output: None })
}

impl<'a> Guide<'a> {
    fn open(name: &str, sandbox: &'a Sandbox) -> Self {
        let page = fs::read_to_string(repository().join("docs/guides").join(name)).unwrap();
        let mut steps = VecDeque::new();
        let silent = |command: &str| Step { command: command.trim().into(), output: None };
        for block in code_blocks(&page) {
            steps.extend(commands_in_prose(block.text_above));
            match block.language {
                "sh" => steps.extend(block.body.trim().lines().map(silent)),
                "yaml" => steps
                    .extend(block.body.lines().filter_map(|line| Some(silent(line.split_once(" run: ")?.1)))),
                "console" => {
                    let (command, output) = block.body.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
                    steps.push_back(Step { command: command.into(), output: Some(output.into()) });
                }
                _ => {}
            }
        }
        steps.extend(commands_in_prose(page.rsplit("```").next().unwrap()));
        Self { sandbox, page, steps }
    }

    /// The text of its code blocks in a language.
    fn blocks(&self, language: &str) -> Vec<String> {
        let blocks = code_blocks(&self.page).into_iter().filter(|block| block.language == language);
        blocks.map(|block| block.body.into()).collect()
    }

    /// Runs the next command.
    #[track_caller]
    fn exits(&mut self, code: i32) -> &mut Self {
        let Step { mut command, output: shown } = self.steps.pop_front().unwrap();
        if [" --watch", "stickstage edit ", "stickstage lsp "].iter().any(|words| command.contains(words)) {
            command += " --help";
        }
        let binaries = Path::new(env!("CARGO_BIN_EXE_stickstage")).parent().unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", &command]).current_dir(self.sandbox.path(""));
        shell.env("PATH", format!("{}:{}", binaries.display(), env::var("PATH").unwrap()));
        shell.envs(["HOME", "STICKSTAGE_CACHE_DIR"].map(|name| (name, self.sandbox.path(".cache"))));
        shell
            .env("GITHUB_STEP_SUMMARY", "summary.md")
            .env("GITHUB_BASE_REF", "main")
            .env("GIT_EDITOR", "true");
        shell.envs(["GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME", "EMAIL"].map(|name| (name, "test")));
        let output = finish(shell.env_remove("STICKSTAGE_THEME").env_remove("CLICOLOR_FORCE"), b"");
        let printed = output.stdout + &output.stderr;
        assert_eq!(output.code, code, "{command}\n{printed}");
        assert_eq!(shown.as_ref().unwrap_or(&printed), &printed, "{command}");
        self
    }

    /// Runs the commands before the first that has these words. They must succeed.
    #[track_caller]
    fn until(&mut self, words: &str) -> &mut Self {
        while !self.steps.front().unwrap_or_else(|| panic!("no {words:?}")).command.contains(words) {
            self.exits(0);
        }
        self
    }

    #[track_caller]
    fn finish(&mut self) {
        while !self.steps.is_empty() {
            self.exits(0);
        }
    }
}

fn samples() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("init").exits(0);
    sandbox
}

/// Two of the sample props and a scene, in a repository.
fn small_library() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in
        ["props/hammer.prop", "props/sword.prop", "scenes/hammer_time.scene", "scenes/cast/beanpole.stk"]
    {
        sandbox.copy_in(&repository().join(name), name);
    }
    sandbox.write(".gitignore", ".cache\n").commit();
    sandbox
}

#[test]
fn every_guide_is_followed_here() {
    for name in files_under(&repository().join("docs/guides")) {
        assert!(include_str!("guides.rs").contains(&format!("Guide::open({name:?}")), "{name}");
    }
}

#[test]
fn art_is_taken_to_the_game() {
    let sandbox = Sandbox::new();
    sandbox.write("game/project.godot", "").run("init").exits(0);
    sandbox.run("build").exits(0);
    sandbox.copy_in(&repository().join("docs/images/axe.svg"), "art/axe.svg");
    let mut guide = Guide::open("art-to-game.md", &sandbox);
    guide.until("--settle");

    let settings = sandbox.text("stickstage.toml") + &guide.blocks("toml")[1..].concat();
    sandbox.write("stickstage.toml", settings).commit().git("branch other");
    for (branch, change) in [("other", "--metadata licence=CC0"), ("main", "--material rubber")] {
        sandbox.git(&format!("checkout {branch}"));
        sandbox.run(&format!("set props/axe.prop {change}")).exits(0);
        sandbox.run("export godot props/axe.prop -o game/props").exits(0);
        sandbox.commit();
    }
    sandbox.try_git("merge other").exits(1).says("game/props/axe.tscn");
    guide.finish();
    sandbox.run("build --check").exits(0);
    assert!(sandbox.text("catalog/index.html").contains("rubber"));
}

#[test]
#[ignore = "it needs ffmpeg"]
fn a_scene_is_directed_and_filmed() {
    let sandbox = samples();
    let mut guide = Guide::open("direct-and-film.md", &sandbox);
    let [scene, edits, camera] = guide.blocks("json").try_into().unwrap();
    sandbox.write("scenes/skit.scene", scene).write("scenes/skit.edits.json", edits);
    sandbox.run("simulate scenes/skit.scene").says("00:01.63  sam arrived");
    guide.until("--png");
    sandbox.replace("scenes/skit.scene", "\"1.0\",", &format!("\"1.0\",{camera}"));
    guide.finish();
    sandbox.run("validate --strict scenes/skit.scene").exits(0);
    assert!(sandbox.text("scenes/skit.scene").contains("cheer") && !sandbox.bytes("skit.mp4").is_empty());
}

#[test]
fn props_are_exported() {
    let sandbox = samples();
    let mut guide = Guide::open("export.md", &sandbox);
    guide.until("--check");
    sandbox.run("export godot props -o game/props --helper").exits(0);
    sandbox.run("set props/sword.prop --material wood").exits(0);
    guide.exits(1).finish();
}

#[test]
fn grips_are_fixed() {
    let sandbox = Sandbox::new();
    sandbox.copy_in(&repository().join("tests/fixtures/guide-art"), "art");
    Guide::open("fix-grips.md", &sandbox).finish();
    let grip = &sandbox.json("props/art_017.prop")["anchors"]["primary_grip"];
    assert_eq!([grip["x"].as_f64(), grip["y"].as_f64()], [Some(0.0), Some(20.0)]);
}

#[test]
fn a_game_is_exported() {
    let sandbox = Sandbox::with(&["scenes/clips"]);
    sandbox.copy_in(&repository().join("scenes/cast/sprout.stk"), "hero.stk");
    Guide::open("godot.md", &sandbox).finish();
    assert!(["game/hero.tscn", "game/scenes/greeting.tscn"].iter().all(|name| sandbox.path(name).exists()));
}

#[test]
fn a_library_is_kept() {
    let sandbox = small_library();
    sandbox.copy_in(&repository().join("props/watering_can.prop"), "props/watering_can.prop");
    sandbox.run("snapshot props/hammer.prop --update").exits(0);
    Guide::open("keep-a-library.md", &sandbox).finish();
    assert!(sandbox.text("scenes/hammer_time.scene").contains("props/workshop/hammer.prop"));
    sandbox.run("test").exits(0);
}

#[test]
fn a_library_is_normalized() {
    let sandbox = Sandbox::new();
    for (name, handle) in [
        ("bat", r#""role": "Grip", "x": 0, "y": "45", "rotation_deg": 350"#),
        ("torch", r#""role": "handle", "x": 0, "y": 45, "rotation_deg": 0"#),
    ] {
        let origin = bar(json!({}))["anchors"]["origin"].clone();
        let text = format!(
            r#"{{
  "version": "1.0",
  "prop_name": "{name}",
  "shapes": [{{"shape_type": "circle", "radius": 50, "fill_color": "red"}}],
  "anchors": {{
    "origin": {origin},
    "handle": {{{handle}, "z_index_offset": 0, "allowed_hands": "both"}}
  }}
}}"#
        );
        sandbox.write(&format!("props/{name}.prop"), text);
    }
    Guide::open("normalize-a-library.md", &sandbox).exits(1).exits(1).finish();
    assert_eq!(sandbox.json("props/torch.prop")["anchors"]["handle"]["role"], "grip");
}

#[test]
fn a_change_is_reviewed() {
    let sandbox = small_library();
    sandbox.run("snapshot props --update").exits(0);
    sandbox.commit().git("checkout -b change");
    sandbox.run("anchor set props/hammer.prop primary_grip --at 0,54").exits(0);
    sandbox.run("set props/sword.prop --material wood").exits(0);
    sandbox.commit();
    Guide::open("review-a-change.md", &sandbox).until("snapshot --changed").exits(1).finish();
    sandbox.run("snapshot").exits(0);
}

#[test]
fn ci_is_set_up() {
    let sandbox = small_library();
    sandbox.git("update-ref refs/remotes/origin/main HEAD");
    sandbox.run("set props/sword.prop --material wood").exits(0);
    Guide::open("set-up-ci.md", &sandbox).finish();
    assert!(sandbox.text("summary.md").contains("props/sword.prop"));
}

#[test]
fn a_text_editor_is_set_up() {
    let sandbox = Sandbox::new();
    Guide::open("text-editor.md", &sandbox).finish();
    assert!(sandbox.path(".cache/.config/helix/runtime/queries/stickstage").is_dir());
}
