//! The console built-ins, which are the same on both machines but for the integer type.

/// Defines the console functions over the `Int` of the calling module.
macro_rules! define_console {
    ($widest:ty) => {
        /// Prints a string literal. `\n` is printed as carriage return and line feed.
        pub fn print(text: &'static str) {
            for character in text.bytes() {
                if character == b'\n' {
                    put_char(Int::from(b'\r'));
                }
                put_char(Int::from(character));
            }
        }

        /// Prints a number in decimal.
        pub fn print_number(number: $widest) {
            for character in number.to_string().bytes() {
                put_char(Int::from(character));
            }
        }

        /// Prints one ASCII character.
        pub fn put_char(character: Int) {
            crate::host::with_terminal(|terminal| terminal.put((character & 0x7f) as u8));
        }

        /// Waits for a key and returns its ASCII code. A typed line ends in carriage return.
        pub fn get_char() -> Int {
            Int::from(crate::host::wait_for_key() & 0x7f)
        }

        /// Whether [`get_char`] would return at once.
        pub fn char_waiting() -> bool {
            crate::host::with_terminal(|terminal| terminal.key_waiting())
        }
    };
}

pub(crate) use define_console;
