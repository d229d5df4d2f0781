//! Reading the line of a beat.

use super::forms::{
    Fitted, Fitter, Mistake, advice_on_delivery, clip_named, clip_verb, forms_of, verb_meant_by,
};
use super::grammar::{BEATS, Slot};
use super::names::Names;
use super::words::{COMMAS, Piece, Word, bare, is_double_quote, key_of, span_of};
use crate::base::escape::excerpt;
use crate::base::words::Keyword;
use crate::json::Finding;
use crate::model::clip::BundledClip;
use crate::model::rig::Mood;
use crate::model::scene::presentation::TitleKind;
use crate::skit::lints;
use crate::skit::script::{Act, Deed, Manner, Member, Role, Speech, Token, Written};

/// Beats that `while` joins, at most. A later one is part of the last.
const MAX_PARTS: usize = 12;

pub(super) struct BeatReader<'a> {
    pub names: &'a Names,
    pub members: &'a [Member],
}

/// A `while` in a line.
struct Joint<'a> {
    word: Word,
    /// Whether a comma comes before it.
    has_comma: bool,
    /// The line up to that comma, and after the word.
    before: Piece<'a>,
    after: Piece<'a>,
}

fn joints(line: Piece<'_>) -> impl Iterator<Item = Joint<'_>> {
    let words = if line.text.to_ascii_lowercase().contains("while") { line.words() } else { Vec::new() };
    let joint = move |word: Word| {
        let before = line.before(word.span.start - line.start).trimmed();
        let unmarked = before.text.strip_suffix(COMMAS);
        Joint {
            has_comma: unmarked.is_some(),
            before: unmarked.map_or(before, |text| before.before(text.len()).trimmed()),
            after: line.after(word.span.end - line.start).trimmed(),
            word,
        }
    };
    words.into_iter().filter(|word| word.folded == "while").take(MAX_PARTS).map(joint)
}

impl<'a> BeatReader<'a> {
    /// The parts of a line, and the words that join them.
    pub fn split(&self, line: Piece<'a>) -> (Vec<Piece<'a>>, Vec<Written<Token>>) {
        let mut parts = Vec::new();
        let mut tokens = Vec::new();
        let mut rest = line;
        while parts.len() + 1 < MAX_PARTS
            && let Some(joint) = joints(rest).find(|joint| self.is_between_beats(joint))
        {
            parts.push(joint.before);
            tokens.push(Written::at(joint.word.span, Token::Keyword));
            rest = joint.after;
        }
        parts.push(rest);
        (parts, tokens)
    }

    /// In speech, `while` is only a word unless a comma comes before it and a beat after it.
    fn is_between_beats(&self, joint: &Joint<'a>) -> bool {
        if joint.before.is_empty() || joint.after.is_empty() {
            return false;
        }
        if joint.before.colon().is_none() {
            return joint.before.text.matches(is_double_quote).count().is_multiple_of(2);
        }
        let next = joints(joint.after).next().map_or(joint.after, |next| next.before);
        joint.has_comma && self.read(next).is_ok()
    }

    pub fn read(&self, piece: Piece<'a>) -> Result<Fitted<Deed>, Mistake> {
        let fitter = Fitter { names: self.names, members: self.members, piece };
        if let Some(colon) = piece.colon() {
            return self.speech(&fitter, piece.around(colon));
        }
        let plain = piece.without_full_stop();
        let words = plain.words();
        let words = bare(if words.iter().all(Word::is_comma) { &[] } else { &words });
        let title = words.first().and_then(|word| TitleKind::parse(&word.folded));
        if let Some(kind) = title
            && (plain.text.contains(is_double_quote) || self.names.at_start_of(words).is_none())
        {
            return self.title(kind, &words[0], plain).map_err(Mistake::from);
        }
        fitter
            .fit(BEATS, &plain.words())
            .map_err(|mistake| mistake.unwrap_or_else(|| self.diagnose(&fitter, words)))
    }

    fn title(&self, kind: TitleKind, word: &Word, piece: Piece<'_>) -> Result<Fitted<Deed>, Finding> {
        let rest = piece.after(word.span.end - piece.start).trimmed();
        let Some(text) = rest.unquoted().map(Piece::prose).filter(|text| !text.is_empty()) else {
            let problem = format!("a {kind} needs its words between quotes");
            return Err(lints::MALFORMED_LINE.at(piece.span(), problem, format!("write {kind} \"TEXT\"")));
        };
        let tokens = vec![Written::at(word.span.clone(), Token::Verb), Written::at(rest.span(), Token::Text)];
        Ok(Fitted { value: Deed::Title(kind, text), tokens })
    }

    fn speech(
        &self,
        fitter: &Fitter<'_>,
        (head, said): (Piece<'_>, Piece<'_>),
    ) -> Result<Fitted<Deed>, Mistake> {
        let malformed = |problem: &str| {
            let remedy = "write \"NAME: text\" or \"NAME (MOOD, MANNER): text\"";
            Mistake::from(lints::MALFORMED_LINE.at(fitter.piece.span(), problem, remedy))
        };
        let bracket = head.text.find(['(', '（']);
        let (name, delivery) = bracket.map_or((head, head.after(head.text.len())), |at| head.around(at));
        let name = name.words();
        let name = bare(&name);
        if name.is_empty() {
            return Err(malformed("nobody is named to say this"));
        }
        if self.names.find(name).is_none()
            && BEATS.iter().any(|form| form.terms().next() == Some(&key_of(name)))
        {
            return Err(self.diagnose(fitter, name));
        }
        if let (None, Some(kind)) = (self.names.find(name), TitleKind::parse(&key_of(name))) {
            return self.title(kind, &name[0], head).map_err(Mistake::from);
        }
        let speaker = fitter.member(Slot::Figure, name).map_err(|mistake| {
            mistake.unwrap_or_else(|| malformed("only the speaker's name comes before the colon"))
        })?;
        let inner = delivery.text.strip_suffix([')', '）']).map(|text| delivery.before(text.len()));
        if bracket.is_some() && inner.is_none() {
            return Err(malformed("the bracket is not closed before the colon"));
        }
        let has_one_quote = |inner: &Piece<'_>| {
            said.text.starts_with(is_double_quote) && !inner.text.contains(is_double_quote)
        };
        let text = said.unquoted().filter(has_one_quote).unwrap_or(said).prose();
        if text.is_empty() {
            return Err(malformed(&format!("{} says nothing", self.members[speaker.0].name)));
        }
        let mut speech = Speech { text, mood: None, manner: None };
        let mut tokens = vec![Written::at(span_of(name), Token::Name(speaker))];
        for word in
            inner.iter().flat_map(|inner| inner.words()).filter(|it| !it.is_comma() && it.folded != "and")
        {
            add_delivery(&mut speech, &word, fitter.piece.within(&word.span).text)?;
            tokens.push(Written::at(word.span, Token::Choice));
        }
        tokens.push(Written::at(said.span(), Token::Text));
        Ok(Fitted { value: Deed::Act(speaker, Act::Say(speech)), tokens })
    }

    /// For words that have none of the forms.
    fn diagnose(&self, fitter: &Fitter<'_>, words: &[Word]) -> Mistake {
        let whole = fitter.piece.span();
        let lost = || {
            let remedy = "write \"NAME: text\" for speech, or a name and a verb; `stickstage explain skit` lists the beats";
            Mistake::from(lints::MALFORMED_LINE.at(whole.clone(), "this line is not a beat", remedy))
        };
        let Some(first) = words.first() else { return lost() };
        if let Some((who, taken)) = self.names.at_start_of(words) {
            let name = &self.members[who.0].name;
            return match bare(&words[taken..]) {
                [] => {
                    let remedy = format!("add a verb, or a colon and what {name} says");
                    lints::MALFORMED_LINE.at(whole, format!("nothing follows \"{name}\""), remedy).into()
                }
                rest => after_name(name, rest, fitter.piece).into(),
            };
        }
        let commands = BEATS.iter().filter(|form| !form.has_subject()).filter_map(|form| form.verb());
        let commands = commands.chain(TitleKind::NAMES.iter().copied());
        let is_exact = commands.clone().any(|verb| verb == first.folded);
        let is_slip_in_name =
            self.names.nearest(&first.folded, |who| self.members[who.0].role == Role::Figure).is_some();
        let verb = if is_exact || !is_slip_in_name { verb_meant_by(&first.folded, commands) } else { None };
        match verb {
            Some(verb) => {
                let forms = match TitleKind::parse(verb) {
                    Some(kind) => format!("{kind} \"TEXT\""),
                    None => forms_of(BEATS, verb, "NAME"),
                };
                verb_mistake(first, verb, &forms, fitter.piece).into()
            }
            None => match words.iter().position(is_verb).filter(|at| *at > 0) {
                Some(at) if !bare(&words[..at]).is_empty() => {
                    fitter.unknown_name(bare(&words[..at]), Some(Role::Figure))
                }
                _ if is_slip_in_name => fitter.unknown_name(&words[..1], Some(Role::Figure)),
                _ => lost(),
            },
        }
    }
}

