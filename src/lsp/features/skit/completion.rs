//! What may be typed at the cursor: whatever can come next in a form that the line fits so far.

use std::collections::BTreeSet;

use gen_lsp_types::{CompletionItem, CompletionItemKind as Kind, CompletionItemTextEdit, CompletionList};

use super::view::SkitView;
use crate::base::kind::FileKind;
use crate::base::words::Keyword;
use crate::model::clip::BundledClip;
use crate::model::rig::Mood;
use crate::model::scene::presentation::{FrameShape, TitleKind};
use crate::model::sound::NamedSound;
use crate::skit::colors;
use crate::skit::library::{Library, names_in_kit};
use crate::skit::read::grammar::{BEATS, DETAILS, Form, Slot};
use crate::skit::read::words::{COMMAS, Piece, key_of, key_of_text};
use crate::skit::read::{Key, LineKind, Outline, clip_verb};
use crate::skit::script::{Manner, Role, StockSet};

struct Choice {
    text: String,
    kind: Kind,
    detail: Option<&'static str>,
}

impl Choice {
    fn of(text: impl Into<String>, kind: Kind) -> Self {
        Self { text: text.into(), kind, detail: None }
    }
}

fn words<K: Keyword>() -> Vec<Choice> {
    let choice = |word: &K| Choice {
        detail: Some(word.meaning()).filter(|it| !it.is_empty()),
        ..Choice::of(word.name(), Kind::EnumMember)
    };
    K::ALL.iter().map(choice).collect()
}

fn fixed<const N: usize>(words: [&str; N]) -> Vec<Choice> {
    words.map(|word| Choice::of(word, Kind::EnumMember)).into()
}

struct Completer<'a> {
    view: &'a SkitView<'a>,
    offset: usize,
    offered: BTreeSet<String>,
    list: CompletionList,
}

pub(in crate::lsp) fn complete(view: &SkitView<'_>, offset: usize) -> CompletionList {
    let text = view.file.text.as_str();
    // With a letter at the cursor, a line that is still blank shows which list it is in.
    let probe = format!("{}x", &text[..offset]);
    let kind = Outline::of(&probe).lines.last().map_or(LineKind::Beat, |line| line.kind);
    let typed =
        Piece::whole(text).within(&(text[..offset].rfind(['\n', '\r']).map_or(0, |end| end + 1)..offset));
    let mut completer = Completer { view, offset, offered: BTreeSet::new(), list: CompletionList::default() };
    let value = || typed.colon().map_or(typed, |at| typed.after(typed.text.ceil_char_boundary(at + 1)));
    match kind {
        LineKind::Key(Key::Set) => completer.offer(value(), words::<StockSet>()),
        LineKind::Key(Key::Frame) => completer.offer(value(), words::<FrameShape>()),
        LineKind::Listing(role) => completer.in_listing(typed, role),
        LineKind::Beat => completer.in_beat(typed),
        LineKind::Key(_) | LineKind::Blank | LineKind::Comment => {}
    }
    completer.list
}

/// What follows the last of some marks.
fn after_last<'a>(typed: Piece<'a>, marks: &[char]) -> Option<Piece<'a>> {
    Some(typed.after(typed.text.ceil_char_boundary(typed.text.rfind(marks)? + 1)))
}

