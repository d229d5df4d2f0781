//! Which of a picture's pixels are next to which. A pixel is its number, counted row by row.

#[derive(Clone, Copy)]
pub(crate) struct Lattice {
    pub width: usize,
    pub height: usize,
}

impl Lattice {
    pub fn of<T>(width: usize, pixels: &[T]) -> Self {
        Self { width, height: pixels.len() / width }
    }

    pub fn pixels(self) -> std::ops::Range<usize> {
        0..self.width * self.height
    }

    /// The pixels up to `reach` away from one, itself among them.
    pub fn around(self, pixel: usize, reach: usize) -> impl Iterator<Item = usize> {
        let span = |at: usize, size: usize| at.saturating_sub(reach)..(at + reach + 1).min(size);
        let columns = span(pixel % self.width, self.width);
        span(pixel / self.width, self.height)
            .flat_map(move |y| columns.clone().map(move |x| y * self.width + x))
    }

    /// The pixels that share a side with one.
    pub fn beside(self, pixel: usize) -> impl Iterator<Item = usize> {
        let x = pixel % self.width;
        let y = pixel / self.width;
        let left = (x > 0).then(|| pixel - 1);
        let right = (x + 1 < self.width).then(|| pixel + 1);
        let above = (y > 0).then(|| pixel - self.width);
        let below = (y + 1 < self.height).then(|| pixel + self.width);
        [left, right, above, below].into_iter().flatten()
    }

    pub fn corners(self) -> [usize; 4] {
        let count = self.pixels().end;
        [0, self.width - 1, count - self.width, count - 1]
    }

    /// The pixels along the four edges, with each corner twice.
    pub fn rim(self) -> impl Iterator<Item = usize> {
        let [_, top_right, bottom_left, _] = self.corners();
        let rows = (0..self.width).flat_map(move |x| [x, bottom_left + x]);
        rows.chain(self.pixels().step_by(self.width).flat_map(move |start| [start, start + top_right]))
    }

    /// The pieces that the pixels in a mask make, joined by their sides. Only those that hold one of `starts`.
    pub fn pieces(
        self,
        mut mask: Vec<bool>,
        starts: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = Vec<usize>> {
        starts.filter_map(move |start| {
            let mut take = |pixel: usize| std::mem::take(&mut mask[pixel]);
            let mut piece = if take(start) { vec![start] } else { return None };
            let mut next = 0;
            while let Some(&pixel) = piece.get(next) {
                piece.extend(self.beside(pixel).filter(|other| take(*other)));
                next += 1;
            }
            Some(piece)
        })
    }

    /// For each pixel, how far the nearest one in a mask is, along sides and diagonals. Infinite if there is none.
    pub fn distances(self, is_in_mask: impl Fn(usize) -> bool) -> Vec<f32> {
        let mut distances: Vec<_> =
            self.pixels().map(|pixel| if is_in_mask(pixel) { 0.0 } else { f32::INFINITY }).collect();
        // One sweep carries them down and right. Reversing the pixels turns the picture round for the other.
        for _ in 0..2 {
            for pixel in self.pixels() {
                let x = pixel % self.width;
                let mut least = distances[pixel];
                if x > 0 {
                    least = least.min(distances[pixel - 1] + 1.0);
                }
                if let Some(above) = pixel.checked_sub(self.width) {
                    let left = distances[above - usize::from(x > 0)];
                    let right = distances[above + usize::from(x + 1 < self.width)];
                    least = least.min(distances[above] + 1.0).min(left.min(right) + std::f32::consts::SQRT_2);
                }
                distances[pixel] = least;
            }
            distances.reverse();
        }
        distances
    }
}
