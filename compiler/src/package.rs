//! What is to be compiled.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use sim_core::{Definition, Includes, Source};
use std::{fmt, io};

use crate::line_table::IntermediateRegister;
use crate::profile::Profile;

/// The source of a guest program: a root file of Rust with its modules, crates that use one
/// another, or files of Fortran.
#[derive(Clone, Debug)]
pub struct Package {
    pub(crate) entry: String,
    pub(crate) crates: Vec<Crate>,
    pub(crate) tables: BTreeMap<String, Vec<i64>>,
    /// The crate whose functions other crates call, and do not inline.
    pub(crate) separate_crate: Option<String>,
    /// The path and the text of each module of assembly.
    pub(crate) assembly: Vec<(String, String)>,
    /// A program that has these has no crates.
    pub(crate) fortran: Vec<Source>,
    pub(crate) includes: Option<Arc<dyn Includes>>,
    pub(crate) presets: Vec<(u32, String)>,
    pub(crate) reserved: Vec<IntermediateRegister>,
    pub(crate) definitions: Vec<Definition>,
    pub(crate) profile: Option<Arc<Profile>>,
    pub(crate) groups: Vec<Vec<String>>,
    /// Whether this starts from one file. Such a program sees the built-ins without importing
    /// them, and holds no host code.
    pub(crate) is_lone_file: bool,
}

/// The files that a program names with `mod`, `include_bytes!` and `include_str!`.
///
/// Each path is relative to the program's folder, has `/` between its parts, and has no `..`.
pub trait Folder: fmt::Debug + Send + Sync {
    /// The contents of a data file.
    fn bytes(&self, path: &str) -> io::Result<Vec<u8>>;

    /// The text of a module.
    fn source(&self, path: &str) -> io::Result<String> {
        String::from_utf8(self.bytes(path)?).map_err(io::Error::other)
    }
}

impl Folder for BTreeMap<String, Vec<u8>> {
    fn bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        self.get(path)
            .cloned()
            .ok_or(io::ErrorKind::NotFound.into())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Crate {
    pub name: String,
    /// The path of the root module within the folder.
    pub root: String,
    /// What stands before a path in errors and listings, and what that replaces.
    shown_as: (String, &'static str),
    files: BTreeMap<String, String>,
    folder: Option<Arc<dyn Folder>>,
}

impl Crate {
    pub fn source(&self, path: &str) -> io::Result<String> {
        match self.files.get(path) {
            Some(text) => Ok(text.clone()),
            None => self.folder()?.source(path),
        }
    }

    pub fn bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        match self.files.get(path) {
            Some(text) => Ok(text.clone().into_bytes()),
            None => self.folder()?.bytes(path),
        }
    }

    /// A file's path as errors and listings give it.
    pub fn shown(&self, path: &str) -> String {
        let (prefix, hidden) = &self.shown_as;
        format!("{prefix}{}", path.strip_prefix(hidden).unwrap_or(path))
    }

    fn folder(&self) -> io::Result<&dyn Folder> {
        self.folder.as_deref().ok_or(io::ErrorKind::NotFound.into())
    }
}

impl Package {
    /// A program that starts at the `main` of one file. `path` appears in errors and listings.
    pub fn file(path: &str, text: &str) -> Self {
        Self {
            is_lone_file: true,
            ..Self::new("program::main").with_crate_at("program", path, text)
        }
    }

    /// A program in Fortran 77, so far of one file. `path` appears in errors and listings.
    ///
    /// ```
    /// use ironmate_compiler::{Options, Package, Target, compile};
    ///
    /// let package = Package::fortran("sum.f", "
    ///       COMMON A(1000), B(1000), C(1000)
    ///       DO 10 I = 1, 1000
    ///    10 A(I) = B(I) + C(I)
    ///       END");
    /// assert!(compile(&package, Options::new(Target::Cray))?.assembly.contains("vectorised"));
    /// # Ok::<(), ironmate_compiler::CompileError>(())
    /// ```
    pub fn fortran(path: &str, text: &str) -> Self {
        let is_lone_file = true;
        Self {
            is_lone_file,
            ..Self::new("")
        }
        .with_fortran(path, text)
    }

    /// Adds a file to a [Fortran program](Self::fortran).
    pub fn with_fortran(mut self, path: &str, text: &str) -> Self {
        let (path, text) = (path.to_owned(), text.to_owned());
        self.fortran.push(Source { path, text });
        self
    }

    /// Chooses among several main programs of Fortran, by its name or that of its file.
    pub fn with_main(mut self, name: &str) -> Self {
        name.clone_into(&mut self.entry);
        self
    }

    /// Says where Fortran and CAL find the files that they include.
    pub fn with_includes(mut self, includes: Arc<dyn Includes>) -> Self {
        self.includes = Some(includes);
        self
    }

    /// Has a B register hold the address of a common block from the start. For `TASK COMMON`, each
    /// task has that of its own.
    pub fn with_preset(mut self, register: u32, block: &str) -> Self {
        self.presets.push((register, block.to_ascii_uppercase()));
        self
    }

