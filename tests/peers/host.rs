//! What Linux knows of a process.

use std::fs;

use crate::Outcome;

fn read(path: &str) -> Outcome<String> {
    Ok(fs::read_to_string(path).map_err(|cause| format!("{path}: {cause}; is this Linux?"))?)
}

/// What follows the colon on the first line of a file that starts with `name`.
fn field(path: &str, name: &str) -> Outcome<Option<String>> {
    let text = read(path)?;
    let mut values = (text.lines()).filter_map(|line| line.strip_prefix(name)?.split_once(':'));
    Ok(values.next().map(|(_, value)| value.trim().to_owned()))
}

pub fn description() -> Outcome<String> {
    let processor = field("/proc/cpuinfo", "model name")?;
    let processor = processor.as_deref().unwrap_or(std::env::consts::ARCH);
    let load = read("/proc/loadavg")?;
    let load = load.split(' ').next().unwrap_or_default();
    let build = if cfg!(debug_assertions) {
        "dev"
    } else {
        "release"
    };
    Ok(format!("{processor}, load average {load}, {build} build"))
}

pub fn peak_megabytes(process: u32) -> Outcome<f64> {
    let peak = field(&format!("/proc/{process}/status"), "VmHWM")?.ok_or("the engine has died")?;
    Ok(peak.trim_end_matches(" kB").parse::<f64>()? * 1024.0 / 1e6)
}
