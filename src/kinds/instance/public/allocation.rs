//! Chooses a public address and port numbers for an Instance. A port number that is in use on an address is taken for
//! all protocols.

use std::collections::{BTreeMap, BTreeSet};

use crate::kinds::instance::api::PublicPort;

const AUTOMATIC: std::ops::RangeInclusive<i32> = 49152..=65535;

/// The port numbers that other Services use, by address.
pub type Taken = BTreeMap<String, BTreeSet<i32>>;

/// An address, and ports that have each been assigned a public number.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Allocation {
    pub address: String,
    pub ports: Vec<PublicPort>,
}

impl Allocation {
    /// Returns the allocated port that satisfies the request, if any. A request for port 0 is satisfied by any
    /// automatic number.
    pub fn serving(&self, request: &PublicPort) -> Option<&PublicPort> {
        self.ports.iter().find(|port| {
            (&port.name, port.target_port, &port.protocol) == (&request.name, request.target_port, &request.protocol)
                && (port.port == request.port || (request.port == 0 && AUTOMATIC.contains(&port.port)))
        })
    }

    pub fn serves(&self, requested: &[PublicPort]) -> bool {
        self.ports.len() == requested.len() && requested.iter().all(|request| self.serving(request).is_some())
    }

    /// Returns the automatic number that a requested port had before its name or its target port was edited.
    fn earlier_number(&self, request: &PublicPort) -> Option<i32> {
        let automatic = || self.ports.iter().filter(|port| AUTOMATIC.contains(&port.port));
        let by_name = automatic().find(|port| port.name == request.name);
        by_name.or_else(|| automatic().find(|port| port.target_port == request.target_port)).map(|port| port.port)
    }
}

/// Finds an address on which all requested ports are free. It tries the current address first, then the pool's
/// addresses that are in use, then an unused one.
pub fn allocate(
    requested: &[PublicPort],
    current: &Allocation,
    pool: &BTreeSet<String>,
    taken: &Taken,
) -> Option<Allocation> {
    let in_use = [&current.address].into_iter().chain(taken.keys()).filter(|address| pool.contains(*address));
    let unused = pool.iter().find(|address| !taken.contains_key(*address));
    in_use.chain(unused).find_map(|address| {
        let ports = assign_numbers(requested, current, taken.get(address).cloned().unwrap_or_default())?;
        Some(Allocation { address: address.clone(), ports })
    })
}

/// Assigns a number to each requested port, or returns `None` if they do not fit. Explicit numbers are assigned first.
/// Automatic ports then keep their previous numbers where possible, and the rest get the lowest free numbers.
fn assign_numbers(requested: &[PublicPort], current: &Allocation, mut taken: BTreeSet<i32>) -> Option<Vec<PublicPort>> {
    let (mut ports, mut automatic): (Vec<_>, Vec<_>) = requested.iter().cloned().partition(|request| request.port != 0);
    if !ports.iter().all(|port| taken.insert(port.port)) {
        return None;
    }
    // An unchanged port keeps its number in preference to an edited port.
    let unchanged = |request: &PublicPort| current.serving(request).map(|port| port.port);
    for earlier in [&unchanged as &dyn Fn(&PublicPort) -> Option<i32>, &|request| current.earlier_number(request)] {
        for request in automatic.iter_mut().filter(|request| request.port == 0) {
            request.port = earlier(request).filter(|number| taken.insert(*number)).unwrap_or_default();
        }
    }
    let mut free = AUTOMATIC.filter(|number| !taken.contains(number));
    for request in automatic.iter_mut().filter(|request| request.port == 0) {
        request.port = free.next()?;
    }
    ports.append(&mut automatic);
    Some(ports)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each port is written `name:target:number`.
    fn ports(text: &str) -> Vec<PublicPort> {
        let port = |text: &str| {
            let [name, target, port] = text.split(':').collect::<Vec<_>>()[..] else { panic!("{text}") };
            let port = port.parse().unwrap();
            let target_port = target.parse().unwrap();
            PublicPort { name: name.to_owned(), port, target_port, protocol: "TCP".to_owned() }
        };
        text.split_whitespace().map(port).collect()
    }

    #[test]
    fn addresses_are_shared_and_numbers_stay_where_they_can() {
        let pool = ["a", "b", "c"].map(str::to_owned).into();
        let full: Vec<_> = AUTOMATIC.collect();
        let none = &[][..];
        for (requested, (address, current), taken, expected) in [
            ("x:1:0 y:2:80", ("", ""), [none, none], Some(("a", "y:2:80 x:1:49152"))),
            ("x:1:0", ("", ""), [none, &[49152, 49154]], Some(("b", "x:1:49153"))),
            ("x:1:80", ("", ""), [&[80], &[80]], Some(("c", "x:1:80"))),
            ("x:1:0", ("", ""), [&full, &[80]], Some(("b", "x:1:49152"))),
            ("x:1:0 y:2:49152", ("", ""), [none, none], Some(("a", "y:2:49152 x:1:49153"))),
            ("new:9:0 y:2:0", ("c", "x:1:49152 y:2:49153"), [&[80], none], Some(("c", "new:9:49152 y:2:49153"))),
            ("x:7:0 z:2:0", ("a", "x:1:49160 y:2:49161"), [none, none], Some(("a", "x:7:49160 z:2:49161"))),
            ("x:1:0", ("gone", "x:1:49160"), [none, &[80]], Some(("b", "x:1:49160"))),
            ("x:1:0", ("a", "x:1:49152"), [&[49152], none], Some(("a", "x:1:49153"))),
            ("x:1:80 y:2:80", ("", ""), [none, none], None),
        ] {
            let taken = ["a", "b", "gone"].into_iter().zip(taken.into_iter().chain([&[22][..]]));
            let taken = taken.filter(|(_, ports)| !ports.is_empty());
            let taken = taken.map(|(address, ports)| (address.to_owned(), ports.iter().copied().collect())).collect();
            let on = |(address, text): (&str, &str)| Allocation { address: address.to_owned(), ports: ports(text) };
            assert_eq!(
                allocate(&ports(requested), &on((address, current)), &pool, &taken),
                expected.map(on),
                "{requested}"
            );
        }
    }
}
