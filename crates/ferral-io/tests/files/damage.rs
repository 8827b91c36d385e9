//! Files that are damaged, or of kinds that are not read.

use super::*;

#[test]
fn a_refusal_names_its_cause() {
    let (plain, vorbis) = (wav(1, 100, "-b 16 -t wav"), ogg(2, 100_000, "-q 8"));
    let first_sound = pages(&vorbis)[..2].concat().len();
    let edited = |edit: &dyn Fn(&mut Vec<Vec<u8>>)| {
        let mut pages = pages(&vorbis);
        edit(&mut pages);
        sealed(pages)
    };
    let cases = [
        (Vec::new(), "empty"),
        (b"<html>".to_vec(), "not WAV, Ogg, FLAC or MP3"),
        (wav(1, 100, "-t aiff"), "AIFF"),
        (ffmpeg(&plain, "-f adts"), "AAC"),
        (wav(2, 50_000, "-t s16"), "not WAV, Ogg, FLAC or MP3"),
        (shell(&format!("{COVER}; cat cover.png"), &[]), "not WAV, Ogg, FLAC or MP3"),
        (b"ID3\x03\0\0\0\0\x01\0 and no more".to_vec(), "ends within its ID3 tag"),
        (wav(1, 100, "-e gsm -t wav"), "WAV format 0x31"),
        (wav(9, 100, "-t wav"), "9 channels"),
        (plain[..30].to_vec(), "no whole `fmt` chunk"),
        (plain[..36].to_vec(), "no `data` chunk"),
        ([&plain[..24], &[0; 4], &plain[28..]].concat(), "0 Hz"),
        (vorbis[..1000].to_vec(), "ends within its Vorbis headers"),
        ([&vorbis[..9000], &[!vorbis[9000]], &vorbis[9001..]].concat(), "checksum"),
        ([&vorbis[..9000], b"!", &vorbis[9000..]].concat(), "page is missing"),
        ([&vorbis[..first_sound], &[0; 5000], &vorbis[first_sound + 5000..]].concat(), "page is missing"),
        (edited(&|pages| drop(pages.remove(4))), "page is missing"),
        (edited(&|pages| pages[0][28..36].copy_from_slice(b"Speex   ")), "Ogg Speex"),
        (edited(&|pages| pages[0][39] = 0), "0 channels"),
        (edited(&|pages| pages.last_mut().unwrap()[8] += 9), "frames fewer than it claims"),
        (edited(&|pages| pages.last_mut().unwrap()[10] = 9), "2 GiB"),
    ];
    for (file, cause) in cases {
        assert!(refusal(&file).contains(cause), "{:?} does not mention {cause:?}", refusal(&file));
    }
}

#[test]
fn any_damage_is_played_or_refused() {
    let mut state = 7u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let (stereo, surround) = (wav(2, 9000, "-b 16 -t wav"), wav(6, 3000, "-b 16 -t wav"));
    let mut files = vec![[ogg(2, 9000, "-s 1"), ogg(2, 3000, "-s 2")].concat(), ffmpeg(&surround, "-f opus")];
    let wavs = ["-b 24 -t wav", "-e ima-adpcm -t wav", "-e ms-adpcm -t wav", "-e float -B -t wav", "-t w64"];
    files.extend(wavs.map(|form| wav(2, 3000, form)));
    let others = ["-f opus", "-b:a 16k -f opus", "-c flac -f ogg", "-f flac", "-f mp3", "-f mp2"];
    files.extend(others.map(|options| ffmpeg(&stereo, options)));
    let mut refused = 0;
    for turn in 0..2000 {
        let file = &files[turn % files.len()];
        let is_ogg = file.starts_with(b"OggS");
        let mut parts = if is_ogg { pages(file) } else { vec![file.clone()] };
        for _ in 0..=below(3) {
            let chosen = below(parts.len());
            let reach = parts[chosen].len().min([64, usize::MAX][below(2)]);
            parts[chosen][below(reach)] = [0, 255, below(256) as u8][below(3)];
        }
        let played = open(&if is_ogg { sealed(parts) } else { parts.concat() }).and_then(|mut file| {
            if file.info().frames < 100_000 {
                _ = file.load();
            }
            let mut samples = vec![0.0f32; 30_000];
            file.read(&mut samples)?;
            file.seek(file.info().frames / 2);
            file.read(&mut samples[..5000]).map(|_| samples)
        });
        refused += usize::from(played.is_err());
        assert!(played.iter().flatten().all(|sample| sample.is_finite()));
    }
    assert!((200..1800).contains(&refused), "{refused} were refused");
}
