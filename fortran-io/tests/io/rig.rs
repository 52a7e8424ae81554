//! A station, with what it takes to make requests of it as compiled code would.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::sync::{Arc, Mutex};

use ironmate_fortran_io::request::{ANSWER, Item, Keyword, Operation, Statement};
use ironmate_fortran_io::{Station, Store};
use sim_cray::{Call, Console, FrontEnd, Machine, Model, Reply, Time, WordAddress, float};

/// A folder in memory. It will not look at a name with a slash, nor write one that begins `locked`.
#[derive(Debug, Default)]
pub struct Shelf(Mutex<BTreeMap<String, Vec<u8>>>);

impl Store for Shelf {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        if name.contains('/') {
            return Err(io::Error::other("it is outside the folder"));
        }
        (self.0.lock().unwrap().get(name).cloned()).ok_or(ErrorKind::NotFound.into())
    }

    fn write(&self, name: &str, contents: &[u8]) -> io::Result<()> {
        if name.starts_with("locked") {
            return Err(ErrorKind::PermissionDenied.into());
        }
        self.0.lock().unwrap().insert(name.into(), contents.into());
        Ok(())
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        let removed = self.0.lock().unwrap().remove(name);
        removed.map(drop).ok_or(ErrorKind::NotFound.into())
    }
}

impl Shelf {
    pub fn names(&self) -> Vec<String> {
        self.0.lock().unwrap().keys().cloned().collect()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name).unwrap()).unwrap()
    }
}

/// The value of a variable or a specifier.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Int(i64),
    Real(f64),
    Double([u64; 2]),
    Complex(f64, f64),
    Logical(bool),
    Text(String),
    Bits(u64),
}

pub fn text(text: &str) -> Value {
    Value::Text(text.into())
}

pub type Specifier = (Keyword, Value);

pub const LIST: Specifier = (Keyword::List, Value::Int(0));

pub fn unit(number: i64) -> Specifier {
    (Keyword::Unit, Value::Int(number))
}

pub fn fmt(format: &str) -> Specifier {
    (Keyword::Fmt, text(format))
}

/// Specifiers as they are written, such as `UNIT=1,FILE=a`.
pub fn given(list: &str) -> Vec<Specifier> {
    let specifier = |pair: &str| {
        let (keyword, value) = pair.split_once('=').unwrap();
        let value = value.parse().map_or(text(value), Value::Int);
        (keyword.parse().unwrap(), value)
    };
    list.split(',').map(specifier).collect()
}

/// What a statement came to, or the message of its fault.
pub type Outcome<T = ()> = Result<T, String>;

pub struct Rig {
    pub station: Station,
    pub shelf: Arc<Shelf>,
    pub console: Console,
    /// It lends its memory. The request is at word 0.
    pub machine: Machine,
    pub cpu: usize,
    /// Keys to type, one each time that the station waits.
    pub slow_keys: std::vec::IntoIter<u8>,
    pub clocks: u64,
    free: usize,
}

impl Rig {
    pub fn new() -> Self {
        let shelf = Arc::<Shelf>::default();
        let mut model = Model::default();
        model.set("memory", "1").unwrap();
        Self {
            station: Station::new(Some(shelf.clone())),
            shelf,
            console: Console::default(),
            machine: Machine::new(model, 1).unwrap(),
            cpu: 0,
            slow_keys: Default::default(),
            clocks: 0,
            free: 8,
        }
    }

    pub fn words(&mut self) -> &mut [u64] {
        self.machine.memory_mut().words_mut()
    }

    pub fn serve(&mut self, request: u32) -> Reply {
        self.station.serve(Call {
            cpu: self.cpu,
            request: WordAddress::new(request),
            memory: self.machine.memory_mut(),
            clock_period: Time::from_picos(9500),
            terminal: &mut self.console,
        })
    }

    pub fn reply(&mut self, code: i64, [a, b, c]: [i64; 3]) -> Reply {
        self.words()[..4].copy_from_slice(&[code, a, b, c].map(i64::cast_unsigned));
        self.serve(0)
    }

    pub fn request(&mut self, operation: Operation, operands: [i64; 3]) -> Outcome<i64> {
        loop {
            match self.reply(operation.code(), operands) {
                Reply::Done(clocks) => {
                    self.clocks += clocks.get();
                    return Ok(self.words()[ANSWER as usize].cast_signed());
                }
                Reply::NeedsKeys => {
                    let key = self.slow_keys.next().ok_or("waiting")?;
                    self.console.type_bytes(&[key]);
                }
                Reply::Fault(message) => return Err(message),
                Reply::EndOfJob => return Err("ended".into()),
            }
        }
    }

