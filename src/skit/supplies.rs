//! What each thing, figure and costume of a script is made from, and the files that this takes.

use super::library::{Library, names_in_kit};
use super::lints;
use super::read::words::key_of_text;
use super::script::{Act, Deed, Member, Origin, Role, Script, SetChoice, Who, Written, is_path};
use crate::base::escape::excerpt;
use crate::base::kind::FileKind;
use crate::base::words::{Keyword, nearest};
use crate::json::{Finding, Span};
use crate::model::builtin::Builtin;
use crate::sources::Locator;

/// A file that a skit uses.
#[derive(Clone, Debug)]
pub(crate) struct FileUse {
    /// As a scene beside the skit would name it.
    pub reference: String,
    /// The path, or the name that it is found by.
    pub span: Span,
    pub spelling: Spelling,
}

/// What it takes to make a script name another file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Spelling {
    /// The path takes the place of what is written.
    Path,
    /// What is written is a listed thing's name, so `is` and the path follow it.
    Listed,
    /// It is the name of a thing that is only held, which has to be listed.
    Held,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Supply {
    /// `None` for the built-in figure, for an object as the set has it, and for a thing that isn't found.
    pub asset: Option<Written<String>>,
    pub wears: Vec<Written<String>>,
    /// Whether it is listed only to say what somebody wears, and so is not on the stage.
    pub is_only_worn: bool,
}

#[derive(Default)]
pub(crate) struct Supplies {
    /// By member.
    all: Vec<Supply>,
    pub files: Vec<FileUse>,
}

/// The name of a thing may have a full stop in it, so that alone does not make it a path.
fn is_asset_path(text: &str) -> bool {
    let has_extension = FileKind::of(text.as_ref()).is_some();
    Builtin::name_in_kit(text).is_none() && (text.contains(['/', '\\']) || has_extension)
}

impl Supplies {
    pub fn of(script: &Script, locator: &Locator, findings: &mut Vec<Finding>) -> Self {
        let mut finder = Finder { library: Library::new(locator), files: Vec::new(), findings };
        let mut all: Vec<Supply> = Vec::new();
        for member in &script.members {
            // A second sword is whatever the first is.
            let asset = match all.get(member.kin.0) {
                Some(first) if member.origin == Origin::Held => first.asset.clone(),
                _ => finder.asset_of(member),
            };
            all.push(Supply { asset, ..Supply::default() });
        }
        for figure in script.cast() {
            for name in &script[figure].wears {
                let key = key_of_text(&name.what);
                let is_it = |who: &Who| {
                    script[*who].origin == Origin::Listed && key_of_text(&script[*who].name) == key
                };
                let asset = match script.all().filter(|who| !script.is_figure(*who)).find(is_it) {
                    Some(thing) => {
                        all[thing.0].is_only_worn = !is_on_stage(script, thing);
                        all[thing.0].asset.clone()
                    }
                    None => finder.find(name, FileKind::Prop, Spelling::Path),
                };
                all[figure.0].wears.extend(asset.map(|asset| Written::at(name.span.clone(), asset.what)));
            }
        }
        let mut files = finder.files;
        files.extend(paths_in(script).map(|path| FileUse {
            reference: path.what,
            span: path.span,
            spelling: Spelling::Path,
        }));
        files.sort_by_key(|file| file.span.start);
        Self { all, files }
    }

    pub fn of_member(&self, who: Who) -> &Supply {
        &self.all[who.0]
    }

    pub fn builtins(&self) -> impl Iterator<Item = Builtin> {
        let assets = self.all.iter().flat_map(|supply| supply.asset.iter().chain(&supply.wears));
        assets.filter_map(|asset| Builtin::parse(&asset.what))
    }
}

/// Whether a listed thing is named anywhere but in its own line and after `wears`.
fn is_on_stage(script: &Script, thing: Who) -> bool {
    let is_worn_at =
        |span: &Span| script.members.iter().flat_map(|it| &it.wears).any(|worn| worn.span == *span);
    script[thing].place.is_some()
        || script.mentions(thing).any(|span| span != script[thing].span && !is_worn_at(&span))
}

