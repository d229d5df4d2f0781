//! Each release's command lines keep their exit codes and JSON keys, and write the same files.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::support::{Sandbox, files_under, repository};

/// The path of every value, with its type. The items of a list all go by `*`.
fn keys(value: &Value, place: &str) -> BTreeSet<String> {
    let leaf = |kind: &str| BTreeSet::from([format!("{place}: {kind}")]);
    match value {
        Value::Object(members) => {
            members.iter().flat_map(|(key, inner)| keys(inner, &format!("{place}/{key}"))).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| keys(item, &format!("{place}/*"))).collect(),
        Value::String(_) => leaf("text"),
        Value::Number(_) => leaf("number"),
        Value::Bool(_) => leaf("flag"),
        Value::Null => BTreeSet::new(),
    }
}

/// `upgraded` gives a command line after the changelog's upgrade steps.
fn run_again(release: &str, upgraded: impl Fn(&str) -> String) {
    let frozen = repository().join("tests/frozen").join(release);
    let sandbox = Sandbox::new();
    sandbox.copy_in(&frozen.join("project"), "");
    let commands = fs::read(frozen.join("commands.json")).unwrap();
    for command in serde_json::from_slice::<Vec<Value>>(&commands).unwrap() {
        let args = command["args"].as_str().unwrap();
        let output = sandbox.run(&upgraded(args));
        let is_in_the_way = output.stderr.contains("--force to replace it");
        assert_eq!(
            output.code,
            if is_in_the_way { 2.into() } else { command["exit"].clone() },
            "{args}: {}",
            output.stderr
        );
        if let Some(stored) = command.get("json") {
            let lost = &keys(stored, "") - &keys(&output.json(), "");
            assert!(lost.is_empty(), "{args} no longer prints {lost:?}");
        }
    }
    for name in files_under(&frozen.join("written")) {
        assert!(sandbox.path(&name).is_file(), "{name} is no longer written");
    }
}

#[test]
fn those_of_version_0_1() {
    run_again("0.1", |args| {
        if args.contains("--lossless") {
            format!("{args} --check")
        } else {
            args.replace("normalize faulty/", "normalize --lossy faulty/")
        }
    });
}

#[test]
fn those_of_version_0_2() {
    run_again("0.2", str::to_owned);
}
