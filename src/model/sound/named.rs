//! The sounds that a cue can play without a file.

use crate::base::words::keywords;
use crate::model::scene::time::TICKS_PER_SECOND;

keywords! {
    pub(crate) enum NamedSound {
        /// A hollow knock on the head.
        Bonk = "bonk",
        /// A small bell, as for an idea.
        Ding = "ding",
        /// A spring.
        Boing = "boing",
        /// An audience claps.
        Applause = "applause",
        /// A cork or a bubble.
        Pop = "pop",
        /// Something rushes past.
        Whoosh = "whoosh",
        /// Metal and crockery fall.
        Crash = "crash",
        /// An explosion.
        Boom = "boom",
        /// Three knocks on a door.
        Knock = "knock",
        /// A telephone rings.
        Ring = "ring",
        /// A buzzer, as for a wrong answer.
        Buzzer = "buzzer",
        /// A slide whistle falls.
        Whistle = "whistle",
        /// A roll on a snare drum.
        Drumroll = "drumroll",
        /// Two drums and a cymbal, after a joke.
        Rimshot = "rimshot",
        /// A short fanfare.
        Tada = "tada",
        /// Four falling notes on a sad trombone.
        Trombone = "trombone",
        /// Crickets, in an awkward silence.
        Crickets = "crickets",
    }
}

impl NamedSound {
    /// How long it lasts.
    pub fn ticks(self) -> u32 {
        let tenths_of_a_second = match self {
            Self::Pop => 2,
            Self::Bonk => 4,
            Self::Whoosh => 6,
            Self::Knock | Self::Buzzer => 7,
            Self::Boing | Self::Whistle => 9,
            Self::Ding | Self::Crash | Self::Rimshot | Self::Tada | Self::Ring => 15,
            Self::Boom | Self::Drumroll | Self::Crickets => 20,
            Self::Trombone => 25,
            Self::Applause => 30,
        };
        tenths_of_a_second * TICKS_PER_SECOND / 10
    }
}
