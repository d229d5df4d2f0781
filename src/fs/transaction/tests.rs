use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::commit::Commit;
use super::interruption::Interruption;
use super::journal::{JOURNAL_FILE, Journal};
use super::record::{Record, Step, VERSION, checksum};
use super::staging::{Part, Staging};
use super::{Changes, Move, Replacement, Writer};
use crate::fs::boundary::Boundary;
use crate::fs::paths::resolved;
use crate::json::Document;

struct Project {
    top: PathBuf,
    _folder: TempDir,
}

impl Project {
    /// `b.prop` has a hard link, so it is overwritten in place.
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let project = Self { top: resolved(folder.path()).join("project"), _folder: folder };
        fs::create_dir_all(project.at("inner")).unwrap();
        for name in ["stickstage.toml", "a.prop", "b.prop", "inner/c.prop", "old.png", "notes.txt"] {
            fs::write(project.at(name), name).unwrap();
        }
        fs::hard_link(project.at("b.prop"), project.at("twin.prop")).unwrap();
        project
    }

    fn at(&self, name: &str) -> PathBuf {
        self.top.join(name)
    }

    /// One step of every kind.
    fn changes(&self) -> Changes {
        let replacement =
            |name: &str| Replacement { path: self.at(name), old: name.into(), new: b"new".into() };
        let step = |(from, to)| Move { from: self.at(from), to: self.at(to) };
        Changes {
            replacements: ["a.prop", "b.prop", "inner/c.prop"].map(replacement).into(),
            removals: vec![self.at("old.png")],
            moves: [("a.prop", "deep/er/a.prop"), ("inner", "outer"), ("notes.txt", "notes.md")]
                .map(step)
                .into(),
        }
    }

    /// Every file with its text, and every folder.
    fn tree(&self) -> BTreeMap<String, String> {
        let walk = ignore::WalkBuilder::new(&self.top).standard_filters(false).build();
        let entry = |path: &Path| {
            let name = crate::base::escape::portable(path.strip_prefix(&self.top).unwrap());
            (name, fs::read_to_string(path).unwrap_or_default())
        };
        walk.skip(1).map(|found| entry(found.unwrap().path())).collect()
    }

    fn journal(&self) -> Journal {
        Journal::lock(&self.top, std::time::Instant::now()).unwrap()
    }

    /// Makes the changes with only the first few moves, and leaves them as a kill would.
    fn cut_short(&self, moves: usize) {
        let mut changes = self.changes();
        changes.moves.insert(moves, Move { from: self.at("missing.prop"), to: self.at("found.prop") });
        let commit =
            Commit::prepare("mv", &changes, &Boundary::around(std::slice::from_ref(&self.top))).unwrap();
        assert!(commit.make(&self.journal(), &Interruption::default()).is_err());
    }

    fn recover(&self) -> Vec<String> {
        let writer = Writer::for_editor();
        writer.recover_around([self.top.as_path()]).unwrap();
        writer.take_notes()
    }
}

#[test]
fn every_step_is_made_and_nothing_else_is_left() {
    let project = Project::new();
    Writer::for_editor().run(std::slice::from_ref(&project.top), || (project.changes(), ())).result.unwrap();
    let expected = [
        ("b.prop", "new"),
        ("deep", ""),
        ("deep/er", ""),
        ("deep/er/a.prop", "new"),
        ("notes.md", "notes.txt"),
        ("outer", ""),
        ("outer/c.prop", "new"),
        ("stickstage.toml", "stickstage.toml"),
        ("twin.prop", "new"),
    ];
    assert_eq!(project.tree(), expected.map(|(name, text)| (name.to_owned(), text.to_owned())).into());
}

#[test]
fn a_change_that_is_cut_short_at_any_move_is_undone_even_in_a_renamed_project() {
    for moves in 0..=3 {
        let mut project = Project::new();
        let before = project.tree();
        project.cut_short(moves);
        assert_eq!(project.tree()["twin.prop"], "new");
        fs::rename(&project.top, project.top.with_file_name("renamed")).unwrap();
        project.top.set_file_name("renamed");
        assert!(matches!(&project.recover()[..], [note] if note.starts_with("Undid an interrupted `mv`")));
        assert_eq!(project.tree(), before);
        assert!(project.recover().is_empty());
    }
}

#[test]
fn files_whose_old_content_has_been_removed_are_named() {
    let project = Project::new();
    project.cut_short(0);
    fs::remove_dir_all(project.at(super::STAGING_FOLDER)).unwrap();
    let notes = project.recover();
    assert!(notes[0].starts_with("Undid only part"), "{notes:?}");
    assert!(notes.iter().any(|note| note.contains("a.prop: ")), "{notes:?}");
}

#[test]
fn a_file_that_was_edited_after_the_kill_keeps_the_edit() {
    let project = Project::new();
    project.cut_short(0);
    fs::write(project.at("a.prop"), "edited").unwrap();
    assert!(project.recover()[1].ends_with("a.prop: it has been edited since, or its old content is gone"));
    assert_eq!([&project.tree()["a.prop"], &project.tree()["b.prop"]], ["edited", "b.prop"]);
}

#[test]
fn a_change_made_meanwhile_is_built_on_or_reported() {
    let project = Project::new();
    let path = project.at("a.prop");
    let is_first_try = Cell::new(true);
    let writer = Writer::for_editor();
    let concluded = writer.run(std::slice::from_ref(&path), || {
        let old = fs::read(&path).unwrap();
        if is_first_try.replace(false) {
            fs::write(&path, "theirs").unwrap();
        }
        let new = [&old[..], b" and ours"].concat();
        (
            Changes {
                replacements: vec![Replacement { path: path.clone(), old, new }],
                ..Changes::default()
            },
            (),
        )
    });
    concluded.result.unwrap();
    let error = writer.replace(&path, &Document::new("a.prop"), &Document::new("ours")).unwrap_err();
    assert!(error.to_string().contains("has changed it"), "{error}");
    assert_eq!(project.tree()["a.prop"], "theirs and ours");
}

#[test]
fn a_planted_journal_reaches_no_file_outside_and_names_no_private_file_as_an_asset() {
    let project = Project::new();
    let outside = project.top.with_file_name("profile");
    fs::write(&outside, "private").unwrap();
    let staging = Staging(1);
    let steps = vec![
        Step::Replace { path: outside.clone(), old: checksum(b"planted"), new: checksum(b"private") },
        Step::Move {
            from: project.at("loot.prop"),
            to: outside.clone(),
            content: Some(checksum(b"private")),
        },
        Step::Move { from: project.at("loot.prop"), to: project.at("notes.txt"), content: None },
        Step::Move { from: project.at(".git"), to: project.at("a.prop"), content: None },
    ];
    let folders = vec![project.top.clone()];
    let record =
        Record { version: VERSION, id: 1, command: "mv".into(), folders, new_folders: Vec::new(), steps };
    let before = project.tree();
    staging.claim(&project.top, &project.top).unwrap();
    fs::write(staging.file(&project.at("a.prop"), 0, Part::Old), "planted").unwrap();
    project.journal().begin(&record, crate::fs::write::Durability::Unsynced).unwrap();
    project.recover();
    assert_eq!(fs::read_to_string(&outside).unwrap(), "private");
    assert_eq!(project.tree(), before);

    fs::write(project.at(JOURNAL_FILE), "my own notes\n").unwrap();
    let error = Writer::for_editor().recover_around([project.top.as_path()]).unwrap_err();
    assert!(error.to_string().contains("no journal"), "{error}");
}