    /// Keeps compiled code from using a register, as it keeps from any that the assembly names.
    pub fn with_reserved(mut self, register: IntermediateRegister) -> Self {
        self.reserved.push(register);
        self
    }

    /// The start of `path` that names the folder of the program in that file. This is the file's
    /// own folder, or for `src/main.rs` and `src/lib.rs` the one above.
    pub fn folder_of(path: &str) -> &str {
        let is_in_src = ["src/main.rs", "src/lib.rs"].map(|root| Path::new(path).ends_with(root));
        let name = match is_in_src.contains(&true) {
            true => path.rfind("src"),
            false => path.rfind(['/', '\\']).map(|separator| separator + 1),
        };
        &path[..name.unwrap_or(0)]
    }

    /// A program that starts at the function `entry`, such as `my_crate::game::main`.
    pub fn new(entry: &str) -> Self {
        Self {
            entry: entry.to_owned(),
            crates: Vec::new(),
            tables: BTreeMap::new(),
            separate_crate: None,
            assembly: Vec::new(),
            fortran: Vec::new(),
            includes: None,
            presets: Vec::new(),
            reserved: Vec::new(),
            definitions: Vec::new(),
            profile: None,
            groups: Vec::new(),
            is_lone_file: false,
        }
    }

    /// Adds a crate, given the path within `src` and the text of each file. Its root is `lib.rs`.
    pub fn with_crate<'a>(
        self,
        name: &str,
        files: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        self.with_crate_in(name, &format!("{name}/"), "lib.rs", files)
    }

    /// Adds a crate whose root is the file `root`. Errors put `prefix` before each file's path.
    pub fn with_crate_in<'a>(
        mut self,
        name: &str,
        prefix: &str,
        root: &str,
        files: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        let in_folder = |path: &str| format!("src/{}", path.replace('\\', "/"));
        self.crates.push(Crate {
            name: name.to_owned(),
            root: in_folder(root),
            shown_as: (prefix.to_owned(), "src/"),
            files: files
                .into_iter()
                .map(|(path, text)| (in_folder(path), text.into()))
                .collect(),
            folder: None,
        });
        self
    }

    /// Adds a crate whose root has this `text`. `path` appears in errors and listings.
    pub fn with_crate_at(mut self, name: &str, path: &str, text: &str) -> Self {
        let folder = Self::folder_of(path);
        let root = path[folder.len()..].replace('\\', "/");
        self.crates.push(Crate {
            name: name.to_owned(),
            files: BTreeMap::from([(root.clone(), text.to_owned())]),
            root,
            shown_as: (folder.to_owned(), ""),
            folder: None,
        });
        self
    }

    /// Gives the program, or the crate that was added last, a folder in which to find more files.
    /// A crate's folder is the one that holds its `src`.
    pub fn with_folder(mut self, folder: Arc<dyn Folder>) -> Self {
        if let Some(last) = self.crates.last_mut() {
            last.folder = Some(folder);
        }
        self
    }

    /// Keeps each function of this crate that another crate calls as a routine of its own, unless
    /// it is `#[inline(always)]`. Its calls can then be timed.
    pub fn with_separate_crate(mut self, name: &str) -> Self {
        self.separate_crate = Some(name.to_owned());
        self
    }

    /// Links a module of the target's assembly language, whose routines `extern` blocks may declare.
    /// `path` appears in errors and listings.
    ///
    /// ```
    /// use ironmate_compiler::{Options, Package, Target, compile};
    ///
    /// let source = r#"
    ///     unsafe extern "C" { safe fn twice(n: i64) -> i64; }
    ///     pub fn main() -> i64 { twice(21) }"#;
    /// let package = Package::file("main.rs", source)
    ///     .with_assembly("twice.cal", "TWICE S1 S1+S1\n J B00\n");
    /// assert!(compile(&package, Options::new(Target::Cray)).is_ok());
    /// ```
    pub fn with_assembly(mut self, path: &str, text: &str) -> Self {
        self.assembly.push((path.to_owned(), text.to_owned()));
        self
    }

    /// Replaces the value of each `const` whose path ends in the name, or of each such `PARAMETER`,
    /// and of that symbol in the assembly. It is an error if there is none.
    pub fn with_definition(mut self, definition: Definition) -> Self {
        self.definitions.push(definition);
        self
    }

    /// Tells the optimiser what is hot. A profile changes the program's speed, and never its meaning.
    pub fn with_profile(mut self, profile: impl Into<Arc<Profile>>) -> Self {
        self.profile = Some(profile.into());
        self
    }

    /// Makes a group of the functions whose paths contain any of `parts`. No profile gets one of
    /// them inlined outside the group, so its time can still be told by address.
    pub fn with_group(mut self, parts: &[String]) -> Self {
        self.groups.push(parts.to_vec());
        self
    }

    /// Supplies the words of the `Generated` table called `name`.
    pub fn with_table(mut self, name: &str, words: Vec<i64>) -> Self {
        self.tables.insert(name.to_owned(), words);
        self
    }
}
