//! What is measured about a candidate. Each measure has the name that the weights and `--explain` know it by.
//!
//! Lengths are shares of the art's, colours are compared with the art's own mean, and nothing tells left from right.
//! So size, mirroring and the ink of a one-colour drawing play no part.

use super::candidates::{Candidate, Origin};
use super::grid::Grid;
use super::picture::Look;
use super::profile::{Profile, SLICES, Slice, bulk, hollowness, look_of, mean_of};
use super::silhouette::{Silhouette, mean};
use crate::base::geometry::{Vec2, vec2};

/// A thing's parts from butt to tip, each with an equal share of the slices.
const PARTS: usize = 8;

#[derive(Clone, Default)]
pub(super) struct Measures {
    pub names: Vec<&'static str>,
    pub values: Vec<f64>,
}

impl Measures {
    fn add(&mut self, name: &'static str, value: f64) {
        self.names.push(name);
        self.values.push(value);
    }

    fn add_each<const N: usize>(&mut self, names: [&'static str; N], values: [f64; N]) {
        self.names.extend(names);
        self.values.extend(values);
    }
}

/// The names `PREFIX_1` to `PREFIX_8`, from butt to tip.
macro_rules! parts {
    ($prefix:literal) => {
        parts!($prefix, 1 2 3 4 5 6 7 8)
    };
    ($prefix:literal, $($number:literal)+) => {
        [$(concat!($prefix, "_", $number)),+]
    };
}

/// From -1 if `a` is nothing beside `b`, through 0 if they are equal, to 1.
fn balance(a: f64, b: f64) -> f64 {
    (a - b) / (a + b + 0.01)
}

/// Measures the candidates of one piece of art.
pub(super) struct Ruler<'a> {
    art: &'a Silhouette,
    mean_look: Look,
    of_whole: Measures,
    /// For each cell, the share of all paint that is in one piece with it. It is small for steam or a spark.
    piece_shares: Grid<f64>,
}

impl<'a> Ruler<'a> {
    pub fn new(art: &'a Silhouette) -> Self {
        let looks = || art.samples.iter().filter_map(|sample| sample.look);
        let mean_look = Look::mean(looks()).unwrap_or_default();
        let count = art.samples.len() as f64;
        let size = art.bounds.size();
        let mut whole = Measures::default();
        whole.add("whole_roundness", 1.0 / art.elongation.max(1.0));
        whole.add("whole_solidity", art.solidity);
        whole.add("whole_bulk", art.area.sqrt() / art.length);
        whole.add("whole_hollowness", 1.0 - looks().count() as f64 / count);
        whole.add("whole_colourfulness", looks().map(|look| look.contrast(mean_look)).sum::<f64>() / count);
        whole.add("whole_tallness", balance(size.y, size.x));
        whole.add("whole_slant", (2.0 * art.axis.x * art.axis.y).abs());
        whole.add("whole_low_weight", (art.centroid.y - art.bounds.center().y) / size.y);
        whole.add("whole_symmetry", symmetry(art, art.bounds.center(), vec2(1.0, 0.0)));
        whole.add_each(
            ["whole_width_at_top", "whole_width_high", "whole_width_low", "whole_width_at_base"],
            [0.05, 0.3, 0.75, 0.96].map(|share| art.width_at(share)),
        );
        let paint = &art.picture.paint;
        let painted = paint.members().count() as f64;
        let mut piece_shares = paint.with(|_| 0.0);
        for piece in paint.regions() {
            for cell in &piece {
                piece_shares[*cell] = piece.len() as f64 / painted;
            }
        }
        Self { art, mean_look, of_whole: whole, piece_shares }
    }

    pub fn measure(&self, candidate: Candidate, profile: &Profile) -> Measures {
        let mut measures = self.of_whole.clone();
        self.position(candidate, profile, &mut measures);
        self.surroundings(candidate, profile, &mut measures);
        outline(profile, &mut measures);
        handle(profile, &mut measures);
        head(profile, &mut measures);
        self.holes(candidate, profile, &mut measures);
        self.colors(candidate, profile, &mut measures);
        measures
    }

    fn position(&self, candidate: Candidate, profile: &Profile, measures: &mut Measures) {
        let Candidate { origin, place, onward } = candidate;
        let art = self.art;
        let origins = [Origin::Middle, Origin::Bar, Origin::Edge, Origin::Overlay];
        measures.add_each(
            ["is_middle", "is_bar", "is_edge", "is_overlay"],
            origins.map(|it| f64::from(it == origin)),
        );
        let from_middle = place - art.bounds.center();
        let to_weight = (art.centroid - place) * (1.0 / art.length);
        measures.add("low", from_middle.y / art.bounds.size().y);
        measures.add("aside", from_middle.x.abs() / art.bounds.size().x);
        measures.add("points_down", onward.y);
        measures.add("points_sideways", onward.x.abs());
        measures.add("heavy_side_down", profile.heavy_side.y * to_weight.dot(profile.heavy_side));
        measures.add("along_axis", onward.dot(art.axis).abs());
        measures.add("weight_ahead", to_weight.dot(onward));
        measures.add("weight_aside", to_weight.dot(profile.heavy_side));
        measures.add("length_behind", profile.behind);
        measures.add("length_ahead", profile.ahead);
        measures.add("bulk_behind", bulk(&profile.slices[..profile.hand]) / art.samples.len() as f64);
        measures.add("symmetry", symmetry(art, place, profile.heavy_side));
        let loose_ahead = if art.loose.is_empty() {
            0.0
        } else {
            (mean(&art.loose) - art.centroid).dot(onward) / art.length
        };
        measures.add("loose_bits_ahead", loose_ahead);
    }

