//! The run-time library of Fortran. Every argument is a word; an address is a word's or a byte's.
//!
//! What is `#[inline(always)]` takes its caller's place in the source, so that a fault in it names
//! the user's line. A complex result goes to the address that comes last.

mod double;

pub fn main() {}

// The compiler gives these their bodies.
fn peek(address: i64) -> i64 { 0 }
fn poke(address: i64, word: i64) {}
/// Reads or writes a word that another CPU may be using.
fn peek_shared(address: i64) -> i64 { 0 }
fn poke_shared(address: i64, word: i64) {}
/// Keeps every reference to memory on its own side.
fn synchronise() {}
fn lock() {}
fn unlock() {}
fn ask_front_end(request: i64) {}
/// Takes the address of three words: where to save the registers, where to load others from, and
/// the number with which to begin afresh instead, or 0.
fn switch_task(order: i64) {}
/// Calls the procedure of a task, with the arguments that lie at an address.
fn call_task(procedure: i64, arguments: i64) {}
/// The floating multiplier's exact product of two integers that lie in bits 24 to 47.
fn piece_product(left: u64, right: u64) -> u64 { 0 }
/// Five words for each task.
fn own_words() -> i64 { 0 }
/// Two words: the seed and the clock period.
fn library_words() -> i64 { 0 }
fn task_table() -> i64 { 0 }

// Requests to the front end.

const ANSWER: i64 = 4;
const CLOCK_PERIOD: i64 = 0x700;

#[inline(always)]
fn request_here(operation: i64) -> i64 {
    poke(own_words(), operation);
    ask_front_end(own_words());
    peek(own_words() + ANSWER)
}

#[inline(never)]
fn request(operation: i64, first: i64, second: i64, third: i64) -> i64 {
    poke(own_words() + 1, first);
    poke(own_words() + 2, second);
    poke(own_words() + 3, third);
    request_here(operation)
}

// Integers.

/// The address registers divide by a reciprocal, which is far quicker than long division.
fn are_short(left: i64, right: i64) -> bool {
    (left.abs() | right.abs()) as u64 >> 23 == 0
}

fn divide(left: i64, right: i64) -> i64 {
    if are_short(left, right) { (left as i32 / right as i32) as i64 } else { left / right }
}

fn remainder(left: i64, right: i64) -> i64 {
    if are_short(left, right) { (left as i32 % right as i32) as i64 } else { left % right }
}

#[inline(always)]
fn integer_power(base: i64, power: i64) -> i64 {
    assert!(base != 0 || power >= 0, "division by zero");
    if power < 0 && base.abs() != 1 { 0 } else { raised(base, power.abs()) }
}

fn raised(mut base: i64, mut power: i64) -> i64 {
    let mut product = 1;
    while power > 0 {
        if power & 1 == 1 {
            product *= base;
        }
        (base, power) = (base * base, power >> 1);
    }
    product
}

fn shift_left(word: u64, count: u64) -> u64 {
    if count < 64 { word << count } else { 0 }
}

fn shift_right(word: u64, count: u64) -> u64 {
    if count < 64 { word >> count } else { 0 }
}

fn shift(word: u64, count: i64) -> u64 {
    if count < 0 { shift_right(word, -count as u64) } else { shift_left(word, count as u64) }
}

fn rotate(word: u64, count: u64) -> u64 {
    word << (count & 63) | shift_right(word, 64 - (count & 63))
}

fn low_ones(count: u64) -> u64 {
    !shift_left(!0, count)
}

/// So many ones at the left, or for 65 to 128 all but so many less 64.
fn mask(count: u64) -> u64 {
    if count <= 64 { !shift_right(!0, count) } else { shift_right(!0, count - 64) }
}

fn merge_bits(chosen: u64, other: u64, mask: u64) -> u64 {
    chosen & mask | other & !mask
}

fn parity(word: u64) -> i64 {
    word.count_ones() as i64 & 1
}

