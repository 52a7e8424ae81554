//! `ironmate asm`

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use ironmate::program::{Dump, Format, Pass};

use super::args::MachineArgs;
use super::files::{self, Kind, OverwriteArgs, failure};
use super::load::{Files, LoadArgs};
use super::{Outcome, warn};

#[derive(clap::Args)]
#[command(
    after_help = "Only the outputs that are named are written. A FILE of - is standard output.",
    mut_arg("machine", |machine| machine.help("A model, or a machine's file [default: supernova, but xmp48 for .f, .cal or if `main` returns i64]"))
)]
pub struct Args {
    /// Guest Rust (.rs), Fortran (.f), Nova assembly (.sr), CAL (.cal, .s), or a folder of them
    source: PathBuf,
    /// More files or folders, to link with it
    #[arg(value_name = "MORE")]
    linked: Vec<PathBuf>,
    /// Write the tape or image here [default: beside the source, as .ab or .img]
    #[arg(long, short, visible_alias = "out", value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the assembly text, with each source line above its instructions
    #[arg(long, value_name = "FILE")]
    assembly: Option<PathBuf>,
    /// Write each line of assembly beside its address and words
    #[arg(long, value_name = "FILE")]
    listing: Option<PathBuf>,
    /// Print the code after each run of this pass of the compiler
    #[arg(long, value_name = "PASS", value_parser = pass_parser())]
    dump_after: Option<Pass>,
    #[command(flatten)]
    machine: MachineArgs,
    #[command(flatten)]
    load: LoadArgs,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

fn pass_parser() -> impl TypedValueParser<Value = Pass> {
    let names = PossibleValuesParser::new(Pass::ALL.iter().map(|pass| pass.name()));
    names.try_map(|name| Pass::named(&name).ok_or("there is no such pass"))
}

fn dump_text(pass: Pass, dumps: &[Dump]) -> String {
    let name = pass.name();
    if dumps.is_empty() {
        warn(&format_args!(
            "warning: `{name}` did not run on this program"
        ));
    }
    let section = |Dump { before, after, .. }: &Dump| match before == after {
        true => format!("; after {name}, which changed nothing\n{after}\n"),
        false => format!("; after {name}\n{after}\n"),
    };
    dumps.iter().map(section).collect()
}

pub fn run(args: &Args) -> Outcome {
    let sources = Files::read(&args.source, &args.linked)?;
    let program = args.load.program(&args.machine, &sources)?;
    args.load
        .link()
        .announce(&program, &sources, &args.overwrite)?;
    let inputs = sources.paths();
    let Some(assembly) = program.assembly() else {
        let cause = "this is assembled already; `ironmate disasm` turns it into source";
        return Err(failure(&args.source, cause));
    };
    let family = program.family();
    let beside_source = match args.source.file_name() {
        Some(_) => &args.source,
        None => Path::new(&sources.name),
    };
    let beside_source = beside_source.with_extension(Format::Binary(family).extension());
    let wants_text = args.assembly.is_some() || args.listing.is_some() || args.dump_after.is_some();
    let binary = (args.output.as_deref()).or((!wants_text).then_some(&beside_source));
    if let Some(path) = binary
        && Format::of_path(path).is_some_and(Format::is_source)
    {
        files::check_outputs(&inputs, &[path])?;
        let cause = "a tape or image will not be given a source's name; --assembly writes text";
        return Err(failure(path, cause));
    }
    let wanted = [
        (binary, Kind::Binary(family)),
        (args.assembly.as_deref(), Kind::Assembly(family)),
        (args.listing.as_deref(), Kind::Listing),
        (args.dump_after.map(|_| Path::new("-")), Kind::Listing),
    ];
    let [binary, text, listing, stdout] = args.overwrite.check(&inputs, wanted)?;
    let dump = match args.dump_after {
        Some(pass) => dump_text(pass, &program.dump_after(pass)?),
        None => String::new(),
    };

    let outputs: [Option<(_, Vec<u8>)>; 4] = [
        binary.map(|output| (output, program.to_bytes())),
        text.map(|output| (output, assembly.into())),
        listing.and_then(|output| Some((output, program.listing()?.into()))),
        stdout.map(|output| (output, dump.into())),
    ];
    let outputs = outputs.iter().flatten();
    files::write_all(outputs.clone().map(|(output, bytes)| (output, &bytes[..])))?;
    for (output, bytes) in outputs.filter(|(output, _)| !files::is_stdout(output.path())) {
        let (path, size) = (output.path().display(), bytes.len());
        warn(&format_args!("wrote {path} ({size} bytes)"));
    }
    Ok(())
}
