//! SVG as drawing programs save it.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use crate::import::without_link;
use crate::import::{CLEAR, RED, bounds, import, picture};
use crate::support::{Sandbox, column};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn imported(name: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[&format!("tests/fixtures/faults/{name}")]);
    sandbox.run(&format!("import {name} -o a.prop")).exits(0);
    sandbox
}

#[test]
fn a_marker_is_found_wherever_its_name_was_put() {
    for (file, hands) in [("marker-data-name.svg", "both"), ("marker-escaped.svg", "left_only")] {
        let prop = imported(file).json("a.prop");
        let grip = &prop["anchors"]["primary_grip"];
        assert_eq!([&grip["role"], &grip["allowed_hands"]], ["grip", hands]);
        assert_eq!(prop["shapes"].as_array().unwrap().len(), 2);
    }
}

#[test]
fn clips_and_plain_masks_cut_the_art() {
    let sandbox = imported("clip.svg");
    sandbox.run("thumbnail a.prop -o a.png --size 80").exits(0);
    let ball = sandbox.image("a.png");
    assert_eq!(
        [ball.at(9, 9), ball.at(40, 9), ball.at(9, 40)],
        [CLEAR, [238, 238, 238, 255], [221, 51, 51, 255]]
    );

    let square = r#"<rect width="100" height="100" fill="red""#;
    for cut in [
        format!(r#"<clipPath id="c"><path d="M0 0H100L0 100z"/></clipPath>{square} clip-path="url(#c)"/>"#),
        format!(
            r#"<clipPath id="c" clipPathUnits="objectBoundingBox"><path d="M0 0H1L0 1z"/></clipPath>
            <g clip-path="url(#c)">{square}/></g>"#
        ),
        format!(
            r#"<mask id="m"><rect width="100" height="100" fill="white"/><path d="M100 0V100H0z"/></mask>
            {square} mask="url(#m)"/>"#
        ),
    ] {
        let at = picture(&cut);
        assert_eq!([at(20, 20), at(90, 5), at(80, 80)], [RED, RED, CLEAR], "{cut}");
        assert_eq!(import(&cut, "").2, "");
    }
}

#[test]
fn a_clip_that_cuts_nothing_changes_nothing() {
    let art = r#"<circle cx="50" cy="50" r="20" fill="red" stroke="blue" stroke-width="2"/>"#;
    let page = r#"<clipPath id="page"><rect width="100" height="100"/></clipPath>"#;
    let (sandbox, clipped, notes) = import(&format!(r#"{page}<g clip-path="url(#page)">{art}</g>"#), "");
    let (plain_sandbox, plain, _) = import(art, "");
    assert_eq!((&clipped["shapes"], notes.as_str()), (&plain["shapes"], ""));
    assert_eq!(bounds(&sandbox), bounds(&plain_sandbox));
}

#[test]
fn a_gradient_becomes_its_mean_over_the_shape() {
    let fill = |prop: &serde_json::Value| {
        u8::from_str_radix(&prop["shapes"][0]["fill_color"].as_str().unwrap()[1..3], 16)
    };
    assert!(fill(&imported("gradient.svg").json("a.prop")).unwrap() <= 1);
    // Two thirds of a disc's area is in the outer part of its radius.
    let disc = r##"<radialGradient id="g"><stop/><stop offset="1" stop-color="#fff"/></radialGradient>
        <circle cx="50" cy="50" r="40" fill="url(#g)"/>"##;
    assert!(fill(&import(disc, "").1).unwrap().abs_diff(170) <= 3);
}

#[test]
fn a_declared_encoding_and_compression_are_read() {
    let sandbox = imported("latin1.svg");
    assert_eq!(sandbox.json("a.prop")["prop_name"], "Épée für Zoë");
    let packed = gzip(&sandbox.bytes("latin1.svg"));
    sandbox.write("art/whole.svgz", &packed).write("art/cut.svgz", &packed[..packed.len() / 2]);
    sandbox.write("art/vast.svgz", gzip(&vec![b' '; 17 << 20]));
    let output = sandbox.run("import art -o out --format json").exits(1);
    let rows = output.complains("cut.svgz: it can't be unpacked").complains("limit of 16 MiB").json();
    assert_eq!(column(&rows, "prop"), [&json!(null), &json!(null), &json!("out/whole.prop")]);
    assert_eq!(without_link(&sandbox, "out/whole.prop"), without_link(&sandbox, "a.prop"));
}
