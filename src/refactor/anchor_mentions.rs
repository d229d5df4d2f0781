//! Updating the scenes and edit lists that name an anchor which is renamed or removed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::base::escape::excerpt;
use crate::base::kind::{FileKind, edits_of_scene};
use crate::fs::boundary::Boundary;
use crate::fs::paths::canonical;
use crate::json::{Document, Edit, Node};
use crate::model::builtin::Builtin;
use crate::model::prop::Prop;
use crate::model::rig::choose_grip;
use crate::model::scene::mentions::{AnchorMention, Cast};
use crate::project::Index;
use crate::project::index::User;
use crate::project::inventory::Inventory;
use crate::project::plan::{Plan, Rewrite};
use crate::sources::{Locator, Roots};

/// A prop whose anchors are renamed or removed.
pub(crate) struct Affected {
    pub old: Prop,
    pub new: Prop,
    /// By old ID. `None` is for one that is removed.
    pub new_ids: BTreeMap<String, Option<String>>,
}

impl Affected {
    fn new_id<'a>(&'a self, id: &'a str) -> Option<&'a str> {
        self.new_ids.get(id).map_or(Some(id), Option::as_deref)
    }
}

/// Adds the updates to a plan. `props` go by their files, with every link resolved. `named` are the paths that the
/// user gave for them.
pub(crate) fn follow(
    props: &BTreeMap<PathBuf, Affected>,
    named: &[PathBuf],
    roots: &Roots,
    is_forced: bool,
    plan: &mut Plan,
) {
    let inventory = Inventory::around(named, roots);
    let index = Index::of(&inventory, roots);
    plan.warn_of_unlisted(&inventory);
    let mut mender = Mender { props, is_forced, plan };
    let users =
        props.keys().flat_map(|place| index.users_of(place)).filter(|user| user.kind == FileKind::Scene);
    // Once each, in order of path.
    let scenes: BTreeMap<_, _> = users.map(|user| (&user.path, user)).collect();
    for user in scenes.into_values() {
        mender.mend_scene(user);
    }
    for scene in &index.unread {
        let might_break = |(place, prop): (&PathBuf, &Affected)| {
            scene.might_use(place) && prop.new_ids.keys().any(|id| scene.might_name(id))
        };
        if props.iter().any(might_break) {
            mender.unreadable(&scene.path, &scene.error);
        }
    }
    plan.confine(&Boundary::around(named), is_forced);
}

struct Mender<'a> {
    props: &'a BTreeMap<PathBuf, Affected>,
    is_forced: bool,
    plan: &'a mut Plan,
}

/// What has to be done about one mention.
enum Need {
    Nothing,
    Write(String),
    Impossible(String),
}

