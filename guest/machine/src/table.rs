//! Arrays indexed by the machine's own integer, so that guest code never names `usize`.

/// Defines `Table` and `Generated` over the `Int` of the calling module.
macro_rules! define_tables {
    () => {
        /// An array of `N` elements, which also serves as a slice.
        /// Bounds are checked natively, and in a checked guest.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Table<T, const N: usize>(pub [T; N]);

        /// A constant table whose contents unrestricted host code computes.
        ///
        /// The guest compiler reads only the declared type of such a `static`. Whoever builds
        /// the image hands it the words, as a [`GeneratedWords`](crate::host::GeneratedWords).
        pub struct Generated<T, const N: usize> {
            compute: fn() -> Table<T, N>,
            /// Boxed, or the executable would hold the room for every table.
            table: std::sync::OnceLock<Box<Table<T, N>>>,
        }

        impl<T, const N: usize> Generated<T, N> {
            /// A table that `compute` fills when it is first used.
            pub const fn new(compute: fn() -> Table<T, N>) -> Self {
                let table = std::sync::OnceLock::new();
                Self { compute, table }
            }
        }

        impl<T, const N: usize> std::ops::Deref for Generated<T, N> {
            type Target = Table<T, N>;

            #[inline]
            fn deref(&self) -> &Table<T, N> {
                self.table.get_or_init(|| Box::new((self.compute)()))
            }
        }

        impl<T, const N: usize> std::ops::Deref for Table<T, N> {
            type Target = [T];

            #[inline]
            fn deref(&self) -> &[T] {
                &self.0
            }
        }

        impl<T, const N: usize> std::ops::DerefMut for Table<T, N> {
            #[inline]
            fn deref_mut(&mut self) -> &mut [T] {
                &mut self.0
            }
        }

        impl<T: Default, const N: usize> Default for Table<T, N> {
            fn default() -> Self {
                Self(std::array::from_fn(|_| T::default()))
            }
        }

        impl<T, const N: usize> std::ops::Index<Int> for Table<T, N> {
            type Output = T;

            #[inline]
            #[track_caller]
            fn index(&self, index: Int) -> &T {
                // A negative index becomes a huge one, and fails the same check.
                &self.0[index as usize]
            }
        }

        impl<T, const N: usize> std::ops::IndexMut<Int> for Table<T, N> {
            #[inline]
            #[track_caller]
            fn index_mut(&mut self, index: Int) -> &mut T {
                &mut self.0[index as usize]
            }
        }
    };
}

pub(crate) use define_tables;
