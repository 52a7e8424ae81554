//! The machine at work, as the page draws it.

use ironmate_harness::inspect::{Lamps, Load, Panel, Phase};
use serde::Serialize;
use tsify::Tsify;

/// Every figure is a share of the time, from 0 to 1.
#[derive(Clone, Serialize, Tsify)]
#[serde(tag = "family", rename_all = "lowercase")]
pub enum PanelView {
    Nova {
        novas: Vec<LampsView>,
    },
    Cray {
        cpus: Vec<LoadView>,
        banks: Vec<f32>,
    },
}

#[derive(Clone, Serialize, Tsify)]
pub struct LampsView {
    address: Vec<f32>,
    data: Vec<f32>,
}

#[derive(Clone, Serialize, Tsify)]
pub struct LoadView {
    units: Vec<(&'static str, f32)>,
    causes: Vec<CauseShare>,
}

#[derive(Clone, Serialize, Tsify)]
pub struct CauseShare {
    name: &'static str,
    /// As in a timeline.
    colour: String,
    share: f32,
}

impl From<Panel> for PanelView {
    fn from(panel: Panel) -> Self {
        let lamps = |lamps: Lamps| LampsView {
            address: lamps.address.into(),
            data: lamps.data.into(),
        };
        let load = |load: Load| {
            let causes = load.causes.into_iter().map(|(cause, share)| CauseShare {
                name: cause.name(),
                colour: Phase::Cpu(cause).paint().to_string(),
                share,
            });
            LoadView {
                units: load.units,
                causes: causes.collect(),
            }
        };
        match panel {
            Panel::Novas(novas) => Self::Nova {
                novas: novas.into_iter().map(lamps).collect(),
            },
            Panel::Cray { cpus, banks } => Self::Cray {
                cpus: cpus.into_iter().map(load).collect(),
                banks,
            },
        }
    }
}
