//! `stickstage export godot`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{CHECKING, Files, WRITING, ok_or_fail, say};
use crate::base::escape::shown;
use crate::base::kind::FileKind;
use crate::base::words::counted;
use crate::cli::args::{RootArgs, frame_size, time, word};
use crate::cli::look::ThemeArg;
use crate::cli::{Console, Problem, batch, outputs};
use crate::export::godot::{self, Exported, Exporter, Form, Layout, Need, Subject, Version};
use crate::export::sink::Sink;
use crate::fs::checksum::Comment;
use crate::fs::output::{Destination, has_extension};
use crate::fs::special;
use crate::model::builtin::Builtin;
use crate::model::clip::Clip;
use crate::model::rig::Figure;
use crate::model::scene::FrameSize;
use crate::project::Asset;

const CUTSCENE_SIZE: FrameSize = FrameSize::ShortSide(720);
/// The window of a new Godot project.
const NEW_GAME_SIZE: FrameSize = FrameSize::Exactly([1152, 648]);

/// A .tscn for each prop, figure, clip or scene: a rigid body, an animated rig, a cutscene or a level
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage export godot props -o game/props --helper\n  \
    stickstage export godot stickman hop.clip -o game/hero.tscn\n  \
    stickstage export godot scenes/bonk.scene -o game\n  \
    stickstage export godot scenes/bonk.scene -o game/level.tscn --as level")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    pub files: Files,
    /// Godot's major version. 3 takes only props
    #[arg(long, value_name = "VERSION", default_value = "4", value_parser = word::<Version>())]
    godot: Version,
    /// Also write stickstage_attach.gd, which attaches a prop to a node by an anchor. With -o FILE.gd, only that
    #[arg(long)]
    helper: bool,
    /// What a scene becomes: its run as one animation, or its time zero as live bodies
    #[arg(long = "as", value_name = "FORM", default_value = "cutscene", value_parser = word::<Form>())]
    form: Form,
    /// Where the props, figures, fonts and sound that a scene uses go [default: the output's folder]
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    /// The frame that a scene's shots are composed for, or a width for one of the scene's shape [default: 720 on the
    /// short side, or for a level 1152x648]
    #[arg(long, value_name = "WxH", value_parser = frame_size)]
    size: Option<FrameSize>,
    /// End a cutscene at this time even if something is still moving [default: 60, or for a skit as long as it takes]
    #[arg(long, value_name = "TIME", value_parser = time)]
    limit: Option<u32>,
    /// Leave the sound out of a cutscene
    #[arg(long)]
    mute: bool,
    #[command(flatten)]
    theme: ThemeArg,
    #[command(flatten)]
    roots: RootArgs,
}

/// One file to write.
struct Job<'a> {
    /// What it is made from, as the user knows that.
    source: PathBuf,
    asset: Option<&'a Asset>,
    subject: Subject,
    output: PathBuf,
}

impl Job<'_> {
    /// What its output is named after.
    fn relative(&self) -> &Path {
        match (self.asset, self.source.to_str().and_then(Builtin::parse)) {
            (Some(asset), _) => &asset.relative,
            (None, Some(builtin)) => Path::new(builtin.stem()),
            (None, None) => &self.source,
        }
    }
}

pub(super) fn run(args: &Args, sink: &Sink<'_>, console: &mut Console) -> Result<(), Problem> {
    let output = &args.files.output;
    let is_script = has_extension(output, &["gd"]);
    if args.helper && !is_script && special::is_stream(output) {
        return Err(Problem::failure_at(output, "with --helper, give a file or a folder"));
    }
    let is_helper_only = args.helper && is_script;
    if !is_helper_only {
        export_assets(args, sink, console)?;
    }
    if args.helper {
        let script = if is_script { output.clone() } else { folder_of(output)?.join(godot::HELPER_NAME) };
        sink.text(Path::new(godot::HELPER_NAME), &script, Comment::Script, godot::helper(args.godot))?;
        say(sink, WRITING, format!("helper script → {}", shown(&script)), console);
    }
    Ok(())
}

fn is_one_file(output: &Path) -> Result<bool, Problem> {
    Ok(Destination::of(output, &["tscn"])? == Destination::File)
}

fn folder_of(output: &Path) -> Result<&Path, Problem> {
    Ok(if is_one_file(output)? { output.parent().unwrap_or(output) } else { output })
}

