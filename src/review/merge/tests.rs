//! Seeded edits to a list whose items' true identities are known. A merge may be a conflict, and never wrong.

use std::collections::BTreeSet;
use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};

use super::*;

/// Each item with the identity that no file records.
type List = Vec<(u32, Value)>;

#[derive(Clone, Copy)]
enum Subject {
    Queue,
    Shapes,
}

impl Subject {
    fn file(self, list: &List) -> Value {
        let items: Vec<_> = list.iter().map(|(_, item)| item).collect();
        match self {
            Self::Queue => json!({"version": "1.0", "objects": [
                {"id": "sam", "type": "stickman", "position": {"x": 0, "y": 0}, "action_queue": items}]}),
            Self::Shapes => json!({"version": "1.0", "shapes": items}),
        }
    }

    fn new_item(self, rng: &mut Rng) -> Value {
        let point = |rng: &mut Rng| json!({"x": rng.i32(1..9000), "y": rng.i32(1..9000)});
        match (self, rng.u8(..6)) {
            (Self::Queue, 0) => json!({"type": "wait", "duration": rng.u8(1..3)}),
            (Self::Queue, 1) => json!({"type": "jump"}),
            (Self::Queue, 2) => json!({"type": "walk_to", "target": point(rng)}),
            (Self::Queue, _) => json!({"type": "speak", "text": words(rng), "duration": 2}),
            (Self::Shapes, _) => {
                let points: Vec<_> = (0..rng.u8(3..5)).map(|_| point(rng)).collect();
                json!({"shape_type": "polygon", "points": points, "fill_color": rng.choice(["#f00", "#00f"])})
            }
        }
    }
}

fn words(rng: &mut Rng) -> String {
    (0..12).map(|_| rng.lowercase()).collect()
}

fn change(item: &mut Value, rng: &mut Rng) {
    let has = |key| item.get(key).is_some();
    match rng.u8(..5) {
        0 if has("text") => item["text"] = json!(format!("{}!", item["text"].as_str().unwrap())),
        1 if has("text") => item["text"] = json!(words(rng)),
        0 | 1 if has("points") => item["points"][0]["x"] = json!(rng.i32(1..9000)),
        2 if has("duration") => item["duration"] = json!(rng.u32(3..9000)),
        _ => item[rng.choice(["metadata", "note"]).unwrap()] = json!(rng.u32(..)),
    }
}

fn edited(base: &List, subject: Subject, mut next_id: u32, rng: &mut Rng) -> List {
    let mut list = base.clone();
    for _ in 0..rng.u8(1..4) {
        let index = rng.usize(..list.len().max(1));
        next_id += 1;
        match rng.u8(..8) {
            _ if list.is_empty() => list.push((next_id, subject.new_item(rng))),
            0 | 1 => list.insert(rng.usize(..=list.len()), (next_id, subject.new_item(rng))),
            2 => _ = list.remove(index),
            3 => {
                let moved = list.remove(index);
                list.insert(rng.usize(..=list.len()), moved);
            }
            _ => change(&mut list[index].1, rng),
        }
    }
    list
}

fn item(list: &List, id: u32) -> Option<&Value> {
    list.iter().find(|(own, _)| *own == id).map(|(_, item)| item)
}

/// Whether the text hides what a side did, because another and shorter story gives the same text. No merge can know
/// better, and the result is then what both sides see.
fn is_disguised(base: &List, side: &List) -> bool {
    let is_lost = |id: &u32, value: &Value| item(side, *id) != Some(value);
    let is_fresh = |id: &u32, value: &Value| item(base, *id) != Some(value);
    let looks_like_its_edit = |old: &Value, new: &Value| {
        let [old, new] = [old, new].map(|it| Document::new(it.to_string()));
        with_root(&old, |old| with_root(&new, |new| likeness::is_one_edit_apart(old, new)))
    };
    let passes_for_another = base.iter().filter(|(id, old)| is_lost(id, old)).any(|(old_id, old)| {
        let mut fresh = side.iter().filter(|(id, new)| id != old_id && is_fresh(id, new));
        item(side, *old_id).is_none() && fresh.any(|(_, new)| looks_like_its_edit(old, new))
            || side.iter().any(|(id, new)| id != old_id && is_fresh(id, new) && new == old)
    });
    // Once equal items have changed places or moved past others, nothing shows which is which.
    let kept = |list: &List, other: &List| {
        Vec::from_iter(list.iter().map(|it| it.0).filter(|id| item(other, *id).is_some()))
    };
    let has_twins =
        |list: &List| list.iter().enumerate().any(|(at, a)| list[..at].iter().any(|b| a.1 == b.1));
    passes_for_another || ((has_twins(base) || has_twins(side)) && kept(base, side) != kept(side, base))
}

/// `Err` if the sides disagree.
fn three_way(versions: Versions<Option<&Value>>) -> Result<Option<&Value>, ()> {
    match versions {
        Versions { base, ours, theirs } if theirs == base || theirs == ours => Ok(ours),
        Versions { base, ours, theirs } if ours == base => Ok(theirs),
        _ => Err(()),
    }
}

