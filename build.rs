//! Compresses the files of `roms/` for `src/engine/built_in.rs` to embed.

use std::path::PathBuf;
use std::{env, fs, io};

const LEVEL: u8 = 6;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=roms");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for entry in fs::read_dir("roms")? {
        let entry = entry?;
        let deflated = miniz_oxide::deflate::compress_to_vec(&fs::read(entry.path())?, LEVEL);
        fs::write(out.join(entry.file_name()), deflated)?;
    }
    Ok(())
}
