//! Which element of one side's list is which element of the base's, and where that is not sure.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::ops::Range;

use super::likeness::{hallmark, is_one_edit_apart, is_same_shape_moved, sort_of};
use crate::json::Node;

/// Pairs of changed elements that may be compared in one list. Beyond that they stay in doubt.
const MAX_PAIRS: usize = 10_000;

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    pub node: Node<'a>,
    pub fingerprint: u128,
    /// Its ID or its time, if the list's elements go by one.
    pub key: Option<u128>,
}

/// Elements that could be paired in more than one way.
pub(super) struct Doubt {
    pub origins: Vec<usize>,
    /// The side's elements that stand in their place.
    pub indexes: Vec<usize>,
    /// The slots of the base whose place among those is not known. Slot `n` is just before element `n`.
    pub slots: Range<usize>,
}

pub(super) struct Pairing<'a> {
    base: &'a [Element<'a>],
    pub side: &'a [Element<'a>],
    /// For each element of the side, its index in the base, unless it is new.
    pub origins: Vec<Option<usize>>,
    /// For each element of the base, its index in the side, unless it is gone.
    pub fates: Vec<Option<usize>>,
    /// For each element of the side, whether it is paired and has not moved.
    pub is_in_place: Vec<bool>,
    pub doubts: Vec<Doubt>,
}

/// What lies between two neighbouring elements that are in place.
struct Gap {
    span: Range<usize>,
    /// Those that are not paired yet and have no key, in the base and in the side.
    origins: Vec<usize>,
    indexes: Vec<usize>,
}

