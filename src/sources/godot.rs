//! What a Godot project's own files say.

use std::path::{Path, PathBuf};

use super::source::Sources;
use crate::json::limits;

pub(crate) const PROJECT_FILE: &str = "project.godot";
/// Godot leaves a folder that has this file out of the project.
pub(crate) const IGNORE_FILE: &str = ".gdignore";

/// Its settings take the place of the project's.
const OVERRIDE_FILE: &str = "override.cfg";
/// The feature tags of this platform. A setting that ends in one takes the place of the plain one.
const FEATURES: &[&str] = if cfg!(windows) {
    &["windows", "pc"]
} else if cfg!(target_os = "macos") {
    &["macos", "pc"]
} else {
    &["linux", "linuxbsd", "pc"]
};

/// Where Godot keeps `user://` for the project in a folder.
pub(super) fn user_folder(sources: &dyn Sources, project: &Path) -> PathBuf {
    let texts = [PROJECT_FILE, OVERRIDE_FILE].map(|name| {
        let bytes = sources.read(&project.join(name), limits::FILE_BYTES).unwrap_or_default();
        encoding_rs::UTF_8.decode(&bytes).0.into_owned()
    });
    sources.data_folder().join(user_folder_name(&texts))
}

/// The path of `user://` under the platform's data folder.
fn user_folder_name(files: &[String]) -> PathBuf {
    let settings: Vec<_> = files.iter().flat_map(|text| settings_in(text)).collect();
    let setting = |key: &str| {
        let key = format!("application/config/{key}");
        let is_for_platform = |name: &&String| {
            name.strip_prefix(&format!("{key}."))
                .is_some_and(|tags| tags.split('.').any(|tag| FEATURES.contains(&tag)))
        };
        let key = settings.iter().map(|(name, _)| name).find(is_for_platform).unwrap_or(&key);
        settings.iter().rfind(|(name, _)| name == key).map_or("", |(_, value)| value.as_str())
    };
    let name = match setting("name").trim() {
        "." => "dot".into(),
        ".." => "twodots".into(),
        name => folder_name(&name.replace(['/', '\\'], "-")),
    };
    if !name.is_empty() && setting("use_custom_user_dir") == "true" {
        let custom = folder_name(&setting("custom_user_dir_name").trim().replace("..", "-"));
        let custom: PathBuf = custom.split(['/', '\\']).filter(|part| !part.is_empty()).collect();
        return if custom.as_os_str().is_empty() { name.into() } else { custom };
    }
    let godot = if cfg!(any(windows, target_os = "macos")) { "Godot" } else { "godot" };
    [godot, "app_userdata", if name.is_empty() { "[unnamed project]" } else { &name }].iter().collect()
}

fn folder_name(name: &str) -> String {
    name.replace([':', '*', '?', '"', '<', '>', '|'], "-").trim_end_matches('.').into()
}

/// Each as `section/key`, with its value out of its quotes.
fn settings_in(text: &str) -> Vec<(String, String)> {
    let mut settings = Vec::new();
    let mut section = String::new();
    for statement in statements(text) {
        if let Some(heading) = statement.trim().strip_prefix('[') {
            section = heading.replace(']', "/");
        } else if let Some((key, value)) = statement.split_once('=') {
            // Godot escapes as JSON does, but for line ends and tabs.
            let value = value.trim().replace('\r', "").replace('\n', "\\n").replace('\t', "\\t");
            let value = serde_json::from_str(&value).unwrap_or_else(|_| value.trim_matches('"').to_owned());
            settings.push((format!("{section}{}", key.trim()), value));
        }
    }
    settings
}

/// The lines without their comments. One goes on for as long as a quote or a bracket is open.
fn statements(text: &str) -> Vec<String> {
    let mut statements = Vec::new();
    let mut statement = String::new();
    let mut is_quoted = false;
    let mut depth = 0;
    let mut characters = text.chars().peekable();
    while let Some(c) = characters.next() {
        match c {
            '"' => is_quoted = !is_quoted,
            '\\' if is_quoted => {
                statement.extend([c].into_iter().chain(characters.next()));
                continue;
            }
            _ if is_quoted => {}
            ';' => {
                while characters.next_if(|c| *c != '\n').is_some() {}
                continue;
            }
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            '\n' if depth <= 0 => statements.push(std::mem::take(&mut statement)),
            _ => {}
        }
        statement.push(c);
    }
    statements.push(statement);
    statements
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_user_folder_is_named_as_godot_names_it() {
        let custom = "config/use_custom_user_dir=true";
        for (settings, expected) in [
            (r#"config/name="A: B""#.to_owned(), "godot/app_userdata/A- B"),
            (r#"config/name = " Say \"hi\"/bye ""#.into(), "godot/app_userdata/Say -hi--bye"),
            ("[other]\nconfig/name=\"No\"".into(), "godot/app_userdata/[unnamed project]"),
            ("config/name=\"A\"\nconfig/custom_user_dir_name=\"B\"".into(), "godot/app_userdata/A"),
            (format!("config/name=\"A?\"\r\n{custom}"), "A-"),
            (format!("config/name=\"A\"\n{custom}\nconfig/custom_user_dir_name=\"Studio/B:\""), "Studio/B-"),
            (format!("config/name=\"A\"\n{custom}\nconfig/custom_user_dir_name=\"/../B\""), "-/B"),
            ("config/name=\"Wait...\" ; or not".into(), "godot/app_userdata/Wait"),
            ("config/name.pc=\"B\"\nconfig/name=\"A\"\nconfig/name.ios=\"C\"".into(), "godot/app_userdata/B"),
            (
                "config/description=\"x\n[y]\nconfig/name=\\\"No\\\"\"\nconfig/name=\"A\"".into(),
                "godot/app_userdata/A",
            ),
            ("config/tags=[\n[1]\n]\nconfig/name=\"A\"".into(), "godot/app_userdata/A"),
        ] {
            let folder = user_folder_name(&[format!("config_version=5\n\n[application]\n\n{settings}\n")]);
            assert_eq!(crate::base::escape::portable(&folder).replace("Godot", "godot"), expected);
        }
        let files = ["A", "B"].map(|name| format!("[application]\nconfig/name=\"{name}\""));
        assert!(user_folder_name(&files).ends_with("B"));
    }
}
