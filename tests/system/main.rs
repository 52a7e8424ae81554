//! Tests of the whole system, through the library and the command.

mod claims;
mod commands;
mod draws;
mod engines;
mod inspect;
mod matches;
mod movegen;
mod ostrich;
mod parallel;
mod play;
mod programs;
mod reader;
mod replay;
mod session;
mod spector;
mod support;
mod tournament;
mod tune;
mod uci;
