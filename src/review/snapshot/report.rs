//! The folder that shows what failed: each view as a file, and one page that shows them all.
//!
//! A small report's page embeds its views, so that it can be passed on alone. Past a budget it refers
//! to the files, which a browser loads as they scroll into sight.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::folder::file_name;
use super::{Artifact, Folder, Mismatch};
use crate::base::escape::xml;
use crate::json::Error;

const PAGE: &str = "index.html";
/// Bytes of views that the page may embed.
const EMBEDDING_BUDGET: usize = 1 << 20;
/// The same for players, apart from the other views.
const PLAYER_BUDGET: usize = 4 << 20;
/// What the name of a player has before its extension.
pub(crate) const PLAYER_LABEL: &str = "play";
const ESCAPED_IN_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
const HEAD: &str = "<!doctype html>
<html lang=\"en\">
<meta charset=\"utf-8\">
<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">
<style>
body { font: 15px system-ui, sans-serif; margin: 2rem; background: #171b24; color: #f5f7fa }
section { content-visibility: auto; contain-intrinsic-size: auto 24rem }
h2 { font-size: 1rem; margin: 2rem 0 .2rem }
p, figcaption { color: #aab2c0; margin: .3rem 0; white-space: pre-line }
a { color: #8ab4ff }
div { display: flex; gap: 1rem }
figure { margin: 0; min-width: 0 }
img { max-width: 100%; height: auto; background: repeating-conic-gradient(#444 0 25%, #555 0 50%) 0 0 / 16px 16px }
iframe { display: block; width: 100%; max-width: 90rem; height: calc(min(28vw, 25rem) + 16rem); margin: .5rem 0; border: 1px solid #2d3546 }
pre { overflow: auto; max-height: 30rem; background: #252b38; padding: .5rem }
</style>
";

pub(crate) struct Report(pub Folder);

/// One snapshot's part of the page. Its views are on disk.
pub(crate) struct Section {
    name: String,
    summary: String,
    views: Vec<View>,
    /// The name of the page that plays a scene before and after.
    player: Option<String>,
}

impl Section {
    pub fn titled(self, name: String) -> Self {
        Self { name, ..self }
    }
}

struct View {
    label: &'static str,
    name: String,
    /// `None` for text.
    size: Option<[u32; 2]>,
}

impl Report {
    /// Removes what an earlier run reported, so that the folder never shows a failure that is gone.
    pub fn clear(&self) -> Result<(), Error> {
        // Nothing was ever reported there.
        if self.0.check_inside_project().is_err() {
            return Ok(());
        }
        self.0.names().iter().try_for_each(|name| self.0.remove(name))
    }

    /// Like [`Report::clear`], for only the views with these labels.
    pub fn clear_views(&self, labels: &[&str]) -> Result<(), Error> {
        let is_view = |name: &&String| name.rsplit('.').nth(1).is_some_and(|label| labels.contains(&label));
        self.0.names().iter().filter(is_view).try_for_each(|name| self.0.remove(name))
    }

    /// Fails if the page would replace one that is not a report.
    pub fn check(&self) -> Result<(), Error> {
        self.0.check_inside_project()?;
        self.0.check(PAGE)
    }

    /// Writes the views of one snapshot.
    pub fn section(&self, name: &str, mismatch: &Mismatch) -> Result<Section, Error> {
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let mut views = Vec::new();
        for (label, artifact) in &mismatch.views {
            let name = format!("{stem}.{label}.{extension}");
            self.0.save(&name, artifact, None)?;
            let size = match artifact {
                Artifact::Picture(image) => Some([image.width(), image.height()]),
                Artifact::Text(_) => None,
            };
            views.push(View { label, name, size });
        }
        Ok(Section { name: name.into(), summary: mismatch.summary.clone(), views, player: None })
    }

    /// Writes a page that plays a scene, and puts it in a section. `stem` is the start of its name.
    pub fn add_player(&self, section: &mut Section, stem: &str, html: String) -> Result<(), Error> {
        let name = format!("{stem}.{PLAYER_LABEL}.html");
        self.0.save(&name, &Artifact::Text(html), None)?;
        section.player = Some(name);
        Ok(())
    }

    /// Holds the player if `budget` has room for it, and otherwise refers to its file.
    fn frame(&self, player: &str, budget: &mut usize) -> Result<String, Error> {
        let source = match self.0.read(player)? {
            Some(page) if page.len() <= *budget => {
                *budget -= page.len();
                format!(
                    "srcdoc=\"{}\"",
                    String::from_utf8_lossy(&page).replace('&', "&amp;").replace('"', "&quot;")
                )
            }
            _ => format!("loading=\"lazy\" src=\"{}\"", url(player)),
        };
        Ok(format!("<iframe title=\"Before and after\" {source}></iframe>\n"))
    }

    /// Writes the page, and returns its path.
    pub fn page(&self, title: &str, sections: &[Section]) -> Result<PathBuf, Error> {
        let mut html = format!("{HEAD}<title>{title}</title>\n<h1>{title}</h1>\n");
        let mut budget = EMBEDDING_BUDGET;
        let mut player_budget = PLAYER_BUDGET;
        for Section { name, summary, views, player } in sections {
            html += &format!("<section>\n<h2>{}</h2>\n<p>{}</p>\n", xml(name), xml(summary));
            if let Some(player) = player {
                html += &self.frame(player, &mut player_budget)?;
            }
            html += "<div>\n";
            for view in views {
                let content = if budget > 0 { self.0.read(&view.name)? } else { None };
                let embedded = content.as_deref().filter(|content| content.len() <= budget);
                budget = budget.saturating_sub(content.as_ref().map_or(0, Vec::len));
                let label = view.label;
                let body = view.html(embedded);
                html += &format!("<figure><figcaption>{label}</figcaption>{body}</figure>\n");
            }
            html += "</div>\n</section>\n";
        }
        self.0.save(PAGE, &Artifact::Text(html), None)?;
        self.0.hide_from_godot()?;
        Ok(self.0.file(PAGE))
    }
}

fn url(name: &str) -> String {
    utf8_percent_encode(&file_name(name), ESCAPED_IN_URL).to_string()
}

impl View {
    /// Shows the file's content, or else refers to the file.
    fn html(&self, content: Option<&[u8]>) -> String {
        let url = || url(&self.name);
        match (self.size, content) {
            (Some([width, height]), _) => {
                let source = content
                    .map_or_else(url, |png| format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png)));
                let label = self.label;
                format!(
                    r#"<img alt="{label}" width="{width}" height="{height}" loading="lazy" src="{source}">"#
                )
            }
            (None, Some(text)) => {
                let text = String::from_utf8_lossy(text);
                let (_stamp, text) = text.split_once('\n').unwrap_or_default();
                format!("<pre>{}</pre>", xml(text))
            }
            (None, None) => format!(r#"<a href="{}">Open the text</a>"#, url()),
        }
    }
}
