//! The working methods that `ironmate new` writes.

use crate::movegen::Job;
use crate::project::Project;

/// What a starter is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// Guest Rust, as a Cargo crate.
    Rust,
    /// The Cray's assembly language.
    Cal,
}

impl Language {
    /// The path of a starter's source within its project.
    pub fn file_for(self, job: Job) -> String {
        match self {
            Self::Rust => "src/lib.rs".into(),
            Self::Cal => format!("{job}.cal"),
        }
    }
}

/// A project called `name`, with a plain method to improve on.
pub fn starter(name: &str, job: Job, language: Language) -> Project {
    let text = match (job, language) {
        (Job::Generator, Language::Rust) => include_str!("../../../templates/movegen/generator.rs"),
        (Job::Generator, Language::Cal) => include_str!("../../../templates/movegen/generator.cal"),
        (Job::Detector, Language::Rust) => include_str!("../../../templates/movegen/detector.rs"),
        (Job::Detector, Language::Cal) => include_str!("../../../templates/movegen/detector.cal"),
    };
    let project = match language {
        Language::Rust => Project::new(name, &[]),
        Language::Cal => Project::default(),
    };
    project.with_file(language.file_for(job), text)
}
