//! Assembly source: assembling it, and finding the line of an address.

use sim_core::Definition;
use sim_nova::NameMatching;

use super::{Code, Loader, ProgramError, Result, SourceErrors};
use crate::Family;

/// This allows 512 characters for each word of memory.
const MAX_NOVA_SOURCE_BYTES: usize = 16 << 20;

/// Assembly text, with the symbols that it is given and the Cray that it may be for.
#[derive(Clone, Debug, Default)]
pub(crate) struct AssemblySource {
    pub text: String,
    pub definitions: Vec<Definition>,
    pub cray: sim_cray::Model,
}

impl AssemblySource {
    fn for_nova(
        &self,
        matching: NameMatching,
    ) -> std::result::Result<sim_nova::Assembly, sim_nova::AssemblyError> {
        let options = sim_nova::AssemblyOptions {
            definitions: self.definitions.clone(),
            ..matching.into()
        };
        sim_nova::assemble_with(&self.text, options)
    }

    fn for_cray(&self) -> std::result::Result<sim_cray::Assembly, sim_cray::AssemblyError> {
        let options = sim_cray::AssemblyOptions {
            definitions: self.definitions.clone(),
            model: self.cray.clone(),
            origin: None,
        };
        sim_cray::assemble_with(&self.text, &options)
    }

    /// Assembles a Nova source that has been accepted before. The looser matching of names gives
    /// the same words, whichever was asked for then.
    pub fn nova(&self) -> Option<sim_nova::Assembly> {
        self.for_nova(NameMatching::FiveCharacters).ok()
    }

    /// Assembles a Cray source that has been accepted before.
    pub fn cray(&self) -> Option<sim_cray::Assembly> {
        self.for_cray().ok()
    }

    /// The line that put an instruction at `address`: a word on the Nova, and a parcel on the Cray.
    pub(super) fn line_at(&self, family: Family, address: u32) -> Option<usize> {
        match family {
            Family::Nova => (self.nova()?.listing().iter())
                .find(|line| u32::from(line.address.value()) == address)
                .map(|line| line.line),
            Family::Cray => (self.cray()?.listing().iter())
                .find(|line| line.address.is_some_and(|at| at.get() == address))
                .map(|line| line.line),
        }
    }
}

pub(super) fn assemble(
    name: &str,
    family: Family,
    source: &AssemblySource,
    loader: &Loader,
) -> Result<Code> {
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
    let unused = |has: &dyn Fn(&str) -> bool| source.definitions.iter().find(|it| !has(&it.name));
    let (unused, code) = match family {
        Family::Nova if source.text.len() > MAX_NOVA_SOURCE_BYTES => {
            let most = MAX_NOVA_SOURCE_BYTES >> 20;
            let cause = format!("the source is larger than {most} MiB");
            Err(ProgramError::in_file(name, cause))
        }
        Family::Nova => (source.for_nova(matching))
            .map(|it| {
                (
                    unused(&|name| it.symbol(name).is_some()),
                    Code::Tape(it.into_tape()),
                )
            })
            .map_err(|error| {
                let errors = error.diagnostics().iter().map(nova_error);
                refusal(errors.collect(), error.is_truncated())
            }),
        Family::Cray => (source.for_cray())
            .map(|it| {
                (
                    unused(&|name| it.symbol(name).is_some()),
                    Code::Image(it.into_image()),
                )
            })
            .map_err(|error| {
                let errors = (error.diagnostics().iter()).map(|one| (one.line(), one.to_string()));
                refusal(errors.collect(), error.is_truncated())
            }),
    }?;
    if let Some(Definition {
        name: symbol,
        value,
    }) = unused
    {
        let cause = format!("there is no symbol `{symbol}` that can be set to {value}");
        return Err(ProgramError::in_file(name, cause));
    }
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
