//! What the library needs of the compiler. None of it is checked, so programs cannot name it.

#[intrinsic(lowest)]
fn lowest<T>() -> T {}
#[intrinsic(highest)]
fn highest<T>() -> T {}
#[intrinsic(bits)]
fn bits<T>() -> u32 {}
#[intrinsic(is_signed)]
fn is_signed<T>() -> bool {}
/// Whether the machine keeps fewer bits of an integer type than Rust has.
#[intrinsic(is_short)]
fn is_short<T>() -> bool {}
#[intrinsic(zeroed)]
fn zeroed<T>() -> T {}

#[intrinsic(element)]
fn element<T>(slice: &[T], index: usize) -> &T {}
#[intrinsic(subslice)]
fn subslice<T>(slice: &[T], start: usize, length: usize) -> &[T] {}
#[intrinsic(identity)]
fn mutable<T>(reference: &T) -> &mut T {}
#[intrinsic(identity)]
fn as_str(bytes: &[u8]) -> &str {}
