//! Whether an image that was made for one machine means the same on another.

use super::Image;
use crate::{Feature, Instruction, InstructionSet, Model};

/// Why a machine cannot run an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Mismatch {
    /// The code uses a feature that the machine lacks.
    #[error("the program needs {0}, {history}", history = .0.history())]
    Lacks(Feature),
    /// The machine's vector recursion would change the result of this instruction.
    #[error("this machine's vector recursion would change the meaning of the program's `{0}`")]
    Recursion(Instruction),
    /// The code is for V registers of another length.
    #[error("the program is for V registers of {image} elements, and these have {machine}")]
    VectorLength {
        /// The length that it was made for.
        image: usize,
        /// The machine's.
        machine: usize,
    },
}

impl Image {
    /// The instruction set with which `model` runs it. A Y-MP runs earlier machines' code in
    /// X-mode.
    ///
    /// # Errors
    /// If the code relies on something of [its own set](Self::instruction_set) that is different
    /// there.
    pub fn instruction_set_on(&self, model: &Model) -> Result<InstructionSet, Mismatch> {
        let offered = model.instruction_set_in(self.set.mode());
        if offered.mode() != self.set.mode() {
            return Err(Mismatch::Lacks(Feature::YMode));
        }
        let code = (self.segments.iter()).filter(|segment| segment.is_code && offered != self.set);
        code.flat_map(|segment| segment.instructions(self.set.mode()))
            .find_map(|(instruction, _)| mismatch(instruction, self.set, offered))
            .map_or(Ok(offered), Err)
    }

    /// The first of [`Model::all`] that it was made for, or else that can run it.
    pub fn usual_model(&self) -> Option<Model> {
        let models = Model::all();
        let own = models.iter().find(|m| m.instruction_set() == self.set);
        let able = || (models.iter()).find(|model| self.instruction_set_on(model).is_ok());
        own.or_else(able).cloned()
    }
}

fn mismatch(x: Instruction, own: InstructionSet, offered: InstructionSet) -> Option<Mismatch> {
    let definition = x.definition()?;
    let is_lost = |&feature: &Feature| own.has(feature) && !offered.has(feature);
    let recursion = x.is_recursive().then_some(Feature::VectorRecursion);
    let (image, machine) = (own.vector_length(), offered.vector_length());
    if let Some(feature) = definition
        .feature
        .into_iter()
        .chain(recursion)
        .find(is_lost)
    {
        Some(Mismatch::Lacks(feature))
    } else if recursion.is_some_and(|feature| own.has(feature) != offered.has(feature)) {
        Some(Mismatch::Recursion(x))
    } else {
        (definition.class.is_vector() && image != machine)
            .then_some(Mismatch::VectorLength { image, machine })
    }
}
