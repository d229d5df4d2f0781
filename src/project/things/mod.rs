//! What a name says of a thing: how long it is, how it is held and what it does.

mod table;
mod thing;
mod words;

pub(crate) use thing::{End, Hold, Thing, Work};
use words::Text;

/// A thing that a text names.
#[derive(Clone, Copy)]
pub(crate) struct Named<'a> {
    pub name: &'a str,
    pub thing: &'a Thing,
}

/// There are several if one name stands for several things.
fn best_named<'a>(text: &str, things: &'a [Thing]) -> Vec<Named<'a>> {
    let text = Text::new(text);
    let mut found = Vec::new();
    for thing in things {
        let fits = thing.names.iter().rev().filter_map(|name| Some((name.fit(&text)?, name)));
        if let Some((fit, name)) = fits.max_by_key(|(fit, _)| *fit) {
            found.push((fit, Named { name: &name.text, thing }));
        }
    }
    let best = found.iter().map(|(fit, _)| *fit).max();
    found.into_iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, named)| named).collect()
}

/// What each text names, in their order. `own` come before the built-in things.
pub(crate) fn named<'a>(texts: &[&str], own: &'a [Thing]) -> Vec<Named<'a>> {
    let among = |things| texts.iter().flat_map(|text| best_named(text, things)).collect::<Vec<_>>();
    let found = among(own);
    if found.is_empty() { among(table::built_in()) } else { found }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_among_the_words_that_people_put_around_it() {
        for (text, expected) in [
            ("art_017", vec![]),
            ("Layer 1", vec![]),
            ("monkey", vec![]),
            ("password", vec![]),
            ("IronSword02", vec!["sword"]),
            ("sword_iron_v2", vec!["sword"]),
            ("firesword", vec!["sword"]),
            ("pack-emoji-flat-kitchen-knife", vec!["kitchen knife"]),
            ("axe-battle", vec!["battle axe"]),
            ("babybottle", vec!["baby bottle"]),
            ("BASEBALL BAT", vec!["baseball bat"]),
            ("Shopping Bags", vec!["shopping bag"]),
            ("torches", vec!["torch", "torch"]),
            ("wine", vec!["wine"]),
            ("bottle of wine", vec!["wine bottle"]),
            ("basket with a teapot", vec!["basket"]),
            ("guitar case", vec!["case"]),
            ("magnifying-glass-tilted-left", vec!["magnifying glass"]),
        ] {
            let found: Vec<_> = named(&[text], &[]).iter().map(|it| it.name).collect();
            assert_eq!(found, expected, "{text}");
        }
    }

    #[test]
    fn every_built_in_name_finds_its_own_thing() {
        let things = table::built_in();
        assert!(things.len() > 300);
        for thing in things {
            assert_eq!(thing.holds.contains(&Hold::Shaft), !thing.ends.is_empty(), "{thing:?}");
            for name in &thing.names {
                assert!(named(&[&name.text], &[]).iter().any(|it| std::ptr::eq(it.thing, thing)), "{name:?}");
            }
        }
    }
}