    /// How far the solid goes on around the hand.
    fn surroundings(&self, candidate: Candidate, profile: &Profile, measures: &mut Measures) {
        let Candidate { place, onward, .. } = candidate;
        let art = self.art;
        let side = profile.heavy_side;
        let reach = |direction: Vec2| (art.solid.reach(place, direction) / art.length).sqrt();
        measures.add("depth", (art.depth.at(place).copied().unwrap_or_default() / art.length).sqrt());
        measures.add_each(
            ["solid_ahead", "solid_behind", "solid_to_heavy_side", "solid_to_light_side"],
            [onward, -onward, side, -side].map(reach),
        );
        let paint = |direction: Vec2| art.picture.paint.reach(place, direction) / art.length;
        measures.add("paint_ahead", paint(onward).sqrt());
        measures.add("paint_across", (paint(side) + paint(-side)).sqrt());
        let piece = |point: Vec2| self.piece_shares.at(point).copied().unwrap_or_default();
        let near = [Vec2::ZERO, onward, -onward, side, -side].map(|offset| piece(place + offset * 3.0));
        measures.add("own_piece", near.into_iter().fold(0.0, f64::max).sqrt());
    }

    fn holes(&self, candidate: Candidate, profile: &Profile, measures: &mut Measures) {
        let Candidate { place, onward, .. } = candidate;
        let art = self.art;
        measures.add_each(parts!("hollowness", 1 2 3 4), profile.quarters().map(hollowness));
        // The first hole in front of the hand, which fingers would go through.
        let is_in = |step: u8| {
            let point = place + onward * f64::from(step);
            art.holes.iter().find(|hole| hole.cells.has(point)).map(|hole| (hole, point))
        };
        let sizes = (1..24).find_map(is_in).map_or([0.0; 4], |(hole, edge)| {
            let span = hole.cells.reach(hole.middle, profile.heavy_side)
                + hole.cells.reach(hole.middle, -profile.heavy_side);
            [
                (hole.area / art.area).sqrt(),
                hole.cells.reach(edge, onward) / art.length,
                span / art.length,
                1.0 - edge.distance(place) / 24.0,
            ]
        });
        measures.add_each(["hole_size", "hole_length", "hole_span", "hole_nearness"], sizes);
        let beside = art.holes.iter().map(|hole| (hole.middle - place).dot(profile.heavy_side) / art.length);
        measures.add("hole_beside", beside.fold(0.0, |most, aside| aside.abs().max(most)));
    }

    fn colors(&self, candidate: Candidate, profile: &Profile, measures: &mut Measures) {
        let picture = &self.art.picture;
        let around = (-1..=1).flat_map(|x| (-1..=1).map(move |y| vec2(x.into(), y.into()) * 2.0));
        let looks = around.filter_map(|offset| picture.look(picture.paint.cell_at(candidate.place + offset)));
        let hand = Look::mean(looks).unwrap_or(self.mean_look);
        let look = |slices: &[Slice]| look_of(slices).unwrap_or(self.mean_look);
        let butt = look(&profile.slices[..SLICES / 4]);
        let tip = look(&profile.slices[SLICES * 2 / 3..]);
        let mut add = |names, look: Look| {
            let Look { light, vivid, wood, steel, late, slender, .. } = look - self.mean_look;
            measures.add_each(names, [light, vivid, wood, steel, late, slender]);
        };
        add(["hand_light", "hand_vivid", "hand_wood", "hand_steel", "hand_late", "hand_slender"], hand);
        add(["butt_light", "butt_vivid", "butt_wood", "butt_steel", "butt_late", "butt_slender"], butt);
        add(["tip_light", "tip_vivid", "tip_wood", "tip_steel", "tip_late", "tip_slender"], tip);
        measures.add("hand_faint", hand.faint);
        measures.add("contrast_with_tip", hand.contrast(tip));
        measures.add("contrast_with_butt", hand.contrast(butt));
        // A handle is usually a part of its own, so the colour changes where it ends.
        let own = look(&profile.slices[profile.hand..=profile.hand]);
        let is_alike = |slice: &&Slice| look(std::slice::from_ref(slice)).contrast(own) < 0.2;
        let alike = profile.slices[profile.hand..].iter().take_while(is_alike).count();
        let ends = profile.hand + alike < SLICES;
        measures.add("colour_ends_near", if ends { 1.0 - alike as f64 / SLICES as f64 } else { 0.0 });
    }
}

