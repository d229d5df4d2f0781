//! Finds items by place, without looking at each.

use super::{Rect, Vec2};

/// The most items that a leaf holds.
const LEAF: usize = 8;
/// Pixels. It keeps a rounding error in a box's distance from hiding the nearest item.
const SLACK: f64 = 1e-6;

/// Items with their bounds, halved again and again along the longer side.
pub(crate) struct BoxTree<T> {
    bounds: Rect,
    node: Node<T>,
}

enum Node<T> {
    Leaf(Vec<T>),
    Halves(Box<[BoxTree<T>; 2]>),
}

impl<T: Copy> BoxTree<T> {
    /// `None` without items. It reorders them.
    pub fn new(items: &mut [(Rect, T)]) -> Option<Self> {
        let bounds = items.iter().map(|(bounds, _)| *bounds).reduce(Rect::union)?;
        if items.len() <= LEAF {
            return Some(Self { bounds, node: Node::Leaf(items.iter().map(|(_, item)| *item).collect()) });
        }
        let is_wide = bounds.size().x > bounds.size().y;
        let place = |bounds: &Rect| if is_wide { bounds.center().x } else { bounds.center().y };
        let middle = items.len() / 2;
        items.select_nth_unstable_by(middle, |(a, _), (b, _)| place(a).total_cmp(&place(b)));
        let (first, second) = items.split_at_mut(middle);
        Some(Self { bounds, node: Node::Halves(Box::new([Self::new(first)?, Self::new(second)?])) })
    }

    /// Visits every item whose bounds touch `area`, and a few beside them.
    pub fn visit(&self, area: Rect, visitor: &mut impl FnMut(&T)) {
        if !self.bounds.overlaps(area) {
            return;
        }
        match &self.node {
            Node::Leaf(items) => items.iter().for_each(visitor),
            Node::Halves(halves) => halves.iter().for_each(|half| half.visit(area, visitor)),
        }
    }

    /// The least `distance` of any item from a point. No item may be nearer than its bounds are.
    pub fn nearest(&self, point: Vec2, distance: &impl Fn(&T) -> f64) -> f64 {
        self.nearer_than(f64::INFINITY, point, distance)
    }

    fn nearer_than(&self, best: f64, point: Vec2, distance: &impl Fn(&T) -> f64) -> f64 {
        if best == 0.0 || self.gap(point) > best + SLACK {
            return best;
        }
        match &self.node {
            Node::Leaf(items) => items.iter().map(distance).fold(best, f64::min),
            Node::Halves(halves) => {
                let [a, b] = halves.as_ref();
                let (near, far) = if a.gap(point) <= b.gap(point) { (a, b) } else { (b, a) };
                far.nearer_than(near.nearer_than(best, point, distance), point, distance)
            }
        }
    }

    /// The distance from a point to the bounds.
    fn gap(&self, point: Vec2) -> f64 {
        point.distance(Rect::at(point).moved_into(self.bounds).min)
    }
}
