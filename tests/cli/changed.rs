//! `--changed REV`.

use crate::support::{Sandbox, column, finish};

fn tested(sandbox: &Sandbox, revision: &str) -> Vec<String> {
    let scenes = sandbox.run(&format!("test --changed {revision} --format json")).json();
    column(&scenes, "path").iter().map(|path| path.as_str().unwrap().into()).collect()
}

fn validated(sandbox: &Sandbox, revision: &str) -> u64 {
    sandbox.run(&format!("validate --changed {revision} --format json")).json()["files"].as_u64().unwrap()
}

#[test]
fn it_covers_changed_and_new_files_and_the_scenes_that_use_them() {
    let sandbox = Sandbox::with(&["props", "scenes"]);
    sandbox.commit();
    assert_eq!((tested(&sandbox, "HEAD").len(), validated(&sandbox, "HEAD")), (0, 0));
    sandbox.run("snapshot --changed HEAD").exits(0).says("0 snapshots");

    sandbox
        .replace("props/hammer.prop", "Hammer", "Mallet")
        .write("props/new.prop", sandbox.text("props/sword.prop"));
    assert_eq!(tested(&sandbox, "HEAD"), ["scenes/hammer_time.scene"]);
    assert_eq!(validated(&sandbox, "HEAD"), 3);
    sandbox.run("snapshot --changed HEAD").exits(1).says("11 snapshots, 11 new");

    sandbox.commit();
    assert_eq!((validated(&sandbox, "HEAD"), validated(&sandbox, "HEAD~1")), (0, 3));
    sandbox.git("rm props/hammer.prop");
    sandbox.run("validate --strict --changed HEAD").exits(1).says("hammer_time.scene");
    sandbox.write("stickstage.toml", "");
    assert_eq!(
        tested(&sandbox, "HEAD").len(),
        column(&sandbox.run("test --format json").json(), "path").len()
    );
}

#[test]
fn three_dots_leave_out_what_the_other_branch_has_changed_since() {
    let sandbox = Sandbox::with(&["props"]);
    sandbox.commit().git("branch work");
    sandbox.replace("props/hammer.prop", "Hammer", "Mallet").commit().git("switch work");
    sandbox.replace("props/sword.prop", "Sword", "Blade").commit();
    assert_eq!((validated(&sandbox, "main"), validated(&sandbox, "main...")), (2, 1));
}

#[test]
fn what_git_cannot_answer_exits_2_with_what_to_do() {
    let sandbox = Sandbox::with(&["props", "scenes"]);
    let commands = ["validate --changed", "snapshot --changed", "test --changed", "diff"];
    for command in commands {
        sandbox.run(&format!("{command} HEAD")).exits(2).complains("is not in a git repository");
    }
    sandbox.commit().commit();
    sandbox.git(&format!("clone --depth 1 file://{} shallow", sandbox.path("").display()));
    for command in commands {
        sandbox.run(&format!("{command} nonsense")).exits(2).complains("\"nonsense\"").complains("git fetch");
        let mut command = sandbox.command(&format!("{command} HEAD~1"));
        finish(command.current_dir(sandbox.path("shallow")), b"").exits(2).complains("git fetch --unshallow");
        finish(command.env("PATH", ""), b"").exits(2).complains("needs the `git` program");
    }
    sandbox.run("validate --changed=--output=x").exits(2).complains("doesn't know the revision");
}
