//! Skits, damaged by the word and by the line as a writer would, and by the byte.

use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;

use super::harness::fuzz_cases;
use super::mutation::damaged;
use super::samples::samples;
use crate::check::beats;
use crate::json::Document;
use crate::skit::{self, Draft, Skit};
use crate::sources::{Memory, Roots};

const ODDITIES: [&str; 24] = [
    ":",
    "：",
    ",",
    "\"",
    "“",
    "(",
    ")",
    "#",
    ".",
    "\t",
    "\r",
    "\n  ",
    "\u{feff}",
    "\u{301}",
    "İ",
    "😀",
    "the",
    "a",
    "while",
    ", while",
    "and",
    "cast:",
    "9e99",
    "../x.prop",
];

fn reworded(samples: &[String], rng: &mut Rng) -> String {
    let mut lines = Vec::from_iter(rng.choice(samples).unwrap().lines().map(String::from));
    for _ in 0..rng.usize(1..4) {
        let [at, other] = [(); 2].map(|()| rng.usize(..lines.len()));
        let source = if rng.bool() { lines.join(" ") } else { rng.choice(samples).unwrap().clone() };
        let word = match rng.u8(..3) {
            0 => rng.choice(ODDITIES),
            _ => rng.choice(Vec::from_iter(source.split_whitespace())),
        };
        let mut words = Vec::from_iter(lines[at].split(' '));
        let place = rng.usize(..words.len());
        match rng.u8(..7) {
            0 => words[place] = word.unwrap_or_default(),
            1 => words.insert(place, word.unwrap_or_default()),
            2 => _ = words.remove(place),
            3 => words.extend([", while", &lines[other]]),
            4 => words = vec![&lines[other]],
            5 => words.clear(),
            _ => {
                lines.swap(at, other);
                continue;
            }
        }
        lines[at] = words.join(" ");
    }
    lines.join("\n")
}

fn case(samples: &[String], rng: &mut Rng) -> String {
    let text = reworded(samples, rng);
    if rng.u8(..5) == 0 { damaged(&text, rng) } else { text }
}

fn read(
    text: &str,
    read: fn(&Document, &Path, &Roots) -> crate::json::Reading<Skit>,
) -> Option<(Skit, usize)> {
    let reading =
        read(&Document::new(text), Path::new("a.skit"), &Roots::within(Arc::new(Memory::default())));
    for found in &reading.diagnostics {
        assert!(text.get(found.span.clone()).is_some() && found.pointer.is_empty(), "{found:?}");
    }
    Some((reading.value?, reading.diagnostics.iter().filter(|found| skit::stops_staging(found)).count()))
}

#[test]
fn reading() {
    let samples = samples(&["skits", "tests/skits"], ".skit");
    let roots = Roots::within(Arc::new(Memory::default()));
    let exercise = |text: &String, rng: &mut Rng| {
        let (skit, errors) = read(text, Skit::checked)?;
        let tokens = &skit.script.tokens;
        assert!(tokens.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start), "{tokens:?}");
        let document = Document::new(text);
        if let Ok(patch) = skit::formatting(&document) {
            let formatted = document.patched(&patch);
            assert!(skit::formatting(&formatted).unwrap().is_empty());
            assert_eq!(read(formatted.text(), Skit::checked)?.1, errors);
        }
        let draft = |document: &Document| Draft::read(document, Path::new("a.skit"), &roots).ok();
        if let Some(who) = rng.choice(Vec::from_iter(skit.script.all())) {
            let _ = skit::renaming(&document, &draft(&document)?, who, rng.choice(ODDITIES)?, draft);
        }
        (errors == 0).then_some(())
    };
    fuzz_cases(400, |rng| case(&samples, rng), exercise);
}

#[test]
fn staging() {
    let samples = samples(&["skits", "tests/skits"], ".skit");
    let exercise = |text: &String, _: &mut Rng| {
        let (skit, _) = read(text, Skit::read)?;
        let staged = skit.staged?;
        beats::unmet(&skit.script, &staged.book, &Document::new(text), &staged.scene, None);
        Some(())
    };
    // Most damage stops a skit before it is staged.
    let is_sound = |text: &String| read(text, Skit::checked).is_some_and(|(_, errors)| errors == 0);
    let generate = |rng: &mut Rng| std::iter::repeat_with(|| case(&samples, rng)).find(is_sound).unwrap();
    fuzz_cases(8, generate, exercise);
}
