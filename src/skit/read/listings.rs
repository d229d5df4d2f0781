//! Reading the lines under `things:` and `cast:`.

use std::collections::BTreeSet;

use super::forms::{Fitter, Mistake, clip_named, forms_of, verb_meant_by};
use super::grammar::{BEATS, DETAILS, Detail};
use super::names::{LONGEST_NAME, Names};
use super::words::{Piece, Word, bare, key_of, key_of_text, span_of};
use crate::base::escape::excerpt;
use crate::base::geometry::Color;
use crate::base::words::{Keyword, nearest};
use crate::json::{Finding, Span};
use crate::model::rig::Mood;
use crate::skit::colors;
use crate::skit::lints;
use crate::skit::script::{Member, Origin, Place, Role, Script, Token, Who, Written, free_id};

/// Builds the members of a script.
#[derive(Default)]
pub(super) struct Roll {
    pub script: Script,
    pub names: Names,
    pub findings: Vec<Finding>,
    ids: BTreeSet<String>,
}

impl Roll {
    pub fn add(&mut self, name: String, id: String, span: Span, role: Role, origin: Origin) -> Who {
        let who = Who(self.script.members.len());
        let key = key_of_text(&name);
        let kin = self.names.get(&key).unwrap_or(who);
        self.names.add(key, who);
        let id = free_id(&id, |id| self.ids.contains(id));
        self.ids.insert(id.clone());
        self.script.members.push(Member {
            name,
            id,
            span,
            role,
            origin,
            kin,
            asset: None,
            color: None,
            mood: None,
            wears: Vec::new(),
            place: None,
            stance: None,
            holds: None,
            faces: None,
            is_in_doubt: false,
        });
        who
    }

    fn add_written(&mut self, name: Piece<'_>, role: Role, origin: Origin) -> Who {
        let who =
            self.add(name.prose(), name.prose().to_lowercase().replace(' ', "_"), name.span(), role, origin);
        self.token(name.span(), Token::Name(who));
        who
    }

    pub fn token(&mut self, span: Span, token: Token) {
        self.script.tokens.push(Written::at(span, token));
    }

    pub fn report(&mut self, mistake: Mistake) {
        if mistake.unknown_name.is_none_or(|key| self.names.excuse(key)) {
            self.findings.push(mistake.finding);
        }
    }

