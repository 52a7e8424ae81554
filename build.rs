//! Gives the main thread on Windows the stack that it has on Unix, where it would have 1 or 2 MiB.

use std::env;

const STACK_BYTES: u32 = 8 << 20;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        let option = match env::var("CARGO_CFG_TARGET_ENV").as_deref() {
            Ok("msvc") => "/STACK:",
            _ => "-Wl,--stack,",
        };
        println!("cargo::rustc-link-arg-bins={option}{STACK_BYTES}");
    }
}
