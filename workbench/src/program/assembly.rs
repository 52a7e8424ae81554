//! Assembly source: assembling it, and finding the line of an address.

use std::sync::Arc;

use sim_core::{Definition, Includes, Source};
use sim_nova::NameMatching;

use super::{Code, Loader, ProgramError, Result, SourceErrors};
use crate::Family;

/// This allows 512 characters for each word of memory.
const MAX_NOVA_SOURCE_BYTES: usize = 16 << 20;

/// Assembly text, with the symbols that it is given and the Cray that it may be for.
#[derive(Clone, Debug, Default)]
pub(crate) struct AssemblySource {
    /// Only CAL may have more than one.
    pub files: Vec<Source>,
    pub includes: Option<Arc<dyn Includes>>,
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
        sim_nova::assemble_with(&self.files[0].text, options)
    }

    fn for_cray(&self) -> std::result::Result<sim_cray::Assembly, sim_cray::AssemblyError> {
        let options = sim_cray::AssemblyOptions {
            definitions: self.definitions.clone(),
            model: self.cray.clone(),
            origin: None,
            includes: self.includes.clone(),
        };
        let read = Vec::from_iter(
            self.files
                .iter()
                .map(|file| sim_cray::modules(file, &options)),
        );
        // A folder's files may well be there only to be included.
        let is_included = |file: &Source| {
            let mut modules = read.iter().flatten().flatten();
            modules.any(|module| module.includes(&file.path))
        };
        let mut modules = Vec::new();
        for (_, found) in self
            .files
            .iter()
            .zip(&read)
            .filter(|(file, _)| !is_included(file))
        {
            modules.extend(found.clone()?);
        }
        sim_cray::link(&modules, &options)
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

    /// The file and line that put an instruction at `address`: a word on the Nova, and a parcel on
    /// the Cray.
    pub(super) fn line_at(&self, family: Family, address: u32) -> Option<(String, usize)> {
        match family {
            Family::Nova => (self.nova()?.listing().iter())
                .find(|line| u32::from(line.address.value()) == address)
                .map(|line| (self.files[0].path.clone(), line.line)),
            Family::Cray => {
                let assembly = self.cray()?;
                (assembly.listing().iter())
                    .find(|line| line.address.is_some_and(|at| at.get() == address))
                    .map(|line| (assembly.sources()[line.source].path.clone(), line.line))
            }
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
        Family::Nova if source.files[0].text.len() > MAX_NOVA_SOURCE_BYTES => {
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
                let errors = error
                    .diagnostics()
                    .iter()
                    .map(|one| (name.to_owned(), one.line(), nova_cause(one)));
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
                let errors = (error.diagnostics().iter()).map(|one| {
                    (
                        one.path().unwrap_or(name).to_owned(),
                        one.line(),
                        one.to_string(),
                    )
                });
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

fn nova_cause(error: &sim_nova::Diagnostic) -> String {
    let advice = match error.cause.is_five_character_match() {
        true => "; period source may need --five-char-names",
        false => "",
    };
    format!("{error}{advice}")
}
