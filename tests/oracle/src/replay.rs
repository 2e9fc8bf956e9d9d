//! Our own host, behind the pipe of `replay --serve` (tests/replay/replay.c).

use crate::{
    Result,
    answer::Answer,
    case::{Case, Ceiling},
    validator::encode,
};
use std::{
    io::{BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{Child, ChildStdout, Command, Stdio},
};

pub struct Replay {
    program: PathBuf,
    child: Child,
    output: BufReader<ChildStdout>,
}

/// Our answer, or that the program died. Before it, the host calls, if they were asked for.
pub struct Reply {
    pub host_calls: Vec<String>,
    pub answer: Answer,
    /// Why the run failed, in our words.
    pub cause: Option<String>,
}

#[derive(serde::Deserialize)]
struct Printed {
    #[serde(flatten)]
    answer: Answer,
    cause: Option<String>,
}

impl Replay {
    pub fn start(program: &Path) -> Result<Self> {
        let mut child = Command::new(program)
            .arg("--serve")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("{}: {error}", program.display()))?;
        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok(Self { program: program.into(), child, output })
    }

    /// Our answer and our host calls.
    pub fn ask(&mut self, case: &Case) -> Result<Reply> {
        self.request(true, case.ceiling()?, &encode(&case.envelope), &serde_json::to_vec(&case.state)?)
    }

    /// Our answer to the last case, under other limits.
    pub fn ask_again(&mut self, ceiling: Ceiling) -> Result<Answer> {
        Ok(self.request(false, ceiling, &[], &[])?.answer)
    }

    /// A crash is an answer too, which equals no other. The program is started again for the next case.
    fn request(
        &mut self,
        traced: bool,
        Ceiling { cpu, memory }: Ceiling,
        envelope: &[u8],
        state: &[u8],
    ) -> Result<Reply> {
        let header = format!("{} {cpu} {memory} {} {}\n", u8::from(traced), envelope.len(), state.len());
        self.exchange(&[header.as_bytes(), envelope, state].concat()).or_else(|_| {
            let error = format!("replay ended: {}", self.child.wait()?).into();
            *self = Self::start(&self.program)?;
            Ok(Reply { host_calls: Vec::new(), answer: Answer { error, ..Answer::default() }, cause: None })
        })
    }

    fn exchange(&mut self, request: &[u8]) -> Result<Reply> {
        self.child.stdin.as_ref().expect("it is piped").write_all(request)?;
        let mut host_calls = Vec::new();
        for line in self.output.by_ref().lines() {
            let line = line?;
            if line.starts_with('{') {
                let Printed { answer, cause } = serde_json::from_str(&line).expect("replay prints answers");
                return Ok(Reply { host_calls, answer: answer.sorted(), cause });
            }
            host_calls.push(line);
        }
        Err("no answer".into())
    }
}

impl Drop for Replay {
    /// Closes the pipe and waits, so that a sanitizer or a coverage build can report.
    fn drop(&mut self) {
        let _already_gone = self.child.wait();
    }
}
