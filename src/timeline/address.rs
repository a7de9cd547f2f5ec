//! A place in a timeline, as links, figures, the command line and saved work write it: `12`, or `12-2` for a part of that step.

use std::fmt::{self, Display};
use std::str::FromStr;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Address {
    pub step: usize,
    /// Counting from 1. Without one, the step is over.
    pub part: Option<usize>,
}

impl Address {
    /// The end of any timeline.
    pub const END: Address = Address { step: usize::MAX, part: None };

    /// Which of its step's `count` moments it is, from 0.
    pub fn index_among(self, count: usize) -> usize {
        self.part.map_or(count, |part| part.clamp(1, count)) - 1
    }
}

impl From<usize> for Address {
    fn from(step: usize) -> Address {
        Address { step, part: None }
    }
}

impl Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.step)?;
        self.part.map_or(Ok(()), |part| write!(formatter, "-{part}"))
    }
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Address, &'static str> {
        let (step, part) = text.split_once('-').map_or((text, None), |(step, part)| (step, Some(part)));
        match (step.parse(), part.map(str::parse).transpose()) {
            (Ok(step), Ok(part @ (None | Some(1..)))) => Ok(Address { step, part }),
            _ => Err("a step is a whole number, such as 12, and its second part is 12-2"),
        }
    }
}
