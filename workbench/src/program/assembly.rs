//! Assembly source: assembling it, and finding the line of an address.

use sim_nova::NameMatching;

use super::{Code, Loader, ProgramError, Result, SourceErrors};
use crate::Family;

/// This allows 512 characters for each word of memory.
const MAX_NOVA_SOURCE_BYTES: usize = 16 << 20;

pub(super) fn assemble(name: &str, family: Family, source: &str, loader: Loader) -> Result<Code> {
    let refusal = |errors, is_truncated| {
        ProgramError::Source(SourceErrors {
            name: name.to_owned(),
            errors,
            is_truncated,
        })
    };
    let matching = match loader.five_character_names {
        true => NameMatching::FiveCharacters,
        false => NameMatching::Exact,
    };
    let code = match family {
        Family::Nova if source.len() > MAX_NOVA_SOURCE_BYTES => {
            let most = MAX_NOVA_SOURCE_BYTES >> 20;
            let cause = format!("the source is larger than {most} MiB");
            Err(ProgramError::in_file(name, cause))
        }
        Family::Nova => sim_nova::assemble_with(source, matching)
            .map(|assembly| Code::Tape(assembly.into_tape()))
            .map_err(|error| {
                let errors = error.diagnostics().iter().map(nova_error);
                refusal(errors.collect(), error.is_truncated())
            }),
        Family::Cray => sim_cray::assemble(source)
            .map(|assembly| Code::Image(assembly.into_image()))
            .map_err(|error| {
                let errors = (error.diagnostics().iter()).map(|one| (one.line(), one.to_string()));
                refusal(errors.collect(), error.is_truncated())
            }),
    }?;
    if code.is_empty() {
        let cause = "the source has no instructions or data";
        return Err(ProgramError::in_file(name, cause));
    }
    Ok(code)
}

fn nova_error(error: &sim_nova::Diagnostic) -> (usize, String) {
    let advice = match error.cause.is_five_character_match() {
        true => "; period source may need --five-char-names",
        false => "",
    };
    (error.line(), format!("{error}{advice}"))
}

/// Assembles a Nova source that has been accepted before. The looser matching of names gives the
/// same words, whichever was asked for then.
pub(crate) fn reassemble_nova(source: &str) -> Option<sim_nova::Assembly> {
    sim_nova::assemble_with(source, NameMatching::FiveCharacters).ok()
}

/// The line that put an instruction at `address`: a word on the Nova, and a parcel on the Cray.
pub(super) fn line_at(family: Family, source: &str, address: u32) -> Option<usize> {
    match family {
        Family::Nova => (reassemble_nova(source)?.listing().iter())
            .find(|line| u32::from(line.address.value()) == address)
            .map(|line| line.line),
        Family::Cray => (sim_cray::assemble(source).ok()?.listing().iter())
            .find(|line| line.address.is_some_and(|at| at.get() == address))
            .map(|line| line.line),
    }
}
