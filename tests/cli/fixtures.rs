//! What earlier releases wrote still opens, and is still what would be written.

use crate::support::{Desk, project};

#[test]
fn version_1() {
    let desk = Desk::empty();
    for entry in std::fs::read_dir(project("fixtures/v1")).unwrap().map(Result::unwrap) {
        desk.write(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    let mut checked = 0;
    for name in desk.names() {
        match name.split('.').collect::<Vec<_>>()[..] {
            [alg, "key"] => assert_eq!(
                desk.run(&format!("pubkey -k {name}")).ok().stdout,
                desk.read(&format!("{alg}.pub"))
            ),
            [alg, "jsonl"] => assert_eq!(
                desk.run(&format!("verify -p {alg}.pub --jsonl {name}")).ok().column("status"),
                ["valid"; 3]
            ),
            [alg, hash, bits, format] => {
                let options = format!("--hash {hash} -t {bits} message.txt");
                desk.run(&format!("verify -p {alg}.pub -s {name} {options}")).ok();
                assert_eq!(
                    desk.run(&format!("sign -k {alg}.key -f {format} -o - {options}")).ok().stdout,
                    desk.read(&name)
                );
            }
            [_, "pub"] | ["message", "txt"] => continue,
            _ => panic!("{name} is not under test"),
        }
        checked += 1;
    }
    assert_eq!(checked, 23);
}
