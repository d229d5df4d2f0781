use serde_json::{Value, json};

use super::client::{Editor, strings};
use crate::support::Sandbox;

const HEAD: &str = "things:\n  mug\ncast:\n  Old Man, red, holds sword\n  Bob\n\n";

#[test]
fn what_can_come_next_is_completed() {
    let sandbox = Sandbox::new();
    let mut client = Editor::new(&sandbox);
    for (line, offered, left_out) in [
        ("", &["Old Man", "close on", "card"][..], &["mug", "takes"][..]),
        ("Bob ", &["takes", "goes to", "waves", "shakes head"], &["mug", "happy"]),
        ("Bob takes the ", &["mug", "sword"], &["Old Man", "waves"]),
        ("Bob gives the mug to Old ", &["Old Man"], &["Bob"]),
        ("Old Man looks ", &["happy", "looks at"], &["yelling"]),
        ("Bob (angry, ", &["sad", "yelling"], &["takes"]),
        ("Bob waves, while Old Man hits Bob ", &["hard"], &["takes"]),
        ("sound ", &["applause"], &["Bob"]),
        ("set: ", &["night"], &["Bob"]),
        ("  Cat, ", &["blue", "far left of", "wears"], &["takes"]),
        ("  Cat, wears ", &["helmet"], &["blue"]),
        ("Bob: I ", &[], &["takes", "Bob"]),
    ] {
        let text = format!("{HEAD}{line}");
        client.open_with("a.skit", &text);
        let list = client.ask("textDocument/completion", client.at_offset("a.skit", text.len()));
        let labels = strings(&list["items"], "label");
        let has = |label: &&str| labels.iter().any(|it| it == label);
        assert!(offered.iter().all(has) && !left_out.iter().any(has), "{line:?}: {labels:?}");
        client.close("a.skit");
    }
}

#[test]
fn beats_show_their_times_and_mistakes_their_findings() {
    let sandbox = Sandbox::new();
    let mut client = Editor::new(&sandbox);
    client.open_with("a.skit", &format!("{HEAD}pause 2 s\nBob takes the mug.\nexpect Old Man holds mug\n"));
    let hints = strings(&client.hints("a.skit"), "label");
    assert_eq!(hints[..2], ["0.00 s", "2.00 s"]);
    assert!(hints[2].ends_with("failed"), "{hints:?}");
    client.replace("a.skit", "takes", "tkaes");
    let findings = client.findings("a.skit");
    assert_eq!((findings.len(), client.text_in("a.skit", &findings[0]["range"])), (1, "tkaes".into()));
}

#[test]
fn the_text_is_coloured_by_what_each_word_is() {
    let sandbox = Sandbox::new();
    let mut client = Editor::new(&sandbox);
    client.open_with("a.skit", "cast:\n  Zoë\n# hi\nZoë (sad): No.\nZoë waves\n");
    let tokens = client.ask("textDocument/semanticTokens/full", client.about("a.skit"));
    let expected = [
        [0, 0, 4, 1],
        [1, 2, 3, 6],
        [1, 0, 4, 0],
        [1, 0, 3, 6],
        [0, 5, 3, 3],
        [0, 6, 3, 5],
        [1, 0, 3, 6],
        [0, 4, 5, 2],
    ];
    let found = tokens["data"].as_array().unwrap().chunks(5).map(|token| Value::from(&token[..4]));
    assert_eq!(Value::from_iter(found), json!(expected));
}

#[test]
fn a_rename_leaves_speech_alone_and_keeps_what_a_thing_is() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.skit",
        format!("{HEAD}Bob takes the mug.\nBob: Bob has a mug.\nold man drops the sword.\n"),
    );
    let mut client = Editor::new(&sandbox);
    client.open("a.skit");
    let rename = |client: &mut Editor<'_>, word: &str, name: &str| {
        client.save_all();
        let mut params = client.at_offset("a.skit", sandbox.text("a.skit").find(word).unwrap());
        params["newName"] = json!(name);
        client.try_ask("textDocument/rename", params)
    };
    for (word, name) in
        [("Bob takes", "Little Tom"), ("mug.", "cup"), ("old man", "Sage"), ("sword.", "blade")]
    {
        let edit = rename(&mut client, word, name)["result"].take();
        client.apply(&edit);
    }
    assert!(rename(&mut client, "Sage", "cup")["error"]["message"].as_str().unwrap().contains("already"));
    assert!(rename(&mut client, "Sage", "A, B")["error"].is_object());
    assert_eq!(
        sandbox.text("a.skit"),
        "things:\n  blade, is sword\n  cup, is mug\ncast:\n  Sage, red, holds blade\n  Little Tom\n\n\
         Little Tom takes the cup.\nLittle Tom: Bob has a mug.\nSage drops the blade.\n"
    );
}
