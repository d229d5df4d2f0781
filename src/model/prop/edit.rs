//! Deliberate changes to a prop's anchors, as patches that touch nothing else.
//!
//! Anchors are named by their normalized IDs, so a file doesn't have to be normalized first.

use serde_json::{Map, Value};

use super::anchor::wrapped;
use super::emitter;
use super::normalize::{self, PROP_KEYS, ReadAnchor};
use super::written::Written;
use super::{AllowedHands, Anchor, Field, ORIGIN, Prop, Role, ids, transform};
use crate::base::escape::excerpt;
use crate::base::words::{Keyword, advice};
use crate::json::{Document, Edit, Findings, Member, Object, Patch, limits};

/// New values for some of an anchor's fields.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Values {
    pub role: Option<Role>,
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub rotation_deg: Option<f64>,
    pub z_index_offset: Option<i8>,
    pub allowed_hands: Option<AllowedHands>,
}

pub(crate) enum Change<'a> {
    /// Adds an anchor, by default at the centre of the art. The ID is made valid and unique.
    Add {
        id: &'a str,
        values: Values,
    },
    Set {
        id: &'a str,
        values: Values,
    },
    /// The new ID is made valid and unique.
    Rename {
        id: &'a str,
        to: &'a str,
    },
    Remove {
        id: &'a str,
    },
    /// Turns the prop over in the hand that holds this grip, by mirroring it.
    Flip {
        id: &'a str,
    },
    /// Replaces everything but the origin. Only `force` allows it to discard any.
    Preset {
        anchors: &'a [Anchor],
        force: bool,
    },
    /// Sets a grip, which is the first of `anchors`, and adds the others unless the prop has its own for their roles.
    /// The `stale` ones make way. Only `force` allows it to move any other grip.
    Suggest {
        anchors: &'a [Anchor],
        stale: &'a [String],
        force: bool,
    },
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("\"origin\" is the prop's fixed pivot, and can't be changed")]
    Origin,
    #[error("only \"origin\" can have the role \"pivot\"")]
    Pivot,
    #[error("there is no anchor \"{id}\"; {advice}")]
    Unknown { id: String, advice: String },
    #[error("a prop can't have more than the limit of 1,000 anchors")]
    TooMany,
    #[error("\"anchors\" is not an object; mend it, or run `stickstage normalize`")]
    NotATable,
    #[error("it already has anchors ({0}); use --force to replace them")]
    WouldReplace(String),
    #[error("\"{id}\" is not a grip; its role is {role}")]
    NotAGrip { id: String, role: Role },
    #[error(transparent)]
    Transform(#[from] transform::Refusal),
}

pub(crate) struct Changed {
    pub patch: Patch,
    /// The anchors that were added, changed or removed, by the IDs that they end up with.
    pub ids: Vec<String>,
}

impl Prop {
    /// Whether it has the anchor that this text would become the ID of.
    pub(crate) fn has_anchor_named(&self, text: &str) -> bool {
        self.anchor(&ids::stem(text)).is_some()
    }

    /// The free ID that typed text comes to, for the anchor that is now called `old`.
    pub(crate) fn id_for_typed(&self, text: &str, old: &str) -> String {
        if text == old {
            return old.into();
        }
        let taken = self.anchors.iter().map(|anchor| anchor.id.as_str()).filter(|id| *id != old);
        ids::Namer::new(taken).fresh(&ids::collapsed(text))
    }

    /// The anchor with this ID, or a refusal that suggests another.
    pub(crate) fn require_anchor(&self, id: &str) -> Result<&Anchor, Refusal> {
        self.anchor(id).ok_or_else(|| Refusal::Unknown {
            id: excerpt(id),
            advice: advice(id, self.anchors.iter().map(|anchor| anchor.id.as_str())),
        })
    }
}

impl Values {
    /// Sets the given fields, and lists them.
    fn apply(self, anchor: &mut Anchor) -> Result<Vec<Field>, Refusal> {
        if self.role == Some(Role::Pivot) {
            return Err(Refusal::Pivot);
        }
        fn put<T>(field: Field, value: Option<T>, slot: &mut T) -> Option<Field> {
            *slot = value?;
            Some(field)
        }
        let rotation =
            self.rotation_deg.map(|deg| if (-180.0..180.0).contains(&deg) { deg } else { wrapped(deg) });
        let given = [
            put(Field::Role, self.role, &mut anchor.role),
            put(Field::X, self.x, &mut anchor.position.x),
            put(Field::Y, self.y, &mut anchor.position.y),
            put(Field::Rotation, rotation, &mut anchor.rotation_deg),
            put(Field::ZOffset, self.z_index_offset, &mut anchor.z_index_offset),
            put(Field::Hands, self.allowed_hands, &mut anchor.allowed_hands),
        ];
        Ok(given.into_iter().flatten().collect())
    }
}

