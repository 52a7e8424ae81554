//! Moving values. The compiler checks no moves, so `*place` reads any type.

pub fn swap<T>(one: &mut T, other: &mut T) {
    let first = *one;
    *one = *other;
    *other = first;
}

pub fn replace<T>(place: &mut T, value: T) -> T {
    let old = *place;
    *place = value;
    old
}

pub fn take<T: Default>(place: &mut T) -> T {
    replace(place, T::default())
}

pub fn drop<T>(_value: T) {}
