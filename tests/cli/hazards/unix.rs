//! The hazards that only Unix has: symbolic links, modes, owners, pipes and devices.

use std::fs::Permissions;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};
use std::process::Command;

use super::*;

impl Trial {
    fn link_to(&self, name: &str) {
        symlink(self.sandbox.path(name), self.sandbox.path(self.writer.file)).unwrap();
    }

    fn metadata(&self) -> fs::Metadata {
        self.sandbox.path(self.writer.file).symlink_metadata().unwrap()
    }
}

#[test]
fn a_link_to_a_file_of_another_kind_is_refused() {
    try_writers(&[Named, InFolder], |trial| {
        trial.sandbox.write("notes.md", NOTES);
        trial.link_to("notes.md");
        trial.run().exits(2);
        assert_eq!(trial.sandbox.text("notes.md"), NOTES);
    });
}

#[test]
fn the_mode_and_the_owner_are_kept() {
    try_writers(ALL, |trial| {
        let (old, path) = (trial.place_own_file(trial.writer.file), trial.sandbox.path(trial.writer.file));
        fs::set_permissions(&path, Permissions::from_mode(0o660)).unwrap();
        // Only an administrator can give a file away. For anyone else, the owner is trivially kept.
        let _ = chown(&path, Some(1234), Some(5678));
        let access = |file: fs::Metadata| (file.mode(), file.uid(), file.gid());
        let before = access(trial.metadata());
        assert_ne!(trial.writes(), old);
        assert_eq!(access(trial.metadata()), before);
    });
}

#[test]
#[cfg(target_os = "linux")]
fn extended_attributes_and_the_access_control_list_are_kept() {
    const ACL: &str = "system.posix_acl_access";
    try_writers(ALL, |trial| {
        // The kernel's form of: the owner and user 1234 may write, and the group and others may do nothing.
        let entries =
            [(1, 6, u32::MAX), (2, 6, 1234), (4, 0, u32::MAX), (16, 6, u32::MAX), (32, 0, u32::MAX)];
        let entries = entries.into_iter().flat_map(|(tag, access, id)| [tag | access << 16, id]);
        let list: Vec<_> = [2].into_iter().chain(entries).flat_map(u32::to_le_bytes).collect();
        let old = trial.place_own_file(trial.writer.file);
        let path = trial.sandbox.path(trial.writer.file);
        // On a file system that has neither, there is nothing to lose.
        let _ = xattr::set(&path, ACL, &list).and_then(|()| xattr::set(&path, "user.artist", b"sam"));
        let attributes = || [ACL, "user.artist"].map(|name| xattr::get(&path, name).ok().flatten());
        let before = attributes();
        assert_ne!(trial.writes(), old);
        assert_eq!(attributes(), before);
    });
}

#[test]
fn a_link_stays_a_link() {
    try_writers(ALL, |trial| {
        let old = trial.place_own_file("target");
        trial.link_to("target");
        assert_ne!(trial.writes(), old);
        assert!(trial.metadata().is_symlink());
    });
}

#[test]
fn a_dangling_link_gets_a_target_with_an_ordinary_mode() {
    try_writers(&[Named, InFolder], |trial| {
        trial.link_to("target");
        assert!(!trial.writes().is_empty());
        assert!(trial.metadata().is_symlink());
        let mode = |name| trial.sandbox.path(name).metadata().unwrap().mode();
        assert_eq!(mode("target"), mode("a.prop"));
    });
}

#[test]
fn the_longest_names_work() {
    try_writers(&[Rewritten, Named], |trial| {
        let name = format!("{:n>255}", trial.writer.file);
        let old = trial.place_own_file(&name);
        trial.run_on(&name, "").exits(0);
        assert_ne!(trial.sandbox.bytes(&name), old);
    });
}

#[test]
fn a_pipe_with_nothing_at_its_other_end_is_refused() {
    // Each waits for the other end, so they wait together.
    std::thread::scope(|threads| {
        for writer in WRITERS {
            threads.spawn(move || {
                let trial = Trial::new(writer);
                let made = Command::new("mkfifo").arg(trial.sandbox.path(writer.file)).status();
                assert!(made.unwrap().success());
                assert_eq!(trial.run().code, 2, "{}", writer.args);
                assert!(trial.metadata().file_type().is_fifo());
            });
        }
    });
}

#[test]
fn a_device_is_written_into() {
    try_writers(&[Named], |trial| {
        trial.link_to("/dev/null");
        trial.run().exits(0);
        assert!(trial.metadata().is_symlink());
    });
    let sandbox = Trial::new(&WRITERS[0]).sandbox;
    sandbox.run("simulate a.scene --trace /dev/stdout").exits(0).says("{\"tick\":0,");
    sandbox.run("export svg a.prop -o /dev/stdout").exits(0).says("<svg");
}

#[test]
fn two_outputs_need_two_paths() {
    let sandbox = Trial::new(&WRITERS[0]).sandbox;
    symlink("one", sandbox.path("alias")).unwrap();
    for outputs in
        ["--trace one --save-take ./one", "--trace one --save-scene alias", "--png x.png --record x.png"]
    {
        sandbox.run(&format!("simulate a.scene {outputs} --force")).exits(2).complains("two outputs");
    }
    assert_eq!(files_under(&sandbox.path("")), ["a.prop", "a.scene", "a.skit", "a.svg", "alias"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_recording_that_is_killed_leaves_nothing() {
    let sandbox = Trial::new(&WRITERS[0]).sandbox;
    let mut command = sandbox.command("simulate a.scene --pause-at 600 --record out.gif");
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let folder = dunce::canonicalize(sandbox.path("")).unwrap();
    let is_writing = |pid: u32| {
        let open_files = fs::read_dir(format!("/proc/{pid}/fd")).unwrap().flatten();
        let mut targets = open_files.filter_map(|file| fs::read_link(file.path()).ok());
        targets.any(|target| target.starts_with(&folder) && !target.ends_with("a.scene"))
    };
    while !is_writing(child.id()) {
        assert!(child.try_wait().unwrap().is_none(), "it ended before it could be killed");
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(files_under(&folder), ["a.prop", "a.scene", "a.skit", "a.svg"]);
}
