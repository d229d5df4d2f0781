//! A static site of props, for people who choose among them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value};

use crate::base::escape::{portable, xml};
use crate::base::geometry::{snap, tidy};
use crate::base::words::counted;
use crate::model::prop::{ORIGIN, Prop};
use crate::model::rig::{Figure, Wielding, choose_grip};
use crate::model::theme::Theme;
use crate::picture::Preview;
use crate::raster::Image;

pub(crate) const INDEX: &str = "index.html";
pub(crate) const CREDITS: &str = "credits.html";
/// Of each picture, in pixels. It is shown at half that.
pub(crate) const PICTURE_SIZE: u32 = 320;
const LICENCE_KEYS: [&str; 2] = ["licence", "license"];
const CREDIT_KEYS: [&str; 7] = ["author", "artist", "credit", "attribution", "copyright", "source", "url"];
const IN_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// What the site says of one prop.
pub(crate) struct Entry {
    /// Without its shapes.
    prop: Prop,
    /// From the project's folder, as are `users`.
    path: String,
    /// What its pictures are called.
    stem: PathBuf,
    size: [f64; 2],
    mass: Option<f64>,
    users: Vec<String>,
    metadata: Map<String, Value>,
}

/// Under the site's folder.
pub(crate) fn picture_path(stem: &Path) -> PathBuf {
    Path::new("pictures").join(stem.with_added_extension("png"))
}

/// Under the site's folder. `None` for a prop without a grip.
pub(crate) fn hold_path(stem: &Path, prop: &Prop) -> Option<PathBuf> {
    choose_grip(prop, None, None).ok()?.map(|_| Path::new("holds").join(stem.with_added_extension("png")))
}

/// The prop in a figure's hand.
pub(crate) fn hold(prop: &Prop, theme: &Theme) -> Option<Image> {
    let figure = Figure::default();
    let (grip, _) = choose_grip(prop, None, None).ok()??;
    let stance = Wielding::natural(prop, grip, &figure, None, None);
    Some(Preview::new(prop, &figure, theme).held(grip, stance).image(PICTURE_SIZE))
}

fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text_of).collect::<Vec<_>>().join(", "),
        _ => value.to_string(),
    }
}

/// Each value as people would write it, after its key.
pub(crate) fn metadata_in_a_line(metadata: &Map<String, Value>) -> String {
    metadata.iter().map(|(key, value)| format!("{key}={}", text_of(value))).collect::<Vec<_>>().join("; ")
}

fn url(path: &Path) -> String {
    utf8_percent_encode(&portable(path), IN_URL).to_string()
}

impl Entry {
    pub fn new(
        prop: Prop,
        path: String,
        stem: &Path,
        users: Vec<String>,
        metadata: Map<String, Value>,
    ) -> Self {
        let size = prop.bounds().unwrap_or_default().size();
        let mass = prop.collider().map(|collider| prop.physics(&collider).mass);
        let prop = Prop { shapes: Vec::new(), ..prop };
        Self { prop, path, stem: stem.into(), size: [size.x, size.y], mass, users, metadata }
    }

    fn html(&self) -> String {
        let name = xml(&self.prop.name);
        let image =
            |path: &Path, alt: &str| format!(r#"<img src="{}" alt="{alt}" loading="lazy">"#, url(path));
        let picture = image(&picture_path(&self.stem), &name);
        let hold = match hold_path(&self.stem, &self.prop) {
            Some(path) => image(&path, &format!("{name}, held")),
            None => "<span>No grip</span>".into(),
        };
        let facts =
            self.facts().into_iter().map(|(term, text)| format!("<dt>{}<dd>{}", xml(term), xml(&text)));
        format!(
            "<article id=\"{}\"><div>{picture}{hold}</div><h2>{name}</h2><p>{}</p><dl>{}</dl></article>\n",
            url(&self.stem),
            xml(&self.path),
            facts.collect::<String>()
        )
    }

    fn said_under(&self, keys: &[&str]) -> String {
        let under = |key: &&str| self.metadata.iter().find(|(own, _)| own.eq_ignore_ascii_case(key));
        let texts = keys.iter().filter_map(under).filter(|(_, value)| !value.is_null());
        let texts: Vec<_> =
            texts.map(|(_, value)| text_of(value)).filter(|text| !text.trim().is_empty()).collect();
        texts.join(" · ")
    }

    fn facts(&self) -> Vec<(&str, String)> {
        let [width, height] = self.size.map(f64::round);
        let anchors = self.prop.anchors.iter().filter(|anchor| anchor.id != ORIGIN);
        let anchors: Vec<_> = anchors.map(|anchor| format!("{} ({})", anchor.id, anchor.role)).collect();
        let listed = |items: &[String], otherwise: &str| {
            if items.is_empty() { otherwise.into() } else { items.join(", ") }
        };
        let mut facts = vec![
            ("Size", format!("{width} × {height} px")),
            ("Material", self.prop.material.to_string()),
            (
                "Mass",
                self.mass
                    .map_or("none, as it has no hull".into(), |mass| tidy(snap(mass, 0.001)).to_string()),
            ),
            ("Anchors", listed(&anchors, "none")),
            ("Used by", listed(&self.users, "unused")),
        ];
        facts.extend(self.metadata.iter().map(|(key, value)| (key.as_str(), text_of(value))));
        facts
    }
}

/// The props by licence, and then by who made them and where they are from.
fn credits(entries: &[Entry]) -> String {
    let mut licences: BTreeMap<_, BTreeMap<_, Vec<_>>> = BTreeMap::new();
    for entry in entries {
        let link = format!(r#"<a href="{INDEX}#{}">{}</a>"#, url(&entry.stem), xml(&entry.prop.name));
        let licence = entry.said_under(&LICENCE_KEYS);
        let credited = licences.entry((licence.is_empty(), licence)).or_default();
        credited.entry(entry.said_under(&CREDIT_KEYS)).or_default().push(link);
    }
    let mut html = String::new();
    for ((is_unknown, licence), credited) in licences {
        html += &format!(
            "<section><h2>{}</h2>\n",
            if is_unknown { "No licence given".into() } else { xml(&licence) }
        );
        for (credit, links) in credited {
            let credit = if credit.is_empty() { "No author given".into() } else { xml(&credit) };
            html += &format!("<h3>{credit}</h3><p>{}</p>\n", links.join(", "));
        }
        html += "</section>\n";
    }
    html
}

/// `script` is run at its end.
fn page(title: &str, header: &str, body: &str, script: &str) -> String {
    let style = include_str!("catalog.css");
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src 'self' file:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
<header><h1>{title}</h1>{header}</header>
{body}{script}"#
    )
}

/// The text of [`INDEX`] and that of [`CREDITS`].
pub(crate) fn pages(mut entries: Vec<Entry>) -> [String; 2] {
    entries.sort_by_cached_key(|entry| entry.prop.name.to_lowercase());
    let search = r#"<input type="search" placeholder="Search by name, material, anchor, scene or metadata" aria-label="Search" autofocus>"#;
    let header = format!(
        r#"{search}<output>{}</output><a href="{CREDITS}">Credits</a>"#,
        counted(entries.len(), "prop")
    );
    let cards = format!("<main>\n{}</main>\n", entries.iter().map(Entry::html).collect::<String>());
    let script = format!("<script>\n{}</script>\n", include_str!("search.js"));
    let back = format!(r#"<a href="{INDEX}">Props</a>"#);
    [page("Props", &header, &cards, &script), page("Credits", &back, &credits(&entries), "")]
}
