//! What CI systems, shells and editors take from stickstage.

use serde_json::{Value, json};
use usvg::roxmltree::Document;

use crate::support::{Sandbox, column, finish};

fn mixed() -> Sandbox {
    let sandbox = Sandbox::with(&["props/sword.prop", "tests/fixtures/faulty/legacy.prop"]);
    sandbox.write("é & b.prop", "{\"version\": \"1.0\", \"anchors\": {\"é\": \"]]><\u{ffff}\"}}");
    sandbox
}

#[test]
fn sarif_has_each_finding_with_its_rule_and_place() {
    let sandbox = mixed();
    let [sarif, plain] =
        ["sarif", "json"].map(|format| sandbox.run(&format!("validate --format {format}")).exits(1).json());
    let (run, expected) = (&sarif["runs"][0], &plain["diagnostics"]);
    assert_eq!(column(&run["results"], "ruleId"), column(expected, "rule"));
    assert_eq!(column(&run["results"], "level"), column(expected, "severity"));
    for result in run["results"].as_array().unwrap() {
        assert_eq!(
            run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"],
            result["ruleId"]
        );
    }
    let place = &run["results"].as_array().unwrap().last().unwrap()["locations"][0]["physicalLocation"];
    assert_eq!(
        *place,
        json!({"artifactLocation": {"uri": "%C3%A9%20%26%20b.prop"}, "region": {"startLine": 1, "startColumn": 37, "endLine": 1, "endColumn": 44}})
    );
}

#[test]
fn a_files_text_is_no_placeholder_in_sarif_and_no_command_in_junit() {
    let sandbox = Sandbox::new();
    sandbox.write("a.prop", r#"{"version": "1.0", "anchors": {"x\n::warning::{0}": 1}}"#);
    let sarif = sandbox.run("validate --format sarif").exits(1).json();
    let messages = column(&sarif["runs"][0]["results"], "message");
    assert!(
        messages.iter().any(|it| it["text"].as_str().unwrap().contains("::warning::{{0}}")),
        "{messages:?}"
    );
    sandbox.run("validate --format junit").exits(1).says("warning").lacks("::warning");
}

#[test]
fn junit_has_a_case_for_each_file_that_fails_as_the_exit_code_does() {
    for (option, failures) in [("", ["é & b.prop"].as_slice()), ("--strict", &["legacy.prop", "é & b.prop"])]
    {
        let text = mixed().run(&format!("validate --format junit {option}")).exits(1).stdout;
        let xml = Document::parse(&text).unwrap();
        let failed = xml.descendants().filter(|node| node.has_tag_name("failure"));
        assert_eq!(
            failed.map(|node| node.parent().unwrap().attribute("name").unwrap()).collect::<Vec<_>>(),
            failures
        );
        assert_eq!(
            ["tests", "failures"].map(|key| xml.root_element().attribute(key).unwrap()),
            ["3", &failures.len().to_string()]
        );
    }
}

#[test]
fn every_sample_fits_its_schema_and_slips_do_not() {
    let sandbox = Sandbox::with(&["props", "scenes", "themes"]);
    let slips = [
        ("prop", "props", ".prop", ["\"role\": \"grip\"", "\"role\": \"girp\""]),
        ("scene", "scenes", ".scene", ["\"position\"", "\"place\""]),
        ("clip", "scenes/clips", ".clip", ["\"time\"", "\"at\""]),
        ("figure", "scenes/cast", ".stk", ["\"torso\": ", "\"torso\": -"]),
        ("theme", "themes", ".json", ["\"#", "\"#x"]),
        ("edits", "scenes", ".edits.json", ["\"actor\"", "\"who\""]),
    ];
    for (kind, folder, ending, [right, wrong]) in slips {
        let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
        compiler.add_resource("schema.json", sandbox.run(&format!("schema {kind}")).exits(0).json()).unwrap();
        let schema = compiler.compile("schema.json", &mut schemas).unwrap();
        let names = std::fs::read_dir(sandbox.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let texts: Vec<_> = names
            .filter(|name| name.ends_with(ending))
            .map(|name| sandbox.text(&format!("{folder}/{name}")))
            .collect();
        assert!(!texts.is_empty());
        for text in texts {
            let [sample, slipped]: [Value; 2] =
                [&text, &text.replace(right, wrong)].map(|text| text.parse().unwrap());
            schemas.validate(&sample, schema).unwrap_or_else(|error| panic!("{kind}: {error:#}"));
            assert!(schemas.validate(&slipped, schema).is_err(), "{kind}");
        }
    }
}

#[test]
fn completions_and_man_pages_cover_the_commands() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        sandbox.run(&format!("completions {shell}")).exits(0).says("drop-background");
    }
    sandbox.run("man").exits(0).says(".TH stickstage 1");
    sandbox.run("man -o man1").exits(0);
    assert!(sandbox.text("man1/stickstage-export-atlas.1").contains("padding"));
}

#[test]
fn reports_give_paths_from_the_top_of_the_repository() {
    let sandbox = Sandbox::new();
    sandbox.write("game/props/a.prop", "{\n  nonsense").commit();
    let run = |format: &str| {
        let mut command = sandbox.command(&format!("validate --format {format}"));
        finish(command.current_dir(sandbox.path("game/props")), b"").exits(1)
    };
    run("github").says("::error file=game/props/a.prop,line=2,col=3,").says("::game/props/a.prop:2:3: ");
    run("sarif").says("\"uri\": \"game/props/a.prop\"");
    run("junit").says("name=\"game/props/a.prop\"");
}

#[test]
fn github_is_told_when_there_are_more_findings_than_it_annotates() {
    let sandbox = Sandbox::new();
    for index in 0..10 {
        sandbox.write(&format!("{index}.prop"), "{");
    }
    assert!(!sandbox.run("validate --format github").exits(1).stdout.contains("::notice"));
    sandbox.write("10.prop", "{");
    sandbox
        .run("validate --format github")
        .exits(1)
        .says("::notice title=stickstage::11 errors and 0 warnings.");
}
