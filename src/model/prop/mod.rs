//! Props: layered vector art with a material and named anchors.
//!
//! Reading is forgiving and the model is strict. One reader serves every caller, and the repairs
//! that it works out along the way are what `normalize` writes.

mod anchor;
mod art_index;
mod collider;
mod color;
pub(crate) mod edit;
pub(crate) mod edit_art;
pub(crate) mod emitter;
mod field;
mod fixing;
mod ids;
pub(crate) mod import_record;
mod imported_shape;
pub(crate) mod lints;
mod material;
mod normalize;
mod physique;
mod preset;
pub(crate) mod properties;
mod read;
mod read_shapes;
mod shape;
mod shape_keys;
pub(crate) mod size;
pub(crate) mod transform;
pub(crate) mod turning;
mod unread_keys;
mod write;
mod write_shape;
mod written;

use std::path::Path;

pub use anchor::{AllowedHands, Anchor, Hand, Role};
pub(crate) use anchor::{ORIGIN, PRIMARY_GRIP, Z_RANGE};
pub(crate) use art_index::ArtIndex;
pub use collider::Collider;
pub(crate) use collider::{Collision, solid_region};
pub(crate) use emitter::{Emitter, EmitterKind, Setting};
pub(crate) use field::Field;
pub(crate) use fixing::Fixing;
pub(crate) use import_record::ImportRecord;
pub(crate) use imported_shape::ImportedShape;
pub use material::Material;
pub(crate) use normalize::{Loss, PROP_KEYS, repair, repairs};
pub(crate) use physique::{Physics, Physique, Quality, USUAL_DRAG};
pub(crate) use preset::Preset;
pub(crate) use read::{PropFile, read};
pub(crate) use shape::HiddenShape;
pub use shape::{Geometry, Shape, Stroke};
pub(crate) use shape_keys::{RADIANS, ShapeKey};
pub(crate) use size::Size;

use crate::base::geometry::{Rect, Transform, Vec2, convex_hull};
use crate::json::{Diagnostic, Document, Error};

/// What an error calls text that came from no file.
const UNNAMED: &str = "<text>";
/// Why [`Prop::hull`] is `None`.
pub(crate) const NO_HULL: &str = "no closed shape encloses an area";

/// A prop as the game would load it, with its anchors normalized.
#[derive(Clone, Debug, PartialEq)]
pub struct Prop {
    pub(crate) name: String,
    pub(crate) material: Material,
    pub(crate) collision: Collision,
    pub(crate) fixing: Fixing,
    pub(crate) physique: Physique,
    pub(crate) emitters: Vec<Emitter>,
    /// Back to front, without the shapes that could not be understood.
    pub(crate) shapes: Vec<Shape>,
    /// Those with `"visible": false`, in file order.
    pub(crate) hidden: Vec<HiddenShape>,
    /// The origin first, then the others in file order.
    pub(crate) anchors: Vec<Anchor>,
}

impl Prop {
    /// Like [`Prop::load`], for the text of a file.
    ///
    /// ```
    /// let (prop, _) = stickstage::Prop::parse(r#"{"version": "1.0", "prop_name": "Air"}"#)?;
    /// assert_eq!((prop.anchors().len(), prop.hull()), (1, None));
    /// # Ok::<(), stickstage::Error>(())
    /// ```
    pub fn parse(text: &str) -> Result<(Self, Vec<Diagnostic>), Error> {
        let (file, diagnostics) = unnamed(text)?.read(read).usable(Path::new(UNNAMED))?;
        Ok((file.prop, diagnostics))
    }

    /// A prop without a name is called after its file.
    pub(crate) fn from_document(document: &Document, path: &Path) -> Result<(Self, Vec<Diagnostic>), Error> {
        let (PropFile { mut prop, .. }, diagnostics) = document.read(read).usable(path)?;
        if prop.name.trim().is_empty() {
            prop.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        }
        Ok((prop, diagnostics))
    }

    /// The name that people see.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it is made of.
    pub fn material(&self) -> Material {
        self.material
    }

    /// Its own `mass`, or else that of its material and its collider. A wooden crate has 12.
    pub fn mass(&self) -> f64 {
        self.physics(&self.collider().unwrap_or_default()).mass
    }

    /// `collider` is its own.
    pub(crate) fn physics(&self, collider: &Collider) -> Physics {
        self.physique.physics(self.material, collider.area())
    }

    /// What `use` does with an anchor, if the prop says.
    pub(crate) fn emitter(&self, anchor_id: &str) -> Option<&Emitter> {
        self.emitters.iter().find(|emitter| emitter.anchor_id == anchor_id)
    }

