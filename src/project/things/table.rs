//! The built-in things, from `things.txt`.

use std::sync::LazyLock;

use super::thing::{Thing, Work};
use super::words::Name;
use crate::base::words::Keyword;

fn any_of<K: Keyword>(text: &str) -> Option<Vec<K>> {
    text.split('|').filter(|word| *word != "-").map(K::parse).collect()
}

fn name(text: &str) -> Option<Name> {
    match text.trim().strip_prefix('~') {
        Some(text) => Some(Name { is_weak: true, ..Name::new(text)? }),
        None => Name::new(text),
    }
}

fn thing(line: &str) -> Option<Thing> {
    let (facts, names) = line.split_once(':')?;
    let [length, holds, ends, work, hands] = facts.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    Some(Thing {
        names: names.split(',').map(name).collect::<Option<_>>()?,
        length_cm: length.parse().ok()?,
        holds: any_of(holds)?,
        ends: any_of(ends)?,
        work: Work::parse(work)?,
        takes_two_hands: hands == "2",
        is_own: false,
    })
}

pub(super) fn built_in() -> &'static [Thing] {
    static THINGS: LazyLock<Vec<Thing>> = LazyLock::new(|| {
        let lines = include_str!("things.txt").lines().filter(|it| !it.is_empty() && !it.starts_with('#'));
        lines.map(|line| thing(line).expect("a test reads every line")).collect()
    });
    &THINGS
}
