//! `ironmate_machine::cray`.

pub use crate::runtime::{
    Generated, Int, Table, char_waiting, get_char, print, print_number, put_char,
};

// The compiler gives these the values of the model that it targets.
#[intrinsic(vector_length)]
pub const VECTOR_LENGTH: usize = 0;
#[intrinsic(cpu_count)]
pub const CPU_COUNT: i32 = 0;
#[intrinsic(memory_words)]
pub const MEMORY_WORDS: i64 = 0;
#[intrinsic(has_gather)]
pub const HAS_GATHER: bool = false;
#[intrinsic(has_compress)]
pub const HAS_COMPRESS: bool = false;
#[intrinsic(has_population)]
pub const HAS_POPULATION: bool = false;

#[intrinsic(clock)]
pub fn clock() -> i64 {}
#[intrinsic(cpu_number)]
pub fn cpu_number() -> i32 {}

#[derive(Debug, Default)]
pub struct Shared(u64);

pub type SharedTable<const N: usize> = Table<Shared, N>;

impl Shared {
    #[intrinsic(shared_get)]
    pub fn get(&self) -> u64 {}
    #[intrinsic(shared_set)]
    pub fn set(&self, value: u64) {}
}

#[derive(Debug, Default)]
pub struct Semaphore<const N: usize>;

impl<const N: usize> Semaphore<N> {
    #[intrinsic(acquire)]
    pub fn acquire(&self) {}
    #[intrinsic(release)]
    pub fn release(&self) {}
}

pub trait Lane {}
impl Lane for i32 {}
impl Lane for i64 {}
impl Lane for u64 {}
impl Lane for f64 {}

pub trait WideLane: Lane {}
impl WideLane for i64 {}
impl WideLane for u64 {}
impl WideLane for f64 {}

pub trait LaneIndex {}
impl LaneIndex for i32 {}
impl LaneIndex for usize {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lanes(i32);

impl Lanes {
    #[intrinsic(new_lanes)]
    pub fn new(count: impl LaneIndex) -> Self {}
    #[intrinsic(identity)]
    pub fn count(self) -> i32 {}
    #[intrinsic(identity)]
    pub fn len(self) -> usize {}
    #[intrinsic(vector_load)]
    pub fn load<T>(self, table: &[T], start: impl LaneIndex) -> Vector<T> {}
    #[intrinsic(vector_load)]
    pub fn load_strided<T>(
        self,
        table: &[T],
        start: impl LaneIndex,
        stride: impl LaneIndex,
    ) -> Vector<T> {
    }
    #[intrinsic(vector_splat)]
    pub fn splat<T>(self, value: T) -> Vector<T> {}
}

/// The checker knows its operators, and `layout` which lanes it may have.
#[derive(Clone, Copy)]
pub struct Vector<T = u64>(());

impl<T> Vector<T> {
    #[intrinsic(vector_lanes)]
    pub fn lanes(self) -> Lanes {}
    #[intrinsic(vector_get)]
    pub fn get(self, lane: impl LaneIndex) -> T {}
    #[intrinsic(vector_store)]
    pub fn store(self, table: &mut [T], start: impl LaneIndex) {}
    #[intrinsic(vector_store)]
    pub fn store_strided(self, table: &mut [T], start: impl LaneIndex, stride: impl LaneIndex) {}
    #[intrinsic(vector_gather)]
    pub fn gather<U>(self, table: &[U]) -> Vector<U> {}
    #[intrinsic(vector_gather)]
    pub fn gather_from<U>(self, table: &[U], start: impl LaneIndex) -> Vector<U> {}
    #[intrinsic(vector_scatter)]
    pub fn scatter<I>(self, table: &mut [T], indices: Vector<I>) {}
    #[intrinsic(vector_merge)]
    pub fn merge(self, mask: u64, otherwise: Self) -> Self {}
    #[intrinsic(vector_count_ones)]
    pub fn count_ones(self) -> Self {}
    #[intrinsic(vector_retype)]
    pub fn as_i32(self) -> Vector<i32> {}
    #[intrinsic(vector_retype)]
    pub fn as_i64(self) -> Vector<i64> {}
    #[intrinsic(vector_retype)]
    pub fn as_u64(self) -> Vector<u64> {}
    #[intrinsic(vector_zero_mask)]
    pub fn zero_mask(self) -> u64 {}
    #[intrinsic(vector_zero_indices)]
    pub fn zero_indices(self) -> Vector {}
    #[intrinsic(vector_nonzero_mask)]
    pub fn nonzero_mask(self) -> u64 {}
    #[intrinsic(vector_nonzero_indices)]
    pub fn nonzero_indices(self) -> Vector {}
    #[intrinsic(vector_negative_mask)]
    pub fn negative_mask(self) -> u64 {}
    #[intrinsic(vector_negative_indices)]
    pub fn negative_indices(self) -> Vector {}
    #[intrinsic(vector_non_negative_mask)]
    pub fn non_negative_mask(self) -> u64 {}
    #[intrinsic(vector_non_negative_indices)]
    pub fn non_negative_indices(self) -> Vector {}
}

impl Vector<i32> {
    #[intrinsic(vector_widen)]
    pub fn widen(self) -> Vector {}
}
