//! The host's side of a guest's terminal.

const RUBOUT: u8 = 0o177;

/// Keys in, paper out.
pub trait Console {
    /// Queues keys for the guest.
    fn type_bytes(&mut self, bytes: &[u8]);

    /// What has been printed since the last call, as [`printable`] leaves it.
    fn take_output(&mut self) -> Vec<u8>;

    /// Whether a run returns [`Stop::Output`](crate::Stop::Output) when the guest has printed.
    fn stop_on_output(&mut self, stop: bool);

    /// Whether the host has more keys than it has queued. If so, a machine that can only guess
    /// that its guest is waiting returns [`Stop::AwaitingInput`](crate::Stop::AwaitingInput) on
    /// that guess.
    fn expect_keys(&mut self, _expect: bool) {}

    /// Says that no more keys will come, and returns whether a waiting guest has now been told so.
    /// It is told once, so that a guest which reads on regardless can be given up.
    fn end_input(&mut self) -> bool {
        false
    }

    /// Tears off the paper tape that has been punched, if there is a punch.
    fn take_punched(&mut self) -> Vec<u8> {
        Vec::new()
    }
}

/// What a teletype prints for a byte: it ignores the parity bit, NULs and rubouts.
#[inline]
pub fn printable(byte: u8) -> Option<u8> {
    Some(byte & RUBOUT).filter(|&character| !matches!(character, 0 | RUBOUT))
}
