//! What a Godot project's own files say.

use std::path::{Path, PathBuf};

use super::source::Sources;
use crate::json::limits;

pub(crate) const PROJECT_FILE: &str = "project.godot";
/// Godot leaves a folder that has this file out of the project.
pub(crate) const IGNORE_FILE: &str = ".gdignore";

/// Where Godot keeps `user://` for the project in a folder.
pub(super) fn user_folder(sources: &dyn Sources, project: &Path) -> PathBuf {
    let bytes = sources.read(&project.join(PROJECT_FILE), limits::FILE_BYTES).unwrap_or_default();
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    sources.data_folder().join(user_folder_name(&text))
}

/// The path of `user://` under the platform's data folder.
fn user_folder_name(project: &str) -> PathBuf {
    let setting = |key| application_setting(project, key).unwrap_or_default();
    let name = folder_name(&setting("config/name"));
    if !name.is_empty() && setting("config/use_custom_user_dir") == "true" {
        let custom = setting("config/custom_user_dir_name");
        let parts = custom.split(['/', '\\']).map(|part| folder_name(&part.replace("..", "-")));
        let custom: PathBuf = parts.filter(|part| !part.is_empty()).collect();
        return if custom.as_os_str().is_empty() { name.into() } else { custom };
    }
    let godot = if cfg!(any(windows, target_os = "macos")) { "Godot" } else { "godot" };
    [godot, "app_userdata", if name.is_empty() { "[unnamed project]" } else { &name }].iter().collect()
}

fn folder_name(name: &str) -> String {
    name.trim().replace([':', '*', '?', '"', '<', '>', '|', '/', '\\'], "-")
}

/// A value from the `[application]` section, without its quotes.
fn application_setting(project: &str, key: &str) -> Option<String> {
    let section = project.lines().map(str::trim).skip_while(|line| *line != "[application]").skip(1);
    let mut pairs = section.take_while(|line| !line.starts_with('[')).filter_map(|line| line.split_once('='));
    let value = pairs.find(|(name, _)| name.trim() == key)?.1.trim();
    // Godot escapes quotes and backslashes as JSON does.
    Some(serde_json::from_str(value).unwrap_or_else(|_| value.trim_matches('"').to_owned()))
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
        ] {
            let folder = user_folder_name(&format!("config_version=5\n\n[application]\n\n{settings}\n"));
            assert_eq!(crate::base::escape::portable(&folder).replace("Godot", "godot"), expected);
        }
    }
}
