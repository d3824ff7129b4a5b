//! berth
fn main(){}
