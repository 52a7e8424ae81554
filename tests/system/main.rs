//! Tests of the whole system, through the library and the command.

mod added;
mod claims;
mod collections;
mod commands;
mod crays;
mod draws;
mod engines;
mod home;
mod inspect;
mod manifest;
mod matches;
mod movegen;
#[cfg(unix)]
mod opponents;
mod ostrich;
mod own_engines;
mod parallel;
mod play;
mod programs;
mod reader;
mod released;
mod replay;
mod saving;
mod session;
mod spector;
mod support;
mod survey;
mod tournament;
mod tune;
mod uci;
mod walk;
#[cfg(windows)]
mod windows;
