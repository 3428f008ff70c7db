pub fn sum(n: u32) -> u32 {
    let mut total = 0;
    for i in 0..n {
        total += i;
    }
    total
}

pub fn halve(mut n: u64) {
    while n > 1 {
        n /= 2;
    }
}

pub fn add(v: &[u32]) -> u32 {
    let mut total = 0;
    for x in v {
        total += x;
    }
    total
}
