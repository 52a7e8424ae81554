// test: cray
// `change` writes `other` but not `kept`, so only `other` is loaded after the call.

struct State {
    kept: Int,
    other: Int,
}

#[inline(never)]
fn change(state: &mut State) {
    state.other = get_char();
}

fn main() {
    let mut state = State {
        kept: get_char(),
        other: 0,
    };
    change(&mut state);
    put_char(state.kept);
    put_char(state.other);
}
