//! Stops a script that runs for too long.
//!
//! Luau interrupts at every call, return and turn of a loop, and inside a pattern match. Interrupts are counted, so an
//! endless loop stops at the same place in every run. A clock backs that up, for loops round calls that are slow.
//! Both are token buckets: a script may have a burst, as in `init`, but may not be slow in every step.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::thread;
use std::time::Duration;

/// A thread counts these. Unlike the wall clock, it stands still while the process is suspended.
const TICK: Duration = Duration::from_millis(25);

/// In interrupts and in ticks.
const BURST: [i64; 2] = [10_000_000, 30];
const REFILL_A_STEP: [i64; 2] = [500_000, 1];
/// All scripts together may have this many bursts.
const BURSTS_IN_ALL: i64 = 4;

/// What one script has left. Once it is spent, it stays so.
pub(super) struct Account {
    most: [i64; 2],
    left: Cell<[i64; 2]>,
    refilled_at: Cell<i64>,
}

impl Account {
    fn of(bursts: i64) -> Self {
        let most = BURST.map(|amount| amount * bursts);
        Self { most, left: Cell::new(most), refilled_at: Cell::new(0) }
    }

    pub fn new() -> Rc<Self> {
        Rc::new(Self::of(1))
    }

    pub fn is_spent(&self) -> bool {
        self.left.get().iter().any(|&left| left < 0)
    }

    pub fn close(&self) {
        self.left.set([-1; 2]);
    }

    fn refill(&self, step: i64) {
        let (steps, left) = (step - self.refilled_at.replace(step), self.left.get());
        if steps > 0 && !self.is_spent() {
            self.left.set([0, 1].map(|unit| (left[unit] + steps * REFILL_A_STEP[unit]).min(self.most[unit])));
        }
    }

    fn spend(&self, ticks: i64) -> bool {
        let [interrupts_left, ticks_left] = self.left.get();
        self.left.set([interrupts_left - 1, ticks_left - ticks]);
        !self.is_spent()
    }
}

pub(super) struct Budget {
    /// The accounts of the calls in progress, innermost last.
    calls: RefCell<Vec<Rc<Account>>>,
    total: Account,
    step: Cell<i64>,
    ticks: Arc<AtomicI64>,
    ticks_charged: Cell<i64>,
}

impl Budget {
    pub fn new() -> Self {
        let ticks = Arc::new(AtomicI64::new(0));
        let counter = Arc::downgrade(&ticks);
        thread::spawn(move || {
            while counter.upgrade().map(|ticks| ticks.fetch_add(1, Ordering::Relaxed)).is_some() {
                thread::sleep(TICK);
            }
        });
        let (calls, step, ticks_charged) = Default::default();
        Self { calls, total: Account::of(BURSTS_IN_ALL), step, ticks, ticks_charged }
    }

    pub fn next_step(&self) {
        self.step.set(self.step.get() + 1);
        self.total.refill(self.step.get());
    }

    /// How many calls are in progress.
    pub fn depth(&self) -> usize {
        self.calls.borrow().len()
    }

    pub fn allows(&self, account: &Account) -> bool {
        !account.is_spent() && !self.total.is_spent()
    }

    /// Charges an account for all that Luau does during `work`, but for the calls within it that are charged to others.
    pub fn charge<T>(&self, account: &Rc<Account>, work: impl FnOnce() -> T) -> T {
        if self.depth() == 0 {
            self.ticks_charged.set(self.ticks.load(Ordering::Relaxed));
        }
        account.refill(self.step.get());
        self.calls.borrow_mut().push(account.clone());
        let outcome = work();
        self.calls.borrow_mut().pop();
        outcome
    }

    /// Fails at every interrupt from then on, so a `pcall` cannot carry on.
    pub fn interrupt(&self) -> Result<(), &'static str> {
        let calls = self.calls.borrow();
        let Some(account) = calls.last() else { return Ok(()) };
        let now = self.ticks.load(Ordering::Relaxed);
        let ticks = now - self.ticks_charged.replace(now);
        match (account.spend(ticks), self.total.spend(ticks)) {
            (_, false) => Err("the scripts ran for too long, and were all stopped"),
            (false, _) => Err("it ran for too long, and was stopped"),
            _ => Ok(()),
        }
    }
}
