//! Fitting words to a table of forms, and saying what is wrong with those that fit none.

use std::ops::Range;

use super::grammar::{Filling, Form, SYNONYMS, Slot};
use super::names::Names;
use super::words::{Piece, Word, bare, key_of, span_of};
use crate::base::escape::excerpt;
use crate::base::words::{Keyword, advice, nearest};
use crate::json::{Finding, Span};
use crate::model::clip::BundledClip;
use crate::model::rig::Mood;
use crate::model::scene::time;
use crate::model::sound::NamedSound;
use crate::skit::lints;
use crate::skit::script::{Member, Role, Side, Token, Who, Written, is_path};

/// Words in a beat or a detail, at most. Every way to share them among a form's slots is tried.
const MAX_WORDS: usize = 40;
/// Names that an advice lists, at most.
const LISTED_NAMES: usize = 8;

/// Why some words mean nothing.
pub(super) struct Mistake {
    pub finding: Finding,
    /// The key of the name that is unknown, if that is the cause.
    pub unknown_name: Option<String>,
}

impl From<Finding> for Mistake {
    fn from(finding: Finding) -> Self {
        Self { finding, unknown_name: None }
    }
}

pub(super) struct Fitted<T> {
    pub value: T,
    pub tokens: Vec<Written<Token>>,
}

/// One way to share some words among the terms of a form.
struct Fit<'t, T> {
    form: &'t Form<T>,
    /// For each term.
    ranges: Vec<Range<usize>>,
}

pub(super) struct Fitter<'a> {
    pub names: &'a Names,
    pub members: &'a [Member],
    pub piece: Piece<'a>,
}

/// The clip that some words stand for: `wave`, `waves`, `shakes her head`.
pub(super) fn clip_named(words: &[Word]) -> Option<BundledClip> {
    let is_filler =
        |word: &&Word| word.is_article() || ["his", "her", "their", "its"].contains(&&*word.folded);
    let kept = words.iter().filter(|word| !is_filler(word)).flat_map(|word| word.folded.split('_'));
    let stem = |word| if word == "punches" { "punch" } else { str::strip_suffix(word, 's').unwrap_or(word) };
    BundledClip::parse(&Vec::from_iter(kept.map(stem)).join("_"))
}

/// As a beat has it: `waves`, `shakes head`.
pub(crate) fn clip_verb(clip: BundledClip) -> String {
    match clip.name().split_once('_') {
        Some((verb, rest)) => format!("{verb}s {rest}"),
        None if clip == BundledClip::Punch => "punches".into(),
        None => format!("{clip}s"),
    }
}

/// Adds each way that the rest of the words, from `at`, fit the rest of the terms.
fn share(
    terms: &[&str],
    words: &[Word],
    at: usize,
    so_far: &mut Vec<Range<usize>>,
    found: &mut Vec<Vec<Range<usize>>>,
) {
    let Some((term, later)) = terms.split_first() else {
        if words[at..].iter().all(Word::is_comma) {
            found.push(so_far.clone());
        }
        return;
    };
    let next = at + words[at..].iter().take_while(|word| word.is_article() || word.is_comma()).count();
    let ranges = match Slot::named(term) {
        Some(slot) => {
            let fits = |range: &Range<usize>| match slot {
                Slot::Clip => range.len() <= 3 && clip_named(&words[range.clone()]).is_some(),
                _ => !bare(&words[range.clone()]).is_empty(),
            };
            let first_end = if later.is_empty() { words.len() } else { at + 1 };
            Vec::from_iter((first_end..=words.len()).map(|end| at..end).filter(fits))
        }
        None if words.get(next).is_some_and(|word| term.split('|').any(|it| it == word.folded)) => {
            Vec::from_iter(Some(next..next + 1))
        }
        None => return,
    };
    for range in ranges {
        so_far.push(range.clone());
        share(later, words, range.end, so_far, found);
        so_far.pop();
    }
}

impl<T> Fit<'_, T> {
    fn fixed_words(&self) -> usize {
        self.form.terms().filter(|term| Slot::named(term).is_none_or(|slot| slot == Slot::Clip)).count()
    }
}

