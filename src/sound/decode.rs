//! The samples of a WAV, Ogg Vorbis or MP3 file.

use std::io::{Cursor, ErrorKind};
use std::sync::Arc;

use symphonia::core::codecs::audio::AudioDecoderOptions;
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatOptions, TrackType};
use symphonia::core::io::{MediaSourceStream, MediaSourceStreamOptions};
use symphonia::core::meta::MetadataOptions;

use super::resample::resampled;
use super::units::{RATE, Stereo};

/// A file of floats may go past full scale, but not by this much.
const LOUDEST: f32 = 8.0;
/// Samples a second. A stream that claims more, whatever its file's header said, would fill the memory.
const HIGHEST_RATE: u32 = 192_000;

/// No more than its first `seconds`, at our rate. A packet that is damaged is passed over.
pub(crate) fn decoded(bytes: Arc<[u8]>, seconds: f64) -> Result<Vec<Stereo>, Error> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), MediaSourceStreamOptions::default());
    let probe = symphonia::default::get_probe();
    let mut file = probe.probe(&Hint::new(), stream, FormatOptions::default(), MetadataOptions::default())?;
    let track = file.default_track(TrackType::Audio).ok_or(Error::DecodeError("there is no audio track"))?;
    let track_id = track.id;
    let codec = track.codec_params.as_ref().and_then(|codec| codec.audio());
    let codec = codec.ok_or(Error::DecodeError("the track has no codec"))?;
    let rate = codec.sample_rate.filter(|rate| (1..=HIGHEST_RATE).contains(rate));
    let rate = rate.ok_or(Error::DecodeError("the sample rate is not usable"))?;
    let mut decoder =
        symphonia::default::get_codecs().make_audio_decoder(codec, &AudioDecoderOptions::default())?;

    let wanted = (seconds * f64::from(rate)).ceil() as usize;
    let mut audio = Vec::new();
    let mut interleaved = Vec::<f32>::new();
    while audio.len() < wanted {
        let packet = match file.next_packet() {
            Ok(Some(packet)) if packet.track_id == track_id => packet,
            Ok(Some(_)) => continue,
            // Another stream is chained to this one, or the file is cut short.
            Ok(None) | Err(Error::ResetRequired) => break,
            Err(Error::IoError(cause)) if cause.kind() == ErrorKind::UnexpectedEof => break,
            Err(error) => return Err(error),
        };
        match decoder.decode(&packet) {
            Ok(buffer) => {
                buffer.copy_to_vec_interleaved(&mut interleaved);
                audio.extend(interleaved.chunks_exact(buffer.num_planes().max(1)).map(stereo));
            }
            Err(Error::DecodeError(_) | Error::IoError(_)) => {}
            Err(error) => return Err(error),
        }
    }
    if audio.is_empty() && wanted > 0 {
        return Err(Error::DecodeError("no packet is whole"));
    }
    audio.truncate(wanted);
    Ok(resampled(&audio, rate, RATE))
}

/// Any channels after the first two go to both sides.
fn stereo(channels: &[f32]) -> Stereo {
    let sound = |sample: f32| if sample.is_nan() { 0.0 } else { sample.clamp(-LOUDEST, LOUDEST) };
    match *channels {
        [] => [0.0; 2],
        [only] => [sound(only); 2],
        [left, right] => [sound(left), sound(right)],
        [left, right, ref others @ ..] => {
            let shared = others.iter().sum::<f32>() / 2.0;
            [sound(left + shared), sound(right + shared)]
        }
    }
}
