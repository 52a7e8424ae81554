//! Writing files so that nothing is lost: a command replaces only its own earlier output, and a
//! failure leaves nothing half done.

mod kind;
mod mark;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use ironmate::files::is_device;
use tempfile::NamedTempFile;

use super::output::print_with;
use super::{Failure, Outcome};
pub use kind::Kind;
use kind::Origin;

/// The name that stands for standard output.
pub const STDOUT: &str = "-";

/// Whether this names standard output, which may be a file that is being added to.
pub fn is_stdout(path: &Path) -> bool {
    path == Path::new(STDOUT) || path == Path::new("/dev/stdout")
}

/// Refuses outputs that are inputs under any name, or are one another, or have no folder.
pub fn check_outputs(inputs: &[&Path], outputs: &[&Path]) -> Outcome {
    let inputs = Vec::from_iter(inputs.iter().filter_map(|path| resolve(path).ok()));
    let mut taken = Vec::<PathBuf>::new();
    for &output in outputs.iter().filter(|p| !is_stdout(p) && !is_device(p)) {
        let target = resolve(output).map_err(|error| failure(output, error))?;
        let cause = if target.is_dir() {
            "this is a folder, and a file's name is needed"
        } else if inputs.contains(&target) {
            "this is an input, and will not be overwritten"
        } else if taken.iter().any(|other| is_same_name(other, &target)) {
            "this is named for two outputs"
        } else {
            taken.push(target);
            continue;
        };
        return Err(failure(output, cause));
    }
    Ok(())
}

/// Leave to replace any file.
#[derive(clap::Args, Default)]
pub struct OverwriteArgs {
    /// Replace a file even if it is not this command's own earlier output
    #[arg(long, help_heading = "Output")]
    overwrite: bool,
}

impl OverwriteArgs {
    /// Makes sure, before the work, that each output which has a name can be written after it.
    pub fn check<const N: usize>(
        &self,
        inputs: &[&Path],
        outputs: [(Option<&Path>, Kind); N],
    ) -> Result<[Option<Output>; N], Failure> {
        let paths: Vec<_> = outputs.iter().filter_map(|(path, _)| *path).collect();
        check_outputs(inputs, &paths)?;
        let outputs = outputs.map(|(path, kind)| {
            Some(Output {
                path: path?.to_owned(),
                kind,
                overwrite: self.overwrite,
            })
        });
        for output in outputs.iter().flatten().filter(|output| output.is_file()) {
            output.begin_draft()?;
        }
        Ok(outputs)
    }

    /// The same for a single output.
    pub fn check_one(&self, inputs: &[&Path], path: &Path, kind: Kind) -> Result<Output, Failure> {
        let [output] = self.check(inputs, [(Some(path), kind)])?;
        Ok(output.expect("it has a name"))
    }
}

/// A file, a device or standard output, which has been found fit to write to.
pub struct Output {
    path: PathBuf,
    kind: Kind,
    overwrite: bool,
}

impl Output {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether writing would replace something, with no `--overwrite` to ask for that.
    pub fn would_replace_unasked(&self) -> bool {
        let has_contents = fs::metadata(&self.path).is_ok_and(|found| found.len() > 0);
        self.is_file() && has_contents && !self.overwrite
    }

    pub fn write(&self, contents: &[u8]) -> Outcome {
        write_all([(self, contents)])
    }

    /// For contents that are too long to hold in memory.
    pub fn write_with(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
        self.draft(fill)?.map_or(Ok(()), Draft::put_in_place)
    }

    fn is_file(&self) -> bool {
        !is_stdout(&self.path) && !is_device(&self.path)
    }

    /// Only a file has a draft. Anything else is written to at once.
    fn draft(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Option<Draft<'_>>, Failure> {
        if is_stdout(&self.path) {
            return print_with(fill).map(|()| None);
        }
        let fill_file = |file: &File| {
            let mut writer = BufWriter::new(file);
            fill(&mut writer).and_then(|()| writer.flush())
        };
        let failed = |error| failure(&self.path, error);
        if is_device(&self.path) {
            let device = File::options().write(true).open(&self.path);
            let written = device.and_then(|device| fill_file(&device));
            return written.map(|()| None).map_err(failed);
        }
        let draft = self.begin_draft()?;
        let file = draft.file.as_file();
        (fill_file(file).and_then(|()| file.sync_data()))
            .and_then(|()| self.kind.mark(draft.file.path()))
            .map_err(failed)?;
        Ok(Some(draft))
    }

    /// Fails if the file may not be replaced. That is asked again after the work, in case it changed.
    fn begin_draft(&self) -> Result<Draft<'_>, Failure> {
        let (path, kind) = (&*self.path, self.kind.name());
        let failed = |error| failure(path, error);
        let refuse = |cause: &str| Err(failure(path, format!("{cause}; --overwrite replaces it")));
        if self.would_replace_unasked() {
            match self.kind.origin_of(path).map_err(failed)? {
                Origin::Own => {}
                Origin::Edited => return refuse("this file has been changed since it was written"),
                Origin::Doubtful => return refuse("this file exists, and may have been edited"),
                Origin::Foreign => {
                    return refuse(&format!(
                        "this file exists, and is not {kind} that this command wrote"
                    ));
                }
            }
        }
        let permissions = fs::metadata(path).ok().map(|old| old.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(failure(path, "this file is read-only"));
        }
        let target = resolve(path).map_err(failed)?;
        let folder = target.parent().unwrap_or(&target);
        // Unlike a plain temporary file, this one has the mode of any new file.
        let file = (tempfile::Builder::new().prefix(".ironmate-"))
            .make_in(folder, |draft| File::create_new(draft))
            .map_err(failed)?;
        if let Some(permissions) = permissions {
            (file.as_file().set_permissions(permissions)).map_err(failed)?;
        }
        Ok(Draft { file, target, path })
    }
}

/// Writes drafts beside the files, and puts them in place only when all are whole.
pub fn write_all<'a>(files: impl IntoIterator<Item = (&'a Output, &'a [u8])>) -> Outcome {
    let mut drafts = Vec::new();
    for (output, contents) in files {
        drafts.extend(output.draft(|writer| writer.write_all(contents))?);
    }
    drafts.into_iter().try_for_each(Draft::put_in_place)
}

/// A file that is removed unless it is renamed to its target.
struct Draft<'a> {
    file: NamedTempFile,
    target: PathBuf,
    /// The target as the user named it.
    path: &'a Path,
}

impl Draft<'_> {
    fn put_in_place(self) -> Outcome {
        let renamed = self.file.persist(self.target);
        renamed.map(drop).map_err(|e| failure(self.path, e.error))
    }
}

/// The one true name of a file, which need not exist though its folder must.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    if is_device(path) {
        return Ok(path.to_owned());
    }
    fs::canonicalize(path).or_else(|error| {
        let absolute = std::path::absolute(path)?;
        let is_missing = error.kind() == io::ErrorKind::NotFound;
        let (folder, name) = absolute.parent().zip(absolute.file_name()).ok_or(error)?;
        match fs::read_link(path) {
            // A link to a file that is yet to be made.
            Ok(target) if is_missing => resolve(&folder.join(target)),
            _ => Ok(fs::canonicalize(folder)?.join(name)),
        }
    })
}

/// Compares resolved names. One that does not exist yet has its letters as they were typed.
fn is_same_name(one: &Path, other: &Path) -> bool {
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    one == other || cfg!(windows) && folded(one) == folded(other)
}

pub fn failure(path: &Path, cause: impl std::fmt::Display) -> Failure {
    Failure::Input(format!("{}: {cause}", path.display()))
}
