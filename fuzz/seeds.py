"""Writes the inputs that each fuzz target starts from, into the folder that is named. Needs h5py and encoders."""

import random
import re
import struct
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import h5py
import numpy


def api() -> Iterator[bytes]:
    for seed in range(40):
        yield random.Random(seed).randbytes(100 + 25 * seed)


def sounds() -> Iterator[bytes]:
    def made(script: str) -> bytes:
        with TemporaryDirectory() as folder:
            subprocess.run(script, shell=True, check=True, cwd=folder)
            return Path(folder, "out").read_bytes()

    def sox(options: str, frames: int, name: str = "out") -> str:
        return f"sox -V1 -R -r 22050 -n {options} {name} synth {frames}s pinknoise sine 300 vol 0.5"

    encodings = ["-b 8", "-b 16", "-b 24", "-e float -b 32", "-e float -b 64", "-e u-law", "-e ima-adpcm", "-e ms-adpcm"]
    wavs = [made(sox(f"-c {channels} {encoding} -t wav", 300)) for encoding in encodings for channels in (1, 2)]
    yield from wavs
    yield made(sox("-c 6 -b 16 -t wav", 50))
    yield made(sox("-c 4 -b 16 -t amb", 50))
    yield wavs[2] + b"smpl" + struct.pack("<16I", 60, 0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, 10, 99, 0, 0)
    yield b"RF64\xff\xff\xff\xffWAVEds64" + struct.pack("<I3Q", 24, 0, 600, 300) + wavs[2][12:]
    yield b"ID3\4\0\0\0\0\0\2ab" + wavs[2]
    forms = [(1, "-q -1"), (2, "-q 6 -c LOOPSTART=9 -c LOOPLENGTH=99"), (6, "-q 0"), (1, "--resample 8000"), (1, "-k")]
    oggs = [
        made(f"{sox(f'-c {channels} -b 16', 3000, 'in.wav')} && oggenc -Q -s {serial} {options} -o out in.wav")
        for serial, (channels, options) in enumerate(forms)
    ]
    yield from oggs
    yield oggs[0] + oggs[4]
    yield made(sox("-c 2 -b 24 -B -t wav", 100))
    yield made(sox("-c 2 -b 16 -t w64", 100))
    yield wavs[2][:32] + struct.pack("<2H", 4, 24) + wavs[2][36:]
    encoders = [
        (1, 16, "opusenc --quiet --serial 1 --padding 0 --bitrate 10 --speech --comment LOOPSTART=9 in.wav out"),
        (2, 16, "opusenc --quiet --serial 2 --padding 0 --bitrate 30 --speech --framesize 40 in.wav out"),
        (2, 16, "opusenc --quiet --serial 3 --padding 0 --bitrate 64 --framesize 5 in.wav out"),
        (6, 16, "opusenc --quiet --serial 4 --padding 0 --bitrate 96 --framesize 60 in.wav out"),
        (1, 16, "flac --totally-silent --no-padding --blocksize 256 -T LOOPSTART=9 -o out in.wav"),
        (2, 8, "flac --totally-silent --no-padding --blocksize 192 -0 -o out in.wav"),
        (2, 24, "flac --totally-silent --no-padding --blocksize 576 --ogg --serial-number 5 -o out in.wav"),
        (1, 8, "flac --totally-silent --no-padding --blocksize 64 -8 --ogg --serial-number 6 -o out in.wav"),
        (2, 16, "lame --quiet -V 7 --resample 44.1 --tv TXXX=LOOPSTART=9 in.wav out"),
        (1, 16, "lame --quiet -t -p -b 16 in.wav out"),
        (2, 16, "lame --quiet -b 24 --resample 8 in.wav out"),
        (1, 16, "lame --quiet --freeformat -b 20 in.wav out"),
        (2, 16, "ffmpeg -v error -i in.wav -ar 32000 -b:a 64k -f mp2 out"),
        (1, 16, "ffmpeg -v error -i in.wav -c mp3 -f wav out"),
    ]
    for channels, bits, encoder in encoders:
        yield made(f"{sox(f'-c {channels} -b {bits} -t wavpcm', 1500, 'in.wav')} && {encoder}")


