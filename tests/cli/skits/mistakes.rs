//! What a script's mistakes are told as.

use super::{monday, with_skit};
use crate::support::Sandbox;

/// Each as `line:column: message`.
fn findings(sandbox: &Sandbox) -> Vec<String> {
    let output = sandbox.run("validate a.skit --format short");
    output.stdout.lines().filter_map(|line| line.strip_prefix("a.skit:")).map(String::from).collect()
}

#[test]
fn one_mistake_gives_one_finding_at_its_place() {
    for (right, wrong, place, lesson) in [
        ("Clerk takes", "Clerk tkaes", "24:7", "\"Clerk takes THING\""),
        ("Clerk takes", "Clerk grabs", "24:7", "the nearest is \"takes\""),
        ("Clerk takes the mug", "Clerk takes the mgu", "24:17", "write \"mug\""),
        ("Clerk takes", "Clark takes", "24:1", "write \"Clerk\""),
        ("Boss enters", "Boss entres", "14:6", "\"Boss enters by DOOR\""),
        ("mug at Boss", "mug", "29:7", "\"Clerk throws THING at X\" or \"Clerk throws THING to NAME\""),
        ("Boss laughs", "Boss luaghs", "21:29", "\"Boss laughs\""),
        ("(suspicious)", "(suspcious)", "18:8", "write \"suspicious\""),
        ("Boss: You'll", "Boss You'll", "19:6", "\"Boss: text\""),
        ("close on", "clsoe on", "20:1", "\"close on X\""),
        ("card \"MONDAY\"", "card MONDAY", "13:1", "card \"TEXT\""),
        ("set: room", "set: rooom", "3:6", "write \"room\""),
        ("cast:", "cats:", "9:1", "write \"cast:\""),
        ("blue", "bleu", "10:10", "write \"blue\""),
        ("holds mug", "hlds mug", "11:25", "\"holds ASSET\""),
        ("wears tie", "wears tye", "11:20", "write \"tie\""),
        ("  Boss, red", "  Bos, red", "14:1", "write \"Bos\""),
        ("  Boss, red", "Boss, red", "11:1", "isn't indented"),
        ("  desk\n", "  desk, left of door\n", "8:9", "whose own place depends on this"),
        (
            "Boss runs to the door.",
            "Boss drops the mug.",
            "28:1",
            "Boss is not holding the mug, which Clerk took on line 24",
        ),
        (
            "expect mug is on desk",
            "Boss drops the mug.",
            "17:1",
            "Boss is not holding the mug, which was put down on line 16",
        ),
        (
            "Boss enters by the door.",
            "pause",
            "15:1",
            "Boss is offstage from the start; first write \"Boss enters\"",
        ),
        ("Boss falls.", "Boss takes the desk.", "30:1", "the desk, which is fixed"),
        ("Boss falls.", "Boss blocks.", "30:1", "while Boss blocks"),
        ("Boss falls.", "Boss plays gone.clip", "30:12", "gone.clip"),
        ("Stay calm", "Stay 静", "22:1", "no font has"),
    ] {
        let found = findings(&with_skit(&monday().replacen(right, wrong, 1)));
        let is_right =
            found.len() == 1 && found[0].starts_with(&format!("{place}:")) && found[0].contains(lesson);
        assert!(is_right, "{wrong:?}: {found:#?}");
    }
}

#[test]
fn the_rest_is_still_checked_and_nothing_is_played() {
    let text = monday().replace("Boss laughs", "Boss luaghs").replace("Boss falls", "Boss drops the mug");
    let sandbox = with_skit(&text.replace("fade out", "fade away"));
    assert_eq!(Vec::from_iter(findings(&sandbox).iter().map(|it| &it[..2])), ["21", "30", "32"]);
    sandbox
        .run("simulate a.skit --record a.html")
        .exits(1)
        .complains("a.skit:21:29")
        .complains("a.skit:32:1");
    sandbox.run("compile a.skit").exits(1);
    sandbox.run("test a.skit").exits(1).says("a.skit:30:1: Boss is not holding");
    assert!(!sandbox.path("a.html").exists() && !sandbox.path("a.scene").exists());
}

#[test]
fn a_test_fails_at_the_line_whose_beat_or_expectation_fails() {
    let text = monday()
        .replace("expect mug is on desk", "expect Clerk holds mug")
        .replace("Boss falls", "pause, while Boss sits on the door");
    let report = with_skit(&text).run("test a.skit --format json").exits(1).json();
    let failures = report[0]["failures"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(failures.map(|it| format!(
            "{}:{} {}",
            it["line"],
            it["column"],
            it["message"].as_str().unwrap()
        ))),
        [
            "17:1 \"expect Clerk holds mug\" fails: Clerk holds nothing",
            "30:14 \"Boss sits on the door\" fails: Boss can't reach it"
        ]
    );
}

#[test]
fn how_a_script_is_typed_or_saved_changes_nothing() {
    let compiled = |bytes: &[u8]| {
        let sandbox = Sandbox::new();
        sandbox.write("a.skit", bytes).run("compile a.skit").exits(0);
        sandbox.text("a.scene")
    };
    let plain = monday();
    let expected = compiled(plain.as_bytes());
    let curly = plain.replace('\'', "’").replace(" \"", " “").replace('"', "”");
    let loose = plain
        .replace("Clerk takes the mug.", "the CLERK Takes a  Mug")
        .replace("pause\n", "# wait\n\npause.\n");
    let utf16 = Vec::from_iter(format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes));
    let texts = [
        format!("\u{feff}{}", plain.replace('\n', "\r\n")),
        plain.replace('\n', "\r"),
        plain.replace("  ", "\t"),
        curly,
        loose,
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(compiled(&bytes), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn names_may_have_spaces_and_be_in_any_script() {
    let sandbox = with_skit(
        "cast:\n  The Old Man\n  Old\n  A\n  老板\nold man hits Old.\nA waves.\n老板：Wait, while I think.\n",
    );
    let run = super::played(&sandbox, "");
    let started = run["events"].as_array().unwrap().iter().filter(|it| it["type"] == "action_started");
    let deeds = started.filter(|it| ["play", "speak"].iter().any(|kind| it["action_type"] == *kind));
    let figures = Vec::from_iter(deeds.map(|it| it["source_id"].as_str().unwrap()));
    assert_eq!(figures[..3], ["old_man", "a", "老板"]);
}

#[test]
fn a_skit_over_a_limit_is_refused() {
    let sandbox = with_skit(&"pause\n".repeat(2001));
    sandbox.run("validate a.skit --format short").exits(1).says("a.skit:2001:1").says("limit of 2,000 beats");
    sandbox
        .write("a.skit", "# padding\n".repeat(30_000))
        .run("test a.skit")
        .exits(1)
        .says("limit of 256 KiB");
    sandbox
        .write("a.skit", "pause 3000 s\npause 3000 s\n")
        .run("test a.skit")
        .exits(1)
        .says("a.skit:2:1: the skit passes the limit of one hour");
}

#[test]
fn an_empty_skit_does_not_pass() {
    let sandbox = Sandbox::new();
    sandbox.write("a.skit", " \n").run("validate").exits(1).says("the file is empty");
    sandbox.run("test").exits(1);
}