fn is_verb(word: &Word) -> bool {
    BEATS.iter().any(|form| form.has_subject() && form.verb() == Some(&word.folded))
}

fn add_delivery(speech: &mut Speech, word: &Word, written: &str) -> Result<(), Finding> {
    let repeated = match (Mood::parse(&word.folded), Manner::parse(&word.folded)) {
        (Some(mood), _) => speech.mood.replace(mood).map(|_| "mood"),
        (_, Some(manner)) => speech.manner.replace(manner).map(|_| "manner"),
        _ => {
            let problem = format!("\"{}\" is not a mood or a manner", excerpt(written));
            return Err(lints::UNKNOWN_WORD.at(
                word.span.clone(),
                problem,
                advice_on_delivery(&word.folded, Manner::NAMES),
            ));
        }
    };
    match repeated {
        Some(what) => Err(lints::MALFORMED_LINE.at(
            word.span.clone(),
            format!("a line has only one {what}"),
            "remove one",
        )),
        None => Ok(()),
    }
}

/// `meant` is the verb that `word` is, or is taken for.
fn verb_mistake(word: &Word, meant: &str, forms: &str, piece: Piece<'_>) -> Finding {
    if word.folded == meant {
        let problem = format!("this is not a form that \"{meant}\" takes");
        return lints::MALFORMED_LINE.at(
            word.span.start..piece.span().end,
            problem,
            format!("write {forms}"),
        );
    }
    let problem = format!("\"{}\" is not a verb that a skit has", excerpt(piece.within(&word.span).text));
    lints::UNKNOWN_WORD.at(word.span.clone(), problem, format!("the nearest is \"{meant}\", as in {forms}"))
}