/// The share of the art that is still on the art when it is mirrored in a line.
pub(super) fn symmetry(art: &Silhouette, on_line: Vec2, across: Vec2) -> f64 {
    let places = || art.samples.iter().step_by(3).map(|sample| sample.place);
    let mirrored = places().map(|place| place - across * (2.0 * (place - on_line).dot(across)));
    mirrored.filter(|place| art.solid.has(*place)).count() as f64 / places().count() as f64
}

/// The whole outline, from butt to tip.
fn outline(profile: &Profile, measures: &mut Measures) {
    let parts: [_; PARTS] =
        std::array::from_fn(|it| &profile.slices[it * SLICES / PARTS..][..SLICES / PARTS]);
    measures.add_each(parts!("width"), parts.map(|part| mean_of(part, Slice::width).sqrt()));
    measures.add_each(parts!("lean"), parts.map(|part| mean_of(part, |slice| slice.heavy - slice.light)));
    let quarters = profile.quarters();
    measures
        .add_each(parts!("teeth", 1 2 3 4), quarters.map(|part| mean_of(part, |slice| slice.teeth).sqrt()));
    measures.add_each(parts!("solidity", 1 2 3 4), quarters.map(|part| profile.solidity(part)));
    let width = |slice: usize| profile.slices[slice].width();
    measures.add("butt_bluntness", balance(width(0), width(2)));
    measures.add("butt_swell", balance(width(1), width(4)));
    measures.add("tip_bluntness", balance(width(SLICES - 1), width(SLICES - 3)));
    measures.add("tip_swell", balance(width(SLICES - 2), width(SLICES - 5)));
}

/// How the width changes near the hand, and where it changes most.
fn handle(profile: &Profile, measures: &mut Measures) {
    let own = profile.past_hand(0).width();
    measures.add("width_at_hand", own.sqrt());
    measures.add_each(
        [
            "wider_far_behind",
            "wider_behind",
            "wider_just_behind",
            "wider_just_ahead",
            "wider_ahead",
            "wider_far_ahead",
        ],
        [-5, -3, -1, 1, 3, 5].map(|by| balance(profile.past_hand(by).width(), own)),
    );
    let is_even = |slice: &&Slice| balance(slice.width(), own).abs() < 0.18;
    let (behind, ahead) = profile.slices.split_at(profile.hand);
    let share = |slices: usize| slices as f64 / SLICES as f64;
    measures.add("even_ahead", share(ahead.iter().take_while(is_even).count()));
    measures.add("even_behind", share(behind.iter().rev().take_while(is_even).count()));
    let widest = |slices: &[Slice]| slices.iter().map(Slice::width).fold(own, f64::max);
    measures.add("widest_ahead", balance(widest(ahead), own));
    measures.add("widest_behind", balance(widest(behind), own));
    // A guard is much wider than what is on both sides of it.
    let guard = |slices: &[Slice]| {
        let sticks_out = |near: &[Slice]| balance(near[2].width(), near[0].width().max(near[4].width()));
        slices.windows(5).map(sticks_out).fold(0.0, f64::max)
    };
    measures.add("guard_at_butt_end", guard(&profile.slices[..SLICES / 2 + 2]));
    measures.add("guard_at_tip_end", guard(&profile.slices[SLICES / 2 - 2..]));
    let step = |slice: usize| balance(profile.slices[slice + 1].width(), profile.slices[slice - 1].width());
    let inner = || 3..SLICES - 3;
    let widening = inner().max_by(|a, b| step(*a).total_cmp(&step(*b))).unwrap_or_default();
    let narrowing = inner().min_by(|a, b| step(*a).total_cmp(&step(*b))).unwrap_or_default();
    measures.add("widening", step(widening));
    measures.add("widening_ahead", share(widening) - share(profile.hand));
    measures.add("narrowing", -step(narrowing));
    measures.add("narrowing_ahead", share(narrowing) - share(profile.hand));
}

/// Each side of the far half: how far it sticks out, and whether it ends flat as a face does or sharp as a claw.
fn head(profile: &Profile, measures: &mut Measures) {
    let middle = (profile.ahead - profile.behind) / 2.0;
    let side = |sign: f64| {
        let points = || profile.rim.iter().filter(|point| point.x > middle);
        let out = points().map(|point| point.y * sign).fold(0.0, f64::max);
        let span = |depth: f64| {
            let xs = || points().filter(|point| point.y * sign >= out - depth).map(|point| point.x);
            xs().reduce(f64::min).zip(xs().reduce(f64::max)).unwrap_or((middle, middle))
        };
        let (first, last) = span(0.03);
        let (deep_first, deep_last) = span(0.1);
        [out, last - first, deep_last - deep_first, profile.ahead - first.midpoint(last)]
    };
    measures.add_each(["heavy_reach", "heavy_flatness", "heavy_breadth", "heavy_setback"], side(1.0));
    measures.add_each(["light_reach", "light_flatness", "light_breadth", "light_setback"], side(-1.0));
}