fn leading_zeros(word: u64) -> i64 {
    word.leading_zeros() as i64
}

fn field(word: u64, position: u64, length: u64) -> u64 {
    shift_right(word, position) & low_ones(length)
}

fn rotate_field(word: u64, count: i64, length: u64) -> u64 {
    let left = if count < 0 { length - -count as u64 } else { count as u64 };
    let low = word & low_ones(length);
    merge_bits(shift_left(low, left) | shift_right(low, length - left), word, low_ones(length))
}

fn set_bit(word: u64, position: u64) -> u64 {
    word | shift_left(1, position)
}

fn clear_bit(word: u64, position: u64) -> u64 {
    word & !shift_left(1, position)
}

fn test_bit(word: u64, position: u64) -> i64 {
    -(field(word, position, 1) as i64)
}

// Reals. The compiler writes `SQRT` and `EXP` out itself, for scalars and vectors alike.

/// 0.75 x 2^48. Added to a smaller number, it leaves the whole part in the low bits.
const FIXING_BIAS: f64 = 211106232532992.0;

#[inline(always)]
fn fix(x: f64) -> i64 {
    if x.abs() < 7e13 { (x + FIXING_BIAS).to_bits() as i64 - FIXING_BIAS.to_bits() as i64 } else { fix_large(x) }
}

#[inline(never)]
fn fix_large(x: f64) -> i64 { x as i64 }
#[inline(always)]
fn float(number: i64) -> f64 { number as f64 }
fn truncate(x: f64) -> f64 { x.trunc() }
fn round(x: f64) -> f64 { x.round() }
#[inline(always)]
fn real_remainder(x: f64, divisor: f64) -> f64 { x % divisor }
#[inline(always)]
fn real_power(x: f64, power: f64) -> f64 { x.powf(power) }
#[inline(always)]
fn real_integer_power(x: f64, power: i64) -> f64 { x.powi(power as i32) }
#[inline(always)]
fn logarithm(x: f64) -> f64 { x.ln() }
#[inline(always)]
fn common_logarithm(x: f64) -> f64 { x.log10() }
/// `sin` would refuse the same, from 2^40 on, but in its own name.
#[inline(always)]
fn checked_angle(x: f64) -> f64 {
    assert!(x.abs() < 1099511627776.0, "the angle is too large to have a sine");
    x
}
#[inline(always)]
fn sine(x: f64) -> f64 { checked_angle(x).sin() }
#[inline(always)]
fn cosine(x: f64) -> f64 { checked_angle(x).cos() }
#[inline(always)]
fn tangent(x: f64) -> f64 { checked_angle(x).tan() }
#[inline(always)]
fn arcsine(x: f64) -> f64 { x.asin() }
#[inline(always)]
fn arccosine(x: f64) -> f64 { x.acos() }
fn arctangent(x: f64) -> f64 { x.atan() }
fn angle(y: f64, x: f64) -> f64 { y.atan2(x) }
#[inline(always)]
fn hyperbolic_sine(x: f64) -> f64 { x.sinh() }
#[inline(always)]
fn hyperbolic_cosine(x: f64) -> f64 { x.cosh() }
fn hyperbolic_tangent(x: f64) -> f64 { x.tanh() }

// Complex numbers.

fn give(real: f64, imaginary: f64, result: i64) {
    poke(result, real.to_bits() as i64);
    poke(result + 1, imaginary.to_bits() as i64);
}

#[inline(always)]
fn modulus(x: f64, y: f64) -> f64 {
    x.hypot(y)
}

fn conjugate(x: f64, y: f64, result: i64) {
    give(x, -y, result);
}

#[inline(always)]
fn complex_root(x: f64, y: f64, result: i64) {
    let larger = (0.5 * (x.abs() + x.hypot(y))).sqrt();
    let smaller = if larger == 0.0 { 0.0 } else { 0.5 * y.abs() / larger };
    if x < 0.0 { give(smaller, larger.copysign(y), result) } else { give(larger, smaller.copysign(y), result) }
}

