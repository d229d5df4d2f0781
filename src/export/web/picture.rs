//! A baked film as one animated SVG.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::animator::{Animator, Viewer, keys, plain_keys};
use super::markup::{self, Element, number, numbers, opacity, rgb};
use crate::base::escape::xml;
use crate::base::geometry::Color;
use crate::drawing::Lettering;
use crate::export::bake::{Figures, Layer, Mark, Paint, Part, Quality, Reel};
use crate::fs::output::RECORDING_STAMP;
use crate::model::prop::Prop;
use crate::model::scene::scenery::Sky;
use crate::model::scene::time::TICKS_PER_SECOND;

pub(crate) const QUALITY: Quality = Quality { tolerance: 0.4, figures: Figures::Morphed, keeps_clear: false };
/// Ticks that the last frame stays for, before the film starts again.
const REST_TICKS: u32 = TICKS_PER_SECOND;
/// Pixels of the screen. A hairline round a tile closes the seams that anti-aliasing leaves.
const SEAM: &str = "1.4";

/// A file that loops by itself, as a README shows it.
pub(crate) fn animated_svg(reel: &Reel, title: &str) -> String {
    format!("<!-- {RECORDING_STAMP} -->\n{}\n", svg(reel, title, "", Viewer::Any))
}

/// Its IDs start with `prefix`, so that a page can hold two.
pub(super) fn svg(reel: &Reel, title: &str, prefix: &str, viewer: Viewer) -> String {
    let animator = Animator { viewer, ticks: reel.length + REST_TICKS };
    let mut writer = Writer {
        animator: &animator,
        prefix,
        definitions: String::new(),
        ids: BTreeMap::new(),
        props: BTreeMap::new(),
    };
    let stage = writer.layers(reel, |layer| !layer.group.is_on_screen());
    let titles = writer.layers(reel, |layer| layer.group.is_on_screen());
    let back = keys(&reel.center, |at| numbers(&[-at[0], -at[1]], reel.center.decimals()));
    let stage = animator.transformed(stage, "translate", back, "0 0");
    let stage = animator.transformed(stage, "scale", plain_keys(&reel.zoom), "1");

    let [width, height] = reel.size;
    let middle = numbers(&reel.size.map(|side| f64::from(side) / 2.0), 1);
    let stop = |offset: &str, color: fn(Sky) -> Color| {
        let mut stop = Element::new("stop");
        stop.set("offset", offset);
        let keys = reel.sky.keys().map(|(tick, sky)| (tick, rgb(color(sky)))).collect();
        animator.switch(&mut stop, "stop-color", keys);
        stop.finish()
    };
    let stops = stop("0", |sky| sky.top) + &stop("1", |sky| sky.bottom);
    let title = xml(title);
    let definitions = writer.definitions;
    // The clip keeps the scene inside the frame when the picture is given a box of another shape.
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img">
<title>{title}</title>
<defs><linearGradient id="{prefix}sky" x2="0" y2="1">{stops}</linearGradient>
<clipPath id="{prefix}frame"><rect width="{width}" height="{height}"/></clipPath>
{definitions}</defs>
<g clip-path="url(#{prefix}frame)"><rect width="{width}" height="{height}" fill="url(#{prefix}sky)"/>
<g fill="none" stroke-linecap="round" stroke-linejoin="round"><g transform="translate({middle})">{stage}</g>{titles}</g></g></svg>"##
    )
}

struct Writer<'a> {
    animator: &'a Animator,
    prefix: &'a str,
    definitions: String,
    /// Of each definition, by its markup.
    ids: BTreeMap<String, String>,
    /// The `use` of each prop, by its address.
    props: BTreeMap<usize, String>,
}

