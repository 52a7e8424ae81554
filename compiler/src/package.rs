//! What is to be compiled.

use std::collections::BTreeMap;

/// The source of a guest program: one file, or crates that use one another.
#[derive(Clone, Debug)]
pub struct Package {
    pub(crate) entry: String,
    pub(crate) crates: Vec<Crate>,
    pub(crate) tables: BTreeMap<String, Vec<i64>>,
    /// Whether this is one file, which sees the built-ins without importing them, and is checked in
    /// full.
    pub(crate) is_lone_file: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Crate {
    pub name: String,
    pub root: String,
    pub files: BTreeMap<String, String>,
}

impl Package {
    /// A program in one file, which starts at `main`. `path` appears in errors and listings.
    pub fn file(path: &str, text: &str) -> Self {
        let files = BTreeMap::from([(path.to_owned(), text.to_owned())]);
        let program = Crate {
            name: "program".to_owned(),
            root: path.to_owned(),
            files,
        };
        Self {
            crates: vec![program],
            is_lone_file: true,
            ..Self::new("program::main")
        }
    }

    /// A program that starts at the function `entry`, such as `my_crate::game::main`.
    pub fn new(entry: &str) -> Self {
        Self {
            entry: entry.to_owned(),
            crates: Vec::new(),
            tables: BTreeMap::new(),
            is_lone_file: false,
        }
    }

    /// Adds a crate, given the path within `src` and the text of each file. Its root is `lib.rs`.
    pub fn with_crate<'a>(
        mut self,
        name: &str,
        files: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        let qualified = |path: &str| format!("{name}/{}", path.replace('\\', "/"));
        self.crates.push(Crate {
            name: name.to_owned(),
            root: qualified("lib.rs"),
            files: files
                .into_iter()
                .map(|(path, text)| (qualified(path), text.into()))
                .collect(),
        });
        self
    }

    /// Supplies the words of the `Generated` table called `name`.
    pub fn with_table(mut self, name: &str, words: Vec<i64>) -> Self {
        self.tables.insert(name.to_owned(), words);
        self
    }
}
