//! Finding which shape of one version is which of another.

use std::collections::{HashMap, VecDeque};

use crate::base::geometry::Rect;
use crate::model::prop::ImportedShape;

/// How far apart in their lists two changed shapes may be, which bounds the work.
const WINDOW: usize = 200;
/// The least likeness of two shapes that are taken for one. Either the same colours or half their bounds is enough.
const LEAST_LIKENESS: f64 = 0.5;
/// How far rounding may move a shape, as a share of the whole art's size.
const ROUNDING: f64 = 0.002;

/// How far rounding may move any of these shapes.
pub(super) fn slack(shapes: &[ImportedShape]) -> f64 {
    ROUNDING * shapes.iter().map(|it| it.bounds).reduce(Rect::union).unwrap_or_default().longest_side()
}

pub(super) fn are_within(a: Rect, b: Rect, slack: f64) -> bool {
    a.min.distance(b.min) <= slack && a.max.distance(b.max) <= slack
}

/// For each shape of the old list, its place in the new one.
pub(super) struct Pairs {
    pub new_of: Vec<Option<usize>>,
    pub old_of: Vec<Option<usize>>,
}

/// The share of two rectangles' union that both cover. A line counts as a thin strip.
pub(super) fn overlap(a: Rect, b: Rect) -> f64 {
    let margin = a.longest_side().max(b.longest_side()) / 50.0;
    let [a, b] = [a, b].map(|rect| rect.grown(margin));
    let shared = a.shared_area(b);
    if shared > 0.0 { shared / (a.area() + b.area() - shared) } else { 0.0 }
}

pub(super) fn have_same_colors(a: &ImportedShape, b: &ImportedShape) -> bool {
    a.fill == b.fill && a.outline.map(|it| it.color) == b.outline.map(|it| it.color)
}

fn unpaired(partners: &[Option<usize>]) -> Vec<usize> {
    (0..partners.len()).filter(|index| partners[*index].is_none()).collect()
}

impl Pairs {
    pub fn none(old: &[ImportedShape], new: &[ImportedShape]) -> Self {
        Self { new_of: vec![None; old.len()], old_of: vec![None; new.len()] }
    }

    /// Those with the same key, and then those that are alike.
    pub fn of(old: &[ImportedShape], new: &[ImportedShape], key: fn(&ImportedShape) -> u32) -> Self {
        let mut pairs = Self::none(old, new);
        // One path may be there twice, in different colours.
        pairs.join_equal(old, new, |shape| (key(shape), shape.fill.map(|color| color.to_string())));
        pairs.join_equal(old, new, |shape| (key(shape), None));
        pairs.join_alike(old, new);
        pairs
    }

    fn join(&mut self, old: usize, new: usize) {
        if self.new_of[old].is_none() && self.old_of[new].is_none() {
            self.new_of[old] = Some(new);
            self.old_of[new] = Some(old);
        }
    }

    fn join_equal(
        &mut self,
        old: &[ImportedShape],
        new: &[ImportedShape],
        key: impl Fn(&ImportedShape) -> (u32, Option<String>),
    ) {
        let mut waiting: HashMap<_, VecDeque<usize>> = HashMap::new();
        for index in unpaired(&self.old_of) {
            waiting.entry(key(&new[index])).or_default().push_back(index);
        }
        for index in unpaired(&self.new_of) {
            if let Some(partner) = waiting.get_mut(&key(&old[index])).and_then(VecDeque::pop_front) {
                self.join(index, partner);
            }
        }
    }

    pub fn join_alike(&mut self, old: &[ImportedShape], new: &[ImportedShape]) {
        self.join_alike_if(old, new, |_, _| true);
    }

    /// `may_join` takes a place in each list.
    pub fn join_alike_if(
        &mut self,
        old: &[ImportedShape],
        new: &[ImportedShape],
        may_join: impl Fn(usize, usize) -> bool,
    ) {
        let free = unpaired(&self.old_of);
        let mut candidates = Vec::new();
        for (rank, from) in unpaired(&self.new_of).into_iter().enumerate() {
            for (other_rank, to) in free.iter().enumerate().skip(rank.saturating_sub(WINDOW)).take(2 * WINDOW)
            {
                let for_colors = if have_same_colors(&old[from], &new[*to]) { LEAST_LIKENESS } else { 0.0 };
                let likeness = overlap(old[from].bounds, new[*to].bounds) + for_colors;
                if likeness >= LEAST_LIKENESS && may_join(from, *to) {
                    candidates.push((likeness, rank.abs_diff(other_rank), from, *to));
                }
            }
        }
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        for (_, _, from, to) in candidates {
            self.join(from, to);
        }
    }
}
