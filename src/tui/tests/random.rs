//! Seeded nonsense. `STICKSTAGE_FUZZ_SEEDS` runs more of it.

use fastrand::Rng;

use super::*;

/// Everything but the keys that leave a file or write one.
const KEYS: &str = "1 2 3 4 5 6 a a a b c d d D e f F g G h H i I j J k K l L m N p r R s t u U v w x X z E enter enter enter enter esc esc tab tab \
                    backtab left right up down shift-left shift-up home end pageup space [ ] { } < > + - 0 . , ! ? / backspace";
const TEXTS: [&str; 8] = ["3", "-0.5", "1e308", "nan", "日本語e\u{301}\u{200d}👩‍👩‍👧", "\x1b[31m\n", "#f80", ""];

fn stumble(session: &mut Session, rng: &mut Rng, steps: usize) {
    let keys: Vec<_> = KEYS.split_whitespace().collect();
    for _ in 0..steps {
        let area = session.terminal.backend().buffer().area;
        let mut place = || (rng.u16(..=area.width), rng.u16(..area.height.saturating_sub(2).max(1)));
        let at = place();
        let to = place();
        match rng.u8(..40) {
            0 => {
                _ = session
                    .resize([0, 1, 2, 7, 30, 80, 120][rng.usize(..7)], [0, 1, 3, 9, 24, 30][rng.usize(..6)])
            }
            1 => _ = session.resize(80, 24),
            2 | 3 => _ = session.typing(TEXTS[rng.usize(..TEXTS.len())]),
            4 => _ = session.pass(rng.f64() / 2.0),
            5 => {
                _ = session.mouse(
                    [MouseEventKind::ScrollUp, MouseEventKind::ScrollDown, MouseEventKind::Moved]
                        [rng.usize(..3)],
                    at,
                )
            }
            6 => {
                _ = session
                    .mouse(MouseEventKind::Down(MouseButton::Right), at)
                    .mouse(MouseEventKind::Drag(MouseButton::Right), to)
            }
            16 => _ = session.right_click(at),
            // The help has entries for the keys that are left out above.
            _ if session.screen().contains("Keys")
                || area.width < 30
                || area.height < 9 && session.app.env.message.is_none() =>
            {
                _ = session.keys("tab ? esc")
            }
            7..12 => _ = session.click(at),
            12..16 => _ = session.drag(at, to),
            _ => _ = session.keys(keys[rng.usize(..keys.len())]),
        }
    }
}

#[test]
fn nonsense_never_panics_and_undoing_it_all_restores_the_bytes() {
    let seeds = std::env::var("STICKSTAGE_FUZZ_SEEDS").map_or(2, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        for path in ["props/halberd.prop", "props/a_faulty.prop", "scenes/greeting.scene"] {
            let mut session = Session::open(path);
            // Saving gives a prop the origin that it lacks.
            session.keys("ctrl-s");
            let mut session = Session::within(session.folder, path);
            let original = session.file(path);
            stumble(&mut session, &mut Rng::with_seed(seed), 350);
            session.resize(80, 24).keys("esc esc esc");
            while !session.keys("u").screen().contains("nothing to undo") {
                assert!(!session.app.is_over(), "seed {seed}, {path}");
            }
            session.keys("ctrl-s");
            assert!(session.file(path) == original, "seed {seed}, {path}");
        }
        stumble(&mut Session::open(""), &mut Rng::with_seed(seed), 150);
    }
}

#[test]
fn every_screen_and_dialog_draws_at_every_small_size() {
    for (path, keys) in [
        ("", "tab"),
        ("props/sword.prop", "r"),
        ("props/sword.prop", "?"),
        ("scenes/greeting.scene", "4 b"),
        ("scenes/greeting.scene", "d right right a s"),
    ] {
        let mut session = Session::open(path);
        let before = session.keys(keys).typing("日本e\u{301}").screen();
        for (width, height) in
            (0..40).step_by(3).chain([1, 2]).flat_map(|width| (0..9).map(move |height| (width, height)))
        {
            session.resize(width, height);
        }
        assert_eq!(session.resize(80, 24).screen(), before);
    }
}
