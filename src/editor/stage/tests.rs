use tempfile::TempDir;

use super::placement::{Fit, Stamp, stroke};
use super::*;
use crate::geometry::vec2;
use crate::scene::Template;

fn open(sample: &str) -> (TempDir, StageEditor) {
    let folder = tempfile::tempdir().unwrap();
    let editor = StageEditor::open(Path::new(sample), &Workspace::in_folder(folder.path().into())).unwrap();
    (folder, editor)
}

fn wait(editor: &mut StageEditor, seconds: f64) {
    let sam = editor.scene().find("sam").unwrap();
    editor
        .direct_actor(sam, json!({"op": "append", "action": {"type": "wait", "duration": seconds}}))
        .unwrap();
}

#[test]
fn scrubbing_shows_exactly_what_was_played_edits_included() {
    let (_folder, mut editor) = open("scenes/bonk.scene");
    editor.set_mode(Mode::Direct);
    let mut hashes = Vec::new();
    for tick in 0..260 {
        if [0, 60, 101].contains(&tick) {
            wait(&mut editor, tick.into());
        }
        hashes.push(editor.run().state_hash());
        editor.timeline.step();
    }
    let mut rng = fastrand::Rng::with_seed(7);
    for tick in [0, 59, 60, 101].into_iter().chain((0..30).map(|_| rng.u32(..260))) {
        editor.seek(tick);
        assert_eq!(editor.run().state_hash(), hashes[tick as usize], "{tick}");
    }
}

#[test]
fn an_edit_in_the_past_drops_the_future_and_undo_brings_its_edits_back() {
    let (_folder, mut editor) = open("scenes/greeting.scene");
    let original = editor.file.document().clone();
    editor.seek(200);
    let unedited = editor.run().state_hash();
    wait(&mut editor, 7.0);
    let edited = editor.run().state_hash();
    editor.seek(100);
    wait(&mut editor, 8.0);
    assert_eq!((editor.timeline.horizon, editor.file.document().text().contains("7.0")), (100, false));

    editor.undo().unwrap();
    editor.seek(200);
    assert_eq!(editor.run().state_hash(), edited);
    editor.undo().unwrap();
    assert_eq!((editor.run().state_hash(), editor.file.document()), (unedited, &original));
}

#[test]
fn checkpoints_stay_within_their_budget() {
    let (_folder, mut editor) = open("no/such.scene");
    let places: Vec<_> = (0..1500).map(|index| vec2(f64::from(index) * 300.0, 0.0)).collect();
    editor.place(&Stamp::Area, &places).unwrap();
    editor.seek(3000);
    assert!((20 << 20..=96 << 20).contains(&editor.timeline.checkpoint_bytes()));
    editor.seek(1234);
    assert_eq!(editor.run().tick(), 1234);
}

#[test]
fn deleting_an_object_cleans_up_its_rules() {
    let (_folder, mut editor) = open("scenes/bonk.scene");
    editor.selected = editor.scene().find("sprout");
    editor.delete_object().unwrap();
    let rules = &editor.scene().contents().rules;
    assert_eq!((rules.len(), rules[0].rule.as_ref().unwrap().actions.len()), (1, 4));
    editor.selected = editor.scene().find("ball");
    editor.delete_object().unwrap();
    assert!(editor.scene().contents().rules.is_empty() && editor.findings.is_empty());
}

#[test]
fn terrain_is_painted_by_stride_skipping_what_is_there() {
    let line = |to, lock| stroke(Template::Step, vec2(10.0, 0.0), to, lock);
    assert_eq!(line(vec2(260.0, -55.0), false), [vec2(10.0, 0.0), vec2(130.0, -30.0), vec2(250.0, -60.0)]);
    assert_eq!(line(vec2(260.0, -55.0), true), [vec2(10.0, 0.0), vec2(130.0, 0.0), vec2(250.0, 0.0)]);

    let (_folder, mut editor) = open("no/such.scene");
    let [step, ramp] = [Template::Step, Template::Ramp].map(Stamp::Terrain);
    editor.place(&step, &[vec2(130.0, 0.0)]).unwrap();
    assert_eq!(
        [130.0, 140.0, 250.0].map(|x| editor.fit(&step, vec2(x, 0.0))),
        [Fit::Same, Fit::Blocked, Fit::Free]
    );
    assert_eq!(
        editor.fit(&ramp, vec2(260.0, 20.0)),
        Fit::Free,
        "only the empty corner of its bounds overlaps"
    );
    assert_eq!(editor.place(&step, &line(vec2(260.0, 0.0), false)), Ok(2));
    assert_eq!(
        editor.scene().objects().iter().map(|object| &*object.id).collect::<Vec<_>>(),
        ["step_1", "step_2", "step_3"]
    );
}
