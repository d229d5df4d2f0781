//! `set` and `fmt`.

use serde_json::json;

use crate::support::{Sandbox, bar, column, pretty};

#[test]
fn set_changes_the_values_that_it_is_given_and_no_others() {
    let sandbox = Sandbox::new();
    let mut prop = bar(json!({}));
    prop["metadata"] = json!({"old": 1, "kept": 2});
    sandbox.write("p/a.prop", pretty(&prop)).write("p/broken.prop", "{");
    let set = "set p --material metal --name Rod --color #f00=#0000ff --collision outline \
               --metadata pack=tools --metadata-json price=12 --remove-metadata old";
    sandbox.run(&format!("{set} --diff")).says("+  \"prop_name\": \"Rod\"");
    assert_eq!(sandbox.text("p/a.prop"), pretty(&prop));

    sandbox.run(set).exits(1).complains("p/broken.prop");
    prop["material_preset"] = json!("metal");
    prop["prop_name"] = json!("Rod");
    prop["collision"] = json!("outline");
    prop["shapes"][0]["fill_color"] = json!("#0000ffff");
    prop["metadata"] = json!({"kept": 2, "pack": "tools", "price": 12});
    assert_eq!(sandbox.json("p/a.prop"), prop);
    let again = sandbox.run("set p/a.prop --material metal --format json").exits(0).json();
    assert_eq!(column(&again, "changed"), [false]);
}

#[test]
fn set_keeps_every_digit_and_says_which_colour_a_prop_lacks() {
    let sandbox = Sandbox::new();
    sandbox.write("a.prop", pretty(&bar(json!({}))));
    sandbox.run("set a.prop --metadata-json id=12345678901234567890123").exits(0);
    assert!(sandbox.text("a.prop").contains("\"id\": 12345678901234567890123"));
    sandbox.run("set a.prop --color #123456=#ffffff").exits(0).says("has no #123456");
    sandbox.edit("a.prop", |prop| prop["shapes"][0]["outline_width"] = json!(2));
    sandbox.run("set a.prop --color #222222=#101018").exits(0);
    assert_eq!(sandbox.json("a.prop")["shapes"][0]["outline_color"], "#101018ff");
}

#[test]
fn fmt_gives_one_layout_and_keeps_every_token() {
    let sandbox = Sandbox::new();
    let tokens = r#"{"version":"1.0","b":[1.50,1e2,{}],"a":"\u00e9  x","a":{"x":1,"y":2}}"#;
    let spread = tokens.replace(',', " ,\r\n\r\n\t").replace(':', "  :");
    sandbox.write("a.prop", tokens).write("b.prop", &spread);
    sandbox.run("fmt --check").exits(1).says("Would format 2 of 2 files");
    assert_eq!(sandbox.text("b.prop"), spread);
    sandbox.run("fmt").exits(0);
    sandbox.run("fmt --check").exits(0);
    let formatted = sandbox.text("a.prop");
    assert_eq!(sandbox.text("b.prop"), formatted.replace('\n', "\r\n"));
    assert!(formatted.contains("é  x".replace('é', r"\u00e9").as_str()) && formatted.ends_with("\n}\n"));
    assert_eq!(formatted.replace(char::is_whitespace, ""), tokens.replace(' ', ""));
    sandbox.write("c.scene", "{\"a\": ").run("fmt").exits(1).complains("c.scene:1:");
}
