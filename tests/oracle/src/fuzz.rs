//! Holds our host against the real one on generated transactions, and shrinks those on which they differ.

use crate::{
    Result,
    answer::Answer,
    case::{Case, Ceiling},
    generate::{self, Dice, HOST_FUNCTIONS},
    replay::Replay,
    trace::{self, Step},
    validator::Validator,
};
use std::{collections::BTreeMap, ops::Range, path::Path};

/// A run stops at this many differences.
const MAX_DIFFERENCES: usize = 6;
const SHRINK_ATTEMPTS: usize = 600;

/// What the real host did with the transactions so far.
#[derive(Default)]
pub struct Tally {
    outcomes: BTreeMap<String, u64>,
    /// For each host function that WASM called: its failures and its successes.
    calls: BTreeMap<&'static str, [u64; 2]>,
}

impl Tally {
    fn add(&mut self, answer: &Answer, steps: &[Step]) {
        let outcome =
            if answer.ok { "ok".into() } else { answer.error["type"].as_str().unwrap_or_default().to_owned() };
        let code = answer.error["code"].as_str().unwrap_or_default();
        *self.outcomes.entry(format!("{outcome} {code}").trim().into()).or_default() += 1;
        for (name, ok) in steps.iter().filter_map(|step| step.returned) {
            self.calls.entry(name).or_default()[usize::from(ok)] += 1;
        }
    }

    pub fn print(&self) {
        println!("Outcomes: {:?}", self.outcomes);
        for (ok, verb) in [(1, "succeeded"), (0, "failed")] {
            let names = HOST_FUNCTIONS.iter().map(|function| function.name);
            let missed: Vec<_> =
                names.filter(|name| self.calls.get(name).is_none_or(|counts| counts[ok] == 0)).collect();
            let reached = HOST_FUNCTIONS.len() - missed.len();
            println!("{reached} of {} host functions {verb}; not: {}", HOST_FUNCTIONS.len(), missed.join(" "));
        }
    }
}

/// Where a second run is cut short. It is rolled first, so that it keeps its place on the tape while the rest shrinks.
struct Cut {
    memory: bool,
    gap: u64,
    within: u64,
}

impl Cut {
    fn roll(dice: &mut Dice) -> Self {
        Self { memory: dice.chance(30), gap: dice.bits(), within: dice.bits() }
    }

    /// The limit falls in a random gap between two steps, so that a few large charges do not draw all the cuts.
    fn lower(&self, ceiling: Ceiling, whole: &Answer, steps: &[Step]) -> Ceiling {
        let used = |cpu, mem| if self.memory { mem } else { cpu };
        let mut marks: Vec<_> = steps.iter().map(|step| used(step.cpu, step.mem)).collect();
        marks.extend([0, used(whole.cpu, whole.mem).max(1)]);
        marks.sort();
        marks.dedup();
        let gap = self.gap as usize % (marks.len() - 1);
        let (low, high) = (marks[gap], marks[gap + 1]);
        let limit = match self.within % 8 {
            0 => high - 1,
            1 => high,
            _ => low + self.within / 8 % (high - low),
        };
        let limit = limit.min(400_000_000) as u32;
        if self.memory { Ceiling { memory: limit, ..ceiling } } else { Ceiling { cpu: limit, ..ceiling } }
    }
}

/// The transaction of a seed, uncut.
pub fn case_of(seed: u64) -> Case {
    let mut dice = Dice::seeded(seed);
    Cut::roll(&mut dice);
    generate::case(&mut dice)
}

/// Both hosts, and where their transactions come from.
pub struct Contest {
    pub replay: Replay,
    /// Cases to run under random prices. With none, transactions are generated.
    pub samples: Vec<Case>,
}

