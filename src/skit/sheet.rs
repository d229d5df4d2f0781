//! A scene that is being put together, with the place in the script that each part is made from.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::script::{Script, Written, free_id};
use crate::json::{Document, Reading, Span};
use crate::model::scene::source::Source;
use crate::model::scene::{Assets, Scene};

/// The order of the keys that a compiled scene starts with. Its lists come last.
const FIRST_KEYS: [&str; 3] = ["version", "scene_name", "frame"];

/// The lists of a scene, in the order that it has them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum List {
    Camera,
    Titles,
    Fades,
    Sounds,
    Objects,
    Rules,
    Expect,
}

impl List {
    const ALL: [Self; 7] =
        [Self::Camera, Self::Titles, Self::Fades, Self::Sounds, Self::Objects, Self::Rules, Self::Expect];

    fn pointer(self) -> &'static str {
        match self {
            Self::Camera => "/camera",
            Self::Titles => "/titles",
            Self::Fades => "/fades",
            Self::Sounds => "/sound/cues",
            Self::Objects => "/objects",
            Self::Rules => "/rules",
            Self::Expect => "/expect",
        }
    }
}

#[derive(Clone)]
pub(super) struct Sheet {
    /// Its other keys.
    pub top: Value,
    lists: BTreeMap<List, Vec<Value>>,
    /// The place of each object in its list, by its ID.
    objects: BTreeMap<String, usize>,
    spans: BTreeMap<String, Span>,
}

impl Sheet {
    /// `set` is the JSON of a scene to start from.
    pub fn new(mut set: Value) -> Self {
        let mut take = |key: &str| match set.as_object_mut().and_then(|members| members.shift_remove(key)) {
            Some(Value::Array(items)) => items,
            _ => Vec::new(),
        };
        let lists = BTreeMap::from([(List::Objects, take("objects")), (List::Rules, take("rules"))]);
        let ids = lists[&List::Objects].iter().enumerate().rev();
        let objects =
            ids.filter_map(|(index, object)| Some((object["id"].as_str()?.to_owned(), index))).collect();
        Self { top: set, lists, objects, spans: BTreeMap::new() }
    }

    /// Returns its place in the list.
    pub fn push(&mut self, list: List, Written { what, span }: Written<Value>) -> usize {
        let items = self.lists.entry(list).or_default();
        if let (List::Objects, Some(id)) = (list, what["id"].as_str()) {
            self.objects.insert(id.into(), items.len());
        }
        self.spans.insert(format!("{}/{}", list.pointer(), items.len()), span);
        items.push(what);
        items.len() - 1
    }

    pub fn last(&mut self, list: List) -> Option<&mut Value> {
        self.lists.get_mut(&list)?.last_mut()
    }

    /// An ID like `stem` that no object has, and no member of the script.
    pub fn free_id(&self, stem: &str, script: &Script) -> String {
        free_id(stem, |id| self.objects.contains_key(id) || script.members.iter().any(|it| it.id == id))
    }

    pub fn object(&mut self, id: &str) -> &mut Value {
        &mut self.lists.entry(List::Objects).or_default()[self.objects[id]]
    }

    /// Sets a key of an object.
    pub fn set(&mut self, id: &str, key: &str, Written { what, span }: Written<Value>) {
        self.spans.insert(format!("/objects/{}/{key}", self.objects[id]), span);
        self.object(id)[key] = what;
    }

    /// Adds to a list that an object has.
    pub fn append(&mut self, id: &str, key: &str, Written { what, span }: Written<Value>) {
        let index = self.objects[id];
        let list = &mut self.object(id)[key];
        let mut items = if let Value::Array(items) = list.take() { items } else { Vec::new() };
        let pointer = format!("/objects/{index}/{key}/{}", items.len());
        items.push(what);
        *list = items.into();
        self.spans.insert(pointer, span);
    }

    fn into_json(self) -> Value {
        let Self { top, mut lists, .. } = self;
        let mut scene = json!({"version": "1.0"});
        let members = top.as_object().into_iter().flatten();
        let (first, rest): (Vec<_>, Vec<_>) =
            members.partition(|(key, _)| FIRST_KEYS.contains(&key.as_str()));
        for (key, value) in first.into_iter().chain(rest) {
            scene[key] = value.clone();
        }
        for list in List::ALL {
            let Some(items) = lists.remove(&list).filter(|items| !items.is_empty()) else { continue };
            if list == List::Sounds && !scene["sound"].is_object() {
                scene["sound"] = json!({});
            }
            *list.pointer().split('/').skip(1).fold(&mut scene, |holder, key| &mut holder[key]) =
                items.into();
        }
        scene
    }

    /// The findings are placed in the script. `source` has all but the spans.
    pub fn read(mut self, assets: Assets, source: Source) -> Reading<Scene> {
        let source = Source { spans: std::mem::take(&mut self.spans), ..source };
        let Reading { value, diagnostics } = Scene::read(&Document::of(&self.into_json()), assets);
        Reading {
            diagnostics: source.traced(diagnostics),
            value: value.map(|scene| scene.compiled_from(source)),
        }
    }
}

/// Gives an object every key of another. Those that it lacks go at its end.
pub(super) fn add_keys(object: &mut Value, keys: &Value) {
    for (key, value) in keys.as_object().into_iter().flatten() {
        object[key] = value.clone();
    }
}
