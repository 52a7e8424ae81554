//! Sequential files (12.2.4.1). A formatted record is a line of text. An unformatted one has a
//! marker at each end, which gives its length. The endfile record is the end of the bytes.

use super::Form;
use crate::condition::{Condition, Result};
use crate::folder::{File, Folder};

/// What some editors put before text.
pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// The bytes in a marker.
const MARKER: usize = size_of::<u32>();

/// A position in a sequential file. The default is its initial point.
#[derive(Default)]
pub(super) struct Sequential {
    offset: usize,
    /// Whether the endfile record has been read or written.
    is_past_end: bool,
    /// Whether `$` has left the last line to be continued.
    is_within_line: bool,
}

impl Sequential {
    pub fn read<'a>(&mut self, file: &'a File, form: Form) -> Result<&'a [u8]> {
        let mut rest = &file.bytes()[self.offset..];
        if (self.offset, form) == (0, Form::Formatted) {
            rest = rest.strip_prefix(BYTE_ORDER_MARK).unwrap_or(rest);
        }
        if rest.is_empty() {
            return Err(match std::mem::replace(&mut self.is_past_end, true) {
                true => Condition::PastEnd,
                false => Condition::EndOfFile,
            });
        }
        let (record, rest) = match form {
            Form::Formatted => split_line(rest),
            Form::Unformatted => split_marked(rest).ok_or(Condition::BadMarker)?,
        };
        self.move_to(file.bytes().len() - rest.len());
        Ok(record)
    }

    pub fn write_line(
        &mut self,
        folder: &mut Folder,
        file: &mut File,
        line: &[u8],
        is_ended: bool,
    ) -> Result<()> {
        let line_end = |is_due| if is_due { &b"\n"[..] } else { &[] };
        // A file that someone saved may lack its last line end.
        let last = file.bytes()[..self.offset].last();
        let lacks_end = !self.is_within_line && last.is_some_and(|&byte| byte != b'\n');
        self.write(
            folder,
            file,
            &[line_end(lacks_end), line, line_end(is_ended)],
        )?;
        self.is_within_line = !is_ended;
        Ok(())
    }

    pub fn write_marked(
        &mut self,
        folder: &mut Folder,
        file: &mut File,
        record: &[u8],
    ) -> Result<()> {
        let marker = (record.len() as u32).to_be_bytes();
        self.write(folder, file, &[&marker, record, &marker])
    }

    pub fn write_end(&mut self, folder: &mut Folder, file: &mut File) -> Result<()> {
        self.write(folder, file, &[])?;
        self.is_past_end = true;
        Ok(())
    }

    pub fn backspace(&mut self, file: &File, form: Option<Form>) -> Result<()> {
        let before = &file.bytes()[..self.offset];
        let offset = match (before, form) {
            _ if self.is_past_end => self.offset,
            ([], _) => 0,
            (_, Some(Form::Unformatted)) => last_marked(before).ok_or(Condition::BadMarker)?,
            ([earlier @ .., _], _) => {
                let line_end = earlier.iter().rposition(|&byte| byte == b'\n');
                line_end.map_or(0, |end| end + 1)
            }
        };
        self.move_to(offset);
        Ok(())
    }

    /// What is written becomes the last of the file.
    fn write(&mut self, folder: &mut Folder, file: &mut File, parts: &[&[u8]]) -> Result<()> {
        let tail = parts.concat();
        let end = self.offset + tail.len();
        folder.edit(file, end, 0)?[self.offset..].copy_from_slice(&tail);
        self.move_to(end);
        Ok(())
    }

    fn move_to(&mut self, offset: usize) {
        *self = Self {
            offset,
            ..Self::default()
        };
    }
}

/// The first line, and what follows its end.
fn split_line(text: &[u8]) -> (&[u8], &[u8]) {
    let (line, rest) = match text.iter().position(|&byte| byte == b'\n') {
        Some(end) => (&text[..end], &text[end + 1..]),
        None => (text, &[][..]),
    };
    (line.strip_suffix(b"\r").unwrap_or(line), rest)
}

/// The first unformatted record, and what follows its second marker.
fn split_marked(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (marker, rest) = bytes.split_first_chunk::<MARKER>()?;
    let (record, rest) = rest.split_at_checked(u32::from_be_bytes(*marker) as usize)?;
    Some((record, rest.strip_prefix(marker)?))
}

/// The offset of the last unformatted record.
fn last_marked(bytes: &[u8]) -> Option<usize> {
    let (rest, marker) = bytes.split_last_chunk::<MARKER>()?;
    (rest
        .len()
        .checked_sub(u32::from_be_bytes(*marker) as usize)?)
    .checked_sub(MARKER)
}
