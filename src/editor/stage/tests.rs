use std::collections::BTreeSet;

use tempfile::TempDir;

use super::placement::{Fit, Stamp, stroke};
use super::*;
use crate::base::geometry::vec2;
use crate::model::scene::edits::QueueOp;
use crate::model::scene::{Step, Template};

fn open(sample: &str) -> (TempDir, StageEditor) {
    let folder = tempfile::tempdir().unwrap();
    let editor = StageEditor::open(Path::new(sample), &Workspace::in_folder(folder.path().into())).unwrap();
    (folder, editor)
}

fn edit(editor: &StageEditor, op: impl FnOnce(Step) -> QueueOp, seconds: f64) -> Plan {
    let step = editor.scene().step_from(&json!({"type": "wait", "duration": seconds})).unwrap();
    editor.plan(Op::Queue { actor: editor.scene().find("sam").unwrap(), op: op(step) }).unwrap()
}

fn wait(editor: &mut StageEditor, seconds: f64) {
    editor.carry_out(&edit(editor, QueueOp::Append, seconds)).unwrap();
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
fn an_edit_in_the_past_keeps_later_ones_and_undo_restores_the_run_where_it_stood() {
    let (_folder, mut editor) = open("scenes/greeting.scene");
    let original = editor.file.document().clone();
    editor.seek(200);
    let unedited = editor.run().state_hash();
    wait(&mut editor, 7.0);
    editor.seek(400);
    editor.seek(100);
    let before = editor.run().state_hash();
    wait(&mut editor, 8.0);
    assert!(["7.0", "8.0"].iter().all(|duration| editor.file.document().text().contains(duration)));
    assert_eq!((editor.run().tick(), editor.timeline.played.horizon), (100, 200));
    let after = editor.run().state_hash();

    editor.seek(300);
    editor.undo().unwrap();
    assert_eq!((editor.run().state_hash(), editor.timeline.played.horizon), (before, 400));
    editor.undo().unwrap();
    assert_eq!((editor.run().state_hash(), editor.file.document()), (unedited, &original));
    editor.redo().unwrap();
    editor.redo().unwrap();
    assert_eq!(editor.run().state_hash(), after);
}

/// Every action is a wait that is unlike any other, so the file shows which are there.
#[test]
fn random_edits_in_any_order_lose_no_action_without_saying_so() {
    let mut kept = 0;
    let mut asked = 0;
    for seed in 0..12 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (_folder, mut editor) = open("scenes/greeting.scene");
        let sam = editor.scene().find("sam").unwrap();
        let mut expected = BTreeSet::new();
        for serial in 1..16 {
            editor.seek(rng.u32(..120));
            let entries = editor.run().actor(sam).unwrap().queue.entries();
            let index = rng.usize(..entries.len());
            let to = rng.usize(..entries.len());
            let target = entries[index].step.action.to_string();
            let action = json!({"type": "wait", "duration": 100 + serial});
            let step = editor.scene().step_from(&action).unwrap();
            let new = step.action.to_string();
            let (op, gained, lost) = match rng.u8(..6) {
                0 if entries.len() > 2 => (QueueOp::Remove(index), None, Some(target)),
                1 => (QueueOp::Replace(index, step), Some(new), Some(target)),
                2 => (QueueOp::Move { from: index, to }, None, None),
                3 => (QueueOp::Insert(index, step), Some(new), None),
                _ => (QueueOp::Append(step), Some(new), None),
            };
            let Ok(plan) = editor.plan(Op::Queue { actor: sam, op }) else { continue };
            if !plan.conflicts.is_empty() {
                asked += 1;
                continue;
            }
            kept += editor.timeline.player.upcoming().count();
            editor.carry_out(&plan).unwrap();
            expected.retain(|action| Some(action) != lost.as_ref());
            expected.extend(gained);
            let saved = Run::start(editor.scene());
            let actions =
                saved.actor(sam).unwrap().queue.entries().iter().map(|it| it.step.action.to_string());
            let waits: BTreeSet<_> = actions.filter(|action| action.starts_with("wait 1")).collect();
            assert_eq!(waits, expected, "seed {seed}, edit {serial}");
        }
    }
    assert!(kept > 100 && asked > 2, "{kept} {asked}");
}

#[test]
fn a_later_edit_whose_action_is_deleted_is_named() {
    let (_folder, mut editor) = open("scenes/greeting.scene");
    editor.seek(60);
    editor.carry_out(&edit(&editor, |step| QueueOp::Replace(1, step), 7.0)).unwrap();
    editor.seek(0);
    let conflicts = edit(&editor, |_| QueueOp::Remove(1), 0.0).conflicts;
    assert_eq!(
        conflicts.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["00:01.00 sam: change action 1 to wait 7 s (that action would be gone)"]
    );
}

#[test]
fn checkpoints_stay_within_their_budget() {
    let (_folder, mut editor) = open("no/such.scene");
    let places: Vec<_> = (0..1500).map(|index| vec2(f64::from(index) * 300.0, 0.0)).collect();
    editor.place(&Stamp::Area, &places).unwrap();
    editor.seek(3000);
    assert!((20 << 20..=96 << 20).contains(&editor.timeline.played.checkpoint_bytes()));
    editor.seek(1234);
    assert_eq!(editor.run().tick(), 1234);
}

#[test]
fn checkpoints_are_closer_together_where_a_tick_is_slow_to_replay() {
    let (_folder, mut editor) = open("scenes/follow_the_leader.scene");
    editor.seek(600);
    let checkpoints = editor.timeline.played.checkpoints();
    let extra: Vec<_> = checkpoints.iter().filter(|run| !run.tick().is_multiple_of(30)).collect();
    assert_eq!(checkpoints.len() - extra.len(), 21);
    assert!(!extra.is_empty() && extra.iter().all(|run| run.is_strained() && run.tick().is_multiple_of(10)));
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
fn deleting_an_object_takes_every_mention_of_it_out_of_a_shot() {
    let figure = |id: &str, x: i32| json!({"id": id, "type": "stickman", "position": {"x": x, "y": 0}});
    let text = json!({"version": "1.0", "objects": [figure("a", 0), figure("b", 300)],
        "camera": [{"at": 0, "follow": ["a", "b", "a"]}]});
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.scene");
    std::fs::write(&path, text.to_string()).unwrap();
    let (_workspace, mut editor) = open(path.to_str().unwrap());
    editor.selected = editor.scene().find("a");
    editor.delete_object().unwrap();
    let saved: serde_json::Value = serde_json::from_str(editor.scene().contents().document.text()).unwrap();
    assert_eq!(saved["camera"][0]["follow"], json!(["b"]));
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
