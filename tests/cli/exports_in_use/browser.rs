//! In Chromium, which must be on the `PATH` as `chromium`.

use std::os::unix::fs::MetadataExt;

use super::{MOMENTS, assert_alike, generator, run};
use crate::support::{Sandbox, pretty};

/// Shows nothing of the page but its picture, at its own size.
const ONLY_THE_PICTURE: &str =
    "<style>figure > svg { position: fixed; inset: 0; width: 1280px !important; z-index: 1 }</style>";

/// `page` may end in a fragment.
fn chromium(sandbox: &Sandbox, options: &str, page: &str) -> String {
    // Chromium refuses to run as root with its sandbox.
    let is_root = sandbox.path("").metadata().unwrap().uid() == 0;
    let args = format!(
        "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update --disable-sync \
         --disable-quic --hide-scrollbars --user-data-dir=.browser {} {options} file://{}",
        if is_root { "--no-sandbox" } else { "" },
        sandbox.path(page).display()
    );
    run(sandbox, &["chromium"], &args).stdout
}

/// Runs a script once the page has loaded, and returns what it gives.
fn evaluate(sandbox: &Sandbox, page: &str, body: &str) -> String {
    let script = format!(
        "<script>addEventListener('load', () => setTimeout(async () => {{ document.title = await (async () => {{ {body} }})(); }}));</script>"
    );
    sandbox.write("test.html", sandbox.text(page) + &script);
    let dom =
        chromium(sandbox, "--force-prefers-reduced-motion --virtual-time-budget=500 --dump-dom", "test.html");
    dom.split("<title>").nth(1).unwrap().split("</title>").next().unwrap().into()
}

#[test]
#[ignore = "it needs Chromium"]
fn a_page_looks_like_our_own_frames() {
    let sandbox = Sandbox::with(&["props", "scenes"]);
    for (scene, ticks) in MOMENTS {
        sandbox.run(&format!("simulate scenes/{scene}.scene --record a.html")).exits(0);
        sandbox.write("a.html", sandbox.text("a.html") + ONLY_THE_PICTURE);
        for tick in ticks {
            let page = format!("a.html#t={}", f64::from(*tick) / 60.0);
            chromium(&sandbox, "--window-size=1280,720 --screenshot=frame.png", &page);
            assert_alike(&sandbox, scene, *tick, "frame.png");
        }
    }
}

#[test]
#[ignore = "it needs Chromium"]
fn the_player_steps_seeks_and_shows_any_text_as_text() {
    let sandbox = Sandbox::with(&["props", "scenes"]);
    let mut scene = generator::scene(1);
    scene["scene_name"] = "</title><script>alert(1)</script>".into();
    scene["objects"][3]["action_queue"][0] =
        serde_json::json!({"type": "speak", "text": "<img src=x>&lt;", "duration": 1});
    sandbox.write("a.scene", pretty(&scene)).run("simulate a.scene --record a.html").exits(0);
    let steps = "
        const press = (key, shiftKey) => dispatchEvent(new KeyboardEvent('keydown', {key, shiftKey}));
        const shown = () => Math.round(document.querySelector('svg').getCurrentTime() * 60);
        const seen = [document.scripts.length, document.images.length];
        press('ArrowRight', true); press('ArrowRight'); seen.push(shown());
        document.querySelector('#back').click(); seen.push(shown());
        press('Home'); press('ArrowLeft'); seen.push(shown());
        const lines = [...document.querySelectorAll('li button')];
        lines.findLast((line) => line.textContent.includes('<img src=x>&lt;')).click();
        seen.push(shown(), document.querySelector('#time').textContent.slice(0, 8));
        press('-'); press(' ');
        return [...seen, document.querySelector('#speed').value, document.querySelector('#play').textContent].join(' ');";
    assert_eq!(evaluate(&sandbox, "a.html", steps), "2 0 61 60 0 60 00:01.00 0.5 Pause");
}

#[test]
#[ignore = "it needs Chromium"]
fn the_player_has_the_sound_of_the_film() {
    let sandbox = Sandbox::with(&["props", "scenes"]);
    sandbox.run("simulate scenes/sparring.scene --record a.html --pause-at 6").exits(0);
    sandbox.run("export godot scenes/sparring.scene -o game --limit 6").exits(0);
    let cutscene = sandbox.text("game/stickstage/sounds/sparring.tres");
    let exact = cutscene.split("PackedByteArray(").nth(1).unwrap().split(')').next().unwrap();
    // The browser's clock runs on while it unzips, unless a timer is due.
    let compare = format!(
        "const ticking = setInterval(() => {{}}, 0);
         const {{ buffer }} = await loadAudio(document.querySelector('#sound').dataset);
         clearInterval(ticking);
         const exact = new Int16Array(Uint8Array.from(atob({exact}), (it) => it.charCodeAt(0)).buffer);
         let [signal, noise] = [0, 0];
         for (const side of [0, 1]) buffer.getChannelData(side).subarray(0, 5 * 24000).forEach((sample, index) => {{
           signal += sample ** 2;
           noise += (sample - exact[2 * index + side] / 32768) ** 2;
         }});
         return 10 * Math.log10(signal / noise);"
    );
    let decibels: f64 = evaluate(&sandbox, "a.html", &compare).parse().unwrap();
    println!("The noise is {decibels:.1} dB under the sound");
    assert!(decibels > 30.0, "{decibels}");
}

#[test]
#[ignore = "it needs Chromium"]
fn a_report_plays_both_versions_from_the_first_event_that_differs() {
    let sandbox = Sandbox::with(&["props", "scenes"]);
    sandbox.copy_in(&sandbox.path("scenes/greeting.scene"), "scenes/old.scene");
    sandbox.replace("scenes/greeting.scene", "\"duration\": 1.5", "\"duration\": 2.5");
    sandbox
        .run("diff --files scenes/old.scene scenes/greeting.scene --report report")
        .exits(0)
        .says("differ at 00:04.50");
    let times =
        "return [...document.querySelectorAll('figure > svg')].map((it) => it.getCurrentTime()).join(' ');";
    assert_eq!(evaluate(&sandbox, "report/scenes/greeting.scene.play.html", times), "4.5 4.5");
}
