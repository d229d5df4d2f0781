//! What becomes of each action, expectation and edit when a scene is played.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use gen_lsp_types::{InlayHint, Label, Range, Tooltip};

use crate::base::kind::scene_of_edits;
use crate::base::words::counted;
use crate::check::expect;
use crate::check::forecast::Forecast;
use crate::json::{Node, Object, Span};
use crate::lsp::workspace::{File, Workspace};
use crate::model::scene::edits::{Op, QueueOp, TimedEdit};
use crate::model::scene::time::{self, USUAL_LIMIT};
use crate::model::scene::{NamedAction, ObjectKind, RuleEntry, Scene};
use crate::sim::{Moment, Notice, Player, Until};

/// What is said about one entry of a file.
pub(in crate::lsp) struct Note {
    pub span: Span,
    /// Short enough to stand beside it.
    pub brief: String,
    pub full: String,
}

impl Note {
    fn plain(span: Span, text: String) -> Self {
        Self { span, brief: text.clone(), full: text }
    }

    /// Beside the opening brace if that is alone on its line, and otherwise after the entry and its comma.
    fn hint_offset(&self, text: &str) -> usize {
        let Span { start, end } = self.span;
        if text[start..].starts_with("{\n") || text[start..].starts_with("{\r") {
            start + 1
        } else {
            end + usize::from(text[end..].starts_with(','))
        }
    }
}

pub(in crate::lsp) fn hints(file: &File, notes: &[Note], range: Range) -> Vec<InlayHint> {
    let shown = file.text.span(range);
    let hint = |(offset, note): (usize, &Note)| InlayHint {
        position: file.text.position(offset),
        label: Label::String(note.brief.clone()),
        tooltip: Some(Tooltip::String(note.full.clone())),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        data: None,
    };
    let placed = notes.iter().map(|note| (note.hint_offset(file.text.as_str()), note));
    placed.filter(|(offset, _)| (shown.start..=shown.end).contains(offset)).map(hint).collect()
}

struct Cancelled;

/// Watches a run for its actions' times.
struct Onlooker<'a> {
    forecast: Forecast,
    floor_y: f64,
    is_at_rest: bool,
    is_cancelled: &'a AtomicBool,
}

impl<'a> Onlooker<'a> {
    fn new(scene: &Scene, is_cancelled: &'a AtomicBool) -> Self {
        Self { forecast: Forecast::default(), floor_y: scene.lowest_y(), is_at_rest: false, is_cancelled }
    }

    fn observe(&mut self, moment: &Moment<'_>) -> Result<(), Cancelled> {
        self.forecast.observe(moment, self.floor_y);
        self.is_at_rest = moment.run.is_idle();
        if self.is_cancelled.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    fn finish(self) -> Times {
        let mut bars = BTreeMap::<_, Vec<_>>::new();
        for (index, bar) in self.forecast.bars.iter().enumerate() {
            bars.entry(bar.action.address()).or_default().push(index);
        }
        Times { forecast: self.forecast, bars, is_at_rest: self.is_at_rest }
    }
}

struct Times {
    forecast: Forecast,
    /// The places in the forecast of each time that an action ran. Two actions may be equal, so they go by address.
    bars: BTreeMap<usize, Vec<usize>>,
    is_at_rest: bool,
}

pub(super) fn seconds(tick: u32) -> String {
    format!("{:.2} s", time::seconds(tick))
}

impl Times {
    fn note(&self, node: Node<'_>, action: &NamedAction) -> Note {
        let span = node.span();
        if action.kind().is_none() {
            return Note::plain(span, "skipped".into());
        }
        let Some(runs) = self.bars.get(&action.address()) else {
            let late = format!("not started by {}", seconds(self.forecast.end));
            return Note::plain(span, if self.is_at_rest { "never starts".into() } else { late });
        };
        let bar = &self.forecast.bars[runs[0]];
        let start = seconds(bar.ticks.start);
        let end = seconds(bar.ticks.end);
        let is_running = self.forecast.is_running(runs[0]);
        let trouble = match &bar.trouble {
            Some(trouble) => Some(trouble.as_str()),
            None if bar.is_interrupted => Some("interrupted by a rule"),
            None if is_running => Some("does not end"),
            None => None,
        };
        let mut brief = trouble.map_or(start.clone(), |trouble| format!("{start}, {trouble}"));
        let mut full = match is_running {
            true => format!("starts at {start}, and is still going at {end}"),
            false => format!("from {start} to {end}, {}", trouble.unwrap_or("done")),
        };
        if runs.len() > 1 {
            brief += &format!(", {}", counted(runs.len(), "time"));
            full += &format!("; this is the first of {}", counted(runs.len(), "time"));
        }
        Note { span, brief, full }
    }

