//! How a scene is shown as a film: its frame, its length, its titles and its fades. Nothing in a run depends on them.

use super::reader::Reader;
use super::start::{START_KEYS, Start};
use super::time::TICKS_PER_SECOND;
use crate::base::words::keywords;
use crate::json::{Node, Object, limits};

/// The durations of a title and of a fade that give none.
pub(crate) const TITLE_TICKS: u32 = 2 * TICKS_PER_SECOND;
pub(crate) const FADE_TICKS: u32 = TICKS_PER_SECOND;

keywords! {
    #[derive(Default)]
    pub(crate) enum FrameShape {
        /// Wide, as a screen is.
        #[default]
        Landscape = "16:9",
        /// Tall, as a phone is held.
        Portrait = "9:16",
        /// Square.
        Square = "1:1",
    }
}

keywords! {
    #[derive(Default)]
    pub(crate) enum TitleKind {
        /// Large words on black, in place of the picture.
        #[default]
        Card = "card",
        /// A line of words near the bottom of the picture.
        Caption = "caption",
    }
}

keywords! {
    #[derive(Default)]
    pub(crate) enum FadeTarget {
        /// The picture goes dark, and stays so.
        #[default]
        Black = "black",
        /// The picture comes out of the dark.
        Clear = "clear",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Title {
    pub start: Start,
    pub ticks: u32,
    pub text: String,
    pub kind: TitleKind,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fade {
    pub start: Start,
    pub ticks: u32,
    pub to: FadeTarget,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Presentation {
    pub frame: FrameShape,
    /// The last tick of its film, whatever the run does.
    pub duration: Option<u32>,
    /// In file order, like the fades.
    pub titles: Vec<Title>,
    pub fades: Vec<Fade>,
}

/// The size of a picture in pixels, which may leave its shape to the scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FrameSize {
    Exactly([u32; 2]),
    Width(u32),
    ShortSide(u32),
}

impl FrameShape {
    /// Its width and its height, in any unit.
    fn sides(self) -> [u32; 2] {
        match self {
            Self::Landscape => [16, 9],
            Self::Portrait => [9, 16],
            Self::Square => [1, 1],
        }
    }

    /// Its width over its height.
    pub fn aspect(self) -> f64 {
        let [across, down] = self.sides();
        f64::from(across) / f64::from(down)
    }

    /// One that would pass the image limit shrinks, and keeps its shape.
    pub fn pixels(self, size: FrameSize) -> [u32; 2] {
        let [across, down] = self.sides();
        let scaled = |pixels: u32, side: u32| [across, down].map(|it| (pixels * it).div_ceil(side));
        let wanted = match size {
            FrameSize::Exactly(size) => return size,
            FrameSize::Width(width) => scaled(width, across),
            FrameSize::ShortSide(side) => scaled(side, across.min(down)),
        };
        if wanted.iter().all(|side| *side <= limits::IMAGE_SIDE) {
            wanted
        } else {
            scaled(limits::IMAGE_SIDE, across.max(down))
        }
    }
}

impl Reader<'_> {
    pub(super) fn presentation(&mut self, root: Object<'_>) -> Presentation {
        let titles = self.limited_list(root, "titles", limits::SHOTS, "titles in a scene");
        let fades = self.limited_list(root, "fades", limits::SHOTS, "fades in a scene");
        Presentation {
            frame: root.given_member("frame").and_then(|member| self.word(member)).unwrap_or_default(),
            duration: root.given_member("duration").and_then(|member| self.time(member)),
            titles: titles.into_iter().filter_map(|node| self.title(node)).collect(),
            fades: fades.into_iter().filter_map(|node| self.fade(node)).collect(),
        }
    }

    fn title(&mut self, node: Node<'_>) -> Option<Title> {
        let title = self.object(node, "title")?;
        self.known_keys(title, &[START_KEYS, &["duration", "text", "kind"]]);
        let start = self.start(title);
        let ticks = title.given_member("duration").and_then(|member| self.time(member));
        let kind = title.given_member("kind").map_or(Some(TitleKind::default()), |member| self.word(member));
        let text = self.required(title, "text").and_then(|member| self.text(member));
        Some(Title { start: start?, ticks: ticks.unwrap_or(TITLE_TICKS), text: text?.into(), kind: kind? })
    }

    fn fade(&mut self, node: Node<'_>) -> Option<Fade> {
        let fade = self.object(node, "fade")?;
        self.known_keys(fade, &[START_KEYS, &["duration", "to"]]);
        let start = self.start(fade);
        let ticks = fade.given_member("duration").and_then(|member| self.time(member));
        let to = fade.given_member("to").map_or(Some(FadeTarget::default()), |member| self.word(member));
        Some(Fade { start: start?, ticks: ticks.unwrap_or(FADE_TICKS), to: to? })
    }
}
