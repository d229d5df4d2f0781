//! A small raster, with distances and connected regions.

use std::ops::{Index, IndexMut};

use crate::base::geometry::{Vec2, vec2};

/// Cells are numbered row by row.
#[derive(Clone)]
pub(super) struct Grid<T> {
    pub width: usize,
    pub cells: Vec<T>,
}

impl<T> Index<usize> for Grid<T> {
    type Output = T;

    fn index(&self, cell: usize) -> &T {
        &self.cells[cell]
    }
}

impl<T> IndexMut<usize> for Grid<T> {
    fn index_mut(&mut self, cell: usize) -> &mut T {
        &mut self.cells[cell]
    }
}

impl<T> Grid<T> {
    /// A grid of the same size.
    pub fn with<U>(&self, value: impl FnMut(usize) -> U) -> Grid<U> {
        Grid { width: self.width, cells: (0..self.cells.len()).map(value).collect() }
    }

    pub fn center(&self, cell: usize) -> Vec2 {
        vec2((cell % self.width) as f64 + 0.5, (cell / self.width) as f64 + 0.5)
    }

    /// The point must be on the grid.
    pub fn cell_at(&self, point: Vec2) -> usize {
        point.y as usize * self.width + point.x as usize
    }

    pub fn at(&self, point: Vec2) -> Option<&T> {
        let is_inside = point.x >= 0.0 && point.y >= 0.0 && point.x < self.width as f64;
        if is_inside { self.cells.get(self.cell_at(point)) } else { None }
    }
}

impl Grid<bool> {
    pub fn has(&self, point: Vec2) -> bool {
        self.at(point) == Some(&true)
    }

    pub fn members(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|cell| self[*cell])
    }

    /// How far a ray goes before it leaves the members.
    pub fn reach(&self, from: Vec2, direction: Vec2) -> f64 {
        (0..).take_while(|step| self.has(from + direction * f64::from(*step))).count() as f64
    }

    /// Each cell's distance to the nearest member. One that is more than `limit` may be given as larger than it is.
    pub fn distances(&self, limit: f64) -> Grid<f64> {
        // The exact distance down each column, and then the best of the columns in reach.
        let width = self.width;
        let out_of_reach = (self.cells.len() / width + width) as u32;
        let mut down = self.with(|cell| if self[cell] { 0 } else { out_of_reach });
        for cell in width..self.cells.len() {
            down[cell] = down[cell].min(down[cell - width] + 1);
        }
        for cell in (width..self.cells.len()).rev() {
            down[cell - width] = down[cell - width].min(down[cell] + 1);
        }
        self.with(|cell| {
            let column = cell % width;
            let mut least_squared = down[cell].pow(2);
            let mut aside = 1;
            while aside * aside < least_squared as usize && aside as f64 <= limit {
                if aside <= column {
                    least_squared = least_squared.min(down[cell - aside].pow(2) + (aside * aside) as u32);
                }
                if column + aside < width {
                    least_squared = least_squared.min(down[cell + aside].pow(2) + (aside * aside) as u32);
                }
                aside += 1;
            }
            f64::from(least_squared).sqrt()
        })
    }

    /// The groups of members that touch along their sides, in the order of their first cells.
    pub fn regions(&self) -> Vec<Vec<usize>> {
        let mut unseen = self.clone();
        let mut regions = Vec::new();
        for first in self.members() {
            let mut pending = vec![first];
            let mut region = Vec::new();
            while let Some(cell) = pending.pop() {
                if unseen.cells.get(cell) != Some(&true) {
                    continue;
                }
                unseen[cell] = false;
                region.push(cell);
                pending.extend([cell + self.width, cell.wrapping_sub(self.width)]);
                let column = cell % self.width;
                if column > 0 {
                    pending.push(cell - 1);
                }
                if column + 1 < self.width {
                    pending.push(cell + 1);
                }
            }
            if !region.is_empty() {
                regions.push(region);
            }
        }
        regions
    }

    /// A grid of the same size with only these members.
    pub fn only(&self, members: &[usize]) -> Self {
        let mut grid = self.with(|_| false);
        for cell in members {
            grid[*cell] = true;
        }
        grid
    }
}