impl Completer<'_> {
    /// Offers those that could take the place of what is typed. The editor narrows them by a first word itself.
    fn offer(&mut self, typed: Piece<'_>, choices: Vec<Choice>) {
        let words = typed.words();
        let is_finished = |end: usize| end < self.offset;
        let begun = words.iter().find(|word| !(word.is_article() && is_finished(word.span.end)));
        let start = begun.map_or(self.offset, |word| word.span.start);
        let so_far = self.view.file.text.as_str()[start..self.offset].to_lowercase();
        for Choice { text, kind, detail } in choices {
            let fits = !so_far.contains(char::is_whitespace) || text.to_lowercase().starts_with(&so_far);
            if fits && self.offered.insert(text.clone()) {
                self.list.items.push(CompletionItem {
                    text_edit: Some(CompletionItemTextEdit::TextEdit(
                        self.view.file.text.edit(start..self.offset, &text),
                    )),
                    sort_text: Some(format!("{:04}", self.list.items.len())),
                    kind: Some(kind),
                    detail: detail.map(String::from),
                    label: text,
                    ..CompletionItem::default()
                });
            }
        }
    }

    fn in_listing(&mut self, typed: Piece<'_>, role: Role) {
        let Some(detail) = after_last(typed, &COMMAS) else {
            if role == Role::Thing {
                self.offer(typed, self.assets(FileKind::Prop));
            }
            return;
        };
        if role == Role::Figure && detail.words().first().is_some_and(|word| word.folded == "is") {
            let figures = self.assets(FileKind::Figure);
            return self.offer(detail.after(detail.words()[0].span.end - detail.start), figures);
        }
        self.in_forms(DETAILS, detail);
        self.offer(detail, colors::NAMES.map(|name| Choice::of(name, Kind::Color)).into());
        if role == Role::Figure {
            self.offer(detail, words::<Mood>());
        }
    }

    fn in_beat(&mut self, line: Piece<'_>) {
        let joint =
            line.words().into_iter().rfind(|word| word.folded == "while" && word.span.end < self.offset);
        let typed = joint.map_or(line, |word| line.after(word.span.end - line.start));
        if typed.colon().is_some() {
            return;
        }
        if let Some(delivery) = after_last(typed, &['(']) {
            let word = after_last(delivery, &COMMAS).unwrap_or(delivery);
            if !delivery.text.contains(')') {
                self.offer(word, words::<Mood>().into_iter().chain(words::<Manner>()).collect());
            }
            return;
        }
        self.offer(typed, self.members(Some(Role::Figure)));
        self.in_forms(BEATS, typed);
        self.offer(typed, TitleKind::NAMES.iter().map(|word| Choice::of(*word, Kind::Function)).collect());
        if self.view.draft.script.beats.iter().all(|beat| beat.span.end >= line.start)
            && typed.start == line.start
        {
            let key = |key: &Key| Choice {
                detail: Some(key.meaning()),
                ..Choice::of(format!("{key}:"), Kind::Keyword)
            };
            self.offer(typed, Key::ALL.iter().map(key).collect());
        }
    }

    fn in_forms<T>(&mut self, forms: &[Form<T>], typed: Piece<'_>) {
        for form in forms {
            self.follow(form.pattern, &Vec::from_iter(form.terms()), typed);
        }
    }

    /// Offers the first of some terms, and goes on to the next if what is typed starts with a whole one.
    fn follow(&mut self, pattern: &'static str, terms: &[&str], typed: Piece<'_>) {
        let slot = terms.first().and_then(|term| Slot::named(term));
        let taken = if slot.is_some() {
            1
        } else {
            terms.iter().take_while(|term| Slot::named(term).is_none()).count()
        };
        if taken == 0 {
            return self.after_form(typed);
        }
        let phrases = || {
            let phrase = terms[..taken].join(" ");
            Vec::from_iter(
                phrase
                    .split('|')
                    .map(|it| Choice { detail: Some(pattern), ..Choice::of(it, Kind::Function) }),
            )
        };
        let choices = slot.map_or_else(phrases, |slot| self.choices_for(slot));
        let keys = BTreeSet::from_iter(choices.iter().map(|choice| key_of_text(&choice.text)));
        self.offer(typed, choices);
        let words = typed.words();
        for count in (1..=words.len().min(12)).filter(|count| keys.contains(&key_of(&words[..*count]))) {
            let end = words[count - 1].span.end;
            let rest = typed.after(end - typed.start);
            if end < self.offset {
                self.follow(pattern, &terms[taken..], rest);
            }
            let joiner = words.get(count).filter(|word| word.is_comma() || word.folded == "and");
            if slot == Some(Slot::Members)
                && let Some(joiner) = joiner
            {
                self.follow(pattern, terms, typed.after(joiner.span.end - typed.start));
            }
        }
    }

    fn after_form(&mut self, rest: Piece<'_>) {
        if let Some(typed) = after_last(rest, &COMMAS) {
            self.offer(typed, vec![Choice::of("while", Kind::Keyword)]);
        }
    }

    fn choices_for(&self, slot: Slot) -> Vec<Choice> {
        let more = match slot {
            Slot::Figure | Slot::Thing | Slot::Member | Slot::Members => Vec::new(),
            Slot::Surface => fixed(["floor"]),
            Slot::Toward | Slot::Way => fixed(["left", "right"]),
            Slot::Asset => self.assets(FileKind::Prop),
            Slot::Mood => return words::<Mood>(),
            Slot::Sound => return words::<NamedSound>(),
            Slot::Clip => {
                return BundledClip::ALL
                    .iter()
                    .map(|clip| Choice::of(clip_verb(*clip), Kind::Function))
                    .collect();
            }
            Slot::ClipFile | Slot::Time => return Vec::new(),
        };
        self.members(slot.role()).into_iter().chain(more).collect()
    }

    fn members(&self, role: Option<Role>) -> Vec<Choice> {
        let members = self
            .view
            .draft
            .script
            .members
            .iter()
            .filter(|member| role.is_none_or(|role| member.role == role));
        members
            .map(|it| {
                Choice::of(&it.name, if it.role == Role::Figure { Kind::Class } else { Kind::Variable })
            })
            .collect()
    }

    /// The project's, and then the kit's.
    fn assets(&self, kind: FileKind) -> Vec<Choice> {
        let locator = self.view.workspace.locator(self.view.file);
        let own = Vec::from_iter(Library::new(&locator).names(kind).map(|name| Choice::of(name, Kind::File)));
        let kit = names_in_kit(kind).into_iter().map(|name| Choice::of(name, Kind::Constant));
        own.into_iter().chain(kit).collect()
    }
}
