//! Finds the first place where our host leaves the real one: the host call, and then the single charge.

use crate::{
    Result,
    answer::Answer,
    case::{Case, Ceiling},
    replay::Replay,
    trace,
    validator::Validator,
};

/// How many of the real host's steps are shown before a place.
const CONTEXT: usize = 14;
/// How many differing figures are shown.
const SHOWN: usize = 10;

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
fn show_first_charge(mut validator: Validator, replay: &mut Replay) -> Result<()> {
    let whole = validator.ceiling;
    let cut = |cpu| Ceiling { cpu, ..whole };
    let mut real_answer = |cpu| {
        validator.ceiling = cut(cpu);
        Answer::of(&validator.run(None))
    };
    let (mut low, mut high) = (0, whole.cpu);
    while low < high {
        let middle = low + (high - low) / 2;
        if real_answer(middle) == replay.ask_again(cut(middle))? {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    let agreed = if low == 0 { Answer::default() } else { real_answer(low - 1) };
    validator.ceiling = cut(low);
    let (run, steps) = trace::follow(&validator, true);
    let reached = steps.iter().take_while(|step| step.cpu <= low.into()).count();
    println!(
        "\nThe real host's last steps (CPU, memory) under a limit of {low}, the least at which the answers differ:"
    );
    for step in &steps[reached.saturating_sub(CONTEXT)..steps.len().min(reached + 2)] {
        println!("{}", step.in_full());
    }
    println!("\nBeyond what both charge under a limit of one less:");
    println!("  real: {}", charges_between(&agreed, &Answer::of(&run)));
    println!("  ours: {}", charges_between(&agreed, &replay.ask_again(cut(low))?));
    Ok(())
}

/// Prints how the two hosts differ on a case, and returns whether they agree.
pub fn show(case: &Case, replay: &mut Replay) -> Result<bool> {
    let validator = Validator::new(case)?;
    let (run, steps) = trace::follow(&validator, false);
    let (real, ours) = (Answer::of(&run), replay.ask(case)?);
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
        show_first_charge(validator, replay)?;
    }
    Ok(false)
}
