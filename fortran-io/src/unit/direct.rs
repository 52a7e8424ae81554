//! Direct files (12.2.4.2): records of one size, with nothing between them.

use super::Form;
use crate::condition::{Condition, Result, within};
use crate::folder::{File, Folder};
use crate::limits;

/// A position in a direct file.
pub(super) struct Direct {
    /// `RECL`, as the program gave it.
    pub length: usize,
    /// The bytes in a record.
    size: usize,
    /// `NEXTREC`. The first record is 1.
    pub next: usize,
}

impl Direct {
    /// The start of a file whose records have `length` units of `unit` bytes.
    pub fn new(length: usize, unit: usize) -> Result<Self> {
        let size = length.saturating_mul(unit);
        within(size, limits::RECORD, "bytes in a record")?;
        Ok(Self {
            length,
            size,
            next: 1,
        })
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn read<'a>(&mut self, file: &'a File, number: usize) -> Result<&'a [u8]> {
        let Some(rest @ [_, ..]) = file.bytes().get(self.offset(number)..) else {
            return Err(Condition::NoSuchRecord(number));
        };
        self.next = number + 1;
        Ok(&rest[..rest.len().min(self.size)])
    }

    /// The rest of the record, and any records skipped, are filled with blanks or with zeros.
    pub fn write(
        &mut self,
        folder: &mut Folder,
        file: &mut File,
        number: usize,
        record: &[u8],
        form: Form,
    ) -> Result<()> {
        if record.len() > self.size {
            return Err(Condition::LongRecord(self.size));
        }
        let fill = if form == Form::Formatted { b' ' } else { 0 };
        let start = self.offset(number);
        let end = start.saturating_add(self.size);
        let bytes = folder.edit(file, end.max(file.bytes().len()), fill)?;
        let (used, spare) = bytes[start..end].split_at_mut(record.len());
        used.copy_from_slice(record);
        spare.fill(fill);
        self.next = number + 1;
        Ok(())
    }

    fn offset(&self, number: usize) -> usize {
        (number - 1).saturating_mul(self.size)
    }
}