/// What is wrong with the words that follow a name.
fn after_name(name: &str, words: &[Word], piece: Piece<'_>) -> Finding {
    let word = &words[0];
    let speech = format!("\"{name}: text\"");
    let opens_speech =
        word.folded.starts_with(['(', '-', '–', '—']) || word.folded.starts_with(is_double_quote);
    if opens_speech || ["says", "asks", "shouts", "yells", "whispers"].contains(&&*word.folded) {
        let remedy = format!("write {speech}, or \"{name} (MOOD, MANNER): text\"");
        return lints::MALFORMED_LINE.at(span_of(words), "speech comes after a colon", remedy);
    }
    if word.folded == "and" {
        let remedy = format!("write \"{name} waves, while NAME waves\" for two who act at once");
        return lints::MALFORMED_LINE.at(word.span.clone(), "a verb has only one name before it", remedy);
    }
    let clips = Vec::from_iter(BundledClip::ALL.iter().map(|clip| clip_verb(*clip)));
    let verbs = BEATS.iter().filter(|form| form.has_subject()).filter_map(|form| form.verb());
    let verbs = verbs.chain(["pause"]).chain(clips.iter().filter_map(|clip| clip.split(' ').next()));
    let exact = clip_named(&words[..1]).map(clip_verb);
    let Some(meant) = exact.as_deref().or_else(|| verb_meant_by(&word.folded, verbs)) else {
        let problem = format!("\"{}\" is not a verb that a skit has", excerpt(piece.within(&word.span).text));
        let remedy = format!("write {speech} if this is speech; `stickstage explain skit` lists the verbs");
        return lints::UNKNOWN_WORD.at(word.span.clone(), problem, remedy);
    };
    let forms = match (forms_of(BEATS, meant, name), clips.iter().find(|clip| clip.starts_with(meant))) {
        (forms, Some(clip)) if forms.is_empty() => format!("\"{name} {clip}\" or \"{name} {clip} at X\""),
        (forms, _) => forms,
    };
    verb_mistake(word, meant, &forms, piece)
}
