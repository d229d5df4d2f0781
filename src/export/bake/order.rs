//! One order of painting that serves every frame.
//!
//! A layer has a slot for each depth that it is ever at, such as on the ground and in a hand.

use similar::{Algorithm, DiffTag, capture_diff_slices};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Slot {
    /// Its place among the film's layers.
    pub layer: usize,
    /// Slots are numbered as they are made.
    pub serial: usize,
}

#[derive(Default)]
pub(super) struct Order {
    /// Back to front.
    pub slots: Vec<Slot>,
}

impl Order {
    /// Gives each of a frame's layers a slot, back to front. It makes as few new ones as it can.
    pub fn place(&mut self, layers: &[usize]) -> Vec<Slot> {
        let known: Vec<_> = self.slots.iter().map(|slot| slot.layer).collect();
        let mut serials = known.len()..;
        let mut all = Vec::new();
        let mut used = Vec::new();
        for step in capture_diff_slices(Algorithm::Myers, &known, layers) {
            let (tag, old, new) = step.as_tag_tuple();
            all.extend_from_slice(&self.slots[old.clone()]);
            if tag == DiffTag::Equal {
                used.extend_from_slice(&self.slots[old]);
                continue;
            }
            for (&layer, serial) in layers[new].iter().zip(&mut serials) {
                all.push(Slot { layer, serial });
                used.push(Slot { layer, serial });
            }
        }
        self.slots = all;
        used
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_frame_keeps_its_order_whatever_comes_later() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut order = Order::default();
        let mut frames = Vec::new();
        for _ in 0..50 {
            let mut layers: Vec<_> = (0..8).filter(|_| rng.u8(..5) > 0).collect();
            let moved = layers.remove(rng.usize(..layers.len()));
            layers.insert(rng.usize(..=layers.len()), moved);
            frames.push((order.place(&layers), layers));
        }
        for (used, layers) in frames {
            let painted = order.slots.iter().filter(|slot| used.contains(slot)).map(|slot| slot.layer);
            assert_eq!(Vec::from_iter(painted), layers);
        }
    }
}
