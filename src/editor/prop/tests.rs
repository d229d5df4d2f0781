use std::fs;

use tempfile::TempDir;

use super::*;
use crate::base::geometry::vec2;
use crate::editor::{PropertyEdit, nudged};
use crate::model::prop::{Geometry, ORIGIN};

const SWORD: &str = include_str!("../../../props/sword.prop");

fn open_in(folder: &TempDir) -> PropEditor {
    PropEditor::open(&folder.path().join("a.prop"), &Workspace::in_folder(folder.path().join("state")))
        .unwrap()
}

fn open(text: &str) -> (TempDir, PropEditor) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.prop"), text).unwrap();
    let editor = open_in(&folder);
    (folder, editor)
}

impl PropEditor {
    fn text(&self) -> &str {
        self.file.document().text()
    }
}

#[test]
fn three_nudges_of_a_tenth_change_one_line_and_undo_restores_it() {
    let (_folder, mut editor) = open(SWORD);
    for _ in 0..3 {
        editor.move_to(nudged(editor.position().unwrap(), vec2(1.0, 0.0), 0.1, None)).unwrap();
    }
    let changed: Vec<_> = editor
        .text()
        .lines()
        .zip(SWORD.lines())
        .filter(|(new, old)| new != old)
        .map(|(new, _)| new.trim())
        .collect();
    assert_eq!(changed, ["\"x\": 0.3,"]);
    (0..3).for_each(|_| editor.undo().unwrap());
    assert!(editor.text() == SWORD && !editor.file.is_dirty() && editor.undo().is_err());
    editor.redo().unwrap();
    assert_eq!(editor.position(), Some(vec2(0.1, 45.0)));
}

#[test]
fn snapping_nudges_to_the_next_grid_line() {
    let step = |x: f64, direction| nudged(vec2(x, 7.0), vec2(direction, 0.0), 1.0, Some(15.0));
    assert_eq!(
        [step(0.0, 1.0), step(14.0, 1.0), step(14.0, -1.0), step(15.0, -1.0)],
        [15.0, 15.0, 0.0, 0.0].map(|x| vec2(x, 7.0))
    );
}

#[test]
fn a_drag_is_one_step() {
    let (_folder, mut editor) = open(SWORD);
    for x in [5.0, 0.0, 9.0, 12.0] {
        editor.restart_gesture().unwrap();
        editor.move_to(vec2(x, 45.0)).unwrap();
    }
    editor.end_gesture();
    editor.undo().unwrap();
    assert_eq!(editor.text(), SWORD);
}

#[test]
fn a_legacy_prop_opens_clean_and_its_origin_is_locked() {
    let (_folder, mut editor) = open(include_str!("../../../tests/fixtures/faulty/legacy.prop"));
    assert!(!editor.file.is_dirty() && editor.selected_anchor().id == ORIGIN);
    for refused in [
        editor.move_to(vec2(1.0, 1.0)),
        editor.delete(),
        editor.turn_anchor_to(5.0),
        editor.set_property(0, PropertyEdit::Stepped(1.0), &[]),
    ] {
        assert!(refused.unwrap_err().0.contains("fixed pivot"));
    }
    editor.change(&Change::Add { id: "New One", values: Values::default() }).unwrap();
    assert_eq!((editor.selected_anchor().id.as_str(), editor.position()), ("new_one", Some(vec2(0.0, 40.0))));
    assert_eq!(editor.findings.iter().map(Diagnostic::rule).collect::<Vec<_>>(), ["degenerate-hull"]);
}

#[test]
fn shapes_are_edited_around_one_that_is_not_understood() {
    let (_folder, mut editor) = open(
        r##"{"version": "1.0", "shapes": [{"type": "star"}, {"type": "circle", "radius": 10, "fill": "#f00"}]}"##,
    );
    editor.mode = Mode::Arrange;
    editor.set_property(2, PropertyEdit::Typed("0f0"), &[]).unwrap();
    editor.transform_selection(0.0, 1.5).unwrap();
    editor.move_to(vec2(3.0, 0.0)).unwrap();
    let circle =
        r##"{"type": "circle", "radius": 15.0, "fill": "#00ff00ff", "center": {"x": 3.0, "y": 0.0}}"##;
    assert_eq!(editor.text(), format!(r#"{{"version": "1.0", "shapes": [{{"type": "star"}}, {circle}]}}"#));

    editor.add_shape(Geometry::Line(vec![vec2(-10.0, 0.0), vec2(10.0, 0.0)])).unwrap();
    editor.transform_selection(90.0, 1.0).unwrap();
    editor.reorder_shape(-1).unwrap();
    editor.mode = Mode::Reshape;
    editor.insert_vertex().unwrap();
    assert_eq!(
        (editor.shape, editor.vertices()),
        (Some(0), vec![vec2(0.0, -10.0), vec2(0.0, 0.0), vec2(0.0, 10.0)])
    );
    editor.delete().unwrap();
    assert!(editor.delete().unwrap_err().0.contains("two points"));

    editor.cycle_shape(1);
    editor.move_to(vec2(40.0, 0.0)).unwrap();
    assert!(editor.text().contains("\"reshaped\": true") && editor.text().contains(r#"[{"type": "star"}, "#));
    assert!(editor.move_to(vec2(2e6, 0.0)).unwrap_err().0.contains("limit"));
    assert_eq!((editor.vertices().len(), editor.position()), (32, Some(vec2(40.0, 0.0))));
}

#[test]
fn unsaved_work_is_recoverable_until_it_is_saved() {
    let (folder, mut editor) = open(SWORD);
    editor.move_to(vec2(7.0, 45.0)).unwrap();
    editor.autosave().unwrap();
    let unsaved = editor.text().to_owned();
    assert!(open_in(&folder).file.leftover().is_none(), "its editor is still running");
    drop(editor);

    let mut next = open_in(&folder);
    let other = open_in(&folder);
    next.recover(next.file.leftover().unwrap()).unwrap();
    assert!(next.file.is_dirty() && next.text() == unsaved);

    assert!(next.save_as(&folder.path().join("a.prop/inside")).is_err() && next.file.is_dirty());
    next.file.save().unwrap();
    assert!(!next.file.is_dirty() && !next.file.changed_on_disk() && other.file.changed_on_disk());
    for kept in ["state/autosave", "state/sessions"] {
        assert_eq!(fs::read_dir(folder.path().join(kept)).unwrap().count(), 0);
    }
}

#[test]
fn a_shape_with_its_own_coordinates_is_edited_where_it_is_seen() {
    let (_folder, mut editor) = open(
        r#"{"version": "1.0", "shapes": [
        {"type": "line", "points": [[0, 0], [10, 0]], "position": [100, 0], "rotation_deg": 90, "scale": 2},
        {"type": "circle", "radius": 5, "scale": [2, 1]}]}"#,
    );
    editor.shape = Some(0);
    editor.move_vertex(vec2(104.0, 0.0)).unwrap();
    editor.insert_vertex().unwrap();
    let seen = Geometry::Line(vec![vec2(104.0, 0.0), vec2(102.0, 10.0), vec2(100.0, 20.0)]);
    assert_eq!(editor.prop.shapes[0].geometry, seen);
    assert!(
        editor.text().contains(r#"[[0, -2.0], [5.0, -1.0], [10, 0]], "position": [100, 0]"#),
        "{}",
        editor.text()
    );

    editor.cycle_shape(1);
    editor.delete_vertex().unwrap();
    assert_eq!(editor.prop.shapes[1].geometry.points().len(), 31);
}