    /// Whether nothing moves it in a run, unless its object says otherwise.
    pub fn is_fixed(&self) -> bool {
        self.fixing.is_fixed
    }

    /// Whether figures walk in front of it in a run, unless its object says otherwise.
    pub fn is_passable(&self) -> bool {
        self.fixing.is_passable
    }

    /// Its art, back to front, without the shapes that are hidden or could not be understood.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// Back to front, each with whether it is visible.
    pub(crate) fn shapes_with_hidden(&self) -> Vec<(&Shape, bool)> {
        let mut all = Vec::new();
        let mut shown = self.shapes.iter().map(|shape| (shape, true));
        for hidden in &self.hidden {
            all.extend(shown.by_ref().take(hidden.index.saturating_sub(all.len())));
            all.push((&hidden.shape, false));
        }
        all.extend(shown);
        all
    }

    /// The origin, then the other anchors in file order.
    pub fn anchors(&self) -> &[Anchor] {
        &self.anchors
    }

    /// The anchor with this ID.
    pub fn anchor(&self, id: &str) -> Option<&Anchor> {
        self.anchors.iter().find(|anchor| anchor.id == id)
    }

    /// The convex hull of the closed, solid shapes, clockwise, or `None` if they enclose no area.
    pub fn hull(&self) -> Option<Vec<Vec2>> {
        let mut points = Vec::new();
        for shape in self.shapes.iter().filter(|shape| shape.is_solid && shape.geometry.is_closed()) {
            points.extend_from_slice(&shape.geometry.points());
        }
        convex_hull(points)
    }

    /// The anchors whose order in the file decides which is used, if there is any choice.
    pub(crate) fn precedence(&self) -> Vec<(Role, Vec<&str>)> {
        let rivals = |role: Role| {
            let anchors =
                self.anchors.iter().filter(|anchor| anchor.role == role && anchor.id != PRIMARY_GRIP);
            (role, anchors.map(|anchor| anchor.id.as_str()).collect::<Vec<_>>())
        };
        [Role::Grip, Role::Emitter, Role::Mount]
            .into_iter()
            .map(rivals)
            .filter(|(_, ids)| ids.len() > 1)
            .collect()
    }

    /// The bounds of all shape points, without outline width.
    pub(crate) fn bounds(&self) -> Option<Rect> {
        self.shapes.iter().map(|shape| shape.geometry.bounds(&Transform::IDENTITY)).reduce(Rect::union)
    }

    /// The bounds of everything that is drawn when the prop is placed by `transform`.
    pub(crate) fn painted_bounds(&self, transform: &Transform) -> Option<Rect> {
        self.shapes.iter().map(|shape| shape.painted_bounds(transform)).reduce(Rect::union)
    }
}

/// Repairs the anchors in the text of a `.prop` file, and changes no other byte.
///
/// Returns the new text and the diagnostics of the old. Those with a `repair` are mended, unless that is `lossy`.
///
/// ```
/// let legacy = r#"{"version": "1.0", "anchors": {"Tip": {"role": "impact"}}}"#;
/// let (text, diagnostics) = stickstage::normalize(legacy)?;
/// assert!(text.contains(r#""tip": {"role": "impact", "x": 0.0"#));
/// assert_eq!(diagnostics.iter().filter(|found| found.repair.is_some()).count(), 3);
/// # Ok::<(), stickstage::Error>(())
/// ```
pub fn normalize(text: &str) -> Result<(String, Vec<Diagnostic>), Error> {
    normalized(text, Loss::Refused)
}

/// Like [`normalize`], and also makes the repairs that discard a value.
///
/// ```
/// let (text, _) = stickstage::normalize_lossy(r#"{"version": "1.0", "anchors": {"tip": {"x": "12,5"}}}"#)?;
/// assert!(!text.contains("12,5"));
/// # Ok::<(), stickstage::Error>(())
/// ```
pub fn normalize_lossy(text: &str) -> Result<(String, Vec<Diagnostic>), Error> {
    normalized(text, Loss::Allowed)
}

fn normalized(text: &str, loss: Loss) -> Result<(String, Vec<Diagnostic>), Error> {
    let document = unnamed(text)?;
    let (_, diagnostics) = document.read(read).usable(Path::new(UNNAMED))?;
    Ok((document.patched(&repairs(&document, loss)).marked_text(), diagnostics))
}

fn unnamed(text: &str) -> Result<Document, Error> {
    Document::from_text(text, Path::new(UNNAMED))
}
