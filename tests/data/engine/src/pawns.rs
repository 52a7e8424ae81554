use ironmate_machine::cray::*;

#[inline(never)]
pub fn list(step: Int) {
    print("E2");
    push(step);
}

#[inline(never)]
fn push(step: Int) {
    print("E");
    print_number(3 + step as i64);
}
