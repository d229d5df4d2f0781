//! How to import one object.

use std::sync::Arc;

use crate::base::geometry::Rect;
use crate::model::prop::import_record::ArtReading;
use crate::model::prop::{ImportRecord, Material, Preset, Size};
use crate::project::Config;
use crate::project::settings::{ImportSettings, Mirror, Tracing};
use crate::project::things::{self, Named};

pub(super) const DEFAULT_TOLERANCE: f64 = 0.05;

#[derive(Clone)]
pub(crate) struct Options {
    /// `None` keeps the size of an SVG that marks its origin.
    pub size: Option<Size>,
    /// The prop's pixels for each of the art's, in place of `size`.
    pub scale: Option<f64>,
    pub tolerance: Option<f64>,
    pub drop_background: bool,
    pub upright: bool,
    pub stand: bool,
    /// Clockwise, after `upright` or `stand`.
    pub rotation_deg: f64,
    /// After turning.
    pub mirror: Option<Mirror>,
    /// The ID or label of the one element to take.
    pub select: Option<String>,
    /// `None` goes by the picture.
    pub tracing: Option<Tracing>,
    pub preset: Option<Preset>,
    pub fit: bool,
    pub material: Option<Material>,
    /// Those of the art's file and the prop's, which may say what it is.
    pub file_names: Vec<String>,
    /// For the things that the settings add.
    pub config: Arc<Config>,
}

/// The prop that new art is for.
#[derive(Clone)]
pub(crate) struct Earlier {
    pub record: Option<ImportRecord>,
    pub bounds: Option<Rect>,
}

impl Options {
    pub fn new(settings: &ImportSettings, select: Option<&str>) -> Self {
        Self {
            size: settings.size,
            scale: settings.scale,
            tolerance: settings.tolerance,
            drop_background: settings.drop_background.unwrap_or_default(),
            upright: settings.upright.unwrap_or_default(),
            stand: settings.stand.unwrap_or_default(),
            rotation_deg: settings.rotate.unwrap_or_default(),
            mirror: settings.mirror,
            select: select.map(String::from),
            tracing: settings.trace,
            preset: settings.preset,
            fit: settings.fit.unwrap_or_default(),
            material: settings.material,
            file_names: Vec::new(),
            config: Arc::default(),
        }
    }

    /// What the prop's name and those of its files say it is.
    pub(super) fn things_named(&self, name: &str) -> Vec<Named<'_>> {
        let texts: Vec<_> = [name].into_iter().chain(self.file_names.iter().map(String::as_str)).collect();
        things::named(&texts, &self.config.things)
    }

    /// How far a side may be from the curve that it stands for, in pixels.
    pub(super) fn tolerance(&self) -> f64 {
        self.tolerance.unwrap_or(DEFAULT_TOLERANCE)
    }

    pub(super) fn reading(&self) -> ArtReading {
        ArtReading {
            select: self.select.clone(),
            drop_background: self.drop_background,
            tolerance: self.tolerance,
            trace: self.tracing.map(|tracing| tracing.to_string()),
        }
    }

    pub(super) fn note_if_placed_otherwise(&self, earlier: &ImportRecord) -> Option<String> {
        let placing = self.placing();
        let kept = "--update keeps the earlier scale and origin";
        (!placing.is_empty() && placing != earlier.options)
            .then(|| format!("{kept}, whatever {placing} says; use `stickstage transform` to change them"))
    }

    /// Those that place the art, as they would be typed.
    pub(super) fn placing(&self) -> String {
        let options = [
            self.size.map(|size| format!("--size {size}")),
            self.scale.map(|scale| format!("--scale {scale}")),
            self.upright.then(|| "--upright".into()),
            self.stand.then(|| "--stand".into()),
            (self.rotation_deg != 0.0).then(|| format!("--rotate {}", self.rotation_deg)),
            self.mirror.filter(|mirror| *mirror != Mirror::Never).map(|mirror| format!("--mirror {mirror}")),
        ];
        options.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}