/// A path that exists is never taken as the name of something built in.
fn built_in(path: &Path) -> Option<Subject> {
    let name = path.to_str()?;
    let prop = Builtin::parse(name).map(|builtin| Subject::Builtin(Arc::new(builtin.prop())));
    let subject = if name == Figure::BUILT_IN_NAME {
        Some(Subject::Figure { file: None, clips: Vec::new() })
    } else {
        prop
    };
    if path.exists() { None } else { subject }
}

fn export_assets(args: &Args, sink: &Sink<'_>, console: &mut Console) -> Result<(), Problem> {
    let (names, paths): (Vec<_>, Vec<_>) =
        args.files.paths.iter().cloned().partition(|path| !sink.is_for_build() && built_in(path).is_some());
    let kinds: &[FileKind] =
        if args.godot == Version::Three { &[FileKind::Prop] } else { FileKind::EXPORTED_TO_GODOT };
    let mut assets = if names.is_empty() {
        args.files.find(kinds, console)?
    } else {
        batch::search(&paths, kinds, console)
    };
    // Of two that would share a name, the prop keeps it.
    assets.sort_by_key(|asset| asset.kind != FileKind::Prop);
    let jobs = plan(args, &names, &assets, console)?;
    console.make_way_for(&args.files.output);

    let given = jobs.iter().filter_map(|job| Some((job.asset?.place.clone(), job.output.clone())));
    let folder = args.assets.as_deref().unwrap_or(folder_of(&args.files.output)?).into();
    let exporter = Exporter {
        version: args.godot,
        form: args.form,
        size: args.size.unwrap_or(if args.form == Form::Level { NEW_GAME_SIZE } else { CUTSCENE_SIZE }),
        limit: args.limit,
        is_muted: args.mute,
        roots: args.roots.roots(),
        layout: Layout { folder, outputs: given.collect() },
    };
    let mut writer =
        Writer { args, sink, exporter, needs: BTreeMap::new(), outputs: BTreeSet::new(), current: 0 };
    // Scenes go first, because they tell which props are wanted even without a hull.
    let (scenes, others): (Vec<_>, Vec<_>) =
        jobs.into_iter().partition(|job| matches!(job.subject, Subject::Scene(_)));
    let named: BTreeMap<_, _> =
        scenes.iter().chain(&others).map(|job| (job.output.clone(), job.subject.need())).collect();
    writer.write(&scenes, &named, console);
    writer.write(&others, &named, console);
    let wanted = writer.needs.iter().filter(|(output, _)| !named.contains_key(*output));
    let wanted: Vec<_> = wanted
        .map(|(output, need)| Job {
            source: need.label(),
            asset: None,
            subject: need.clone().into(),
            output: output.clone(),
        })
        .collect();
    let folders: Vec<_> = wanted.iter().map(|job| job.output.clone()).collect();
    outputs::check_links(&folders, &writer.exporter.layout.folder)?;
    writer.write(&wanted, &named, console);

    let tally = format!("{} of {} up to date", writer.current, counted(writer.outputs.len(), "export"));
    say(sink, CHECKING, tally, console);
    args.files.report_leftovers(sink, "tscn", &writer.outputs, &assets, console);
    Ok(())
}

