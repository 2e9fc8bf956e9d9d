//! Finds the first place where our host leaves the real one: the host call, and then the single charge.

use crate::{Result, answer::Answer, case::Case, replay::Replay, trace, validator::Validator};

/// How many of the real host's steps are shown before a place.
const CONTEXT: usize = 14;
/// How many differing figures are shown.
const SHOWN: usize = 10;

fn real_answer(case: &Case) -> Result<Answer> {
    Ok(Answer::of(&Validator::new(case)?.run(None)))
}

/// What `after` was charged beyond `before`.
fn charges_between(before: &Answer, after: &Answer) -> String {
    let charges = after.cost_types.iter().filter_map(|(name, now)| {
        let then = before.cost_types.get(name).cloned().unwrap_or_default();
        let change = |now: u64, then: u64| i128::from(now) - i128::from(then);
        let input = change(now.inputs.unwrap_or(0), then.inputs.unwrap_or(0));
        (*now != then).then(|| format!("{name} x{} (input {input})", change(now.iterations, then.iterations)))
    });
    format!("{}; ends with {} at {}", charges.collect::<Vec<_>>().join(", "), after.error, after.cpu)
}

/// A run that is cut by its CPU limit shows the charges up to there. So the least limit under which the two answers
/// differ names the first charge that differs, with no hook in either budget.
fn show_first_charge(case: &Case, replay: &mut Replay, ceiling: u32) -> Result<()> {
    let cut = |limit| case.clone().with_cpu_limit(limit);
    let (mut low, mut high) = (0, ceiling);
    while low < high {
        let middle = low + (high - low) / 2;
        if real_answer(&cut(middle))? == replay.ask(&cut(middle), false)?.answer {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    let agreed = if low == 0 { Answer::default() } else { real_answer(&cut(low - 1))? };
    let (run, steps) = trace::follow(&Validator::new(&cut(low))?, true);
    let reached = steps.iter().take_while(|step| step.cpu <= low.into()).count();
    println!(
        "\nThe real host's last steps (CPU, memory) under a limit of {low}, the least at which the answers differ:"
    );
    for step in &steps[reached.saturating_sub(CONTEXT)..steps.len().min(reached + 2)] {
        println!("{}", step.in_full());
    }
    println!("\nBeyond what both charge under a limit of one less:");
    println!("  real: {}", charges_between(&agreed, &Answer::of(&run)));
    println!("  ours: {}", charges_between(&agreed, &replay.ask(&cut(low), false)?.answer));
    Ok(())
}

/// Prints how the two hosts differ on a case, and returns whether they agree.
pub fn show(case: &Case, replay: &mut Replay) -> Result<bool> {
    let (run, steps) = trace::follow(&Validator::new(case)?, false);
    let (real, ours) = (Answer::of(&run), replay.ask(case, true)?);
    let real_calls: Vec<_> = steps.iter().filter_map(trace::Step::host_call).collect();
    if real == ours.answer && real_calls == ours.host_calls {
        return Ok(true);
    }
    let differences = real.differences(&ours.answer);
    // The totals and the error come last.
    for line in &differences[differences.len().saturating_sub(SHOWN)..] {
        println!("{line}");
    }
    if let Some(cause) = &ours.cause {
        println!("ours stopped because: {cause}");
    }
    if real_calls != ours.host_calls {
        let same = real_calls.iter().zip(&ours.host_calls).take_while(|(real, ours)| real == ours).count();
        println!("\nAfter {same} equal host calls (name, CPU, memory):");
        for (side, calls) in [("real", &real_calls), ("ours", &ours.host_calls)] {
            println!("  {side}: {}", calls.get(same).map_or("no more", String::as_str));
        }
    }
    if real != ours.answer {
        show_first_charge(case, replay, case.soroban_data()?.resources.instructions)?;
    }
    Ok(false)
}
