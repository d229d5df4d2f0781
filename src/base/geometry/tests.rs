//! Reads the results that Godot computed, for the tests of each function.

/// The cases of one file in `tests/vectors`, which were computed with Godot's own maths.
pub(crate) fn godot_cases(name: &str) -> Vec<serde_json::Value> {
    let path = format!("{}/tests/vectors/{name}.json", env!("CARGO_MANIFEST_DIR"));
    let file: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let cases = file["cases"].as_array().unwrap().clone();
    assert!(cases.len() > 20);
    cases
}
