//! Every relative link in the README and the manual leads to a file, and to a heading in it if it names one.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::support::{files_under, repository};

/// The lines of a page that are outside its fenced code blocks.
fn prose_lines(page: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut in_code = false;
    for line in page.lines() {
        if line.trim_start().starts_with("```") {
            in_code = !in_code;
        } else if !in_code {
            lines.push(line);
        }
    }
    lines
}

/// The target of each link and picture in a page.
pub fn link_targets(page: &str) -> Vec<&str> {
    let after_brackets = prose_lines(page).into_iter().flat_map(|line| line.split("](").skip(1));
    after_brackets.filter_map(|rest| rest.split_once(')')).map(|(target, _)| target).collect()
}

/// The anchors that GitHub gives to a page's headings.
fn heading_anchors(page: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    let mut earlier_uses = BTreeMap::<String, usize>::new();
    for line in prose_lines(page).into_iter().filter(|line| line.starts_with('#')) {
        let mut anchor = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        anchor.retain(|letter| letter.is_alphanumeric() || letter == '-' || letter == '_');
        let uses = earlier_uses.entry(anchor.clone()).or_default();
        anchors.push(if *uses == 0 { anchor } else { format!("{anchor}-{uses}") });
        *uses += 1;
    }
    anchors
}

fn resolves(page: &Path, target: &str) -> bool {
    let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
    let linked = if file.is_empty() { page.to_path_buf() } else { page.parent().unwrap().join(file) };
    if anchor.is_empty() {
        return linked.exists();
    }
    fs::read_to_string(linked).is_ok_and(|text| heading_anchors(&text).iter().any(|known| known == anchor))
}

#[test]
fn every_relative_link_resolves() {
    let mut pages = vec!["README.md".to_string(), "CHANGELOG.md".to_string()];
    pages.extend(files_under(&repository().join("docs")).iter().map(|name| format!("docs/{name}")));
    pages.retain(|name| name.ends_with(".md"));

    let mut broken = Vec::new();
    for name in pages {
        let page = repository().join(&name);
        let text = fs::read_to_string(&page).unwrap();
        for target in link_targets(&text) {
            if !target.contains("://") && !resolves(&page, target) {
                broken.push(format!("{name}: {target}"));
            }
        }
    }
    assert!(broken.is_empty(), "broken links:\n{}", broken.join("\n"));
}

#[test]
fn links_and_headings_are_read_as_github_reads_them() {
    let page =
        "# `no-route` (warning)\n[a](a.md#b), ![c](c.png)\n```sh\n# [d](d.md)\n```\n## Keys\n## Keys\n";
    assert_eq!(link_targets(page), ["a.md#b", "c.png"]);
    assert_eq!(heading_anchors(page), ["no-route-warning", "keys", "keys-1"]);
}