    fn of_queues(&self, scene: &Scene, root: Object<'_>) -> Vec<Note> {
        let mut notes = Vec::new();
        for object in scene.objects().iter() {
            let ObjectKind::Stickman { queue, .. } = &object.kind else { continue };
            let entry = root.get("objects").and_then(|list| list.item(object.entry));
            let nodes = elements(entry.and_then(Node::as_object), "action_queue");
            notes.extend(nodes.into_iter().zip(queue).map(|(node, step)| self.note(node, &step.action)));
        }
        notes
    }

    fn of_rule(&self, node: Node<'_>, entry: &RuleEntry) -> Vec<Note> {
        let nodes = elements(node.as_object(), "actions");
        let actions = entry.rule.iter().flat_map(|rule| rule.actions.iter().zip(&rule.action_entries));
        actions.filter_map(|((_, action), place)| Some(self.note(*nodes.get(*place)?, action))).collect()
    }

    fn of_edit(&self, node: Node<'_>, edit: &TimedEdit) -> Vec<Note> {
        let rule = node.as_object().and_then(|edit| edit.get("rule"));
        match (&edit.op, rule) {
            (
                Op::Queue {
                    op: QueueOp::Append(step) | QueueOp::Insert(_, step) | QueueOp::Replace(_, step),
                    ..
                },
                _,
            ) => {
                vec![self.note(node, &step.action)]
            }
            (Op::AddRule(entry) | Op::ReplaceRule(_, entry), Some(rule)) => self.of_rule(rule, entry),
            _ => Vec::new(),
        }
    }
}

fn elements<'a>(object: Option<Object<'a>>, key: &str) -> Vec<Node<'a>> {
    object.and_then(|object| object.get(key)?.as_array()).into_iter().flatten().collect()
}

/// In file order. There are none once it is cancelled.
pub(in crate::lsp) fn of_scene(scene: &Scene, is_cancelled: &AtomicBool) -> Vec<Note> {
    let mut onlooker = Onlooker::new(scene, is_cancelled);
    let Ok(unmet) = expect::try_unmet(scene, None, |moment| onlooker.observe(moment)) else {
        return Vec::new();
    };
    let times = onlooker.finish();
    let contents = scene.contents();
    let mut notes = contents.document.read_as_typed(|root| {
        let root = root.as_object();
        let rules = elements(root, "rules").into_iter().zip(&contents.rules);
        let of_rules = rules.flat_map(|(node, entry)| times.of_rule(node, entry));
        Vec::from_iter(root.into_iter().flat_map(|root| times.of_queues(scene, root)).chain(of_rules))
    });
    for (index, expectation) in contents.expectations.iter().enumerate() {
        let verdict = match unmet.iter().find(|unmet| unmet.index == index) {
            Some(unmet) => format!("failed: {}", unmet.message),
            None if expectation.check.is_none() => {
                "failed: it has a fault, or names an object that has".into()
            }
            None => "passed".into(),
        };
        notes.push(Note::plain(expectation.span.clone(), verdict));
    }
    notes.sort_by_key(|note| note.span.start);
    notes
}

/// Plays an edit list over its scene. There are no notes while any edit has a fault.
pub(in crate::lsp) fn of_edits(workspace: &Workspace, file: &File, is_cancelled: &AtomicBool) -> Vec<Note> {
    let Ok((scene, _)) = Scene::open(&scene_of_edits(&file.place), &workspace.roots) else {
        return Vec::new();
    };
    let reading = file.text.document.read(|root, findings| {
        let (edits, unusable) = scene.read_edits(root, findings)?;
        if unusable > 0 {
            return Ok(Vec::new());
        }
        let edits: Vec<_> = edits.into_iter().map(Arc::new).collect();
        let mut player = Player::new(&scene);
        player.schedule(edits.iter().cloned());
        let mut onlooker = Onlooker::new(&scene, is_cancelled);
        let mut refusals = BTreeMap::new();
        let played =
            player.try_play(Until::Rest { limit: player.last_edit_tick() + USUAL_LIMIT }, |moment| {
                for notice in &moment.notices {
                    if let Notice::Refused(edit, refusal) = notice {
                        refusals.insert(Arc::as_ptr(edit), format!("refused: {refusal}"));
                    }
                }
                onlooker.observe(&moment)
            });
        if played.is_err() {
            return Ok(Vec::new());
        }
        let times = onlooker.finish();
        let note = |(node, edit): (Node<'_>, &Arc<_>)| match refusals.get(&Arc::as_ptr(edit)) {
            Some(refusal) => vec![Note::plain(node.span(), refusal.clone())],
            None => times.of_edit(node, edit),
        };
        Ok(root.as_array().into_iter().flatten().zip(&edits).flat_map(note).collect())
    });
    reading.value.unwrap_or_default()
}