impl Contest {
    /// Runs the dice's transaction on both hosts, whole and then cut, and returns the case on which they differ.
    fn difference(&mut self, dice: &mut Dice, tally: &mut Tally) -> Result<Option<Case>> {
        let cut = Cut::roll(dice);
        let case = if self.samples.is_empty() { generate::case(dice) } else { generate::repriced(dice, &self.samples) };
        let mut validator = Validator::new(&case)?;
        let (run, steps) = trace::follow(&validator, false);
        let (real, ours) = (Answer::of(&run), self.replay.ask(&case)?);
        tally.add(&real, &steps);
        if real != ours.answer || !steps.iter().filter_map(Step::host_call).eq(ours.host_calls) {
            return Ok(Some(case));
        }
        validator.ceiling = cut.lower(validator.ceiling, &real, &steps);
        let differs = Answer::of(&validator.run(None)) != self.replay.ask_again(validator.ceiling)?;
        Ok(differs.then(|| case.under(validator.ceiling)))
    }

    /// Cuts items out of the tape, largest first, and then zeroes stretches of it, while a difference remains.
    fn shrink(&mut self, mut dice: Dice, mut case: Case) -> Result<Case> {
        let mut attempts = 0..SHRINK_ATTEMPTS;
        let mut adopt = |dice: &mut Dice, stretch: Range<usize>, zeros: usize| -> Result<bool> {
            let mut tape = dice.tape.clone();
            tape.splice(stretch, vec![0; zeros]);
            if tape == dice.tape || attempts.next().is_none() {
                return Ok(false);
            }
            let mut edited = Dice::playing(tape);
            match self.difference(&mut edited, &mut Tally::default())? {
                Some(smaller) if edited.tape.len() <= dice.tape.len() => (*dice, case) = (edited, smaller),
                _ => return Ok(false),
            }
            Ok(true)
        };
        let mut kept = 0;
        loop {
            dice.items.sort_by_key(|item| std::cmp::Reverse(item.len()));
            let Some(item) = dice.items.get(kept).cloned() else { break };
            kept += usize::from(!adopt(&mut dice, item, 0)?);
        }
        for width in [64, 8, 1] {
            let mut start = 0;
            while start < dice.tape.len() {
                let stretch = start..dice.tape.len().min(start + width);
                adopt(&mut dice, stretch.clone(), stretch.len())?;
                start += width;
            }
        }
        Ok(case)
    }

    /// Saves each difference as a case under `folder`, and returns whether there was none.
    pub fn run(&mut self, seeds: Range<u64>, folder: &Path) -> Result<bool> {
        let (mut tally, mut tried, mut differences) = (Tally::default(), 0, 0);
        for seed in seeds {
            let mut dice = Dice::seeded(seed);
            tried += 1;
            let found = self.difference(&mut dice, &mut tally).map_err(|error| format!("seed {seed}: {error}"))?;
            let Some(case) = found else { continue };
            let (case, place) = (self.shrink(dice, case)?, folder.join(format!("seed-{seed}")));
            let real = Answer::of(&Validator::new(&case)?.run(None));
            case.save(&place)?;
            std::fs::write(place.join("expected.json"), real.to_text())?;
            let lines = real.differences(&self.replay.ask(&case)?.answer);
            println!("{}: {:.160}", place.display(), lines.last().map_or("the host calls differ", String::as_str));
            differences += 1;
            if differences == MAX_DIFFERENCES {
                break;
            }
        }
        if differences == 0 && self.samples.is_empty() {
            tally.print();
        }
        println!("{tried} transactions, each whole and cut short: {differences} differ");
        Ok(differences == 0)
    }
}

/// Runs transactions on the real host alone, to show what the generator reaches.
pub fn survey(seeds: Range<u64>) -> Result<()> {
    let mut tally = Tally::default();
    for seed in seeds {
        let validator = Validator::new(&case_of(seed)).map_err(|error| format!("seed {seed}: {error}"))?;
        let (run, steps) = trace::follow(&validator, false);
        tally.add(&Answer::of(&run), &steps);
    }
    for function in HOST_FUNCTIONS {
        let [failures, successes] = tally.calls.get(function.name).copied().unwrap_or_default();
        println!("{:>8} ok {failures:>6} failed  {}", successes, function.name);
    }
    tally.print();
    Ok(())
}
