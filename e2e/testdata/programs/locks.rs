// Two threads take two locks in opposite orders. It prints "stuck" once both are asleep.
use std::sync::{Arc, Barrier, Mutex};
use std::{fs, thread};

fn swap(first: Arc<Mutex<u32>>, second: Arc<Mutex<u32>>, both: Arc<Barrier>) {
    let mut one = first.lock().unwrap();
    both.wait();
    let mut other = second.lock().unwrap(); // @mark:second
    std::mem::swap(&mut *one, &mut *other);
}

// A thread may sleep in passing, but not in two looks with no switch between them.
fn sleepers() -> Option<String> {
    let own = fs::read_link("/proc/thread-self").ok()?;
    let mut all = String::new();
    for task in fs::read_dir("/proc/self/task").ok()?.flatten() {
        if Some(task.file_name().as_os_str()) != own.file_name() {
            let status = fs::read_to_string(task.path().join("status")).ok()?;
            status.find("(sleeping)")?;
            all.extend(status.lines().filter(|line| line.contains("ctxt_switches")));
        }
    }
    Some(all)
}

fn main() {
    let (left, right, both) = (Arc::new(Mutex::new(1)), Arc::new(Mutex::new(2)), Arc::new(Barrier::new(2)));
    for (first, second) in [(left.clone(), right.clone()), (right, left)] {
        let both = both.clone();
        thread::spawn(move || swap(first, second, both));
    }
    while sleepers().is_none_or(|before| Some(before) != sleepers()) {
        thread::yield_now();
    }
    println!("stuck");
    loop {
        thread::park();
    }
}
