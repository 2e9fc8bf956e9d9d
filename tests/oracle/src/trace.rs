//! Follows a run of the real host through its trace hook.

use crate::validator::{Run, Validator};
use soroban_env_host::{Host, TraceEvent, budget::AsBudget};
use std::{cell::RefCell, rc::Rc};
use stellar_xdr::ContractCostType;

/// A host function's call or return, or a frame's push or pop.
pub struct Step {
    pub cpu: u64,
    /// The net count, which the limit tests.
    pub mem: u64,
    pub depth: usize,
    pub text: String,
    /// Where a host function that WASM called has ended: its name, and whether it succeeded.
    pub returned: Option<(&'static str, bool)>,
}

struct Open {
    /// None for a frame.
    function: Option<&'static str>,
    dispatches_before: u64,
    /// Known at the next event: a call from WASM has paid for its dispatch by then, and the host's own has not.
    from_wasm: Option<bool>,
}

#[derive(Default)]
struct Follower {
    worded: bool,
    open: Vec<Open>,
    steps: Vec<Step>,
}

impl Follower {
    fn see(&mut self, host: &Host, event: &TraceEvent, memory_limit: u64) {
        let budget = host.as_budget();
        let dispatches = budget.get_tracker(ContractCostType::DispatchHostFunction).expect("not in use").iterations;
        if let Some(last) = self.open.last_mut() {
            last.from_wasm.get_or_insert(dispatches > last.dispatches_before);
        }
        // A call whose arguments are refused has no return event, so closing skips to the one that matches.
        let refused = self.open.last().filter(|open| open.from_wasm == Some(true)).and_then(|open| open.function);
        let mut close = |function| {
            let index = self.open.iter().rposition(|open| open.function == function)?;
            self.open.drain(index..).next()?.from_wasm
        };
        let returned = match event {
            TraceEvent::EnvRet(name, result) => (close(Some(name)) == Some(true)).then_some((*name, result.is_ok())),
            TraceEvent::PopCtx(..) => {
                close(None);
                refused.map(|name| (name, false))
            }
            _ => None,
        };
        self.steps.push(Step {
            cpu: budget.get_cpu_insns_consumed().expect("not in use"),
            mem: memory_limit - budget.get_mem_bytes_remaining().expect("not in use"),
            depth: self.open.len(),
            text: if self.worded { event.to_string().lines().take(1).collect() } else { String::new() },
            returned,
        });
        let function = match event {
            TraceEvent::EnvCall(name, _) => Some(*name),
            TraceEvent::PushCtx(..) => None,
            _ => return,
        };
        self.open.push(Open { function, dispatches_before: dispatches, from_wasm: None });
    }
}

/// Steps have their text only if `worded`, which is slow.
pub fn follow(validator: &Validator, worded: bool) -> (Run, Vec<Step>) {
    let follower = Rc::new(RefCell::new(Follower { worded, ..Follower::default() }));
    let (shared, memory_limit) = (follower.clone(), validator.ceiling.memory.into());
    let run = validator.run(Some(Rc::new(move |host, event| {
        shared.borrow_mut().see(host, &event, memory_limit);
        Ok(())
    })));
    (run, follower.take().steps)
}

impl Step {
    /// The line that `replay --trace` prints too, for a host function that returned a value to WASM.
    pub fn host_call(&self) -> Option<String> {
        let (name, ok) = self.returned?;
        ok.then(|| format!("{name} {} {}", self.cpu, self.mem))
    }

    pub fn in_full(&self) -> String {
        format!("{:>11} {:>9} {:indent$}{:.200}", self.cpu, self.mem, "", self.text, indent = 2 * self.depth)
    }
}