#[inline(always)]
fn complex_exponential(x: f64, y: f64, result: i64) {
    let size = x.exp();
    give(size * cosine(y), size * y.sin(), result);
}

#[inline(always)]
fn complex_logarithm(x: f64, y: f64, result: i64) {
    give(x.hypot(y).ln(), y.atan2(x), result);
}

#[inline(always)]
fn complex_sine(x: f64, y: f64, result: i64) {
    give(sine(x) * y.cosh(), x.cos() * y.sinh(), result);
}

#[inline(always)]
fn complex_cosine(x: f64, y: f64, result: i64) {
    give(cosine(x) * y.cosh(), -x.sin() * y.sinh(), result);
}

#[inline(always)]
fn complex_power(x: f64, y: f64, a: f64, b: f64, result: i64) {
    if x == 0.0 && y == 0.0 {
        return give(0.0, 0.0, result);
    }
    let (size, angle) = (x.hypot(y).ln(), y.atan2(x));
    complex_exponential(a * size - b * angle, a * angle + b * size, result);
}

#[inline(always)]
fn complex_integer_power(mut x: f64, mut y: f64, power: i64, result: i64) {
    let (mut a, mut b, mut left) = (1.0, 0.0, power.abs());
    while left > 0 {
        if left & 1 == 1 {
            (a, b) = (a * x - b * y, a * y + b * x);
        }
        left >>= 1;
        if left > 0 {
            (x, y) = (x * x - y * y, 2.0 * x * y);
        }
    }
    let norm = a * a + b * b;
    if power < 0 { give(a / norm, -b / norm, result) } else { give(a, b, result) }
}

// Text, which is given by the address of its first byte and its length.

const BLANK: i64 = 32;
const BLANKS: i64 = 0x2020202020202020;

fn word_of(byte: i64) -> i64 {
    (byte as u64 >> 3) as i64
}

fn shift_of(byte: i64) -> i64 {
    (!byte & 7) << 3
}

fn character_at(byte: i64) -> i64 {
    (peek(word_of(byte)) as u64 >> shift_of(byte)) as i64 & 255
}

/// As if the text went on with blanks.
fn character_of(text: i64, length: i64, place: i64) -> i64 {
    if place < length { character_at(text + place) } else { BLANK }
}

#[inline(never)]
fn copy_text(to: i64, room: i64, from: i64, length: i64) {
    let mut place = 0;
    while place < room {
        let (at, has_word) = (to + place, (to + place) & 7 == 0 && place + 8 <= room);
        if has_word && place >= length {
            poke(word_of(at), BLANKS);
            place += 8;
        } else if has_word && (from + place) & 7 == 0 && place + 8 <= length {
            poke(word_of(at), peek(word_of(from + place)));
            place += 8;
        } else {
            let kept = peek(word_of(at)) & !(255 << shift_of(at));
            poke(word_of(at), kept | character_of(from, length, place) << shift_of(at));
            place += 1;
        }
    }
}

/// Has the sign of the left less the right.
#[inline(never)]
fn compare_texts(left: i64, left_length: i64, right: i64, right_length: i64) -> i64 {
    for place in 0..left_length.max(right_length) {
        let difference = character_of(left, left_length, place) - character_of(right, right_length, place);
        if difference != 0 {
            return difference;
        }
    }
    0
}

fn index(text: i64, length: i64, part: i64, part_length: i64) -> i64 {
    for place in 0..length - part_length + 1 {
        if compare_texts(text + place, part_length, part, part_length) == 0 {
            return place + 1;
        }
    }
    0
}

fn trimmed_length(text: i64, mut length: i64) -> i64 {
    while length > 0 && character_at(text + length - 1) == BLANK {
        length -= 1;
    }
    length
}

