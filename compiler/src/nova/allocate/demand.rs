//! Which values are still needed at each point of a function, and how soon.

use crate::analysis::{ControlFlow, Liveness};
use crate::ir::{BlockId, IdVec};
use crate::nova::recipe::{Fate, Plan, Step, Value};

/// How many values a [`Forecast`] keeps track of.
const FORECAST_LENGTH: usize = 12;

/// For the values that are next to be read, the chance that an accumulator which holds one now
/// will still have it then.
#[derive(Clone, Default)]
pub struct Forecast(Vec<(Value, f64)>);

impl Forecast {
    pub fn chance(&self, value: Value) -> Option<f64> {
        self.0
            .iter()
            .find(|entry| entry.0 == value)
            .map(|entry| entry.1)
    }

    fn step_back(&mut self, step: &Step) {
        let roles = &step.recipes[0].roles;
        let written = roles.iter().filter(|role| role.fate != Fate::Kept).count();
        let survival = [0.9, 0.82, 0.6, 0.3, 0.0][written];
        let mut earlier: Vec<(Value, f64)> = Vec::new();
        let later = self.0.iter().filter(|(value, _)| {
            survival > 0.0 && step.result != Some(*value) && !step.changes.contains(value)
        });
        for entry in step
            .inputs()
            .map(|value| (value, 1.0))
            .chain(later.map(|&(value, chance)| (value, chance * survival)))
        {
            if earlier.len() < FORECAST_LENGTH && earlier.iter().all(|known| known.0 != entry.0) {
                earlier.push(entry);
            }
        }
        self.0 = earlier;
    }

    fn blend(&mut self, other: &Self, share: f64) {
        for &(value, chance) in &other.0 {
            match self.0.iter_mut().find(|entry| entry.0 == value) {
                Some(entry) => entry.1 += chance * share,
                None => self.0.push((value, chance * share)),
            }
        }
        self.0.sort_by(|one, other| other.1.total_cmp(&one.1));
    }
}

/// What lies ahead of one step.
#[derive(Clone, Default)]
pub struct Outlook {
    /// The variables that the step names, and whose values nothing reads after it.
    pub dead: Vec<Value>,
    pub forecast: Forecast,
}

pub struct Demand {
    pub liveness: Liveness,
    pub on_entry: IdVec<BlockId, Forecast>,
    pub after_steps: IdVec<BlockId, Vec<Outlook>>,
}

impl Demand {
    pub fn new(plan: &Plan, flow: &ControlFlow, share: impl Fn(BlockId, BlockId) -> f64) -> Self {
        let liveness = plan.liveness(flow);
        let mut demand = Self {
            on_entry: plan.blocks.map(|_| Forecast::default()),
            after_steps: plan
                .blocks
                .ids()
                .map(|block| deaths(plan, block, &liveness))
                .collect(),
            liveness,
        };
        // Each round carries the forecasts around one more loop.
        for _ in 0..3 {
            for &block in flow.order.iter().rev() {
                let mut forecast = Forecast::default();
                for &next in &flow.successors[block] {
                    forecast.blend(&demand.on_entry[next], share(block, next));
                }
                for (step, outlook) in plan.blocks[block]
                    .steps
                    .iter()
                    .zip(&mut demand.after_steps[block])
                    .rev()
                {
                    outlook.forecast = forecast.clone();
                    forecast.step_back(step);
                }
                demand.on_entry[block] = forecast;
            }
        }
        demand
    }
}

/// The outlook after each step of a block, but for the forecasts.
fn deaths(plan: &Plan, block: BlockId, liveness: &Liveness) -> Vec<Outlook> {
    let mut live = liveness.live_out(block);
    let mut outlooks = Vec::new();
    for step in plan.blocks[block].steps.iter().rev() {
        let named = step.inputs().chain(step.result);
        let dead = named
            .filter(|&value| plan.is_variable(value) && !live.contains(value))
            .collect();
        outlooks.push(Outlook {
            dead,
            forecast: Forecast::default(),
        });
        if let Some(result) = step.result {
            live.remove(result);
        }
        live.extend(step.inputs());
    }
    outlooks.reverse();
    outlooks
}
