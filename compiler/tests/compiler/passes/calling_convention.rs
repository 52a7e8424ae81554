// test: nova
// `echo` gets a return address, a stack check, and a frame for what lives across its call.

fn echo() {
    let key = get_char();
    if key != 13 {
        echo();
        put_char(key);
    }
}

fn main() {
    echo();
}
