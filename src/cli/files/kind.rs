//! The kinds of file that commands write, and telling whether a file is an earlier output.
//!
//! Each output gets a mark with its kind and checksum, which also shows if it has been edited since.
//! Copying can lose the mark, and some file systems keep none. A file without it is judged by
//! whether it has the form that its command writes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use ironmate::engine::built_in::tune::Weights;
use ironmate::program::{Loader, MAX_FILE_BYTES};
use ironmate::{Family, Machine};
use sim_cray::Image;
use sim_nova::Tape;

use super::mark;

/// A mark is this version of its format, the kind's name and the file's CRC-32.
const VERSION: &str = "1";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Binary(Family),
    Assembly(Family),
    Disassembly(Family),
    Listing,
    Map,
    Profile,
    Punched,
    Weights,
    TextTrace,
    SvgTrace,
    ChromeTrace,
    ClaimsPage,
    ClaimsChart,
    MovegenPage,
    SweepPage,
    SweepChart,
}

/// Where an existing file came from.
pub(super) enum Origin {
    /// It is an output of the same kind.
    Own,
    /// It was, and has since been changed.
    Edited,
    /// It has the form of one, but an edit would not show.
    Doubtful,
    Foreign,
}

impl Kind {
    /// It is stored in the mark, as well as shown in messages.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Binary(Family::Nova) => "a Nova tape",
            Self::Binary(_) => "a Cray image",
            Self::Assembly(Family::Nova) => "Nova assembly",
            Self::Assembly(_) => "Cray assembly",
            Self::Disassembly(Family::Nova) => "a Nova disassembly",
            Self::Disassembly(_) => "a Cray disassembly",
            Self::Listing => "a listing",
            Self::Map => "a symbol map",
            Self::Profile => "a profile",
            Self::Punched => "a punched tape",
            Self::Weights => "a file of weights",
            Self::TextTrace => "a text trace",
            Self::SvgTrace => "an SVG trace",
            Self::ChromeTrace => "a Chrome trace",
            Self::ClaimsPage => "a page of claims",
            Self::ClaimsChart => "a chart of claims",
            Self::MovegenPage => "a page of move generators",
            Self::SweepPage => "a page of a sweep",
            Self::SweepChart => "a chart of a sweep",
        }
    }

    /// Marks a file as an output of this kind, where the file system allows.
    pub(super) fn mark(self, path: &Path) -> io::Result<()> {
        let mark = self.mark_prefix() + &checksum(path)?;
        mark::write(path, mark.as_bytes());
        Ok(())
    }

    fn mark_prefix(self) -> String {
        format!("{VERSION};{};", self.name())
    }

    pub(super) fn origin_of(self, path: &Path) -> io::Result<Origin> {
        if let Some(mark) = mark::read(path) {
            return Ok(match mark.strip_prefix(self.mark_prefix().as_bytes()) {
                Some(sum) if sum == checksum(path)?.as_bytes() => Origin::Own,
                Some(_) => Origin::Edited,
                None => Origin::Foreign,
            });
        }
        let mut bytes = Vec::new();
        (File::open(path)?.take(MAX_FILE_BYTES as u64)).read_to_end(&mut bytes)?;
        Ok(match self.has_form(&bytes) {
            true if mark::IS_LOST_BY_EDITING && self.is_source() => Origin::Doubtful,
            true => Origin::Own,
            false => Origin::Foreign,
        })
    }

    /// Whether people edit it, and so keep its form.
    fn is_source(self) -> bool {
        matches!(
            self,
            Self::Assembly(_) | Self::Disassembly(_) | Self::Weights
        )
    }

    fn has_form(self, bytes: &[u8]) -> bool {
        let text = String::from_utf8_lossy(bytes);
        let head = &text[..text.floor_char_boundary(4096)];
        let has = |start: &str, part: &str| head.starts_with(start) && head.contains(part);
        let is_page = |title| has("<!DOCTYPE html>", title);
        match self {
            // A period tape has other leaders and blocks than ours.
            Self::Binary(Family::Nova) => {
                Tape::from_bytes(bytes).is_ok_and(|tape| bytes.starts_with(&tape.to_bytes()))
            }
            Self::Binary(_) => Image::is_image(bytes),
            Self::Assembly(Family::Nova) => {
                has("; ", ", compiled by Ironmate for the Data General")
            }
            Self::Assembly(_) => text.contains("\n* The private blocks\n*\n$PRIVATE "),
            Self::Disassembly(family) => Machine::all().iter().any(|machine| {
                let mut loader = Loader::default();
                loader.aim_at(machine);
                loader.family = Some(family);
                let program = loader.load("", bytes);
                program.is_ok_and(|program| program.disassembly().is_some_and(|own| own == text))
            }),
            Self::Listing => {
                let numbered = text.lines().filter(|line| !line.starts_with("       "));
                head.starts_with("     1")
                    && (1..).zip(numbered).all(|(number, line)| {
                        let rest = line.strip_prefix(&format!("{number:6}"));
                        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("  "))
                    })
            }
            Self::Map => head.starts_with("ironmate-map "),
            Self::Profile => head.starts_with("ironmate-profile "),
            Self::Punched => false,
            Self::Weights => (text.parse::<Weights>()).is_ok_and(|own| own.to_string() == text),
            Self::TextTrace => {
                let scale = head.lines().nth(2).unwrap_or_default();
                scale.ends_with(" a column") && head.contains(" Instruction ")
            }
            Self::SvgTrace => has("<svg ", "<style>text{font:12px ui-monospace,Menlo,"),
            Self::ChromeTrace => {
                head.starts_with(r#"{"displayTimeUnit":"ns","otherData":{"schema":"#)
            }
            Self::ClaimsPage => is_page("<title>Period chess programs: the documented"),
            Self::ClaimsChart => has("<svg ", "<title>Nodes a second: documented, and simulated"),
            Self::MovegenPage => is_page("<title>Scalar and vector move generation on"),
            Self::SweepPage => is_page("<title>Sweep of "),
            Self::SweepChart => {
                has("<svg ", "<title>Mflop/s: ") || has("<svg ", "<title>Microseconds: ")
            }
        }
    }
}

fn checksum(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher) = (BufReader::new(File::open(path)?), crc32fast::Hasher::new());
    while let chunk @ [_, ..] = file.fill_buf()? {
        let length = chunk.len();
        hasher.update(chunk);
        file.consume(length);
    }
    Ok(format!("{:08x}", hasher.finalize()))
}
