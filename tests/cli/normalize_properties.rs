//! Seeded random props, through the library's normalizer.

use fastrand::Rng;
use stickstage::{Diagnostic, Severity, normalize, normalize_lossy};

const IDS: &[&str] = &[
    "origin",
    "origin",
    "Origin",
    "grip",
    "grip",
    "grip_2",
    "Grip!",
    "",
    "9",
    "é",
    "a_",
    "this_name_is_much_too_long_to_be_an_id",
];
const KEYS: &[&str] = &[
    "role",
    "x",
    "y",
    "rotation_deg",
    "z_index_offset",
    "allowed_hands",
    "note",
    "rotation",
    "position",
    "id",
];
const VALUES: &[&str] = &[
    "0",
    "-0.0",
    "1.0",
    "5",
    "6",
    "-2.5",
    "180",
    "-180",
    "179.99999999999997",
    "-180.00000000001",
    "697.07",
    "1e99999",
    "1e308",
    "null",
    "true",
    "[]",
    "{\"a\": 1}",
    "{\"x\": 3, \"y\": 4}",
    "[{\"id\": \"Tip\", \"x\": 7}, {}]",
    "\"12.5\"",
    "\"900\"",
    "\"nan\"",
    "\"grip\"",
    "\" Pivot\"",
    "\"pivot\"",
    "\"both\"",
    "\"Left Only\"",
    "\"\"",
];

fn pick(rng: &mut Rng, from: &[&'static str]) -> &'static str {
    from[rng.usize(..from.len())]
}

fn object(rng: &mut Rng, gap: &str, keys: &[&'static str], value: impl Fn(&mut Rng) -> String) -> String {
    let members: Vec<_> =
        (0..rng.usize(..8)).map(|_| format!("{gap}\"{}\": {}", pick(rng, keys), value(rng))).collect();
    let trailing = if !members.is_empty() && rng.u8(..5) == 0 { "," } else { "" };
    format!("{{{}{trailing}{gap}}}", members.join(","))
}

#[test]
fn normalizing_settles_in_one_pass_and_touches_only_anchors() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..3000 {
        let gap = pick(&mut rng, &["", " ", "\n  ", "\r\n\t"]);
        let scalar = |rng: &mut Rng| pick(rng, VALUES).to_owned();
        let entry =
            |rng: &mut Rng| if rng.u8(..6) == 0 { scalar(rng) } else { object(rng, gap, KEYS, scalar) };
        let anchors = if rng.u8(..12) == 0 { scalar(&mut rng) } else { object(&mut rng, gap, IDS, entry) };
        let head = format!("{{{gap}\"version\": 1.0,{gap}\"big\": 9007199254740993,{gap}\"anchors\": ");
        let tail = format!(",{gap}\"anchors_note\" :[ 0.570710678118 , ]{gap}}}");
        let text = format!("{head}{anchors}{tail}");

        let (once, found) = normalize_lossy(&text).unwrap();
        assert!(once.starts_with(&head) && once.ends_with(&tail), "{text}\nbecame\n{once}");
        assert_eq!(once != text, found.iter().any(|found| found.repair.is_some()), "{text}");
        for found in &found {
            if let Some(repair) = found.repair.as_ref().filter(|repair| repair.lossy)
                && let Some(old) = &repair.old
            {
                assert!(found.problem.contains(old), "{found} doesn't quote its loss");
            }
        }

        let (twice, left) = normalize_lossy(&once).unwrap();
        assert_eq!(twice, once, "from {text}");
        assert!(
            left.iter().all(|found| found.repair.is_none() && found.severity == Severity::Warning),
            "{left:?}"
        );

        let (careful, _) = normalize(&text).unwrap();
        let (again, left) = normalize(&careful).unwrap();
        assert_eq!(again, careful, "from {text}");
        let is_lossy = |found: &&Diagnostic| found.repair.as_ref().is_some_and(|repair| repair.lossy);
        let [before, after] = [&found, &left].map(|all| all.iter().filter(is_lossy).count());
        assert_eq!(before, after, "{text}\nbecame\n{careful}");
    }
}
