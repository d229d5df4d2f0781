use serde_json::{Value, json};

use crate::support::{Picture, Sandbox, anchor, column};

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const CLEAR: [u8; 4] = [0; 4];

pub fn svg(body: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 100 100">{body}</svg>"#
    )
}

/// The prop, and what was said about it on stderr.
#[track_caller]
pub fn import(body: &str, options: &str) -> (Sandbox, Value, String) {
    let sandbox = Sandbox::new();
    let notes =
        sandbox.write("a.svg", svg(body)).run(&format!("import a.svg -o a.prop {options}")).exits(0).stderr;
    let prop = sandbox.json("a.prop");
    (sandbox, prop, notes)
}

/// Art that is 100 units across is 700 px here, from 50 px in.
pub fn picture(body: &str) -> impl Fn(usize, usize) -> [u8; 4] + use<> {
    let picture = drawn(body);
    move |x, y| picture.at(50 + 7 * x, 50 + 7 * y)
}

fn drawn(body: &str) -> Picture {
    let (sandbox, ..) = import(body, "");
    sandbox.run("validate --strict a.prop").exits(0);
    sandbox.run("thumbnail a.prop -o a.png --size 800").exits(0);
    sandbox.image("a.png")
}

pub fn bounds(sandbox: &Sandbox) -> [f64; 4] {
    let entries = sandbox.run("list a.prop --format json").json();
    ["x", "y", "w", "h"].map(|key| entries[4]["bounds"][key].as_f64().unwrap())
}

#[test]
fn art_is_transformed_sized_and_centred_with_its_paints() {
    let body = r##"<g transform="translate(10 10) scale(2)" opacity="0.5"><rect width="40" height="10" fill="#f00"/></g>
        <circle cx="50" cy="20" r="5" fill="#00f" stroke="lime" stroke-width="3" stroke-opacity="0.2"/>"##;
    let (sandbox, prop, notes) = import(body, "--size 160 --material wood");
    assert_eq!((bounds(&sandbox), notes.as_str()), ([-80.0, -20.0, 160.0, 40.0], ""));
    assert_eq!(
        [&prop["prop_name"], &prop["material_preset"], &prop["shapes"][0]["fill_color"]],
        ["a", "wood", "#ff000080"]
    );
    let circle = json!({"shape_type": "circle", "center": {"x": 0.0, "y": 0.0}, "radius": 10.0,
        "fill_color": "#0000ffff", "outline_color": "#00ff0033", "outline_width": 6.0});
    assert_eq!(prop["shapes"][1], circle);
    sandbox.run("normalize --check a.prop").exits(0);
}