/// The true merge of each item, in no order. `Err` for a true conflict.
fn true_items(lists: Versions<&List>) -> Result<List, ()> {
    let ids: BTreeSet<_> = lists.ours.iter().chain(lists.theirs).map(|(id, _)| *id).collect();
    let mut merged = Vec::new();
    for id in ids {
        let versions = lists.map(|list| item(list, id));
        let Versions { base: Some(_), ours: Some(ours), theirs: Some(theirs) } = versions else {
            merged.extend(three_way(versions)?.map(|value| (id, value.clone())));
            continue;
        };
        let mut blend = json!({});
        for key in ours.as_object().unwrap().keys().chain(theirs.as_object().unwrap().keys()) {
            blend[key] = three_way(versions.map(|it| it.unwrap().get(key)))?.unwrap().clone();
        }
        merged.push((id, blend));
    }
    Ok(merged)
}

/// Whether `result` is the true items, in an order that keeps what each side said of it.
fn is_true_merge(result: &[Value], left: &List, order: &mut Vec<u32>, lists: Versions<&List>) -> bool {
    let Some((first, rest)) = result.split_first() else { return left.is_empty() };
    let precedes = |list: &List, a: u32, b: u32| {
        let place = |id| list.iter().position(|(own, _)| *own == id);
        Some(place(a)? < place(b)?)
    };
    let may_precede = |a: u32, b: u32| {
        let Versions { base, ours, theirs } = lists.map(|list| precedes(list, a, b));
        match (ours, theirs) {
            (Some(ours), Some(theirs)) if ours != theirs => base == Some(false),
            // A new item can't keep its place against one that the other side has moved past it.
            _ if base.is_none() && has_moves(lists) => true,
            _ => ours.or(theirs).unwrap_or(true),
        }
    };
    for (id, _) in left.iter().filter(|(_, value)| value == first) {
        if order.iter().all(|earlier| may_precede(*earlier, *id)) {
            order.push(*id);
            let others = left.iter().filter(|(other, _)| other != id).cloned().collect();
            if is_true_merge(rest, &others, order, lists) {
                return true;
            }
            order.pop();
        }
    }
    false
}

fn has_moves(lists: Versions<&List>) -> bool {
    let is_sorted =
        |list: &List| list.iter().map(|(id, _)| id).filter(|id| item(lists.base, **id).is_some()).is_sorted();
    !is_sorted(lists.ours) || !is_sorted(lists.theirs)
}

#[test]
fn seeded_edits_never_merge_into_a_wrong_result() {
    let seeds: u64 = std::env::var("STICKSTAGE_MERGES").map_or(4000, |count| count.parse().unwrap());
    let mut mergeable = 0;
    let mut merged_cleanly = 0;
    let mut disguised = 0;
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let subject = if seed % 3 == 0 { Subject::Shapes } else { Subject::Queue };
        let base: List = (0..rng.u32(1..8)).map(|id| (id, subject.new_item(rng))).collect();
        let [ours, theirs] = [100, 200].map(|first_id| edited(&base, subject, first_id, rng));
        let lists = Versions { base: &base, ours: &ours, theirs: &theirs };
        let texts = lists.map(|list| subject.file(list).to_string());
        // Both sides made the same change, as far as anyone can tell, if they added or removed equal items.
        let gained = |side: &List, from: &List| {
            Vec::from_iter(side.iter().filter(|it| item(from, it.0).is_none()).cloned())
        };
        let share = |a: List, b: List| a.iter().any(|a| b.iter().any(|b| a.1 == b.1 && a.0 != b.0));
        let coincide = share(gained(&ours, &base), gained(&theirs, &base))
            || share(gained(&base, &ours), gained(&base, &theirs));
        if is_disguised(&base, &ours) || is_disguised(&base, &theirs) || coincide {
            disguised += 1;
            continue;
        }
        let versions = Versions { base: &texts.base, ours: &texts.ours, theirs: &texts.theirs };
        let versions = versions.map(|text| Version { bytes: text.as_bytes(), path: Path::new("a") });
        let result = merge(versions, Options { winner: None, marker_size: MARKER_SIZE });
        let truth = true_items(lists);
        mergeable += u64::from(truth.is_ok());
        if !result.conflicts.is_empty() {
            continue;
        }
        merged_cleanly += 1;
        let file: Value = serde_json::from_slice(&result.bytes).unwrap();
        let items = file.get("shapes").unwrap_or(&file["objects"][0]["action_queue"]).as_array().unwrap();
        assert!(
            truth.is_ok_and(|truth| is_true_merge(items, &truth, &mut Vec::new(), lists)),
            "seed {seed}\nbase {base:?}\nours {ours:?}\ntheirs {theirs:?}\nresult {items:?}"
        );
    }
    println!("{seeds} seeds: {disguised} disguised, {mergeable} mergeable, {merged_cleanly} merged");
    assert!(disguised * 5 < seeds && merged_cleanly * 2 > mergeable);
}