// Random numbers and clocks. From here on, an argument is the address of a variable.

const SEED: i64 = 0;
const PERIOD: i64 = 1;
const FIRST_SEED: i64 = 48131768981101;
const MULTIPLIER: i64 = 44485709377909;
const SEED_BITS: i64 = (1 << 48) - 1;

fn seed() -> i64 {
    let seed = peek_shared(library_words() + SEED);
    if seed == 0 { FIRST_SEED } else { seed }
}

fn random() -> f64 {
    let next = seed() * MULTIPLIER & SEED_BITS;
    poke_shared(library_words() + SEED, next);
    f64::from_bits(0o40000 << 48 | next as u64)
}

fn set_seed(seed: i64) {
    let bits = peek(seed) & SEED_BITS;
    poke_shared(library_words() + SEED, if bits == 0 { 0 } else { bits | 1 });
}

fn get_seed(variable: i64) {
    poke(variable, seed());
}

fn clocks() -> i64 {
    clock()
}

fn real_clocks() -> f64 {
    clock() as f64
}

/// An image may run on a faster machine than it was made for, so the period is asked for.
#[inline(never)]
fn seconds() -> f64 {
    if peek_shared(library_words() + PERIOD) == 0 {
        let period = request_here(CLOCK_PERIOD) as f64 * 1e-12;
        poke_shared(library_words() + PERIOD, period.to_bits() as i64);
    }
    real_clocks() * f64::from_bits(peek_shared(library_words() + PERIOD) as u64)
}

fn milliseconds() -> f64 {
    1000.0 * seconds()
}

fn store_seconds(variable: i64) {
    poke(variable, seconds().to_bits() as i64);
}

/// The user's time and the system's, which is none.
fn store_times(pair: i64) -> f64 {
    let now = seconds();
    give(now, 0.0, pair);
    now
}

#[inline(always)]
fn abort() {
    panic!("the program called ABORT");
}

fn ignore() {}

// Tasks. Each has the private block of a CPU that no machine has, and a row of the table. A task
// keeps its CPU until it has to wait, and then passes it to another that is ready.

/// The main program is 0, and the other CPUs begin as tasks that have already ended.
const FIRST_TASK: i64 = 8;
const ROWS: i64 = 32;
const ROW_WORDS: i64 = 256;

const STATE: i64 = 0;
const CONTROL: i64 = 1;
const PROCEDURE: i64 = 2;
const REGISTERS: i64 = 3;
const ARGUMENTS: i64 = 132;
/// In the main program's row: how many tasks want a CPU.
const QUEUED: i64 = PROCEDURE;

const FREE: i64 = 0;
const RUNNING: i64 = 1;
const NEW: i64 = 2;
const READY: i64 = 3;

/// The words of a task's control array, after its length.
const IS_RUNNING: i64 = 1;
const VALUE: i64 = 2;

fn row(task: i64) -> i64 {
    task_table() + task * ROW_WORDS
}

fn own_task() -> i64 {
    cpu_number() as i64
}

fn add_shared(address: i64, amount: i64) {
    poke_shared(address, peek_shared(address) + amount);
}

/// Gives the CPU to the next task that wants one, if there is any, and is left in `state`. The lock
/// passes with the CPU, so that no other takes this task up before its registers are saved.
#[inline(never)]
fn pass_on(state: i64) {
    if peek_shared(row(0) + QUEUED) == 0 {
        return;
    }
    lock();
    for ahead in 1..ROWS {
        let next = (own_task() + ahead) & (ROWS - 1);
        let wanted = peek_shared(row(next) + STATE);
        if wanted >= NEW {
            poke_shared(row(next) + STATE, RUNNING);
            poke_shared(row(own_task()) + STATE, state);
            add_shared(row(0) + QUEUED, (state == READY) as i64 - 1);
            poke(own_words(), row(own_task()) + REGISTERS);
            poke(own_words() + 1, row(next) + REGISTERS);
            poke(own_words() + 2, if wanted == NEW { next } else { 0 });
            switch_task(own_words());
            break;
        }
    }
    unlock();
}