impl Writer<'_> {
    /// A `use` of some markup, which is stored once however often it is asked for.
    fn shared(&mut self, markup: String) -> Element {
        let next = format!("{}d{}", self.prefix, self.ids.len());
        let id = self.ids.entry(markup).or_insert_with_key(|markup| {
            self.definitions += &format!("<g id=\"{next}\">{markup}</g>\n");
            next
        });
        let mut element = Element::new("use");
        element.set("href", &format!("#{id}"));
        element
    }

    fn layers(&mut self, reel: &Reel, is_wanted: impl Fn(&Layer) -> bool) -> String {
        let mut painted = String::new();
        for slot in reel.slots.iter().filter(|slot| is_wanted(&reel.layers[slot.layer])) {
            let layer = &reel.layers[slot.layer];
            let mut content = self.layer(layer);
            if layer.slot.keys().count() > 1 {
                content = self.shared(content).finish();
            }
            painted += &self.animator.shown(content, &layer.slot.map(|serial| serial == slot.serial));
            painted.push('\n');
        }
        painted
    }

    fn layer(&mut self, layer: &Layer) -> String {
        let mut content = String::new();
        for parts in layer.parts().chunk_by(|a, b| a.bone == b.bone) {
            let painted = parts.iter().map(|part| self.part(part)).collect();
            content += &match parts[0].bone.and_then(|bone| layer.sockets.get(&bone.index())) {
                Some(socket) => self.animator.moved(painted, socket),
                None => painted,
            };
        }
        self.animator.moved(content, &layer.motion)
    }

    fn part(&mut self, part: &Part) -> String {
        let content = match &part.mark {
            Mark::Prop(prop) => self.prop(prop),
            Mark::Text(lettering) => {
                let text = self.text(lettering);
                self.colored(text, part, &["fill"])
            }
            Mark::Disc { radius } => return self.animator.shown(self.disc(part, *radius), &part.shown),
            Mark::Path { is_closed, paint } => self.path(part, *is_closed, *paint),
        };
        self.animator.shown(self.animator.moved(content, &part.motion), &part.shown)
    }

    /// It is the round cap of a line with no length. A hand and the edge under it then share their motion.
    fn disc(&mut self, part: &Part, radius: f64) -> String {
        let mut dot = self.shared(self.animator.moved(r#"<path d="M0 0h0"/>"#.into(), &part.motion));
        dot.set("stroke-width", &number(2.0 * radius, 2));
        self.colored(dot, part, &["stroke"])
    }

    fn prop(&mut self, prop: &Arc<Prop>) -> String {
        let address = Arc::as_ptr(prop).addr();
        if !self.props.contains_key(&address) {
            let instance = self.shared(prop.shapes.iter().map(markup::shape).collect()).finish();
            self.props.insert(address, instance);
        }
        self.props[&address].clone()
    }

    fn text(&mut self, lettering: &Lettering) -> Element {
        let mut line = Element::new("g");
        line.set("aria-label", &xml(&lettering.text));
        for glyph in lettering.glyphs.iter().filter(|glyph| !glyph.outline.is_empty()) {
            let mut instance = self.shared(format!(r#"<path d="{}"/>"#, markup::path_data(&glyph.outline)));
            instance.set("x", &number(glyph.origin.x, 1));
            instance.set("y", &number(glyph.origin.y, 1));
            line.add(&instance.finish());
        }
        line
    }

    fn path(&mut self, part: &Part, is_closed: bool, paint: Paint) -> String {
        // A minus sign parts two coordinates by itself.
        let points = keys(&part.points, |values| numbers(values, part.points.decimals()).replace(" -", "-"));
        let mut path = Element::new(if is_closed { "polygon" } else { "polyline" });
        self.animator.animate(&mut path, "points", points, "");
        // A limb and the edge under it are one line, painted twice.
        if part.points.varies() && paint != Paint::Tile {
            path = self.shared(path.finish());
        }
        match paint {
            Paint::Fill => self.colored(path, part, &["fill"]),
            Paint::Tile => {
                path.set("stroke-width", SEAM);
                path.set("vector-effect", "non-scaling-stroke");
                self.colored(path, part, &["fill", "stroke"])
            }
            Paint::Stroke { width, dash } => {
                path.set("stroke-width", &number(width, 2));
                if let Some(dash) = dash {
                    path.set("stroke-dasharray", &numbers(&dash.map(|widths| widths * width), 2));
                    path.set("stroke-linecap", "butt");
                }
                self.colored(path, part, &["stroke"])
            }
        }
    }

    fn colored(&self, mut element: Element, part: &Part, attributes: &[&str]) -> String {
        let color = |values: &[f64]| {
            rgb(Color { r: values[0] as u8, g: values[1] as u8, b: values[2] as u8, a: u8::MAX })
        };
        for attribute in attributes {
            self.animator.animate(&mut element, attribute, keys(&part.color, color), "");
            let opacities = keys(&part.color, |values| opacity(values[3]));
            self.animator.animate(&mut element, &format!("{attribute}-opacity"), opacities, "1");
        }
        element.finish()
    }
}
