//! Baking a whole film.

use std::ops::RangeInclusive;

use super::baker::{Baker, Layer, Placement, Quality};
use super::curve::{Curve, Moment};
use super::order::Slot;
use super::part::reach_of;
use crate::base::geometry::{Transform, Vec2, vec2};
use crate::drawing::Group;
use crate::film::{Art, Still};
use crate::model::scene::scenery::Sky;
use crate::picture::Filming;
use crate::sim::Event;

pub(crate) struct Reel {
    pub size: [u32; 2],
    /// The tick of the run that is its own tick zero.
    pub first_tick: u32,
    /// Its own last tick.
    pub length: u32,
    /// The theme's background, if the scene has no sky.
    pub sky: Sky,
    /// The place in the scene that is in the middle of the picture.
    pub center: Curve,
    /// Pixels of the picture for each of the scene's.
    pub zoom: Curve,
    pub layers: Vec<Layer>,
    /// Back to front.
    pub slots: Vec<Slot>,
    pub events: Vec<Event>,
}

impl Reel {
    /// `ticks` are of the run.
    pub fn bake(filming: &mut Filming<'_>, ticks: RangeInclusive<u32>, quality: Quality) -> Self {
        let first_tick = *ticks.start();
        let length = ticks.end() - first_tick;
        let size = filming.size;
        let middle = vec2(size[0].into(), size[1].into()) / 2.0;
        let opening = filming.film.frame(first_tick.into(), size);
        let backdrop = filming.theme.stage.style.bg_color.opaque();
        let sky = opening.still.set.scenery.sky.unwrap_or(Sky { top: backdrop, bottom: backdrop });
        // An error of the camera moves everything at once, so it is held to less.
        let tolerance = quality.tolerance / 2.0;
        let mut center = Curve::new(tolerance);
        let mut zoom = Curve::new(tolerance * opening.view.zoom().min(1.0) / middle.length());
        let mut baker = Baker::new(quality);
        let mut events = Vec::new();
        for tick in ticks {
            let frame = filming.film.frame(tick.into(), size);
            let moment = Moment { tick: tick - first_tick, is_cut: filming.film.cuts_at(tick) };
            events.extend_from_slice(filming.film.latest_events());
            let Vec2 { x, y } = frame.view.inverse().apply(middle);
            center.add(moment, &[x, y]);
            zoom.add(moment, &[frame.view.zoom()]);
            place_objects(&mut baker, moment, &frame.still);
            baker.add(moment, &filming.drawing(&frame, size), &frame.view);
        }
        let (layers, slots) = baker.finish();
        Self { size, first_tick, length, sky, center, zoom, layers, slots, events }
    }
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