impl Mender<'_> {
    fn risk(&mut self, path: &Path, reason: String) {
        self.plan.add_risk(path, &reason, self.is_forced);
    }

    fn mend_scene(&mut self, scene: &User) {
        let reading = scene.document.read(|root, _| Ok(root.as_object().map(Cast::of)));
        let cast = reading.value.flatten().unwrap_or_default();
        self.mend(&scene.path, &scene.document, &scene.locator, |root| {
            root.as_object().map(|scene| cast.anchors_in_scene(scene)).unwrap_or_default()
        });
        let edits = edits_of_scene(&scene.path);
        if !edits.is_file() {
            return;
        }
        match Document::open_newest(&edits, &*scene.locator.sources) {
            Ok(document) => self.mend(&edits, &document, &scene.locator, |list| cast.anchors_in_edits(list)),
            Err(error) => self.unreadable(&edits, &error),
        }
    }

    fn unreadable(&mut self, path: &Path, error: impl Display) {
        self.risk(path, format!("it may name the anchor, and can't be mended ({error})"));
    }

    fn mend(
        &mut self,
        path: &Path,
        document: &Document,
        locator: &Locator,
        mentions: impl for<'a> Fn(Node<'a>) -> Vec<AnchorMention<'a>>,
    ) {
        // The offset of each mention that can't be mended, and why.
        let mut impossible = Vec::new();
        let reading = document.read(|root, _| {
            let mut edit = Edit::new(root);
            let mut count = 0;
            for mention in mentions(root) {
                match self.need(&mention, locator) {
                    Need::Nothing => {}
                    Need::Write(id) => {
                        edit.set(mention.holder, mention.key, id.into(), &[]);
                        count += 1;
                    }
                    Need::Impossible(reason) => impossible.push((mention.holder.opening().start, reason)),
                }
            }
            Ok((edit.finish(), count))
        });
        let places = document.places(impossible.iter().map(|(offset, _)| *offset));
        for (offset, reason) in impossible {
            let (line, _) = places[&offset];
            self.risk(path, format!("line {line} {reason}"));
        }
        match reading.usable(path) {
            Ok(((_, 0), _)) => {}
            Ok(((patch, count), _)) => {
                self.plan.rewrites.push(Rewrite::mending(path, document.clone(), patch, count));
            }
            Err(error) => self.unreadable(path, &error),
        }
    }

    fn affected(&self, asset: &str, locator: &Locator) -> Option<&Affected> {
        if Builtin::parse(asset).is_some() {
            return None;
        }
        self.props.get(&canonical(locator.locate(asset)).ok()?)
    }

    fn need(&self, mention: &AnchorMention<'_>, locator: &Locator) -> Need {
        if mention.is_default_grip() {
            let prop = mention.assets.first().and_then(|asset| self.affected(asset, locator));
            return prop.map_or(Need::Nothing, |prop| self.need_of_default_grip(mention, prop));
        }
        let is_changed = |id: &&str| self.props.values().any(|prop| prop.new_ids.contains_key(*id));
        let Some(id) = mention.id().filter(is_changed) else { return Need::Nothing };
        // What the anchor will be called on each prop that has it now. `None` is for one that loses it.
        let mut names = BTreeSet::new();
        for asset in &mention.assets {
            match self.affected(asset, locator) {
                Some(prop) if prop.old.anchor(id).is_some() => _ = names.insert(prop.new_id(id)),
                None if has_anchor(asset, locator, id) => _ = names.insert(Some(id)),
                _ => {}
            }
        }
        match Vec::from_iter(names)[..] {
            [] => Need::Nothing,
            [Some(name)] if name == id => Need::Nothing,
            [Some(name)] => Need::Write(name.into()),
            [None, ..] => Need::Impossible(format!("still names \"{id}\"")),
            _ => Need::Impossible(format!(
                "names \"{id}\" on any of {}, and those would no longer agree on it",
                excerpt(&Vec::from_iter(mention.assets.iter().map(String::as_str)).join(", "))
            )),
        }
    }

    /// A grip that is not named is `primary_grip` if there is one, so a rename can change which is taken.
    fn need_of_default_grip(&self, mention: &AnchorMention<'_>, prop: &Affected) -> Need {
        let default_grip = |prop: &Prop| match choose_grip(prop, None, mention.hand()) {
            Ok(Some((grip, _))) => Some(grip.id.clone()),
            _ => None,
        };
        let Some(before) = default_grip(&prop.old) else { return Need::Nothing };
        match prop.new_id(&before) {
            None => Need::Impossible(format!("holds the prop by \"{before}\"")),
            Some(wanted) if default_grip(&prop.new).as_deref() == Some(wanted) => Need::Nothing,
            Some(wanted) => Need::Write(wanted.into()),
        }
    }
}

fn has_anchor(asset: &str, locator: &Locator, id: &str) -> bool {
    if let Some(builtin) = Builtin::parse(asset) {
        return builtin.prop().anchor(id).is_some();
    }
    let file = locator.locate(asset);
    let load = || Prop::from_document(&Document::open_newest(&file, &*locator.sources)?, &file);
    file.is_file() && load().is_ok_and(|(prop, _)| prop.anchor(id).is_some())
}
