//! Compresses the files of `roms/` for `src/engine/built_in.rs` to embed.

#![expect(clippy::disallowed_methods, reason = "a build script runs on the host")]

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const LEVEL: u8 = 6;

fn main() -> io::Result<()> {
    // The link `roms` puts the images in this crate's package. A checkout may have no links.
    let roms = if Path::new("roms").is_dir() {
        "roms"
    } else {
        "../roms"
    };
    println!("cargo::rerun-if-changed={roms}");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for entry in fs::read_dir(roms)? {
        let entry = entry?;
        let deflated = miniz_oxide::deflate::compress_to_vec(&fs::read(entry.path())?, LEVEL);
        fs::write(out.join(entry.file_name()), deflated)?;
    }
    Ok(())
}
