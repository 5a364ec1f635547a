use std::future::Future;
use std::pin::{pin, Pin};
use std::task::{Context, Poll, Waker};

struct Later(u32);
impl Future for Later {
    type Output = ();
    fn poll(mut self: Pin<&mut Self>, _: &mut Context) -> Poll<()> {
        if self.0 == 0 { return Poll::Ready(()); }
        self.0 -= 1;
        Poll::Pending
    }
}
async fn task(id: u32) -> u32 {
    Later(0).await; // @mark:ready
    Later(1).await; // @mark:pending
    id + 1 // @mark:after
}
fn main() {
    let (mut one, mut context) = (pin!(task(1)), Context::from_waker(Waker::noop()));
    while one.as_mut().poll(&mut context).is_pending() {}
}

//% --edition 2021
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@ready"]}
//> step_over
//+ @pending
//> step_over
//+ yielded
//> continue_execution {"until": "@after"}
//> step_over {"count": 2}
//+ main
//- yielded
