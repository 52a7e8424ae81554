//! Arrays indexed by the machine's own integer, so that guest code never names `usize`.

/// Defines `Table` and `Generated` over the `Int` of the calling module.
macro_rules! define_tables {
    () => {
        /// An array of `N` elements. Bounds are checked natively, and in a checked guest.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Table<T, const N: usize>(pub [T; N]);

        /// A constant table whose contents unrestricted host code computes.
        ///
        /// The guest compiler reads only the declared type of such a `static`. Whoever builds
        /// the image hands it the words, as a [`GeneratedWords`](crate::host::GeneratedWords).
        pub type Generated<T, const N: usize> = std::sync::LazyLock<Table<T, N>>;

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
