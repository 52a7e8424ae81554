//! A table of names, some for the whole file and some for one module.

use rustc_hash::FxHashMap;

pub struct Scoped<T> {
    global: FxHashMap<String, T>,
    local: FxHashMap<String, T>,
}

impl<T> Default for Scoped<T> {
    fn default() -> Self {
        Self {
            global: FxHashMap::default(),
            local: FxHashMap::default(),
        }
    }
}

impl<T> Scoped<T> {
    pub fn is_empty(&self) -> bool {
        self.local.is_empty() && self.global.is_empty()
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.local.get(name).or_else(|| self.global.get(name))
    }

    pub fn insert(&mut self, name: String, value: T) {
        self.local.insert(name, value);
    }

    pub fn make_global(&mut self) {
        self.global.extend(std::mem::take(&mut self.local));
    }

    pub fn end_module(&mut self) {
        self.local = FxHashMap::default();
    }
}