/// The set, the clips and the sounds that are files.
fn paths_in(script: &Script) -> impl Iterator<Item = Written<String>> {
    let set = script.header.set.iter().filter_map(|set| match &set.what {
        SetChoice::Scene(path) => Some(Written::at(set.span.clone(), path.clone())),
        SetChoice::Stock(_) => None,
    });
    let played = script.parts().filter_map(|part| match &part.what {
        Deed::Sound(name) | Deed::Act(_, Act::Play { clip: name, .. }) => Some(name),
        _ => None,
    });
    set.chain(played.filter(|name| is_path(&name.what)).cloned())
}

struct Finder<'a> {
    library: Library<'a>,
    files: Vec<FileUse>,
    findings: &'a mut Vec<Finding>,
}

impl Finder<'_> {
    fn asset_of(&mut self, member: &Member) -> Option<Written<String>> {
        let own_name = Written::at(member.span.clone(), member.name.clone());
        match (&member.asset, member.role, member.origin) {
            (Some(asset), Role::Figure, _) if key_of_text(&asset.what) == "stickman" => None,
            (Some(asset), Role::Figure, _) => self.find(asset, FileKind::Figure, Spelling::Path),
            (Some(asset), Role::Thing, _) => self.find(asset, FileKind::Prop, Spelling::Path),
            (None, Role::Figure, _) | (None, _, Origin::Set) => None,
            (None, Role::Thing, Origin::Held) => self.find(&own_name, FileKind::Prop, Spelling::Held),
            (None, Role::Thing, Origin::Listed) => {
                let count = self.findings.len();
                let found = self.find(&own_name, FileKind::Prop, Spelling::Listed);
                // The detail that can't be read may be its `is`.
                if member.is_in_doubt {
                    self.findings.truncate(count);
                }
                found
            }
        }
    }

    fn find(
        &mut self,
        name: &Written<String>,
        kind: FileKind,
        spelling: Spelling,
    ) -> Option<Written<String>> {
        let in_kit = Builtin::name_in_kit(&name.what);
        let key = key_of_text(&in_kit.unwrap_or(&name.what).replace('-', " "));
        let file = match in_kit {
            _ if is_asset_path(&name.what) => Some(name.what.clone()),
            None => self.library.find(kind, &key),
            Some(_) => None,
        };
        if let Some(reference) = &file {
            self.files.push(FileUse {
                reference: reference.clone(),
                span: name.span.clone(),
                spelling: spelling.clone(),
            });
        }
        let builtin = if kind == FileKind::Prop { Builtin::parse(&format!("kit://{key}")) } else { None };
        let found = file.or(builtin.map(|builtin| builtin.name().into()));
        if found.is_none() {
            self.findings.push(self.unknown(name, &key, kind, &spelling));
        }
        found.map(|reference| Written::at(name.span.clone(), reference))
    }

    fn unknown(&self, name: &Written<String>, key: &str, kind: FileKind, spelling: &Spelling) -> Finding {
        let kit = names_in_kit(kind);
        let known = self.library.names(kind).chain(kit.iter().map(String::as_str));
        let by_a_word = known.clone().find(|known| key.split(' ').any(|word| word == *known));
        let written = excerpt(&name.what);
        let remedy = match (by_a_word, nearest(key, known), spelling) {
            (Some(word), _, Spelling::Listed) => {
                format!("write \"{written}, is {word}\" if it looks like that")
            }
            (Some(word), _, Spelling::Held) => format!("list it under things: as \"{written}, is {word}\""),
            (_, Some(near), _) | (Some(near), None, Spelling::Path) => {
                format!("write \"{near}\" if you meant that")
            }
            _ if kind == FileKind::Figure => "give the path of a .stk file".into(),
            (None, None, Spelling::Path) => {
                format!("give the path of a .prop file, or use one of {}", kit.join(", "))
            }
            _ => format!(
                "list it as \"{written}, is ASSET\", with the path of a .prop file or one of {}",
                kit.join(", ")
            ),
        };
        let places = if kind == FileKind::Prop {
            "neither the project nor the kit has a"
        } else {
            "the project has no"
        };
        lints::UNKNOWN_THING.at(name.span.clone(), format!("{places} {kind} \"{written}\""), remedy)
    }
}
