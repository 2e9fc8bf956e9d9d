//! Runs the profiler on a saved call, and holds the call to its limits.

use std::process::Command;
use std::{env, fs};

use serde_json::Value;

use crate::saved::SavedCall;

/// The ceiling is past the network's limit, so that a call that is too costly still has a whole profile.
const CEILING: u64 = 1_000_000_000;

/// The text report, ranked by `metric`, and the profile.
#[track_caller]
fn profile(call: &SavedCall, signatures: &[String], metric: &str) -> (String, Value) {
    let program = env::var_os("SOROBAN_COST_PROFILER").unwrap_or_else(|| "soroban-cost-profiler".into());
    let mut command = Command::new(&program);
    command.args(call.arguments()).args(signatures).arg(format!("--instruction-limit={CEILING}"));
    command.args(["--metric", metric, "--output"]).arg(call.profile_path());
    let output = match command.output() {
        Ok(output) => output,
        Err(error) => panic!("cannot run {program:?}: {error}; put it on the PATH, or in SOROBAN_COST_PROFILER"),
    };
    let report = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(matches!(output.status.code(), Some(0 | 1)), "`{}` could not be profiled: {report}", call.function);
    let json = fs::read(call.profile_path()).expect("the profile");
    (report, serde_json::from_slice(&json).expect("the profile as JSON"))
}

/// As in a scenario, a limit on memory is on its peak.
fn used(profile: &Value, metric: &str) -> Option<u64> {
    if metric == "memory" { &profile["mem"] } else { &profile["totals"][metric] }.as_u64()
}

#[track_caller]
pub fn hold(call: &SavedCall, signatures: &[String], limits: &[(&str, u64)]) {
    let function = &call.function;
    let (report, figures) = profile(call, signatures, "cpu");
    if figures["ok"] == call.failed {
        let (native, wasm) = if call.failed { ("failed", "succeeded") } else { ("succeeded", "failed") };
        panic!("`{function}` {native} in the test, but {wasm} as WASM\n\n{report}");
    }

    let mut breaches = Vec::new();
    for &(name, limit) in limits {
        let metric = name.replace('_', "-");
        let Some(used) = used(&figures, &metric) else {
            let names: Vec<_> = figures["totals"].as_object().into_iter().flatten().map(|(name, _)| &**name).collect();
            panic!("`{name}` is not a metric; they are: {}", names.join(", ").replace('-', "_"));
        };
        if used > limit {
            breaches.push((metric, format!("`{function}` used {used} {name}, which is over its limit of {limit}")));
        }
    }
    if let Some((metric, _)) = breaches.first() {
        let lines: Vec<_> = breaches.iter().map(|(_, line)| &**line).collect();
        let report = if metric == "cpu" { report } else { profile(call, signatures, metric).0 };
        panic!("{}\n\n{report}", lines.join("\n"));
    }
    assert!(
        figures["complete"] != false,
        "`{function}` has only a lower bound, which cannot be held to a limit. The notes below say what is left out. \
         For a custom account, add its signature after the list of code: auth [account => \"SIGNATURE\"]\n\n{report}"
    );
    let within_network = figures["limits_exceeded"].as_array().is_some_and(Vec::is_empty);
    assert!(within_network, "`{function}` passes a limit of the network\n\n{report}");
}
