//! Whether games can be added to a file.

use crate::chess::{Sections, Source};
use crate::text::Charset;

/// Why games could not be read back from a file with these ends.
pub fn unsuitability(head: &[u8], tail: &[u8]) -> Option<String> {
    let charset = Charset::of(head).0;
    match Source::from_bytes("", head) {
        Err(error) => return Some(error.cause().to_owned()),
        Ok(source) if source.holds_positions() => return Some("it holds FEN or EPD".into()),
        Ok(_)
            if charset
                .decode_characters(head)
                .trim_end_matches('\0')
                .contains('\0') =>
        {
            return Some("it is not text".into());
        }
        Ok(_) => {}
    }
    // A tail that is not the whole file may begin anywhere, so its first game proves nothing.
    let text = charset.decode(tail);
    let last = Sections::new(&text)
        .skip(usize::from(!tail.starts_with(head)))
        .last()?;
    Some(format!("its last game is damaged: {}", last.damage()?))
}