impl Fitter<'_> {
    /// `Err(None)` if the words have none of the forms.
    pub fn fit<T>(&self, forms: &[Form<T>], words: &[Word]) -> Result<Fitted<T>, Option<Mistake>> {
        if words.len() > MAX_WORDS {
            return Err(None);
        }
        let mut fits = Vec::new();
        let has_verb =
            |form: &&Form<T>| form.verb().is_none_or(|verb| words.iter().any(|word| word.folded == verb));
        for form in forms.iter().filter(has_verb) {
            let mut found = Vec::new();
            share(&Vec::from_iter(form.terms()), words, 0, &mut Vec::new(), &mut found);
            fits.extend(found.into_iter().map(|ranges| Fit { form, ranges }));
        }
        // The mistake to report is that of the fit which gets the farthest, and then has the most fixed words.
        fits.sort_by_key(|fit| std::cmp::Reverse(fit.fixed_words()));
        let mut best: Option<(usize, Option<Mistake>)> = None;
        for fit in &fits {
            match self.fill(fit, words) {
                Ok(fitted) => return Ok(fitted),
                Err((terms, mistake)) if best.as_ref().is_none_or(|(most, _)| terms > *most) => {
                    best = Some((terms, mistake));
                }
                Err(_) => {}
            }
        }
        Err(best.and_then(|(_, mistake)| mistake))
    }

    /// The error says how many terms were sound.
    fn fill<T>(&self, fit: &Fit<'_, T>, words: &[Word]) -> Result<Fitted<T>, (usize, Option<Mistake>)> {
        let mut filling = Filling::default();
        let mut tokens = Vec::new();
        for (index, (term, range)) in fit.form.terms().zip(&fit.ranges).enumerate() {
            let own = bare(&words[range.clone()]);
            match Slot::named(term) {
                Some(slot) => {
                    self.fill_slot(slot, own, &mut filling, &mut tokens).map_err(|it| (index, it))?
                }
                None => tokens.push(Written::at(span_of(own), Token::Verb)),
            }
        }
        Ok(Fitted { value: (fit.form.build)(&filling), tokens })
    }

    fn fill_slot(
        &self,
        slot: Slot,
        words: &[Word],
        filling: &mut Filling,
        tokens: &mut Vec<Written<Token>>,
    ) -> Result<(), Option<Mistake>> {
        let span = span_of(words);
        let key = key_of(words);
        let written = self.piece.within(&span);
        let text = written.unquoted().unwrap_or(written).text;
        let is_free = self.names.get(&key).is_none();
        let unknown = |what: &str, remedy: String| {
            let problem = format!("\"{}\" is not {what}", excerpt(text));
            Some(lints::UNKNOWN_WORD.at(span.clone(), problem, remedy).into())
        };
        let mut keep = |text: &str, token| {
            filling.text = Some(Written::at(span.clone(), text.into()));
            token
        };
        let token = match slot {
            Slot::Surface if is_free && ["floor", "ground"].contains(&&*key) => Token::Choice,
            Slot::Toward | Slot::Way if is_free && ["left", "right"].contains(&&*key) => {
                filling.side = Some(if key == "left" { Side::Left } else { Side::Right });
                Token::Choice
            }
            Slot::Members if is_free && words.iter().any(|word| word.is_comma() || word.folded == "and") => {
                let each = words.split(|word| word.is_comma() || word.folded == "and").map(bare);
                let mut each = each.filter(|name| !name.is_empty()).peekable();
                each.peek().ok_or(None)?;
                return each.try_for_each(|name| self.fill_slot(Slot::Member, name, filling, tokens));
            }
            Slot::Figure
            | Slot::Thing
            | Slot::Surface
            | Slot::Way
            | Slot::Member
            | Slot::Members
            | Slot::Toward => {
                let who = self.member(slot, words)?;
                filling.members.push(who);
                Token::Name(who)
            }
            Slot::Mood => {
                filling.mood = Some(Mood::parse(&key).ok_or_else(|| unknown("a mood", Mood::advice(&key)))?);
                Token::Choice
            }
            Slot::Time => {
                let remedy = || "write a number of seconds up to 3600, as in \"pause 2 s\"".into();
                filling.ticks = seconds_in(text).ok_or_else(|| unknown("a time", remedy()))?;
                Token::Number
            }
            Slot::Clip | Slot::ClipFile => match clip_named(words) {
                Some(clip) => keep(clip.name(), Token::Verb),
                None if is_path(text) => keep(text, Token::Text),
                None => {
                    return Err(unknown(
                        "a clip",
                        format!("{}, or give the path of a .clip file", BundledClip::advice(&key)),
                    ));
                }
            },
            Slot::Sound => match NamedSound::parse(&key) {
                Some(sound) => keep(sound.name(), Token::Choice),
                None if is_path(text) => keep(text, Token::Text),
                None => {
                    let known = nearest(&key, NamedSound::NAMES.iter().copied()).map_or_else(
                        || format!("use one of {}", NamedSound::NAMES.join(", ")),
                        |_| NamedSound::advice(&key),
                    );
                    return Err(unknown("a sound", format!("{known}, or give the path of a file")));
                }
            },
            Slot::Asset => keep(text, Token::Text),
        };
        tokens.push(Written::at(span, token));
        Ok(())
    }

    /// `Err(None)` if the words are a name and then more, so that the form is what is wrong.
    pub fn member(&self, slot: Slot, words: &[Word]) -> Result<Who, Option<Mistake>> {
        let role = slot.role();
        let suits = |who: Who| role.is_none_or(|role| self.members[who.0].role == role);
        let span = span_of(words);
        match self.names.find(words) {
            Some(who) if suits(who) => Ok(who),
            Some(who) => Err(Some(self.wrong_role(who, span).into())),
            None if self.names.at_start_of(words).is_some() => Err(None),
            None => Err(Some(self.unknown_name(words, role))),
        }
    }

    fn wrong_role(&self, who: Who, span: Span) -> Finding {
        let member = &self.members[who.0];
        let (problem, remedy) = match member.role {
            Role::Thing => {
                ("is a thing, and this needs one of the cast", "name a figure, or list it under cast:")
            }
            Role::Figure => ("is one of the cast, and this needs a thing", "name one of the things"),
        };
        lints::IMPOSSIBLE_BEAT.at(span, format!("{} {problem}", member.called()), remedy)
    }

    pub fn unknown_name(&self, words: &[Word], role: Option<Role>) -> Mistake {
        let key = key_of(words);
        let span = span_of(words);
        let suits = |member: &Member| role.is_none_or(|role| member.role == role);
        let (lists, keys) = match role {
            Some(Role::Figure) => ("in the cast", "cast:"),
            Some(Role::Thing) => ("among the things", "things:"),
            None => ("in the cast or among the things", "cast: or things:"),
        };
        let known = Vec::from_iter(self.members.iter().filter(|it| suits(it)).map(|it| it.name.as_str()));
        let remedy = match self.names.nearest(&key, |who| suits(&self.members[who.0])) {
            Some(who) => {
                format!("write \"{}\" if you meant that, or list it under {keys}", self.members[who.0].name)
            }
            None if (1..=LISTED_NAMES).contains(&known.len()) => {
                format!("use one of {}, or list it under {keys}", known.join(", "))
            }
            None => format!("list it on an indented line under {keys}"),
        };
        let problem = format!("\"{}\" is not {lists}", excerpt(self.piece.within(&span).text));
        Mistake { finding: lints::UNKNOWN_NAME.at(span, problem, remedy), unknown_name: Some(key) }
    }
}

