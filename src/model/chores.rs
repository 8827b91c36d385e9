//! Work that must not be done under the mutex: calling the program back, waiting for the mixer, freeing much memory.
//! The thread that leaves it does it, before its call returns.

#[derive(Default)]
pub struct PostUnlockTasks(Vec<Box<dyn FnOnce() + Send>>);

impl PostUnlockTasks {
    pub fn add(&mut self, chore: impl FnOnce() + Send + 'static) {
        self.0.push(Box::new(chore));
    }

    pub fn discard(&mut self, litter: impl Send + 'static) {
        self.add(|| drop(litter));
    }

    #[inline(always)]
    pub fn are_waiting(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn run(self) {
        self.0.into_iter().for_each(|chore| chore());
    }
}