impl<'a> Pairing<'a> {
    pub fn new(base: &'a [Element<'a>], side: &'a [Element<'a>]) -> Self {
        let mut pairing = Self {
            base,
            side,
            origins: vec![None; side.len()],
            fates: vec![None; base.len()],
            is_in_place: Vec::new(),
            doubts: Vec::new(),
        };
        pairing.pair_unique(|element| element.key);
        pairing.pair_unique(|element| Some(element.fingerprint));
        pairing.pair_unique(|element| element.key.map_or_else(|| hallmark(element.node), |_| None));
        pairing.pair_unchanged_twins();
        pairing.unpair_possible_shifts();
        pairing.pair_moved_shapes();
        pairing.pair_edits_in_place();
        pairing.pair_doubtfully();
        pairing.find_places();
        pairing
    }

    fn pair(&mut self, origin: usize, index: usize) {
        if self.origins[index].is_none() && self.fates[origin].is_none() {
            self.origins[index] = Some(origin);
            self.fates[origin] = Some(index);
        }
    }

    /// Pairs by a mark that just one element of each list has.
    fn pair_unique<M: Eq + Hash>(&mut self, mark: impl Fn(&Element<'a>) -> Option<M>) {
        let [in_base, in_side] = [self.base, self.side].map(|list| {
            let mut places = HashMap::new();
            for (index, element) in list.iter().enumerate() {
                if let Some(mark) = mark(element) {
                    places.entry(mark).and_modify(|place| *place = None).or_insert(Some(index));
                }
            }
            places
        });
        // No two of these pairs share an element, so their order doesn't matter.
        for (mark, origin) in in_base {
            if let (Some(origin), Some(Some(index))) = (origin, in_side.get(&mark)) {
                self.pair(origin, *index);
            }
        }
    }

    /// Takes the most elements that can be as not moved: the longest rising run of origins.
    fn find_places(&mut self) {
        let mut ends: Vec<usize> = Vec::new();
        let mut previous = vec![None; self.side.len()];
        for index in (0..self.side.len()).filter(|index| self.origins[*index].is_some()) {
            let length = ends.partition_point(|end| self.origins[*end] < self.origins[index]);
            previous[index] = length.checked_sub(1).map(|before| ends[before]);
            match ends.get_mut(length) {
                Some(end) => *end = index,
                None => ends.push(index),
            }
        }
        self.is_in_place = vec![false; self.side.len()];
        for index in std::iter::successors(ends.last().copied(), |index| previous[*index]) {
            self.is_in_place[index] = true;
        }
    }

    fn gaps(&mut self) -> Vec<Gap> {
        self.find_places();
        let in_place = (0..self.side.len()).filter(|index| self.is_in_place[*index]);
        let posts = in_place.filter_map(|index| Some((self.origins[index]?, index)));
        let mut gaps = Vec::new();
        let mut next_origin = 0;
        let mut next_index = 0;
        for (origin, index) in posts.chain([(self.base.len(), self.side.len())]) {
            let origins =
                (next_origin..origin).filter(|it| self.fates[*it].is_none() && self.base[*it].key.is_none());
            let indexes =
                (next_index..index).filter(|it| self.origins[*it].is_none() && self.side[*it].key.is_none());
            gaps.push(Gap {
                span: next_origin..origin,
                origins: origins.collect(),
                indexes: indexes.collect(),
            });
            next_origin = origin + 1;
            next_index = index + 1;
        }
        gaps.retain(|gap| !gap.origins.is_empty() || !gap.indexes.is_empty());
        gaps
    }

    /// Equal elements can't be told apart, but if they are all still there, in order, nothing suggests a swap.
    fn pair_unchanged_twins(&mut self) {
        let prints = |list: &[Element<'_>], places: &[usize]| {
            Vec::from_iter(places.iter().map(|it| list[*it].fingerprint))
        };
        for Gap { mut origins, mut indexes, .. } in self.gaps() {
            let old: HashSet<_> = prints(self.base, &origins).into_iter().collect();
            let new: HashSet<_> = prints(self.side, &indexes).into_iter().collect();
            origins.retain(|origin| new.contains(&self.base[*origin].fingerprint));
            indexes.retain(|index| old.contains(&self.side[*index].fingerprint));
            if prints(self.base, &origins) == prints(self.side, &indexes) {
                origins.into_iter().zip(indexes).for_each(|(origin, index)| self.pair(origin, index));
            }
        }
    }

    /// Stripes or waypoints that are each moved on by one step look as if the first had been removed and a last one
    /// added. Neither reading is sure.
    fn unpair_possible_shifts(&mut self) {
        let growth = self.side.len() as isize - self.base.len() as isize;
        let mut offset_before = 0;
        let mut budget = MAX_PAIRS;
        for start in 0..self.base.len() {
            if let Some(index) = self.fates[start] {
                offset_before = index as isize - start as isize;
                continue;
            }
            let mut offsets = [0, growth, offset_before].into_iter();
            let shifted = offsets.find_map(|offset| self.shifted_from(start, offset, &mut budget));
            for origin in shifted.unwrap_or_default() {
                if let Some(index) = self.fates[origin].take() {
                    self.origins[index] = None;
                }
            }
        }
    }

    /// The origins of the pairs that are wrong if the element at `start` was edited and not removed, and so was each
    /// one whose partner that takes. `offset` is from an origin to its index.
    fn shifted_from(&self, start: usize, offset: isize, budget: &mut usize) -> Option<Vec<usize>> {
        let mut displaced = Vec::new();
        let mut origin = start;
        loop {
            *budget = budget.checked_sub(1)?;
            let index = origin.checked_add_signed(offset).filter(|index| *index < self.side.len())?;
            let has_key = self.base[origin].key.is_some() || self.side[index].key.is_some();
            if has_key || !is_one_edit_apart(self.base[origin].node, self.side[index].node) {
                return None;
            }
            let Some(next) = self.origins[index] else { return (!displaced.is_empty()).then_some(displaced) };
            displaced.push(next);
            origin = next;
        }
    }

    /// As after `transform`.
    fn pair_moved_shapes(&mut self) {
        let is_moved = |(index, (old, new)): (usize, (&Element<'_>, &Element<'_>))| {
            self.origins[index].is_none_or(|origin| origin == index)
                && is_same_shape_moved(old.node, new.node)
        };
        let is_each_moved = self.base.iter().zip(self.side).enumerate().all(is_moved);
        let are_most_changed = self.origins.iter().flatten().count() * 2 <= self.side.len();
        if self.base.len() == self.side.len() && is_each_moved && are_most_changed {
            (0..self.base.len()).for_each(|index| self.pair(index, index));
        }
    }

    /// Pairs the elements of a gap in order, if each is one edit from its partner and from no other.
    fn pair_edits_in_place(&mut self) {
        let gaps = self.gaps();
        let origins: Vec<_> = gaps.iter().flat_map(|gap| &gap.origins).copied().collect();
        let indexes: Vec<_> = gaps.iter().flat_map(|gap| &gap.indexes).copied().collect();
        if origins.len() * indexes.len() > MAX_PAIRS {
            return;
        }
        let base = self.base;
        let side = self.side;
        let are_alike =
            |origin: &usize, index: &usize| is_one_edit_apart(base[*origin].node, side[*index].node);
        let is_sure = |(origin, index): (&usize, &usize)| {
            origins.iter().filter(|rival| are_alike(rival, index)).eq([origin])
                && indexes.iter().filter(|rival| are_alike(origin, rival)).eq([index])
        };
        for gap in gaps {
            if gap.origins.len() == gap.indexes.len() && gap.origins.iter().zip(&gap.indexes).all(is_sure) {
                gap.origins.into_iter().zip(gap.indexes).for_each(|(origin, index)| self.pair(origin, index));
            }
        }
    }

    /// The rest is paired only by position, which keeps a file's layout, and is noted as in doubt.
    fn pair_doubtfully(&mut self) {
        let gaps = self.gaps();
        let new_sorts: HashSet<_> =
            gaps.iter().flat_map(|gap| &gap.indexes).map(|it| sort_of(self.side[*it].node)).collect();
        for Gap { span, origins, indexes } in gaps {
            if indexes.is_empty() {
                // Each is gone, unless it has been changed and moved.
                let origins = origins
                    .into_iter()
                    .filter(|origin| new_sorts.contains(&sort_of(self.base[*origin].node)));
                self.doubts.extend(origins.map(|origin| Doubt {
                    origins: vec![origin],
                    indexes: Vec::new(),
                    slots: 0..0,
                }));
                continue;
            }
            if origins.is_empty() {
                continue;
            }
            let is_one_for_one = origins.len() == indexes.len();
            for (origin, index) in origins.iter().zip(&indexes) {
                if is_one_for_one || self.base[*origin].fingerprint == self.side[*index].fingerprint {
                    self.pair(*origin, *index);
                }
            }
            let has_clear_ends = is_one_for_one && origins.len() == 1 && span.len() == 1;
            let slots = if has_clear_ends { 0..0 } else { span.start..span.end + 1 };
            self.doubts.push(Doubt { origins, indexes, slots });
        }
    }

    /// For each element that is new or has moved, the slots of the base that it may have been put in.
    pub fn arrivals(&self) -> Vec<(usize, Range<usize>)> {
        let mut arrivals = Vec::new();
        let mut waiting = Vec::new();
        let mut first_slot = 0;
        for index in 0..=self.side.len() {
            let post = match self.is_in_place.get(index) {
                Some(false) => {
                    waiting.push(index);
                    continue;
                }
                Some(true) => self.origins[index].unwrap_or_default(),
                None => self.base.len(),
            };
            arrivals.extend(waiting.drain(..).map(|index| (index, first_slot..post + 1)));
            first_slot = post + 1;
        }
        arrivals
    }
}