/// `2`, `2 s`, `1.5 seconds`, `for 2s`.
fn seconds_in(text: &str) -> Option<u32> {
    let text = text.to_ascii_lowercase();
    let text = text.strip_prefix("for").unwrap_or(&text).trim();
    let number = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let is_seconds = ["", "s", "sec", "secs", "second", "seconds"].contains(&&text[number.len()..]);
    if is_seconds { time::ticks(number.trim().replace(',', ".").parse().ok()?) } else { None }
}

/// The forms that have a verb, in quotes and joined by "or". `subject` takes the place of the first slot.
pub(super) fn forms_of<T>(forms: &[Form<T>], verb: &str, subject: &str) -> String {
    let shown = |form: &Form<T>| match form.pattern.strip_prefix("NAME ") {
        Some(rest) => format!("\"{subject} {rest}\""),
        None => format!("\"{}\"", form.pattern.replace("X…", "X and Y")),
    };
    Vec::from_iter(forms.iter().filter(|form| form.verb() == Some(verb)).map(shown)).join(" or ")
}

/// The one of `verbs` that a word is a slip or another word for.
pub(super) fn verb_meant_by<'a>(word: &str, verbs: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let synonym = SYNONYMS.iter().find(|(tried, _)| *tried == word);
    let by_meaning = synonym.and_then(|(_, verb)| verbs.clone().find(|known| known == verb));
    let is_one_off = |verb: &&str| word.len() > 1 && strsim::damerau_levenshtein(word, verb) <= 1;
    by_meaning.or_else(|| verbs.clone().find(is_one_off)).or_else(|| nearest(word, verbs))
}

/// A remedy for a word in brackets that is neither a mood nor a manner.
pub(super) fn advice_on_delivery(word: &str, manners: &[&'static str]) -> String {
    let word = if word == "shouting" || word == "screaming" { "yelling" } else { word };
    let all = Mood::NAMES.iter().chain(manners).copied();
    match nearest(word, all.clone()) {
        Some(_) => advice(word, all),
        None => format!("the moods are {}, and the manners {}", Mood::NAMES.join(", "), manners.join(", ")),
    }
}
