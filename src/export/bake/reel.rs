//! Baking a whole film.

use super::baker::{Baker, Layer, Placement, Quality};
use super::curve::{Curve, Moment, Steps};
use super::order::Slot;
use super::part::reach_of;
use crate::base::geometry::{Transform, Vec2, vec2};
use crate::drawing::Group;
use crate::film::{Art, Still};
use crate::model::scene::scenery::Sky;
use crate::picture::{Filming, Position, Sequence};
use crate::sim::Event;

/// Of the time of the run, in ticks.
const TIME_TOLERANCE: f64 = 0.01;

/// Its ticks are those of the film, which slow motion and joined scenes set apart from those of a run.
pub(crate) struct Reel {
    pub size: [u32; 2],
    /// The tick of the whole film that is its own tick zero.
    pub first_tick: u32,
    /// Its own last tick.
    pub length: u32,
    /// The theme's background, if the scene has no sky.
    pub sky: Steps<Sky>,
    /// The tick of the run that is shown.
    pub run_ticks: Curve,
    /// The place in the scene that is in the middle of the picture.
    pub center: Curve,
    /// Pixels of the picture for each of the scene's.
    pub zoom: Curve,
    pub layers: Vec<Layer>,
    /// Back to front.
    pub slots: Vec<Slot>,
    /// Each with the tick of its own that shows it.
    pub events: Vec<(u32, Event)>,
}

impl Reel {
    pub fn bake(sequence: &mut Sequence<'_>, quality: Quality) -> Self {
        let length = sequence.length();
        let opening = sequence.opening();
        let size = opening.size;
        let middle = vec2(size[0].into(), size[1].into()) / 2.0;
        let mut shown = sequence.position(0.0);
        let first_tick = opening.film.tempo.film_ticks(shown.run_ticks).round() as u32;
        let mut sky = Steps::starting_with(sky_of(opening));
        // An error of the camera moves everything at once, so it is held to less.
        let tolerance = quality.tolerance / 2.0;
        let mut center = Curve::new(tolerance);
        let opening_zoom = opening.film.view(shown.run_ticks, size).zoom();
        let mut zoom = Curve::new(tolerance * opening_zoom.min(1.0) / middle.length());
        let mut run_ticks = Curve::new(TIME_TOLERANCE);
        let mut baker = Baker::new(quality);
        for tick in 0..=length {
            let before = std::mem::replace(&mut shown, sequence.position(tick.into()));
            let filming = &mut sequence.segments[shown.segment].filming;
            if shown.segment != before.segment {
                baker.change_scene();
            }
            let frame = filming.film.frame(shown.run_ticks, size);
            let moment = Moment { tick, is_cut: is_cut(filming, before, shown) };
            let Vec2 { x, y } = frame.view.inverse().apply(middle);
            center.add(moment, &[x, y]);
            zoom.add(moment, &[frame.view.zoom()]);
            run_ticks.add(Moment { tick, is_cut: false }, &[shown.run_ticks]);
            sky.add(tick, sky_of(filming));
            place_objects(&mut baker, moment, &frame.still);
            baker.add(moment, &filming.drawing(&frame, size), &frame.view);
        }
        let mut events = Vec::new();
        for segment in &sequence.segments {
            let all = segment.filming.film.events(*segment.ticks.end());
            let shown = all.into_iter().filter(|event| segment.ticks.contains(&event.tick()));
            events.extend(shown.map(|event| (segment.film_ticks(event.tick().into()).round() as u32, event)));
        }
        let (layers, slots) = baker.finish();
        Self { size, first_tick, length, sky, run_ticks, center, zoom, layers, slots, events }
    }
}

fn sky_of(filming: &Filming<'_>) -> Sky {
    let backdrop = filming.theme.backdrop();
    filming.film.scene().contents().scenery.sky.unwrap_or(Sky { top: backdrop, bottom: backdrop })
}

/// Whether the picture jumps between two frames. `filming` is that of the later one.
fn is_cut(filming: &Filming<'_>, before: Position, now: Position) -> bool {
    let mut passed = before.run_ticks as u32 + 1..=now.run_ticks as u32;
    before.segment != now.segment || passed.any(|tick| filming.film.cuts_at(tick))
}

/// Only a prop's layer turns and scales with its object.
fn place_objects(baker: &mut Baker, moment: Moment, still: &Still) {
    let at = |origin| Transform { origin, ..Transform::IDENTITY };
    for ground in &still.set.terrain {
        let placement =
            Placement { group: Group::Entity(ground.entity), id: &ground.name, transform: at(ground.center) };
        baker.place(moment, placement, || 0.0);
    }
    for entity in &still.entities {
        let prop = if let Art::Prop { prop, .. } = &entity.art { Some(prop) } else { None };
        let transform = if prop.is_some() { entity.transform } else { at(entity.transform.origin) };
        let placement = Placement { group: Group::Entity(entity.id), id: &entity.name, transform };
        baker
            .place(moment, placement, || prop.map_or(0.0, |prop| reach_of(prop) * transform.zoom().max(1.0)));
    }
}