def mhr(version: int) -> bytes:
    rings, taps = bytes([5, 1, 3, 4, 3, 1]), 8
    header = [
        struct.pack("<HHB5H", 12, taps, 5, 0, 1, 4, 8, 11),
        bytes([taps]) + rings,
        struct.pack("<4BH", 0, 1, taps, 1, 1400) + rings,
        struct.pack("<3BH", 1, taps, 1, 1400) + rings,
    ][version]
    return b"MinPHR0%d" % version + struct.pack("<I", 44100) + header + random.Random(version).randbytes(640)


def sofa(hdf5_version: str, is_netcdf: bool, **storage: object) -> bytes:
    """netCDF's ordered names bring in HDF5's heaps and checksums. Without them, more changes get far."""
    with TemporaryDirectory() as folder:
        with h5py.File(f"{folder}/head", "w", libver=hdf5_version, track_order=is_netcdf) as file:
            file.attrs["Conventions"], file.attrs["DataType"] = numpy.bytes_("SOFA"), "FIR"
            file.create_dataset("Data.IR", data=numpy.cos(numpy.arange(96.0)).reshape(6, 2, 8), **storage)
            file["Data.SamplingRate"] = [48000.0]
            file["SourcePosition"] = [[0, 0, 1], [90, 0, 1], [180, 0, 1], [270, 0, 1], [0, 90, 1], [0, -90, 1]]
            file["SourcePosition"].attrs["Type"] = numpy.bytes_("spherical")
            if is_netcdf or storage:
                file["Data.Delay"], file["ListenerView"] = numpy.float32([[0, 1]]), [[1.0, 0, 0]]
            for extra in range(9 * is_netcdf):
                file.attrs[f"Note{extra}"], file[f"Extra{extra}"] = numpy.bytes_("text"), [0.0]
        return Path(folder, "head").read_bytes()


def heads() -> Iterator[bytes]:
    yield from map(mhr, range(4))
    for version, is_netcdf in [("earliest", False), ("earliest", True), ("latest", False)]:
        yield sofa(version, is_netcdf)
        yield sofa(version, is_netcdf, chunks=(2, 2, 8), compression="gzip", shuffle=True)
        yield sofa(version, is_netcdf, chunks=(1, 2, 4), maxshape=(None, 2, 8), fletcher32=True)


def settings() -> Iterator[bytes]:
    """Each key of the manual with each value that it names, and speaker layouts of one band and of two."""
    page = Path(__file__).parent.parent.joinpath("docs", "settings.md").read_text()
    for section, key, values in re.findall(r"^\| `(\[\w+\] )?([\w-]+)`[^|]*\| `FERRAL_[^|]*\| (.*?) \|", page, re.MULTILINE):
        lines = [f"{key} = {value} # note" for value in re.findall(r"[-\w+.]+", values) + ['"$HOME/a", ${X},']]
        yield "\r\n".join([section, *lines]).encode()
    yield "hrtf = true".encode("utf-16")
    for matrices in (["matrix"], ["lfmatrix", "hfmatrix"]):
        lines = ["/version 3", "/dec/chan_mask b", f"/dec/freq_bands {len(matrices)}", "/dec/speakers 2"]
        lines += ["/dec/coeff_scale fuma", "/opt/xover_freq 400", "/speakers/{", "add_spkr LF 1", "add_spkr RBT 2", "/}"]
        for name in matrices:
            lines += [f"/{name}/{{", "order_gain 1 1 0 0", "add_row 0.5 0.5 0.5", "add_row 0.5 -0.5 -0.5", "/}"]
        yield "\n".join([*lines, "/end"]).encode()


for target in (api, sounds, heads, settings):
    folder = Path(sys.argv[1], target.__name__)
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target()):
        (folder / f"seed-{number}").write_bytes(seed)
