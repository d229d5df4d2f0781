//! Art as people save it: modern CSS, glass, backdrops, odd pages and hollows.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::import::{CLEAR, RED, bounds, import, svg};
use crate::import_png::paint;
use crate::support::{Sandbox, column};

const WHITE: [u8; 4] = [255; 4];
const NAVY: [u8; 4] = [32, 48, 96, 255];
const MAGENTA: [u8; 4] = [255, 0, 255, 255];

fn square(attributes: &str) -> String {
    format!(r#"<rect width="50" height="50" {attributes}/>"#)
}

fn fills(prop: &Value) -> Vec<&Value> {
    column(&prop["shapes"], "fill_color")
}

/// A picture with smooth edges: each pixel is the mean of sixteen samples.
fn smooth(size: [usize; 2], color_at: impl Fn(f64, f64) -> [u8; 4]) -> Vec<u8> {
    paint(size, |x, y| {
        let within = |pixel: usize, step: u8| pixel as f64 + (f64::from(step) + 0.5) / 4.0;
        let samples: Vec<_> =
            (0..16).map(|at| color_at(within(x, at % 4), within(y, at / 4)).map(u32::from)).collect();
        let alpha: u32 = samples.iter().map(|it| it[3]).sum();
        let mean = |channel: usize| samples.iter().map(|it| it[channel] * it[3]).sum::<u32>() / alpha.max(1);
        [mean(0), mean(1), mean(2), alpha / 16].map(|level| level as u8)
    })
}

/// The prop, which is valid, and what was said about it on stderr.
#[track_caller]
fn import_png(png: Vec<u8>, options: &str) -> (Sandbox, Value, String) {
    let sandbox = Sandbox::new();
    let notes = sandbox.write("a.png", png).run(&format!("import a.png -o a.prop {options}")).exits(0).stderr;
    sandbox.run("validate --strict a.prop").exits(0);
    let prop = sandbox.json("a.prop");
    (sandbox, prop, notes)
}

/// The colour at a place, given from the art's middle in hundredths of its longer side.
fn drawn(sandbox: &Sandbox) -> impl Fn(isize, isize) -> [u8; 4] + use<> {
    sandbox.run("thumbnail a.prop -o drawn.png --size 800").exits(0);
    let picture = sandbox.image("drawn.png");
    move |x, y| picture.at((400 + 7 * x) as usize, (400 + 7 * y) as usize)
}

#[test]
fn a_css_colour_is_read_wherever_it_is_written() {
    // Each is the sRGB colour #336699, by the formulas of CSS Color 4.
    let colors = [
        ("color(display-p3 0.2498 0.3952 0.5840)", "#336699ff"),
        ("oklch(49.93% 0.0987 250.43)", "#336699ff"),
        ("oklab(0.4993 -0.0330 -0.0930)", "#336699ff"),
        ("lab(41.52 -4.57 -33.49)", "#336699ff"),
        ("lch(41.52 33.8 262.2)", "#336699ff"),
        ("hwb(210 20% 40%)", "#336699ff"),
        ("hsl(210deg 50% 40% / 0.2)", "#33669933"),
        ("rgb(51 102 153 / 40%)", "#33669966"),
        ("rgba(51, 102, 153, 40%)", "#33669966"),
        ("var(--none, var(--nor, rgb(51 102 153)))", "#336699ff"),
        ("light-dark(#369, white)", "#336699ff"),
        ("url(#none) hwb(210 20% 40%)", "#336699ff"),
    ];
    for (color, wanted) in colors {
        let body = [
            format!("<style>.a {{ /* ; */ fill: {color} }}</style>"),
            square(&format!(r#"fill="{color}""#)),
            square(&format!(r#"style="fill:red;fill:{color}""#)),
            square(r#"class="a" fill="red""#),
        ];
        let (_, prop, notes) = import(&body.concat(), "");
        assert_eq!(fills(&prop), [wanted; 3], "{color}");
        assert_eq!(notes, "", "{color}");
    }
}

#[test]
fn variables_follow_the_cascade_and_are_inherited_through_use() {
    let body = r##"<style>:root { --ink: #111; --alias: var(--ink) } .b { --ink: #222 }
        rect { fill: var(--ink) } #alias { fill: var(--alias) } .c { fill: #444 !important }</style>
        <symbol id="s"><circle r="9" cx="9" cy="9" fill="var(--tint)"/></symbol>
        <rect width="9" height="9"/>
        <g class="b"><rect width="9" height="9"/><rect id="alias" width="9" height="9"/></g>
        <rect width="9" height="9" style="--ink: #333; opacity: 20%"/>
        <rect width="9" height="9" class="c" style="fill: red"/>
        <use href="#s" style="--tint: #555"/><use xlink:href="#s" style="--tint: #666"/>"##;
    let (_, prop, notes) = import(body, "");
    let wanted = ["#111111ff", "#222222ff", "#111111ff", "#33333333", "#444444ff", "#555555ff", "#666666ff"];
    assert_eq!(fills(&prop), wanted);
    assert_eq!(notes, "");
}

#[test]
fn what_is_not_understood_is_noted_and_gives_way_to_its_fallback() {
    for style in [
        "fill: color-mix(in srgb, red, blue)",
        "fill: var(--missing)",
        "fill: var(--loop)",
        "stroke-width: 2rem",
        "width: 10vw",
        "height: calc(5vh + 1px)",
        "clip-path: circle(40%)",
        "filter: blur(2px)",
        "vector-effect: non-scaling-stroke",
    ] {
        let body = square(&format!(r##"fill="#123456" style="--loop: var(--loop); {style}""##));
        let (sandbox, prop, notes) = import(&body, "");
        assert_eq!(fills(&prop), ["#123456ff"], "{style}");
        assert_eq!(bounds(&sandbox), [-64.0, -64.0, 128.0, 128.0], "{style}");
        assert!(notes.contains(&format!("\"{style}\" is not understood")), "{notes}");
    }
    let sheet = "<style>@media print { rect { fill: red } } rect:not(.a) { fill: red }</style>";
    let (_, _, notes) = import(&(square(r#"fill="color(display-p3 0 1 0)""#) + sheet), "");
    for note in ["\"@media print\"", "\"rect:not(.a)\"", "1 colour outside sRGB"] {
        assert!(notes.contains(note), "{notes}");
    }
}

#[test]
fn variables_that_multiply_are_refused() {
    let padding = "a".repeat(9999);
    let doubling: String = (1..30).map(|it| format!("--v{it}: var(--v{0}) var(--v{0});", it - 1)).collect();
    let body = square(&format!(r#"style="--v0: {padding}; {doubling} fill: var(--v29)""#));
    Sandbox::new()
        .write("a.svg", svg(&body))
        .run("import a.svg -o a.prop")
        .exits(1)
        .complains("styles expand");
}

#[test]
fn translucent_areas_keep_their_opacity() {
    for alpha in [40, 102, 153, 220] {
        let flask = |x: f64, y: f64| match libm::hypot(x - 100.0, y - 100.0) {
            ..40.0 => RED,
            ..90.0 => [0, 255, 255, alpha],
            _ => CLEAR,
        };
        let (sandbox, prop, notes) = import_png(smooth([200, 200], flask), "");
        assert_eq!(fills(&prop), [&format!("#00ffff{alpha:02x}"), "#ff0000ff"]);
        assert_eq!(notes, "");
        let at = drawn(&sandbox);
        assert!((-48..48).all(|x| at(x, 0)[3] >= alpha), "a seam at alpha {alpha}");
    }
}

#[test]
fn a_glow_is_drawn_but_is_not_solid() {
    let lamp = |x: f64, y: f64| match libm::hypot(x - 100.0, y - 100.0) {
        ..60.0 => RED,
        radius => [255, 255, 0, ((95.0 - radius) * 3.0) as u8],
    };
    let (_, prop, _) = import_png(smooth([200, 200], lamp), "");
    let shapes = prop["shapes"].as_array().unwrap();
    let (haze, solid): (Vec<_>, Vec<_>) = shapes.iter().partition(|shape| shape["solid"] == false);
    assert!(!haze.is_empty());
    assert_eq!(column(&json!(solid), "fill_color"), ["#ff0000ff"]);
}

#[test]
fn a_backdrop_is_found_where_the_art_touches_the_corners() {
    let diagonal = |x: usize, y: usize| x.abs_diff(y) < 2;
    let cross = |x: usize, y: usize| diagonal(x, y) || diagonal(15 - x, y);
    let cropped = |x: usize, y: usize| x.min(15 - x) + y.min(15 - y) > 1;
    for is_art in [&diagonal as &dyn Fn(usize, usize) -> bool, &cross, &cropped] {
        let on = |backdrop| paint([16, 16], |x, y| if is_art(x, y) { NAVY } else { backdrop });
        for backdrop in [MAGENTA, WHITE] {
            assert_eq!(
                import_png(on(backdrop), "--drop-background").1["shapes"],
                import_png(on(CLEAR), "").1["shapes"]
            );
        }
    }
}

#[test]
fn a_key_colour_leaves_every_hole() {
    let mut rng = Rng::with_seed(4);
    let cells: Vec<_> =
        (0..400).map(|_| rng.choice([None, Some(RED), Some(NAVY), Some(WHITE)]).unwrap()).collect();
    let is_inside = |at: usize| (1..19).contains(&at);
    let on = |backdrop| {
        paint([20, 20], |x, y| {
            if is_inside(x) && is_inside(y) { cells[y * 20 + x].unwrap_or(backdrop) } else { backdrop }
        })
    };
    assert_eq!(
        import_png(on(MAGENTA), "--drop-background").1["shapes"],
        import_png(on(CLEAR), "").1["shapes"]
    );
}

#[test]
fn a_smooth_mug_on_white_loses_its_fringe_and_its_handles_eye_but_not_its_emblem() {
    let mug = |x: f64, y: f64| {
        let is_body = (20.3..150.0).contains(&x) && (20.3..180.6).contains(&y);
        let is_handle = (40.0..60.0).contains(&libm::hypot(x - 160.0, y - 100.0));
        let is_emblem = libm::hypot(x - 80.0, y - 100.0) < 20.0;
        if (is_body || is_handle) && !is_emblem { NAVY } else { WHITE }
    };
    let (sandbox, prop, notes) = import_png(smooth([240, 200], mug), "--drop-background");
    assert_eq!(fills(&prop), ["#203060ff", "#ffffffff"]);
    let at = drawn(&sandbox);
    assert_eq!([at(-20, 0), at(25, 0), at(45, 0)], [WHITE, CLEAR, NAVY]);
    assert!(notes.contains("1 enclosed area in the backdrop's colour kept"), "{notes}");
}

#[test]
fn white_in_an_outline_and_cream_on_white_are_art() {
    let cream = [250, 245, 235, 255];
    for (rim, inside) in [(NAVY, WHITE), (cream, cream)] {
        let plate = |x: f64, y: f64| match libm::hypot(x - 100.0, y - 100.0) {
            _ if x < 100.0 && (y - 100.0).abs() < 9.0 && (10.0..40.0).contains(&x) => RED,
            ..86.0 => inside,
            ..90.0 => rim,
            _ => WHITE,
        };
        let (sandbox, ..) = import_png(smooth([200, 200], plate), "--drop-background");
        let at = drawn(&sandbox);
        assert!((0..4).all(|channel| at(0, 0)[channel].abs_diff(inside[channel]) <= 1), "{:?}", at(0, 0));
        assert_eq!(at(45, 45), CLEAR);
    }
}

#[test]
fn an_update_keeps_the_art_in_place_however_the_page_is_fitted() {
    let page = |[width, height]: [u32; 2], aspect: &str| {
        format!(
            r#"<svg width="{width}" height="{height}" viewBox="100 100 100 100" preserveAspectRatio="{aspect}">
            <rect x="100" y="100" width="100" height="50"/></svg>"#
        )
    };
    let aligns = ["Min", "Mid", "Max"].map(|x| ["Min", "Mid", "Max"].map(|y| format!("x{x}Y{y}")));
    let fits = aligns.as_flattened().iter().flat_map(|it| [format!("{it} meet"), format!("{it} slice")]);
    let sandbox = Sandbox::new();
    sandbox.write("a.svg", page([100, 100], "xMidYMid")).run("import a.svg -o a.prop").exits(0);
    let shapes = sandbox.json("a.prop")["shapes"].take();
    for aspect in fits.chain(["none".into()]) {
        for size in [[300, 200], [200, 300]] {
            sandbox.write("a.svg", page(size, &aspect)).run("import a.svg -o a.prop --update").exits(0);
            assert_eq!(sandbox.json("a.prop")["shapes"], shapes, "{aspect} in {size:?}");
        }
    }
}

#[test]
fn tangled_art_passes_strict_validation() {
    let mut rng = Rng::with_seed(5);
    let sandbox = Sandbox::new();
    let paints = [
        r#"fill="red""#,
        r#"fill="red" stroke="blue" stroke-linejoin="round""#,
        r#"fill="none" stroke="blue" stroke-width="4""#,
        r#"fill="none" stroke="blue" stroke-linejoin="round" stroke-linecap="round""#,
    ];
    for case in 0..96 {
        let points: String = (0..6).map(|_| format!("{} {} ", rng.u8(..100), rng.u8(..100))).collect();
        let tag = rng.choice(["polygon", "polyline"]).unwrap();
        let origin = rng.choice(["", r#"<circle id="pivot:origin" cx="50" cy="50" r="1"/>"#]).unwrap();
        let art = format!(r#"<{tag} points="5 5 95 5 50 95 {points}" {}/>{origin}"#, paints[case % 4]);
        sandbox.write(&format!("{case}.svg"), svg(&art));
    }
    sandbox.run("import . -o out").exits(0);
    sandbox.run("validate --strict out").exits(0);
}

#[test]
fn a_handle_that_is_a_line_gets_a_body_if_the_origin_is_on_it() {
    let handle = r#"<path d="M50 50V90" stroke="red" stroke-width="8" stroke-linecap="round"/>"#;
    let (sandbox, prop, _) = import(&format!(r#"<rect x="20" y="20" width="60" height="30"/>{handle}"#), "");
    assert_eq!(column(&prop["shapes"], "shape_type"), ["polygon"; 2]);
    sandbox.run("validate --strict a.prop").exits(0);
}

#[test]
fn a_warning_that_the_art_asks_for_is_passed_on() {
    let (_, _, notes) = import(&(square("") + r#"<circle id="grip:far" cx="99" cy="25" r="1"/>"#), "");
    assert!(notes.contains("grip \"far\" is 125 px from the nearest shape"), "{notes}");
}

#[test]
fn only_art_with_a_deep_hollow_collides_by_its_outline() {
    let tub = r#"<path d="M0 30h5v25h90v-25h5v30h-100z"/>"#;
    let bucket = r#"<path d="M10 10L25 90H75L90 10" fill="none" stroke="red" stroke-width="4"/>"#;
    let ring = r#"<circle cx="50" cy="50" r="40" fill="none" stroke="red" stroke-width="8"/>"#;
    let bowl = r#"<path d="M5 30a45 45 0 0 0 90 0" fill="none" stroke="red" stroke-width="6"/>"#;
    let shield = r#"<path d="M10 10h80v80h-80zM16 16h21v68h-21zM40 16h20v68h-20zM63 16h21v68h-21zM13 13v74h74v-74z"/>"#;
    let sword = r#"<path d="M0 48h20v-12h4v11h76v6h-76v11h-4v-12h-20z"/>"#;
    let hammer = r#"<path d="M0 47h80v-20h20v46h-20v-20h-80z"/>"#;
    let hoe = r#"<path d="M0 20h100v50h-8v-44h-92z"/>"#;
    for turn in [0, 40] {
        let collision = |art| {
            let body = format!(r#"<g transform="rotate({turn} 50 50)">{art}</g>"#);
            import(&body, "").1["collision"].take()
        };
        assert_eq!([tub, bucket, ring, bowl].map(collision), ["outline"; 4]);
        assert_eq!([sword, hammer, hoe, shield].map(collision), [const { Value::Null }; 4]);
    }

    let sandbox = Sandbox::new();
    sandbox.write("a.svg", svg(tub).replace("<svg ", r#"<svg data-collision="hull" "#));
    sandbox.run("import a.svg -o a.prop").exits(0);
    sandbox.run("export svg a.prop -o b.svg").exits(0);
    sandbox.run("import b.svg -o b.prop").exits(0);
    assert_eq!(
        ["a.prop", "b.prop"].map(|name| sandbox.json(name)["collision"].take()),
        [const { Value::Null }; 2]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn other_files_in_the_working_folder_bring_no_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("imported.prop", "{}").write("Imported.prop", "{}");
    let output = sandbox.write("a.svg", svg(&square(""))).run("import a.svg -o a.prop").exits(0);
    assert_eq!(output.stderr, "");
}

#[test]
fn an_outline_that_is_too_intricate_to_search_is_still_untangled() {
    let corner = |index: u32| {
        let radius = if index.is_multiple_of(2) { 1.5 } else { 50.0 };
        let (sin, cos) = libm::sincos((360.0 * f64::from(index) / 12_000.0).to_radians());
        format!("{:.5},{:.5}", 50.0 + radius * cos, 50.0 + radius * sin)
    };
    let mut corners: Vec<_> = (0..12_000).map(corner).collect();
    // The first and the last spike cross, and the search gives up before it compares them.
    corners.swap(1, 11_999);
    let points = corners.join(" ");
    let star = format!(r#"<polygon points="{points}" fill="none" stroke="red" stroke-linejoin="round"/>"#);
    let sandbox = Sandbox::new();
    sandbox.write("a.svg", svg(&star)).run("import a.svg -o a.prop --size 2000").exits(0);
    let prop = sandbox.json("a.prop");
    assert_eq!(column(&prop["shapes"], "shape_type").pop().unwrap(), "line");
}