    /// Makes a variable, and gives its type and the operands that transfer it. Text starts in the
    /// middle of a word.
    pub fn place(&mut self, value: &Value) -> (Item, [i64; 3]) {
        let real = |value| float::from_f64(value).unwrap();
        let (item, words) = match *value {
            Value::Int(value) => (Item::Integer, vec![value.cast_unsigned()]),
            Value::Real(value) => (Item::Real, vec![real(value)]),
            Value::Double(words) => (Item::Double, words.to_vec()),
            Value::Complex(re, im) => (Item::Complex, vec![real(re), real(im)]),
            Value::Logical(truth) => (Item::Logical, vec![if truth { !0 } else { 0 }]),
            Value::Bits(word) => (Item::Boolean, vec![word]),
            Value::Text(ref text) => {
                let bytes = format!("###{text}########").into_bytes();
                let words = bytes.as_chunks().0.iter().copied().map(u64::from_be_bytes);
                (Item::Character, words.collect())
            }
        };
        let address = self.free;
        self.free += words.len();
        self.words()[address..][..words.len()].copy_from_slice(&words);
        let operands = match value {
            Value::Text(text) => [8 * address + 3, 1, text.len()],
            _ => [address, 1, words.len()],
        };
        (item, operands.map(|operand| operand as i64))
    }

    /// The value of a variable that was placed.
    pub fn value(&mut self, (item, [address, _, size]): (Item, [i64; 3])) -> Value {
        let (words, at) = (self.words(), address as usize);
        match item {
            Item::Integer => Value::Int(words[at].cast_signed()),
            Item::Real => Value::Real(float::to_f64(words[at])),
            Item::Double => Value::Double([words[at], words[at + 1]]),
            Item::Complex => Value::Complex(float::to_f64(words[at]), float::to_f64(words[at + 1])),
            Item::Logical if matches!(words[at], 0 | u64::MAX) => Value::Logical(words[at] != 0),
            Item::Logical | Item::Boolean => Value::Bits(words[at]),
            Item::Character => {
                let character = |at: usize| char::from(words[at / 8].to_be_bytes()[at % 8]);
                let end = at + size as usize;
                assert_eq!([at - 1, end].map(character), ['#'; 2]);
                Value::Text((at..end).map(character).collect())
            }
        }
    }

    pub fn begin(&mut self, statement: Statement, handles: i64, list: &[Specifier]) -> Outcome {
        self.request(Operation::Begin(statement), [handles, 0, 0])?;
        for (keyword, value) in list {
            let operands = match *value {
                Value::Int(number) => [number, 0, 0],
                _ => self.text_operands(value),
            };
            self.request(Operation::Specify(*keyword), operands)?;
        }
        Ok(())
    }

    pub fn text_operands(&mut self, text: &Value) -> [i64; 3] {
        let (_, [address, _, length]) = self.place(text);
        [address, length, 0]
    }

    /// Transfers variables that start with these values, and gives what they end with.
    pub fn transfer(&mut self, items: &[Value]) -> Outcome<Vec<Value>> {
        let transfer = |value| {
            let (item, operands) = self.place(value);
            self.request(Operation::Transfer(item), operands)?;
            Ok(self.value((item, operands)))
        };
        items.iter().map(transfer).collect()
    }

    pub fn finish(&mut self) -> Outcome<i64> {
        self.request(Operation::Finish, [0; 3])
    }

    pub fn read(&mut self, list: &[Specifier], items: &[Value]) -> Outcome<Vec<Value>> {
        self.begin(Statement::Read, 0, list)?;
        let values = self.transfer(items)?;
        self.finish().and(Ok(values))
    }

    pub fn write(&mut self, list: &[Specifier], items: &[Value]) -> Outcome {
        self.begin(Statement::Write, 0, list)?;
        self.transfer(items)?;
        self.finish().map(drop)
    }

    /// A statement that has only specifiers.
    pub fn execute(&mut self, statement: Statement, list: &str) -> Outcome {
        self.begin(statement, 0, &given(list))?;
        self.finish().map(drop)
    }

    pub fn printed(&mut self) -> String {
        String::from_utf8(self.console.take_output()).unwrap()
    }

    /// What a `PRINT` prints, less its last line end.
    pub fn print(&mut self, format: Specifier, items: &[Value]) -> Outcome<String> {
        self.write(&[format], items)?;
        Ok(self.printed().strip_suffix('\n').unwrap().into())
    }

    /// What a `READ` makes of some lines.
    pub fn scan(&mut self, format: Specifier, lines: &str, items: &[Value]) -> Outcome<Vec<Value>> {
        let keys = format!("{lines}\n").replace('\n', "\r");
        self.console.type_bytes(keys.as_bytes());
        self.read(&[format], items)
    }
}

/// Asserts that a statement is a fault whose message ends so.
#[track_caller]
pub fn assert_fails<T: std::fmt::Debug>(outcome: Outcome<T>, cause: &str) {
    let message = outcome.unwrap_err();
    assert!(message.ends_with(cause), "{message}");
}