    /// Names come first, then what is held, and then the other details, since each may name what is further down.
    pub fn read(&mut self, listings: &[(Role, Piece<'_>)]) {
        let mut details = Vec::new();
        for (role, line) in listings {
            let mut items = line.without_full_stop().items().into_iter();
            match self.enrol(items.next().unwrap_or(*line), *role) {
                Ok(who) => details.extend(items.filter(|item| !item.is_empty()).map(|item| (who, item))),
                Err(finding) => self.findings.push(finding),
            }
        }
        details
            .sort_by_key(|(_, item)| bare(&item.words()).first().is_none_or(|word| word.folded != "holds"));
        for (who, item) in details {
            if let Err(mistake) = self.detail(who, item) {
                self.report(mistake);
                let words = item.words();
                for doubted in self.names.among(&words).into_iter().chain([who]) {
                    self.script[doubted].is_in_doubt = true;
                }
                // It may have been the `holds` that brings in a thing.
                self.names.excuse(key_of(words.get(1..).unwrap_or_default()));
            }
        }
    }

    fn enrol(&mut self, written: Piece<'_>, role: Role) -> Result<Who, Finding> {
        let words = written.words();
        let words = bare(&words);
        let malformed =
            |problem: &str, remedy: &str| lints::MALFORMED_LINE.at(written.span(), problem, remedy);
        if key_of(words).is_empty() {
            return Err(malformed("this line doesn't start with a name", "write \"NAME, DETAIL, DETAIL\""));
        }
        let is_verb = |word: &Word| BEATS.iter().any(|form| form.verb() == Some(&word.folded));
        let follows_name = self.names.at_start_of(words).and_then(|(_, taken)| words.get(taken));
        if follows_name.is_some_and(|word| is_verb(word) || clip_named(std::slice::from_ref(word)).is_some())
        {
            return Err(malformed(
                "this looks like a beat, but it is indented as a line of the list",
                "remove the indent",
            ));
        }
        let name = match detail_within(words) {
            Some(at) => {
                let rest = written.within(&span_of(&words[at..]));
                let problem = format!("a comma is missing before \"{}\"", excerpt(rest.text));
                self.findings.push(lints::MALFORMED_LINE.at(
                    rest.span(),
                    problem,
                    "write \"NAME, DETAIL, DETAIL\"",
                ));
                self.names.excuse(key_of(&words[at + 1..]));
                &words[..at]
            }
            None => words,
        };
        let piece = written.within(&span_of(name));
        if name.len() > LONGEST_NAME || piece.text.contains(['(', ')']) {
            let problem = format!("a name has at most {LONGEST_NAME} words, and no brackets");
            return Err(malformed(&problem, "shorten it, and put a comma before each detail"));
        }
        let who = match self.names.find(name) {
            None => self.add_written(piece, role, Origin::Listed),
            Some(who) => self.list_again(who, piece, role)?,
        };
        self.script[who].is_in_doubt |= name.len() < words.len();
        Ok(who)
    }

    /// An object of the set may be listed once, to say more of it.
    fn list_again(&mut self, who: Who, name: Piece<'_>, role: Role) -> Result<Who, Finding> {
        let is_listed = self.script.tokens.iter().any(|token| token.what == Token::Name(who));
        let member = &mut self.script[who];
        if is_listed || member.role != role {
            let problem = format!("there is a \"{}\" already", excerpt(&member.name));
            let remedy = "give this one another name, and say what it looks like with \"is\"";
            return Err(lints::CONFLICTING_LINES.at(name.span(), problem, remedy));
        }
        member.name = name.prose();
        member.span = name.span();
        self.token(name.span(), Token::Name(who));
        Ok(who)
    }

    fn detail(&mut self, who: Who, item: Piece<'_>) -> Result<(), Mistake> {
        let words = item.words();
        let span = item.span();
        if let Some(color) = colors::named(&key_of(&words)) {
            self.token(span.clone(), Token::Choice);
            return self.recolor(who, Written::at(span, color)).map_err(Mistake::from);
        }
        let detail = match Mood::parse(&key_of(&words)) {
            Some(mood) => {
                self.token(span.clone(), Token::Choice);
                Detail::Looks(mood)
            }
            None => {
                let fitter = Fitter { names: &self.names, members: &self.script.members, piece: item };
                let fitted = fitter
                    .fit(DETAILS, &words)
                    .map_err(|it| it.unwrap_or_else(|| diagnose(&words, item).into()))?;
                let is_named_later = matches!(fitted.value, Detail::Holds(_) | Detail::Wears(_));
                for Written { what, span } in fitted.tokens {
                    match what {
                        Token::Verb => self.token(span, Token::Keyword),
                        Token::Text if is_named_later => {}
                        other => self.token(span, other),
                    }
                }
                fitted.value
            }
        };
        self.apply(who, detail, item).map_err(Mistake::from)
    }

    fn recolor(&mut self, who: Who, color: Written<Color>) -> Result<(), Finding> {
        let span = color.span.clone();
        let was_set = self.script[who].color.replace(color).is_some();
        self.refuse_second(was_set, who, "a colour", span)
    }

    fn refuse_second(&self, was_set: bool, who: Who, what: &str, span: Span) -> Result<(), Finding> {
        let problem = || format!("{} has {what} already", self.script[who].called());
        if was_set { Err(lints::CONFLICTING_LINES.at(span, problem(), "keep only one")) } else { Ok(()) }
    }

    fn apply(&mut self, who: Who, detail: Detail, item: Piece<'_>) -> Result<(), Finding> {
        let span = item.span();
        let is_for_any = matches!(detail, Detail::Is(_) | Detail::Faces(_))
            || matches!(detail, Detail::Place(place) if place != Place::Offstage);
        if !is_for_any && !self.script.is_figure(who) {
            let problem = format!("{} is a thing, and this is only for the cast", self.script[who].called());
            return Err(lints::CONFLICTING_LINES.at(span, problem, "remove it, or list this under cast:"));
        }
        let member = &mut self.script[who];
        let (was_set, what) = match detail {
            Detail::Is(asset) => (member.asset.replace(asset).is_some(), "an \"is\""),
            Detail::Place(place) => {
                (member.place.replace(Written::at(span.clone(), place)).is_some(), "a place")
            }
            Detail::Faces(toward) => (member.faces.replace(toward).is_some(), "a way to face"),
            Detail::Looks(mood) => (member.mood.replace(mood).is_some(), "a mood"),
            Detail::Stance(stance, None) => (member.stance.replace(stance).is_some(), "a stance"),
            Detail::Stance(stance, Some(seat)) => {
                // A seat says where it is, better than `at` or `left of` does.
                member.place = Some(Written::at(span.clone(), Place::On(seat)));
                (member.stance.replace(stance).is_some(), "a stance")
            }
            Detail::Wears(list) => return self.wear(who, &list, item),
            Detail::Holds(name) => return self.hold(who, item.within(&name.span)),
        };
        self.refuse_second(was_set, who, what, span)
    }

    fn wear(&mut self, who: Who, list: &Written<String>, item: Piece<'_>) -> Result<(), Finding> {
        let words = item.within(&list.span).words();
        for name in words.split(|word| word.folded == "and").map(bare).filter(|name| !name.is_empty()) {
            let written = item.within(&span_of(name));
            self.token(written.span(), self.names.find(name).map_or(Token::Text, Token::Name));
            self.script[who]
                .wears
                .push(Written::at(written.span(), written.unquoted().unwrap_or(written).text.into()));
        }
        Ok(())
    }

    fn hold(&mut self, who: Who, name: Piece<'_>) -> Result<(), Finding> {
        let conflict =
            |problem: String, remedy: &str| Err(lints::CONFLICTING_LINES.at(name.span(), problem, remedy));
        if self.script[who].holds.is_some() {
            return conflict(format!("{} can hold only one thing", self.script[who].name), "keep only one");
        }
        let thing =
            match self.names.find(&name.words()).filter(|thing| self.script[*thing].origin != Origin::Held) {
                None => self.add_written(name, Role::Thing, Origin::Held),
                Some(thing) if self.script.is_figure(thing) => {
                    return conflict(
                        format!("{} is one of the cast", self.script[thing].name),
                        "name a thing to hold",
                    );
                }
                Some(thing) => {
                    self.token(name.span(), Token::Name(thing));
                    thing
                }
            };
        if let Some(other) = self.script.first_holder(thing) {
            let problem =
                format!("{} holds {} already", self.script[other].name, self.script[thing].called());
            return conflict(problem, "list a second one under another name, with \"is\"");
        }
        self.script[who].holds = Some(Written::at(name.span(), thing));
        Ok(())
    }
}

/// Where a detail starts in what should be only a name.
fn detail_within(words: &[Word]) -> Option<usize> {
    let starts = |at: &usize| {
        matches!(
            (&*words[*at].folded, words.get(at + 1).map(|next| &*next.folded)),
            ("holds" | "wears" | "faces" | "is" | "on", Some(_))
                | ("offstage", None)
                | ("left" | "right", Some("of"))
                | ("far", Some("left" | "right"))
                | ("sits" | "lies", Some("on"))
        )
    };
    (1..words.len()).find(starts)
}

/// For words that have the form of no detail.
fn diagnose(words: &[Word], item: Piece<'_>) -> Finding {
    let problem = format!("\"{}\" is not a detail", excerpt(item.text));
    let first = bare(words).first().map_or("", |word| &word.folded);
    let alone = colors::NAMES.into_iter().chain(Mood::NAMES.iter().copied());
    let verb = verb_meant_by(first, DETAILS.iter().filter_map(|form| form.verb()));
    let remedy = match (nearest(first, alone), verb) {
        _ if first.starts_with('#') => "write a colour as #RGB or #RRGGBB".into(),
        (Some(word), _) if words.len() == 1 => format!("write \"{word}\" if you meant that"),
        (_, Some(verb)) => format!("write {}", forms_of(DETAILS, verb, "")),
        (_, None) => {
            "use a colour, a mood, is, wears, holds, left of, right of, far left of, far right of, at, on, \
                         offstage, sits on, lies on or faces"
                .into()
        }
    };
    lints::UNKNOWN_WORD.at(item.span(), problem, remedy)
}
