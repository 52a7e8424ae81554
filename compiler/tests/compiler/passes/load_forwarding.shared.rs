// test: cray unchanged final
// Another CPU may touch a shared word, so every access stays.

struct Common {
    word: Shared,
}

fn main(common: &Common) -> i64 {
    common.word.set(1);
    common.word.set(2);
    (common.word.get() - common.word.get()) as i64
}
