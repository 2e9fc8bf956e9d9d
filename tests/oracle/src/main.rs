//! The judge of the profiler's exactness: the real Soroban host, and tools that hold ours against it.

mod answer;
mod case;
mod diff;
mod fee;
mod fuzz;
mod generate;
mod replay;
mod trace;
mod validator;

use answer::Answer;
use case::Case;
use replay::Replay;
use std::{
    ffi::c_long,
    fs,
    io::{self, Write},
    ops::Range,
    path::Path,
    process::ExitCode,
    thread,
};
use validator::Validator;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: oracle COMMAND, where a CASE is a folder with tx.b64 and state.json.gz
  answer CASE            print the real host's answer
  record CASE...         write each answer to its expected.json
  check CASE...          compare each answer with its expected.json
  trace CASE             print each host call from WASM, with the CPU and memory at its return
  steps CASE             the same with frames, arguments, results and the host's calls of itself
  fee CASE [RATE=N]...   print the resources, the fee and the rent
  bench CASE [RUNS]      print the least CPU time of a run in microseconds, with the module cache warm
  diff REPLAY CASE...    show where the program REPLAY first differs from the real host
  fuzz REPLAY FIRST COUNT FOLDER [CASE...]
                         compare generated transactions, or the cases under random prices and limits;
                         shrink those that differ, and save them in FOLDER
  survey FIRST COUNT     count what the generated transactions reach in the real host
  generate SEED FOLDER   save the transaction of one seed";

/// Values nest hundreds deep, and so do the calls that walk them.
const STACK_BYTES: usize = 256 << 20;

fn load(folder: &str) -> Result<Case> {
    Case::load(Path::new(folder)).map_err(|error| format!("{folder}: {error}").into())
}

fn answer(folder: &str) -> Result<Answer> {
    Ok(Answer::of(&Validator::new(&load(folder)?)?.run(None)))
}

unsafe extern "C" {
    /// The process's CPU time, in microseconds.
    safe fn clock() -> c_long;
}

fn bench(folder: &str, runs: u32) -> Result<c_long> {
    let validator = Validator::new(&load(folder)?)?;
    let time = |_| {
        let start = clock();
        std::hint::black_box(validator.run(None));
        clock() - start
    };
    Ok((0..runs).map(time).min().ok_or("no runs")?)
}

/// Stops quietly when the reader has had enough.
fn print_lines(mut lines: impl Iterator<Item = String>) {
    let mut output = io::stdout().lock();
    let _closed = lines.try_for_each(|line| writeln!(output, "{line}"));
}

fn seeds(first: &str, count: &str) -> Result<Range<u64>> {
    let first = first.parse()?;
    Ok(first..first + count.parse::<u64>()?)
}

/// Applies a test to each case, and returns whether all passed.
fn for_each(folders: &[&str], mut test: impl FnMut(&str) -> Result<bool>) -> Result<bool> {
    let mut passed = 0;
    for folder in folders {
        match test(folder)? {
            true => passed += 1,
            false => println!("DIFFERENT {folder}\n"),
        }
    }
    println!("{passed} of {} cases agree", folders.len());
    Ok(passed == folders.len() && passed > 0)
}

/// Returns false if a comparison found a difference.
fn command(arguments: &[&str]) -> Result<bool> {
    match *arguments {
        ["answer", case] => print!("{}", answer(case)?.to_text()),
        ["record", ref cases @ ..] => {
            for case in cases {
                fs::write(Path::new(case).join("expected.json"), answer(case)?.to_text())?;
            }
        }
        ["check", ref cases @ ..] => {
            return for_each(cases, |case| {
                let expected: Answer = serde_json::from_slice(&fs::read(Path::new(case).join("expected.json"))?)?;
                let differences = answer(case)?.differences(&expected);
                differences.iter().for_each(|line| println!("{line}"));
                Ok(differences.is_empty())
            });
        }
        ["trace", case] => {
            let (_, steps) = trace::follow(&Validator::new(&load(case)?)?, false);
            print_lines(steps.iter().filter_map(trace::Step::host_call));
        }
        ["steps", case] => {
            let (_, steps) = trace::follow(&Validator::new(&load(case)?)?, true);
            print_lines(steps.iter().map(trace::Step::in_full));
        }
        ["fee", case, ref rates @ ..] => println!("{:#}", fee::fee(&load(case)?, rates)?),
        ["bench", case] => println!("{}", bench(case, 20)?),
        ["bench", case, runs] => println!("{}", bench(case, runs.parse()?)?),
        ["diff", program, ref cases @ ..] => {
            let mut replay = Replay::start(Path::new(program))?;
            return for_each(cases, |case| diff::show(&load(case)?, &mut replay));
        }
        ["fuzz", program, first, count, folder, ref cases @ ..] => {
            let samples = cases.iter().map(|case| load(case)).collect::<Result<_>>()?;
            let mut contest = fuzz::Contest { replay: Replay::start(Path::new(program))?, samples };
            return contest.run(seeds(first, count)?, Path::new(folder));
        }
        ["survey", first, count] => fuzz::survey(seeds(first, count)?)?,
        ["generate", seed, folder] => fuzz::case_of(seed.parse()?).save(Path::new(folder))?,
        _ => return Err(USAGE.into()),
    }
    Ok(true)
}

fn main() -> ExitCode {
    let work = || {
        let arguments: Vec<_> = std::env::args().skip(1).collect();
        match command(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
            Ok(true) => ExitCode::SUCCESS,
            Ok(false) => ExitCode::from(1),
            Err(error) => {
                eprintln!("oracle: {error}");
                ExitCode::from(2)
            }
        }
    };
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(work).expect("a thread can be started");
    worker.join().unwrap_or(ExitCode::from(2))
}
