//! Starting, stopping, cancelling, and messages that make no sense.

use serde_json::{Value, json};

use super::client::Editor;
use super::{HAMMER, HAMMER_TIME, project};
use crate::support::{finish, repository};

#[test]
fn it_exits_with_0_only_after_shutdown() {
    let sandbox = project();
    let mut editor = Editor::uninitialized(&sandbox, "--stdio");
    assert_eq!(editor.try_ask("shutdown", Value::Null)["error"]["code"], -32002);
    assert_eq!(editor.ask("initialize", Value::Null)["serverInfo"]["name"], "stickstage");
    assert_eq!(editor.ask("shutdown", Value::Null), Value::Null);
    assert_eq!(editor.try_ask("textDocument/hover", Value::Null)["error"]["code"], -32600);
    assert_eq!(editor.exit(), 0);
    assert_eq!(Editor::new(&sandbox).exit(), 1);
    finish(&mut sandbox.command("lsp"), b"").exits(1).complains("without shutting");
}

#[test]
fn a_malformed_message_gets_an_error_and_the_next_one_an_answer() {
    let sandbox = project();
    let mut editor = Editor::new(&sandbox);
    editor.open(HAMMER);
    for (body, id, code) in [
        ("{nonsense", Value::Null, -32700),
        ("", Value::Null, -32700),
        (&"[".repeat(10_000), Value::Null, -32700),
        ("[1, 2]", Value::Null, -32600),
        (r#"{"id": 7, "method": 5}"#, json!(7), -32600),
        (r#"{"id": 1.5, "method": "shutdown"}"#, json!(1.5), -32600),
        (r#"{"id": "a", "method": "textDocument/sing"}"#, json!("a"), -32601),
        (r#"{"id": 8, "method": "textDocument/hover", "params": {"position": -1}}"#, json!(8), -32602),
        (r#"{"id": 9, "method": "textDocument/rename"}"#, json!(9), -32602),
        (r#"{"id": 10, "method": "textDocument/inlayHint", "params": []}"#, json!(10), -32602),
    ] {
        editor.send(body);
        let response = editor.response();
        assert_eq!([&response["id"], &response["error"]["code"]], [&id, &json!(code)], "{body}");
    }
    for bytes in [
        &b"Content-Length: many\r\n\r\n{}"[..],
        b"Content-Length: 99999999999999\r\n\r\n{}",
        b"\xff\xfe\r\n\r\n",
    ] {
        editor.send_bytes(bytes);
        assert_eq!(editor.response()["error"]["code"], -32700);
        assert_eq!(editor.rules(HAMMER), [""; 0]);
    }
    editor.tell("textDocument/didChange", json!({"textDocument": 3}));
    editor.tell("$/unheardOf", Value::Null);
    for uri in
        ["untitled:Untitled-1", "not a uri", "file:///nowhere/%00.scene", &editor.uri("never opened.scene")]
    {
        let place = json!({"textDocument": {"uri": uri}, "position": {"line": 0, "character": 0}});
        assert_eq!(editor.ask("textDocument/hover", place), Value::Null);
    }
    assert!(editor.messages[0].starts_with("textDocument/didChange is malformed"));
    let beyond = json!({"textDocument": {"uri": editor.uri(HAMMER)}, "position": {"line": u32::MAX, "character": u32::MAX}});
    assert_eq!(editor.ask("textDocument/completion", beyond)["items"], json!([]));
    editor.ask("shutdown", Value::Null);
    assert_eq!(editor.exit(), 0);
}

#[test]
fn text_that_is_not_unicode_keeps_its_positions() {
    let sandbox = project();
    let mut editor = Editor::new(&sandbox);
    let item = json!({"uri": editor.uri("a.stk"), "languageId": "json", "version": 0, "text": "[\"HALF PAIR BYTE\" 1]"});
    let body = json!({"method": "textDocument/didOpen", "params": {"textDocument": item}}).to_string();
    let body = body.replace("HALF", r"\ud83d").replace("PAIR", r"\ud83d\ude0d");
    let (before, after) = body.split_once("BYTE").unwrap();
    let header = format!("Content-Length: {}\r\n\r\n", before.len() + 1 + after.len());
    editor.send_bytes(&[header.as_bytes(), before.as_bytes(), b"\xe9", after.as_bytes()].concat());
    let found = editor.findings("a.stk");
    assert_eq!(found[0]["message"], "a comma is missing; add it here");
    assert_eq!(found[0]["range"]["start"]["character"], r#"["h pp b""#.len());
}

#[test]
fn a_scene_that_takes_long_to_play_holds_nothing_up_and_can_be_cancelled() {
    let sandbox = project();
    let mut slow: Value =
        std::fs::read_to_string(repository().join("benches/restless.scene")).unwrap().parse().unwrap();
    let figure =
        |index: i32| json!({"id": index.to_string(), "type": "stickman", "position": {"x": index, "y": 0}});
    slow["objects"].as_array_mut().unwrap().extend((0..200).map(figure));
    slow["expect"] = json!([{"never": {"type": "rule_fired"}, "before": 3600}]);
    let mut editor = Editor::new(&sandbox);
    editor.open_with(HAMMER_TIME, &slow.to_string());

    let id = editor.start("textDocument/inlayHint", editor.all_of(HAMMER_TIME));
    assert!(editor.ask("textDocument/hover", editor.at(HAMMER_TIME, "\"vers|ion")).is_object());
    editor.tell("$/cancelRequest", json!({"id": id}));
    assert_eq!(
        editor.response(),
        json!({"jsonrpc": "2.0", "id": id, "error": {"code": -32800, "message": "it was cancelled"}})
    );

    editor.start("textDocument/inlayHint", editor.all_of(HAMMER_TIME));
    editor.splice(HAMMER_TIME, 0..editor.buffers[HAMMER_TIME].len(), &sandbox.text(HAMMER_TIME));
    assert_eq!(editor.response()["error"]["code"], -32801);
    // A file has one thread for playing, so these come only if the hour of the first scene was given up.
    assert_eq!(editor.hints(HAMMER_TIME)[0]["label"], "0.00 s");
}

#[test]
fn text_over_the_limit_has_one_finding_and_no_other_service() {
    let sandbox = project();
    let mut editor = Editor::new(&sandbox);
    editor.open_with(HAMMER, &format!("{{{}}}", " ".repeat(16 << 20)));
    assert_eq!(editor.rules(HAMMER), ["limit-exceeded"]);
    assert_eq!(editor.ask("textDocument/documentSymbol", editor.about(HAMMER)), Value::Null);
}