#[test]
fn curves_stay_within_the_tolerance() {
    let mut counts = Vec::new();
    for tolerance in [2.0, 0.1] {
        let (_, prop, _) =
            import(r#"<path d="M0 100Q50 -100 100 100z"/>"#, &format!("--size 100 --tolerance {tolerance}"));
        let points = prop["shapes"][0]["points"].as_array().unwrap();
        for side in points.windows(2) {
            let [x, y] =
                ["x", "y"].map(|key| side[0][key].as_f64().unwrap().midpoint(side[1][key].as_f64().unwrap()));
            assert!((x * x / 25.0 - 50.0 - y).abs() <= tolerance + 0.03, "({x}, {y})");
        }
        counts.push(points.len());
    }
    assert!(counts[0] < 12 && counts[1] > 3 * counts[0], "{counts:?}");
}

#[test]
fn holes_follow_the_fill_rule() {
    let [same_way, other_way] = ["M20 20h60v60h-60z", "M20 20v60h60v-60z"];
    for (inner, rule, middle) in [
        (same_way, "nonzero", RED),
        (other_way, "nonzero", CLEAR),
        (same_way, "evenodd", CLEAR),
        (other_way, "evenodd", CLEAR),
    ] {
        let at = picture(&format!(
            r#"<path fill="red" fill-rule="{rule}" d="M0 0h100v100h-100z{inner}M45 45h10v10h-10z"/>"#
        ));
        assert_eq!([at(10, 50), at(30, 50)], [RED, middle], "{inner} {rule}");
        assert_eq!(at(50, 50), RED, "an island in the hole");
    }
    let star = |rule| {
        picture(&format!(
            r#"<polygon fill="red" fill-rule="{rule}" points="50,0 80,100 0,38 100,38 20,100"/>"#
        ))
    };
    assert_eq!(
        [star("nonzero")(50, 55), star("evenodd")(50, 55), star("evenodd")(50, 20)],
        [RED, CLEAR, RED]
    );
}

#[test]
fn a_hole_leaves_no_seam_and_no_outline_along_its_slit() {
    let ring = r#"<path fill="red" fill-opacity="0.6" fill-rule="evenodd" stroke="blue" stroke-width="0.5" stroke-linejoin="round"
        d="M0 0h100v100h-100zM47 41h12v18h-12z"/>"#;
    let picture = drawn(ring);
    let fill = picture.at(100, 700);
    let is_between = |x: usize, y: usize| !(360..480).contains(&x) || !(320..480).contains(&y);
    assert_eq!(fill, [255, 0, 0, 153]);
    for (x, y) in (70..730).flat_map(|x| (70..730).map(move |y| (x, y))).filter(|(x, y)| is_between(*x, *y)) {
        assert!(
            (0..4).all(|channel| picture.at(x, y)[channel].abs_diff(fill[channel]) <= 2),
            "({x}, {y}) is {:?}",
            picture.at(x, y)
        );
    }
    assert_eq!(picture.at(420, 400), CLEAR);
}

#[test]
fn sharp_and_dashed_strokes_keep_their_look_and_line_art_gets_a_body() {
    let at =
        picture(r#"<rect x="10" y="10" width="80" height="80" fill="none" stroke="red" stroke-width="20"/>"#);
    assert_eq!([at(1, 1), at(50, 50)], [RED, CLEAR]);
    let at = picture(r#"<path d="M0 50h100" stroke="red" stroke-width="100" stroke-dasharray="20"/>"#);
    assert_eq!([at(10, 2), at(30, 2), at(50, 2)], [RED, CLEAR, RED]);
    let line = r#"<path d="M10 10L90 90" stroke="red" stroke-width="8" stroke-linecap="round"/>"#;
    assert_eq!(column(&import(line, "").1["shapes"], "shape_type"), ["polygon"]);
    assert_eq!(
        column(&import(&format!(r#"<rect width="99" height="80"/>{line}"#), "").1["shapes"], "shape_type"),
        ["polygon", "line"]
    );
}

#[test]
fn a_backdrop_is_pointed_out_and_dropped_and_diagonal_art_is_laid_level() {
    let body = r#"<rect width="100" height="100" rx="9"/><rect x="10" y="45" width="80" height="10" fill="red" transform="rotate(-38 50 50)"/>"#;
    assert!(import(body, "").2.contains("--drop-background"));
    let (sandbox, prop, notes) = import(body, "--drop-background --upright --size 160 --preset melee");
    assert_eq!((bounds(&sandbox), notes.as_str()), ([-80.0, -10.0, 160.0, 20.0], ""));
    assert_eq!(prop["anchors"]["impact"], anchor("impact", 80.0, 0.0, 0.0));
    assert_eq!(
        bounds(&import(body, "--drop-background --upright --rotate -90 --size 160").0),
        [-10.0, -80.0, 20.0, 160.0]
    );
}

#[test]
fn marked_elements_become_anchors_and_are_not_drawn() {
    let body = r#"<rect y="40" width="100" height="20"/><circle id="grip:primary" cx="10" cy="50" r="30"/>
        <g display="none"><line id="Emitter:Lens Tip:left_only:z-2" x1="100" y1="50" x2="100" y2="0"/></g>
        <rect id="girp:second" x="1" y="41" width="2" height="2"/>"#;
    let (sandbox, prop, notes) = import(body, "--size 200 --preset melee");
    assert_eq!(bounds(&sandbox), [-100.0, -20.0, 200.0, 40.0]);
    let mut lens = anchor("emitter", 100.0, 0.0, -90.0);
    (lens["allowed_hands"], lens["z_index_offset"]) = (json!("left_only"), json!(-2));
    let origin = anchor("pivot", 0.0, 0.0, 0.0);
    assert_eq!(
        prop["anchors"],
        json!({"origin": origin, "primary": anchor("grip", -80.0, 0.0, 0.0), "lens_tip": lens, "impact": anchor("impact", 100.0, 0.0, 0.0)})
    );
    assert!(notes.contains("write \"grip\" if") && notes.contains("the anchor is \"lens_tip\""), "{notes}");
    assert_eq!(
        bounds(&import(&format!(r#"{body}<circle id="pivot:origin" cx="20" cy="40" r="1"/>"#), "").0),
        [-20.0, 0.0, 100.0, 20.0]
    );
}

#[test]
fn what_is_lost_is_reported_and_no_other_file_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write("other.svg", svg(r#"<rect id="x" width="9" height="9" fill="blue"/>"#));
    let body = r##"<linearGradient id="g"><stop stop-color="#000"/><stop offset="1" stop-color="#fff"/></linearGradient>
        <clipPath id="c"><rect width="60" height="60"/></clipPath><mask id="unused"/>
        <rect width="50" height="50" fill="url(#g)" style="clip-path: url('#c')"/><text>Hi</text><rect x="500" width="9" height="9"/>
        <image href="other.svg" width="90" height="90"/><use xlink:href="other.svg#x"/>"##;
    let report =
        sandbox.write("a.svg", svg(body)).run("import a.svg -o a.prop --format json").exits(0).json();
    let expected = [
        "1 text element left out; convert text to paths first",
        "1 image left out",
        "1 gradient approximated by one colour",
        "1 reference to another file left out",
        "1 shape off the page left out",
    ];
    assert_eq!(report[0]["notes"], json!(expected));
    assert_eq!(column(&sandbox.json("a.prop")["shapes"], "fill_color"), ["#808080ff"]);
}

/// A prop, without what says which file it is from.
pub fn without_link(sandbox: &Sandbox, name: &str) -> Value {
    let mut prop = sandbox.json(name);
    prop["metadata"]["import"].as_object_mut().unwrap().retain(|key, _| key != "source" && key != "checksum");
    prop
}

#[test]
fn saved_variants_import_the_same() {
    let plain = svg(r#"<title>Épée</title><rect width="30" height="10"/>"#);
    let sandbox = Sandbox::new();
    sandbox.write("plain.svg", &plain).write("bom.SVG", format!("\u{feff}{plain}\r\n"));
    sandbox.write(
        "utf16.svg",
        format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    sandbox.write("blank.svg", format!("\n<?xml version=\"1.0\"?>{plain}"));
    sandbox
        .write("entity.svg", format!(r#"<!DOCTYPE svg [<!ENTITY w "30">]>{}"#, plain.replace("30", "&w;")));
    sandbox.write("bare.svg", plain.replace(r#" xmlns="http://www.w3.org/2000/svg""#, ""));
    sandbox.run("import . -o out").exits(0);
    assert_eq!(sandbox.json("out/plain.prop")["prop_name"], "Épée");
    for name in ["bom", "utf16", "blank", "entity", "bare"] {
        assert_eq!(
            without_link(&sandbox, &format!("out/{name}.prop")),
            without_link(&sandbox, "out/plain.prop"),
            "{name}"
        );
    }
}

#[test]
fn bad_svg_is_refused_by_name_and_the_batch_goes_on() {
    let mut rng = fastrand::Rng::with_seed(1);
    let scribble: String =
        (0..4000).map(|_| format!("{} {} ", rng.f32() * 100.0, rng.f32() * 100.0)).collect();
    let doubling: String = (1..40)
        .map(|level| format!(r##"<g id="g{level}"><use href="#g{0}"/><use href="#g{0}"/></g>"##, level - 1))
        .collect();
    let cases = [
        ("empty", String::new(), "is empty"),
        ("cut", svg("<g>").replace("</svg>", ""), "ends before"),
        ("tags", svg("\n<g></a>"), "tags.svg:2:4: this is not valid XML"),
        ("html", "<html/>".into(), "not SVG"),
        ("words", svg("<text>Hi</text>"), "no shape that can be drawn (1 text element"),
        ("deep", svg(&("<g>".repeat(50_000) + &"</g>".repeat(50_000))), "nested deeper"),
        ("loop", svg(r##"<g id="a"><use href="#a"/></g>"##), "refers to itself"),
        ("uses", svg(&format!(r#"<rect id="g0" width="1" height="1"/>{doubling}"#)), "100,000 elements"),
        (
            "laughs",
            format!(r#"<!DOCTYPE svg [<!ENTITY a "{}">]>{}"#, "a".repeat(99_999), svg(&"&a;".repeat(9999))),
            "entities",
        ),
        ("dashes", svg(r#"<path d="M0 0H100" stroke="red" stroke-dasharray="0.0003"/>"#), "200,000 points"),
        ("scribble", svg(&format!(r#"<polygon points="{scribble}"/>"#)), "cross each other too often"),
        ("huge", " ".repeat(17 << 20), "16 MiB"),
    ];
    let sandbox = Sandbox::new();
    cases.iter().for_each(|(name, text, _)| _ = sandbox.write(&format!("{name}.svg"), text));
    let stderr = sandbox
        .write("good.svg", svg(r#"<circle r="9"/>"#))
        .run("import . -o out")
        .exits(1)
        .says("out/good.prop")
        .stderr;
    for (name, _, cause) in cases {
        assert!(
            stderr.lines().any(|line| line.contains(&format!("{name}.svg")) && line.contains(cause)),
            "{name}:\n{stderr}"
        );
    }
    assert_eq!(std::fs::read_dir(sandbox.path("out")).unwrap().count(), 1);
}

#[test]
fn a_prop_is_replaced_only_by_force() {
    let (sandbox, ..) = import(r#"<circle r="9"/>"#, "");
    sandbox.write("a.prop", "mine").run("import a.svg -o a.prop").exits(2).complains("--force");
    assert_eq!(sandbox.text("a.prop"), "mine");
    sandbox.run("import a.svg -o a.prop --force").exits(0);
    for command in ["export svg", "export godot", "export atlas", "thumbnail", "preview"] {
        sandbox.run(&format!("{command} a.prop -o a.prop")).exits(2);
    }
    assert_eq!(sandbox.json("a.prop")["shapes"][0]["radius"], 64.0);
}

#[test]
fn a_label_alone_marks_an_anchor_and_a_preset_adds_the_rest() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.svg",
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:i="http://www.inkscape.org/namespaces/inkscape" viewBox="0 0 128 128">
<rect y="54" width="128" height="20" i:label="Note: art"/><circle i:label='grip:handle' cx="100" cy="64" r="3"/></svg>"#,
    );
    sandbox
        .run("import a.svg -o a.prop --preset two-handed")
        .exits(0)
        .says("1 shape; origin, handle, secondary_grip");
    assert_eq!(sandbox.json("a.prop")["anchors"]["handle"]["x"], 36.0);
}

#[test]
fn a_vast_arc_is_refused_before_it_is_cut_into_pieces() {
    for data in ["M0 0a2 2 0 1 0 1 -1e60", "M1e60 0A2 2 0 1 0 1 1", "M0 0a1e60 1e60 0 1 0 1 1"] {
        let sandbox = Sandbox::new();
        sandbox.write("a.svg", svg(&format!(r#"<path d="{data}"/>"#)));
        sandbox
            .run("import a.svg -o a.prop")
            .exits(1)
            .complains("a.svg:1:")
            .complains("has arcs, and a number beyond");
    }
}