/// Works out the patch for a change. `prop` is what `document` reads as.
pub(crate) fn change(document: &Document, prop: &Prop, change: &Change<'_>) -> Result<Changed, Refusal> {
    if let Change::Flip { id } = *change {
        return match prop.require_anchor(id)?.role {
            Role::Grip => Ok(Changed { patch: transform::flip(document, prop, id)?, ids: vec![id.into()] }),
            role => Err(Refusal::NotAGrip { id: excerpt(id), role }),
        };
    }
    let reading = document.read(|root, _| {
        let root = root.top_object("prop")?;
        let entries = normalize::anchors(root, &mut Findings::default())?;
        let table = root.get("anchors").and_then(|node| node.as_object());
        let mut editor = Editor { prop, root, table, entries, edit: Edit::new(root.node) };
        Ok(editor.change(change).map(|ids| Changed { patch: editor.edit.finish(), ids }))
    });
    reading.value.expect("the document has been read as a prop")
}

/// Writes the origin into a file that lacks it. An `anchors` that is not an object is left for `normalize`.
pub(crate) fn add_origin(document: &Document) -> Patch {
    document.edit(|edit, root| match root.child("anchors") {
        Some(table) if table.member(ORIGIN).is_none() => normalize::add_origin(table, edit),
        None if root.given("anchors").is_none() => {
            edit.set(
                root,
                "anchors",
                serde_json::json!({ ORIGIN: Anchor::new(ORIGIN).to_json() }),
                &PROP_KEYS,
            );
        }
        _ => {}
    })
}

struct Editor<'a> {
    prop: &'a Prop,
    root: Object<'a>,
    table: Option<Object<'a>>,
    entries: Vec<ReadAnchor<'a>>,
    edit: Edit<'a>,
}

impl<'a> Editor<'a> {
    fn change(&mut self, change: &Change<'_>) -> Result<Vec<String>, Refusal> {
        let id = match *change {
            Change::Add { id, values } => self.add(id, values)?,
            Change::Set { id, values } => {
                let (mut anchor, member) = self.find(id)?;
                let fields = values.apply(&mut anchor)?;
                self.write_fields(member, &anchor, &fields);
                anchor.id
            }
            Change::Rename { id, to } => {
                let (_, member) = self.find(id)?;
                let new_id = self.fresh_id(to, Some(id))?;
                self.edit.rename(member, &new_id);
                self.pin_other_ids(member, Some(&new_id));
                if let Some((_, entry)) = self.emitter_entry(id) {
                    self.edit.rename(entry, &new_id);
                }
                new_id
            }
            Change::Remove { id } => {
                let (anchor, member) = self.find(id)?;
                self.remove(member);
                self.pin_other_ids(member, None);
                if let Some((table, entry)) = self.emitter_entry(id) {
                    self.edit.remove(table.node, entry.index);
                }
                anchor.id
            }
            Change::Flip { id } => id.into(),
            Change::Suggest { anchors, stale, force } => return self.suggest(anchors, stale, force),
            Change::Preset { anchors, force } => return self.preset(anchors, force),
        };
        Ok(vec![id])
    }

    /// An anchor's entry in `emitters`, with that table.
    fn emitter_entry(&self, id: &str) -> Option<(Object<'a>, Member<'a>)> {
        let table = self.root.child("emitters")?;
        Some((table, table.members().rfind(|entry| emitter::is_key_for(entry.key, id))?))
    }

    fn find(&self, id: &str) -> Result<(Anchor, Member<'a>), Refusal> {
        let anchor = self.prop.require_anchor(id)?;
        let entry = self.entries.iter().find(|entry| entry.anchor.id == id && id != ORIGIN);
        Ok((anchor.clone(), entry.ok_or(Refusal::Origin)?.member().ok_or(Refusal::NotATable)?))
    }

    fn fresh_id(&self, text: &str, freed: Option<&str>) -> Result<String, Refusal> {
        if ids::stem(text) == ORIGIN {
            return Err(Refusal::Origin);
        }
        // An entry that is not an object is no anchor, but it would still hide a new one.
        let junk =
            self.members().filter(|member| member.value.as_object().is_none()).map(|member| member.key);
        let taken = self.entries.iter().map(|entry| entry.anchor.id.as_str()).filter(|id| Some(*id) != freed);
        Ok(ids::Namer::new(taken.chain(junk)).fresh(text))
    }

    fn members(&self) -> impl Iterator<Item = Member<'a>> + use<'a> {
        self.table.into_iter().flat_map(Object::members)
    }

    fn remove(&mut self, member: Member<'a>) {
        if let Some(table) = self.table {
            self.edit.remove(table.node, member.index);
        }
    }

    fn write_fields(&mut self, member: Member<'a>, anchor: &Anchor, fields: &[Field]) {
        Written::of_member(member).write(&mut self.edit, anchor, fields);
    }

    fn check_room_for(&self, count: usize) -> Result<(), Refusal> {
        if self.table.is_none() && self.root.given("anchors").is_some() {
            return Err(Refusal::NotATable);
        }
        if self.members().filter(|member| member.key != ORIGIN).count() + count >= limits::PROP_ANCHORS {
            return Err(Refusal::TooMany);
        }
        Ok(())
    }

