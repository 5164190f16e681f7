//! One run of `verify` or `expand`: each kind of input, from reading it to its verdicts.

use std::path::Path;

use super::args::{HashArgs, SignatureArgs};
use super::arrivals::{self, Carrier};
use super::batches::{self, Blanks, Gauge};
use super::checker::{Checker, Job, Match};
use super::listed::Listed;
use super::report::{Report, Style, Verdict};
use super::rewrite::Parsed;
use super::subject::Subject;
use super::{Run, Status, input, near_miss};
use crate::format::sums::LIST_LIMIT;
use crate::{Error, Message, Result};

/// Enough files at once for the batch equation.
const MOST_FILES: usize = 1024;
/// Of small files in memory at once.
const MOST_BYTES: usize = 4 << 20;

pub struct Session<'a> {
    pub signature: &'a SignatureArgs,
    pub hash: &'a HashArgs,
    pub checker: Checker,
    pub report: Report,
}

impl Session<'_> {
    fn report(
        &mut self,
        subjects: Vec<Subject>,
        jobs: &[Result<Job>],
        results: Vec<Result<Match>>,
    ) -> Run {
        let verdicts =
            subjects.into_iter().zip(jobs).zip(results).map(|((subject, job), result)| Verdict {
                subject,
                message: job.as_ref().ok().and_then(|job| job.message.bytes()),
                result,
            });
        self.report.add(&verdicts.collect::<Vec<_>>(), &self.checker.workers())
    }

    /// For a stream, whose bad items must cost no more than its good ones.
    fn judge(&mut self, subjects: Vec<Subject>, jobs: &[Result<Job>]) -> Run {
        let results = self.checker.check(jobs);
        self.report(subjects, jobs, results)
    }

    fn judge_and_explain(&mut self, subjects: Vec<Subject>, jobs: &[Result<Job>]) -> Run {
        let results = near_miss::check(&mut self.checker, jobs, self.hash);
        self.report(subjects, jobs, results)
    }

    pub fn judge_argument(&mut self, word: &'static str, message: Message) -> Run {
        let signature = self.signature.read(None);
        let job =
            signature.and_then(|signature| self.checker.job(&signature, None, |_| Ok(message)));
        self.judge_and_explain(vec![Subject::Argument(word)], &[job])
    }

    pub fn judge_files(&mut self, files: &[&Path]) -> Run {
        let (hash, mut status) = (self.hash, Status::Done);
        let mut files = files.iter().peekable();
        while files.peek().is_some() {
            // Small files are in memory and closed, so a batch of them can be long.
            let (mut subjects, mut jobs, mut open_files, mut bytes) =
                (Vec::new(), Vec::new(), 0, 0);
            while let Some(&path) = files.next_if(|_| {
                open_files < input::FILE_BATCH && jobs.len() < MOST_FILES && bytes < MOST_BYTES
            }) {
                let open = |is_read_again| match self.report.form {
                    Some(_) => Ok(hash.message(input::read_for_payload(path)?.into())),
                    None => Ok(hash.apply(input::open_message(path, is_read_again)?)),
                };
                let signature = self.signature.read(Some(path));
                let job = signature.and_then(|signature| self.checker.job(&signature, None, open));
                match job.as_ref().map(|job| job.message.bytes()) {
                    Ok(Some(message)) => bytes += message.len(),
                    Ok(None) => open_files += 1,
                    Err(_) => {}
                }
                subjects.push(Subject::File(path));
                jobs.push(job);
            }
            status.raise(self.judge_and_explain(subjects, &jobs)?);
        }
        Ok(status)
    }

    /// Each list is read once, so that what is parsed is what was verified.
    pub fn judge_lists(&mut self, lists: &[&Path], listed: &Listed) -> Run {
        let (hash, mut status) = (self.hash, Status::Done);
        for &list in lists {
            let read = |_| {
                let contents = input::read_whole(list, LIST_LIMIT, "a checksum list")?;
                Ok(hash.message(contents.into()))
            };
            let signature = self.signature.read(Some(list));
            let jobs = [signature.and_then(|signature| self.checker.job(&signature, None, read))];
            let results = near_miss::check(&mut self.checker, &jobs, hash);
            let contents = jobs[0].as_ref().ok().and_then(|job| job.message.bytes());
            status.raise(match (&results[0], contents) {
                (Ok(signed), Some(contents)) => {
                    listed.check(list, contents, signed, &mut self.report)?
                }
                _ => self.report(vec![Subject::File(list)], &jobs, results)?,
            });
        }
        Ok(status)
    }

    pub fn judge_payloads(&mut self, carrier: Carrier, files: &[&Path]) -> Run {
        let (hash, workers) = (self.hash, self.checker.workers());
        arrivals::for_each(carrier, files, &workers, |batch| {
            if let Style::Signatures(format) = self.report.style
                && format.is_binary()
                && batch.len() > 1
            {
                let cause = format!(
                    "the {format} format holds one signature, but the image has several codes"
                );
                return Err(Error::unsupported(cause).into());
            }
            let jobs: Vec<_> = batch
                .iter()
                .map(|arrival| self.checker.job_of_payload(arrival.payload()?, hash))
                .collect();
            self.judge(batch.iter().map(|arrival| arrival.subject).collect(), &jobs)
        })
    }

    pub fn judge_lines(&mut self, files: &[&Path]) -> Run {
        let (hash, workers) = (self.hash, self.checker.workers());
        let mut gauge = Gauge::new(files);
        batches::for_each(files, Blanks::Skip, |batch| {
            self.checker.forecast(
                gauge.advance(batch.iter().flat_map(|(_, line)| line).map(|line| line.len())),
            );
            let read = workers.map(batch, |line| {
                let Parsed { subject, object } = Parsed::new(line);
                (subject, object.and_then(|object| self.checker.job_of_line(&object, hash)))
            });
            let (subjects, jobs): (_, Vec<_>) = read.into_iter().unzip();
            self.judge(subjects, &jobs)
        })
    }
}
