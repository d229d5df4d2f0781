//! Cutting the art by clip paths, and by masks that are plain shapes.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::simplify::SimplifyShape;
use i_overlay::float::single::SingleFloatOverlay;
use usvg::tiny_skia_path::Path;
use usvg::{ClipPath, Group, Mask, MaskType, Node, Paint};

use super::flatten::{self, Contour, Detail};
use super::holes::{Filler, fill_rule};
use super::unusable::Unusable;
use crate::base::geometry::{Rect, Transform, Vec2, signed_area, vec2};
use crate::json::limits;

/// A curve that is cut strays by no more than this share of its path's size.
const FINENESS: f64 = 1.0 / 4000.0;
/// A cut that takes less than this share of a shape is only the rounding of curves that coincide.
const NEGLIGIBLE: f64 = 0.001;
/// How near a mask's colour must be to white or black, out of 255.
const PLAIN: u8 = 5;
/// Pixels. A contour with a point farther out than this is dropped.
const FARTHEST: f64 = 1e12;
/// The grid that crossings are counted on, as a share of the page's longer side.
const COUNTING_GRID: f64 = 1e-6;
/// A stroke in a clip path or a mask is outlined as finely as if it were drawn this many times as large.
const STROKE_OVERSAMPLING: f32 = 4.0;

/// An area of the viewport, as outlines that don't cross. Holes run the other way round.
#[derive(Clone, Default)]
pub(super) struct Region(Vec<Vec<[f64; 2]>>);

impl Region {
    pub fn rings(&self) -> impl Iterator<Item = Vec<Vec2>> {
        self.0.iter().map(|ring| ring.iter().map(|&[x, y]| vec2(x, y)).collect())
    }

    fn area(&self) -> f64 {
        self.rings().map(|ring| signed_area(&ring)).sum::<f64>().abs()
    }
}

/// Works out regions, within one budget for a whole file.
pub(super) struct Clipper {
    budget: Filler,
}

impl Clipper {
    pub fn new(page: Vec2) -> Self {
        Self { budget: Filler::new(page.x.max(page.y) * COUNTING_GRID) }
    }

    /// What a path fills.
    pub fn filled(
        &mut self,
        path: &Path,
        placed: &Transform,
        rule: usvg::FillRule,
    ) -> Result<Region, Unusable> {
        let size = f64::from(path.bounds().width().max(path.bounds().height())) * placed.zoom();
        let mut contours =
            flatten::contours(path, placed, Detail::Within(size * FINENESS), limits::PROP_POINTS)
                .ok_or_else(Unusable::too_many_points)?;
        contours.retain(|contour| contour.points.iter().all(|point| point.length() < FARTHEST));
        self.budget.charge(&contours)?;
        let rings: Vec<Vec<_>> =
            contours.iter().map(|it| it.points.iter().map(|at| [at.x, at.y]).collect()).collect();
        Ok(Region(rings.simplify_shape(fill_rule(rule)).concat()))
    }

    fn combined(&mut self, a: &Region, b: &Region, rule: OverlayRule) -> Result<Region, Unusable> {
        let both: Vec<_> =
            a.rings().chain(b.rings()).map(|points| Contour { points, is_closed: true }).collect();
        self.budget.charge(&both)?;
        Ok(Region(a.0.overlay(&b.0, rule, FillRule::NonZero).concat()))
    }

    /// What is left of `area` within `clip`, or `None` if that is all of it.
    pub fn cut(&mut self, area: &Region, clip: &Region) -> Result<Option<Region>, Unusable> {
        let left = self.combined(area, clip, OverlayRule::Intersect)?;
        Ok((left.area() < area.area() * (1.0 - NEGLIGIBLE)).then_some(left))
    }

    /// What shows of a group that is `placed`, within `outer`. `None` if everything does. A mask that is not
    /// plain is counted in `soft_masks`, and cuts nothing.
    pub fn window(
        &mut self,
        group: &Group,
        placed: &Transform,
        outer: Option<&Region>,
        soft_masks: &mut usize,
    ) -> Result<Option<Region>, Unusable> {
        let mut regions = Vec::new();
        for clip in std::iter::successors(group.clip_path(), |clip| ClipPath::clip_path(clip)) {
            let mut region = Region::default();
            self.paint(clip.root(), &placed.after(&flatten::transform(clip.transform())), None, &mut region)?;
            regions.push(region);
        }
        for mask in std::iter::successors(group.mask(), |mask| Mask::mask(mask)) {
            let mut region = Region::default();
            let is_plain = self.paint(mask.root(), placed, Some(mask.kind()), &mut region)?;
            if is_plain {
                let rect = mask.rect();
                let rect = Rect::sized(
                    vec2(rect.x().into(), rect.y().into()),
                    vec2(rect.width().into(), rect.height().into()),
                );
                let frame = rect.corners().map(|corner| placed.apply(corner)).map(|at| [at.x, at.y]);
                regions.extend([region, Region(vec![frame.into()])]);
            } else {
                *soft_masks += 1;
            }
        }
        let mut window = outer.cloned();
        for region in regions {
            window = Some(match window {
                Some(window) => self.combined(&window, &region, OverlayRule::Intersect)?,
                None => region,
            });
        }
        Ok(window)
    }

    /// Adds the shapes of a clip path, or of a mask of some kind, to a region. Says whether all were plain.
    fn paint(
        &mut self,
        group: &Group,
        outer: &Transform,
        mask: Option<MaskType>,
        region: &mut Region,
    ) -> Result<bool, Unusable> {
        let placed = outer.after(&flatten::transform(group.transform()));
        let mut soft_masks = 0;
        let window = self.window(group, &placed, None, &mut soft_masks)?;
        let mut is_plain = soft_masks == 0 && (mask.is_none() || group.opacity().get() == 1.0);
        for node in group.children() {
            let path = match node {
                Node::Group(inner) => {
                    is_plain &= self.paint(inner, &placed, mask, region)?;
                    continue;
                }
                Node::Path(path) if path.is_visible() => path,
                _ => continue,
            };
            let fill =
                path.fill().map(|fill| (path.data().clone(), fill.rule(), fill.paint(), fill.opacity()));
            let stroke = path.stroke().and_then(|stroke| {
                let outline =
                    path.data().stroke(&stroke.to_tiny_skia(), placed.zoom() as f32 * STROKE_OVERSAMPLING)?;
                Some((outline, usvg::FillRule::NonZero, stroke.paint(), stroke.opacity()))
            });
            for (data, rule, paint, opacity) in fill.into_iter().chain(stroke) {
                let Some(effect) = effect(mask, paint, opacity.get()) else { return Ok(false) };
                let mut shape = self.filled(&data, &placed, rule)?;
                if let Some(window) = &window {
                    shape = self.combined(&shape, window, OverlayRule::Intersect)?;
                }
                *region = self.combined(region, &shape, effect)?;
            }
        }
        Ok(is_plain)
    }
}

/// Whether a shape shows or hides what is under it. `None` if it does some of each.
fn effect(mask: Option<MaskType>, paint: &Paint, opacity: f32) -> Option<OverlayRule> {
    let Some(kind) = mask else { return Some(OverlayRule::Union) };
    let Paint::Color(color) = paint else { return None };
    let channels = [color.red, color.green, color.blue];
    if opacity < 1.0 {
        None
    } else if kind == MaskType::Alpha || channels.iter().all(|channel| *channel >= u8::MAX - PLAIN) {
        Some(OverlayRule::Union)
    } else {
        channels.iter().all(|channel| *channel <= PLAIN).then_some(OverlayRule::Difference)
    }
}