    fn add(&mut self, id: &str, values: Values) -> Result<String, Refusal> {
        self.check_room_for(1)?;
        let position = self.prop.bounds().unwrap_or_default().center().tidy();
        let mut anchor = Anchor { position, ..Anchor::new(&self.fresh_id(id, None)?) };
        values.apply(&mut anchor)?;
        self.append(std::slice::from_ref(&anchor));
        Ok(anchor.id)
    }

    /// Writes new anchors, and the origin if the file lacks it.
    fn append(&mut self, anchors: &[Anchor]) {
        let Some(table) = self.table else {
            let all = self.prop.anchors[..1].iter().chain(anchors);
            let table: Map<_, _> = all.map(|anchor| (anchor.id.clone(), anchor.to_json())).collect();
            return self.edit.set(self.root, "anchors", Value::Object(table), &PROP_KEYS);
        };
        if table.member(ORIGIN).is_none() {
            normalize::add_origin(table, &mut self.edit);
        }
        for anchor in anchors {
            self.edit.add(table, &anchor.id, anchor.to_json(), &[]);
        }
    }

    /// Freeing a name can change what invalid or repeated keys normalize to. Where it would, their
    /// present IDs are written out, so that no other anchor changes its name.
    fn pin_other_ids(&mut self, changed: Member<'a>, new_id: Option<&str>) {
        let mut after: Vec<_> = self
            .entries
            .iter()
            .filter_map(|entry| match entry.member()? {
                member if member.index == changed.index => new_id.map(|id| (member, id, id)),
                member => Some((member, member.key, entry.anchor.id.as_str())),
            })
            .collect();
        after.sort_by_key(|(member, ..)| member.index);
        let keys: Vec<_> = after.iter().map(|(_, key, _)| *key).collect();
        if ids::assign(&keys).iter().ne(after.iter().map(|(.., id)| id)) {
            for (member, _, id) in after.into_iter().filter(|(_, key, id)| key != id) {
                self.edit.rename(member, id);
            }
        }
    }

    fn suggest(&mut self, anchors: &[Anchor], stale: &[String], force: bool) -> Result<Vec<String>, Refusal> {
        let Some((grip, extras)) = anchors.split_first() else { return Ok(Vec::new()) };
        let own = || self.prop.anchors.iter().filter(|anchor| !stale.contains(&anchor.id));
        let rivals = own().filter(|other| other.role == Role::Grip || other.id == grip.id);
        let rivals: Vec<_> = rivals.map(|rival| rival.id.as_str()).collect();
        if !force && !rivals.is_empty() && !self.prop.anchors.contains(grip) {
            return Err(Refusal::WouldReplace(excerpt(&rivals.join(", "))));
        }
        let has_own = |extra: &Anchor| {
            own().any(|other| other.id == extra.id || (other.role == extra.role && other.id != grip.id))
        };
        let wanted: Vec<_> = [grip].into_iter().chain(extras.iter().filter(|it| !has_own(it))).collect();
        let mut new = Vec::new();
        for anchor in &wanted {
            match self.prop.anchor(&anchor.id) {
                Some(old) if old == *anchor => {}
                Some(old) => {
                    let mut fields = vec![Field::Role, Field::X, Field::Y, Field::Rotation];
                    if stale.contains(&old.id) || old.z_index_offset == 0 {
                        fields.push(Field::ZOffset);
                    }
                    self.write_fields(self.find(&old.id)?.1, anchor, &fields);
                }
                None => new.push(Anchor { id: self.fresh_id(&anchor.id, None)?, ..(*anchor).clone() }),
            }
        }
        for id in stale.iter().filter(|id| wanted.iter().all(|anchor| anchor.id != **id)) {
            self.remove(self.find(id)?.1);
        }
        if !new.is_empty() {
            self.check_room_for(new.len())?;
            self.append(&new);
        }
        Ok(wanted.iter().map(|anchor| anchor.id.clone()).collect())
    }

    fn preset(&mut self, layout: &[Anchor], force: bool) -> Result<Vec<String>, Refusal> {
        let origin = self.entries[0].member().map(|member| member.index);
        let others: Vec<_> = self.members().filter(|member| Some(member.index) != origin).collect();
        let already =
            others.len() == layout.len() && layout.iter().all(|anchor| self.prop.anchors.contains(anchor));
        if !force && !already {
            if let (None, Some(written)) = (self.table, self.root.given("anchors")) {
                return Err(Refusal::WouldReplace(written.quoted()));
            }
            if !others.is_empty() {
                let keys: Vec<_> = others.iter().map(|member| member.key).collect();
                return Err(Refusal::WouldReplace(excerpt(&keys.join(", "))));
            }
        }

        // An anchor that the preset also has is changed in place, which keeps its unknown keys.
        let mut new = layout.to_vec();
        for member in others.into_iter().rev() {
            match new.iter().position(|anchor| anchor.id == member.key && member.value.as_object().is_some())
            {
                Some(at) => self.write_fields(member, &new.remove(at), Field::ALL),
                None => self.remove(member),
            }
        }
        self.append(&new);
        Ok(layout.iter().map(|anchor| anchor.id.clone()).collect())
    }
}
