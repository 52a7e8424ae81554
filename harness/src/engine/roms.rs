//! An engine's images, each made when it is first wanted.

use std::sync::{Arc, Mutex, PoisonError};

use sim_cray::Model;

use crate::program::cray_target;
use crate::rom::Rom;
use crate::{Error, Machine};

/// What tells one of an engine's images from another.
#[derive(Clone, PartialEq)]
pub(super) struct Variant {
    /// The model that it is compiled for, if it is for a Cray.
    pub cray: Model,
    pub checks: bool,
}

impl Variant {
    pub fn new(machine: &Machine, checks: bool) -> Self {
        let cray = match machine {
            Machine::Cray(model) => cray_target(model),
            _ => Model::default(),
        };
        Self { cray, checks }
    }

    /// Whether it is the one in `roms/`.
    pub fn is_prebuilt(&self) -> bool {
        !self.checks && self.cray == Model::default()
    }
}

/// Locked while its image is made, so that threads which want the same one compile it once.
type Place = Arc<Mutex<Option<Arc<Rom>>>>;

#[derive(Default)]
pub(super) struct Roms(Mutex<Vec<(Variant, Place)>>);

impl Roms {
    pub fn get_or_make(
        &self,
        variant: &Variant,
        make: impl FnOnce() -> Result<Rom, Error>,
    ) -> Result<Arc<Rom>, Error> {
        let place = self.place(variant);
        let mut kept = place.lock().unwrap_or_else(PoisonError::into_inner);
        match &*kept {
            Some(rom) => Ok(Arc::clone(rom)),
            None => Ok(Arc::clone(kept.insert(Arc::new(make()?)))),
        }
    }

    fn place(&self, variant: &Variant) -> Place {
        let mut places = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, place)) = places.iter().find(|(known, _)| known == variant) {
            return Arc::clone(place);
        }
        let place = Place::default();
        places.push((variant.clone(), Arc::clone(&place)));
        place
    }
}