/// Where all but the main program begin.
fn be_task() {
    let own = row(own_task());
    if own_task() >= FIRST_TASK {
        unlock();
        synchronise();
        call_task(peek_shared(own + PROCEDURE), own + ARGUMENTS);
        synchronise();
        poke_shared(peek_shared(own + CONTROL) + IS_RUNNING, 0);
    }
    loop {
        pass_on(FREE);
    }
}

/// Takes a row, and gives the address at which the caller is to put the arguments.
#[inline(always)]
fn new_task(control: i64, procedure: i64) -> i64 {
    let task = free_task();
    assert!(task < ROWS, "more than 16 tasks have been started and have not ended");
    poke_shared(row(task) + CONTROL, control);
    poke_shared(row(task) + PROCEDURE, procedure);
    poke_shared(control + IS_RUNNING, 1);
    row(task) + ARGUMENTS
}

fn free_task() -> i64 {
    lock();
    let mut task = FIRST_TASK;
    while task < ROWS && peek_shared(row(task) + STATE) != FREE {
        task += 1;
    }
    if task < ROWS {
        poke_shared(row(task) + STATE, RUNNING);
    }
    unlock();
    task
}

fn start_task(arguments: i64) {
    synchronise();
    lock();
    poke_shared(arguments - ARGUMENTS + STATE, NEW);
    add_shared(row(0) + QUEUED, 1);
    unlock();
}

fn wait_until(address: i64, value: i64) {
    synchronise();
    while peek_shared(address) != value {
        pass_on(READY);
    }
    synchronise();
}

/// Whether a word is set. A program that polls must let its other tasks run.
fn poll(address: i64) -> i64 {
    synchronise();
    pass_on(READY);
    let word = peek_shared(address);
    synchronise();
    -((word != 0) as i64)
}

fn wait_for_task(control: i64) {
    wait_until(control + IS_RUNNING, 0);
}

fn task_is_running(control: i64) -> i64 {
    poll(control + IS_RUNNING)
}

fn task_value(variable: i64) {
    let control = peek_shared(row(own_task()) + CONTROL);
    poke(variable, if control == 0 { 0 } else { peek_shared(control + VALUE) });
}

fn clear(flag: i64) {
    synchronise();
    poke_shared(flag, 0);
    synchronise();
}

fn post(event: i64) {
    synchronise();
    poke_shared(event, 1);
    synchronise();
}

fn wait_for_event(event: i64) {
    wait_until(event, 1);
}

/// Sets a lock, and says whether it was set already.
fn test_lock(flag: i64) -> i64 {
    synchronise();
    lock();
    let was_set = peek_shared(flag);
    poke_shared(flag, 1);
    unlock();
    synchronise();
    if was_set != 0 {
        pass_on(READY);
    }
    -was_set
}

fn set_lock(flag: i64) {
    while test_lock(flag) != 0 {
        wait_until(flag, 0);
    }
}

// A barrier has the number of its tasks in bits 0 to 15, of those that wait in bits 16 to 31, and
// of the times that it has opened above those.

fn new_barrier(barrier: i64, tasks: i64) {
    poke_shared(barrier, peek(tasks) & 0xffff);
    synchronise();
}

fn wait_at_barrier(barrier: i64) {
    synchronise();
    lock();
    let (word, tasks) = (peek_shared(barrier) + (1 << 16), peek_shared(barrier) & 0xffff);
    poke_shared(barrier, if word >> 16 & 0xffff < tasks { word } else { (word >> 32) + 1 << 32 | tasks });
    unlock();
    while peek_shared(barrier) >> 32 == word >> 32 {
        pass_on(READY);
    }
    synchronise();
}
