//! The arguments for programs of Fortran and linked CAL.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ironmate::data_folder::DataFolder;
use ironmate::program::{IntermediateRegister, Loader, Program, Store, UnkeptFile};
use ironmate::report::counted;

use super::files::{Kind, OverwriteArgs, failure};
use super::load::Files;
use super::{Failure, Outcome, warn};

const HEADING: &str = "Fortran and CAL";

#[derive(clap::Args, Default, PartialEq)]
pub struct LinkArgs {
    /// Keep Fortran's loops scalar
    #[arg(long, help_heading = HEADING)]
    no_vectorise: bool,
    /// Make DOUBLE PRECISION one word, as REAL is, so that it is quick and its loops vectorise
    #[arg(long, help_heading = HEADING)]
    no_double: bool,
    /// Let Fortran read and write the files of this folder [default: none; what it writes is printed on standard error]
    #[arg(long, help_heading = HEADING, value_name = "FOLDER")]
    pub files: Option<PathBuf>,
    /// Run this main program, by its name or its file's [default: the only one, or main.f]
    #[arg(long, help_heading = HEADING, value_name = "NAME")]
    main: Option<String>,
    /// Start with the address of a common block in a B register, as in B60=STATE
    #[arg(long, help_heading = HEADING, value_name = "REGISTER=BLOCK", value_parser = parse_preset)]
    preset: Vec<(u32, String)>,
    /// Keep compiled code from these registers, as in B10,T40-T47, besides those that CAL writes
    #[arg(long, help_heading = HEADING, value_name = "REGISTERS", value_parser = parse_registers, value_delimiter = ',')]
    reserve: Vec<Registers>,
    /// Write the load map: where each routine and common block is
    #[arg(long, help_heading = HEADING, value_name = "FILE")]
    map: Option<PathBuf>,
}

impl LinkArgs {
    pub fn configure(&self, loader: &mut Loader) {
        loader.vectorise = !self.no_vectorise;
        loader.double_precision = !self.no_double;
        loader.linking.main.clone_from(&self.main);
        loader.linking.presets.clone_from(&self.preset);
        loader.linking.reserved = self.reserve.iter().flat_map(|it| it.0.clone()).collect();
    }

    pub fn store(&self) -> Result<Option<Arc<dyn Store>>, Failure> {
        let open = |path: &Path| match DataFolder::open(path) {
            Ok(folder) => Ok(Arc::new(folder) as _),
            Err(error) => Err(failure(path, error)),
        };
        self.files.as_deref().map(open).transpose()
    }

    /// Prints what the compiler and the linker had to say, and writes the map.
    pub fn announce(&self, program: &Program, files: &Files, overwrite: &OverwriteArgs) -> Outcome {
        program.remarks().iter().for_each(warn);
        let Some(path) = &self.map else {
            return Ok(());
        };
        let cause = "only a program that is compiled, or is CAL, has a load map";
        let map = program.load_map().ok_or_else(|| Failure::usage(cause))?;
        (overwrite.check_one(&files.paths(), path, Kind::Map)?).write(map.to_string().as_bytes())
    }
}

/// Prints the files that would otherwise be lost, as a batch job's datasets were printed.
pub fn print_unkept(files: &[UnkeptFile]) {
    for file in files {
        let (name, size) = (&file.name, counted(file.size, "byte"));
        let form = file.base64.as_ref().map_or("", |_| " in base64");
        warn(&format_args!(
            "--- the file {name:?} ({size}) follows{form}; --files FOLDER keeps it ---"
        ));
        let text = file.text.as_ref().or(file.base64.as_ref());
        if let Some(text) = text.filter(|it| !it.is_empty()) {
            warn(&text.strip_suffix('\n').unwrap_or(text));
        }
        warn(&format_args!("--- the end of {name:?} ---"));
    }
}

#[derive(Clone, PartialEq)]
struct Registers(Vec<IntermediateRegister>);

/// A register's file, `B` or `T`, and its number. B00 and B01 are never to be had.
fn parse_register(text: &str) -> Result<(char, u32), String> {
    let mut characters = text.trim().chars();
    let file = characters.next().map(|it| it.to_ascii_uppercase());
    match (file, u32::from_str_radix(characters.as_str(), 8)) {
        (Some(file @ 'B'), Ok(number @ 2..64)) | (Some(file @ 'T'), Ok(number @ ..64)) => {
            Ok((file, number))
        }
        _ => Err(format!("`{text}` is not one of B02 to B77 or T00 to T77")),
    }
}

fn parse_registers(text: &str) -> Result<Registers, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let ((file, first), (other, last)) = (parse_register(first)?, parse_register(last)?);
    if file != other || first > last {
        return Err("a range goes upwards, within B or within T".into());
    }
    let register = if file == 'B' {
        IntermediateRegister::B
    } else {
        IntermediateRegister::T
    };
    Ok(Registers((first..=last).map(register).collect()))
}

fn parse_preset(text: &str) -> Result<(u32, String), String> {
    let (register, block) = text
        .split_once('=')
        .ok_or("expected a form such as B60=STATE")?;
    match parse_register(register)? {
        ('B', number) => Ok((number, block.trim().trim_matches('/').to_owned())),
        _ => Err("only a B register holds an address".into()),
    }
}
