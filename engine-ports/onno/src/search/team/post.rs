//! Virtual messages: a mailbox for each CPU in common memory, and a notice board for requests.

use ironmate_machine::cray::{Int, Semaphore, SharedTable, Table};

use super::{MAX_CPUS, NO_PLY};

/// The words of a mailbox, which is a ring. A CPU reads all its mail before each node, and the
/// longest message has under 150 words.
const CAPACITY: u64 = 4096;

/// What a message is about. Its sender's number follows, and then the words listed here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Message {
    /// A search begins: the options, the position and its past.
    Root,
    /// Some CPU wants work.
    Request,
    /// A move to search: its node's ply, depth, window, type and ancestry, the move and its
    /// lateness, and the path.
    Job,
    /// A job's alpha has risen: the ply, and alpha.
    Window,
    /// A job is cancelled: the ply.
    Cutoff,
    /// A job has ended, and its CPU wants another: the ply, counts, score, best move and line.
    Result,
    /// Work done, for CPU 0: nodes, leaves and moves generated.
    Counts,
}

static MESSAGES: Table<Message, 7> = Table([
    Message::Root,
    Message::Request,
    Message::Job,
    Message::Window,
    Message::Cutoff,
    Message::Result,
    Message::Counts,
]);

/// The part of common memory through which the CPUs talk.
#[derive(Debug, Default)]
pub struct Post {
    /// Held by whoever is writing a message.
    pen: Semaphore<0>,
    // A CPU sleeps on its bell, and a sender rings it. An instruction names its semaphore, so they
    // cannot be a table.
    bell_0: Semaphore<1>,
    bell_1: Semaphore<2>,
    bell_2: Semaphore<3>,
    bell_3: Semaphore<4>,
    bell_4: Semaphore<5>,
    bell_5: Semaphore<6>,
    bell_6: Semaphore<7>,
    bell_7: Semaphore<8>,
    /// By CPU, zero, or the `notice` of its request for work. A request stands until it is met, so
    /// nobody has to refuse it and nobody has to ask twice.
    requests: SharedTable<{ MAX_CPUS as usize }>,
    /// By CPU, how many words it has ever been sent.
    delivered: SharedTable<{ MAX_CPUS as usize }>,
    words: SharedTable<{ MAX_CPUS as usize * CAPACITY as usize }>,
}

fn notice(ply: Int) -> u64 {
    (ply - NO_PLY + 1) as u64
}

impl Post {
    /// Asks for work from below the node at which `cpu` waits.
    pub fn request(&self, cpu: Int, ply: Int) {
        self.requests[cpu].set(notice(ply));
    }

    pub fn withdraw_request(&self, cpu: Int) {
        self.requests[cpu].set(0);
    }

    pub fn is_asking(&self, cpu: Int) -> bool {
        self.requests[cpu].get() != 0
    }

    pub fn is_waiting_at(&self, cpu: Int, ply: Int) -> bool {
        self.requests[cpu].get() == notice(ply)
    }

    /// Takes down a request in order to meet it, unless another CPU has just done so.
    pub fn claim(&self, cpu: Int, ply: Int) -> bool {
        self.pen.acquire();
        let stands = self.is_waiting_at(cpu, ply);
        if stands {
            self.withdraw_request(cpu);
        }
        self.pen.release();
        stands
    }
}

/// One CPU's endpoint for sending and receiving messages.
#[derive(Clone, Default)]
pub struct Endpoint {
    pub cpu: Int,
    /// How many words it has ever read.
    read: u64,
    /// For the message being written: who it is for, and how many words they will have been sent.
    addressee: Int,
    written: u64,
}

#[inline(always)]
fn place(cpu: Int, count: u64) -> Int {
    cpu * CAPACITY as Int + (count % CAPACITY) as Int
}

impl Endpoint {
    #[inline(always)]
    pub fn has_mail(&self, post: &Post) -> bool {
        post.delivered[self.cpu].get() != self.read
    }

    /// A bell that rang while its CPU was awake lets it through once for nothing.
    pub fn await_mail(&self, post: &Post) {
        while !self.has_mail(post) {
            match self.cpu {
                0 => post.bell_0.acquire(),
                1 => post.bell_1.acquire(),
                2 => post.bell_2.acquire(),
                _ if MAX_CPUS <= 4 => post.bell_3.acquire(),
                3 => post.bell_3.acquire(),
                4 => post.bell_4.acquire(),
                5 => post.bell_5.acquire(),
                6 => post.bell_6.acquire(),
                _ => post.bell_7.acquire(),
            }
        }
    }

    /// Begins to read the next message. All its words must be taken.
    pub fn receive(&mut self, post: &Post) -> Message {
        MESSAGES[self.take_int(post)]
    }

    #[inline(always)]
    pub fn take(&mut self, post: &Post) -> u64 {
        self.read += 1;
        post.words[place(self.cpu, self.read)].get()
    }

    #[inline(always)]
    pub fn take_int(&mut self, post: &Post) -> Int {
        self.take(post) as Int
    }

    /// Begins a message. No other CPU can write one until it has been sent.
    #[inline(never)]
    pub fn write_to(&mut self, post: &Post, addressee: Int, message: Message) {
        post.pen.acquire();
        self.addressee = addressee;
        self.written = post.delivered[addressee].get();
        self.put_int(post, message as Int);
        self.put_int(post, self.cpu);
    }

    #[inline(always)]
    pub fn put(&mut self, post: &Post, word: u64) {
        self.written += 1;
        post.words[place(self.addressee, self.written)].set(word);
    }

    #[inline(always)]
    pub fn put_int(&mut self, post: &Post, number: Int) {
        self.put(post, number as u64);
    }

    #[inline(never)]
    pub fn send(&self, post: &Post) {
        post.delivered[self.addressee].set(self.written);
        post.pen.release();
        match self.addressee {
            0 => post.bell_0.release(),
            1 => post.bell_1.release(),
            2 => post.bell_2.release(),
            _ if MAX_CPUS <= 4 => post.bell_3.release(),
            3 => post.bell_3.release(),
            4 => post.bell_4.release(),
            5 => post.bell_5.release(),
            6 => post.bell_6.release(),
            _ => post.bell_7.release(),
        }
    }
}
