//! How two scenes differ in what happens when they are played.

use serde_json::json;

use super::change::{Change, What, code};
use crate::model::scene::Scene;
use crate::model::scene::time::timestamp;
use crate::sim::{Event, History, Player, Run, Until};

/// A scene, played until it is at rest.
pub(super) struct Played {
    events: Vec<Event>,
    /// Each line of speech, with the tick at which it shows. Events don't have the words.
    lines: Vec<(u32, String)>,
    run: Run,
}

impl Played {
    pub fn of(scene: &Scene) -> Self {
        let mut history = History::default();
        let mut player = Player::new(scene);
        let mut lines = Vec::new();
        let mut showing: Vec<Option<String>> = Vec::new();
        player.play(Until::Rest { limit: scene.usual_limit() }, |moment| {
            history.extend(moment.events);
            showing.resize(moment.run.actors().len(), None);
            for (actor, shown) in moment.run.actors().iter().zip(&mut showing) {
                let text = actor.speech().map(|speech| &*speech.text);
                if text != shown.as_deref() {
                    *shown = text.map(String::from);
                    lines.extend(text.map(|text| (moment.run.tick(), text.into())));
                }
            }
        });
        Self { events: history.events, lines, run: player.run }
    }

    /// When the first line that `other` doesn't have there is said, in either run.
    pub fn first_other_line(&self, other: &Self) -> Option<u32> {
        let same = self.lines.iter().zip(&other.lines).take_while(|(a, b)| a == b).count();
        [self, other].into_iter().filter_map(|played| Some(played.lines.get(same)?.0)).min()
    }

    pub fn last_tick(&self) -> u32 {
        self.run.tick()
    }
}

/// The first object that ends up elsewhere, with the tick at which the runs have ended.
pub(super) fn difference_at_end(old: &Played, new: &Played) -> Option<(u32, Change)> {
    let place = |played: &Played, id: &str| {
        let transform = played.run.transform(played.run.scene().find(id)?);
        Some(
            json!({"x": transform.origin.x, "y": transform.origin.y, "rotation_deg": transform.x_axis.degrees()}),
        )
    };
    let id = new.run.scene().object_ids().find(|id| place(old, id) != place(new, id))?;
    let message = format!("the events are the same, but {} ends up elsewhere", code(id));
    let change = Change::new(
        What::Object,
        Some(id),
        Some("end"),
        json!(place(old, id)),
        json!(place(new, id)),
        message,
    );
    Some((old.run.tick().max(new.run.tick()), change))
}

/// The first event that differs, with its tick.
pub(super) fn first_difference_in_play(old: &Played, new: &Played) -> Option<(u32, Change)> {
    let [old, new] = [&old.events, &new.events];
    // Events refer to objects by index, and adding an object shifts those. So their JSON, which has IDs, is compared.
    let meaning = |event: &Event| json!(Event { place: None, ..event.clone() });
    let same = old.iter().zip(new).take_while(|(old, new)| meaning(old) == meaning(new)).count();
    let old = old.get(same);
    let new = new.get(same);
    let tick = old.into_iter().chain(new).map(Event::tick).min()?;
    let describe = |event: Option<&Event>| {
        event.map_or("nothing more".into(), |event| {
            format!("{} at {}", code(&event.to_string()), timestamp(event.tick()))
        })
    };
    let message = format!(
        "events first differ at {}: now {}, and before {}",
        timestamp(tick),
        describe(new),
        describe(old)
    );
    Some((tick, Change::new(What::Scene, None, Some("events"), json!(old), json!(new), message)))
}
