//! Seeded random typing, with requests of every kind between the keys.
//!
//! `STICKSTAGE_TYPISTS` says how many seeds to try.

use fastrand::Rng;
use serde_json::{Value, json};

use super::client::{Editor, able};
use super::{EDITS, GREETING, HAMMER, HAMMER_TIME, project};

const FILES: [&str; 7] = [
    HAMMER,
    HAMMER_TIME,
    GREETING,
    EDITS,
    "scenes/cast/beanpole.stk",
    "scenes/clips/wave.clip",
    "themes/light.json",
];
const KEYS: [&str; 20] =
    ["", "", "", "\"", "{", "}", "[", "]", ",", ":", " ", "\n", "\r\n", "\\", "/", "e", "-", "7", "é", "😍"];
const REQUESTS: [&str; 12] = [
    "completion",
    "completion",
    "hover",
    "definition",
    "references",
    "documentHighlight",
    "documentSymbol",
    "documentLink",
    "documentColor",
    "codeAction",
    "formatting",
    "rename",
];
const KEYSTROKES: usize = 150;
const REQUEST_FAILED: i32 = -32803;

/// Between two characters, and not inside a CRLF.
fn place_at(text: &str, offset: usize) -> usize {
    let offset = text.floor_char_boundary(offset);
    offset - usize::from(text[..offset].ends_with('\r'))
}

/// Every range in an answer about a file must be one of its text.
fn check_ranges(editor: &Editor<'_>, name: &str, answer: &Value) {
    if answer.get("start").is_some() {
        editor.text_in(name, answer);
    }
    let members = answer.as_object().into_iter().flat_map(|members| members.values());
    members
        .chain(answer.as_array().into_iter().flatten())
        .for_each(|inner| check_ranges(editor, name, inner));
}

fn ask_anything(editor: &mut Editor<'_>, name: &str, offset: usize, random: &mut Rng) {
    let method = random.choice(REQUESTS).unwrap();
    let mut params = editor.at_offset(name, offset);
    params["range"] = json!({"start": params["position"], "end": params["position"]});
    params["context"] = json!({"diagnostics": [], "includeDeclaration": true, "triggerKind": 1});
    params["options"] = json!({"tabSize": 2, "insertSpaces": true});
    params["newName"] = "other".into();
    let response = editor.try_ask(&format!("textDocument/{method}"), params);
    let is_refused_rename = method == "rename" && response["error"]["code"] == REQUEST_FAILED;
    assert!(
        response["error"].is_null() || is_refused_rename,
        "{method}: {response}\n{}",
        editor.buffers[name]
    );
    if !["definition", "references", "rename"].contains(&method) {
        check_ranges(editor, name, &response["result"]);
    }
}

fn type_at_random(seed: u64) {
    let mut random = Rng::with_seed(seed);
    let sandbox = project();
    let mut params = able(&sandbox);
    params["capabilities"]["general"] =
        json!({"positionEncodings": [if seed.is_multiple_of(2) { "utf-8" } else { "utf-16" }]});
    let mut editor = Editor::with(&sandbox, "", params);
    for name in FILES {
        let text = sandbox.text(name);
        editor.open_with(
            name,
            &if random.bool() { format!("\u{feff}{}", text.replace('\n', "\r\n")) } else { text },
        );
    }
    for _ in 0..KEYSTROKES {
        let name = random.choice(FILES).unwrap();
        let text = editor.buffers[name].clone();
        let start = place_at(&text, random.usize(..=text.len()));
        let length = if random.u8(..20) == 0 { random.usize(..400) } else { random.usize(..3) };
        let end = place_at(&text, start + length);
        let key = random.choice(KEYS).unwrap();
        editor.splice(name, start..end, key);
        ask_anything(&mut editor, name, start + key.len(), &mut random);
        // People mend most of what they break, and findings other than broken JSON need that.
        let is_json = editor.buffers[name].trim_start_matches('\u{feff}').parse::<Value>().is_ok();
        if !is_json && (!seed.is_multiple_of(3) || random.bool()) {
            editor.splice(name, start..start + key.len(), &text[start..end]);
        }
    }
    // Nothing is saved until the server has said what it finds in every file.
    let unsaved = FILES.map(|name| editor.findings(name));
    let mut count = 0;
    for (name, findings) in FILES.into_iter().zip(unsaved) {
        count += editor.agrees_with_validate(name, "");
        assert_eq!(editor.published(name), findings);
    }
    assert!(count > 0);
    editor.ask("shutdown", Value::Null);
    assert_eq!(editor.exit(), 0);
}

#[test]
fn random_typing_never_upsets_it_and_ends_with_the_findings_of_validate() {
    let typists = std::env::var("STICKSTAGE_TYPISTS").map_or(4, |count| count.parse().unwrap());
    for seed in 0..typists {
        println!("seed {seed}");
        type_at_random(seed);
    }
}
