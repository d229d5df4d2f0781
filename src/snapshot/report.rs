//! The folder that shows what failed: each view as a file, and one page that embeds them all.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Artifact, Mismatch, baselines};
use crate::document::Error;
use crate::document::escape::xml;

const PAGE: &str = "index.html";
const HEAD: &str = "<!doctype html>
<html lang=\"en\">
<meta charset=\"utf-8\">
<title>Snapshot report</title>
<style>
body { font: 15px system-ui, sans-serif; margin: 2rem; background: #171b24; color: #f5f7fa }
h2 { font-size: 1rem; margin: 2rem 0 .2rem }
p, figcaption { color: #aab2c0; margin: .3rem 0 }
div { display: flex; gap: 1rem }
figure { margin: 0; min-width: 0 }
img { max-width: 100%; background: repeating-conic-gradient(#444 0 25%, #555 0 50%) 0 0 / 16px 16px }
pre { overflow: auto; max-height: 30rem; background: #252b38; padding: .5rem }
</style>
<h1>Snapshot report</h1>
";

/// Removes what an earlier run reported, so that the folder never shows a failure that is gone.
pub(crate) fn clear(folder: &Path) -> Result<(), Error> {
    baselines::ours(folder).iter().try_for_each(|name| baselines::remove(folder, name))
}

/// Writes the views of one snapshot, and returns its part of the page.
pub(crate) fn section(folder: &Path, name: &str, mismatch: &Mismatch) -> Result<String, Error> {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let mut html = format!("<h2>{}</h2>\n<p>{}</p>\n<div>\n", xml(name), xml(&mismatch.summary));
    for (label, view) in &mismatch.views {
        baselines::save(folder, &format!("{stem}.{label}.{extension}"), view)?;
        let body = match view {
            Artifact::Picture(image) => format!(
                "<img alt=\"{label}\" src=\"data:image/png;base64,{}\">",
                BASE64_STANDARD.encode(image.to_png())
            ),
            Artifact::Text(text) => format!("<pre>{}</pre>", xml(text)),
        };
        html += &format!("<figure><figcaption>{label}</figcaption>{body}</figure>\n");
    }
    Ok(html + "</div>\n")
}

/// Writes the page, and returns its path.
pub(crate) fn page<'a>(folder: &Path, sections: impl Iterator<Item = &'a str>) -> Result<PathBuf, Error> {
    baselines::save(folder, PAGE, &Artifact::Text([HEAD].into_iter().chain(sections).collect()))?;
    Ok(folder.join(PAGE))
}
