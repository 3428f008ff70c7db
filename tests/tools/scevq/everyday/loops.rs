// The last loop of each function calls `tick` once in each trip.
use std::sync::atomic::{AtomicUsize, Ordering};

static TICKS: AtomicUsize = AtomicUsize::new(0);
static STEPS: [u32; 4] = [2, 3, 5, 7];
static NAMES: &[&str] = &["a", "b", "c"];
pub struct Grid { cells: Vec<u32> }

fn tick() { TICKS.fetch_add(1, Ordering::Relaxed); }

pub fn range(n: usize) { for _ in 0..n { tick() } }
pub fn inclusive(n: usize) { for _ in 1..=n { tick() } }
pub fn signed(n: i32) { for _ in -n..=n { tick() } }
pub fn reversed(n: usize) { for _ in (0..n).rev() { tick() } }
pub fn reversed_inclusive(n: usize) { for _ in (1..=n).rev() { tick() } }
pub fn step_by(n: usize) { for _ in (0..n).step_by(3) { tick() } }
pub fn step_by_signed(n: i32) { for _ in (0..n).step_by(3) { tick() } }
pub fn step_by_inclusive(n: usize) { for _ in (2..=n).step_by(2) { tick() } }
pub fn step_by_reversed(n: usize) { for _ in (0..n).rev().step_by(2) { tick() } }
pub fn take(n: usize) { for _ in (5..).take(n) { tick() } }
pub fn for_each(n: usize) { (0..n).for_each(|_| tick()) }
pub fn while_less(n: usize) { let mut i = 0; while i < n { tick(); i += 2 } }
pub fn while_calls(n: usize) { let mut i = 0; while { std::hint::black_box(&STEPS); i < n } { tick(); i += 1 } }
pub fn halving(n: usize) { let mut m = n; while m > 0 { tick(); m /= 2 } }
pub fn loop_late(n: usize) { let mut i = 0; loop { tick(); i += 1; if i > n { break } } }
pub fn loop_early(n: usize) { let mut i = 0; loop { if i >= n { break } tick(); i += 1 } }
pub fn loop_calls(n: usize) { let mut i = 0; loop { if { tick(); i >= n } { break } i += 1 } }
pub fn array() { for _ in [1, 2, 3] { tick() } }
pub fn static_array() { for _ in &STEPS { tick() } }
pub fn static_slice() { for _ in NAMES { tick() } }
pub fn slice(d: &[u32]) { for _ in d { tick() } }
pub fn indices(d: &[u32]) { for _ in 0..d.len() { tick() } }
pub fn indexed(d: &[u32]) -> u32 { let mut s = 0; for i in 1..d.len() { tick(); s ^= d[i] ^ d[i - 1] } s }
pub fn mutable(d: &mut [u32]) { for x in d.iter_mut() { tick(); *x = 0 } }
pub fn backwards(d: &[u32]) { for _ in d.iter().rev() { tick() } }
pub fn enumerate(d: &[u32]) { for (_, _) in d.iter().enumerate() { tick() } }
pub fn enumerate_back(d: &[u32]) { for (_, _) in d.iter().enumerate().rev() { tick() } }
pub fn zip(d: &[u32]) { for _ in d.iter().zip(&STEPS) { tick() } }
pub fn zip_range(d: &[u32]) { for _ in (0..7).zip(d) { tick() } }
pub fn chain(d: &[u32]) { for _ in d.iter().chain(&STEPS) { tick() } }
pub fn chain_ranges(n: usize) { for _ in (0..n).chain(0..3) { tick() } }
pub fn skip(d: &[u32]) { for _ in d.iter().skip(2) { tick() } }
pub fn skip_take(d: &[u32]) { for _ in d.iter().skip(1).take(4) { tick() } }
pub fn slice_step(d: &[u32]) { for _ in d.iter().step_by(2) { tick() } }
pub fn chunks(d: &[u32]) { for _ in d.chunks(4) { tick() } }
pub fn chunks_mut(d: &mut [u32]) { for c in d.chunks_mut(4) { tick(); c[0] = 1 } }
pub fn chunks_exact(d: &[u32]) { for _ in d.chunks_exact(4) { tick() } }
pub fn windows(d: &[u32]) { for _ in d.windows(3) { tick() } }
pub fn half(d: &[u32]) { for _ in &d[..d.len() / 2] { tick() } }
pub fn mapped(d: &[u32]) { for _ in d.iter().copied().map(|x| x / 2) { tick() } }
pub fn sum(d: &[u32]) -> u32 { d.iter().map(|x| { tick(); x }).sum() }
pub fn split_first(d: &[u32]) { let mut rest = d; while let Some((_, tail)) = rest.split_first() { tick(); rest = tail } }
pub fn bytes(s: &str) { for _ in s.bytes() { tick() } }
pub fn owned(v: Vec<u32>) { for _ in v { tick() } }
pub fn borrowed(v: &Vec<u32>) { for _ in v { tick() } }
pub fn popped(mut v: Vec<u32>) { while let Some(_) = v.pop() { tick() } }
pub fn drained(mut v: Vec<u32>) { for _ in v.drain(..) { tick() } }
pub fn made(n: usize) { for _ in &vec![0u32; n] { tick() } }
pub fn field(g: &Grid) { for _ in &g.cells { tick() } }

pub fn main() {
    let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let v = vec![1; n];
    macro_rules! run { ($arguments:tt: $($f:ident)*) => { $(
        $f $arguments;
        println!("{} {}", stringify!($f), TICKS.swap(0, Ordering::Relaxed));
    )* } }
    run!((n): range inclusive reversed reversed_inclusive step_by step_by_inclusive step_by_reversed take
         for_each while_less while_calls halving loop_late loop_early loop_calls chain_ranges made);
    run!((n as i32): signed step_by_signed);
    run!((): array static_array static_slice);
    run!((&v): slice indices indexed backwards enumerate enumerate_back zip zip_range chain skip skip_take
         slice_step chunks chunks_exact windows half mapped sum split_first borrowed);
    run!((&mut v.clone()): mutable chunks_mut);
    run!((v.clone()): owned popped drained);
    run!((&"x".repeat(n)): bytes);
    run!((&Grid { cells: v.clone() }): field);
}