/// Clips go into every figure. With no figure, they go into the built-in one.
fn plan<'a>(
    args: &Args,
    names: &[PathBuf],
    assets: &'a [Asset],
    console: &mut Console,
) -> Result<Vec<Job<'a>>, Problem> {
    let job =
        |source: &Path, asset, subject| Job { source: source.into(), asset, subject, output: PathBuf::new() };
    let mut jobs: Vec<_> = names.iter().filter_map(|name| Some(job(name, None, built_in(name)?))).collect();
    let mut clips = Vec::new();
    for asset in assets {
        let file = asset.path.clone();
        let subject = match asset.kind {
            FileKind::Prop => Subject::Prop(file),
            FileKind::Figure => Subject::Figure { file: Some(file), clips: Vec::new() },
            FileKind::Scene | FileKind::Skit => Subject::Scene(file),
            _ => {
                let Some((clip, warnings)) = console.ok_or_report(Clip::load(&file)) else { continue };
                console.warn_about(&file, &warnings);
                clips.push((asset, Arc::new(clip)));
                continue;
            }
        };
        jobs.push(job(&asset.path, Some(asset), subject));
    }
    let stems = outputs::stems(clips.iter().filter_map(|(asset, _)| asset.path.file_name().map(Path::new)));
    let named: Vec<_> = stems
        .iter()
        .zip(&clips)
        .map(|(stem, (_, clip))| (stem.to_string_lossy().into_owned(), clip.clone()))
        .collect();
    let mut has_figure = false;
    for job in &mut jobs {
        if let Subject::Figure { clips, .. } = &mut job.subject {
            clips.clone_from(&named);
            has_figure = true;
        }
    }
    if has_figure && args.godot == Version::Three {
        return Err(Problem::failure("a figure can be exported only for Godot 4"));
    }
    if !has_figure && !clips.is_empty() {
        let in_each = if is_one_file(&args.files.output)? { clips.len() } else { 1 };
        for (sources, named) in clips.chunks(in_each).zip(named.chunks(in_each)) {
            let (asset, _) = sources[0];
            jobs.push(job(&asset.path, Some(asset), Subject::Figure { file: None, clips: named.into() }));
        }
    }
    let relatives: Vec<_> = jobs.iter().map(Job::relative).collect();
    let outputs = outputs::plan(&relatives, &args.files.output, &["tscn"])?;
    Ok(jobs.into_iter().zip(outputs).map(|(job, output)| Job { output, ..job }).collect())
}

struct Writer<'a> {
    args: &'a Args,
    sink: &'a Sink<'a>,
    exporter: Exporter,
    /// What the scenes so far use, by where it goes.
    needs: BTreeMap<PathBuf, Need>,
    /// All that it has been asked to write.
    outputs: BTreeSet<PathBuf>,
    /// How many of those are now up to date.
    current: usize,
}

impl Writer<'_> {
    /// `named` has the output of each thing that the command was given.
    fn write(&mut self, jobs: &[Job<'_>], named: &BTreeMap<PathBuf, Option<Need>>, console: &mut Console) {
        let mut themes = BTreeMap::new();
        let working = console.configs.working().clone();
        let config = |job: &Job<'_>| job.asset.map_or(&working, |asset| &asset.config).clone();
        let chosen = |job: &Job<'_>| self.args.theme.chosen(&config(job)).map(PathBuf::from);
        for job in jobs.iter().filter(|job| job.subject.has_theme()) {
            themes.entry(chosen(job)).or_insert_with(|| self.args.theme.load(&config(job), console));
        }
        let results = batch::map(jobs, None, console, |job| {
            let is_used = self.needs.contains_key(&job.output);
            let export = || -> Result<Exported, Problem> {
                let mut exported =
                    self.exporter.export(&job.subject, &job.output, themes.get(&chosen(job)), is_used)?;
                for (output, need) in &exported.needs {
                    if named.get(output).is_some_and(|other| other.as_ref() != Some(need)) {
                        return Err(clash(output, need));
                    }
                }
                self.sink.text(
                    &job.source,
                    &job.output,
                    exported.comment,
                    std::mem::take(&mut exported.text),
                )?;
                Ok(exported)
            };
            match &job.subject {
                Subject::Prop(file) if !is_used => {
                    self.sink.unless_known(&job.source, &[file], || vec![job.output.clone()], export)
                }
                _ => export().map(Some),
            }
        });
        for (job, result) in jobs.iter().zip(results) {
            self.outputs.insert(job.output.clone());
            let Some(Some(exported)) = ok_or_fail(self.sink, [&job.source, &job.output], result, console)
            else {
                continue;
            };
            self.current += 1;
            console.warn_about(&job.source, &exported.warnings);
            for warning in &exported.sound_warnings {
                console.warn(format!("{}: {warning}", shown(&job.source)));
            }
            if exported.is_cut_short {
                console.warn(format!(
                    "{}: the cutscene ends before the scene does; raise --limit",
                    shown(&job.source)
                ));
            }
            say(self.sink, WRITING, format!("{} → {}", shown(&job.source), shown(&job.output)), console);
            for (output, need) in exported.needs {
                if *self.needs.entry(output.clone()).or_insert_with(|| need.clone()) != need {
                    console.report(clash(&output, &need));
                }
            }
        }
    }
}

fn clash(output: &Path, need: &Need) -> Problem {
    let remedy = "give another folder with --assets";
    Problem::failure_at(
        output,
        format!("both {} and something else would go there; {remedy}", shown(&need.label())),
    )
}
