//! Guest Rust in one file: which machine it is for, and compiling it.

use std::collections::BTreeSet;

use ironmate_compiler::{Compiled, Options, Package, Target};

use super::{Loader, ProgramError, Result};
use crate::Family;
use crate::rom::SymbolMap;

/// What is known of a program because it was compiled here.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    pub package: Package,
    pub target: Target,
    pub symbols: SymbolMap,
    /// The addresses of the instructions that serve only checks.
    pub checks: BTreeSet<u32>,
    pub returns_value: bool,
    /// Whether it uses `char_waiting`, and so may never wait for the keys that it wants.
    pub looks_for_keys: bool,
}

pub(super) fn compile(
    name: &str,
    source: &str,
    loader: Loader,
) -> Result<(Family, Compiled, Origin)> {
    let (family, target) = match loader.family {
        Some(Family::Cray) => (Family::Cray, Target::Cray),
        None if main_returns_i64(source) => (Family::Cray, Target::Cray),
        Some(Family::Nova) | None => (Family::Nova, Target::Nova),
    };
    let package = Package::file(name, source);
    let compile_for = |target, optimise, checks| {
        let mut options = Options::new(target);
        options.optimise = optimise;
        options.checks = Some(checks);
        options.check_overflow = Some(checks && loader.check_overflow);
        ironmate_compiler::compile(&package, options)
    };
    let compiled = compile_for(target, loader.optimise, loader.checks).map_err(|error| {
        let (other, elsewhere) = match target {
            Target::Nova => (
                Target::Cray,
                "it compiles for the Cray, with --machine xmp48",
            ),
            Target::Cray => (
                Target::Nova,
                "it compiles for the Nova, with --machine supernova",
            ),
        };
        let note = if loader.checks && compile_for(target, loader.optimise, false).is_ok() {
            Some("it compiles without its run-time checks, with --no-checks")
        } else {
            compile_for(other, false, false)
                .is_ok()
                .then_some(elsewhere)
        };
        ProgramError::Compile { error, note }
    })?;
    let origin = Origin {
        package,
        target,
        symbols: SymbolMap::new(&compiled.symbols),
        checks: compiled.checks.clone(),
        returns_value: compiled.returns_value,
        looks_for_keys: bare_code(source).contains("char_waiting()"),
    };
    Ok((family, compiled, origin))
}

/// Goes by the text, because the compiler must know its machine before it reads anything.
fn main_returns_i64(source: &str) -> bool {
    let code = bare_code(source);
    code.split("fnmain(").skip(1).any(|after_name| {
        let signature = after_name.split('{').next();
        signature.is_some_and(|signature| signature.ends_with("->i64"))
    })
}

/// The source without its comments, strings and spaces.
fn bare_code(source: &str) -> String {
    const QUOTE: &str = "\"";
    let mut code = String::new();
    let mut rest = source;
    // What closes each comment or string that is open.
    let mut open: Vec<&str> = Vec::new();
    while let Some(character) = rest.chars().next() {
        let mut length = character.len_utf8();
        match open.last() {
            Some(end) if rest.starts_with(end) => {
                length = end.len();
                open.pop();
            }
            None | Some(&"*/") if rest.starts_with("/*") => {
                length = 2;
                open.push("*/");
            }
            None if rest.starts_with("//") => open.push("\n"),
            None if rest.starts_with("'\"'") => length = 3,
            None | Some(&QUOTE) if rest.starts_with("\\\"") || rest.starts_with("\\\\") => {
                length = 2;
            }
            None if character == '"' => open.push(QUOTE),
            None if !character.is_whitespace() => code.push(character),
            _ => {}
        }
        rest = &rest[length..];
    }
    code
}

#[cfg(test)]
mod tests {
    use super::main_returns_i64;

    #[test]
    fn only_the_real_signature_of_main_counts() {
        for source in [
            "pub fn main() -> i64 { 1 }",
            "pub fn\nmain ( common: &Common )\n-> /* wide */ i64\n{ 1 }",
            "const Q: Int = b'\"' as Int; fn f() { print(\"/* \\\" \\\\\"); } fn main() -> i64 { 1 }",
        ] {
            assert!(main_returns_i64(source), "{source}");
        }
        for source in [
            "pub fn main() {}",
            "fn wide() -> i64 { 1 } pub fn main() -> i16 { 1 }",
            "// pub fn main() -> i64 {\npub fn main() -> i16 { 1 }",
            "/* /* é */ pub fn main() -> i64 { */ pub fn main() {}",
            "pub fn main() { print(\"fn main() -> i64 {\"); }",
        ] {
            assert!(!main_returns_i64(source), "{source}");
        }
    }
}
